"""Calibrate during play: find the game, keep reading it, and notice when it moves."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.backoff import Backoff
from calibration.colour_reader import ColourReader
from calibration.exact import ExactReader
from calibration.exposure import GammaLens, has_every_shade
from calibration.profile import Geometry, Levels, RigProfile
from calibration.recovery import POOR_FIT
from calibration.relocation import SMUDGED, Placement, Relocation, Scope
from calibration.sampling import INSIDE, RIM, luma_of, sample_ycc
from calibration.screen import Judge, Screen
from calibration.shading import native_screen, shade_by_brightness, uncertain_fraction
from calibration.signal import EVEN, could_be_no_signal, shows_no_signal
from calibration.window_choice import CONFIRMED, GLIMPSED, RECOGNISED, WELL_KNOWN, WindowFit
from hal.frame import HEIGHT, WIDTH, Frame, Pixels

SAME_SAMPLE = 24  # noise can move a sample this far, and any change of shade moves it further
SAME_COLOURS = 4  # on average
CHECK_FRAMES = 60  # between calls to the judge, and between checks for colour on a grey rig
POOR_FRAMES = 30  # a fade or a blend is over sooner
CLEAN_FIT = POOR_FIT / 10
RIM_STEP, RIM_SHARE = 40, 0.02
STORED_DETAIL = 4000  # the WindowFit.detail that is assumed for a saved profile


@dataclass(slots=True)
class Reading:
    """One frame, with the samples and the screen that were read from it."""

    frame: Frame
    samples: Pixels | None = None
    screen: Screen | None = None
    searched: bool = False
    rim_changed: bool = False


@dataclass(frozen=True, slots=True)
class _Search:
    """A search for the game's position that has been started, and its future result."""

    look: Reading
    began_at: int
    relocation: Relocation
    result: Future[Placement | None]


