"""The safety rules that all pads share: refuse harmful combinations, and release when the play loop hangs."""

import logging
import threading
import time
from collections.abc import Iterable

from hal.buttons import Button, allowed_together

HOLD_LIMIT_S = 2.0
WATCH_INTERVAL_S = 0.05
JOIN_LIMIT_S = 3.0

log = logging.getLogger(__name__)


class GuardedPad:
    """A pad whose watchdog releases all buttons once there has been no heartbeat for `hold_limit_s`.

    In lock-step the limit is None, because the game stands still during a hang.
    """

    def __init__(self, hold_limit_s: float | None) -> None:
        self.presses = self.expired_holds = 0  # how many so far
        self._held: frozenset[Button] = frozenset()
        self._lock = threading.RLock()  # re-entrant, so that a signal handler can release in the middle of a hold
        self._closed = threading.Event()
        self._last_beat_s = time.monotonic()
        self._watchdog = threading.Thread(target=self._watch, args=[hold_limit_s], name="pad-watchdog", daemon=True)
        if hold_limit_s is not None:
            self._watchdog.start()

    @property
    def held(self) -> frozenset[Button]:
        return self._held

    def hold(self, buttons: Iterable[Button]) -> None:
        wanted = allowed_together(buttons)
        with self._lock:
            if self._closed.is_set():
                return  # a tool that outlives the shutdown must not press again
            self.heartbeat()
            self._drive(wanted)
            self.presses += len(wanted - self._held)
            self._held = wanted

    def release_all(self) -> None:
        with self._lock:
            self._held = frozenset()
            if not self._closed.is_set():
                self._drive(frozenset())

    def heartbeat(self) -> None:
        self._last_beat_s = time.monotonic()

    def close(self) -> None:
        with self._lock:
            self.release_all()
            self._closed.set()
        if self._watchdog.is_alive():
            self._watchdog.join(JOIN_LIMIT_S)

    def _drive(self, buttons: frozenset[Button]) -> None:
        """Set the output pins to these buttons. This default does nothing: an emulator reads `held` instead."""

    def _watch(self, limit_s: float) -> None:
        while not self._closed.wait(WATCH_INTERVAL_S):
            with self._lock:
                if self._held and time.monotonic() - self._last_beat_s > limit_s:
                    log.warning("No heartbeat for %g s: released %s.", limit_s, "+".join(sorted(self._held)))
                    self.expired_holds += 1
                    self.release_all()
