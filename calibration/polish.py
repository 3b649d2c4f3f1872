"""Fine-tunes sampling at small scales, where a tenth of a pixel decides whether thin lines come out black.

Statistics of the samples do not show that, so each change is scored by the judge, which knows the game's tiles.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from calibration.profile import Geometry, Levels
from calibration.recovery import Lens
from calibration.screen import Judge
from hal.frame import Frame, Pixels

SMALL_SCALE, CLEAN_NOISE = 3.2, 1.5
MAX_PICTURES, MAX_STEPS = 8, 4
SHARPER = 0.04
AGAINST_BILINEAR = 0.2, 0.2  # too far to reach by steps, since until then the judge knows nothing
NUDGE = 0.1  # of a pixel
MIN_GAIN = 0.005  # by the judge: about one tile in each picture


def is_small_scale(geometry: Geometry) -> bool:
    """Return whether the game is enlarged by so little that its sampling is worth fine-tuning."""
    return 1 < min(geometry.scale_x, geometry.scale_y) < SMALL_SCALE


def polish(pictures: Sequence[Pixels], lens: Lens, judge: Judge) -> Lens:
    """Improve a lens by hill climbing: take the small change that the judge scores best, until none helps."""
    if lens.optics.noise < CLEAN_NOISE:
        return lens
    frames = [Frame(picture, "bgr") for picture in pictures[:MAX_PICTURES]]

    @cache
    def score(trial: Lens) -> float:
        return sum(_strict_score(frame, trial, judge) for frame in frames) / len(frames)

    for _ in range(MAX_STEPS):
        best = max(_neighbours(lens), key=score)
        if score(best) < score(lens) + MIN_GAIN:
            break
        lens = best
    return lens


def _strict_score(frame: Frame, lens: Lens, judge: Judge) -> float:
    """Score a screen with its uncertainty removed, so that the judge corrects nothing and each wrong pixel counts."""
    samples = lens.sample(frame, colour=True)
    return 0 if samples is None else judge(replace(lens.shade(frame, samples, Levels())[0], doubt=None))


def _neighbours(lens: Lens) -> Iterator[Lens]:
    """Yield the lenses that are one small change away in sampling, sharpening or position."""
    geometry, optics = lens.geometry, lens.optics
    yield Lens(geometry, optics.replace(nearest=not optics.nearest))
    yield Lens(geometry, optics.replace(sharpening=tuple(round(by + SHARPER, 3) for by in optics.sharpening)))
    yield Lens(geometry, optics.replace(nearest=False, smoothing=False, sharpening=AGAINST_BILINEAR))
    for by in (-NUDGE, NUDGE):
        yield Lens(geometry.replace(left=geometry.left + by * geometry.scale_x).rounded(), optics)
    for by in (-2 * NUDGE, -NUDGE, NUDGE, 2 * NUDGE):  # scanlines can pull the lattice further
        yield Lens(geometry.replace(top=geometry.top + by * geometry.scale_y).rounded(), optics)