class LiveCalibration:
    """Turns captured frames into screens during play, and recalibrates when the picture moves or changes.

    All timing goes by the frames' stamps. With a `searcher`, searches run on that executor and `recover` never waits.
    With no `judge`, or a reader that keeps asking for true colours, any change of colour makes a new screen. Otherwise
    only a change of shade or of the whole palette does.
    """

    def __init__(
        self, profile: RigProfile | None = None, judge: Judge | None = None, searcher: Executor | None = None
    ) -> None:
        self.profile = profile or RigProfile()  # replaced whenever something is learnt; never holds a mere guess
        self.no_signal = False
        self._judge, self._searcher = judge, searcher
        self._placement: Placement | None = None
        if geometry := self.profile.geometry:
            stored = WindowFit(geometry, True, False, STORED_DETAIL)
            self._placement = Placement(stored, GammaLens(geometry, self.profile.optics), None)
        self._levels = self.profile.levels
        self._colours = ColourReader()
        self._exact = ExactReader(shades_matter=judge is None)  # a pack that comes here reads by true colours
        self._look: Reading | None = None
        self._search: _Search | None = None
        self._rim: Pixels | None = None
        self._now = self._next_colour_look = self._next_verdict = -1
        self._lost, self._moved, self._judging = Backoff(2, 30), Backoff(2, 600), Backoff(120, 600)
        self._unsure, self._unrecognised = Backoff(POOR_FRAMES, 3600), Backoff(CHECK_FRAMES, 3600)
        self._washed_out, self._routine = Backoff(CHECK_FRAMES, 600), Backoff(60, 216000)
        self._verdict = 0.0  # the judge's latest score

    @property
    def needs_only_shades(self) -> bool:
        """Whether the game is read from its four shades, and not from its true colours."""
        return self._judge is not None and not self._colours.in_demand

    def recover(self, frame: Frame) -> Screen | None:
        """Return the game's screen in a frame, or None if it cannot be seen.

        An unchanged screen is returned as the same object as before.
        """
        self._now = max(self._now + 1, frame.stamp)
        look = self._catch_up(frame)
        if not (self._search or look.searched or self.no_signal) and (scope := self._search_scope(look)):
            self._search = self._begin_search(look, scope)
            look = self._catch_up(frame)
        # Until the search has said whether the picture has moved, what is read may be shifted by whole tiles.
        return None if self._search and look.rim_changed else look.screen

    def _catch_up(self, frame: Frame) -> Reading:
        """Apply the result of any finished search, then read the frame unless it repeats the last one."""
        ended = self._search if self._search and self._search.result.done() else None
        if ended:
            self._search = None
            self._adopt(ended)
        if self._look is None or not _same_data(frame, self._look.frame):
            self._look = self._read(frame, self._look)
        return self._look

    def _begin_search(self, look: Reading, scope: Scope) -> _Search:
        out_of_place = GLIMPSED < self._verdict < RECOGNISED  # the judge knows the tiles, but not where they lie
        in_doubt = look.samples is None or look.rim_changed or out_of_place
        may_judge = self._judging.is_due(self._now)
        # The blur that makes four shades surer would merge true colours.
        shaded = look.screen if self.needs_only_shades else None
        relocation = Relocation(scope, look.frame, shaded, self._placement, self._judge, may_judge, in_doubt)
        if self._searcher:
            return _Search(look, self._now, relocation, self._searcher.submit(relocation.run))
        result = Future[Placement | None]()
        result.set_result(relocation.run())
        return _Search(look, self._now, relocation, result)

    def _adopt(self, search: _Search) -> None:
        """Switch to the placement that a finished search found, and note whether the latest frame needs another."""
        searched = search.look
        if placement := search.result.result():
            self._placement, self._levels, self._rim = placement, placement.levels or self._levels, None
            for reason in (self._lost, self._moved, self._routine) if placement.moved else ():
                reason.reset()
            self._publish()
            searched = self._look = self._read(searched.frame, None)
        elif search.relocation.scope == "levels":
            return
        judge_was_skipped = search.relocation.wanted_judge and not self._judging.take(search.began_at)
        if searched.samples is not None:
            self._rim = self._rim_samples(searched.samples)
        if look := self._look:
            is_the_same = look.frame is searched.frame or (look.samples is searched.samples and look.screen is not None)
            rim_changed = look.samples is not None and self._rim_changed(look.samples)
            # If the judge was skipped, search again even though the picture has not changed.
            self._look = replace(look, searched=is_the_same and not judge_was_skipped, rim_changed=rim_changed)

    def _read(self, frame: Frame, last: Reading | None) -> Reading:
        """Sample and shade a frame with the current calibration, reusing `last` if only noise differs."""
        if screen := self._exact_screen(frame):
            self.no_signal = False
            same = last and last.screen and not cv2.norm(screen.picture, last.screen.picture, cv2.NORM_INF)
            return Reading(frame, screen=last.screen if last and same else screen, searched=True)
        lens = self._placement.lens if self._placement else None
        if lens is None:
            return self._read_unplaced(frame)
        return (self._read_shades if self.needs_only_shades else self._read_colours)(frame, lens, last)

    def _read_shades(self, frame: Frame, lens: GammaLens, last: Reading | None) -> Reading:
        """Read a frame for a game pack, which needs only shades: on a grey rig, mostly from brightness alone."""
        colour = self._levels.greys is None or self._now >= self._next_colour_look
        if (samples := lens.sample(frame, colour=colour)) is None:
            return self._read_unplaced(frame)
        if colour:
            self._next_colour_look = self._now + CHECK_FRAMES
        if last and last.screen and last.samples is not None and _alike(samples, last.samples):
            return Reading(frame, last.samples, last.screen, last.searched, last.rim_changed)
        if self._lost_signal(frame, samples):
            return Reading(frame)
        screen, levels = lens.shade(frame, samples, self._levels)
        if last and last.screen and _same_screen(screen, last.screen):
            return self._reading(frame, samples, last.screen, levels)
        return self._reading(frame, samples, self._colours.on_demand(screen, frame, lens.geometry, lens.optics), levels)

    def _read_colours(self, frame: Frame, lens: GammaLens, last: Reading | None) -> Reading:
        """Read a frame of any game, in true colour."""
        shown = last.screen if last else None
        if exact := self._exact.read(frame, lens.geometry, lens.optics, self._levels, shown):
            return self._read_exact(frame, lens, last, *exact)
        if (samples := sample_ycc(frame, lens.geometry, lens.optics)) is None:
            return self._read_unplaced(frame)
        luma = cast(Pixels, cv2.extractChannel(samples, 0))
        if self._lost_signal(frame, luma):
            return Reading(frame)
        return self._reading_after(last, frame, luma, *self._colours.read(samples, lens.geometry, self._levels, shown))

    def _read_exact(
        self, frame: Frame, lens: GammaLens, last: Reading | None, screen: Screen, levels: Levels
    ) -> Reading:
        """Finish reading a frame whose screen needed no recovery."""
        if not last or screen is not last.screen:
            picture = screen.picture
            screen = self._colours.counted(screen, lambda: (picture, None))
        if _is_native_size(frame):  # an emulator's, which neither moves nor loses its signal
            self.no_signal = False
            self._keep(levels)
            return Reading(frame, screen=screen, searched=True)
        luma = lens.sample(frame, colour=False)
        if luma is None or self._lost_signal(frame, luma):
            return Reading(frame)
        return self._reading_after(last, frame, luma, screen, levels)

    def _reading_after(
        self, last: Reading | None, frame: Frame, luma: Pixels, screen: Screen, levels: Levels
    ) -> Reading:
        """Return the frame's reading, which is like the `last` if it has the same screen and much the same samples."""
        if last and screen is last.screen and last.samples is not None and _alike(luma, last.samples):
            return replace(last, frame=frame)
        return self._reading(frame, luma, screen, levels)

    def _lost_signal(self, frame: Frame, samples: Pixels) -> bool:
        """Note and return whether the frame is the capture device's own "no signal" picture."""
        picture = frame.bgr() if could_be_no_signal(samples) and not _is_plain_grey(samples) else None
        self.no_signal = picture is not None and shows_no_signal(picture)
        return self.no_signal

    def _reading(self, frame: Frame, samples: Pixels, screen: Screen, levels: Levels) -> Reading:
        """Keep the levels that a frame showed, and return its reading."""
        self._keep(levels)
        if _is_native_size(frame) and screen.doubt is None:  # it cannot have moved, and its shades are exact
            return Reading(frame, samples, screen, searched=True)
        blank = screen.shades.min() == screen.shades.max()
        return Reading(frame, samples, screen, searched=blank, rim_changed=self._rim_changed(samples))

    def _keep(self, levels: Levels) -> None:
        if levels is not self._levels:
            self._levels = levels
            self._publish()

    def _exact_screen(self, frame: Frame) -> Screen | None:
        """Return the screen directly if the frame is an emulator's, all in the known greys; otherwise None."""
        if not (self._placement and self._levels.greys and _is_native_size(frame)):
            return None
        screen = shade_by_brightness(luma_of(frame.data), self._levels, None)
        return None if cv2.norm(screen.picture, frame.data, cv2.NORM_INF) else screen

    def _read_unplaced(self, frame: Frame) -> Reading:
        """Read a frame that is damaged, or in which the game has not been located. Only a blank one gives a screen."""
        picture = frame.bgr()
        self.no_signal = picture is not None and shows_no_signal(picture)
        if picture is None or self.no_signal:
            return Reading(frame, searched=True)
        height, width = picture.shape[:2]
        middle = picture[height // 4 : height - height // 4, width // 3 : width - width // 3]
        colours = cast(Pixels, cv2.resize(middle, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))
        return Reading(frame, screen=native_screen(colours) if np.ptp(luma_of(colours)) < EVEN else None)

    def _rim_samples(self, samples: Pixels) -> Pixels:
        assert self._placement
        return luma_of(samples).take(_rim_pixels(self._placement.lens.geometry))

    def _rim_changed(self, samples: Pixels) -> bool:
        """Return whether the pixels just outside the game have changed, which suggests that it has moved."""
        if self._rim is None:
            return True
        changed = abs(self._rim_samples(samples).astype(np.int16) - self._rim) > RIM_STEP
        return bool(np.count_nonzero(changed) > RIM_SHARE * changed.size)

    def _search_scope(self, look: Reading) -> Scope | None:
        """Decide what to search for now: the game's position, only its brightness levels, or nothing (None)."""
        screen, now = look.screen, self._now
        if look.samples is None or screen is None:
            return "place" if self._lost.take(now) else None
        if look.rim_changed and self._moved.take(now):
            return "place"
        if self._judge and now >= self._next_verdict:
            self._next_verdict = now + CHECK_FRAMES
            self._verdict = self._judge(screen)
            if self._unrecognised.persists(self._verdict < RECOGNISED, now):
                return "place"
            washed_out = (
                self.needs_only_shades
                and self._verdict < WELL_KNOWN
                and (uncertain_fraction(screen) > SMUDGED or not has_every_shade(screen))
            )
            if self._washed_out.persists(washed_out or bool(self._placement and self._placement.lens.gamma != 1), now):
                return "levels"
        unsure = uncertain_fraction(screen)
        if self._unsure.persists(unsure > POOR_FIT, now):
            return "place"
        # A search costs as much as reading twenty frames, and cannot improve a clean crop with four edges in view.
        is_framed = self._placement is not None and self._placement.finding.framed
        reads_cleanly = is_framed and unsure < CLEAN_FIT and (not self._judge or self._verdict >= CONFIRMED)
        return "place" if not reads_cleanly and self._routine.take(now) else None

    def _publish(self) -> None:
        """Copy the calibration into `profile`, unless the position is unsure or a gamma distorts the levels."""
        if self._placement and self._placement.finding.sure and (lens := self._placement.lens).gamma == 1:
            self.profile = self.profile.replace(geometry=lens.geometry, optics=lens.optics, levels=self._levels)


@lru_cache(maxsize=4)
def _rim_pixels(geometry: Geometry) -> NDArray[np.intp]:
    """Return the flat indices of the samples around the game that are watched for movement.

    It leaves out the innermost ring, which the game's blur reaches, and anything beyond the capture's edge.
    """
    xs = geometry.left + (np.arange(-RIM, WIDTH + RIM) + 0.5) * geometry.scale_x
    ys = geometry.top + (np.arange(-RIM, HEIGHT + RIM) + 0.5) * geometry.scale_y
    width, height = geometry.capture_size
    rim = np.pad(np.zeros((HEIGHT + 2, WIDTH + 2), bool), RIM - 1, constant_values=True)
    return np.flatnonzero(rim & np.outer((ys > 0) & (ys < height), (xs > 0) & (xs < width)))


def _same_data(one: Frame, other: Frame) -> bool:
    return one.data is other.data or (one.encoding == "compressed" and np.array_equal(one.data, other.data))


def _is_native_size(frame: Frame) -> bool:
    """Return whether the frame is exactly 160×144, as an emulator's is."""
    return frame.data.shape == (HEIGHT, WIDTH, 3)


def _alike(one: Pixels, other: Pixels) -> bool:
    return one.shape == other.shape and cv2.norm(one, other, cv2.NORM_INF) <= SAME_SAMPLE


def _is_plain_grey(samples: Pixels) -> bool:
    """Return whether the game is all white or all black: a blank screen, and no sign of a lost signal."""
    inside = samples[INSIDE]
    return bool(inside.min() > 200 or inside.max() < 12)


def _same_screen(new: Screen, old: Screen) -> bool:
    """Return whether two screens differ only by noise. A new palette, or many uncertain pixels, counts as a change."""
    if (
        cv2.norm(new.shades, old.shades, cv2.NORM_INF)
        or max(uncertain_fraction(new), uncertain_fraction(old)) > CLEAN_FIT
    ):
        return False
    return cv2.norm(new.picture, old.picture, cv2.NORM_L1) < SAME_COLOURS * new.picture.size
