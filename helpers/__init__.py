"""Model, plotting and exercise code for the logistic regression course. See docs/helpers.md."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that a lesson pays only for the libraries it needs.
_NAMES = {
    "maths": ["sigmoid", "logit", "softmax", "bce", "bce_from_scores", "gradient"],
    "metrics": ["roc_auc"],
    "newton": ["fit_newton"],
    "models": ["l1_model"],
    "style": ["canvas"],
    "marks": ["Line", "Dots", "Area", "Text", "Note"],
    "controls": ["Slider", "Choice"],
    "live": ["Live"],
    "exercises.checker": ["check"],
    "exercises.quiz": ["ask"],
    "own.table": ["read_table"],
    "own.picker": ["Picker"],
    "own.analysis": ["analyze"],
}
_HOME = {name: module for module, names in _NAMES.items() for name in names}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return getattr(import_module(f".{_HOME[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
