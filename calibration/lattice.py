"""Measures the lattice (the grid of enlarged Game Boy pixels in a capture): its period and phase on each axis.

Brightness changes only between source pixels, so the strength of edges, summed along columns, repeats with the scale. A
scaler that interpolates leaves no such edges, but its slope changes only at the middles of source pixels. One that is
softer still shows neither, but each rise or fall is yet centred between two source pixels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.profile import Geometry
from calibration.screen import Floats
from hal.frame import HEIGHT, WIDTH, Pixels

MIN_SCALE = 1.7
SMALLEST_SCALE = 1.25  # where each guess can be checked against known tiles
MAX_NATIVE_PIXELS = 800 * 600  # in a larger picture nobody shows the game unscaled
MAX_GUESSES = 12
MIN_VISIBLE = 0.75  # of the game's width or height, in a cropped picture
MAX_ASPECT = 1.7  # a Super Game Boy stretched to 16:9 has pixels of 1.56:1
SPECTRUM_SIZE = 1 << 15
PEAKS_PER_AXIS = 5
WEAKEST_PEAK = 0.06
SAME_PERIOD, NEARLY_FILLING = 0.005, 0.05
SQUARE_BONUS = 2
PEAK_WIDTH = 0.04  # of its frequency, side lobes included
MIN_EDGES = 10  # the two sides of a blank screen would fit any period
CLEAR_PEAK, MAX_PERIOD = 0.5, 16
MIN_SLOPE, MIN_RAMP = 3, 36  # of brightness: from one capture pixel to the next, and over a whole rise or fall
RAMP_BINS = 4  # to a capture pixel
MAX_LINES = 360  # rows or columns that are enough to measure the other axis


@dataclass(frozen=True, slots=True)
class GridAxis:
    """The pixel grid along one axis: Game Boy pixels begin at `start + n * period`, in capture pixels."""

    period: float
    start: float
    strength: float  # from 0 to 1: how much of the picture's detail keeps to it

    def span(self, length: int) -> tuple[float, int]:
        """Return where the first Game Boy pixel begins, and how many are centred within `length` capture pixels."""
        first = (self.start + self.period / 2) % self.period - self.period / 2
        return first, round((length - first) / self.period)


NATIVE = GridAxis(1, 0, 0)


def find_lattices(lumas: Sequence[Pixels]) -> list[tuple[GridAxis, GridAxis]]:
    """Return the likely pixel grids of greyscale captures, as (horizontal, vertical) pairs, likeliest first."""
    ranked = _ranked(_Axis(_lines(lumas, across=True)), _Axis(_lines(lumas, across=False)), MIN_SCALE)
    return [pair for pair in ranked if _likelihood(pair) > _likelihood(ranked[0]) / 4]


def lattice_candidates(luma: Pixels) -> Iterator[tuple[GridAxis, GridAxis]]:
    """Yield many guesses at a picture's pixel grid, even unlikely ones, for a caller that can test each."""
    height, width = luma.shape
    filling = GridAxis(width / WIDTH, 0, 0), GridAxis(height / HEIGHT, 0, 0)
    could_fill = 1 / MAX_ASPECT < filling[0].period / filling[1].period < MAX_ASPECT and max(width, height) > WIDTH
    if could_fill:  # a screenshot of the game alone needs no measuring, and could not be measured so exactly
        yield filling
    x_axis, y_axis = _Axis(_lines([luma], across=True)), _Axis(_lines([luma], across=False))
    ranked = _ranked(x_axis, y_axis, SMALLEST_SCALE)
    yield from ranked[:1]
    if could_fill:  # a screenshot that has lost or gained a few pixels
        yield x_axis.near(filling[0].period, NEARLY_FILLING), y_axis.near(filling[1].period, NEARLY_FILLING)
    if width * height <= MAX_NATIVE_PIXELS:
        yield NATIVE, NATIVE
    small_x, small_y = (axis.strongest_under_two() for axis in (x_axis, y_axis))
    if small_x and small_y:
        yield small_x, small_y
    yield from islice(ranked, 1, MAX_GUESSES)
    for x, y in ranked[:2]:  # at a small or a whole scale, the phase is the least sure
        for right, down in product((0, 0.25, 0.5, 0.75), repeat=2) if min(x.period, y.period) < 2.1 else ():
            if right or down:
                yield replace(x, start=x.start + right * x.period), replace(y, start=y.start + down * y.period)


def _likelihood(pair: tuple[GridAxis, GridAxis]) -> float:
    x, y = pair
    return x.strength * y.strength * (SQUARE_BONUS if _is_multiple(x.period, y.period, least=1) else 1)


