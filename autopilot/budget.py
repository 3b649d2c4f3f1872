"""Decides when an action must stop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from autopilot.result import Stop
from hal.interface import Clock

Checkpoint = Callable[[], None]  # called often during a call; raises if the call was cancelled


class Budget:
    """Stops the present action at its deadline, when its call is cancelled, or when an operator says so."""

    def __init__(self, clock: Clock) -> None:
        self.restraint: str | None = None  # while set, every action is interrupted with this reason; any thread sets it
        self.queued_frames = 0  # for which the present action waited for its turn
        self._clock = clock
        self._deadline: int | None = None
        self._checkpoint: Checkpoint = lambda: None

    @property
    def in_action(self) -> bool:
        """Whether an action is running."""
        return self._deadline is not None

    @contextmanager
    def limiting(self, frames: int, checkpoint: Checkpoint) -> Iterator[None]:
        """Run the block as an action that may take that many frames. `checkpoint` raises if it is cancelled."""
        self._deadline, self._checkpoint = self._clock.frame + frames, checkpoint
        try:
            yield
        finally:
            self._deadline, self._checkpoint = None, lambda: None

    def allow(self, frames: int) -> None:
        """Extend the deadline to at least that many frames from now, for a step that must not be cut short."""
        if self._deadline is not None:
            self._deadline = max(self._deadline, self._clock.frame + frames)

    def check_restraint(self) -> None:
        """Raise Stop, which ends the action, if an operator has paused, stopped or taken over play."""
        if self.restraint:
            raise Stop("interrupted", self.restraint, cause="restrained")

    def check(self) -> None:
        """Raise if the action has been cancelled, is held by an operator, or has passed its deadline."""
        self._checkpoint()
        self.check_restraint()
        if self._deadline is not None and self._clock.frame >= self._deadline:
            raise Stop("timeout", "This call has used its time. Repeat it to go on.", cause="out_of_time")
