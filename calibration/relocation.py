"""One search for the game during play. It changes nothing itself, so it can run on any thread."""

from dataclasses import dataclass, replace
from typing import Literal

from calibration.exposure import GammaLens, better_exposure
from calibration.lattice import SAME_PERIOD
from calibration.profile import Levels
from calibration.recovery import Lens
from calibration.sampling import is_jpeg
from calibration.screen import Judge, Screen
from calibration.search import find_game, measure
from calibration.shading import uncertain_fraction
from calibration.window_choice import RECOGNISED, SAME_PLACE, WELL_KNOWN, WindowFit
from hal.frame import Frame, Pixels

MAX_VERDICTS = 128  # in one search: about a third of a second
FRAMED_LEAD = 0.25  # in judge score, to replace a crop with four edges in view: one sprite alone can add 0.2
PRECISE = 0.08  # of a pixel
SHARPENINGS = (0.05, 0.1, 0.2)  # to undo the blur of smoothing
SMUDGED = 0.005  # the share of unsure pixels from which letters begin to be lost

Scope = Literal["place", "levels"]  # a search for the place goes on to the optics and the levels


@dataclass(frozen=True, slots=True)
class Placement:
    """A search's result: where the game is, how to sample it, and any new brightness levels."""

    finding: WindowFit
    lens: GammaLens
    levels: Levels | None  # None if those in use still hold
    moved: bool = False


@dataclass(slots=True)
class Relocation:
    """The inputs and steps of one search for a better position, sampling or gamma."""

    scope: Scope
    frame: Frame
    screen: Screen | None  # the frame as it reads now, if its shades are to be improved
    old: Placement | None
    judge: Judge | None
    may_judge: bool  # searches that call the judge are slow, so they are spaced out
    in_doubt: bool  # the picture's rim has changed, or its tiles lie out of place
    wanted_judge: bool = False

    def run(self) -> Placement | None:
        """Search for the game. Returns None if nothing is better than where it was."""
        picture = self.frame.bgr() if self.scope == "place" else None
        return (None if picture is None else self._moved(picture)) or self._smoothed() or self._gamma_corrected()

    def _moved(self, picture: Pixels) -> Placement | None:
        """Return a new placement if the game has moved or can now be located more precisely; otherwise None."""
        old, new = self.old and self.old.finding, self._find(picture)
        if new is None:
            return None
        shift = new.geometry.shift_from(old.geometry) if old else float("inf")
        if old and not _improves(new, old, shift):
            return None
        measured = measure([picture], new.geometry, jpeg=is_jpeg(self.frame), judge=self.judge)
        lens = GammaLens(measured.geometry or new.geometry, measured.optics)
        if self.old and shift <= SAME_PLACE:
            framed = new.framed or self.old.finding.framed
            # Optics are tuned on one picture's brightness, and those in use may serve this one's colours better.
            lenses = (
                replace(self.old.lens, geometry=lens.geometry, optics=way)
                for way in (lens.optics, self.old.lens.optics)
            )
            best = min(lenses, key=self._unsure_share) if self.judge else lens
            return Placement(replace(new, framed=framed), best, None)
        if not new.framed and self._keeps_current_crop(lens, measured.levels):
            return None
        return Placement(new, lens, measured.levels, moved=True)

    def _smoothed(self) -> Placement | None:
        """Return a placement with other smoothing and sharpening, if that leaves far fewer pixels uncertain.

        Smoothing is slower, but can clean up a lossy picture. Turning it off is tried too, because sharpening that
        suits one picture can ruin the next.
        """
        if not (self.old and self.screen) or uncertain_fraction(self.screen) < SMUDGED:
            return None
        optics = self.old.lens.optics
        ways = [optics.replace(smoothing=True, nearest=False, sharpening=(by, by)) for by in SHARPENINGS]
        ways += [optics.replace(smoothing=False, sharpening=(0, 0))] * optics.smoothing
        lens = min((replace(self.old.lens, optics=way) for way in ways), key=self._unsure_share)
        screen = self._read_through(lens)
        if not screen or uncertain_fraction(screen) >= uncertain_fraction(self.screen) / 3:
            return None
        # Too much sharpening makes a fade or a blend look sure, but no more like the game.
        if self.judge and self.judge(screen) < max(self.judge(self.screen), RECOGNISED):
            return None
        return Placement(self.old.finding, lens, None)

    def _read_through(self, lens: Lens) -> Screen | None:
        samples = lens.sample(self.frame, colour=True)
        return None if samples is None else lens.shade(self.frame, samples, Levels())[0]

    def _unsure_share(self, lens: Lens) -> float:
        screen = self._read_through(lens)
        return uncertain_fraction(screen) if screen else 1

    def _gamma_corrected(self) -> Placement | None:
        """Return a placement with another gamma and new levels, if the judge prefers it."""
        if not (self.judge and self.screen and self.old):
            return None
        found = better_exposure(self.frame, self.screen, self.old.lens, self.judge)
        return found and Placement(self.old.finding, *found)

    def _find(self, picture: Pixels) -> WindowFit | None:
        """Find the game. The judge is skipped if all four sides were seen and have not moved."""
        old = self.old and self.old.finding
        previous = old.geometry if old else None
        new = find_game([picture], None, previous)
        if self.judge is None or (new and new.framed):
            return new
        resized = old and new and abs(new.geometry.scale_x / old.geometry.scale_x - 1) > SAME_PERIOD
        if old and old.framed and not self.in_doubt and not resized:
            return new
        self.wanted_judge = True
        return find_game([picture], self.judge, previous, MAX_VERDICTS) if self.may_judge else new

    def _keeps_current_crop(self, rival: Lens, levels: Levels) -> bool:
        """Return whether to keep the current crop: it still shows the game, and `rival` does not score better.

        Where scenery is as black as the surround, a crop beside the game can score as well as the true one.
        """
        if not (self.judge and self.screen and self.old and self.old.finding.sure):
            return False
        if (held := self.judge(self.screen)) < RECOGNISED:
            return False
        samples = rival.sample(self.frame, colour=True)
        to_beat = max(held + FRAMED_LEAD, WELL_KNOWN) if self.old.finding.framed else held
        return samples is None or self.judge(rival.shade(self.frame, samples, levels)[0]) <= to_beat


def _improves(new: WindowFit, old: WindowFit, shift: float) -> bool:
    """Return whether the new fit should replace the old one, which lies `shift` Game Boy pixels away."""
    if shift > SAME_PLACE:
        return new.sure or not old.sure or new.geometry.capture_size != old.geometry.capture_size
    if new.sure != old.sure:
        return new.sure
    return new.detail > 2 * old.detail or (shift > PRECISE and new.detail > old.detail / 2)
