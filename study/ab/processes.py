"""Ends a process with all that it started, on any system."""

import os
import signal
import sys
from contextlib import suppress


def kill_tree(pid: int) -> None:
    """Kill a running process and its descendants. The process itself goes last, so it may be the caller."""
    import psutil  # of the study extra, which `gbrig play` does without

    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for child in root.children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        kill_group(pid)
        root.kill()


def kill_group(leader: int) -> None:
    """Kill the process group that `leader` began, which holds its orphans too. Windows has no such group."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group that has exited
            os.killpg(leader, signal.SIGKILL)
