"""Splits a picture by brightness into one-bit layers, so that any writing is alone with its ground in one of them.

Brightness is enough: writing must stand out by it to be read at all, and captures keep it better than hue.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from hal.frame import Pixels
from vision.text.lines import Box

STEP = 4  # brightness is counted in steps of this many levels
MIN_CONTRAST = 6  # in steps, between ink and what touches it
MIN_EDGES = 10  # pairs of pixels across an edge: about what one letter has
MAX_CUTS = 6
MIN_FILLING = 0.35  # of hollow letters, beside the pixels of their outlines
MIN_HOLLOW_HEIGHT = 7  # a letter of 5 pixels, in its outline
MARGIN = 3  # rows kept around a box, to judge its surroundings by


@dataclass(frozen=True, slots=True)
class Layer:
    """The pixels of a picture whose brightness is in one range."""

    mask: Pixels  # 0 or 255
    grey: Pixels  # the picture, which may be a band of the screen
    top: int  # the screen's row at which that starts


def layers(grey: Pixels, top: int = 0) -> Iterator[Layer]:
    """Yield the dark and the light side of each cut in brightness, then what lies between neighbouring cuts.

    A side holds ink of several tones, as in a gradient. A slice parts grey ink from both its ground and its shadow.
    """
    cuts = _cuts(grey)
    for low, high in [*((0, cut) for cut in cuts), *((cut, 256) for cut in cuts), *pairwise(cuts)]:
        yield Layer(np.asarray(cv2.inRange(grey, np.array(low), np.array(high - 1)), np.uint8), grey, top)


def fillings(layer: Layer, box: Box) -> Layer | None:
    """Return what the layer's ink encloses within a box, if that is as much as hollow letters hold.

    Their filling has the ground's colour, and a thin outline lets the two meet at corners.
    """
    first, left = max(box.y - layer.top - MARGIN, 0), max(box.x - 1, 0)
    rows = slice(first, box.bottom - layer.top + MARGIN)
    y = box.y - layer.top - first
    ink = layer.mask[rows][y : y + box.height, left : box.right + 1]
    if (filling := enclosed(ink)) is None:
        return None
    mask = np.zeros_like(layer.mask[rows])
    mask[y : y + box.height, left : box.right + 1] = filling
    return Layer(mask, layer.grey[rows], layer.top + first)


def enclosed(ink: Pixels) -> Pixels | None:
    """Return the mask of what ink of 255 encloses, or None if that is too little for the filling of hollow letters."""
    flooded = cv2.copyMakeBorder(ink, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    cv2.floodFill(flooded, None, (0, 0), (255,))
    filling = ~np.asarray(flooded[1:-1, 1:-1], np.uint8)
    return filling if np.count_nonzero(filling) >= MIN_FILLING * np.count_nonzero(ink) else None


def _cuts(grey: Pixels) -> list[int]:
    """Return a few levels of brightness, such that one of them lies across each common kind of edge."""
    steps = 256 // STEP
    counts = cv2.calcHist([grey[:, :-1], grey[:, 1:]], [0, 1], None, [steps, steps], [0, 256, 0, 256])
    counts = np.triu(counts + counts.T, MIN_CONTRAST)
    # Tones that never touch are parted too, as black writing must be from a grey pattern on the same white.
    tones = np.flatnonzero((counts.sum(0) + counts.sum(1)) >= 8 * MIN_EDGES)
    apart = np.flatnonzero(np.diff(tones) >= 2 * MIN_CONTRAST)
    counts[tones[apart], tones[apart + 1]] += MIN_EDGES
    darks, lights = np.nonzero(counts >= MIN_EDGES)
    # A cut is best in the middle of an edge, where noise in either tone cannot cross it.
    depth = np.minimum(np.arange(steps) - darks[:, None] - 0.5, lights[:, None] - np.arange(steps) + 0.5)
    worth = (depth > 1) * (1 + depth / steps) * np.log(counts[darks, lights])[:, None]
    cuts: list[int] = []
    while len(worth) and len(cuts) < MAX_CUTS:
        best = int(worth.sum(0).argmax())
        cuts.append(best * STEP)
        worth = worth[worth[:, best] == 0]
    return sorted(cuts)
