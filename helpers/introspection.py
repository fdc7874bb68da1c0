"""What can be told about a function without calling it: how it was written, and which names it takes from outside."""

import ast
import inspect
import linecache
from types import CellType, CodeType, FunctionType
from typing import Any

type Definition = ast.FunctionDef | ast.Lambda


def remember_source(file: str, source: str) -> None:
    """Keep the source of code that has no real file, as a notebook's kernel does, for `definition` and tracebacks."""
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file


def definition(code: CodeType) -> Definition | None:
    """The `def` or `lambda` that compiled to `code`, or None where Python has not kept its source."""
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:  # the file has been edited since
        return None
    starts = {(line, column) for line, _, column, _ in code.co_positions()}
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=code.co_name):
                if min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)]) == code.co_firstlineno:
                    return node
            case ast.Lambda(lineno=code.co_firstlineno, body=body) if code.co_name == "<lambda>":
                if (body.lineno, body.col_offset) in starts:  # a line may hold several
                    return node
    return None


def globals_used(function: FunctionType) -> dict[str, Any]:
    """The global variables that a function reads, with their values. The functions inside it count too."""

    def used_by(code: CodeType) -> dict[str, Any]:
        closure = tuple(CellType(None) for _ in code.co_freevars)
        found = inspect.getclosurevars(FunctionType(code, function.__globals__, closure=closure)).globals
        used = {name: found[name] for name in code.co_names if name in found}  # in the same order on every run
        for inner in filter(inspect.iscode, code.co_consts):
            used |= used_by(inner)
        return used

    return used_by(function.__code__)