def _ranked(x_axis: "_Axis", y_axis: "_Axis", shortest: float) -> list[tuple[GridAxis, GridAxis]]:
    """Return the pairs of horizontal and vertical grids that have a plausible aspect ratio, likeliest first."""
    longest_x, longest_y = x_axis.length / (WIDTH * MIN_VISIBLE), y_axis.length / (HEIGHT * MIN_VISIBLE)
    across, down = x_axis.strongest(shortest, longest_x), y_axis.strongest(shortest, longest_y)
    # Pixels are most often square, so a clear axis can lend its period to a faint one
    across, down = x_axis.with_period_of(down, across, longest_x), y_axis.with_period_of(across, down, longest_y)
    pairs = [(x, y) for x, y in product(across, down) if 1 / MAX_ASPECT < x.period / y.period < MAX_ASPECT]
    return sorted(pairs, key=_likelihood, reverse=True)


def lattice_within(lumas: Sequence[Pixels], geometry: Geometry) -> tuple[GridAxis, GridAxis]:
    """Measure the pixel grid again inside `geometry` only, so that a border or overlay cannot bias it."""
    left, top = max(0, int(geometry.left) - 2), max(0, int(geometry.top) - 2)
    right, bottom = int(geometry.left + WIDTH * geometry.scale_x) + 3, int(geometry.top + HEIGHT * geometry.scale_y) + 3
    crops = [luma[top:bottom, left:right] for luma in lumas]

    def fit(across: bool, corner: int, start: float, period: float) -> GridAxis:
        comb = _Axis(_lines(crops, across=across)).near(period)
        return replace(comb, start=corner + comb.start) if comb.strength >= WEAKEST_PEAK else GridAxis(period, start, 0)

    return fit(True, left, geometry.left, geometry.scale_x), fit(False, top, geometry.top, geometry.scale_y)


def refine(lumas: Sequence[Pixels], geometry: Geometry) -> Geometry:
    """Return `geometry` snapped to the pixel grid that is measured inside it."""

    def snapped(comb: GridAxis, start: float, period: float, count: int) -> float:
        middle = round((start + count / 2 * period - comb.start) / comb.period)
        return comb.start + (middle - count / 2) * comb.period

    across, down = lattice_within(lumas, geometry)
    left = snapped(across, geometry.left, geometry.scale_x, WIDTH)
    top = snapped(down, geometry.top, geometry.scale_y, HEIGHT)
    return geometry.replace(left=left, top=top, scale_x=across.period, scale_y=down.period).rounded()


