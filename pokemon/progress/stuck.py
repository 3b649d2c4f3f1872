"""Extends the warning that play is going in circles with what counts as progress in Pokémon."""

from collections import deque
from collections.abc import Hashable

from autopilot.follower import FinishedAction
from autopilot.observer import Observer
from autopilot.stuck import StuckWatch
from pokemon.generation import match_in_any
from pokemon.language.messages import MessageKind
from pokemon.observation import Observation
from pokemon.tools.tags import Purpose

MAX_FRUITLESS_BLACKOUTS = 3


class PokemonStuckWatch(StuckWatch[Observation]):
    """A StuckWatch that also warns of repeated blackouts.

    It counts as progress a new level, item or badge, damage to an enemy, and a battle that the agent was looking for.
    """

    def __init__(self, observer: Observer[Observation]) -> None:
        super().__init__(observer)
        self._in_battle = self._battle_began = False
        self._enemy_hp: float | None = None
        self._blackouts: deque[Hashable] = deque(maxlen=MAX_FRUITLESS_BLACKOUTS)  # the party's strength at each

    def on_message(self, message: str) -> None:
        if match_in_any(MessageKind.BLACKED_OUT, message):
            self._blackouts.append(_strength(self._observer.seen))

    def on_look(self, seen: Observation) -> None:
        super().on_look(seen)
        if seen.scene in ("battle", "overworld"):
            self._battle_began |= seen.scene == "battle" and not self._in_battle
            self._in_battle = seen.scene == "battle"
        if seen.battle and seen.battle.enemy and (hp := seen.battle.enemy.hp_fraction) is not None:
            self._progressed |= self._enemy_hp is not None and hp < self._enemy_hp
            self._enemy_hp = hp

    def on_action(self, action: FinishedAction) -> None:
        hunting = Purpose.SEEKS_BATTLES in action.tags or action.arguments.get("target_type") == "grass"
        self._progressed |= hunting and self._battle_began  # a rare species takes many battles that look alike
        self._battle_began = False
        self._find(_strength(self._observer.seen))
        self._find(self._observer.seen.bag)
        super().on_action(action)

    def _trouble(self) -> str | None:
        trouble = super()._trouble()
        if not trouble and self._blackouts.count(_strength(self._observer.seen)) == MAX_FRUITLESS_BLACKOUTS:
            return f"The party has blacked out {MAX_FRUITLESS_BLACKOUTS} times without growing stronger."
        return trouble


def _strength(seen: Observation) -> Hashable:
    """Return the party's levels and the badges, to tell whether the player has grown stronger."""
    return tuple(sorted(member.level or 0 for member in seen.party or ())), seen.badges
