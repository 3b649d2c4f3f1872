"""Works out a Pokémon's stats in a battle as Generation II does."""

from dataclasses import dataclass, field

from gen2.battle_messages import Condition, Weather
from pokemon.battle.stats import PENALISED_STATS, Bounds, Combatant, Side, Stat, at_stage, with_badge, with_penalty

BOOSTING_BADGES: dict[Stat, str] = {
    "attack": "ZEPHYR", "defense": "MINERAL", "speed": "PLAIN", "special": "GLACIER", "special_defense": "GLACIER",
}  # fmt: skip
# Each class of trainer has its own (data/trainers/dvs.asm).
TRAINER_GENES = {
    "hp": Bounds(0, 15), "attack": Bounds(5, 15), "defense": Bounds(8, 15), "speed": Bounds(7, 13),
    "special": Bounds(7, 15), "special_defense": Bounds(7, 15),
}  # fmt: skip
SAPPED_SIXTEENTHS: dict[Condition, int] = {"seeded": 2, "cursed": 4, "nightmare": 4, "bound": 1}
ROLLOUT_TURNS = 5
SAND_PROOF_TYPES = frozenset({"ROCK", "GROUND", "STEEL"})


@dataclass
class Changes(Side):
    """What moves and items have done to one side since it came out, and the weather that it is in."""

    conditions: set[Condition] = field(default_factory=set)
    weather: Weather | None = None
    last_move: str | None = None
    streak: int = 0  # hits in a row with Rollout or Fury Cutter
    toxic_turns: int = 0

    @property
    def is_trapped(self) -> bool:
        return bool(self.conditions & {"bound", "watched"})

    @property
    def locked_into(self) -> str | None:
        is_rolling = self.last_move == "ROLLOUT" and self.streak % ROLLOUT_TURNS
        return self.last_move if is_rolling or self.out_of_reach or "encored" in self.conditions else None

    @property
    def reliability(self) -> float:
        return 0.5 ** len(self.conditions & {"confused", "in_love"})

    @property
    def is_bonded(self) -> bool:
        return "bonded" in self.conditions

    @property
    def is_doomed(self) -> bool:
        return "perishing" in self.conditions

    @property
    def is_wasting(self) -> bool:
        return not self.conditions.isdisjoint({"cursed", "nightmare", "seeded"})


@dataclass(frozen=True)
class Fighter(Combatant):
    """A Pokémon in a Generation II battle."""

    changes: Changes = field(default_factory=Changes)

    @property
    def sapped(self) -> int:
        changes, max_hp = self.changes, self.max_hp.high
        if changes.is_doomed:
            return max_hp
        sixteenths = sum(SAPPED_SIXTEENTHS.get(condition, 0) for condition in changes.conditions)
        if self.seen.status in ("PSN", "BRN"):
            sixteenths += changes.toxic_turns + 1 if "toxic" in changes.conditions else 2
        if changes.weather == "sand" and SAND_PROOF_TYPES.isdisjoint(self.species.types):
            sixteenths += 2
        return max(1, max_hp * sixteenths // 16) if sixteenths else 0

    @property
    def regained(self) -> int:
        return max(1, self.max_hp.low // 16) if self.seen.held_item == "LEFTOVERS" else 0

    def current(self, stat: Stat) -> Bounds:
        low, high = (at_stage(value, self.changes.stages.get(stat, 0)) for value in self.plain(stat))
        has_badge = BOOSTING_BADGES[stat] in (self.badges or ())
        # By a fault in the game, Special Defense is boosted only at some values of Special Attack.
        lows = self._adjusted(stat, low, has_badge and stat != "special_defense")
        return Bounds(min(lows), max(self._adjusted(stat, high, has_badge or self.badges is None)))

    def _adjusted(self, stat: Stat, value: int, boosted: bool) -> tuple[int, ...]:
        """Return what a stat may be with its badge boost and status penalty, which the game applies in either order."""
        if PENALISED_STATS.get(self.seen.status) != stat:
            return (with_badge(value) if boosted else value,)
        if not boosted:
            return (with_penalty(stat, value),)
        return with_badge(with_penalty(stat, value)), with_penalty(stat, with_badge(value))

    def _trainer_genes(self, stat: str) -> Bounds:
        return TRAINER_GENES[stat]
