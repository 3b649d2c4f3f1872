"""Follows each battle, and adds advice to the reports made during one."""

from autopilot.observer import Observer
from gen1.battle.advice import advise
from gen1.battle.field import Field
from gen1.battle.words import tells_of_blackout
from gen1.observation import Observation, ScreenName


class Adviser:
    def __init__(self, watcher: Observer) -> None:
        self._watcher = watcher
        self._field: Field | None = None
        self.blacked_out = False  # since the latest battle began
        self.against_trainer = False  # in the latest battle
        watcher.on_look.append(self._see)
        watcher.on_message.append(self._hear)
        watcher.remarks.append(self._remark)

    @property
    def field(self) -> Field:
        if self._field is None or self._field.facts is not self._watcher.facts:
            self._field = Field(self._watcher.facts)
        return self._field

    def _see(self, seen: Observation) -> None:
        if seen.screen in (ScreenName.BATTLE_MENU, ScreenName.SAFARI_MENU):
            self.blacked_out, self.against_trainer = False, bool(seen.battle and seen.battle.kind == "trainer")
        if seen.scene == "overworld" and seen.player and seen.player.stride:
            self.blacked_out = False  # whoever walks on has been told, or has seen it
        if self._watcher.known_facts:
            self.field.see(seen)

    def _hear(self, message: str) -> None:
        self.blacked_out |= tells_of_blackout(message)
        if self._watcher.known_facts:
            self.field.hear(message)

    def _remark(self) -> dict[str, object]:
        advice = advise(self.field, self._watcher.seen) if self._watcher.known_facts else None
        return {"advice": advice} if advice else {}
