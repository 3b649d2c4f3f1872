"""Decides when an action must stop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from autopilot.result import Stop
from hal.interface import Clock


class Budget:
    """Stops the present action at its deadline, when its call is cancelled, or when an operator says so."""

    def __init__(self, clock: Clock) -> None:
        self.restraint: str | None = None  # while set, every action is interrupted with this reason; any thread sets it
        self.queued_frames = 0  # for which the present action waited for its turn
        self._clock = clock
        self._deadline: int | None = None
        self._checkpoint: Callable[[], None] = lambda: None

    @property
    def in_action(self) -> bool:
        return self._deadline is not None

    @contextmanager
    def limiting(self, frames: int, checkpoint: Callable[[], None]) -> Iterator[None]:
        """Give the block that many frames. `checkpoint` is called often, and raises if the call was cancelled."""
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
        """Raise Stop if an operator holds play."""
        if self.restraint:
            raise Stop("interrupted", self.restraint, cause="restrained")

    def check(self) -> None:
        """Raise if the action may not go on."""
        self._checkpoint()
        self.check_restraint()
        if self._deadline is not None and self._clock.frame >= self._deadline:
            raise Stop("timeout", "This call has used its time. Repeat it to go on.", cause="out_of_time")
