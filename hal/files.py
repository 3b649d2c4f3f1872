"""Writing a file so that a kill or a full disk leaves the old contents or the new, never a mixture."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, before_replacing: Callable[[], None] = lambda: None) -> None:
    """`before_replacing` is the last look at the old file. If it raises, that file stays."""
    target = path.resolve()  # write through a link instead of replacing it
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, scratch = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        Path(scratch).chmod(target.stat().st_mode if target.exists() else 0o644)
        before_replacing()
        Path(scratch).replace(target)
    finally:
        Path(scratch).unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """Until this, a power cut can undo a file's replacement."""
    with suppress(OSError):  # Windows and some network file systems cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
