"""What the learner is told about an answer, as text and as HTML."""

import re
from dataclasses import dataclass, field
from html import escape
from textwrap import dedent

from IPython.core.getipython import get_ipython
from IPython.display import display


@dataclass
class Verdict:
    """In `message`, blank lines part paragraphs; `backticks` and indented paragraphs are set as code."""

    passed: bool
    message: str
    attempted: bool = True
    _shown_in: int | None = field(default=None, init=False, repr=False, compare=False)

    def __bool__(self) -> bool:
        return bool(self.passed)

    def __str__(self) -> str:
        return f"{self._status()[0]} {self.message}"

    def _status(self) -> tuple[str, str]:
        if not self.attempted:
            return "○ Not attempted yet.", "#888888"
        return ("✓ Correct.", "#009e73") if self.passed else ("✗ Not yet.", "#d55e00")

    def html(self) -> str:
        """A box that inherits the theme's text colour over a translucent tint, so it suits any theme."""
        heading, colour = self._status()
        first, *rest = self.message.split("\n\n")
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" role="status" style="border-left:4px solid {colour};'
            f'background:{colour}1f;padding:.6em .9em;max-width:56em;line-height:1.5">'
            f"<strong>{heading}</strong> {_inline(first)}{''.join(map(_paragraph, rest))}</div>"
        )

    def show(self) -> None:
        """Display the verdict, or print it outside a notebook."""
        shell = get_ipython()
        if shell is None:
            print(self)
        else:
            display({"text/html": self.html(), "text/plain": str(self)}, raw=True)
            self._shown_in = shell.execution_count

    def _ipython_display_(self) -> None:
        # A verdict that ends the cell which has just shown it stays quiet; a later cell can show it again.
        shell = get_ipython()
        if shell is None or self._shown_in != shell.execution_count:
            self.show()


def _escape(text: str) -> str:
    return escape(text).replace("$", "<span>$</span>")  # MathJax never pairs dollars across elements


def _inline(text: str) -> str:
    return re.sub("`([^`]+)`", r'<code style="color:inherit;background:#8882">\1</code>', _escape(text))


def _paragraph(text: str) -> str:
    if text.startswith("    "):
        style = "margin:.5em 0 0 1em;padding:0;color:inherit;background:none;white-space:pre-wrap"
        return f'<pre style="{style}">{_escape(dedent(text))}</pre>'
    return f'<div style="margin-top:.5em">{_inline(text)}</div>'
