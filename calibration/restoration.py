"""Undo an unknown scaler and uneven light, for a picture that plain sampling does not give back.

Both are learnt from the picture: round the samples to the nearest shade, fit the light and the scaler that would make
the capture from those shades, and solve again. A modem's decision-directed equaliser works the same way.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice
from typing import Protocol, cast

import cv2
import numpy as np

from calibration.lighting import CELLS, Light, guess_lights
from calibration.profile import Geometry, Levels, Optics
from calibration.sampling import RIM, luma_of, sample, sharpen, visible_part
from calibration.scaler import GAME, MARGIN, Scaler, cut_out
from calibration.screen import TILE, Floats, Mask, Screen
from calibration.shading import mirrored_beyond, shade, shade_by_brightness, uncertain_fraction
from calibration.window_choice import TYPICAL_NOISE
from hal.frame import Pixels

SOFTNESS = 0.2  # about that of a bicubic scaler
SHARPENINGS = (0, 0.07, 0.16, 0.28)  # for softer ones
MAX_ROUNDS = 4
CRISP = 0.0008  # the share of unsure samples that is not worth another round
ONE_TINT = 12  # the range of chroma in a picture that brightness alone can shade
DARKEST_MIDDLE, LIGHTEST_MIDDLE = 0.17, 0.88
MAX_SMUDGED = 0.55  # of a letter's cell
MIN_PEAK = 12  # samples in a bin, for a middle shade
BLACK_BYTE, WHITE_BYTE = 24, 232  # lightness as a byte, with room for overshoot


class Knowledge(Protocol):
    """The interface through which the code that restores a blurred picture asks which tiles a game recognises."""

    def worth(self, screen: Screen) -> float:
        """Score how much of the screen is recognised. Higher is better."""

    def smudged(self, shades: Pixels, ink: Mask) -> Mask:
        """Return a mask of the cells that hold blurred text: grey in `shades`, but a known letter in two-tone `ink`."""


@dataclass(frozen=True)
class Restored:
    """A restored screen, with its samples, its lighting model and its recognition score."""

    samples: Pixels  # the brightness of each pixel, with the scaler undone
    light: Light
    screen: Screen
    worth: float


@dataclass(frozen=True, eq=False)
class _Estimate:
    """One guess at the scaler and the lighting, and the screen that follows from it."""

    scaler: Scaler
    solved: Floats  # the game and its margin
    light: Light
    visible: Mask | None
    known: Knowledge

    @cached_property
    def luma(self) -> Floats:
        return mirrored_beyond(self.solved[GAME], self.visible)

    @cached_property
    def lightness(self) -> Pixels:
        return _as_bytes(self.light.lightness(self.luma))

    @cached_property
    def shades(self) -> list[int]:
        """The lightness of each shade in the picture, from its histogram: black, any middle peaks, and white."""
        counts = cv2.calcHist([self.lightness], [0], None, [256], [0, 256]).reshape(-1, 1)
        counts = cv2.GaussianBlur(counts, (1, 0), sigmaX=0.1, sigmaY=4)
        black, white = (
            int(counts[: BLACK_BYTE + 24].argmax()),
            WHITE_BYTE - 20 + int(counts[WHITE_BYTE - 20 :].argmax()),
        )
        peaks = np.flatnonzero((counts == cv2.dilate(counts, np.ones((33, 1), np.uint8))) & (counts > MIN_PEAK / 2))
        between = (peaks - black) / (white - black)
        return [black, *peaks[(between > DARKEST_MIDDLE) & (between < LIGHTEST_MIDDLE)].tolist(), white]

    @cached_property
    def ink(self) -> Mask:
        """A mask of the pixels that are nearer to black than to white."""
        return self.lightness < (self.shades[0] + self.shades[-1]) / 2

    @cached_property
    def text_mask(self) -> Mask:
        """A mask of the pixels in blurred text. Text has only two shades, so it tolerates three times the error."""
        shades = self._by_brightness.shades
        middles = cv2.resize(
            ((shades == 1) | (shades == 2)).astype(np.float32), CELLS[::-1], interpolation=cv2.INTER_AREA
        )
        cells = self.known.smudged(shades, self.ink) & (middles < MAX_SMUDGED)
        return cast(Mask, cells.repeat(TILE, 0).repeat(TILE, 1))

    @cached_property
    def screen(self) -> Screen:
        return self.with_two_tone_text(self._by_brightness)

    def with_two_tone_text(self, screen: Screen) -> Screen:
        """Return the screen with its blurred text forced to black and white."""
        return replace(screen, shades=np.where(self.text_mask, self.ink * np.uint8(3), screen.shades))

    @cached_property
    def _by_brightness(self) -> Screen:
        """Restore from brightness alone, which a JPEG keeps better than colour."""
        black, *middles, white = self.shades
        dark, light = (middles[0], middles[-1]) if middles else ((black + white) // 2,) * 2
        levels = Levels(white=(white,) * 3, black=(black,) * 3, greys=((light + 1,) * 3, (dark - 1,) * 3))
        screen = shade_by_brightness(self.lightness, levels, self.visible)
        if screen.doubt is not None and screen.runner_up is not None and len(middles) != 2:
            screen.doubt[screen.shades * screen.runner_up == 2] = (
                0  # between the middle shades, which are not told apart
            )
        return screen

    def improved(self, plane: Floats) -> "_Estimate":
        """Return a new estimate, with the lighting and the scaler refitted to this one's rounded shades."""
        shades = np.array(self.shades)
        nearest = shades[abs(np.arange(256)[:, None] - shades).argmin(axis=1)]
        table = ((nearest - shades[0]) / (shades[-1] - shades[0])).astype(np.float32)
        wanted = cast(Floats, cv2.LUT(self.lightness, table))
        np.copyto(wanted, ~self.ink, where=self.text_mask)
        light = self.light.refitted(self.light.lightness(self.luma), wanted)
        game, shaded = self.solved.copy(), light.black + light.contrast * wanted
        np.copyto(game[GAME], shaded, where=True if self.visible is None else self.visible)
        scaler = self.scaler.refitted(game, plane)
        return replace(self, scaler=scaler, solved=scaler.undo(plane), light=light)


