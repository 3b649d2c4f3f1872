"""Notices when the agent repeats itself or makes no progress, and warns it."""

from collections import deque
from collections.abc import Hashable
from typing import Generic, NamedTuple

from autopilot.follower import FinishedAction, Follower
from autopilot.observer import Observer
from vision.observation import Seen

LOOP_REPEATS = 4  # the same calls with the same endings this often in a row are a loop
MAX_LOOP_ACTIONS = 6
MAX_FRUITLESS_ACTIONS = 40
MAX_FAILURES = 6
FAILED = ("blocked", "no_effect")
MAX_FINDINGS = 50_000  # more squares than a large game has ground
ADVICE = "Try something else: look at the map, review your objectives and notes, or call ask_human."


class Attempt(NamedTuple):
    """An action that made no progress, and the screen on which it ended."""

    name: str
    arguments: str
    ending: Hashable


class StuckWatch(Follower, Generic[Seen]):
    """Adds `stuck_warning` to replies when there is no progress: no new square, and no new message."""

    def __init__(self, observer: Observer[Seen]) -> None:
        self._observer = observer
        self._findings: dict[Hashable, None] = {}  # in the order found
        self._progressed = False
        self._failures = 0  # calls in a row, however much ground they covered
        self._attempts: deque[Attempt] = deque(maxlen=MAX_FRUITLESS_ACTIONS)  # since the last progress

    def note_refusal(self) -> str | None:
        """Count a call that was refused as an error, and return the warning if it is due."""
        self._failures += 1
        warning = self._observer.disclosure.stuck_warning(f"{self._trouble()} {ADVICE}")
        return warning if self._failures >= MAX_FAILURES else None

    def on_look(self, seen: Seen) -> None:
        if seen.scene == "overworld" and seen.player:
            self._find((seen.map_id, seen.player.x, seen.player.y))

    def on_action(self, action: FinishedAction) -> None:
        seen = self._observer.seen
        is_news = any(message not in self._findings for message in action.heard)
        self._failures = self._failures + 1 if action.result.outcome in FAILED and not is_news else 0
        for message in action.heard:
            self._find(message)
        unreadable = seen.scene == "unknown" and action.result.outcome != "no_effect"  # play may be going well
        if self._progressed or unreadable:
            self._attempts.clear()
        else:
            ending = action.result.outcome, seen.scene, seen.map_id, seen.player, seen.menu, seen.dialogue
            self._attempts.append(Attempt(action.name, repr(action.arguments), ending))
        self._progressed = False

    def remarks(self) -> dict[str, object]:
        trouble = self._trouble()
        return {"stuck_warning": f"{trouble} {ADVICE}"} if trouble else {}

    def _find(self, finding: Hashable) -> None:
        """Count a finding, such as a square or a message, as progress by the agent if it is new."""
        if finding not in self._findings:
            self._findings[finding], self._progressed = None, True
            if len(self._findings) > MAX_FINDINGS:
                del self._findings[next(iter(self._findings))]

    def _trouble(self) -> str | None:
        """Return a sentence on how play is stuck, if it is."""
        attempts = list(self._attempts)
        for length in range(1, MAX_LOOP_ACTIONS + 1):
            loop = attempts[-length:]
            if loop and attempts[-length * LOOP_REPEATS :] == loop * LOOP_REPEATS:
                return f"{', '.join(one.name for one in loop)} has ended the same way {LOOP_REPEATS} times running."
        if self._failures >= MAX_FAILURES:
            return f"The last {self._failures} calls have failed."
        if len(attempts) == MAX_FRUITLESS_ACTIONS:
            return f"Nothing new has happened in {MAX_FRUITLESS_ACTIONS} calls."
        return None
