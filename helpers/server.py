"""Open JupyterLab on the first lesson: python -m helpers.server [JUPYTERLAB OPTION ...]"""

import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyterlab.labapp import LabApp

from .paths import NOTEBOOKS, ROOT

NO_DELAY = "--ServerApp.kernel_websocket_connection_class=helpers.server.NoDelayConnection"


class NoDelayConnection(ZMQChannelsWebsocketConnection):
    """Send each message at once. Nagle's algorithm would hold a slider's frame back for up to 40 ms."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def launch(root: Path, lessons: Path, *options: str) -> None:
    """Serve `root` until interrupted, starting at the first lesson in the folder `lessons`."""
    first = lessons / min(NOTEBOOKS.glob("*.ipynb")).name
    start = f"--LabApp.default_url=/lab/tree/{quote(first.relative_to(root).as_posix())}"
    # Containers often have no user but root.
    LabApp.launch_instance([str(root), start, NO_DELAY, "--allow-root", *options])


if __name__ == "__main__":
    launch(ROOT, NOTEBOOKS, *sys.argv[1:])
