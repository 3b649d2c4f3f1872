"""Writes files so that a kill or a full disk leaves the old contents or the new, never a mixture."""

import os
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path


def write_atomically(
    path: Path,
    data: bytes | Iterable[bytes],
    *,
    before_replacing: Callable[[], None] = lambda: None,
    private: bool = False,
) -> None:
    """Replace a file's contents in one step. It keeps its mode, and a new file gets the one that the umask allows.

    A `private` file is readable only by its owner. `before_replacing` is called just before the old file is replaced:
    if it raises, that file stays. `data` may come in parts.
    """
    target = path.resolve()  # write through a link instead of replacing it
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    old_mode = target.stat().st_mode if target.exists() and not private else None
    mode = 0o600 if private or old_mode is not None else 0o666
    try:
        with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines([data] if isinstance(data, bytes | bytearray | memoryview) else data)
            file.flush()
            os.fsync(file.fileno())
        if old_mode is not None:
            scratch.chmod(old_mode)
        before_replacing()
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """Flush a folder's entries to disk, so that a power cut cannot undo a file's replacement."""
    with suppress(OSError):  # Windows and some network file systems cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
