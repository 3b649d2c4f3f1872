"""Follows a surfer while the open sea is one flat colour, as it is for 24 frames in 90 in Generation II.

Nothing then shows the scroll, but the sprite's pose does. So every way in which the game could have moved the player is
played through, and those are kept that would have shown the poses that were seen. The timings are those of the game's
step, turn and stand actions.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pokemon.facts import GameFacts
from pokemon.vision.motion import SQUARE, Position, at_rest, offset_of
from pokemon.vision.sprites import Likeness
from vision.observation import STEPS, Direction
from vision.tiles import Offset

TICK_FRAMES = TICK_PIXELS = 2  # the game moves sprites on every other frame
STEP_TICKS, TURN_TICKS = SQUARE // TICK_PIXELS, 4
CYCLE = 8  # ticks of walking: the first half shows the standing pose, and the second the walking pose
MAX_UNSEEN_FRAMES = 32  # between two looks, after which nearly anything may have happened
MAX_JITTER_FRAMES = 3  # by which a picture's time may be off
_POSE_FRAMES = CYCLE // 2 * TICK_FRAMES
_TURN_PHASE = 3  # of the cycle, at a turn's first tick

Action = Literal["stand", "turn", "step", "bump", "challenged"]


class _Gait(NamedTuple):
    """One state that the game may have the player in."""

    path: tuple[Direction, ...]  # the whole steps since the sea went flat
    facing: Direction
    action: Action
    ticks: int  # into a turn or a step
    phase: int  # of the walking cycle

    @property
    def pixels(self) -> int:
        return self.ticks % STEP_TICKS * TICK_PIXELS if self.action == "step" else 0

    def shows(self, player: Likeness) -> bool:
        is_walking = self.phase >= CYCLE // 2
        return player.facing in (None, self.facing) and (self.action == "bump" or player.walking == is_walking)


class _Guess(NamedTuple):
    """A gait, and how well it keeps time with the pictures."""

    gait: _Gait
    lag: int = 0  # the frames by which it is behind the last picture
    jitter: int = 1  # the most that it has been out, either way. One frame is always allowed, as a tick has two


@dataclass
class Drift:
    """The squares on which the player was last placed, and all that it may have done since."""

    facts: GameFacts
    squares: list[Position]
    guesses: set[_Guess]
    idle_frames: int = 0  # since the walking pose was seen
    unseen_frames: int = 0  # since the player was
    blocked: Collection[Direction] = ()  # the sides with somebody next to the player, when the sea was last flat

    @classmethod
    def starting_at(
        cls, facts: GameFacts, positions: Sequence[Position], player: Likeness, *, moving: bool
    ) -> "Drift | None":
        """Start from these positions. Return None unless all are at the same point of the same step."""
        if len({position[3:] for position in positions}) != 1:
            return None
        direction, pixels = positions[0][3:]
        if not (facing := direction or player.facing):
            return None
        doings: list[tuple[Action, int]] = [("step", pixels // TICK_PIXELS or STEP_TICKS)] if pixels or moving else []
        doings += [] if pixels else [("stand", 0), ("bump", 0)]
        gaits = [_Gait((), facing, *doing, phase) for doing in doings for phase in range(CYCLE)]
        if not pixels:
            gaits += [_Gait((), facing, "turn", n, _TURN_PHASE - 1 + n) for n in range(1, TURN_TICKS + 1)]
        squares = [Position(*position[:3]) for position in positions]
        idle_frames = 0 if moving else _POSE_FRAMES + 1
        return cls(facts, squares, {_Guess(gait) for gait in gaits if gait.shows(player)}, idle_frames)

    @property
    def positions(self) -> list[Position]:
        """Where the player may be. None are left if the poses made no sense."""
        return list({end for gait in self._likeliest for end in self._ends(gait)})

    @property
    def reckoned(self) -> list[Position]:
        """The same squares, each with one guess at the step under way: a walk goes on until it is seen to stop."""
        gaits = sorted(self._likeliest, key=lambda gait: (gait.pixels, gait.facing))
        if len({gait.path for gait in gaits}) != 1:
            return self.positions
        return self._ends(gaits[-1] if self.idle_frames <= _POSE_FRAMES else gaits[0])

    @property
    def is_ambiguous(self) -> bool:
        """Whether the player may be at more than one point of a step."""
        return len({gait.pixels for gait in self._likeliest}) > 1

    @property
    def _likeliest(self) -> set[_Gait]:
        """The gaits that ask for the least jitter in the pictures' times."""
        least = min((guess.jitter for guess in self.guesses), default=0)
        return {guess.gait for guess in self.guesses if guess.jitter == least}

    def advance(self, frames: int, player: Likeness | None) -> None:
        """Let some frames pass, after which the player looks like this, or is hidden."""
        if not player:
            self.unseen_frames += frames
            return
        if self.unseen_frames > MAX_UNSEEN_FRAMES:  # by a fade or a battle, during which nobody moves
            self.halt()
        frames, self.unseen_frames = frames + self.unseen_frames, 0
        self.idle_frames = 0 if player.walking else self.idle_frames + frames
        due = {_Guess(gait, lag + frames, jitter) for gait, lag, jitter in self.guesses if frames <= MAX_UNSEEN_FRAMES}
        self.guesses = {guess for guess in _caught_up(due, self.blocked) if guess.gait.shows(player)}

    def halt(self) -> None:
        """Take in that a text box, a menu or a battle has begun, which happens only between steps."""
        ends = {(gait.path, gait.facing) for gait in self._likeliest if not gait.pixels}
        ends = ends or {((*gait.path, gait.facing), gait.facing) for gait in self._likeliest}
        self.guesses = {_Guess(_Gait(*end, "stand", 0, phase)) for end in ends for phase in range(CYCLE)}
        self.idle_frames, self.unseen_frames = _POSE_FRAMES + 1, 0

    def sighted(self, offset: Offset) -> "Drift":
        """Return what is left, now that the tiles show at this offset."""
        fitting = {guess for guess in self.guesses if offset_of(guess.gait.facing, guess.gait.pixels) == offset}
        return replace(self, guesses=fitting)

    def _ends(self, gait: _Gait) -> list[Position]:
        squares = self.squares
        for step in gait.path:
            squares = list(filter(None, (at_rest(self.facts, square._replace(direction=step)) for square in squares)))
        direction = gait.facing if gait.pixels else None
        return [square._replace(direction=direction, pixels=gait.pixels) for square in squares]


