"""Find the game in captures: the lattice of pixels first, then the window on it, then how to sample it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import cast

import cv2
import numpy as np

from calibration.exposure import has_every_shade
from calibration.lattice import MAX_NATIVE_PIXELS, MIN_VISIBLE, NATIVE, GridAxis, find_lattices, lattice_within, refine
from calibration.polish import MAX_PICTURES, is_small_scale, polish
from calibration.profile import Geometry, Levels, RigProfile
from calibration.recovery import Lens
from calibration.sampling import INSIDE, is_jpeg, luma_of, reduce, sample, sharpen, visible_part
from calibration.screen import Judge
from calibration.shading import shade
from calibration.signal import shows_no_signal
from calibration.tuning import centre, tune
from calibration.window_choice import SAME_PLACE, LatticeView, WindowFit
from hal.frame import HEIGHT, WIDTH, Frame, Pixels

MAX_LATTICES, MAX_JUDGED_LATTICES = 4, 3
HAIRLINE_CONTRAST, MIN_HAIRLINE_PIXELS = 40, 20
MAX_VERDICTS = 500
CRISP_LATTICE = 0.6  # so strong that nothing around the game has pulled it aside
UNMOVED = 0.03  # of a pixel: far less than a nudge of `centre`
BATCHES = (1, 3, 8)  # pictures to search together: more only if fewer leave doubt
ENOUGH_DETAIL = 2000
FAINT_LATTICE = 0.1
PLAIN_LATTICE = 0.25  # a strength that photographs and noise do not reach


def calibrate(frames: Iterable[Frame], judge: Judge | None = None) -> RigProfile:
    """Measure a rig's profile from its frames. The profile has no geometry if they show no Game Boy picture."""
    unread = iter(frames)
    if (first := next(unread, None)) is None:
        return RigProfile()
    usable = _usable(chain([first], unread))
    pictures: list[Pixels] = []
    finding = None
    for size in BATCHES:
        pictures += islice(usable, size - len(pictures))
        more = list(islice(usable, 1)) if size < BATCHES[-1] else []
        if pictures:
            finding = find_game(pictures, None if more else judge)
        usable = chain(more, usable)
        if not more or (finding and finding.framed and finding.detail > ENOUGH_DETAIL):
            break
    if finding is None:
        return RigProfile()
    return measure(pictures, finding.geometry, jpeg=is_jpeg(first), more=usable, judge=judge)


def _usable(frames: Iterable[Frame]) -> Iterator[Pixels]:
    """Yield the decoded pictures that have a signal and the same size as the first such picture."""
    shape = None
    for frame in frames:
        picture = frame.bgr()
        if picture is not None and not shows_no_signal(picture) and picture.shape == (shape := shape or picture.shape):
            yield picture


def measure(
    pictures: Sequence[Pixels],
    geometry: Geometry,
    *,
    jpeg: bool,
    more: Iterable[Pixels] = (),
    judge: Judge | None = None,
) -> RigProfile:
    """Return a profile with the optics and levels for a known geometry.

    It reads from `more` until a picture shows all four shades.
    """
    judge, more = judge if is_small_scale(geometry) else None, iter(more)
    if judge:
        pictures = [*pictures, *islice(more, max(0, MAX_PICTURES - len(pictures)))]
    optics, levels = tune(pictures[:3], geometry, jpeg=jpeg), Levels()
    if judge:
        polished = polish(pictures, Lens(geometry, optics), judge)
        geometry, optics = polished.geometry, polished.optics
    for picture in chain(pictures, islice(more, BATCHES[-1])):
        samples = sharpen(sample(reduce(picture, optics.reduction), geometry, optics), optics.sharpening)
        screen, levels = shade(samples[INSIDE], levels, optics.noise, visible_part(geometry))
        if has_every_shade(screen):
            break
    return RigProfile(geometry=geometry, optics=optics, levels=levels)


