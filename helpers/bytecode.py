"""What a function's bytecode tells of it."""

import dis
from collections.abc import Iterator
from types import CodeType


def globals_read(code: CodeType) -> Iterator[str]:
    """The names that it takes from outside itself."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from globals_read(step.argval)
