"""The HTML that figures, verdicts and reports share. Colours are inherited or translucent, to suit any theme."""

from html import escape
from typing import Literal

from .language import tr_later

type Tone = Literal["good", "bad", "caution", "plain"]
_COLORS = {"good": "#008a65", "bad": "#d55e00", "caution": "#e69f00", "plain": "#888888"}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
REVIVE = tr_later("To bring this to life, choose Run ▸ Run All Cells.")
# In an output's metadata: its still carries that line. Outputs saved by 1.1.0 have neither.
METADATA = {"logistic-course": {"version": 1}}


def as_html(value: object) -> str:
    """Text that stays text. MathJax cannot pair delimiters that sit in elements of their own."""
    return escape(str(value)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def status_box(html: str, tone: Tone, role: str = "status") -> str:
    """A tinted box around `html`. Screen readers announce a "status" politely and an "alert" at once."""
    color = _COLORS[tone]
    look = f"margin:4px 0;padding:.4em .8em;line-height:1.5;border-left:4px solid {color};background:{color}22"
    return f'<div class="tex2jax_ignore mathjax_ignore" role="{role}" style="{look}">{html}</div>'
