"""Shading in colour without finding the palette again, for as long as the pictures keep to the last one."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.palette import BINS, MIN_PIXELS, Palette, bin_codes, bin_middles
from calibration.profile import Levels
from calibration.screen import Mask, Screen
from calibration.shading import ColourShades
from hal.frame import Pixels

_UNMET = 0xFF
_STRANGE_REACH = 1.2  # further than this from every colour, a sample is of a new one or of a fringe
_MAX_USES = 30  # so that a slow drift, or a colour that has gone, is noticed


class ColourMemory:
    """The shade, doubt and runner-up of each bin of colour, worked out when a picture first has it."""

    def __init__(self, palette: Palette, levels: Levels, *, lossy: bool) -> None:
        self.levels = levels
        self.shades = ColourShades(palette, levels, lossy=lossy)
        self._palette, self._uses = palette, 0

    @cached_property
    def _table(self) -> Pixels:
        return np.full((BINS, 4), _UNMET, np.uint8)

    @cached_property
    def _most_strange(self) -> int:
        """Going by how many pixels of fringe the palette's own picture had."""
        return 2 * int(self._palette.counts[self._palette.distances.min(0) > _STRANGE_REACH**2].sum()) + MIN_PIXELS

    def shade(self, bgr: Pixels, visible: Mask | None) -> Screen | None:
        """None if the palette is to be found afresh."""
        self._uses += 1
        if self._uses > _MAX_USES:
            return None
        codes = bin_codes(bgr)
        planes = self._look_up(codes)
        if planes[0].max() == _UNMET:
            self._meet(np.unique(codes[planes[0] == _UNMET]))
            planes = self._look_up(codes)
        shades, doubt, runner_up, strangeness = planes
        if cv2.countNonZero(strangeness) > self._most_strange:
            return None
        return self.shades.screen(bgr, shades, doubt, runner_up, visible)

    def _look_up(self, codes: NDArray[np.uint16]) -> tuple[Pixels, ...]:
        entries = self._table.view(np.uint32)[:, 0].take(codes)
        return tuple(cv2.split(entries.view(np.uint8).reshape(*codes.shape, 4)))  # type: ignore[arg-type]

    def _meet(self, codes: NDArray[np.uint16]) -> None:
        distances = self._palette.distances_to(bin_middles(codes))
        strange = distances.min(0) > _STRANGE_REACH**2
        self._table[codes] = np.column_stack([*self.shades.of_bins(distances), strange])
