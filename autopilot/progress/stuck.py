"""Notices when play goes in circles, or nowhere."""

from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from autopilot.observer import FinishedAction, Observer
from gen1.battle.words import tells_of_blackout
from gen1.observation import Observation

LOOP_REPEATS = 4
LONGEST_LOOP_ACTIONS = 6
MOST_FRUITLESS_ACTIONS = 40
MOST_FRUITLESS_BLACKOUTS = 3
MOST_FAILURES = 6
FAILED = ("blocked", "no_effect")
HUNTING_TOOLS = ("hunt", "train", "use_item")  # the item is a rod or the flute
MOST_FINDINGS = 50_000  # more squares than Kanto has ground
ADVICE = "Try something else: look at the map, review your objectives and notes, or call ask_human."


class Attempt(NamedTuple):
    name: str
    arguments: str
    ending: Hashable


class StuckWatch:
    """Progress is a new square, message, level, item or badge, damage to an enemy, or a battle that was sought."""

    def __init__(self, watcher: Observer) -> None:
        self._watcher = watcher
        self._findings: dict[Hashable, None] = {}  # in the order found
        self._progressed = self._in_battle = self._battle_began = False
        self._failures = 0  # calls in a row, however much ground they covered
        self._enemy_hp: float | None = None
        self._attempts: deque[Attempt] = deque(maxlen=MOST_FRUITLESS_ACTIONS)  # since the last progress
        self._blackouts: deque[Hashable] = deque(maxlen=MOST_FRUITLESS_BLACKOUTS)  # the party's strength at each
        watcher.on_look.append(self._see)
        watcher.on_message.append(self._hear)
        watcher.on_action.append(self._after_action)
        watcher.remarks.append(self._remark)

    def note_refusal(self) -> str | None:
        """Count a call that was refused as an error, and give the warning if it is due."""
        self._failures += 1
        return f"{self._trouble()} {ADVICE}" if self._failures >= MOST_FAILURES else None

    def _hear(self, message: str) -> None:
        if tells_of_blackout(message):
            self._blackouts.append(_strength(self._watcher.seen))

    def _see(self, seen: Observation) -> None:
        if seen.scene in ("battle", "overworld"):
            self._battle_began |= seen.scene == "battle" and not self._in_battle
            self._in_battle = seen.scene == "battle"
        if seen.scene == "overworld" and seen.player:
            self._find((seen.map_id, seen.player.x, seen.player.y))
        elif seen.battle and seen.battle.enemy and (hp := seen.battle.enemy.hp_fraction) is not None:
            self._progressed |= self._enemy_hp is not None and hp < self._enemy_hp
            self._enemy_hp = hp

    def _after_action(self, action: FinishedAction) -> None:
        seen = self._watcher.seen
        is_news = any(message not in self._findings for message in action.heard)
        self._failures = self._failures + 1 if action.result.outcome in FAILED and not is_news else 0
        hunting = action.name in HUNTING_TOOLS or action.arguments.get("target_type") == "grass"
        self._progressed |= hunting and self._battle_began  # a rare species takes many battles that look alike
        for finding in (*action.heard, _strength(seen), seen.bag):
            self._find(finding)
        unreadable = seen.scene == "unknown" and action.result.outcome != "no_effect"  # another game may be going well
        if self._progressed or unreadable:
            self._attempts.clear()
        else:
            ending = action.result.outcome, seen.scene, seen.map_id, seen.player, seen.menu, seen.dialogue
            self._attempts.append(Attempt(action.name, repr(action.arguments), ending))
        self._progressed = self._battle_began = False

    def _find(self, finding: Hashable) -> None:
        if finding not in self._findings:
            self._findings[finding], self._progressed = None, True
            if len(self._findings) > MOST_FINDINGS:
                del self._findings[next(iter(self._findings))]

    def _remark(self) -> dict[str, object]:
        trouble = self._trouble()
        return {"stuck_warning": f"{trouble} {ADVICE}"} if trouble else {}

    def _trouble(self) -> str | None:
        attempts = list(self._attempts)
        for length in range(1, LONGEST_LOOP_ACTIONS + 1):
            loop = attempts[-length:]
            if loop and attempts[-length * LOOP_REPEATS :] == loop * LOOP_REPEATS:
                return f"{', '.join(one.name for one in loop)} has ended the same way {LOOP_REPEATS} times running."
        if self._failures >= MOST_FAILURES:
            return f"The last {self._failures} calls have failed."
        if len(attempts) == MOST_FRUITLESS_ACTIONS:
            return f"Nothing new has happened in {MOST_FRUITLESS_ACTIONS} calls."
        if self._blackouts.count(_strength(self._watcher.seen)) == MOST_FRUITLESS_BLACKOUTS:
            return f"The party has blacked out {MOST_FRUITLESS_BLACKOUTS} times without growing stronger."
        return None


def _strength(seen: Observation) -> Hashable:
    return tuple(sorted(member.level or 0 for member in seen.party or ())), seen.badges
