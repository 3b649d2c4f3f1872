"""Plays a person's button presses at the console's own pace, even on an emulator that otherwise runs only in calls."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterable

from common.errors import GbrigError
from hal.buttons import Button, allowed_together
from hal.interface import FRAMES_PER_SECOND
from mcp_server.host import Host

log = logging.getLogger(__name__)

STEP_FRAMES = 2
MIN_PRESS_FRAMES = 4  # a tap that the network squeezed to nothing must still reach the game
SILENCE_S = 1.5  # the page repeats what it holds, so silence means that it is gone
MAX_QUEUED = 16
NOTHING = frozenset[Button]()


class ManualPilot:
    """Plays a person's presses on a thread of its own, from when it is made until `stop`."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._queued: deque[frozenset[Button]] = deque(maxlen=MAX_QUEUED)
        self._wanted = self._held = NOTHING
        self._heard_at = time.monotonic()
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self._run, name="pilot", daemon=True).start()

    def hold(self, buttons: Iterable[Button]) -> None:
        """Queue the buttons that the person now holds."""
        wanted = allowed_together(buttons)
        with self._lock:
            self._heard_at = time.monotonic()
            if wanted != self._wanted:
                self._wanted = wanted
                self._queued.append(wanted)

    def stop(self) -> None:
        """Stop playing and release the buttons. Nothing is pressed once this returns."""
        with self._lock:
            self._stopped.set()
            if game := self._host.running:
                game.hal.pad.release_all()

    def _run(self) -> None:
        """Play step after step at the console's pace, until stopped."""
        due = time.monotonic()
        while not self._stopped.wait(max(0, due - time.monotonic())):
            began = time.monotonic()
            try:
                with self._host.turn():
                    frames = self._play()
            except GbrigError as error:
                log.warning("The person's presses cannot be played: %s", error)
                self.stop()
            else:
                due = max(due + frames / FRAMES_PER_SECOND, began)

    def _play(self) -> int:
        """Hold the next queued buttons and run the game briefly. Return the frames to wait before the next step."""
        game = self._host.running
        with self._lock:
            if game is None or self._stopped.is_set():
                return STEP_FRAMES
            if time.monotonic() - self._heard_at > SILENCE_S:
                self._queued.clear()
                self._wanted = self._held = NOTHING
            steps = MIN_PRESS_FRAMES // STEP_FRAMES if self._queued else 1
            if self._queued:
                self._held = self._queued.popleft()
            game.session.keypad.hold_by_hand(self._held)
        for _ in range(steps):
            game.session.step(STEP_FRAMES, picture=True)
        return 0 if game.session.real_time else steps * STEP_FRAMES
