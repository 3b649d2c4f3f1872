"""Keeps folders that are costly to make, and makes each only once, however many processes ask for it."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path

import filelock


def key_of(*ingredients: object) -> str:
    """Return a short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(ingredients, sort_keys=True).encode()).hexdigest()[:20]


def made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    """Return `folder`. If it does not exist, first have `make` fill an empty folder, which then takes that name.

    Other processes wait meanwhile. A failure or a kill leaves nothing under the name.
    """
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder.with_name(f".{folder.name}.lock")):
        if not folder.is_dir():
            unfinished = folder.with_name(f".{folder.name}.unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            make(unfinished)
            unfinished.rename(folder)
    return folder
