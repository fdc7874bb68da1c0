"""How well scores separate two classes, and how well their probabilities match what happened."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import validate
from .maths import to_probability, to_score
from .validate import Array

TIE = 1e-12  # an output on the threshold counts as positive, whichever way it was rounded
Z95 = 1.959964  # 95% of a normal distribution lies within this many standard deviations of its mean


def cut(w: float, b: float, threshold: float) -> float:
    """The x at which wx + b = logit(threshold); NaN where there is no such point."""
    return float(to_score(threshold) - b) / w if w and 0 < threshold < 1 else np.nan


def least_score(threshold: Any) -> Any:
    """The score from which sigmoid(z) >= threshold. We compare scores, as sigmoid(40) rounds to exactly 1."""
    return to_score(threshold) - TIE


def _share(part: int, whole: int) -> float:
    return part / whole if whole else np.nan


class Counts(NamedTuple):
    """A confusion matrix. A rate whose denominator is zero is NaN."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def precision(self) -> float:
        return _share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float:
        return _share(self.tp, self.tp + self.fn)

    @property
    def fpr(self) -> float:
        return _share(self.fp, self.fp + self.tn)

    @property
    def f1(self) -> float:
        return _share(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def accuracy(self) -> float:
        return _share(self.tp + self.tn, sum(self))


class Ranking:
    """The scores of each class, sorted once so that any threshold is a binary search."""

    def __init__(self, y: ArrayLike, score: ArrayLike) -> None:
        score = validate.vector(score, "score")
        y = validate.labels(y, score, "score", both=True)
        self.negative, self.positive = np.sort(score[y == 0]), np.sort(score[y == 1])

    def auc(self) -> float:
        """The share of positive-negative pairs in the right order, a tie counting half."""
        beaten = sum(self.negative.searchsorted(self.positive, side).sum() for side in ("left", "right"))
        return float(beaten / (2 * len(self.negative) * len(self.positive)))

    def above(self, cuts: ArrayLike) -> tuple[Any, Any]:
        """How many positives, and how many negatives, score at least each cut."""
        tp, fp = (len(z) - z.searchsorted(np.asarray(cuts)) for z in (self.positive, self.negative))
        return tp, fp

    def sweep(self, most: int) -> tuple[Array, Array]:
        """True and false positives as the cut falls, at no more than about `most` scores of each class."""
        scores = [z[:: len(z) // most + 1] for z in (self.positive, self.negative)]
        return self.above(np.unique(np.concatenate([*scores, [-np.inf, np.inf]]))[::-1])

    def flags(self, threshold: Any, w: float, b: float) -> tuple[Array, Array]:
        """True and false positives of the rule sigmoid(w * score + b) >= threshold, for one threshold or many."""
        room = least_score(threshold) - b
        tp, fp = self.above(room / w if w else np.where(room <= 0, -np.inf, np.inf))
        return (tp, fp) if w >= 0 else (len(self.positive) - tp, len(self.negative) - fp)

    def counts(self, threshold: float, w: float = 1, b: float = 0) -> Counts:
        """The confusion matrix of that rule."""
        tp, fp = map(int, self.flags(threshold, w, b))
        return Counts(tp, fp, len(self.positive) - tp, len(self.negative) - fp)


def roc_auc(y: ArrayLike, score: ArrayLike) -> float:
    """Area under the ROC curve: the chance that a positive outscores a negative, a tie counting half."""
    return Ranking(y, score).auc()


def wilson(share: Array, size: NDArray[np.number]) -> tuple[Array, Array]:
    """Wilson's 95% interval for the chance behind a share of `size` examples. It has a width at 0 and 1 too."""
    added = Z95**2 / size
    centre = (share + added / 2) / (1 + added)
    reach = np.sqrt(added * share * (1 - share) + added**2 / 4) / (1 + added)
    return centre - reach, centre + reach


def tenths(y: Array, z: Array) -> tuple[Array, Array, NDArray[np.int64]]:
    """The mean probability, share of positives and size of ten equal groups; equal scores stay in one group.

    The labels and scores must be sorted by score, in either direction.
    """
    if z[0] > z[-1]:
        y, z = y[::-1], z[::-1]
    starts = np.unique(z.searchsorted(z[np.arange(10) * len(z) // 10]))
    sizes = np.diff(starts, append=len(z))
    return np.add.reduceat(to_probability(z), starts) / sizes, np.add.reduceat(y, starts) / sizes, sizes
