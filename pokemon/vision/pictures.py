"""Reading picture files that come from one rig: calibrated together, each read with no memory of the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from calibration.profile import RigProfile
from calibration.recovery import POOR_FIT, recover
from calibration.sampling import is_jpeg
from calibration.screen import Screen
from calibration.search import calibrate, has_moved, measure
from calibration.shading import unsure_share
from calibration.signal import could_be_no_signal, shows_no_signal
from calibration.window_choice import RECOGNISED
from common.errors import BadInput
from hal.frame import Frame
from pokemon.observation import Observation
from pokemon.vision.classify import Classification
from pokemon.vision.reader import ScreenReader, anchoring
from pokemon.vision.stills import Still, read_in_place, read_still
from vision.media import Size, decoded, load, picture_size
from vision.observation import UNREADABLE_SCENES

SPREAD = 8  # calibrate on pictures from all through the batch, since neighbours are often alike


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
        still = self.examine(path)
        return still.seen, still.screen

    def examine(self, path: Path) -> Still:
        """The same, with how it was read."""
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
        if could_be_no_signal(screen.colours) and shows_no_signal(decoded(frame)):
            return Still(Observation("no_signal"))
        still = read_in_place(lambda: decoded(frame), usual.geometry, screen, self._reader)
        if still.seen.scene in UNREADABLE_SCENES and not self._recognised(screen):
            picture = decoded(frame)
            if unsure_share(screen) > POOR_FIT or has_moved(picture, usual.geometry):
                moved = self._read_elsewhere(frame, size)
                return still if moved.seen.scene in UNREADABLE_SCENES else moved
        return still

    def _calibrated(self, size: Size) -> RigProfile:
        """With no geometry if the window is in doubt: in none of the pictures does a box or the player anchor it."""
        profile = calibrate(self._spread(size), self._reader.judge)
        screens = (recover(frame, profile) for frame in self._spread(size))
        return profile if any(screen and self._is_anchored(screen) for screen in screens) else RigProfile()

    def _is_anchored(self, screen: Screen) -> bool:
        return anchoring(Classification(screen, self._reader.library)) == 1

    def _read_elsewhere(self, frame: Frame, size: Size) -> Still:
        """Where the last stray picture had the game, or else by itself."""
        picture, last = decoded(frame), self._last_moves.get(size)
        screen = recover(frame, last) if last else None
        if last and last.geometry and screen and self._is_anchored(screen):
            return read_in_place(lambda: picture, last.geometry, screen, self._reader)
        still = read_still(picture, self._reader)
        if still.geometry and still.seen.scene not in UNREADABLE_SCENES:
            self._last_moves[size] = measure([picture], still.geometry, jpeg=is_jpeg(frame))
        return still

    def _recognised(self, screen: Screen | None) -> bool:
        return screen is not None and self._reader.judge(screen) >= RECOGNISED

    def _spread(self, size: Size) -> Iterator[Frame]:
        paths = self._alike[size]
        for path in paths[:: max(1, len(paths) // SPREAD)]:
            with suppress(BadInput):  # reported in its own turn
                yield load(path)
