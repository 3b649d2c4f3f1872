"""Kills a process and all of its descendants, on any operating system."""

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
                kill_group(child.pid)
                child.kill()
        kill_group(pid)
        root.kill()


def kill_group(leader: int) -> None:
    """Kill the process group that `leader` started, including its orphans. This does nothing on Windows."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group that has exited
            os.killpg(leader, signal.SIGKILL)
