"""Estimates uneven lighting across a picture: a gradient, a vignette or glare.

The brightest sample in a cell is one of a few shades. Between neighbouring cells a small change in it is therefore the
light's, and a large one the picture's. Adding up only the small ones gives the light, as Retinex does.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.screen import TILE, Floats, Mask
from hal.frame import HEIGHT, WIDTH

CELLS = HEIGHT // TILE, WIDTH // TILE
SMALL_CHANGE = 0.1  # of the contrast, from one cell to the next; shades are a third apart
MAX_ERROR = 0.15  # a sample further from its shade is no measure of the light
STIFFNESS = 0.02  # as a share of a cell: with less white or black near it than this, that end stays as it is


@dataclass(frozen=True, slots=True)
class Light:
    """A lighting model: for each pixel, the brightness of black, and how much brighter white is."""

    black: Floats
    contrast: Floats

    def lightness(self, luma: Floats) -> Floats:
        """Return brightness with the lighting removed, from 0 for black to 1 for white."""
        return (luma - self.black) / self.contrast

    def refitted(self, lightness: Floats, shades: Floats) -> "Light":
        """Return the model corrected by local least squares, to bring `lightness` closer to the target `shades`."""

        def near(values: Floats) -> Floats:
            cells = cv2.resize(values, CELLS[::-1], interpolation=cv2.INTER_AREA)
            return cast(Floats, cv2.GaussianBlur(cells, (0, 0), 1, borderType=cv2.BORDER_REPLICATE))

        error, white, black = (lightness - shades).clip(-MAX_ERROR, MAX_ERROR), shades, 1 - shades
        whites, both, blacks = near(white * white) + STIFFNESS, near(white * black), near(black * black) + STIFFNESS
        on_white, on_black, determinant = near(white * error), near(black * error), whites * blacks - both * both
        white_rise = _spread((on_white * blacks - on_black * both) / determinant)
        black_rise = _spread((on_black * whites - on_white * both) / determinant)
        return Light(self.black + black_rise * self.contrast, self.contrast * (1 + white_rise - black_rise))


def guess_lights(luma: Floats) -> Iterator[Light]:
    """Yield lighting models to try: even light first, then a varying white level, then a varying black level."""
    cells = luma.reshape(CELLS[0], TILE, CELLS[1], TILE).transpose(0, 2, 1, 3).reshape(*CELLS, -1)
    ordered = np.sort(cells, axis=2)
    darkest, lightest = ordered[..., 2], ordered[..., -3]  # the very extremes are noise or ringing
    floor, ceiling = _percentile(darkest, 3), _percentile(lightest, 97)
    span = max(ceiling - floor, 1)

    def light(black: NDArray[np.floating], white: NDArray[np.floating]) -> Light:
        return Light(_spread(black), _spread(np.maximum(white - black, span / 4)))

    even_black, even_white = np.full(CELLS, floor, np.float32), np.full(CELLS, ceiling, np.float32)
    yield light(even_black, even_white)
    if (brightest := float(lightest.max())) > ceiling + span / 4:  # only a sprite or two has any white
        yield light(even_black, np.full(CELLS, brightest, np.float32))
    gain = np.log(np.maximum(lightest - floor, 1) / span)
    smooth = _smooth_part(gain, lightest > floor + span / 4)
    yield light(even_black, floor + span * np.exp(smooth + _percentile(gain - smooth, 92)))
    if brightest > ceiling + span / 4:
        yield light(even_black, floor + span * np.exp(smooth + float((gain - smooth).max())))
    lift = (darkest - floor) / span
    smooth = _smooth_part(lift, lift < 0.45)
    yield light(floor + span * (smooth + _percentile(lift - smooth, 8)), even_white)


def _percentile(cells: Floats, percent: int) -> float:
    return float(np.sort(cells, axis=None)[cells.size * percent // 100])


def _spread(cells: NDArray[np.floating]) -> Floats:
    """Interpolate one value per 8×8 cell to one value per pixel."""
    return cast(Floats, cv2.resize(cells, (WIDTH, HEIGHT), interpolation=cv2.INTER_LINEAR))


def _smooth_part(values: Floats, usable: Mask) -> Floats:
    """Return the smooth component of `values`, by integrating only the small steps between cells.

    A large step belongs to the picture, and is replaced by the average slope nearby.
    """
    slopes = []
    for axis, both in enumerate((usable[1:] & usable[:-1], usable[:, 1:] & usable[:, :-1])):
        step = np.diff(values, axis=axis)
        small = (both & (abs(step) < SMALL_CHANGE)).astype(np.float32)
        total, count = (cv2.GaussianBlur(part, (0, 0), 2) for part in (step * small, small))
        slopes.append(np.where(small, step, total / (count + 0.02)).ravel())
    return cast(Floats, _integrator() @ np.concatenate(slopes)).reshape(CELLS)


@cache
def _integrator() -> Floats:
    """Return the least-squares matrix that turns steps between cells (vertical, then horizontal) into a surface."""
    cells = np.eye(CELLS[0] * CELLS[1]).reshape(*CELLS, -1)
    steps = np.vstack([np.diff(cells, axis=axis).reshape(-1, cells.shape[2]) for axis in (0, 1)])
    return np.linalg.solve(steps.T @ steps + 1e-6 * np.eye(cells.shape[2]), steps.T).astype(np.float32)
