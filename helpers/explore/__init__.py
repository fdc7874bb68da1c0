"""The lessons' figures. Each composes a few panels; those that return `Live` have sliders."""

# ruff: noqa: F401
from .classes import digit_weights, regions, soft_maximum
from .coefficients import challenger, newton_race, separation
from .information import divergence, groups, likelihood
from .line import by_hand, least_squares, outlier
from .losses import chords, landscapes, penalties, two_surfaces
from .margins import margin_losses, moved_point
from .regularisation import polynomial, weight_paths
from .sigmoid import boundary, hard_and_soft, scales, score_and_probability
from .steps import descent, slopes
from .thresholds import calibration, confusion, costs, dashboard, model_check, roc_points