def _caught_up(guesses: set[_Guess], blocked: Collection[Direction]) -> Iterator[_Guess]:
    """Play guesses on, and yield each state that they pass at about the picture's time."""
    while guesses:
        for gait, lag, jitter in guesses:
            # Half of a person's sprite is beside the player's only once a step towards it is half done.
            if abs(lag) <= MAX_JITTER_FRAMES and not (gait.facing in blocked and 0 < gait.pixels < SQUARE // 2):
                yield _Guess(gait, lag, max(jitter, abs(lag)))
        going = (guess for guess in guesses if guess.lag - TICK_FRAMES >= -MAX_JITTER_FRAMES)
        guesses = {
            _Guess(then, lag - TICK_FRAMES, jitter) for gait, lag, jitter in going for then in _next(gait, blocked)
        }


def _next(gait: _Gait, blocked: Collection[Direction]) -> Iterator[_Gait]:
    """Yield each state that can follow this one after a tick, whatever is pressed."""
    path, facing, action, ticks, phase = gait
    onward = (phase + 1) % CYCLE
    if action == "challenged":  # a speech follows
        yield gait
    elif action == "turn" and ticks < TURN_TICKS:  # the new facing shows from its second tick
        ways = STEPS.keys() - {facing} if ticks == 1 else [facing]
        yield from (_Gait(path, way, action, ticks + 1, onward) for way in ways)
    elif action == "step" and ticks < STEP_TICKS:
        yield _Gait((*path, facing) if ticks + 1 == STEP_TICKS else path, facing, action, ticks + 1, onward)
    else:
        yield _Gait(path, facing, "stand", 0, onward if phase >= CYCLE // 2 else phase)
        is_still = action in ("stand", "bump")  # only then does a new direction begin with a turn on the spot
        if is_still:
            yield _Gait(path, facing, "turn", 1, _TURN_PHASE)
            # A trainer who has seen the player turns them, with no walking pose.
            yield from (_Gait(path, way, "challenged", 0, 0) for way in STEPS.keys() - {facing})
        for way in [facing] if is_still else STEPS:
            yield _Gait(path, way, "step", 1, onward)
            if way in blocked:  # a bump has a slower cycle of its own, which leaves the phase unknown
                yield from (_Gait(path, way, "bump", 0, any_phase) for any_phase in range(CYCLE))
