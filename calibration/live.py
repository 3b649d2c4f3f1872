"""Calibrate during play: find the game, keep reading it, and notice when it moves."""

from dataclasses import dataclass, replace
from typing import cast

import cv2
import numpy as np

from calibration.backoff import Backoff
from calibration.lattice import SAME_PERIOD
from calibration.profile import Levels, RigProfile
from calibration.recovery import POOR_FIT, Lens
from calibration.sampling import INSIDE, RIM, is_jpeg, luma_of
from calibration.screen import Judge, Screen
from calibration.search import find_game, measure
from calibration.shading import native_screen, unsure_share
from calibration.signal import EVEN, could_be_no_signal, shows_no_signal
from calibration.trial import GLIMPSED, RECOGNISED, SAME_PLACE, WELL_KNOWN, Finding
from hal.frame import HEIGHT, WIDTH, Frame, Pixels

SAME_SAMPLE = 24  # noise can move a sample this far, and any change of shade moves it further
SAME_COLOURS = 4  # on average
MOST_VERDICTS = 128  # in one search: about a third of a second
CHECK_FRAMES = 60  # between asking the judge, and between looks in colour at a grey rig
POOR_FRAMES = 30  # a fade or a blend is over sooner
RIM_STEP, RIM_SHARE = 40, 0.02
STORED_DETAIL = 4000  # what a saved profile is taken to have been measured from
FRAMED_LEAD = 0.25  # over a window whose sides were seen: a bystander in the middle of another can give it 0.2
PRECISE = 0.08  # of a pixel
# Blur reaches the innermost ring
RIM_PIXELS = np.flatnonzero(np.pad(np.zeros((HEIGHT + 2, WIDTH + 2), bool), RIM - 1, constant_values=True))


@dataclass(slots=True)
class Look:
    frame: Frame
    samples: Pixels | None = None
    screen: Screen | None = None
    searched: bool = False
    rim_changed: bool = False


