"""Emulator states kept beside a record, so that a replay can begin near any frame. Play never loads one."""

import hashlib
import io
import zlib
from collections.abc import Callable
from importlib import metadata
from typing import BinaryIO

from hal.buttons import Button

KEYFRAMES_FOLDER = "keyframes"
KEYFRAME_VERSION = 1
FRAMES_BETWEEN_KEYFRAMES = 7200  # two minutes

SaveState = Callable[[BinaryIO], None]


class InputHash:
    """A running hash of the save and the presses that led to an emulator state.

    It goes into a keyframe's file name, so that another run's state is never loaded.
    """

    def __init__(self, battery: bytes | None, *, cgb: bool) -> None:
        self._digest = hashlib.sha256(f"{KEYFRAME_VERSION} {metadata.version('pyboy')} {cgb}".encode())
        self._digest.update(battery or b"")

    def change(self, frame: int, held: frozenset[Button]) -> None:
        self._digest.update(f"{frame} {' '.join(sorted(held))};".encode())

    def file_name(self, frame: int) -> str:
        return f"{frame}-{self._digest.hexdigest()[:16]}.state"


def packed_state(save_state: SaveState) -> bytes:
    """Return the emulator's state, compressed."""
    state = io.BytesIO()
    save_state(state)
    return zlib.compress(state.getvalue(), 1)
