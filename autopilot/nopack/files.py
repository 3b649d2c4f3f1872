"""Reads picture files of a game with no pack. They are calibrated together, and share what is learnt of the font."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from autopilot.nopack.observation import NoPackObservation
from autopilot.nopack.writing import read_still
from calibration.profile import RigProfile
from calibration.recovery import recover
from calibration.screen import Screen
from calibration.search import calibrate
from common.errors import BadInput
from vision.media import Size, load, picture_size
from vision.text.reader import TextReader

SPREAD = 8  # pictures to calibrate on
MAX_STUDIED = 64  # pictures to learn the font from before the first is read


def spread(paths: Sequence[Path], count: int) -> Sequence[Path]:
    """Return about `count` of the paths, from all through them, since neighbours are often alike."""
    return paths[:: max(1, len(paths) // count)]


class NoPackPictures:
    """Reads any of a set of picture files. It does no work until one is asked for."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = list(dict.fromkeys(paths))
        self._profiles: dict[Size, RigProfile] = {}
        self._studied: dict[Path, Screen | None] = {}

    def read(self, path: Path, found: Screen | None) -> NoPackObservation | None:
        """Return what a picture shows. The screen `found` is used if the batch's calibration finds none."""
        reader = self._reader
        screen = (self._studied[path] if path in self._studied else self._screen(path)) or found
        return read_still(screen, reader) if screen else None

    @cached_property
    def _reader(self) -> TextReader:
        """The text reader, once it has seen enough of the pictures for their words to settle its glyphs."""
        reader = TextReader()
        for path in spread(self._paths, MAX_STUDIED):
            with suppress(BadInput):  # reported in its own turn
                if screen := self._studied.setdefault(path, self._screen(path)):
                    reader.read(screen)
        return reader

    @cached_property
    def _sizes(self) -> dict[Path, Size]:
        sizes = {}
        for path in self._paths:
            with suppress(BadInput):
                sizes[path] = picture_size(path)
        return sizes

    def _screen(self, path: Path) -> Screen | None:
        """Recover the Game Boy's screen from a picture, with the calibration of all those of its size."""
        if (size := picture_size(path)) not in self._profiles:
            alike = [other for other, its_size in self._sizes.items() if its_size == size]
            self._profiles[size] = calibrate(map(load, spread(alike, SPREAD)))
        return recover(load(path), self._profiles[size])
