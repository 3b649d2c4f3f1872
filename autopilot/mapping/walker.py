"""Walks the player of a game with no pack in a straight line, and stops on a place in spite of the lag."""

from contextlib import nullcontext
from itertools import cycle
from typing import Any

from autopilot.disclosure import Observed
from autopilot.mapping.places import TILE, Spot
from autopilot.mapping.strokes import STALL_FRAMES, Stroke
from autopilot.mapping.tracker import WalkTracker, shows_text
from autopilot.result import Stop
from autopilot.session import LOOK_EVERY_FRAMES, Session
from hal.buttons import Button
from vision.observation import Direction

MIN_HOLD_FRAMES = 2  # some games read the pad only every other frame
SIGHT_TIMEOUT_FRAMES = 240  # longer than the fades of a door
SINK_FRAMES = 40  # in which even a player who floats comes down a tile
MAX_REST_FRAMES = 180  # for which the player may go on moving after a release
# There and back, for times that are no whole number of steps, so that a grid shows. Down comes first and goes
# furthest, since a player who has just come out of a house has its door above them.
TRIALS: tuple[tuple[Direction, int], ...] = (
    ("down", 27), ("left", 27), ("left", 21), ("right", 27), ("right", 21), ("up", 19), ("right", 27), ("left", 27),
)  # fmt: skip
MAX_TRIALS, MAX_BLIND_TRIALS = 24, 8  # in all, and in a row with no player in sight
TEXT = Observed("Text came up on the way. Answer any choice, and repeat the call to go on.")
MENU = Observed("A menu is open. Choose from it or close it, and then repeat the call.")
NO_PLAYER = Observed("No player can be found on this screen. Look at it, and use the buttons.")
JOINED = (
    "Area {area} has turned out to be a part of area {into}. To go on to a place that was seen in area {area}, give"
    " that number as target_map_id."
)
SIDE_VIEW = Observed("This game is seen from the side, where gbrig cannot plan a walk. Use the buttons or a script.")
ONLY_SIDEWAYS = Observed(
    "Up and down never moved the player, so this game seems to be seen from the side. Use buttons."
)


class Walker:
    """Makes straight walks, each from rest to rest. `holding` is a button to keep down meanwhile, such as a shield."""

    def __init__(self, session: Session[Any], tracker: WalkTracker, holding: Button | None = None) -> None:
        self.session, self.tracker = session, tracker
        self._holding = (holding,) if holding else ()
        self._trials = cycle(TRIALS)  # after a speech they go on, or the same one would set it off again
        self._has_climbed, self._joins = False, len(tracker.memory.atlas.joins)

    def locate(self) -> Spot:
        """Return where the player is, pressing directions if that or the gait is unknown. Raises Stop if it fails."""
        self._await_rest()
        tracker = self.tracker
        if tracker.last_place:  # a player who was never found needs presses, not time
            self.session.wait_until(lambda seen: tracker.here or shows_text(seen), SIGHT_TIMEOUT_FRAMES)
        self._check_screen()
        blind_trials = 0
        for _ in range(MAX_TRIALS):
            blind_trials = 0 if tracker.here else blind_trials + 1
            if tracker.memory.gait.is_known if tracker.here else blind_trials > MAX_BLIND_TRIALS:
                break
            direction, frames = next(self._trials)
            listened_from = tracker.listens_from
            self.session.tap(Button(direction), frames)
            self.session.wait(tracker.memory.gait.delay_frames)
            self._await_rest()
            self._check_screen()
            self._check_for_gravity()
            if tracker.listens_from != listened_from:  # the picture has cut, and may only now show a player
                blind_trials = 0
        if not tracker.here:
            raise Stop("interrupted", NO_PLAYER, cause="lost")
        return tracker.here

    def walk(self, direction: Direction, pixels: int, *, firmly: bool = False) -> Stroke | None:
        """Walk that far, and return the stroke once the player rests. It ends early at a bump, text, flip or cut.

        `firmly` holds the button long enough to tell a wall from a turn on the spot, even if that goes too far.
        """
        session, tracker, gait = self.session, self.tracker, self.tracker.memory.gait
        session.wait(max(session.keypad.gap_frames, tracker.listens_from - session.now))
        earlier, tracker.aim = tracker.last_stroke, pixels
        pixels -= (gait.grid or 0) // 2  # a step that has begun is finished by the game
        session.hold(Button(direction), *self._holding)
        shortest = max(STALL_FRAMES + 1 if firmly else MIN_HOLD_FRAMES, session.link.shortest_press_frames or 0)
        release_at = session.now + max(shortest, round(pixels / gait.speed))
        while session.now < release_at and session.keypad.held:
            is_due = release_at - session.now <= 2 * LOOK_EVERY_FRAMES
            with session.releasing_by(release_at) if is_due else nullcontext():
                session.step(min(LOOK_EVERY_FRAMES, release_at - session.state.now))
            stroke = tracker.stroke
            if stroke is None or stroke.stopped_by or not stroke.is_plain:
                break
            if stroke.first_move and stroke.moved_at == session.state.now:
                release_at = stroke.moved_at + round((pixels - stroke.pixels) / gait.speed) - gait.delay_frames
        session.keypad.release()
        self._await_rest()
        tracker.aim = None
        if tracker.last_stroke is earlier:
            return None
        self._check_for_gravity()
        return tracker.last_stroke

    def refuse_if_level(self) -> None:
        """After a walk that found no way, raise Stop if up and down have never moved the player, as in a side view."""
        if self.tracker.view.perspective is None and not self._has_climbed:
            raise Stop("blocked", ONLY_SIDEWAYS, cause="side_view")

    def _check_for_gravity(self) -> None:
        """While the view is in doubt, watch a player who has gone up, and raise Stop if they sink back."""
        tracker, stroke = self.tracker, self.tracker.last_stroke
        if not stroke or stroke.direction not in ("up", "down") or stroke.pixels < TILE:
            return
        self._has_climbed = True
        if stroke.direction == "up" and stroke.is_plain and tracker.view.perspective is None:
            self.session.wait(SINK_FRAMES)
            if tracker.here and tracker.here.area == stroke.end.area and tracker.here.y - stroke.end.y >= TILE:
                raise Stop("blocked", SIDE_VIEW, cause="side_view")

    def _await_rest(self) -> None:
        tracker = self.tracker
        self.session.wait_until(lambda _: not tracker.stroke and tracker.view.movement != "flip", MAX_REST_FRAMES)

    def _check_screen(self) -> None:
        """Raise Stop unless a walk can be made on this screen."""
        seen = self.session.seen
        self.session.await_signal()
        if seen.menu:
            raise Stop("interrupted", MENU, cause="question")
        if shows_text(seen):
            raise Stop("interrupted", TEXT, cause="text_appeared")
        for join in self.tracker.memory.atlas.joins[self._joins :]:
            raise Stop("interrupted", Observed(JOINED.format(**join._asdict())), cause="cut")
        if self.tracker.view.perspective == "side":
            raise Stop("blocked", SIDE_VIEW, cause="side_view")
