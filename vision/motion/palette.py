"""Notices changes of the whole palette, such as the steps of a fade, during which nothing should be learnt."""

import cv2
import numpy as np

from hal.frame import HEIGHT, WIDTH, Pixels
from vision.motion.area import HIGH, LOW

MIN_PIXELS = HEIGHT * WIDTH // 100  # of a colour, for its coming or going to count: more than a sprite has
STEADY_FRAMES = 14  # longer than a step of most fades
MAX_STEP_FRAMES = 40
MAX_FADE_FRAMES = 150  # a palette that changes for longer is animated


class PaletteWatch:
    """Says whether the picture is fading, from the colours that appear or vanish between two looks."""

    def __init__(self) -> None:
        self.changed_at = self._began_at = self._steady_at = -MAX_FADE_FRAMES
        self._counts = np.zeros(256, np.float32)

    def see(self, picture: Pixels, frame: int) -> None:
        """Take in a picture's planes."""
        counts = cv2.calcHist([picture[HIGH] * np.uint8(37) + picture[LOW]], [0], None, [256], [0, 256]).ravel()
        more, fewer = np.maximum(counts, self._counts), np.minimum(counts, self._counts)
        self._counts = counts
        if more[fewer * 8 < more].sum() >= MIN_PIXELS:
            step = frame - self.changed_at
            if step > MAX_STEP_FRAMES:
                self._began_at, step = frame, 0
            self.changed_at, self._steady_at = frame, frame + max(STEADY_FRAMES, step + 6)

    def is_fading(self, frame: int) -> bool:
        """Say whether the palette has just changed, so that another step may follow."""
        return frame < min(self._steady_at, self._began_at + MAX_FADE_FRAMES)
