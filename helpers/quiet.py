"""Answer a slider's move with its frame and nothing before it.

A kernel normally sends two messages ahead of the frame: "busy", and an echo of the slider's value. On "busy"
JupyterLab redraws its toolbar, status bar and tab icon, which is more work than the frame itself. The closing
"idle" is always sent: the browser waits for it before it reports the next move.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

from IPython import get_ipython

SLOW = 0.1  # seconds; a figure that takes longer to draw should show the kernel as busy

_hushed: set[str] = set()


def hush(model_ids: Iterable[str], on: bool) -> None:
    """Leave out both messages for moves of these widgets, or send them again."""
    _filter_messages()
    (_hushed.update if on else _hushed.difference_update)(model_ids)


@cache
def _filter_messages() -> None:
    kernel: Any = getattr(get_ipython(), "kernel", None)
    if type(kernel).__module__ != "ipykernel.ipkernel":
        return  # hosts with a kernel of their own, such as Colab, may count on every message
    send = kernel.session.send

    def send_if_needed(
        stream: Any, msg_or_type: Any, content: Any = None, parent: Any = None, *a: Any, **k: Any
    ) -> Any:
        if parent and parent.get("content", {}).get("comm_id") in _hushed:
            busy = msg_or_type == "status" and content["execution_state"] == "busy"
            echo = msg_or_type == "comm_msg" and content["data"].get("method") == "echo_update"
            if busy or echo:
                return None
        return send(stream, msg_or_type, content, parent, *a, **k)

    kernel.session.send = send_if_needed
