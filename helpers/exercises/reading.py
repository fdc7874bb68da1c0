"""What can be told about a learner's function without calling it. Reads bytecode, as there may be no source."""

import dis
import inspect
from contextlib import suppress
from typing import Any

from .entry import Function


def accepts(function: Function, count: int) -> bool:
    """Whether it can be called with that many arguments."""
    try:
        with suppress(ValueError):  # some compiled functions publish no signature
            inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def is_stub(function: Any) -> bool:
    """Whether the body is only a docstring, `...` or `pass`."""
    return inspect.isfunction(function) and all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname in ("LOAD_CONST", "RETURN_CONST") and step.argval in (None, ...))
        for step in dis.get_instructions(function)
    )
