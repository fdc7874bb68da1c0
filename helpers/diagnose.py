"""Why a logistic regression has no estimate: constant or collinear columns, or separated classes.

Throughout, `A` is a design matrix: a column of ones, then the features less their medians.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from .validate import Array

_EXPLANATIONS = {
    "constant": "constant values in {}: the intercept already does that job. Leave out what never varies",
    "collinear": "collinear columns {}: each can be computed from the rest, so their effects cannot be told "
    "apart. Leave one out",
    "complete separation": "complete separation by {}: a boundary splits the classes without error, so the "
    "weights grow for ever and no estimate exists. Check for a leak, or use a penalised model",
    "quasi-complete separation": "quasi-complete separation by {}: a boundary splits the classes but for "
    "rows lying on it, so no finite estimate exists. Merge rare categories, or use a penalised model",
}


class NoEstimate(ValueError):
    """The likelihood has no single maximum. `kind` says why; `columns` are the positions in X to blame."""

    def __init__(self, kind: str, columns: Sequence[int], names: Sequence[str]) -> None:
        self.kind, self.columns = kind, [int(j) for j in columns]
        super().__init__(_EXPLANATIONS[kind].format(", ".join(names[j] for j in columns)))


def balanced(A: Array) -> Array:
    """A with typical entries near 1 and none above. Rank and separation stay; outliers lose their weight."""
    B = A / [np.quantile(np.abs(a[a != 0]), 0.5, method="lower") if a.any() else 1 for a in A.T]
    B /= np.maximum(B.max(axis=1), -B.min(axis=1))[:, None]
    return B


def dependencies(B: Array) -> list[list[int]]:
    """For each column that earlier ones determine: the positions in X of those it needs, then its own."""
    R = np.linalg.qr(B, mode="r")
    R /= np.maximum(np.linalg.norm(R, axis=0), 1e-300)
    kept, found = list(range(B.shape[1])), []
    Q, j = np.eye(len(R)), 1
    while j < len(kept):
        if j < len(R) and abs(R[j, j]) > 1e-7:
            j += 1
            continue
        share = linalg.solve_triangular(R[:j, :j], R[:j, j])
        found.append([kept[k] - 1 for k in range(1, j) if abs(share[k]) > 1e-6] + [kept.pop(j) - 1])
        Q, R = linalg.qr_delete(Q, R, j, which="col")
    return found


def _boundary(M: Array, columns: list[int], strict: bool) -> Array | None:
    """Sparse weights on the intercept and `columns` that give no row of M a negative margin, if any do.

    The linear programme sees a few rows, and is solved again with those that its answer gets most wrong.
    """
    from scipy.optimize import linprog

    M = M[:, [0, *(j + 1 for j in columns)]]
    n, d = M.shape
    rows, total = np.arange(0, n, max(1, n // (4 * d + 50))), M.sum(axis=0)
    cost = np.tile(np.r_[1e-3, np.ones(d - 1)], 2)
    while True:
        G, floor = np.vstack([M[rows], total]), np.r_[np.full(len(rows), float(strict)), n]
        answer = linprog(cost, np.hstack([-G, G]), -floor, options={"presolve": False})
        if not answer.success:
            return None
        weights = answer.x[:d] - answer.x[d:]
        slack = M @ weights - (0.5 if strict else -1e-11 * np.abs(weights).sum())
        wrong = np.flatnonzero(slack < 0)
        if not wrong.size:
            return weights[1:]
        wrong = np.setdiff1d(wrong, rows)
        if not wrong.size:  # an overlap finer than the solver's tolerance is still an overlap
            return None
        rows = np.r_[rows, wrong[np.argsort(slack[wrong])[: 2 * d + 20]]]


def _separators(M: Array, strict: bool, alone: Array) -> list[int]:
    """Columns that separate the classes; up to 12 of them are pruned until none can be spared."""
    if alone.any():
        return [int(alone.argmax())]
    weights = _boundary(M, list(range(M.shape[1] - 1)), strict)
    if weights is None:
        return []
    columns = [int(j) for j in np.argsort(np.abs(weights)) if weights[j]]
    for j in list(columns) if len(columns) <= 12 else []:
        rest = [k for k in columns if k != j]
        if len(rest) > 1 and _boundary(M, rest, strict) is not None:
            columns = rest
    return sorted(columns)


def gaps(X: Array, y: Array) -> Array:
    """The distance between the classes along each column: 0 if they touch, negative if they overlap."""
    ranges = [(x.min(), x.max()) for column in X.T for x in (column[y == 0], column[y == 1])]
    low0, high0, low1, high1 = np.reshape(ranges, (-1, 4)).T
    return np.maximum(low1 - high0, low0 - high1)


def diagnose(A: Array, y: Array, names: Sequence[str]) -> None:
    """Raise NoEstimate unless the maximum-likelihood estimate exists and is unique."""
    if constant := np.flatnonzero(~A[:, 1:].any(axis=0)).tolist():
        raise NoEstimate("constant", constant, names)
    M = balanced(A)
    if collinear := dependencies(M):
        raise NoEstimate("collinear", collinear[0], names)
    M *= (2 * y - 1)[:, None]
    gap = gaps(A[:, 1:], y)
    if columns := _separators(M, True, gap > 0):
        raise NoEstimate("complete separation", columns, names)
    if columns := _separators(M, False, gap == 0):
        raise NoEstimate("quasi-complete separation", columns, names)
