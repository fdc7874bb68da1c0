"""One look for every figure: the palette, and the naming of a panel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..language import columns

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colour-blind-safe hues. A class always has its own shape as well.
BLUE, RED, GREEN, PURPLE, GOLD = "#0072b2", "#d55e00", "#008a65", "#a8508a", "#e69f00"
INK, GREY, FAINT = "#222222", "#6b6b6b", "#cccccc"
CLASSES = [(BLUE, "o"), (RED, "x"), (GREEN, "^")]

WIDTH, DPI = 900, 100  # the width, in pixels, of a notebook's output area in a 1280-pixel window
type Limits = tuple[float, float]
type Names = Sequence[str]


def name_panel(ax: Axes, title: str, xlabel: str, ylabel: str, xlim: Limits, ylim: Limits) -> None:
    """Name a panel and fix its limits."""
    ax.set_title(title, fontsize=10.5, fontweight="bold", loc="left", color=INK)
    ax.set(xlabel=xlabel, ylabel=ylabel, xlim=xlim, ylim=ylim)


def legend(fig: Figure) -> None:
    """The keys of all panels in a row or two under them, where they cover no data."""
    keys = {name: key for ax in fig.axes for key, name in zip(*ax.get_legend_handles_labels(), strict=True)}
    rows = 1 + (sum(columns(name) + 7 for name in keys) > 115)
    look: dict[str, Any] = {"frameon": False, "borderpad": 0, "handletextpad": 0.4, "columnspacing": 1.4}
    fig.legend(keys.values(), keys, loc="outside lower center", ncols=-(-len(keys) // rows), **look)


def padded(values: Any, margin: float = 0.06) -> Limits:
    """Limits that hold the values with a little room on each side."""
    low, high = float(min(values)), float(max(values))
    room = margin * (high - low) or 1
    return low - room, high + room
