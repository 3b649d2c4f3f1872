"""Releases the buttons on time, however long a look at the screen takes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from common.errors import DeviceError
from hal.interface import Clock


@contextmanager
def released_by(frame: int, clock: Clock, release: Callable[[], None]) -> Iterator[None]:
    """Call `release` from another thread if the block is still running at that frame.

    This does nothing on a clock that is not in real time, where the game cannot run ahead of the block.
    """
    if not clock.real_time:
        yield
        return
    ended, deciding = threading.Event(), threading.Lock()

    def watch() -> None:
        with suppress(DeviceError):  # an emulator that has stopped
            while not ended.is_set() and (now := clock.frame) < frame:
                clock.wait_until(min(frame, now + 2))
        with deciding:
            if not ended.is_set():
                release()

    threading.Thread(target=watch, name="release timer", daemon=True).start()
    try:
        yield
    finally:
        with deciding:
            ended.set()
