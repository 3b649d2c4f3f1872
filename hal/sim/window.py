"""A window that shows the game and takes no input.

It is a process of its own, because SDL wants a main thread, and because PyBoy's window has keys that load states.
"""

import contextlib
import subprocess
import sys
import threading

from hal.frame import Pixels
from hal.pad import JOIN_LIMIT_S

REFRESH_S = 1 / 60


class Window:
    """Shows `picture` in a desktop window, by piping it to a viewer process."""

    def __init__(self, picture: Pixels) -> None:
        self.picture = picture  # set it to show another
        self._closed = threading.Event()
        self._viewer = subprocess.Popen(
            [sys.executable, "-P", "-m", "hal.sim.viewer"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
        )
        threading.Thread(target=self._feed, name="window", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._viewer.kill()
        self._viewer.wait(JOIN_LIMIT_S)

    def _feed(self) -> None:
        assert self._viewer.stdin
        with contextlib.suppress(OSError), self._viewer.stdin as pipe:  # closing the window does not end the game
            while not self._closed.wait(REFRESH_S):
                pipe.write(self.picture.tobytes())
