"""Unpenalised logistic regression by Newton's method, with standard errors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from scipy.linalg import lapack

from . import validate
from .diagnose import diagnose
from .maths import penalty
from .validate import Array

if TYPE_CHECKING:
    import pandas as pd

_Z95 = special.ndtri(0.975) * np.array([-1.0, 1.0])
_BLOCK = 2048  # rows handled at a time, so that they stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Fit:
    """Estimates on the log-odds scale, in the units of X. Intervals are 95% Wald: estimate ± 1.96 se."""

    w: Array
    b: float
    covariance: Array  # the intercept comes first
    iterations: int
    loss: float  # mean binary cross-entropy
    names: list[str]

    @property
    def se_w(self) -> Array:
        return np.sqrt(self.covariance.diagonal()[1:])

    @property
    def se_b(self) -> float:
        return float(np.sqrt(self.covariance[0, 0]))

    @property
    def ci_w(self) -> Array:
        return self.w[:, None] + self.se_w[:, None] * _Z95

    @property
    def ci_b(self) -> Array:
        return self.b + self.se_b * _Z95

    def table(self) -> "pd.DataFrame":
        """`coef` and `se` are log-odds; `odds_ratio` is exp(coef), and `ci_low` to `ci_high` its interval."""
        return odds_table(np.r_[self.b, self.w], np.r_[self.se_b, self.se_w], ["intercept", *self.names])


def odds_table(coef: Array, se: Array, index: list[str]) -> "pd.DataFrame":
    """Coefficients and standard errors, with the odds ratios and 95% intervals that follow from them."""
    import pandas as pd

    with np.errstate(over="ignore", under="ignore"):
        odds, low, high = np.exp([coef, coef + _Z95[0] * se, coef + _Z95[1] * se])
    return pd.DataFrame({"coef": coef, "se": se, "odds_ratio": odds, "ci_low": low, "ci_high": high}, index)


def design(X: Array) -> tuple[Array, Array]:
    """A column of ones beside X less its (sampled) medians, and those medians: an offset costs no digits."""
    sample = np.sort(X[:: len(X) // 100 + 1], axis=0)
    centre = sample[len(sample) // 2]
    A = np.empty((len(X), X.shape[1] + 1), order="F")
    A[:, 0] = 1
    for i in range(0, len(X), _BLOCK):
        np.subtract(X[i : i + _BLOCK].T, centre[:, None], out=A[i : i + _BLOCK, 1:].T)
    return A, centre


def _cholesky(A: Array, root: Array) -> Array | None:
    """R with RᵀR = the Hessian, the quick way; None if that would lose too many digits."""
    blocks = (A[i : i + _BLOCK] * root[i : i + _BLOCK, None] for i in range(0, len(A), _BLOCK))
    hessian = sum((B.T @ B for B in blocks), np.zeros((A.shape[1],) * 2))
    R, failed = lapack.dpotrf(hessian)
    return None if failed or not (R.diagonal() ** 2 > 1e-7 * hessian.diagonal()).all() else R


def _qr(A: Array, root: Array) -> Array | None:
    """The same R without forming the Hessian: slower, and good for twice as many digits."""
    R = np.linalg.qr(A * root[:, None], mode="r")
    return R if R.diagonal().all() else None


def _newton(
    A: Array, y: Array, beta: Array, factor: Callable[[Array, Array], Array | None], limit: int
) -> tuple[Array, Array, Array, int] | None:
    """The estimate, its scores, the Hessian's factor and the steps taken; None without convergence.

    On separated data every Newton step moves some score by at least 1, so convergence, judged by
    the scores, proves that the estimate exists.
    """
    sign, z = 2 * y - 1, A @ beta
    for iteration in range(1, limit + 1):
        miss = special.expit(-sign * z)
        R = factor(A, np.sqrt(miss * (1 - miss)))
        if R is None:
            return None
        step = lapack.dpotrs(R, (sign * miss) @ A)[0]
        change = A @ step
        size = np.abs(change).max()
        if size > 1.5:  # a shorter step is sure to lower the loss
            ceiling = penalty(y, z).sum() * (1 + 1e-12)
            while penalty(y, z + change).sum() > ceiling:
                step, change = step / 2, change / 2
        beta, z = beta + step, z + change
        if size < 1e-7 or (factor is _qr and size * 1e-7 < np.inf and _settled(A @ step, z)):
            return beta, z, R, iteration
    return None


def _settled(change: Array, z: Array) -> bool:
    return bool((np.abs(change) < 1e-7 * (1 + np.abs(z))).all())


def fit_newton(X: ArrayLike, y: ArrayLike) -> Fit:
    """The maximum-likelihood fit of 0/1 labels y to X: shape (n,), shape (n, d), or a DataFrame.

    Raises ValueError, naming the columns, if they are constant or collinear or separate the classes.
    """
    headers = getattr(X, "columns", None)
    X = validate.matrix(X)
    y = validate.labels(y, X, "X", both=True)
    names = [f"column {j}" for j in range(X.shape[1])] if headers is None else [str(h) for h in headers]
    A, centre = design(X)
    start = np.zeros(A.shape[1])
    start[0] = special.logit(y.mean())
    with np.errstate(all="ignore"):
        found = _newton(A, y, start, _cholesky, 20)
        if found is None:
            diagnose(A, y, names if headers is None else [repr(name) for name in names])
            found = _newton(A, y, start, _qr, 200)
    if found is None:
        raise ValueError("X is so close to collinearity or separation that rounding would decide the fit")
    beta, z, R, iterations = found
    root = lapack.dtrtri(R)[0]
    root[0] -= centre @ root[1:]
    b = float(beta[0] - centre @ beta[1:])
    return Fit(beta[1:], b, root @ root.T, iterations, float(penalty(y, z).mean()), names)
