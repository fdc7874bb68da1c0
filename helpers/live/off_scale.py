"""Arrows at a panel's edge for whatever has left it, so that nothing vanishes or seems to lie on the edge."""

import numpy as np

from ..language import tr, tr_later
from ..model.validate import Array
from .marks import Area, Bars, Dots, Line, Mark, Text
from .placement import UNIT, Placement
from .style import INK

WORDS = tr_later("off the scale")
_ARROW = np.array([0, -11 + 6j, -8, -11 - 6j]) * UNIT  # its tip, then round its barbs; it points along the real axis
_BARB = _ARROW.imag.max()


def lost(mark: Mark, at: Array, placement: Placement) -> Array | None:
    """The positions to point at, if any: a dot, the top of a bar, or a whole curve beyond one edge."""
    if not placement.plain:
        return None
    if isinstance(mark, Bars):
        at = (at[1::5] + at[2::5]) / 2
    elif not (isinstance(mark, Dots) or (isinstance(mark, Line) and mark.width >= 2 and not mark.dashed)):
        return None
    at = at[~np.isnan(at).any(axis=1)]
    beyond = placement.beyond(at)
    if isinstance(mark, Line):
        at = at[len(at) // 2 :][:1] if beyond.all(axis=0).any() else at[:0]
    else:
        at = at[beyond.any(axis=1)]
    return at if len(at) else None


def arrows(mark: Mark, at: Array, placement: Placement, named: bool) -> list[Mark]:
    """Arrows towards the positions `at`, in the mark's colour, and unless the panel is `named` already, words."""
    left, top, width, height = placement.box
    tips = at.clip((left, top), (left + width, top + height))
    outward = np.sign(at - tips) @ (1, 1j)
    outward /= abs(outward)
    inside = at.clip((left + _BARB, top + _BARB), (left + width - _BARB, top + height - _BARB))
    tips = np.where(tips == at, inside, tips)  # along its edge, an arrow keeps clear of the corners
    corners = (tips @ (1, 1j))[:, None] + outward[:, None] * _ARROW
    x, y = np.moveaxis(placement.data(np.stack([corners.real, corners.imag], axis=-1)), -1, 0)
    if isinstance(mark, Dots) and mark.hollow:
        outline = [*range(len(_ARROW)), 0]
        marks: list[Mark] = [Line(mark.ax, x[:, outline], y[:, outline], mark.color, 1)]
    else:
        marks = [Area(mark.ax, x, y, INK if isinstance(mark, Bars) else mark.color, 1)]
    if named:
        return marks
    side = 1 if tips[0, 0] < left + width / 2 else -1
    spot = (tips[0] + (side * 16 * UNIT, 0)).clip((left, top + 18 * UNIT), (left + width, top + height - 18 * UNIT))
    x, y = placement.data(spot)
    return [*marks, Text(mark.ax, x, y, INK, tr(WORDS), "left" if side > 0 else "right", 9, halo=True)]
