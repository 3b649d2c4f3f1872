"""Measures how long a press takes to show, from the presses of ordinary play."""

from collections import deque

MAX_LAG_FRAMES = 36  # half a second of capture lag, and the game's own answer
LATEST_ANSWER_FRAMES = MAX_LAG_FRAMES + 8
STILL_FRAMES = 8  # for which the screen must have been unchanged, for a press to be timed
SAMPLES = 15
ALIKE_FRAMES = 2  # two timings this close agree
GAME_ANSWER_FRAMES = 3  # of the lag: a game reads the pad, and then draws


class LagMeter:
    """Estimates the lag from a press to the change on screen. `known_frames` is an earlier measurement."""

    def __init__(self, known_frames: int | None = None, still_frames: int = STILL_FRAMES) -> None:
        self._known_frames, self._still_frames = known_frames, still_frames
        self._samples: deque[int] = deque(maxlen=SAMPLES)
        self._changed_at = 0
        self._in_flight: deque[int] = deque()  # when each press was made that has not shown yet
        self._clean = False  # the newest press can be timed

    @property
    def measured(self) -> bool:
        """Whether enough presses have been timed for `frames` to be a measurement."""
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
        """The best estimate of the capture's lag alone, without the game's own delay, or None if it is unknown.

        One timed press is not enough: the game may have been slow to answer it.
        """
        if self.measured or self._known_frames is not None:
            return max(0, self.frames - GAME_ANSWER_FRAMES)
        alike = len(self._samples) == 2 and abs(self._samples[0] - self._samples[1]) <= ALIKE_FRAMES
        return max(0, min(self._samples) - GAME_ANSWER_FRAMES) if alike else None

    def pressed(self, frame: int, *, game_is_waiting: bool) -> None:
        """Record a press. It is timed only if the game was waiting, on a still screen, with no other press pending."""
        self._forget_unanswered(frame)
        self._clean = game_is_waiting and not self._in_flight and frame - self._changed_at >= self._still_frames
        self._in_flight.append(frame)

    def changed(self, frame: int) -> None:
        """Record a change on screen, and take it as the answer to the oldest press that has not shown yet."""
        self._forget_unanswered(frame)
        if self._in_flight:
            pressed_at = self._in_flight.popleft()
            if self._clean:
                self._samples.append(frame - pressed_at)
        self._changed_at = frame

    def _forget_unanswered(self, frame: int) -> None:
        """Drop presses that are too old to be the cause of a change now."""
        while self._in_flight and frame - self._in_flight[0] > LATEST_ANSWER_FRAMES:
            self._in_flight.popleft()
