"""File locks that keep two gbrig processes from using the same thing."""

from contextlib import AbstractContextManager
from pathlib import Path

import filelock

from common.errors import BadInput


def acquire_lock(file: Path, timeout_s: float, if_busy: str) -> AbstractContextManager[object]:
    """Take a lock now, and return a context that releases it. Raise BadInput with `if_busy` if it stays taken."""
    try:
        return filelock.FileLock(file, thread_local=False).acquire(timeout=timeout_s)
    except filelock.Timeout:
        raise BadInput(if_busy) from None
