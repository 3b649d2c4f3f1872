"""Works out a Pokémon's stats as ranges, since the screen shows neither its genes (DVs) nor its stat experience."""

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
MAX_GENE = 15
TRAINER_GENES = {"hp": 8, "attack": 9, "defense": 8, "speed": 8, "special": 8}  # the same for every trainer
MAX_TRAINING_BONUS = 63
STAT_EXPERIENCE_PER_EXPERIENCE = 4  # the most that a defeated Pokémon gives: the lowest levels come nearest
MAX_VITAMIN_EXPERIENCE = 28160  # each gives 2,560, and is refused from 25,600 up
BAR_PIXELS = 48


class Bounds(NamedTuple):
    """A range of whole numbers, with both ends included."""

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
        """Raise or lower a stat by stages. The game then drops that stat's penalty, and adds the badge boosts again.

        A `stat` of None means accuracy if it falls and evasion if it rises: no move does the opposite.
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
        """Reset the stats to those of the summary page, as an item's cure does.

        The stages are kept, and count again at a stat's next change.
        """
        self.applied_stages, self.adjustments = dict.fromkeys(STATS, 0), dict.fromkeys(STATS, ())

    def clear(self) -> None:
        """Remove all stages, screens, badge boosts and penalties, as Haze does."""
        self.restore_plain_stats()
        self.stages, self.shielded, self.disabled = {}, set(), set()
        self.accuracy = self.evasion = 0
        self.never_misses = self.focused = self.may_hurt_itself = self.is_unknown = False

    def _boost(self) -> None:
        """Add one more badge boost to every stat. It counts only where the player has that stat's badge."""
        self.adjustments = {stat: (*made, "badge") for stat, made in self.adjustments.items()}


@dataclass(frozen=True, slots=True)
class Fighter(Combatant):
    """A Pokémon in a battle, with the ranges that its HP and stats must lie in."""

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
        lowest = 1 if pixels <= 1 else pixels * low // BAR_PIXELS
        return Bounds(max(1, lowest), min(high, (pixels + 1) * high // BAR_PIXELS + 1))

    def plain(self, stat: Stat) -> Bounds:
        """Return a stat without battle changes, as its summary page shows it and a critical hit uses it."""
        if self.seen.stats:
            value = getattr(self.seen.stats, stat)
            return Bounds(value, value)
        return self._from_base(stat, getattr(self.species, stat), 5)

    def current(self, stat: Stat) -> Bounds:
        """Return a stat with its stages, badge boosts and status penalties applied."""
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
            adjustments += ("penalty",)  # a hypothetical status, or that of a member on the bench
        for adjustment in adjustments:
            if adjustment == "penalty":
                value = max(1, value // PENALTY_DIVISORS[stat])
            elif boosted:
                value = min(MAX_STAT, value + value // 8)
        return value

    def _from_base(self, stat: str, base: int, constant: int) -> Bounds:
        """Return the range of a stat from the species' base value, for any genes and stat experience possible."""
        genes = Bounds(TRAINER_GENES[stat], TRAINER_GENES[stat]) if self.owner == "trainer" else Bounds(0, MAX_GENE)
        training = _max_training_bonus(self.level) if self.owner == "player" else 0
        return Bounds(
            2 * (base + genes.low) * self.level // 100 + constant,
            (2 * (base + genes.high) + training) * self.level // 100 + constant,
        )


def _max_training_bonus(level: int) -> int:
    """Return the most that stat experience can add to the stat formula at this level.

    A low level limits how many battles a Pokémon can have won, but not how many vitamins it has had.
    """
    max_experience = 5 * (level + 1) ** 3 // 4
    stat_experience = MAX_VITAMIN_EXPERIENCE + STAT_EXPERIENCE_PER_EXPERIENCE * max_experience
    return min(MAX_TRAINING_BONUS, (isqrt(stat_experience) + 1) // 4)
