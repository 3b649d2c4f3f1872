"""Walks several squares without stopping, although the picture comes late.

The game reads the pad between steps, so to turn or stop on a square the pad must change during the step onto it. The
walker works out from the scrolling when that step will be half done on the console, and changes the pad then.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from autopilot.session import TAP_FRAMES
from hal.buttons import Button
from pokemon.navigation.state import LOOK_FRAMES, STALL_FRAMES
from pokemon.observation import Direction, Observation, Place
from pokemon.session import PokemonSession
from pokemon.world.chart import STEP_FRAMES, MapMove, chart
from pokemon.world.view import possible_spots, sprites, standing

SQUARE_PIXELS = 16
PICK_UP_FRAMES = 2  # from a press to the game's reading of it
PAD_IGNORED_FRAMES = 30  # after the map is redrawn
MAX_TURN_DELAY_FRAMES = 2  # after it was due: any later, and a bicycle would go a square too far
MAX_JITTER_FRAMES = 5  # beyond the lag, through jitter and lost frames
WARP_TIMEOUT_FRAMES = 90  # a door, a pad or a hole can show nothing new for this long
MAX_RIDE_FRAMES = 900  # on spinners


def delay_frames(session: PokemonSession) -> int:
    """Return the estimated frames from a press until its step shows on screen."""
    return round(session.navigation.pace.frames(session.lag.frames))


class PlannedStep(NamedTuple):
    """One square's worth of a planned walk, with its direction and duration.

    A ledge jump, or a move through an exit mat, takes two of these.
    """

    start: Place
    direction: Direction
    frames: float
    move: int  # the index of the move that it is part of


def rest(session: PokemonSession) -> None:
    """Release the pad or, on a slope where the bicycle would roll, hold B to brake."""
    spots = possible_spots(session.seen)
    if spots and session.seen.scene == "overworld" and session.facts.maps[spots[0].map_id].slope:
        session.hold(Button.B)
    else:
        session.keypad.release()


def nudge(session: PokemonSession, button: Button, frames: int | None = None) -> None:
    """Tap a button and then stand still. On a slope it goes straight from the brake to the button and back."""
    if Button.B in session.keypad.held:
        session.hold(button)
        session.wait(frames or TAP_FRAMES)
    else:
        session.tap(button, frames)
    rest(session)


def await_controls(session: PokemonSession) -> None:
    """Wait until the game reads the pad again, which it does not for a moment after redrawing the map."""
    lag_frames = delay_frames(session) if session.lag.measured else 0
    session.wait(session.map_tracker.entered_at + PAD_IGNORED_FRAMES - lag_frames - session.now)


class Walk:
    """Walks a series of moves without stopping.

    `risky(spot, direction)` says if a stray step could not be taken back.
    """

    def __init__(
        self, session: PokemonSession, moves: Sequence[MapMove], risky: Callable[[Place, Direction], bool]
    ) -> None:
        self._session, self._moves, self._risky = session, moves, risky
        self._delay = delay_frames(session)
        self._strides = [stride for index, move in enumerate(moves) for stride in self._split(move, index)]
        turns = session.seen.player and session.seen.player.facing != moves[0].direction
        self._starts = [float(session.facts.release.travel.turn_frames if turns else 0)]  # frames before each stride
        for stride in self._strides:
            self._starts.append(self._starts[-1] + stride.frames)
        self._end = len(self._strides)  # where to stop, brought forward if something is in the way
        self._progress = 0.0  # in strides, as last seen
        self._began = self._moved_at = session.now
        self._seen_beginnings = deque[float](maxlen=3)  # when the walk began on screen, going by each recent look
        self._from_rest = standing(session.seen)

    def run(self) -> int:
        """Walk the moves, and return how many were made."""
        session, held = self._session, 0
        await_controls(session)
        # Turning back, the player is held up by a follower for longer than a step takes, unless B is down.
        past_follower = [Button.B] if session.facts.release.sprites.follower is not None else []
        session.hold(Button(self._strides[0].direction), *past_follower)
        self._began = self._moved_at = session.now
        while held < self._end:
            turn = self._next_turn(held)
            wait = round(self._due(turn) - session.now)
            if not session.keypad.held:  # a slow look outlasted the turn, and the player has stopped there
                held = self._end = turn
            elif wait > 0:
                with session.releasing_by(session.now + wait + MAX_TURN_DELAY_FRAMES):
                    seen = session.step(min(wait, LOOK_FRAMES))
                if not self._follow(seen):
                    self._end = len(self._strides) if self._progress >= len(self._strides) else 0
                    break
                self._stop_short_of_people(held)
            elif turn < self._end and self._safe_to_turn(turn):
                held = turn
                session.hold(Button(self._strides[turn].direction))
            else:
                held = self._end = turn
        return self._come_to_rest()

    def _split(self, move: MapMove, index: int) -> list[PlannedStep]:
        """Return the one or two squares that a move covers, each with the frames that it takes."""
        facts, player = self._session.facts, self._session.seen.player
        there, travel = chart(facts, move.start.map_id), facts.release.travel
        frames, uphill = travel.step_frames, there.map.slope and move.direction != "down"
        if (player and player.riding == "bicycle" and not uphill) or move.start.square in there.ice:
            frames /= 2
        if move.kind == "jump":
            frames = travel.jump_frames
        if index and self._moves[index - 1].start.map_id != move.start.map_id:
            frames += travel.new_map_frames
        first = PlannedStep(move.start, move.direction, frames, index)
        second = first._replace(start=move.start.toward(move.direction))
        return [first, second] if move.kind in ("jump", "mat") else [first]

    def _next_turn(self, held: int) -> int:
        direction = self._strides[held].direction
        return next((n for n in range(held, self._end) if self._strides[n].direction != direction), self._end)

    def _walked(self, progress: float) -> float:
        """Return how many frames it takes to walk the first `progress` squares of this walk.

        `progress` may be fractional.
        """
        whole = min(int(progress), len(self._strides) - 1)
        return self._starts[whole] + (progress - whole) * self._strides[whole].frames

    def _due(self, turn: int) -> float:
        """Return the frame at which to press the direction for step number `turn` of the walk.

        That is when the console is halfway through the step before.
        """
        aim = self._walked(turn - 0.5) + PICK_UP_FRAMES
        if not self._progress:
            return self._began + aim
        # A picture can be late but never early, so trust the earliest recent one, unless the walk was held up.
        began = max(min(self._seen_beginnings), self._seen_beginnings[-1] - MAX_JITTER_FRAMES)
        return began + aim - self._delay

    def _safe_to_turn(self, turn: int) -> bool:
        """Return whether it is safe to press the direction of step `turn` now, although the picture lags.

        It is if turning too early, on any step that has not shown yet, could be taken back.
        """
        unseen = self._strides[int(self._progress) + (self._progress % 1 > 0) : turn]
        return not any(self._risky(stride.start, self._strides[turn].direction) for stride in unseen)

    def _follow(self, seen: Observation) -> bool:
        """Update the walk's progress from an observation. Return False once the walk has finished or failed."""
        if seen.scene in ("dialogue", "menu", "battle", "title"):
            return False
        looked_at = self._session.state.now
        spots = possible_spots(seen) if seen.scene == "overworld" else []
        if spots:
            progress = self._locate(seen, spots)
            if progress is None:
                return False
            if progress > self._progress:
                if not self._progress and self._from_rest:
                    self._session.navigation.pace.note(looked_at - self._began - self._walked(progress))
                    self._delay = delay_frames(self._session)
                self._progress, self._moved_at = progress, looked_at
                self._seen_beginnings.append(looked_at - self._walked(progress))
        timeout = STALL_FRAMES + (LOOK_FRAMES if self._progress else self._delay + STALL_FRAMES)
        return looked_at - self._moved_at <= timeout

    def _locate(self, seen: Observation, spots: list[Place]) -> float | None:
        """Return the strides done, or None if the player is off the route.

        Where repeating scenery fits several strides, the first that is not behind the known progress is taken.
        """
        stride = seen.player.stride if seen.player else None
        fraction, behind = stride.pixels / SQUARE_PIXELS if stride else 0, None
        for index in range(int(self._progress), len(self._strides)):
            expected = self._strides[index]
            if expected.start in spots and (not stride or stride.direction == expected.direction):
                if index + fraction >= self._progress:
                    return index + fraction
                behind = self._progress
        last = self._moves[-1]
        return len(self._strides) if last.over in spots or last.end in spots else behind

    def _stop_short_of_people(self, held: int) -> None:
        """End the walk early if somebody stands on one of the next few squares."""
        seen, at = self._session.seen, min(int(self._progress), len(self._strides) - 1)
        if not seen.npcs or self._strides[at].start not in possible_spots(seen):
            return
        here = self._strides[at].start
        taken = sprites(seen, here)
        for index in range(max(at, held) + 1, min(at + 5, self._end)):
            ahead = self._strides[index].start.toward(self._strides[index].direction)
            if ahead.map_id == here.map_id and ahead.square in taken:
                if self._due(index) <= self._session.now + LOOK_FRAMES:
                    self._end = index
                return

    def _come_to_rest(self) -> int:
        """Release the pad, wait until the player stands still, and return how many moves were made."""
        session = self._session
        rest(session)
        made = self._strides[self._end - 1].move + 1 if self._end else 0
        last = self._moves[made - 1] if made else None
        carried = bool(last and last.end != last.over) or (last is not None and last.kind == "leave")
        sure_at = session.now + self._delay + STEP_FRAMES * 0.75
        deadline = session.now + MAX_RIDE_FRAMES
        if carried:
            session.budget.allow(WARP_TIMEOUT_FRAMES)
        while session.now < deadline:
            seen = session.step(LOOK_FRAMES // 2)
            self._follow(seen)  # a step that began late still counts
            if seen.scene in ("dialogue", "menu", "battle", "title"):
                break
            if session.state.now >= sure_at and standing(seen):
                if last and last.end in possible_spots(seen):
                    return made
                if session.screen.still_frames >= (WARP_TIMEOUT_FRAMES if carried else STALL_FRAMES):
                    break
            if seen.scene == "overworld":
                rest(session)
        if self._progress >= len(self._strides) and self._moves[-1].kind in ("step", "jump"):
            return len(self._moves)
        return self._strides[min(int(self._progress), len(self._strides) - 1)].move
