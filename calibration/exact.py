"""Reads pictures that have lost nothing on their way, such as an emulator's, whose colours need no recovery."""

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.colour_memory import MAX_USES, UNSEEN
from calibration.learnt_palette import MAX_IN_VIEW
from calibration.profile import Geometry, Levels, Optics
from calibration.sampling import INSIDE, is_jpeg, pack_colours, sample, visible_part
from calibration.screen import Screen
from calibration.shading import shade
from hal.frame import HEIGHT, WIDTH, Frame, Pixels


class ExactReader:
    """Tells exact pictures from others, and shades them. One with no new colour takes a single table look-up.

    A colour's shade depends on the others in view. If `shades_matter` is false, it keeps the one that it last had.
    """

    def __init__(self, *, shades_matter: bool) -> None:
        self._shades_matter = shades_matter
        self._shade_of = np.full(1 << 16, UNSEEN, np.uint8)  # by packed colour
        self._levels: Levels | None = None
        self._middle_order_known, self._uses = True, 0

    def read(
        self, frame: Frame, geometry: Geometry, optics: Optics, levels: Levels, last: Screen | None
    ) -> tuple[Screen, Levels] | None:
        """Return the frame's screen, or `last` if it is the same, and the new levels. None if it is not exact."""
        if (colours := _unscaled(frame, geometry)) is None:
            return None
        if last and not cv2.norm(colours, last.picture, cv2.NORM_INF) and last.doubt is None:
            return last, levels
        codes, visible = pack_colours(colours), visible_part(geometry)
        shades = self._shade_of.take(codes)
        if shades.max() == UNSEEN or levels is not self._levels or self._has_lost_a_colour(codes):
            if not _has_few_values(colours):
                return None
            studied, levels = shade(colours, levels, optics.noise, visible)
            if self._shades_matter or levels is not self._levels:
                self._shade_of[:] = UNSEEN
            self._levels, self._uses = levels, 0
            self._shade_of[codes] = shades = studied.shades
            self._middle_order_known = studied.middle_order_known
        return Screen(shades, colours, visible=visible, middle_order_known=self._middle_order_known), levels

    def _has_lost_a_colour(self, codes: NDArray[np.uint16]) -> bool:
        """Check, now and then, whether a colour has gone. The others may then rank differently."""
        self._uses += 1
        if self._uses % MAX_USES or not self._shades_matter:
            return False
        gone = self._shade_of != UNSEEN
        gone[codes] = False
        return bool(gone.any())


def exact_colours(frame: Frame, geometry: Geometry) -> Pixels | None:
    """Return the game's pixels as they are, if the frame is unscaled and shows no sign of loss; otherwise None."""
    colours = _unscaled(frame, geometry)
    return colours if colours is not None and _has_few_values(colours) else None


def _unscaled(frame: Frame, geometry: Geometry) -> Pixels | None:
    if geometry.scale_x != 1 or frame.encoding == "yuyv" or is_jpeg(frame):
        return None
    picture = frame.bgr()
    if picture is None or picture.shape[1::-1] != geometry.capture_size:
        return None
    is_whole = geometry.capture_size == (WIDTH, HEIGHT) and geometry.left == geometry.top == 0
    return (picture if is_whole else sample(picture, geometry, Optics())[INSIDE]).copy()


def _has_few_values(colours: Pixels) -> bool:
    counts = (cv2.calcHist([colours], [channel], None, [256], [0, 256]) for channel in range(3))
    return max(map(cv2.countNonZero, counts)) <= MAX_IN_VIEW
