"""Run a cell as a notebook does."""

import ast
from typing import Any

from helpers.introspection import remember_source


def run(source: str, names: dict[str, Any]) -> Any:
    """Run `source` among `names`, and return the value of its last line if that is an expression."""
    file = f"<cell {hash(source)}>"
    remember_source(file, source)
    tree = ast.parse(source, file)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return exec(compile(tree, file, "exec"), names)
    exec(compile(ast.Module(tree.body[:-1], []), file, "exec"), names)
    return eval(compile(ast.Expression(last.value), file, "eval"), names)
