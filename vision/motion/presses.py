"""Judges whether a sprite's movements answer our presses of the direction pad. Weights were chosen by trial."""

from collections import deque
from dataclasses import dataclass

from vision.motion.view import Perspective, Point, distance
from vision.observation import Direction

STRIDE_PIXELS = 4  # more than a change of pose moves a sprite's centre
ANSWER_FRAMES = 24  # beyond the lag, to turn and cover a stride
COAST_FRAMES = 20  # beyond the lag, to finish a step after the release
PAUSE_FRAMES = 16  # between two strides, after which the second begins a new walk
MIN_SCORE, MAX_SCORE = -2.0, 4.0


@dataclass(slots=True, eq=False)
class Press:
    """One press of a direction, by the clock's frames."""

    direction: Direction
    began: int
    ended: int | None = None


class PressLog:
    """The latest presses of the direction pad. `lag` is the most frames that a press can take to show."""

    def __init__(self) -> None:
        self.lag = 0
        self._presses: deque[Press] = deque(maxlen=32)
        self._held: dict[Direction, Press] = {}

    def hold(self, directions: frozenset[Direction], frame: int) -> None:
        """Record that exactly these directions are held from this frame on."""
        for direction in self._held.keys() - directions:
            self._held.pop(direction).ended = frame
        for direction in sorted(directions - self._held.keys()):
            self._held[direction] = Press(direction, frame)
            self._presses.append(self._held[direction])

    def is_idle(self, frame: int) -> bool:
        """Say whether every press has had time to show, and nothing is held."""
        return not self._held and (not self._presses or frame > (self._presses[-1].ended or 0) + min(self.lag, 8))

    def cause(self, direction: Direction, frame: int) -> Press | None:
        """Return the latest press that can explain a movement which is seen at this frame."""
        for press in reversed(self._presses):
            if press.direction == direction and press.began < frame:
                return press if press.ended is None or frame <= press.ended + self.lag + COAST_FRAMES else None
        return None


@dataclass(frozen=True, slots=True)
class Stride:
    """A few pixels of movement, with the press that explains it. It `answers` a press if it began soon after it."""

    direction: Direction
    press: Press | None
    answers: bool


class Obedience:
    """Scores one sprite: up when it sets off the way that was just pressed, and down when it moves unbidden."""

    def __init__(self, place: Point) -> None:
        self.score, self.strides = 0.0, 0
        self.answered: Press | None = None
        self.answered_at = 0
        self.ways: set[Direction] = set()  # in which it has answered
        self._anchor = place
        self._last: tuple[Direction | None, int] = None, 0

    def follow(self, place: Point, frame: int, presses: PressLog, *, is_followed: bool = False) -> Stride | None:
        """Take in the sprite's place, and return the stride that it completes. `is_followed`: the camera went along."""
        if distance(place, self._anchor) < STRIDE_PIXELS:
            return None
        right, down = place[0] - self._anchor[0], place[1] - self._anchor[1]
        across: Direction = "right" if right > 0 else "left"
        direction: Direction = across if abs(right) >= abs(down) else "down" if down > 0 else "up"
        press = presses.cause(direction, frame)
        sets_off = self._last[0] != direction or frame - self._last[1] > PAUSE_FRAMES
        is_new = press is not None and press is not self.answered
        answers = bool(press and is_new and sets_off and frame - press.began <= presses.lag + ANSWER_FRAMES)
        if answers:
            self.answered, self.answered_at, change = press, frame, 1.0
            self.ways.add(direction)
        elif press:
            change = 0 if is_new else 0.3 if is_followed else 0.12
        else:
            change = -0.5 if direction == across else -0.2  # a player can jump and fall
        self.score = min(max(self.score + change, MIN_SCORE), MAX_SCORE)
        self._anchor, self._last, self.strides = place, (direction, frame), self.strides + 1
        return Stride(direction, press, answers)


class PerspectiveVote:
    """Tells a game seen from above, where the player walks up and down and stays there, from one seen from the side."""

    _LIMIT, _SURE = 8, 2

    def __init__(self) -> None:
        self.votes = 0  # above 0 for a view from above
        self._fallen = 0

    @property
    def perspective(self) -> Perspective | None:
        return "above" if self.votes >= self._SURE else "side" if self.votes <= -self._SURE else None

    def count(self, stride: Stride) -> None:
        """Take in a stride of the player's."""
        self._fallen = self._fallen + 1 if stride.direction == "down" and not stride.press else 0
        if stride.answers and stride.direction in ("up", "down"):
            self.votes = min(self.votes + 1, self._LIMIT)
        elif self._fallen == 3:
            self.votes = max(self.votes - 2, -self._LIMIT)