def _lines(lumas: Sequence[Pixels], *, across: bool) -> Pixels:
    """Return a subset of the pictures' rows if `across`, or else of their columns, stacked as rows."""
    stride = max(1, lumas[0].shape[0 if across else 1] * len(lumas) // MAX_LINES) | 1
    return np.vstack([luma[::stride] if across else luma[:, ::stride].T for luma in lumas])


class _Axis:
    """The frequency spectrum of brightness edges along one axis, whose peaks are candidate pixel periods."""

    def __init__(self, lines: Pixels) -> None:
        self.length = lines.shape[1]
        self._values = np.ascontiguousarray(lines, np.float32)
        slope = self._values[:, 1:] - self._values[:, :-1]
        self._edges, self._bends = _spectrum(slope), _spectrum(slope[:, 1:] - slope[:, :-1])
        self._strength = np.maximum(abs(self._edges), abs(self._bends))
        if self._strength[SPECTRUM_SIZE // MAX_PERIOD : int(SPECTRUM_SIZE / MIN_SCALE)].max() < CLEAR_PEAK:
            ramps = _ramp_spectrum(slope)
            self._edges = np.where(abs(ramps) > self._strength, ramps, self._edges)
            self._strength = np.maximum(self._strength, abs(ramps))

    def strongest(self, shortest: float, longest: float) -> list[GridAxis]:
        """Return the grids at the strongest spectral peaks with periods in that range, leaving out harmonics."""
        bins = np.arange(int(SPECTRUM_SIZE / longest), int(SPECTRUM_SIZE / shortest))
        preference = self._strength[bins] * bins**-0.25  # hard edges fit half the period just as well
        combs: list[GridAxis] = []
        for _ in range(PEAKS_PER_AXIS):
            if not preference.any():
                break
            peak = int(bins[preference.argmax()])
            if self._strength[peak] < max(WEAKEST_PEAK, combs[0].strength / 2 if combs else 0):
                break
            preference[abs(bins - peak) < PEAK_WIDTH * peak] = 0
            if not any(_is_multiple(comb.period, SPECTRUM_SIZE / peak, least=2) for comb in combs):
                combs.append(self._comb(peak))
        return combs

    def strongest_under_two(self) -> GridAxis | None:
        """Return the strongest grid with a period under two capture pixels, or None if it is too weak.

        Such a period aliases to a longer one: 4/3 looks like 4.
        """
        first, last = SPECTRUM_SIZE // 2, int(SPECTRUM_SIZE / SMALLEST_SCALE)
        comb = self._comb(first + int(self._strength[first:last].argmax()))
        return comb if comb.strength >= WEAKEST_PEAK else None

    def with_period_of(self, others: list[GridAxis], own: list[GridAxis], longest: float) -> list[GridAxis]:
        """Return `own`, plus a grid with the other axis's best period if this axis shows it even faintly."""
        for other in others[:1]:
            if other.period < longest and not any(_is_multiple(comb.period, other.period, least=1) for comb in own):
                comb = self.near(other.period)
                return [*own, comb] if comb.strength >= WEAKEST_PEAK / 2 else own
        return own

    def near(self, period: float, within: float = SAME_PERIOD) -> GridAxis:
        """Return the strongest grid whose period differs from `period` by at most the fraction `within`."""
        first, last = (int(SPECTRUM_SIZE / period * (1 + by)) for by in (-within, within))
        return self._comb(first + int(self._strength[first : last + 1].argmax()))

    def _comb(self, peak: int) -> GridAxis:
        period = SPECTRUM_SIZE / peak
        # slope[i] lies at i + 1, between two capture pixels, and its change at i + 1.5
        from_edges = abs(self._edges[peak]) > 0.6 * abs(self._bends[peak])
        origin, wave = (1, self._edges[peak]) if from_edges else (1.5, self._bends[peak])
        start = origin - np.angle(wave) / (2 * np.pi) * period
        start = max(start, start + period / 2, key=lambda at: _crispness(self._values, period, at % period))
        return GridAxis(period, float(start % period), float(self._strength[peak]))


def _is_multiple(longer: float, period: float, *, least: int) -> bool:
    times = round(longer / period)
    return times >= least and abs(longer / period / times - 1) < SAME_PERIOD


def _spectrum(changes: Floats) -> NDArray[np.complex128]:
    """Return the Fourier transform of edge strength by column, or zeros if there are too few edges."""
    profile = np.sqrt(np.einsum("ij,ij->j", changes, changes), dtype=np.float64)
    profile -= profile.min()  # noise is everywhere
    if profile.sum() ** 2 <= MIN_EDGES * (profile @ profile):
        return np.zeros(SPECTRUM_SIZE, np.complex128)
    # Level it, so that a busy stretch or one long line does not outvote the rest
    local = cv2.GaussianBlur(profile[None], (0, 0), 4)[0]
    level = local + 0.3 * local.max()
    spectrum: NDArray[np.complex128] = np.fft.fft((profile - local) / level, SPECTRUM_SIZE) / (local / level).sum()
    return spectrum


def _ramp_spectrum(slope: Floats) -> NDArray[np.complex128]:
    """Return the Fourier transform of the positions of the middles of brightness ramps.

    Each ramp counts the same, so that sharp overlay text cannot outweigh a blurred game.
    """
    steep = np.pad(slope * (abs(slope) >= MIN_SLOPE), ((0, 0), (1, 0)))
    starts = np.flatnonzero(np.diff(np.sign(steep).ravel(), prepend=2))
    heights = np.add.reduceat(steep.ravel(), starts)
    moments = np.add.reduceat((steep * np.arange(-1, slope.shape[1], dtype=np.float32)).ravel(), starts)
    tall = abs(heights) >= MIN_RAMP
    counts = np.sqrt(np.bincount(np.rint(RAMP_BINS * moments[tall] / heights[tall]).astype(np.intp), minlength=1))
    if np.count_nonzero(counts) <= RAMP_BINS * MIN_EDGES:
        return np.zeros(SPECTRUM_SIZE, np.complex128)
    local = cv2.GaussianBlur(counts[None], (0, 0), 4 * RAMP_BINS)[0]
    spectrum: NDArray[np.complex128] = np.fft.rfft(counts - local, RAMP_BINS * SPECTRUM_SIZE) / counts.sum()
    return spectrum[:SPECTRUM_SIZE]


def _crispness(values: Floats, period: float, start: float) -> float:
    """Return the contrast between neighbouring samples on a grid. It peaks when they hit the middles of pixels.

    Contrast that adjacent lines share is ignored, or a grid that falls on and off scanlines would win.
    """
    matrix = np.array([[period, 0, start + period / 2 - 0.5], [0, 1, 0]])
    size = int(values.shape[1] / period), len(values)
    samples = cv2.warpAffine(
        values, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
    steps = samples[:, 1:] - samples[:, :-1]
    return float(cv2.norm(steps[1:], steps[:-1], cv2.NORM_L2SQR))
