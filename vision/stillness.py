"""Tells an unreadable screen that has stopped from one that is still on its way to something else."""

import numpy as np

from vision.fingerprint import Words, fingerprint_tiles
from vision.tiles import ALIGNED, Bitmap, Tiling

# The longest pauses in half a game of Yellow were 196 frames on a picture, the credits aside, and 252 on a blank.
MAX_PAUSE_FRAMES, MAX_BLANK_FRAMES = 240, 360
_MAX_IDLE_CHANGES = 24  # different ones: waves and flowers make one each, and a person who wanders about eight


class Stillness:
    """Give it each unreadable look in a row. Animated tiles, people who wander and noise are not movement."""

    def __init__(self) -> None:
        self._tiles: Words | None = None  # as they were after the last movement
        self._since = 0
        self._blank = False

    def has_stopped(self, tiling: Tiling, frame: int) -> bool:
        """Return whether the screen has stood still for longer than any transition does."""
        tiles, blank = fingerprint_tiles(Bitmap(tiling.levels).words(ALIGNED)), not tiling.patterned.any()
        if self._tiles is None or blank != self._blank or len(np.unique(tiles ^ self._tiles)) > _MAX_IDLE_CHANGES:
            self._tiles, self._since, self._blank = tiles, frame, blank
        return frame - self._since > (MAX_BLANK_FRAMES if blank else MAX_PAUSE_FRAMES)
