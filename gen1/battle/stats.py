"""A Pokémon's stats, as bounds: the screen shows its species and level, but not its genes or its training."""

from dataclasses import dataclass, field
from math import isqrt
from typing import Literal, NamedTuple

from pokemon.battle.field import Combatant, Side
from pokemon.observation import Status

Stat = Literal["attack", "defense", "speed", "special"]
Adjustment = Literal["badge", "penalty"]

STATS: tuple[Stat, ...] = ("attack", "defense", "speed", "special")
BOOSTING_BADGES: dict[Stat, str] = {"attack": "BOULDER", "defense": "THUNDER", "speed": "SOUL", "special": "VOLCANO"}
PENALISED_STATS: dict[Status | None, Stat] = {"BRN": "attack", "PAR": "speed"}
PENALTY_DIVISORS: dict[Stat, int] = {"attack": 2, "speed": 4}
MAX_STAT = 999
MAX_STAGES = 6
STAGE_PERCENTS = (25, 28, 33, 40, 50, 66, 100, 150, 200, 250, 300, 350, 400)
BEST_GENE = 15
TRAINER_GENES = {"hp": 8, "attack": 9, "defense": 8, "speed": 8, "special": 8}  # the same for every trainer
MAX_TRAINING_BONUS = 63
STAT_EXPERIENCE_PER_EXPERIENCE = 4  # the most that a defeated Pokémon gives: the lowest levels come nearest
MAX_VITAMIN_EXPERIENCE = 28160  # each gives 2,560, and is refused from 25,600 up
BAR_PIXELS = 48


class Bounds(NamedTuple):
    """Both ends included."""

    low: int
    high: int

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


@dataclass(slots=True)
class Changes(Side):
    """What moves and items have done to one side since it came out.

    The game changes each battle stat in place, and only now and then works it out afresh. So a stat is kept as the
    stage that it was last worked out from, and the adjustments made to it since.
    """

    stages: dict[Stat, int] = field(default_factory=dict)
    applied_stages: dict[Stat, int] = field(default_factory=dict)  # where a cure has left a stage out of the stat
    adjustments: dict[Stat, tuple[Adjustment, ...]] = field(default_factory=lambda: dict.fromkeys(STATS, ("badge",)))
    shielded: set[Stat] = field(default_factory=set)  # by Reflect or Light Screen
    disguised: bool = False  # by Transform or Conversion, so that its name no longer tells its types
    accuracy: int = 0  # stages, as is evasion
    evasion: int = 0
    never_misses: bool = False  # after an X Accuracy
    focused: bool = False  # after Focus Energy or a Dire Hit
    out_of_reach: bool = False  # in the middle of Dig or Fly
    moves_used: set[str] = field(default_factory=set)
    preparations: int = 0  # the moves without damage that the player has spent on this enemy

    def shift(self, stat: Stat | None, stages: int) -> None:
        """Change a stage. The game works that stat out afresh, with no penalty, and boosts every stat again.

        None is accuracy if it falls and evasion if it rises: no move does the opposite.
        """
        if stat:
            self.stages[stat] = max(-MAX_STAGES, min(MAX_STAGES, self.stages.get(stat, 0) + stages))
            self.applied_stages.pop(stat, None)
            self.adjustments[stat] = ()
        elif stages < 0:
            self.accuracy = max(-MAX_STAGES, self.accuracy + stages)
        else:
            self.evasion = min(MAX_STAGES, self.evasion + stages)
        self._boost()

    def penalise(self) -> None:
        """Apply a burn's or paralysis's penalty, even if the stat has it already."""
        if stat := PENALISED_STATS.get(self.status):
            self.adjustments[stat] += ("penalty",)

    def recalculate(self) -> None:
        """Work every stat out afresh, as the game does for the player's Pokémon when it comes out or grows."""
        self.applied_stages, self.adjustments = {}, dict.fromkeys(STATS, ())
        self.penalise()
        self._boost()

    def restore_plain_stats(self) -> None:
        """Follow an item's cure, which copies the summary's stats. The stages count again at a stat's next change."""
        self.applied_stages, self.adjustments = dict.fromkeys(STATS, 0), dict.fromkeys(STATS, ())

    def clear(self) -> None:
        """Follow Haze, which takes away badge boosts and penalties along with the rest."""
        self.restore_plain_stats()
        self.stages, self.shielded, self.disabled = {}, set(), set()
        self.accuracy = self.evasion = 0
        self.never_misses = self.focused = self.may_hurt_itself = self.is_unknown = False

    def _boost(self) -> None:
        self.adjustments = {stat: (*made, "badge") for stat, made in self.adjustments.items()}


@dataclass(frozen=True, slots=True)
class Fighter(Combatant):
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
        changes = self.changes
        stage = changes.applied_stages.get(stat, changes.stages.get(stat, 0))
        value = max(1, min(MAX_STAT, value * STAGE_PERCENTS[MAX_STAGES + stage] // 100))
        adjustments = changes.adjustments[stat]
        if self.seen.status != changes.status and PENALISED_STATS.get(self.seen.status) == stat:
            adjustments += ("penalty",)  # a status that is only being weighed, or that of a member on the bench
        for adjustment in adjustments:
            if adjustment == "penalty":
                value = max(1, value // PENALTY_DIVISORS[stat])
            elif boosted:
                value = min(MAX_STAT, value + value // 8)
        return value

    def _from_base(self, stat: str, base: int, constant: int) -> Bounds:
        genes = Bounds(TRAINER_GENES[stat], TRAINER_GENES[stat]) if self.owner == "trainer" else Bounds(0, BEST_GENE)
        training = _most_training_bonus(self.level) if self.owner == "player" else 0
        return Bounds(
            2 * (base + genes.low) * self.level // 100 + constant,
            (2 * (base + genes.high) + training) * self.level // 100 + constant,
        )


def _most_training_bonus(level: int) -> int:
    """A low level limits how many battles a Pokémon can have won, but not how many vitamins it has had."""
    most_experience = 5 * (level + 1) ** 3 // 4
    return min(
        MAX_TRAINING_BONUS, (isqrt(MAX_VITAMIN_EXPERIENCE + STAT_EXPERIENCE_PER_EXPERIENCE * most_experience) + 1) // 4
    )
