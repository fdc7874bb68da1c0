"""What an entry in the catalogue of code exercises holds."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Function = Callable[..., Any]
Case = tuple[Any, ...]

SCORES = "These are the scores, which can be any number. They still need turning into probabilities."
LABELS = "These are hard 0/1 decisions. The exercise asks for the probabilities behind them."
OTHER_CLASS = "A sign is flipped: these are the probabilities of class 0."


@dataclass(frozen=True)
class Exercise:
    """One exercise. A message says what is wrong and leaves the repair to the learner."""

    reference: Function  # its parameter names are shown to the learner; a tuple result is a pair
    returns: str  # completes "it should be ..."
    cases: Sequence[Case]  # ordinary arguments, the easiest to work by hand first
    mistakes: Sequence[tuple[str, *tuple[Function, ...]]] = ()  # a message, then ways of earning it
    edges: Sequence[tuple[str, Case]] = ()  # tried in order once every ordinary case is right
    symptoms: Sequence[tuple[str, Function]] = ()  # tests of all (results, expected), where no model fits
    also: Sequence[Function] = ()  # other conventions that count as right
    tolerance: float = 1e-6  # absolute, on top of a relative 1e-4
    forbids_overflow: bool = False

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)
