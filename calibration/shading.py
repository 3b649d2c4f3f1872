"""Classifies each Game Boy pixel's sample as one of the four shades."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.palette import CLOSEST_GREYS, END_REACH, TINT_REACH, Palette, find_palette, measure_levels, to_ycc
from calibration.profile import Colour, Levels
from calibration.sampling import luma_of
from calibration.screen import TILE, Floats, Mask, Screen
from hal.frame import HEIGHT, WIDTH, Pixels

UNSURE = 128  # the doubt of a sample that is a quarter of the way to another shade
CERTAIN = 48  # a picture with no doubt above this is reported as certain
FRINGE_REACH = 1.4
# A Super Game Boy's pale yellows are as bright as white, and lie 25 to 50 from it in chroma. Fringes cover far less.
MAX_PAPER_TINT, MIN_TINTED_SHARE = 20, 0.03
PAPER_TONE_OR_INK = np.array([0, 1, 1, 3], np.uint8)  # in colour, doubt between the middle shades is not reported
CELL_OF_PIXEL = np.add.outer(np.arange(HEIGHT) // TILE * (WIDTH // TILE), np.arange(WIDTH) // TILE)
CELLS = HEIGHT * WIDTH // TILE**2


def native_screen(bgr: Pixels) -> Screen:
    """Convert an exact 160×144 picture to a screen."""
    return replace(shade(bgr, Levels())[0], true_colours=lambda: (bgr, None))


def shade(bgr: Pixels, known: Levels, noise: float = 0, visible: Mask | None = None) -> tuple[Screen, Levels]:
    """Convert 160×144 colour samples to a screen. Return it with the `known` levels updated from this picture."""
    bgr = mirrored_beyond(bgr, visible)
    palette = find_palette(bgr, noise)
    levels = measure_levels(bgr, palette, known)
    if levels.greys:
        return shade_by_brightness(luma_of(bgr), levels, visible), levels
    return ColourShades(palette, levels, lossy=noise > 0).of_own_picture(bgr, visible), levels


def mirrored_beyond(samples: NDArray[Any], visible: Mask | None) -> NDArray[Any]:
    """Fill what lies outside the capture by mirroring, so that it adds no colour to the palette."""
    if visible is None:
        return samples
    left, top, width, height = cv2.boundingRect(visible.view(np.uint8))
    kept = samples[top : top + height, left : left + width]
    return cv2.copyMakeBorder(kept, top, HEIGHT - top - height, left, WIDTH - left - width, cv2.BORDER_REFLECT_101)


def shade_by_brightness(luma: Pixels, levels: Levels, visible: Mask | None) -> Screen:
    """Convert grey samples to a screen by table look-up. This fast path needs `levels.greys`."""
    shade_of, doubt_of, runner_up_of, colour_of = _tables(levels)
    shades, doubt = cast(Pixels, cv2.LUT(luma, shade_of)), cast(Pixels, cv2.LUT(luma, doubt_of))
    channels = [cv2.LUT(luma, channel) for channel in colour_of]
    colours = cast(Pixels, cv2.cvtColor(channels[0], cv2.COLOR_GRAY2BGR) if len(channels) == 1 else cv2.merge(channels))
    if doubt.max() < CERTAIN:
        return Screen(shades, colours, visible=visible)
    return Screen(shades, colours, doubt, cast(Pixels, cv2.LUT(luma, runner_up_of)), visible)


def uncertain_fraction(screen: Screen) -> float:
    """Return the fraction of a screen's pixels whose shade is uncertain."""
    return 0 if screen.doubt is None else np.count_nonzero(screen.doubt > UNSURE) / screen.doubt.size


@lru_cache(maxsize=8)
def _tables(levels: Levels) -> tuple[Pixels, Pixels, Pixels, Pixels]:
    """Return look-up tables from brightness to shade, uncertainty, second-best shade and display colour."""
    white, black = levels.ends
    colours = np.array([[white, *(levels.greys or ()), black]], np.uint8)
    distances = abs(np.arange(256) - luma_of(colours).T.astype(np.float32))
    shades, runners_up = distances.argsort(0)[:2].astype(np.uint8)
    nearest, second = np.sort(distances, 0)[:2]
    between = (np.arange(256) < luma_of(colours).max()) & (np.arange(256) > luma_of(colours).min())
    doubt = 510 * nearest / np.maximum(nearest + second, 1) * between
    channels = colours[0, shades].T.copy()
    return shades, doubt.astype(np.uint8), runners_up, channels[: 1 if (channels == channels[0]).all() else 3]


