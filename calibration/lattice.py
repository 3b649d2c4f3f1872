"""The grid of enlarged pixels in a capture: its period and phase along each axis.

Brightness changes only between source pixels, so the strength of edges, summed along columns, repeats with the scale.
A scaler that interpolates leaves no such edges, but its slope changes only at the middles of source pixels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from hal.frame import HEIGHT, WIDTH, Pixels

MIN_SCALE = 1.7
LEAST_VISIBLE = 0.75  # of the game's width or height, in a cropped picture
MAX_ASPECT = 1.7  # a Super Game Boy stretched to 16:9 has pixels of 1.56:1
SPECTRUM_SIZE = 1 << 15
PEAKS_PER_AXIS = 5
WEAKEST_PEAK = 0.06
PEAK_WIDTH = 0.04  # of its frequency, side lobes included
FEWEST_EDGES = 10  # the two sides of a blank screen would fit any period
MAX_LINES = 360  # rows or columns that are enough to measure the other axis


@dataclass(frozen=True, slots=True)
class Comb:
    """Along one axis, pixels begin at `start + n * period`."""

    period: float
    start: float
    strength: float  # from 0 to 1: how much of the picture's detail keeps to it

    def span(self, length: int) -> tuple[float, int]:
        """Where the first pixel with its middle inside a capture of this length begins, and how many there are."""
        first = (self.start + self.period / 2) % self.period - self.period / 2
        return first, round((length - first) / self.period)


NATIVE = Comb(1, 0, 0)


def find_lattices(lumas: Sequence[Pixels]) -> list[tuple[Comb, Comb]]:
    """The likely pairs of combs, across and down, strongest first."""
    height, width = lumas[0].shape
    across = _combs(_lines(lumas, across=True), MIN_SCALE, width / (WIDTH * LEAST_VISIBLE))
    down = _combs(_lines(lumas, across=False), MIN_SCALE, height / (HEIGHT * LEAST_VISIBLE))
    pairs = [(x, y) for x, y in product(across, down) if 1 / MAX_ASPECT < x.period / y.period < MAX_ASPECT]
    return sorted(pairs, key=lambda pair: -pair[0].strength * pair[1].strength)


def _lines(lumas: Sequence[Pixels], *, across: bool) -> Pixels:
    """Rows of the pictures, or their columns laid as rows."""
    stride = max(1, lumas[0].shape[0 if across else 1] * len(lumas) // MAX_LINES) | 1
    return np.vstack([luma[::stride] if across else luma[:, ::stride].T for luma in lumas])


def _combs(lines: Pixels, shortest: float, longest: float) -> list[Comb]:
    if longest <= shortest:
        return []
    values = np.ascontiguousarray(lines, np.float32)
    slope = values[:, 1:] - values[:, :-1]
    spectra = _spectrum(slope), _spectrum(slope[:, 1:] - slope[:, :-1])
    first, last = int(SPECTRUM_SIZE / longest), int(SPECTRUM_SIZE / shortest)
    edges, bends = (spectrum[first:last] for spectrum in spectra)
    strength = np.maximum(abs(edges), abs(bends))
    preference = np.arange(first, last) ** -0.25  # hard edges fit half the period just as well
    combs: list[Comb] = []
    for _ in range(PEAKS_PER_AXIS):
        peak = int((strength * preference).argmax())
        if strength[peak] < WEAKEST_PEAK:
            break
        period = SPECTRUM_SIZE / (first + peak)
        lobe = int(PEAK_WIDTH * (first + peak))
        found = float(strength[peak])
        strength[max(0, peak - lobe) : peak + lobe] = 0
        if any(_is_overtone(period, comb.period) for comb in combs):
            continue
        from_edges = abs(edges[peak]) > 0.6 * abs(bends[peak])
        # slope[i] lies at i + 1, between two capture pixels, and its change at i + 1.5
        start = (1 if from_edges else 1.5) - np.angle((edges if from_edges else bends)[peak]) / (2 * np.pi) * period
        start = max(start, start + period / 2, key=lambda at: _crispness(values, period, at))
        combs.append(Comb(period, float(start % period), found))
    return [comb for comb in combs if comb.strength > max(best.strength for best in combs) / 2]


def _is_overtone(period: float, longer: float) -> bool:
    times = round(longer / period)
    return times > 1 and abs(longer / period / times - 1) < 0.003


def _spectrum(changes: NDArray[np.float32]) -> NDArray[np.complex128]:
    profile = np.sqrt(np.einsum("ij,ij->j", changes, changes), dtype=np.float64)
    profile -= profile.min()  # noise is everywhere
    if profile.sum() ** 2 <= FEWEST_EDGES * (profile @ profile):
        return np.zeros(SPECTRUM_SIZE, np.complex128)
    return np.fft.fft(profile, SPECTRUM_SIZE) / profile.sum()


def _crispness(values: NDArray[np.float32], period: float, start: float) -> float:
    """Contrast between neighbouring samples, which is greatest when they are taken from the middles of pixels."""
    matrix = np.array([[period, 0, start + period / 2 - 0.5], [0, 1, 0]])
    size = int(values.shape[1] / period), len(values)
    samples = cv2.warpAffine(
        values, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
    return float(cv2.norm(samples[:, 1:], samples[:, :-1], cv2.NORM_L2SQR))
