"""A control as the notebook shows it, built from widgets that ipywidgets 7.7 and 8 share."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from traitlets import CFloat

from ..language import columns
from .controls import Choice, Control, Slider, caption

type Change = Callable[[Any], None]
_PLAYING = "playing" if widgets.Play.class_traits().get("playing") else "_playing"  # ipywidgets 8, or 7


class _Track(widgets.FloatSlider):
    value = CFloat().tag(sync=True, echo_update=False)  # an echo would reach the browser ahead of the frame


def _look(words: str) -> dict[str, Any]:
    return {"description": words, "style": {"description_width": f"{max(88, 7 * columns(words))}px"}}


class SliderInput:
    """A handle to drag, and a box that shows the very number in use, even between two of the handle's steps."""

    def __init__(self, words: str, slider: Slider, value: float, change: Change) -> None:
        self.slider, self.value, self._change = slider, value, change
        bounds = {"min": slider.low, "max": slider.high, "step": slider.stride}
        kind = widgets.IntSlider if slider.play else _Track
        self.track = kind(slider.nearest(value), readout=False, **bounds, **_look(words))
        self.box = widgets.BoundedFloatText(value, description=words, **bounds)
        self.widget = widgets.HBox([self.track, self.box]).add_class("course-slider")
        self.track.observe(self._dragged, "value")
        self.box.observe(self._typed, "value")
        self.play = None
        if slider.play:
            self.play = widgets.Play(value, interval=slider.pace, show_repeat=False, **bounds)
            self.play.observe(self._ticked, "value")

    def _dragged(self, change: Any) -> None:
        # The browser answers a value from the kernel with its own rounding of it, which is no move.
        if (stop := self.slider.nearest(change.new)) != self.slider.nearest(self.value):
            self._change(stop)

    def _typed(self, change: Any) -> None:
        if change.new != self.value:
            self._change(change.new)

    def _ticked(self, change: Any) -> None:
        # A tick that was on its way when Reset stopped the play is dropped. The stop button rewinds.
        if not getattr(self.play, _PLAYING) and change.new != self.slider.low:
            self.show(self.value)
        elif change.new != self.value:
            self._change(change.new)

    def show(self, value: float) -> None:
        self.value = self.box.value = value
        if self.slider.nearest(self.track.value) != self.slider.nearest(value):
            self.track.value = self.slider.nearest(value)
        if self.play:
            self.play.value = value

    def stop(self) -> None:
        if self.play:
            setattr(self.play, _PLAYING, False)


class ChoiceInput:
    """A menu of words, or a slider over a list of numbers."""

    play = None

    def __init__(self, words: str, choice: Choice, value: Any, change: Change) -> None:
        self.value, self._change = value, change
        if isinstance(value, str):
            options = [(choice.wording(option), option) for option in choice.options]
            self.widget = widgets.Dropdown(options=options, value=value, **_look(words))
        else:
            options = [(f"{option:g}", option) for option in choice.options]
            self.widget = widgets.SelectionSlider(options=options, value=value, **_look(words))
        self.widget.add_class("course-choice")
        self.widget.observe(self._chosen, "value")

    def _chosen(self, change: Any) -> None:
        if change.new != self.value:
            self._change(change.new)

    def show(self, value: Any) -> None:
        self.value = self.widget.value = value

    def stop(self) -> None:
        """A choice has nothing playing."""


def build(name: str, control: Control, value: Any, change: Change) -> SliderInput | ChoiceInput:
    """The widgets for a control. They call `change` with each value that the learner gives."""
    if isinstance(control, Slider):
        return SliderInput(caption(name, control), control, value, change)
    return ChoiceInput(caption(name, control), control, value, change)