class ColourShades:
    """Maps each colour of a palette to one of the four shades."""

    def __init__(self, palette: Palette, levels: Levels, *, lossy: bool) -> None:
        self._palette, self._one_tint = palette, palette.has_one_tint(levels)
        self._shade_of_colour = shades = _order(palette, levels)
        self._kinds = shades if self._one_tint else PAPER_TONE_OR_INK.take(shades)
        scaled: Floats = palette.colours / palette.reach
        self._gaps = ((scaled[:, None] - scaled) ** 2).sum(2) + 1e-3
        ends = ((0, levels.white), (3, levels.black)) if lossy else ()
        # Where white or black is one colour, the others of its shade are its fringes
        self._plain_ends = [
            (end, colour) for end, colour in ends if colour and np.count_nonzero(palette.solid[shades == end]) <= 1
        ]

    def of_own_picture(self, bgr: Pixels, visible: Mask | None) -> Screen:
        """Return the screen for the picture in which the palette was found."""
        shades, doubt, runner_up = (
            part.take(self._palette.bin_of_pixel) for part in self.of_bins(self._palette.distances)
        )
        return self.screen(bgr, shades, doubt, runner_up, visible)

    def of_bins(self, distances: Floats) -> tuple[Pixels, Pixels, Pixels]:
        """Return each histogram bin's shade, its uncertainty (255 is a tie), and its second-best shade."""
        nearest = distances.argmin(0)
        margins = (distances - distances.min(0)) / self._gaps.take(nearest, axis=1)
        margins[self._kinds[:, None] == self._kinds.take(nearest)] = 1
        doubt = (255 * (1 - margins.min(0).clip(0, 1))).astype(np.uint8)
        return self._shade_of_colour.take(nearest), doubt, self._shade_of_colour.take(margins.argmin(0))

    def screen(self, bgr: Pixels, shades: Pixels, doubt: Pixels, runner_up: Pixels, visible: Mask | None) -> Screen:
        """Build a screen from classified pixels, repainting a lossy capture's white and black evenly."""
        colours = bgr.copy() if self._plain_ends else bgr
        for end, colour in self._plain_ends:
            cv2.copyTo(_plain(colour), (shades == end).view(np.uint8), colours)
        if doubt.max() < CERTAIN:
            return Screen(shades, colours, visible=visible, middle_order_known=self._one_tint)
        return Screen(shades, colours, doubt, runner_up, visible, self._one_tint)


@lru_cache(maxsize=4)
def _plain(colour: Colour) -> Pixels:
    return np.full((HEIGHT, WIDTH, 3), colour, np.uint8)


def _order(palette: Palette, levels: Levels) -> Pixels:
    """Return the shade, from 0 to 3, of each palette colour."""
    white, black, luma = *(to_ycc(end)[0] for end in levels.ends), palette.colours[:, 0]
    shades = np.where(luma > black + 0.45 * (white - black), 1, 2).astype(np.uint8)
    tint = abs(palette.colours[:, 1:] - to_ycc(levels.ends[0])[1:]).max(1)
    is_white = _is_end(white - luma, palette, END_REACH if levels.white else 2 * END_REACH)
    shades[is_white & ~(palette.solid & (palette.shares > MIN_TINTED_SHARE) & (tint > MAX_PAPER_TINT))] = 0
    shades[_is_end(luma - black, palette, END_REACH)] = 3
    # One screen can have two blacks: a dark blue, and a lighter neutral grey.
    is_neutral = tint < TINT_REACH
    shades[is_neutral & (luma - black < CLOSEST_GREYS * (white - black))] = 3
    middles = [int(colour) for colour in np.flatnonzero((shades == 1) | (shades == 2))]
    if len(middles) > 1:
        _split_neighbours(palette, middles, shades)
    return shades


def _is_end(gaps: Floats, palette: Palette, reaches: float) -> Mask:
    """Return a mask of the colours that count as white (or black), given each one's gap in brightness from it.

    Chroma that bleeds into white or black is clipped by the decoder, which moves the brightness of that fringe.
    """
    reach = palette.reach[0]
    is_end: Mask = gaps < reach * np.where(palette.clipped_fringes, max(reaches, FRINGE_REACH), reaches)
    return is_end


def _split_neighbours(palette: Palette, middles: list[int], shades: Pixels) -> None:
    """Edit `shades` so that two middle colours in one tile get different shades, even if equally bright.

    A Game Boy Color's sprite brings a second light colour into a cell, so pairs that already differ are matched first.
    """
    count = len(palette.colours)
    codes = CELL_OF_PIXEL * count + palette.nearest.take(palette.bin_of_pixel)
    present = (np.bincount(codes.ravel(), minlength=CELLS * count).reshape(CELLS, count) > 1).astype(np.float32)
    shared = present.T @ present
    pairs = [(light, dark) for light in middles for dark in middles if light < dark and shared[light, dark]]
    matched: set[int] = set()
    for light, dark in sorted(pairs, key=lambda pair: (shades[pair[0]] == shades[pair[1]], -shared[pair])):
        if shades[light] != shades[dark]:
            matched |= {light, dark}
        elif not matched & {light, dark}:
            shades[light], shades[dark] = 1, 2
            matched |= {light, dark}