class LiveCalibration:
    """Turns frames into screens from the first picture on. All its timing is by the frames' stamps."""

    def __init__(self, profile: RigProfile | None = None, judge: Judge | None = None) -> None:
        self.profile = profile or RigProfile()  # replaced whenever something is learnt; never holds a mere guess
        self.no_signal = False
        self._judge = judge
        geometry = self.profile.geometry
        self._finding = Finding(geometry, True, False, STORED_DETAIL) if geometry else None
        self._lens = Lens(geometry, self.profile.optics) if geometry else None
        self._levels = self.profile.levels
        self._look: Look | None = None
        self._rim: Pixels | None = None
        self._now = self._next_colour_look = self._next_verdict = -1
        self._lost, self._moved, self._judging = Backoff(2, 30), Backoff(2, 600), Backoff(120, 600)
        self._unsure, self._unrecognised = Backoff(POOR_FRAMES, 3600), Backoff(CHECK_FRAMES, 3600)
        self._routine = Backoff(60, 216000)
        self._out_of_place = False  # the judge knows the tiles, but not where they lie
        self._judge_was_skipped = False  # then a picture that stands still must get another search

    def recover(self, frame: Frame) -> Screen | None:
        """The game's screen: the same object as before if it has not changed, and None if it cannot be seen."""
        self._now = max(self._now + 1, frame.stamp)
        look = self._look
        if look is None or not _same_data(frame, look.frame):
            look = self._look = self._read(frame, look)
        if not look.searched and not self.no_signal and self._should_search(look):
            self._search(look)
            fresh = self._read(frame, look if self._lens else None)
            look = self._look = Look(frame, fresh.samples, fresh.screen, searched=not self._judge_was_skipped)
            if look.samples is not None:
                self._rim = luma_of(look.samples).take(RIM_PIXELS)
        return look.screen

    def _read(self, frame: Frame, last: Look | None) -> Look:
        lens = self._lens
        colour = self._levels.greys is None or self._now >= self._next_colour_look
        samples = lens.sample(frame, colour=colour) if lens else None
        if lens is None or samples is None:
            return self._read_unplaced(frame)
        if colour:
            self._next_colour_look = self._now + CHECK_FRAMES
        if last and last.screen and last.samples is not None and _alike(samples, last.samples):
            return Look(frame, last.samples, last.screen, last.searched, last.rim_changed)
        picture = frame.bgr() if could_be_no_signal(samples) and not _is_plain_grey(samples) else None
        self.no_signal = picture is not None and shows_no_signal(picture)
        if self.no_signal:
            return Look(frame)
        screen, levels = lens.shade(frame, samples, self._levels)
        if levels is not self._levels:
            self._levels = levels
            self._publish()
        if last and last.screen and _same_screen(screen, last.screen):
            screen = last.screen
        blank = screen.shades.min() == screen.shades.max()
        return Look(frame, samples, screen, searched=blank, rim_changed=self._rim_changed(samples))

    def _read_unplaced(self, frame: Frame) -> Look:
        """A frame that is torn, or in which the game has not been found. A blank one needs no finding."""
        picture = frame.bgr()
        self.no_signal = picture is not None and shows_no_signal(picture)
        if picture is None or self.no_signal:
            return Look(frame, searched=True)
        height, width = picture.shape[:2]
        middle = picture[height // 4 : height - height // 4, width // 3 : width - width // 3]
        colours = cast(Pixels, cv2.resize(middle, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))
        return Look(frame, screen=native_screen(colours) if np.ptp(luma_of(colours)) < EVEN else None)

    def _rim_changed(self, samples: Pixels) -> bool:
        if self._rim is None:
            return True
        changed = cv2.absdiff(luma_of(samples).take(RIM_PIXELS), self._rim) > RIM_STEP
        return bool(np.count_nonzero(changed) > RIM_SHARE * changed.size)

    def _should_search(self, look: Look) -> bool:
        if look.samples is None or look.screen is None:
            return self._lost.take(self._now)
        if look.rim_changed and self._moved.take(self._now):
            return True
        screen, now = look.screen, self._now
        if self._judge and now >= self._next_verdict:
            self._next_verdict = now + CHECK_FRAMES
            verdict = self._judge(screen)
            self._out_of_place = GLIMPSED < verdict < RECOGNISED
            if self._unrecognised.persists(verdict < RECOGNISED, now):
                return True
        return self._unsure.persists(unsure_share(screen) > POOR_FIT, now) or self._routine.take(now)

    def _find(self, picture: Pixels, look: Look) -> Finding | None:
        """The judge is slow, and no help with a game whose four sides were seen and have not stirred."""
        old = self._finding
        incumbent = old.geometry if old else None
        new, self._judge_was_skipped = find_game([picture], None, incumbent), False
        if self._judge is None or (new and new.framed):
            return new
        resized = old and new and abs(new.geometry.scale_x / old.geometry.scale_x - 1) > SAME_PERIOD
        settled = old and old.framed and look.samples is not None and not look.rim_changed and not resized
        if settled and not self._out_of_place:
            return new
        if not self._judging.take(self._now):
            self._judge_was_skipped = True
            return new
        return find_game([picture], self._judge, incumbent, MOST_VERDICTS)

    def _search(self, look: Look) -> None:
        frame, old = look.frame, self._finding
        picture = frame.bgr()
        if picture is None:
            return
        new = self._find(picture, look)
        if new is None:
            return
        shift = new.geometry.shift_from(old.geometry) if old else float("inf")
        if old and not _improves(new, old, shift):
            return
        measured = measure([picture], new.geometry, jpeg=is_jpeg(frame), judge=self._judge)
        lens = Lens(measured.geometry or new.geometry, measured.optics)
        if shift > SAME_PLACE and not new.framed and self._holds_its_place(look, lens, measured.levels):
            return
        if old and old.framed and shift <= SAME_PLACE:
            new = replace(new, framed=True)
        self._finding, self._lens, self._look = new, lens, None
        if shift > SAME_PLACE:
            self._levels = measured.levels
            for reason in (self._lost, self._moved, self._routine):
                reason.reset()
        self._publish()

    def _holds_its_place(self, look: Look, rival: Lens, levels: Levels) -> bool:
        """Where scenery is black like the surround, a window beside the game knows as many tiles as the true one.

        So a sure window that still shows the game yields only to one that shows it better.
        """
        if not (self._judge and look.screen and self._finding and self._finding.sure):
            return False
        if (held := self._judge(look.screen)) < RECOGNISED:
            return False
        samples = rival.sample(look.frame, colour=True)
        to_beat = max(held + FRAMED_LEAD, WELL_KNOWN) if self._finding.framed else held
        return samples is None or self._judge(rival.shade(look.frame, samples, levels)[0]) <= to_beat

    def _publish(self) -> None:
        if self._finding and self._finding.sure and self._lens:
            self.profile = self.profile.replace(
                geometry=self._lens.geometry, optics=self._lens.optics, levels=self._levels
            )


def _improves(new: Finding, old: Finding, shift: float) -> bool:
    if shift > SAME_PLACE:
        return new.sure or not old.sure or new.geometry.capture_size != old.geometry.capture_size
    if new.sure != old.sure:
        return new.sure
    return new.detail > 2 * old.detail or (shift > PRECISE and new.detail > old.detail / 2)


def _same_data(one: Frame, other: Frame) -> bool:
    return one.data is other.data or (one.encoding == "compressed" and np.array_equal(one.data, other.data))


def _alike(one: Pixels, other: Pixels) -> bool:
    return one.shape == other.shape and cv2.norm(one, other, cv2.NORM_INF) <= SAME_SAMPLE


def _is_plain_grey(samples: Pixels) -> bool:
    """White or black all over: the commonest blank picture, and not worth a look in colour."""
    inside = samples[INSIDE]
    return bool(inside.min() > 200 or inside.max() < 12)


def _same_screen(new: Screen, old: Screen) -> bool:
    """Whether they differ only by noise. A blend that has since cleared, or a new palette, is a change."""
    if not np.array_equal(new.shades, old.shades) or max(unsure_share(new), unsure_share(old)) > POOR_FIT / 10:
        return False
    return cv2.norm(new.colours, old.colours, cv2.NORM_L1) < SAME_COLOURS * new.colours.size