def restore(picture: Pixels, geometry: Geometry, known: Knowledge) -> Restored:
    """Try each guess at the scaler and the light, and return the screen of which most is recognised."""
    visible = visible_part(geometry)
    part, within = cut_out(picture, geometry)
    plane = luma_of(part).astype(np.float32)

    def result(estimate: _Estimate, screen: Screen) -> Restored:
        return Restored(cast(Pixels, cv2.convertScaleAbs(estimate.luma)), estimate.light, screen, known.worth(screen))

    @cache
    def rank(estimate: _Estimate) -> tuple[float, float]:
        return known.worth(estimate.screen), -uncertain_fraction(estimate.screen)

    def is_crisp(estimate: _Estimate) -> bool:
        return uncertain_fraction(estimate.screen) < CRISP

    def best_of(estimates: Iterable[_Estimate]) -> _Estimate:
        """Return the best estimate, stopping early once the best so far has almost no uncertain pixels."""
        tried = []
        for estimate in estimates:
            tried.append(estimate)
            if is_crisp(leader := max(tried, key=rank)):
                break
        return leader

    def lit(estimate: _Estimate) -> Iterator[_Estimate]:
        yield estimate
        yield from (replace(estimate, light=light) for light in islice(guess_lights(estimate.luma), 1, None))

    def sharpened(estimate: _Estimate) -> Iterator[_Estimate]:
        yield estimate
        yield replace(estimate, solved=_sampled(plane, within, nearest=False))
        solved = scaler.undo(plane)
        yield from (replace(estimate, solved=sharpen(solved, (by, by))) for by in SHARPENINGS)

    scaler, samples = Scaler.model(within, SOFTNESS), _sampled(plane, within, nearest=True)
    even = next(guess_lights(mirrored_beyond(samples[GAME], visible)))
    first = best_of(lit(_Estimate(scaler, samples, even, visible, known)))
    best = best_of(sharpened(first))
    if best is not first:  # thin lines now reach black and white, and so measure the light better
        best = best_of(lit(best))
    start = latest = best
    for _ in range(MAX_ROUNDS):
        if is_crisp(latest):
            break
        last, latest = latest, latest.improved(plane)
        best = max(best, latest, key=rank)
        if rank(latest)[0] <= rank(last)[0] and uncertain_fraction(latest.screen) > 0.7 * uncertain_fraction(
            last.screen
        ):
            break
    results = [result(best, best.screen)]
    if _has_colours(part):
        results[0] = replace(results[0], screen=replace(best.screen, middle_order_known=False))
        results += [result(one, _in_colour(part, one)) for one in ([best] if best is start else [best, start])]
    return max(results, key=lambda one: one.worth)


def _sampled(plane: Floats, geometry: Geometry, *, nearest: bool) -> Floats:
    spare = RIM - MARGIN
    return cast(Floats, sample(cast(Pixels, plane), geometry, Optics(nearest=nearest))[spare:-spare, spare:-spare])


def _has_colours(part: Pixels) -> bool:
    chroma = cv2.cvtColor(part[::3, ::3], cv2.COLOR_BGR2YCrCb)[..., 1:].reshape(-1, 2)
    low, high = np.sort(chroma, axis=0)[[len(chroma) // 500, -1 - len(chroma) // 500]]
    return bool((high - low).max() > ONE_TINT)


def _in_colour(part: Pixels, estimate: _Estimate) -> Screen:
    """Restore the screen using colour too, since some palettes have a shade as dark as black or as light as white."""
    _, *chroma = (plane.astype(np.float32) for plane in cv2.split(cv2.cvtColor(part, cv2.COLOR_BGR2YCrCb)))
    gain = (WHITE_BYTE - BLACK_BYTE) / estimate.light.contrast
    planes = [(estimate.scaler.undo(plane)[GAME] - 128) * gain + 128 for plane in chroma]
    ycc = np.dstack([estimate.lightness, *(plane.round().clip(0, 255).astype(np.uint8) for plane in planes)])
    bgr = cast(Pixels, cv2.cvtColor(ycc, cv2.COLOR_YCrCb2BGR))
    return estimate.with_two_tone_text(shade(bgr, Levels(), TYPICAL_NOISE, estimate.visible)[0])


def _as_bytes(lightness: Floats) -> Pixels:
    return cast(Pixels, cv2.convertScaleAbs(np.maximum(lightness * (WHITE_BYTE - BLACK_BYTE) + BLACK_BYTE, 0)))
