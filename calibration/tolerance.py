"""Estimates how far each colour sample may lie from its pixel's true colour.

Flat areas are nearly exact. Beside an edge, JPEG rings and scalers blur, and chroma suffers far more than brightness.
The weights were chosen for the fewest wrong pixels in `benchmarks/true_colour.py`.
"""

from functools import lru_cache
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.sampling import INSIDE, Mixing
from hal.frame import Pixels

MIN_LUMA, MIN_CHROMA = 1.5, 4.0  # rounding, and a JPEG's steps in a flat area
SHARED_CHROMA = 70  # a sample that two unlike pixels share may be this far from the chroma of either
BLEED = {"none": 0.0, "edges": 0.2, "pairs": 0.2}  # the share of an edge's chroma that reaches a sample beside it
TYPICAL_RINGING = 0.03  # until a picture has edges enough to measure it
FLAT, EDGE = 24, 64  # the range of brightness around a pixel
SAME_LUMA, SAME_CHROMA = 16, 12  # neighbours this close are taken for one colour, to measure the noise
MIN_PAIRS = 50
_RANGES = np.arange(256, dtype=np.float32)
_NEIGHBOURS, _JPEG_BLOCK = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)


class Tolerance:
    """Measures a rig's noise on its YCrCb samples, rim included, and turns it into a tolerance for each sample."""

    def __init__(self) -> None:
        self._noise = 0.0  # the median difference in brightness between neighbours in a flat area
        self._ringing: float | None = None  # the error beside an edge, as a share of the edge's height

    def measure(self, samples: Pixels) -> None:
        """Update the estimate of the noise, from the differences between neighbours that are nearly alike."""
        ycc = samples[INSIDE]
        ranges = cv2.morphologyEx(cv2.extractChannel(ycc, 0), cv2.MORPH_GRADIENT, _NEIGHBOURS)[1:, 1:]
        ringings = []
        for neighbours in (ycc[1:, :-1], ycc[:-1, 1:]):  # along a straight edge, neighbours have the same error
            steps = cv2.absdiff(ycc[1:, 1:], neighbours)
            alike = cv2.inRange(steps, (0, 0, 0), (SAME_LUMA, SAME_CHROMA, SAME_CHROMA)) > 0
            flat, edge = alike & (ranges < FLAT), alike & (ranges > EDGE)
            if np.count_nonzero(flat) >= MIN_PAIRS:
                self._noise = _quantile(steps[..., 0][flat], 0.5)
            if np.count_nonzero(edge) >= MIN_PAIRS:
                excess = np.maximum(steps[..., 0][edge] - np.float32(2.5 * self._noise), 0)
                ringings.append(_quantile(excess / ranges[edge], 0.8))
        if ringings:
            self._ringing = max(ringings) if self._ringing is None else (self._ringing + max(ringings)) / 2

    def of(self, samples: Pixels, mixing: Mixing) -> tuple[Pixels, Pixels]:
        """Return the tolerance in brightness and in chroma of each of the game's pixels."""
        luma_edge, red, blue = cv2.split(cv2.morphologyEx(samples, cv2.MORPH_GRADIENT, _NEIGHBOURS))
        chroma_edge = cv2.max(red, blue)
        edges = luma_edge, cv2.dilate(luma_edge, _JPEG_BLOCK), chroma_edge, cv2.dilate(chroma_edge, _JPEG_BLOCK)
        luma_here, luma_near, chroma_here, chroma_near = (edge[INSIDE] for edge in edges)
        ringing = TYPICAL_RINGING if self._ringing is None else self._ringing
        floor = 4 * self._noise + 20 * ringing
        in_luma = cv2.addWeighted(luma_here, ringing, luma_near, ringing, MIN_LUMA + floor)
        in_luma = cv2.addWeighted(in_luma, 1, chroma_near, 0.6 * ringing, 0)  # clipped chroma moves the brightness
        in_chroma = cv2.addWeighted(
            cv2.LUT(chroma_near, _chroma_errors(ringing, floor)), 1, chroma_here, BLEED[mixing], 0
        )
        in_chroma = cv2.addWeighted(in_chroma, 1, luma_near, 0.7 * ringing, 0)
        if mixing == "pairs":
            luma = samples[INSIDE][..., 0]
            in_chroma[(luma[:, ::2] != luma[:, 1::2]).repeat(2, 1)] = SHARED_CHROMA
        return cast(Pixels, in_luma), cast(Pixels, in_chroma)


@lru_cache(maxsize=1)
def _chroma_errors(ringing: float, floor: float) -> Pixels:
    """Return the tolerance in chroma for each height of a chroma edge nearby."""
    return cast(Pixels, cv2.convertScaleAbs(1.1 * np.sqrt(_RANGES) + 3 * ringing * _RANGES, beta=MIN_CHROMA + floor))


def _quantile(values: NDArray[Any], share: float) -> float:
    rank = int(share * len(values))
    return float(np.partition(values, rank)[rank])
