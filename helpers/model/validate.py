"""Turn what a learner passes into clean arrays, or say what is wrong with it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..language import tr

type Array = NDArray[np.float64]


def numbers(values: ArrayLike, name: str, *, finite: bool = False) -> Array:
    """A float array of any shape, without NaN; `finite` also rules out infinities."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(tr("{name} must hold only numbers: {error}").format(name=name, error=error)) from None
    if not np.isfinite(array).all():
        if missing := np.isnan(array).sum():
            words = tr("{name} contains NaN ({missing} of {size}); drop or fill missing values")
            raise ValueError(words.format(name=name, missing=missing, size=array.size))
        if finite:
            raise ValueError(tr("{name} contains infinite values").format(name=name))
    return array


def vector(values: ArrayLike, name: str) -> Array:
    """One number per example, shape (n,); a column of shape (n, 1) is the same thing."""
    array = np.atleast_1d(numbers(values, name))
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(tr("{name} must have shape (n,) or (n, 1), not {shape}").format(name=name, shape=array.shape))
    if array.size == 0:
        raise ValueError(tr("{name} is empty").format(name=name))
    return array.ravel()


def matrix(values: ArrayLike, name: str = "X") -> Array:
    """A row per example, shape (n, d); shape (n,) is a single feature."""
    array = numbers(values, name, finite=True)
    if array.ndim not in (1, 2):
        raise ValueError(tr("{name} must have shape (n,) or (n, d), not {shape}").format(name=name, shape=array.shape))
    return array[:, None] if array.ndim == 1 else array


def probabilities(values: ArrayLike, name: str = "p") -> Array:
    """Numbers from 0 to 1, of any shape."""
    array = numbers(values, name)
    outside = array[(array < 0) | (array > 1)]
    if outside.size:
        words = tr("{name} must hold probabilities from 0 to 1, but contains {value:g}")
        raise ValueError(words.format(name=name, value=outside[0]))
    return array


def labels(values: ArrayLike, beside: Array, name: str, *, both: bool = False) -> Array:
    """0/1 labels `y`, one per row of `beside` (called `name`); `both` requires that each class occurs."""
    y = vector(values, tr("y (labels, 0 or 1)"))
    if len(y) != len(beside):
        words = tr("y and {name} differ in length: {labels} labels against {rows} rows")
        raise ValueError(words.format(name=name, labels=len(y), rows=len(beside)))
    ones = np.count_nonzero(y == 1)
    if ones != np.count_nonzero(y):
        words = tr("y must hold the labels 0 and 1, but contains {value:g}")
        raise ValueError(words.format(value=y[(y != 0) & (y != 1)][0]))
    if both and ones in (0, len(y)):
        words = tr("y holds a single class (every label is {label:g}); both classes are needed")
        raise ValueError(words.format(label=y[0]))
    return y


def feature(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """One feature and its 0/1 labels, both of shape (n,)."""
    x = vector(matrix(x, "x"), "x")
    return x, labels(y, x, "x", both=True)
