"""Logging, and leaving cleanly on a signal."""

import logging
import os
import signal
import threading
from collections.abc import Callable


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
