"""Process-wide set-up: start-up speed, logging, and a clean exit on a signal."""

import gc
import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

EXIT_TIMEOUT_S = 2
OWN_PACKAGES = (
    "common",
    "hal",
    "calibration",
    "vision",
    "autopilot",
    "mcp_server",
    "pokemon",
    "gen1",
    "gen2",
    "study",
    "gbrig",
)


def compute_on_one_thread() -> None:
    """Limit NumPy and OpenCV to one thread. Call it before they are imported.

    On a busy machine their thread pools would make each look wait for a free core.
    """
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")


def start_quickly() -> None:
    """Turn off library defaults that slow the start: thread pools, frequent garbage collection, pydantic plug-ins."""
    compute_on_one_thread()
    gc.set_threshold(50_000)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "true")  # the search for them opens every installed package


@contextmanager
def importing_quickly() -> Iterator[None]:
    """Pause garbage collection during imports, and exempt the long-lived objects that they made from it afterwards."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def log_to_stderr() -> None:
    logging.basicConfig(level=logging.WARNING, format="gbrig: %(message)s")


def log_verbosely(verbosity: int) -> None:
    """Turn on gbrig's own logs: INFO at verbosity 1, and DEBUG above that.

    Libraries stay at WARNING, since their detail would drown ours, and may hold a request's token.
    """
    if verbosity:
        logging.basicConfig(format="%(asctime)s %(name)s: %(message)s")
        for package in OWN_PACKAGES:
            logging.getLogger(package).setLevel(logging.INFO if verbosity == 1 else logging.DEBUG)


def exit_soon() -> None:
    """Force the process to exit in EXIT_TIMEOUT_S.

    Python waits for its threads on the way out, and one that is in a hung emulator never ends.
    """
    timer = threading.Timer(EXIT_TIMEOUT_S, os._exit, [1])
    timer.daemon = True
    timer.start()


def close_on_signal(close: Callable[[], None]) -> None:
    """Call `close` and exit on a signal. By default SIGTERM would skip all clean-up, and leave a pin driven."""

    def close_and_exit() -> None:
        status = 1
        try:
            close()
            status = 0
        except Exception as error:
            log.error("%s", error)
        finally:
            os._exit(status)  # the thread that reads stdin cannot be told to stop

    # In a thread, since a running tool may need the main one in order to finish.
    on_exit_signal(lambda: threading.Thread(target=close_and_exit).start())


def on_exit_signal(handle: Callable[[], None]) -> None:
    """Call `handle` on SIGTERM, SIGINT or SIGHUP, instead of exiting."""
    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: handle())


def interrupt_on_sigterm() -> None:
    """Make SIGTERM raise KeyboardInterrupt, so that clean-up runs and the buttons are released."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
