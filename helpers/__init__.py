"""Model, plotting and exercise code for the logistic regression course. See docs/helpers.md."""

import sys

import lazy_loader

if sys.version_info < (3, 13):  # noqa: UP036  An updated checkout may still be installed in an old environment.
    raise ImportError("The course needs Python 3.13 or newer. Delete .venv, and install it again with a newer Python.")

# __init__.pyi lists the public names. Each is imported on first use, so a lesson pays only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
