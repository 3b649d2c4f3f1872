"""Estimates how far each colour sample may lie from its pixel's true colour.

Flat areas are nearly exact. Beside an edge, JPEG rings and scalers blur, and chroma suffers far more than brightness.
"""

from typing import cast

import cv2
import numpy as np

from hal.frame import Pixels

MIN_LUMA, MIN_CHROMA = 1.5, 4.0  # rounding, and a JPEG's steps in a flat area
CHROMA_BLEED = 0.3  # of the range of chroma around a pixel
SHARED_CHROMA = 70  # a sample that two unlike pixels share may be this far from the chroma of either
FLAT, EDGE = 24, 64  # the range of brightness around a pixel
SAME_LUMA, SAME_CHROMA = 16, 12  # neighbours this close are taken for one colour, to measure the noise
MIN_PAIRS = 50
_AROUND = np.ones((3, 3), np.uint8)


class Tolerance:
    """Measures a rig's noise on the pictures that it is shown, and turns it into a tolerance for each sample."""

    def __init__(self) -> None:
        self.noise = 0.0  # the median difference in brightness between neighbours in a flat area
        self._ringing: float | None = None  # the error beside an edge, as a share of the edge's height

    def measure(self, ycc: Pixels) -> None:
        """Update the estimate of the noise, from the differences between neighbours that are nearly alike."""
        ranges = cv2.morphologyEx(cv2.extractChannel(ycc, 0), cv2.MORPH_GRADIENT, _AROUND)[:, 1:]
        steps = cv2.absdiff(ycc[:, 1:], ycc[:, :-1])
        alike = cv2.inRange(steps, (0, 0, 0), (SAME_LUMA, SAME_CHROMA, SAME_CHROMA)) > 0
        flat, edge = alike & (ranges < FLAT), alike & (ranges > EDGE)
        if np.count_nonzero(flat) >= MIN_PAIRS:
            self.noise = _quantile(steps[..., 0][flat], 0.5)
        if np.count_nonzero(edge) >= MIN_PAIRS:
            excess = np.maximum(steps[..., 0][edge] - np.float32(2.5 * self.noise), 0)
            ringing = _quantile(excess / ranges[edge], 0.85)
            self._ringing = ringing if self._ringing is None else (self._ringing + ringing) / 2

    def of(self, ycc: Pixels, *, shared_chroma: bool) -> tuple[Pixels, Pixels]:
        """Return each sample's tolerance in brightness and in chroma."""
        luma, red, blue = cv2.split(cv2.morphologyEx(ycc, cv2.MORPH_GRADIENT, _AROUND))
        ringing, noise = self._ringing or 0, 4 * self.noise
        in_luma = cv2.convertScaleAbs(luma, alpha=2.2 * ringing, beta=MIN_LUMA + noise)
        in_chroma = cv2.addWeighted(cv2.max(red, blue), CHROMA_BLEED, luma, 1.5 * ringing, MIN_CHROMA + noise)
        if shared_chroma:
            pairs = ycc[..., 0].reshape(len(ycc), -1, 2)
            in_chroma[(pairs[..., 0] != pairs[..., 1]).repeat(2, 1)] = SHARED_CHROMA
        return cast(Pixels, in_luma), cast(Pixels, in_chroma)


def _quantile(values: np.ndarray, share: float) -> float:
    rank = int(share * len(values))
    return float(np.partition(values, rank)[rank])
