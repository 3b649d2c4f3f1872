"""Reads the pictures of a console that blends each frame with the last, where a scroll shows every edge twice.

Thresholds were chosen by trial.
"""

import cv2
import numpy as np

from calibration.screen import Mask
from hal.frame import Pixels
from vision.motion.view import Point

SMEARS = [shift for by in (-1, 1, -2, 2) for shift in ((by, 0), (0, by))]  # the pixels that a walk scrolls in a frame
# Of the background's edges that are not shown, and of the other edges that are not its own, moved: the share over that
# which chance would give.
MAX_MISSED = 0.33
MIN_DOUBLED_SHARE = 0.1  # of the background's edges: there must be this many others
MAX_BLEND_ERROR = 20  # in one channel of a colour


def find_smear(shown: Pixels, stored: Pixels, known: Pixels) -> Point | None:
    """Return the shift at which a plane of edges shows the stored ones for a second time, among the `known`."""
    shown, stored = shown & known, stored & known
    total, others = _count(stored), shown & ~stored
    min_share = 1 - MAX_MISSED * (1 - total / max(1, _count(known)))
    if _count(shown & stored) < min_share * total or _count(others) <= MIN_DOUBLED_SHARE * total:
        return None
    doubled, smear = max((_count(others & _moved(stored, shift)), shift) for shift in SMEARS)
    return smear if doubled >= min_share * _count(others) else None


def unlike_blend(shown: Pixels, stored: Pixels, smear: Point) -> Mask:
    """Say of each pixel of a BGR picture whether it is unlike the blend of the stored one with itself, moved."""
    blend = cv2.addWeighted(stored, 0.5, _moved(stored, smear), 0.5, 0)
    return np.asarray(cv2.inRange(cv2.absdiff(shown, blend), (0, 0, 0), (MAX_BLEND_ERROR,) * 3) == 0)


def _moved(picture: Pixels, shift: Point) -> Pixels:
    return np.roll(picture, shift, (1, 0))


def _count(edges: Pixels) -> int:
    return int(np.bitwise_count(edges.view(np.uint64)).sum())
