"""Decides which rows of a changing picture to read again, and when."""

import cv2
import numpy as np

from calibration.screen import TILE, Mask
from hal.frame import HEIGHT, WIDTH, Pixels

CALM_LOOKS = 3  # without a change, after which a row is at rest. Some games scroll only every other frame
MAX_WAIT_LOOKS = 12  # for which rows in motion go unread
MAX_ROWS = 48  # read at one look, from the bottom, where text boxes are: a new scene is spread over three
MAX_BAND_GAP = 40  # rows between changes that cost less to read together than apart
_NEARBY = np.ones((2 * TILE + 1, 4 * TILE + 1), np.uint8)  # reaches the middle of a changed pixel's letter, or the next


class Changes:
    """Keeps track of the rows that have changed since they were read.

    Scrolling scenery and moving sprites change at every look and hold no writing, so they can wait.
    """

    def __init__(self) -> None:
        self._grey: Pixels | None = None
        self._stale = np.ones(HEIGHT, bool)
        self._stale_pixels = np.ones((HEIGHT, WIDTH), bool)
        self._calm = np.full(HEIGHT, CALM_LOOKS)  # looks since each row last changed
        self._sudden = np.ones(HEIGHT, bool)  # changed at this look, from rest
        self._urgent = np.zeros(HEIGHT, bool)  # changed at this look, at or beside writing
        self._waited = np.zeros(HEIGHT, int)  # looks for which each row has been stale

    @property
    def any(self) -> bool:
        """Whether any row is still to be read."""
        return bool(self._stale.any())

    def see(self, grey: Pixels, pressing: Mask) -> None:
        """Take the next look at the picture. A change in the `pressing` pixels cannot wait."""
        if grey is self._grey:
            changed = self._urgent = np.zeros(HEIGHT, bool)
        else:
            differs = np.ones_like(pressing) if self._grey is None else grey != self._grey
            self._stale_pixels |= differs
            changed, self._urgent = np.asarray(differs.any(1)), np.asarray((differs & pressing).any(1))
        self._sudden = changed & (self._calm >= CALM_LOOKS)
        self._calm = np.where(changed, 0, self._calm + 1)
        self._stale, self._grey = self._stale | changed, grey

    def take(self, may_wait: bool) -> tuple[list[tuple[int, int]], Mask]:
        """Return the bands to read now, and the pixels that are near their changes. They then count as read.

        A band is its first row and the row after.
        If they `may_wait`, rows in motion are left out until they have waited too long, and so are rows over MAX_ROWS.
        """
        due, urgent = self._stale, self._urgent
        if may_wait:
            moving = self._stale & ~self._sudden & (self._calm < CALM_LOOKS)
            # A sprite that moves up or down reaches rows that were at rest, but its edge is not news.
            waiting = np.convolve(moving, np.ones(9), "same") > 0
            if self._waited.max() >= MAX_WAIT_LOOKS:
                waiting &= self._waited < MAX_WAIT_LOOKS // 2
            due = due & (urgent | ~waiting)
            due = due & (urgent | (np.cumsum((due & ~urgent)[::-1])[::-1] <= MAX_ROWS))
        self._stale = self._stale & ~due
        self._waited = np.where(self._stale, self._waited + 1, 0)
        rows = np.flatnonzero(due)
        bands = np.split(rows, np.flatnonzero(np.diff(rows) > MAX_BAND_GAP) + 1)
        near = np.asarray(cv2.dilate((self._stale_pixels & due[:, None]).view(np.uint8), _NEARBY)).view(np.bool_)
        self._stale_pixels[due] = False
        return [(int(band[0]), int(band[-1]) + 1) for band in bands if len(band)], near
