"""How long a press takes to show, learnt from the presses of ordinary play."""

from collections import deque

MAX_LAG_FRAMES = 36  # half a second of capture lag, and the game's own answer
LATEST_ANSWER_FRAMES = MAX_LAG_FRAMES + 8
STILL_FRAMES = 8
SAMPLES = 15
ALIKE_FRAMES = 2
GAME_ANSWER_FRAMES = 3  # of the lag: a game reads the pad, and then draws


class LagMeter:
    def __init__(self, known_frames: int | None = None) -> None:
        self._known_frames = known_frames
        self._samples: deque[int] = deque(maxlen=SAMPLES)
        self._changed_at = 0
        self._in_flight: deque[int] = deque()  # when each press was made that has not shown yet
        self._clean = False

    @property
    def measured(self) -> bool:
        return len(self._samples) >= 3

    @property
    def frames(self) -> int:
        """The frames from a press until its effect is seen. It is an overestimate until it has been measured."""
        if self.measured:
            # Many answers come late because the game is busy, and a rare one early because it was not ours.
            return sorted(self._samples)[max(1, len(self._samples) // 4)]
        if self._known_frames is not None:
            return self._known_frames
        return min(max(self._samples), MAX_LAG_FRAMES) if len(self._samples) == 2 else MAX_LAG_FRAMES

    @property
    def capture_frames(self) -> int | None:
        """The rig's own share, as a best guess that errs neither way. None until there is evidence.

        One answer is none: the game may have been slow to give it.
        """
        if self.measured or self._known_frames is not None:
            return max(0, self.frames - GAME_ANSWER_FRAMES)
        alike = len(self._samples) == 2 and abs(self._samples[0] - self._samples[1]) <= ALIKE_FRAMES
        return max(0, min(self._samples) - GAME_ANSWER_FRAMES) if alike else None

    def pressed(self, frame: int, *, game_is_waiting: bool) -> None:
        self._forget_unanswered(frame)
        self._clean = game_is_waiting and not self._in_flight and frame - self._changed_at >= STILL_FRAMES
        self._in_flight.append(frame)

    def changed(self, frame: int) -> None:
        """A change answers only the oldest press: those after it have yet to show."""
        self._forget_unanswered(frame)
        if self._in_flight:
            pressed_at = self._in_flight.popleft()
            if self._clean:
                self._samples.append(frame - pressed_at)
        self._changed_at = frame

    def _forget_unanswered(self, frame: int) -> None:
        while self._in_flight and frame - self._in_flight[0] > LATEST_ANSWER_FRAMES:
            self._in_flight.popleft()
