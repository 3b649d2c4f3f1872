"""Reading picture files that come from one rig: calibrated together, each read with no memory of the others."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from calibration.profile import MAX_SIDE, RigProfile
from calibration.recovery import recover
from calibration.screen import Screen
from calibration.search import calibrate, has_moved
from calibration.signal import could_be_no_signal, shows_no_signal
from calibration.trial import RECOGNISED
from gen1.observation import UNREADABLE_SCENES, Observation
from hal.errors import BadInput
from hal.frame import Frame
from vision.live import NO_SIGNAL, UNKNOWN
from vision.reader import ScreenReader

FORMATS = "JPEG", "PNG", "BMP", "WEBP", "TIFF", "PPM", "GIF"
MAX_PIXELS = 4096 * 4096
MAX_FILE_BYTES = 128 << 20
SPREAD = 8  # calibrate on pictures from all through the batch, since neighbours are often alike

Size = tuple[int, int]


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise BadInput(
            f"It is {width}×{height}, over the limit of {MAX_PIXELS:,} pixels or {MAX_SIDE} a side. Crop it."
        )


def picture_size(path: Path) -> Size:
    """From the header alone, so that a picture over the limit is never decoded."""
    try:
        if not path.is_file():
            raise BadInput("It is not a file. Name each picture." if path.exists() else "There is no such file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"It is over the limit of {MAX_FILE_BYTES >> 20} MB for a picture.")
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as picture:
            check_size(*picture.size)
            return picture.size
    except Image.DecompressionBombError:
        raise BadInput(f"It is far over the limit of {MAX_PIXELS:,} pixels. Crop it to the game.") from None
    except (UnidentifiedImageError, ValueError):
        raise BadInput(f"It is not a picture. Use one of {', '.join(FORMATS)}, or a video.") from None
    except OSError as error:
        raise BadInput(f"It cannot be opened: {error.strerror or error}.") from None


def _load(path: Path) -> Frame:
    try:
        return Frame(np.frombuffer(path.read_bytes(), np.uint8), "compressed")
    except OSError as error:
        raise BadInput(f"It cannot be read: {error.strerror}.") from None


class PictureBatch:
    def __init__(self, paths: Sequence[Path], reader: ScreenReader) -> None:
        self._reader = reader
        self._sizes: dict[Path, Size | BadInput] = {}
        self._alike: dict[Size, list[Path]] = defaultdict(list)
        self._profiles: dict[Size, RigProfile] = {}
        self._last_moves: dict[Size, RigProfile] = {}
        for path in dict.fromkeys(paths):
            try:
                size = self._sizes[path] = picture_size(path)
                self._alike[size].append(path)
            except BadInput as error:
                self._sizes[path] = error

    def read(self, path: Path) -> tuple[Observation, Screen | None]:
        """What one of the pictures shows, or BadInput if the file is unreadable."""
        size = self._sizes[path]
        if isinstance(size, BadInput):
            raise size
        if size not in self._profiles:
            self._profiles[size] = calibrate(self._spread(size), self._reader.judge)
        frame = _load(path)
        screen = recover(frame, self._profiles[size])
        if screen is None or could_be_no_signal(screen.colours):
            picture = frame.bgr()
            if picture is None:
                raise BadInput("It is damaged or cut short, and cannot be decoded.")
            if shows_no_signal(picture):
                return NO_SIGNAL, None
        seen = self._reader.read(screen) if screen else UNKNOWN
        if seen.scene in UNREADABLE_SCENES and len(self._alike[size]) > 1 and not self._recognised(screen):
            for elsewhere in self._other_places(frame, size):
                moved = recover(frame, elsewhere)
                there = self._reader.read(moved) if moved and self._recognised(moved) else UNKNOWN
                if there.scene not in UNREADABLE_SCENES:
                    self._last_moves[size] = elsewhere
                    return there, moved
        return seen, screen

    def _other_places(self, frame: Frame, size: Size) -> Iterator[RigProfile]:
        """Where the game may have moved to, cheapest first."""
        if size in self._last_moves:
            yield self._last_moves[size]
        usual, picture = self._profiles[size].geometry, frame.bgr()
        if picture is not None and (usual is None or has_moved(picture, usual)):
            yield calibrate([frame], self._reader.judge)

    def _recognised(self, screen: Screen | None) -> bool:
        return screen is not None and self._reader.judge(screen) >= RECOGNISED

    def _spread(self, size: Size) -> Iterator[Frame]:
        paths = self._alike[size]
        for path in paths[:: max(1, len(paths) // SPREAD)]:
            with suppress(BadInput):  # reported in its own turn
                yield _load(path)
