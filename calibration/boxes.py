"""The range of true colours that each sample of a capture allows, for a whole picture or for some of its tiles."""

from typing import Self, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.learnt_palette import LearntPalette, Sets
from calibration.sampling import INSIDE, RIM, Mixing
from calibration.screen import TILE, Floats
from calibration.tolerance import Tolerance
from hal.frame import Pixels

Indices = NDArray[np.intp]
Tiles = tuple[Indices, Indices]  # their rows and their columns
_RIMMED = np.arange(TILE + 2 * RIM)  # the offsets along a tile with its rim


def by_tile(picture: Pixels) -> Pixels:
    """View a picture so that it is indexed by a tile's row and column first."""
    return picture.reshape(len(picture) // TILE, TILE, -1, TILE, *picture.shape[2:]).swapaxes(1, 2)


class Boxes:
    """A box of colours around each YCrCb sample of a picture of whole tiles."""

    def __init__(self, ycc: Pixels, in_luma: Pixels, in_chroma: Pixels) -> None:
        self.ycc, self._tolerances = np.ascontiguousarray(ycc), cv2.merge((in_luma, in_chroma, in_chroma))
        self._lowest = cv2.split(cv2.subtract(self.ycc, self._tolerances))
        self._highest = cv2.split(cv2.add(self.ycc, self._tolerances))

    @classmethod
    def of_picture(cls, samples: Pixels, tolerance: Tolerance, mixing: Mixing) -> Self:
        """Make the boxes of the game's pixels, from its samples with their rim."""
        return cls(samples[INSIDE], *tolerance.of(samples, mixing))

    @classmethod
    def of_tiles(cls, samples: Pixels, tiles: Tiles, tolerance: Tolerance, mixing: Mixing) -> Self:
        """Make the boxes of only these tiles, as a picture in which they stand one above another."""
        # OpenCV's filters are quick only along rows, so for them the tiles lie side by side, each with its rim.
        corners = (TILE * (tiles[0] * samples.shape[1] + tiles[1]))[:, None]
        pixels = _RIMMED[:, None, None] * samples.shape[1] + corners + _RIMMED
        strip = samples.reshape(-1, 3).take(pixels.reshape(len(_RIMMED), -1), 0)
        columns = np.arange(0, strip.shape[1], len(_RIMMED))[:, None] + _RIMMED[:TILE]
        parts = (part.take(columns, 1).swapaxes(0, 1) for part in (strip[INSIDE], *tolerance.of(strip, mixing)))
        return cls(*(part.reshape(-1, *part.shape[2:]) for part in parts))

    def candidates(self, palette: LearntPalette) -> Sets:
        """Return, for each pixel, the set of colours in view that lie in its box."""
        return palette.candidates(self._lowest, self._highest)

    def at(self, pixels: Indices) -> tuple[Floats, Floats]:
        """Return the samples at these flat indices, and their tolerances."""
        samples, tolerances = (part.reshape(-1, 3).take(pixels, 0) for part in (self.ycc, self._tolerances))
        return cast(Floats, samples.astype(np.float32)), cast(Floats, tolerances.astype(np.float32))
