"""Distinguishes an unreadable screen that has stopped changing from a transition that is still running."""

import numpy as np

from vision.fingerprint import Words, fingerprint_tiles
from vision.tiles import ALIGNED, Bitmap, Tiling

# The longest pauses measured in half a playthrough, credits aside: 196 frames on a picture, and 252 on a blank.
MAX_PAUSE_FRAMES, MAX_BLANK_FRAMES = 240, 360
_MAX_IDLE_CHANGES = 24  # different ones: waves and flowers make one each, and a person who wanders about eight


class Stillness:
    """Times how long a run of unreadable screens has stood still.

    Animated tiles, wandering people and noise do not count as movement.
    """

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