def find_game(
    pictures: Sequence[Pixels], judge: Judge | None, previous: Geometry | None = None, verdicts: int = MAX_VERDICTS
) -> WindowFit | None:
    """Locate the game in pictures of one size, calling the judge at most `verdicts` times. None if it is not found.

    The `previous` position wins if the evidence is even.
    """
    height, width = pictures[0].shape[:2]
    if (width, height) == (WIDTH, HEIGHT):
        whole = Geometry(capture_size=(width, height), left=0, top=0, scale_x=1, scale_y=1)
        return WindowFit(whole, framed=True, recognised=False, detail=WIDTH * HEIGHT)
    if min(width / WIDTH, height / HEIGHT) < MIN_VISIBLE:
        return None
    pictures = without_fine_scanlines(pictures)
    finding = _choose(pictures, judge, previous, verdicts)
    if finding is None or finding.geometry.scale_x == 1:
        return finding
    is_crisp = finding.strength > CRISP_LATTICE
    if is_crisp and previous and finding.geometry.shift_from(previous) < UNMOVED:  # which was centred when it was found
        return replace(finding, geometry=finding.geometry.rounded())
    lumas = [luma_of(picture) for picture in pictures]
    geometry = finding.geometry if is_crisp else refine(lumas, finding.geometry)
    return replace(finding, geometry=centre(lumas[:2], geometry))


def has_moved(picture: Pixels, geometry: Geometry) -> bool:
    """Return whether the game seems to lie elsewhere than `geometry`. It is twenty times as fast as a judged search."""
    finding = find_game([picture], None, geometry)
    return finding is not None and finding.geometry.shift_from(geometry) > SAME_PLACE


def without_fine_scanlines(pictures: Sequence[Pixels]) -> Sequence[Pixels]:
    """Blur the pictures vertically if every other row is darkened, since such scanlines hide the pixel grid."""
    rows = np.ascontiguousarray(pictures[0][:, ::16])
    next_row, row_after = (cv2.norm(rows[by:], rows[:-by], cv2.NORM_L1) for by in (1, 2))
    if len(rows) <= 2 * HEIGHT or next_row <= row_after:
        return pictures
    return [cast(Pixels, cv2.GaussianBlur(picture, (1, 3), 0)) for picture in pictures]


def _choose(
    pictures: Sequence[Pixels], judge: Judge | None, previous: Geometry | None, verdicts: int
) -> WindowFit | None:
    """Try each likely pixel grid, and return the best 160×144 window on any of them."""
    trials: list[LatticeView] = []
    for across, down in _lattices(pictures):
        trial = LatticeView(pictures, across, down, previous)
        if not trials and 0 < trial.strength < PLAIN_LATTICE and math.isfinite(trial.score()):
            closer = lattice_within([luma_of(picture) for picture in pictures], trial.likeliest().geometry)
            trial = LatticeView(pictures, *closer, previous)
        is_plain = across is NATIVE or trial.strength >= PLAIN_LATTICE
        if is_plain and trial.is_decisive() and all(trial.score() > other.score() for other in trials):
            doubted = judge and not trial.is_confirmed(judge) and trial.judged(judge, verdicts)
            return doubted or trial.likeliest()
        if math.isfinite(trial.score()):
            trials.append(trial)
    trials = [trial for trial in trials if trial.strength >= PLAIN_LATTICE or trial.has_few_shades()]
    trials.sort(key=LatticeView.score, reverse=True)
    for trial in trials[:MAX_JUDGED_LATTICES]:
        if judge and verdicts and (finding := trial.judged(judge, verdicts)):
            return finding
        verdicts -= trial.judge_calls
    return trials[0].likeliest() if trials and trials[0].strength >= FAINT_LATTICE else None


def _lattices(pictures: Sequence[Pixels]) -> Iterator[tuple[GridAxis, GridAxis]]:
    height, width = pictures[0].shape[:2]
    yield from find_lattices([luma_of(picture) for picture in pictures])[:MAX_LATTICES]
    if width * height <= MAX_NATIVE_PIXELS and any(map(_has_hairlines, pictures)):
        yield NATIVE, NATIVE


def _has_hairlines(picture: Pixels) -> bool:
    """Return whether the picture has lines one pixel wide. An unscaled game has many, and an enlarged one none."""
    luma = luma_of(picture).astype(np.int32)
    slope = luma[:, 1:] - luma[:, :-1]
    return bool(np.count_nonzero(slope[:, 1:] * slope[:, :-1] < -(HAIRLINE_CONTRAST**2)) >= MIN_HAIRLINE_PIXELS)
