"""Finds known tiles in a picture whose lighting, shades and screen edges are not yet known.

Each sample is compared with the lightest and darkest near it, and every 8×8 patch is looked up. Only on the true pixel
lattice are many different tiles found, all whole tiles apart. The thresholds were chosen by trial.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.lattice import GridAxis
from calibration.profile import Geometry, Optics
from calibration.sampling import INSIDE, sample, sharpen
from hal.frame import HEIGHT, WIDTH, Pixels
from vision.fingerprint import TILE, UNKNOWN, Words, fingerprint_tiles
from vision.tiles import Offset, Tiler, is_intricate

_NEARBY = np.ones((13, 13), np.uint8)
_MIN_CONTRAST = 32
_SHARPENINGS = (0.0, 0.2)
_MIN_KINDS, _MIN_SPREAD, _MIN_SHARE = 8, 0.75, 0.7
_BITS = 2.0 ** np.arange(TILE - 1, -1, -1, dtype=np.float32)[None]


@dataclass(frozen=True, slots=True)
class Landmarks:
    """The known tiles that were found on one candidate pixel lattice."""

    origin: Geometry  # its corner is that of the lattice's first pixel
    size: tuple[int, int]  # of the lattice, in columns and rows
    corners: NDArray[np.intp]  # n × (row, column) on the lattice
    kinds: int  # how many different tiles were found
    letters: int  # how many of those are glyphs
    share: float  # the fraction of the detailed tiles on their grid that are known

    @property
    def worth(self) -> float:
        """A score for comparing lattices: the kinds of tile found, and a little for each tile."""
        return self.kinds + len(self.corners) / 10

    @property
    def is_beyond_doubt(self) -> bool:
        """Whether most detailed tiles are known, of enough kinds, so that no other lattice need be tried.

        A wide spread is not enough: a lattice that gains a whole tile across the picture fits at both ends.
        """
        return self.kinds >= _MIN_KINDS and self.share >= _MIN_SHARE

    @property
    def is_convincing(self) -> bool:
        """Whether enough kinds of tile were found, all over the picture. A slightly wrong lattice fits only a part."""
        if self.kinds < _MIN_KINDS:
            return False
        screen = np.minimum((HEIGHT, WIDTH), self.size[::-1])
        return self.is_beyond_doubt or bool((np.ptp(self.corners, axis=0) > _MIN_SPREAD * screen).all())

    def offset_in(self, window: Geometry) -> Offset:
        """Return the pixel offset of the first whole tile inside a crop of this lattice."""
        row, column = self.corners[0].tolist()
        left, top = (window.left - self.origin.left) / window.scale_x, (window.top - self.origin.top) / window.scale_y
        return (column - round(left)) % TILE, (row - round(top)) % TILE


def find_landmarks(luma: Pixels, across: GridAxis, down: GridAxis, tiler: Tiler) -> Landmarks:
    """Sample the picture on the lattice given by two axes, and return the known tiles found there."""
    height, width = luma.shape
    (left, columns), (top, rows) = across.span(width), down.span(height)
    origin = Geometry.model_construct(
        capture_size=(width, height), left=left, top=top, scale_x=across.period, scale_y=down.period
    )
    samples = sample(luma, origin, Optics(), (columns, rows))[INSIDE]
    patches = np.empty((0, 3), np.intp)
    for words in _readings(samples):
        patches = np.vstack([patches, _known_patches(words, tiler)])
        if (landmarks := _in_step(patches, words, origin, (columns, rows), tiler)).is_convincing:
            break
    return landmarks


def _in_step(found: NDArray[np.intp], words: Words, origin: Geometry, size: tuple[int, int], tiler: Tiler) -> Landmarks:
    """Keep the patches that lie on one 8-pixel grid, choosing the grid with the most kinds of tile."""
    phases = found[:, 0] % TILE * TILE + found[:, 1] % TILE
    kinds = np.bincount(np.unique(found[:, 2] * TILE**2 + phases) % TILE**2, minlength=1)
    found = found[phases == kinds.argmax()]
    letters = int(np.count_nonzero(tiler.is_writing[np.unique(found[:, 2])]))
    corners = np.column_stack(np.divmod(np.unique(found[:, 0] * size[0] + found[:, 1]), size[0]))
    row, column = divmod(int(kinds.argmax()), TILE)
    intricate = np.count_nonzero(is_intricate(words[:, column::TILE, row::TILE].reshape(2, -1)))
    return Landmarks(origin, size, corners, int(kinds.max()), letters, len(corners) / max(int(intricate), 1))


def _readings(samples: Pixels) -> Iterator[Words]:
    """Yield the picture's 8×8 patches under several thresholds: in two levels, as for text or a fade, and in three."""
    for by in _SHARPENINGS:
        sharp = sharpen(samples, (by, by))
        darkest = cv2.erode(sharp, _NEARBY)
        contrast = cv2.dilate(sharp, _NEARBY) - darkest
        lightness = cv2.divide(sharp - darkest, contrast, scale=255)
        lightness[contrast < _MIN_CONTRAST] = 255
        dark, marked, ink = (_patches(lightness < level) for level in (128, 208, 44))
        yield np.stack([dark, dark])
        if not by:
            yield np.stack([marked, ink])


def _patches(bits: NDArray[np.bool_]) -> Words:
    """Return the 8×8 patch that starts at each column and row, packed as a 64-bit word."""
    rows, columns = (side - TILE + 1 for side in bits.shape)
    packed = np.ascontiguousarray(cv2.filter2D(bits.view(np.uint8), -1, _BITS, anchor=(0, 0)).T)
    return cast(Words, np.ndarray((columns, rows), "<u8", packed, strides=(len(bits), 1)))


def _known_patches(words: Words, tiler: Tiler) -> NDArray[np.intp]:
    """Return the row, column and tile number of each patch that is a known, detailed tile, as n × 3."""
    flat = words.reshape(2, -1)
    places = np.flatnonzero(np.bitwise_count(flat[0]) - np.uint8(6) < 53)  # neither nearly blank nor nearly full
    pictures = tiler.pictures.find_rare(fingerprint_tiles(flat.take(places, axis=1)))
    places, pictures = places[pictures != UNKNOWN], pictures[pictures != UNKNOWN]
    columns, rows = np.divmod(places, words.shape[2])
    return np.column_stack([rows, columns, pictures])[is_intricate(flat[:, places])]
