"""Choose the quickest way of sampling a capture that still keeps the shades well apart."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.palette import BAD_RIG_NOISE, find_palette
from calibration.profile import Geometry, Optics
from calibration.sampling import INSIDE, RIM, Pair, luma_of, reduce, sample, sharpen, visible_part
from calibration.screen import Floats, Mask
from hal.frame import HEIGHT, WIDTH, Pixels

SHARPENINGS = np.arange(0, 0.41, 0.025)
NUDGES = (-0.12, 0.12)  # of a pixel
WORTHWHILE_BITS = 0.04
EDGE_CONTRAST = 16
MIN_REDUCED_SCALE = 2
HARMLESS_NOISE = 3.0
NOISE_ALLOWANCE = 1.15  # a faster way of sampling may have this many times the best way's noise


def tune(pictures: Sequence[Pixels], geometry: Geometry, *, jpeg: bool) -> Optics:
    """Return the fastest sampling settings whose noise is harmless, or nearly as low as the best settings'."""
    scale = min(geometry.scale_x, geometry.scale_y)
    if scale == 1:
        ways = [Optics()]
    else:
        reductions = [by for by in (4, 2) if jpeg and scale / by > MIN_REDUCED_SCALE - 0.01]
        ways = [
            *(Optics().replace(reduction=by) for by in reductions),
            Optics(),
            Optics(nearest=True),
            Optics(smoothing=True),
        ]
    visible = visible_part(geometry)
    seen = np.vstack([np.pad(np.ones((HEIGHT, WIDTH), bool) if visible is None else visible, RIM)] * len(pictures))
    trials = []
    for way in ways:
        samples = np.vstack([sample(reduce(picture, way.reduction), geometry, way) for picture in pictures])
        luma = luma_of(samples).astype(np.float32)
        strengths = best_sharpening(luma, seen) if scale > 1 else (0, 0)
        trials.append(
            (
                way.replace(sharpening=strengths),
                sharpen(samples, strengths),
                entropy_bits(sharpen(luma, strengths), seen),
            )
        )
    clearest = min(trials, key=lambda trial: trial[2])[1]
    palette = find_palette(clearest, BAD_RIG_NOISE / 2)
    ranges = cv2.morphologyEx(luma_of(clearest), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = seen & (ranges > EDGE_CONTRAST)
    labels = palette.nearest.take(palette.bin_of_pixel)[edges]
    tuned = [way.replace(noise=_noise(luma_of(samples)[edges], labels)) for way, samples, _ in trials]
    enough = max(HARMLESS_NOISE, NOISE_ALLOWANCE * min(way.noise for way in tuned))
    return next(way for way in tuned if way.noise <= enough)


def centre(lumas: Sequence[Pixels], geometry: Geometry) -> Geometry:
    """Nudge the geometry to where the samples cluster best into shades. Scanlines or a drawn grid can bias it."""
    visible = visible_part(geometry)
    seen = np.vstack([np.ones((HEIGHT, WIDTH), bool) if visible is None else visible] * len(lumas))

    def bits(trial: Geometry, sharpenings: NDArray[np.floating] = SHARPENINGS[2:10:3]) -> float:
        samples = np.vstack([sample(luma, trial, Optics())[INSIDE] for luma in lumas]).astype(np.float32)
        return min(entropy_bits(sharpen(samples, (by, by)), seen) for by in sharpenings)

    least = min(bits(geometry), bits(geometry, SHARPENINGS[:1]))  # a hard scaler needs no nudge, and no sharpening
    for across, down in ((0, geometry.scale_y), (geometry.scale_x, 0), (geometry.scale_x, geometry.scale_y)):
        trials = [geometry.replace(left=geometry.left + by * across, top=geometry.top + by * down) for by in NUDGES]
        fewest, best = min(zip(map(bits, trials), trials, strict=True), key=lambda pair: pair[0])
        if fewest < least - WORTHWHILE_BITS:
            least, geometry = fewest, best
    return geometry.rounded()


def best_sharpening(luma: Floats, seen: Mask) -> Pair:
    """Return the horizontal and vertical sharpening that clusters the samples most tightly into shades."""
    best, least = (0.0, 0.0), entropy_bits(luma, seen) - WORTHWHILE_BITS
    for by in SHARPENINGS[1:]:
        if (bits := entropy_bits(sharpen(luma, (by, by)), seen)) < least:
            best, least = (by, by), bits
    for axis in (0, 1):
        for by in SHARPENINGS:
            trial = (by, best[1]) if axis == 0 else (best[0], by)
            if (bits := entropy_bits(sharpen(luma, trial), seen)) < least:
                best, least = trial, bits
    return round(float(best[0]), 3), round(float(best[1]), 3)


def entropy_bits(luma: Floats, seen: Mask) -> float:
    """Return the entropy of the `seen` samples' brightness histogram. Lower means more distinct shades."""
    counts = cv2.calcHist([luma], [0], seen.view(np.uint8), [768], [-256.5, 511.5]).reshape(-1, 1)
    shares = cv2.GaussianBlur(counts, (1, 0), sigmaX=0.1, sigmaY=2).ravel() / max(counts.sum(), 1)
    return float(-shares @ np.log2(shares + 1e-12))


def _noise(luma: Pixels, labels: NDArray[np.intp]) -> float:
    """Return the standard deviation of brightness within groups of samples that have the same label."""
    if not labels.size:
        return 0
    means = np.bincount(labels, luma) / np.maximum(np.bincount(labels), 1)
    return round(float(np.std(luma - means[labels])), 1)
