"""Store a scene, so that another Python with only NumPy and contourpy can draw its frames.

This is pickle, taught two things. An Axes is stored as its placement. A function from a lesson, or one made inside
another, is stored as its source with the values that it uses, because bytecode differs between Pythons.
The bytes are for this version of `helpers` alone: build them afresh, and load none that you did not build.
"""

import __future__

import ast
import io
import pickle
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..introspection import definition, globals_used, remember_source
from .scene import Scene


class Pickler(pickle.Pickler):
    """Stores modules by name, and by source the functions that cannot be imported."""

    def reducer_override(self, it: Any) -> Any:
        if isinstance(it, ModuleType):
            return import_module, (it.__name__,)
        if isinstance(it, FunctionType) and _needs_source(it):
            return _function, (_source(it.__code__), _used(it), it.__defaults__, it.__kwdefaults__)
        if isinstance(it, type(lru_cache(int))) and _needs_source(it.__wrapped__):
            return _cached, (it.__wrapped__, it.cache_parameters()["maxsize"])
        return NotImplemented


def dumps(scene: Scene) -> bytes:
    """The scene as bytes, for `pickle.loads`."""

    class ScenePickler(Pickler):
        def reducer_override(self, it: Any) -> Any:
            if placement := by_identity.get(id(it)):
                return _itself, (placement,)
            return super().reducer_override(it)

    by_identity = {id(ax): placement for ax, placement in scene.placements.items() if ax is not placement}
    ScenePickler(out := io.BytesIO(), protocol=5).dump(scene)
    return out.getvalue()


def _needs_source(function: Any) -> bool:
    """A lesson's file in explore/ imports matplotlib for its backdrops, so it cannot be imported there."""
    module = function.__module__ or "__main__"
    return "<" in function.__qualname__ or module == "__main__" or module.rpartition(".")[0] == "helpers.explore"


def _source(code: CodeType) -> str:
    """The definition that compiled to `code`, without its decorators and defaults."""
    if (node := definition(code)) is None:
        raise ValueError(f"the source of {code.co_name} in {code.co_filename} is not available")
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    if isinstance(node, ast.Lambda):
        return f"stored = {ast.unparse(node)}"
    node.decorator_list = []
    return f"{ast.unparse(node)}\nstored = {node.name}"


def _used(function: FunctionType) -> dict[str, Any]:
    """The values of the names that a function takes from around it."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return globals_used(function) | {name: cell.cell_contents for name, cell in cells}


def _function(source: str, names: dict[str, Any], defaults: Any, keyword_defaults: Any) -> FunctionType:
    file = f"<scene {hash(source)}>"
    remember_source(file, source)
    exec(compile(source, file, "exec", __future__.annotations.compiler_flag), names)
    function = names.pop("stored")
    function.__defaults__, function.__kwdefaults__ = defaults, keyword_defaults
    return function


def _cached(function: Callable[..., Any], size: int | None) -> Callable[..., Any]:
    return lru_cache(size)(function)


def _itself(it: Any) -> Any:
    return it
