"""Walks up to a thing or a place in a game with no pack, faces it and presses A."""

from collections.abc import Callable

from autopilot.disclosure import Observed
from autopilot.mapping.chart import Chart, Mask
from autopilot.mapping.journey import Journey
from autopilot.mapping.places import TILE, Spot
from autopilot.mapping.tracker import shows_text
from autopilot.mapping.traveller import Traveller
from autopilot.result import Result, Stop
from autopilot.timing.rules import ANSWER_FRAMES, SCRIPT_FRAMES
from hal.buttons import Button
from vision.observation import STEPS, Direction

REACHES = (2 * TILE, 4 * TILE)  # from beside it, or else across a counter
TOUCH_PIXELS = 3 * TILE
MAX_APPROACHES = 4  # a thing may walk off, and a sign may answer from one side only
FOLLOW_PIXELS = 6 * TILE  # how far a thing may have got from where it was last seen
MIN_ANSWER_LETTERS = 8  # more than a row of a status bar has
UNBOXED = Observed("Words came up, but in no text box. They are in `text`: use the buttons to go on.")
NO_WAY = Observed("No way to a place beside it was found.")
ANSWERED_BY_CUT = Observed("The player faced it and pressed A, and the picture cut to something else.")
NO_ANSWER = Observed("The player faced it and pressed A, and no text came up.")


def thing_at(traveller: Traveller, spot: Spot, pixels: int, kind: int | None = None) -> tuple[int, Spot] | None:
    """Return the kind and place of the thing in view that is nearest to `spot`, if one is within that many pixels."""
    near = [one for one in traveller.tracker.things() if kind in (None, one[0]) and one[1].is_near(spot, pixels)]
    return min(near, key=lambda thing: thing[1].distance(spot), default=None)


class Visit:
    """One attempt to get an answer from the place `target`, or from the thing of that `kind` that was seen there."""

    def __init__(self, traveller: Traveller, target: Spot, kind: int | None) -> None:
        self._traveller, self._target, self._kind = traveller, target, kind
        self._silent: list[Spot] = []  # where A has been pressed in vain

    def make(self, read_speech: Callable[[], Result]) -> Result:
        """Approach, press A, and read what comes up. In some games a touch is enough to begin the speech."""
        tracker = self._traveller.tracker
        try:
            return self._approach(read_speech)
        except Stop as stop:
            is_beside = tracker.last_place and tracker.last_place.is_near(self._target, TOUCH_PIXELS)
            if stop.result.cause != "text_appeared" or not is_beside:
                raise
        tracker.expect_words(self._target)
        return read_speech()

    def _approach(self, read_speech: Callable[[], Result]) -> Result:
        traveller, session = self._traveller, self._traveller.session
        for _ in range(MAX_APPROACHES):
            journeys = (Journey(traveller, self._beside(reach), self._target.distance) for reach in REACHES)
            result = next(filter(None, (journey.run() for journey in journeys)), None)
            if result is None:
                break
            if not result.done:
                return result
            here = traveller.walker.locate()
            direction, written = self._facing(here), session.seen.text
            traveller.walker.walk(direction, max(1, self._target.along(direction, here) - TILE), firmly=True)
            if not shows_text(session.seen):
                session.tap(Button.A)
            has_cut = self._await_answer()
            if shows_text(session.seen):
                traveller.tracker.expect_words(self._target)
                return read_speech()
            if sum(map(str.isalpha, "".join(set(session.seen.text) - set(written)))) >= MIN_ANSWER_LETTERS:
                return Result("interrupted", UNBOXED, cause="text_appeared")
            if has_cut:
                return Result("interrupted", ANSWERED_BY_CUT, cause="cut")
            self._silent.append(here)
        return Result("no_effect", NO_ANSWER, cause="nothing_there") if self._silent else _no_way()

    def _await_answer(self) -> bool:
        """Wait for text, and longer if the picture cuts. Return whether it did."""
        session, tracker = self._traveller.session, self._traveller.tracker
        frames = ANSWER_FRAMES + tracker.memory.gait.delay_frames
        session.wait_until(lambda seen: shows_text(seen) or tracker.view.movement == "cut", frames)
        if has_cut := tracker.view.movement == "cut":
            session.wait_until(shows_text, 2 * SCRIPT_FRAMES)
        return has_cut

    def _follow(self) -> Spot:
        """Return where the target is now."""
        if self._kind is not None and (found := thing_at(self._traveller, self._target, FOLLOW_PIXELS, self._kind)):
            if not found[1].is_near(self._target, TILE):
                self._silent.clear()
            self._target = found[1]
        return self._target

    def _beside(self, reach: int) -> Callable[[Chart], Mask | None]:
        def goal(chart: Chart) -> Mask | None:
            target = self._follow()
            sides = (target.toward(direction, reach) for direction in STEPS)
            return chart.near(sides, 0) & ~chart.near(self._silent, TILE // 2) if chart.area == target.area else None

        return goal

    def _facing(self, here: Spot) -> Direction:
        target = self._follow()
        return max(STEPS, key=lambda direction: target.along(direction, here))


def _no_way() -> Result:
    return Result("blocked", NO_WAY, cause="no_route")
