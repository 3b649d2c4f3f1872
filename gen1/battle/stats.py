"""A Pokémon's stats, as bounds: the screen shows its species and level, but not its genes or its training."""

from dataclasses import dataclass, field
from math import isqrt
from typing import Literal, NamedTuple

from gen1.facts import Species
from gen1.observation import Pokemon

Stat = Literal["attack", "defense", "speed", "special"]
Owner = Literal["player", "trainer", "wild"]

STATS: tuple[Stat, ...] = ("attack", "defense", "speed", "special")
BOOSTING_BADGES: dict[Stat, str] = {"attack": "BOULDER", "defense": "THUNDER", "speed": "SOUL", "special": "VOLCANO"}
MOST_STAT = 999
MOST_STAGES = 6
STAGE_PERCENTS = (25, 28, 33, 40, 50, 66, 100, 150, 200, 250, 300, 350, 400)
BEST_GENE = 15
TRAINER_GENES = {"hp": 8, "attack": 9, "defense": 8, "speed": 8, "special": 8}  # the same for every trainer
MOST_TRAINING_BONUS = 63
STAT_EXPERIENCE_PER_EXPERIENCE = 4  # the most that a defeated Pokémon gives: the lowest levels come nearest
BAR_PIXELS = 48


class Bounds(NamedTuple):
    """Both ends included."""

    low: int
    high: int

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


@dataclass(slots=True)
class Changes:
    """What moves have done to one side since it came out."""

    stages: dict[Stat, int] = field(default_factory=dict)
    extra_boosts: dict[Stat, int] = field(default_factory=dict)
    shielded: set[Stat] = field(default_factory=set)  # by Reflect or Light Screen
    disabled: set[str] = field(default_factory=set)  # moves, which the screen marks only under the cursor
    disguised: bool = False  # by Transform or Conversion, so that its name no longer tells its types
    accuracy: int = 0  # stages, as is evasion
    evasion: int = 0
    out_of_reach: bool = False  # in the middle of Dig or Fly
    moves_used: set[str] = field(default_factory=set)
    preparations: int = 0  # the moves without damage that the player has spent on this enemy
    spent: set[str] = field(default_factory=set)  # moves that their list has shown to have no PP

    def shift(self, stat: Stat | None, stages: int) -> None:
        """The game works that stat out afresh, then gives every stat its badge boost again.

        None is accuracy if it falls and evasion if it rises: no move does the opposite.
        """
        for other in STATS:
            self.extra_boosts[other] = 0 if other == stat else self.extra_boosts.get(other, 0) + 1
        if stat:
            self.stages[stat] = max(-MOST_STAGES, min(MOST_STAGES, self.stages.get(stat, 0) + stages))
        elif stages < 0:
            self.accuracy = max(-MOST_STAGES, self.accuracy + stages)
        else:
            self.evasion = min(MOST_STAGES, self.evasion + stages)


@dataclass(frozen=True, slots=True)
class Fighter:
    seen: Pokemon
    species: Species
    level: int
    owner: Owner
    changes: Changes = field(default_factory=Changes)
    badges: tuple[str, ...] | None = ()  # None if they have not been seen

    @property
    def max_hp(self) -> Bounds:
        if self.seen.max_hp:
            return Bounds(self.seen.max_hp, self.seen.max_hp)
        return self._from_base("hp", self.species.hp, self.level + 10)

    @property
    def hp(self) -> Bounds:
        if self.seen.hp is not None:
            return Bounds(self.seen.hp, self.seen.hp)
        low, high = self.max_hp
        if self.seen.hp_fraction is None:
            return Bounds(1, high)
        pixels = round(self.seen.hp_fraction * BAR_PIXELS)  # the game rounds down, but shows one pixel to the last
        least = 1 if pixels <= 1 else pixels * low // BAR_PIXELS
        return Bounds(max(1, least), min(high, (pixels + 1) * high // BAR_PIXELS + 1))

    def plain(self, stat: Stat) -> Bounds:
        """As on its summary page, and as a critical hit takes it."""
        if self.seen.stats:
            value = getattr(self.seen.stats, stat)
            return Bounds(value, value)
        return self._from_base(stat, getattr(self.species, stat), 5)

    def current(self, stat: Stat) -> Bounds:
        low, high = self.plain(stat)
        badge_is_unknown = self.badges is None
        has_badge = BOOSTING_BADGES[stat] in (self.badges or ())
        return Bounds(self._changed(stat, low, has_badge), self._changed(stat, high, has_badge or badge_is_unknown))

    def _changed(self, stat: Stat, value: int, boosted: bool) -> int:
        value = value * STAGE_PERCENTS[MOST_STAGES + self.changes.stages.get(stat, 0)] // 100
        if (stat, self.seen.status) == ("attack", "BRN"):
            value //= 2
        if (stat, self.seen.status) == ("speed", "PAR"):
            value //= 4
        for _ in range(1 + self.changes.extra_boosts.get(stat, 0) if boosted else 0):
            value += value // 8
        return max(1, min(MOST_STAT, value))

    def _from_base(self, stat: str, base: int, constant: int) -> Bounds:
        genes = Bounds(TRAINER_GENES[stat], TRAINER_GENES[stat]) if self.owner == "trainer" else Bounds(0, BEST_GENE)
        training = _most_training_bonus(self.level) if self.owner == "player" else 0
        return Bounds(
            2 * (base + genes.low) * self.level // 100 + constant,
            (2 * (base + genes.high) + training) * self.level // 100 + constant,
        )


def _most_training_bonus(level: int) -> int:
    """A low level limits how many battles a Pokémon can have won. Vitamins are not allowed for."""
    most_experience = 5 * (level + 1) ** 3 // 4
    return min(MOST_TRAINING_BONUS, (isqrt(STAT_EXPERIENCE_PER_EXPERIENCE * most_experience) + 1) // 4)
