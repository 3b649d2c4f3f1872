"""Corrects gamma when a picture's brightness has changed so much that two shades look like one."""

from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import cv2
import numpy as np

from calibration.profile import Levels
from calibration.recovery import Lens
from calibration.screen import Judge, Screen
from calibration.window_choice import CONFIRMED
from hal.frame import WIDTH, Frame, Pixels

GAMMAS = (1, 2, 3.5, 0.6)  # above 1 the light shades are drawn apart, and below it the dark ones
CLEAR_GAIN = 0.1  # in the judge's verdict


@dataclass(frozen=True, slots=True)
class GammaLens(Lens):
    """A `Lens` that applies a gamma curve to its samples."""

    gamma: float = 1

    def sample(self, frame: Frame, *, colour: bool) -> Pixels | None:
        samples = Lens.sample(self, frame, colour=colour)
        return samples if samples is None or self.gamma == 1 else cast(Pixels, cv2.LUT(samples, _curve(self.gamma)))


def better_exposure(frame: Frame, screen: Screen, lens: GammaLens, judge: Judge) -> tuple[GammaLens, Levels] | None:
    """Return a lens and new levels for the first gamma that the judge scores above `screen`, or None.

    Gamma 1 (no correction) is preferred as soon as it scores about as well.
    """
    for gamma in GAMMAS:
        rival = GammaLens(lens.geometry, lens.optics, gamma)
        if (samples := rival.sample(frame, colour=True)) is None:
            return None
        other, levels = rival.shade(frame, samples, Levels())
        is_plainer, differs = gamma == 1 != lens.gamma, np.count_nonzero(other.shades != screen.shades) > WIDTH
        if (is_plainer or differs) and has_every_shade(other):  # a fade lacks a shade, and must not set the levels
            margin = -CLEAR_GAIN / 2 if is_plainer else CLEAR_GAIN
            if judge(other) >= max(CONFIRMED, judge(screen) + margin):
                return rival, levels
    return None


def has_every_shade(screen: Screen) -> bool:
    """Return whether each of the four shades covers more than a row's worth of pixels."""
    return bool(np.bincount(screen.shades.ravel(), minlength=4).min() > WIDTH)


@lru_cache(maxsize=len(GAMMAS))
def _curve(gamma: float) -> Pixels:
    return np.asarray((255 * np.linspace(0, 1, 256) ** gamma).round(), np.uint8)
