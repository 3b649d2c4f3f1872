"""Caches a picture's palette, so that later pictures with the same colours are shaded by table look-up."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.palette import BINS, MIN_PIXELS, Palette, bin_codes, bin_middles
from calibration.profile import Levels
from calibration.screen import Mask, Screen
from calibration.shading import ColourShades
from hal.frame import Pixels

UNSEEN = 0xFF
_OUTLIER_DISTANCE = 1.2  # further than this from every colour, a sample is of a new one or of a fringe
MAX_USES = 30  # so that a slow drift, or a colour that has gone, is noticed


class ColourMemory:
    """A lazily filled table from a quantised colour to its shade, its uncertainty and its second-best shade."""

    def __init__(self, palette: Palette, levels: Levels, *, lossy: bool) -> None:
        self.levels = levels
        self.shades = ColourShades(palette, levels, lossy=lossy)
        self._palette, self._uses = palette, 0

    @cached_property
    def _table(self) -> Pixels:
        return np.full((BINS, 4), UNSEEN, np.uint8)

    @cached_property
    def _max_outliers(self) -> int:
        """Return how many pixels may match no palette colour: about twice as many as in the first picture."""
        return 2 * int(self._palette.counts[self._palette.distances.min(0) > _OUTLIER_DISTANCE**2].sum()) + MIN_PIXELS

    def shade(self, bgr: Pixels, visible: Mask | None) -> Screen | None:
        """Convert samples to a screen with the cached palette. Return None if it is stale or no longer fits."""
        self._uses += 1
        if self._uses > MAX_USES:
            return None
        codes = bin_codes(bgr)
        planes = self._look_up(codes)
        if planes[0].max() == UNSEEN:
            self._add_bins(np.unique(codes[planes[0] == UNSEEN]))
            planes = self._look_up(codes)
        shades, doubt, runner_up, outliers = planes
        if cv2.countNonZero(outliers) > self._max_outliers:
            return None
        return self.shades.screen(bgr, shades, doubt, runner_up, visible)

    def _look_up(self, codes: NDArray[np.uint16]) -> tuple[Pixels, ...]:
        entries = self._table.view(np.uint32)[:, 0].take(codes)
        return tuple(cv2.split(entries.view(np.uint8).reshape(*codes.shape, 4)))  # type: ignore[arg-type]

    def _add_bins(self, codes: NDArray[np.uint16]) -> None:
        """Fill in the table for colour bins that have not been seen before."""
        distances = self._palette.distances_to(bin_middles(codes))
        outliers = distances.min(0) > _OUTLIER_DISTANCE**2
        self._table[codes] = np.column_stack([*self.shades.of_bins(distances), outliers])
