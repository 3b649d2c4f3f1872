"""The process as a whole: starting, logging, and leaving cleanly on a signal."""

import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable


def start_quickly() -> None:
    """The garbage collector and SDL would each take a tenth of the start-up."""
    gc.set_threshold(50_000)
    # PyBoy does without SDL if it cannot import it, and our window is another process.
    sys.modules.setdefault("sdl2", None)  # type: ignore[arg-type]


def log_to_stderr() -> None:
    logging.basicConfig(level=logging.WARNING, format="gbrig: %(message)s")


def close_on_signal(close: Callable[[], None]) -> None:
    """SIGTERM would otherwise skip all clean-up, and leave a pin driven."""

    def close_and_exit() -> None:
        try:
            close()
        finally:
            os._exit(0)  # the thread that reads stdin cannot be told to stop

    def handle(*_: object) -> None:
        threading.Thread(target=close_and_exit).start()  # a running tool may need this thread in order to finish

    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), handle)
