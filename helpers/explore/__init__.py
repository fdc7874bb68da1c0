"""The lessons' figures. Each composes a few panels; those that return `Live` have sliders."""

from .line import by_hand, least_squares, outlier
