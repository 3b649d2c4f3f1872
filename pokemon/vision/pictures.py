"""Reads picture files that come from one rig.

They are calibrated together, but each is read with no memory of the others.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from calibration.profile import RigProfile
from calibration.recovery import POOR_FIT, recover
from calibration.sampling import is_jpeg
from calibration.screen import Screen
from calibration.search import calibrate, has_moved, measure
from calibration.shading import uncertain_fraction
from calibration.signal import could_be_no_signal, shows_no_signal
from calibration.window_choice import RECOGNISED
from common.errors import BadInput
from hal.frame import Frame
from pokemon.observation import Observation
from pokemon.vision.reader import ScreenReader, anchoring
from pokemon.vision.stills import Still, read_in_place, read_still
from vision.media import Size, decoded, load, picture_size
from vision.observation import UNREADABLE_SCENES

SPREAD = 8  # calibrate on pictures from all through the batch, since neighbours are often alike


class PictureBatch:
    """Reads a set of picture files, calibrating once for all those of the same size."""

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

    def examine(self, path: Path) -> Still:
        """Read one of the pictures. Raise BadInput if its file is unreadable."""
        size = self._sizes[path]
        if isinstance(size, BadInput):
            raise size
        frame = load(path)
        if len(self._alike[size]) == 1:
            return read_still(decoded(frame), self._reader)
        if size not in self._profiles:
            self._profiles[size] = self._calibrated(size)
        usual = self._profiles[size]
        screen = recover(frame, usual)
        if screen is None or usual.geometry is None:
            return self._read_elsewhere(frame, size)
        if could_be_no_signal(screen.picture) and shows_no_signal(decoded(frame)):
            return Still(Observation("no_signal"))
        still = read_in_place(lambda: decoded(frame), usual.geometry, screen, self._reader)
        if still.seen.scene in UNREADABLE_SCENES and self._reader.judge(screen) < RECOGNISED:
            picture = decoded(frame)
            if uncertain_fraction(screen) > POOR_FIT or has_moved(picture, usual.geometry):
                moved = self._read_elsewhere(frame, size)
                return still if moved.seen.scene in UNREADABLE_SCENES else moved
        return still

    def _calibrated(self, size: Size) -> RigProfile:
        """Calibrate on the pictures of this size.

        The profile is empty unless a box or the player confirms the crop in one.
        """
        profile = calibrate(self._spread(size), self._reader.judge)
        screens = (recover(frame, profile) for frame in self._spread(size))
        return profile if any(screen and self._is_anchored(screen) for screen in screens) else RigProfile()

    def _is_anchored(self, screen: Screen) -> bool:
        """Return whether a box or the player's sprite confirms that the screen is cropped in the right place."""
        return anchoring(self._reader.classify(screen)) == 1

    def _read_elsewhere(self, frame: Frame, size: Size) -> Still:
        """Read a picture that does not fit the batch's crop: with the crop of the last such picture, or else on its
        own.
        """
        picture, last = decoded(frame), self._last_moves.get(size)
        screen = recover(frame, last) if last else None
        if last and last.geometry and screen and self._is_anchored(screen):
            return read_in_place(lambda: picture, last.geometry, screen, self._reader)
        still = read_still(picture, self._reader)
        if still.geometry and still.seen.scene not in UNREADABLE_SCENES:
            self._last_moves[size] = measure([picture], still.geometry, jpeg=is_jpeg(frame))
        return still

    def _spread(self, size: Size) -> Iterator[Frame]:
        """Yield a sample of the pictures of this size, evenly spaced through the batch."""
        paths = self._alike[size]
        for path in paths[:: max(1, len(paths) // SPREAD)]:
            with suppress(BadInput):  # reported in its own turn
                yield load(path)
