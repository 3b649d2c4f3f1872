"""Supplies the screen pictures of a recorded run, by frame, for replay."""

import bisect
import threading
from pathlib import Path
from typing import Protocol, cast

import cv2
import numpy as np

from common.errors import BadInput
from hal.buttons import Button
from hal.frame import HEIGHT, WIDTH, Pixels


class Film(Protocol):
    """Gives the picture and the held buttons at any frame of a recorded run."""

    last_frame: int

    def picture_at(self, frame: int) -> Pixels:
        """Return the screen at that frame."""

    def held_at(self, frame: int) -> frozenset[Button]:
        """Return the buttons that were held at that frame."""

    def frames_to_run(self, frame: int) -> int:
        """Return how many frames must still be emulated for the first time before that one can be shown."""

    def run_ahead(self, stop: threading.Event) -> None:
        """Emulate through the run, so that later seeks are quick, until `stop` is set."""

    def close(self) -> None:
        """Release the emulator, if there is one."""


class Stills:
    """Supplies a real console's recorded run as still pictures: each call's last screenshot shows until the next."""

    def __init__(self, folder: Path, last_frame: int) -> None:
        self._files = sorted((int(path.stem), path) for path in folder.glob("*.png") if path.stem.isdecimal())
        self.last_frame = last_frame

    def picture_at(self, frame: int) -> Pixels:
        index = bisect.bisect_right(self._files, frame, key=lambda file: file[0])
        if not index:
            return np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        path = self._files[index - 1][1]
        data = np.fromfile(path, np.uint8)
        picture = cv2.imdecode(data, cv2.IMREAD_COLOR) if data.size else None
        if picture is None or picture.shape[:2] != (HEIGHT, WIDTH):
            raise BadInput(f"{path} is not a Game Boy's screen. Delete it, and the screen before stands longer.")
        return cast("Pixels", picture)

    def held_at(self, frame: int) -> frozenset[Button]:
        return frozenset()

    def frames_to_run(self, frame: int) -> int:
        return 0

    def run_ahead(self, stop: threading.Event) -> None:
        """Do nothing, since every picture is already on disk."""

    def close(self) -> None:
        """Do nothing, since no file is kept open."""
