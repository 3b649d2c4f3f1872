"""The bench's console: an emulator that runs at its own speed and keeps its recent pictures."""

import threading
from collections import deque

from hal.bench.faults import Faults
from hal.buttons import Button
from hal.frame import Pixels
from hal.sim.console import Console


class Machine:
    """Runs the emulator with timed presses and restarts. All times are frames of the HAL's clock."""

    def __init__(self, console: Console, faults: Faults, kept_frames: int) -> None:
        self.time = 0
        self.held = faults.miswire(frozenset())  # what the controller port reads now
        self._console, self._faults, self._kept_frames = console, faults, kept_frames
        self._applied = self.held
        self._changes: deque[tuple[int, frozenset[Button]]] = deque()
        self._restarts: set[int] = set()
        self._pictures = deque([console.picture], maxlen=kept_frames)
        self._lock = threading.Lock()

    def press(self, time: int, buttons: frozenset[Button]) -> None:
        """Queue a change of buttons for `time`, so that a press keeps its length even if the emulator runs late."""
        self.held = self._faults.miswire(buttons)
        self._changes.append((time, self.held))

    def restart_at(self, time: int) -> None:
        with self._lock:
            self._restarts.add(time)

    def picture_at(self, time: int) -> Pixels:
        with self._lock:
            return self._pictures[max(-len(self._pictures), min(0, time - self.time) - 1)]

    def run_until(self, end: int) -> None:
        """Run the console up to `end`, drawing only the last frames, which the capture device may still deliver."""
        with self._lock:
            while self.time < end:
                self._apply_what_is_due()
                unseen_until = end - self._kept_frames
                draw = self.time >= unseen_until
                next_change = self._changes[0][0] if self._changes else end
                stop = max(self.time + 1, min(unseen_until, next_change, *self._restarts))
                due = int(stop * self._faults.console_speed) - self._console.frame
                self._console.run(due, self._applied, draw=draw)
                if draw:
                    self._pictures.append(self._console.picture)
                self.time = stop

    def _apply_what_is_due(self) -> None:
        while self._changes and self._changes[0][0] <= self.time:
            self._applied = self._changes.popleft()[1]
        if due := {time for time in self._restarts if time <= self.time}:
            self._restarts -= due
            self._console.power_cycle()
