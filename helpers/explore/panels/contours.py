"""The outline of the part of a grid where a field lies between two heights."""

from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from ...model.validate import Array

_UNMASKED: Any = None


def between(x: Array, y: Array, field: Array, low: float, high: float) -> tuple[Array, Any]:
    """The points of all the outlines, and where among them each but the first begins. The field must be finite."""
    # contourpy's `contour_generator` first looks for numbers to mask, which takes longer than the contours do.
    contours: Any = SerialContourGenerator(
        x,
        y,
        field,
        _UNMASKED,
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.ChunkCombinedOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    (points,), (offsets,) = contours.filled(low, high)
    return (np.empty((0, 2)), []) if points is None else (points, offsets[1:-1].tolist())
