"""The true colours that a rig has shown, each with the one value by which it is always reported."""

from collections.abc import Sequence
from functools import reduce
from operator import iand
from typing import cast

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from calibration.screen import Floats

Sets = NDArray[np.unsignedinteger]  # a set of colours in view: bit n stands for `LearntPalette.in_view[n]`
MAX_IN_VIEW = 64  # a Game Boy Color has 56 at once
MAX_KNOWN = 1024
MAX_SAMPLES = 1500  # that are enough to find the common colours; a later round finds the rare ones
MIN_PIXELS, MANY_PIXELS = 3, 60
APART, FAR_APART = 1.6, 3.0  # in tolerances: a few pixels must be this far from every colour to be one, and one pixel
SURER = 1.5  # a measurement with this many times less tolerance corrects an earlier one
MAX_VALUE_ERROR = 24  # a value that a fringe has put further out is corrected, though it should never change
_LUT_TYPES = {1: np.uint8, 2: np.uint16, 4: np.int32, 8: np.float64}  # OpenCV's, by their size in bytes
_LEVELS = np.arange(256)[:, None]


class LearntPalette:
    """Learns colours from samples, and finds those that could explain each sample. All colours are YCrCb."""

    def __init__(self) -> None:
        self.centres = np.full((MAX_KNOWN, 3), np.inf, np.float32)
        self.values = np.zeros((MAX_KNOWN, 3), np.uint8)  # BGR, as first measured
        self._tolerances = np.ones((MAX_KNOWN, 3), np.float32)  # of the samples from which each was measured
        self._pictures = np.zeros(MAX_KNOWN, np.int64)  # how many have shown it
        self._last_seen = np.zeros(MAX_KNOWN, np.int64)
        self._now = 1
        self.show(np.empty(0, np.intp))

    def show(self, colours: NDArray[np.intp]) -> None:
        """Set which colours are in view."""
        self.in_view = colours  # indices into `centres` and `values`
        self.bits: Sets = 1 << np.arange(len(colours), dtype=np.min_scalar_type(2 ** len(colours) - 1))
        centres = self.centres[colours].T.round()[:, None]
        tables = np.vstack((centres >= _LEVELS, centres <= _LEVELS)) @ self.bits
        self._tables = tables.view(_LUT_TYPES[tables.itemsize])  # by plane: the colours at least, then at most, a level

    def count_picture(self) -> None:
        """Note that a picture showed the colours in view."""
        self._now += 1
        self._pictures[self.in_view] += 1
        self._last_seen[self.in_view] = self._now

    def candidates(self, lowest: Sequence[MatLike], highest: Sequence[MatLike]) -> Sets:
        """Return, for each pixel, the set of colours in view that lie within its bounds in all three planes."""
        found = (one.view(self.bits.dtype) for one in map(cv2.LUT, (*lowest, *highest), self._tables))
        return cast("Sets", reduce(iand, found))

    def distances(self, samples: Floats, tolerances: Floats) -> Floats:
        """Return the squared distance from each sample (rows) to each colour in view, in the sample's tolerances."""
        weights, centres = tolerances**-2, self.centres[self.in_view].T
        weighted = samples * weights
        distances: Floats = weights @ centres**2 - 2 * weighted @ centres + (weighted * samples).sum(1)[:, None]
        return distances

    def learn(self, samples: Floats, tolerances: Floats) -> bool:
        """Bring into view the colours of samples that have no candidate. Return whether there were any.

        The surest and commonest go first, so that they explain their own fringes.
        """
        in_view, learnt = self.in_view.tolist(), False
        # How far each sample is from every colour so far, in its tolerances
        gaps = np.sqrt(self.distances(samples, tolerances).min(1, initial=np.inf).clip(0))
        if len(gaps) < MANY_PIXELS and gaps.max() <= APART:  # only fringes, as in most pictures
            return False
        codes = (samples // (2, 4, 4)) @ (1 << 12, 1 << 6, 1)
        _, bins, counts = np.unique(codes, return_inverse=True, return_counts=True)
        weights = tolerances[:, 1] ** -2
        # How good a seed each sample is: 0 once it is explained or has been tried
        merit = np.bincount(bins, weights)[bins] * np.minimum(counts[bins], MIN_PIXELS) * weights
        merit[(gaps < APART) & (counts[bins] < MIN_PIXELS)] = 0
        samples, scales = samples.T.copy(), 1 / tolerances.T.copy()
        while len(in_view) < MAX_IN_VIEW and merit[seed := int(merit.argmax())]:
            near = (abs(samples - samples[:, seed, None]) * scales).max(0) <= 1
            members = weights * (near & (gaps > 1))
            members[seed] = weights[seed]
            count, merit[near] = np.count_nonzero(members), 0
            gap = np.minimum(gaps, 2 * FAR_APART) @ members / members.sum()
            if count >= MANY_PIXELS or gap > (APART if count >= MIN_PIXELS else FAR_APART):
                centre = samples @ members / members.sum()
                colour = self._colour_at(centre, tolerances[seed], in_view)
                in_view += [colour] * (colour not in in_view)
                np.minimum(gaps, (abs(samples - centre[:, None]) * scales).max(0), out=gaps)
                merit[gaps <= 1], learnt = 0, True
        if learnt:
            self.show(np.array(in_view, np.intp))
        return learnt

    def _colour_at(self, centre: Floats, tolerance: Floats, in_view: list[int]) -> int:
        """Return the index of the known colour that this measurement is of, or else of a new one."""
        fits = (abs(self.centres - centre) / np.maximum(self._tolerances, tolerance)).max(1) <= 1
        fits[in_view] &= self._tolerances[in_view, 1] > SURER * tolerance[1]  # it was measured on a fringe
        value = cv2.cvtColor(centre.round().astype(np.uint8)[None, None], cv2.COLOR_YCrCb2BGR)[0, 0]
        if fits.any():
            colour = int(np.where(fits, self._pictures, -1).argmax())
            is_surer = self._tolerances[colour, 1] > SURER * tolerance[1]
            if is_surer and cv2.norm(value, self.values[colour], cv2.NORM_INF) > MAX_VALUE_ERROR:
                self.values[colour] = value
        else:
            colour = int(self._last_seen.argmin())
            self.values[colour], self._pictures[colour] = value, 0
        self.centres[colour], self._tolerances[colour], self._last_seen[colour] = centre, tolerance, self._now
        return colour
