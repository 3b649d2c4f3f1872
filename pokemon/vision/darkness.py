"""Gives each pixel of a screen a darkness, the same for all pixels of one of the console's colours.

The thresholds were chosen by trial, on the bench's rigs.
"""

from functools import lru_cache
from typing import cast

import cv2
import numpy as np

from calibration.sampling import luma_of
from calibration.screen import Screen
from hal.frame import HEIGHT, WIDTH, Pixels

# Of blue, green and red. Blue counts for more than in luma, by which deep water is darker than its own outline.
_WEIGHTS = np.array([[0.2, 0.5, 0.3]] * 3)  # OpenCV makes three channels in a third of the time that it makes one
_SAME_COLOUR = 15  # in each channel: under two of the console's steps
# Colour bleeds between pixels, but they keep their brightness. These are the most that one colour then differs by, in a
# channel and in brightness. A Super Game Boy's pixels are smaller, and it has few colours to confuse.
_BLEED, _SUPER_GAME_BOY_BLEED, _FEW_COLOURS = (44, 4), (56, 5), 10
_MAX_COLOURS, _NOISE = 40, 4  # that a screen has, and the spread of a sample's lightness
_PIXEL_NUMBERS = np.arange(HEIGHT * WIDTH, dtype=np.int16)


@lru_cache(maxsize=2)
def darkness(screen: Screen) -> Pixels:
    """Return how dark each pixel's true colour is, from 0 to 255."""
    colours = screen.colours
    lightness = _lightness(colours)
    pixel_of = np.full(256, -1, np.int16)
    pixel_of[lightness.ravel().astype(np.intp)] = _PIXEL_NUMBERS  # NumPy indexes faster by its own type
    palette = colours.reshape(-1, 3)[pixel_of[pixel_of >= 0]]
    is_noisy = len(palette) > _MAX_COLOURS  # plain samples, as when calibration tries a crop
    table = _darkness_of_peaks(lightness) if is_noisy else _darkness_table(palette.tobytes())
    return cast(Pixels, cv2.LUT(lightness, table))


def _lightness(colours: Pixels) -> Pixels:
    return cast(Pixels, cv2.extractChannel(cv2.transform(colours, _WEIGHTS), 0))


def _darkness_of_peaks(lightness: Pixels) -> Pixels:
    """Return the darkness for each lightness of a noisy picture: that of the nearest peak of its histogram."""
    bell = cv2.getGaussianKernel(6 * _NOISE + 1, _NOISE).ravel()
    counts = np.convolve(np.bincount(lightness.ravel(), minlength=256), bell, "same")
    around = np.pad(counts, 1)
    peaks = np.flatnonzero((counts > around[:-2]) & (counts >= around[2:]))
    return cast(Pixels, ~peaks[abs(np.arange(256)[:, None] - peaks).argmin(axis=1)].astype(np.uint8))


@lru_cache(maxsize=64)
def _darkness_table(palette: bytes) -> Pixels:
    """Return the darkness for each lightness, given the colours in view.

    Colours that are nearly the same get one darkness, since a capture's noise can split a colour in two.
    """
    colours = np.frombuffer(palette, np.uint8).reshape(-1, 1, 3)
    lightness, table = _lightness(colours).ravel(), ~np.arange(256, dtype=np.uint8)
    apart, luma = abs(colours.astype(np.int16) - colours[:, 0]).max(axis=2), luma_of(colours).astype(np.int16)
    bleed, same_luma = _SUPER_GAME_BOY_BLEED if len(colours) <= _FEW_COLOURS else _BLEED
    is_near = (apart <= _SAME_COLOUR) | ((apart <= bleed) & (abs(luma - luma.T) <= same_luma))
    for own, first in zip(lightness, lightness[is_near.argmax(axis=1)], strict=True):
        table[own] = table[first]
    return table
