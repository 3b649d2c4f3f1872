"""Works out a Pokémon's stats as ranges, since the screen shows neither its genes (DVs) nor its stat experience."""

from abc import ABC, abstractmethod
from copy import deepcopy
from dataclasses import dataclass, field
from math import isqrt
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from pokemon.facts import Species
from pokemon.observation import Pokemon, Status

# A generation's own type of ball, Side or Combatant, which shared code only hands back to it
Own: TypeAlias = Any
Owner = Literal["player", "trainer", "wild"]
Stat = Literal["attack", "defense", "speed", "special", "special_defense"]

PENALISED_STATS: dict[Status | None, Stat] = {"BRN": "attack", "PAR": "speed"}
PENALTY_DIVISORS: dict[Stat, int] = {"attack": 2, "speed": 4}
MAX_STAT = 999
MAX_STAGES = 6
STAGE_PERCENTS = (25, 28, 33, 40, 50, 66, 100, 150, 200, 250, 300, 350, 400)
MAX_GENE = 15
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


@dataclass
class Side:
    """Records what has happened to one side's Pokémon since it was sent out. A generation's subclass adds to it."""

    status: Status | None = None  # the last one seen
    is_unknown: bool = False  # it was out already when the server started
    stages: dict[Stat, int] = field(default_factory=dict)
    accuracy: int = 0  # stages, as is evasion
    evasion: int = 0
    shielded: set[Stat] = field(default_factory=set)  # by Reflect or Light Screen
    never_misses: bool = False  # after an X Accuracy
    focused: bool = False  # after Focus Energy or a Dire Hit
    out_of_reach: bool = False  # in the middle of Dig or Fly
    disguised: bool = False  # by Transform or Conversion, so that its name no longer tells its types
    disabled: set[str] = field(default_factory=set)  # moves, which the screen marks only under the cursor
    spent: set[str] = field(default_factory=set)  # moves that their list has shown to have no PP
    moves_used: set[str] = field(default_factory=set)
    has_borrowed_moves: bool = False  # by Mimic or Transform
    may_hurt_itself: bool = False  # a move that seeds or confuses has been used on it
    preparations: int = 0  # the moves without damage that the player has spent on this enemy
    heals_since_move: int = 0  # potions that the player has used against this enemy since last using a move
    hp_at_revival: float | None = None  # its bar, when the player last revived a member against it

    @property
    def is_trapped(self) -> bool:
        """Whether it can neither be switched out nor run."""
        return False

    @property
    def locked_into(self) -> str | None:
        """The move that it is sure to use next, if any."""
        return None

    @property
    def reliability(self) -> float:
        """The chance that neither confusion nor love keeps it from moving."""
        return 1

    @property
    def is_bonded(self) -> bool:
        """Whether the Pokémon that knocks it out before its next move faints too."""
        return False

    @property
    def is_doomed(self) -> bool:
        """Whether it faints at the end of this turn unless it leaves."""
        return False

    @property
    def is_wasting(self) -> bool:
        """Whether it loses much of its HP in each turn until it leaves, as under a curse."""
        return False

    def shift(self, stat: Stat, stages: int) -> None:
        """Raise or lower a stat by stages."""
        self.stages[stat] = within_stages(self.stages.get(stat, 0) + stages)

    def after(self, stat: Stat, stages: int) -> Self:
        """Return a copy, as it would be after one of our moves had shifted a stat."""
        copy = deepcopy(self)
        copy.shift(stat, stages)
        return copy


@dataclass(frozen=True)
class Combatant(ABC):
    """A Pokémon in a battle whose species and level are known, with the ranges that its HP and stats must lie in."""

    seen: Pokemon
    species: Species
    level: int
    owner: Owner
    changes: Side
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
        """Return a stat without battle changes, as its summary page shows it."""
        if self.seen.stats:
            value = getattr(self.seen.stats, stat)
            return Bounds(value, value)
        return self._from_base(stat, getattr(self.species, stat), 5)

    @abstractmethod
    def current(self, stat: Stat) -> Bounds:
        """Return a stat with its stages, badge boosts and status penalties applied."""

    @property
    @abstractmethod
    def sapped(self) -> int:
        """The HP that it loses in each turn apart from the enemy's move, as to poison."""

    @property
    def regained(self) -> int:
        """The HP that it gains in each turn from what it holds."""
        return 0

    @abstractmethod
    def _trainer_genes(self, stat: str) -> Bounds:
        """Return the range of one gene among all trainers' Pokémon."""

    def _from_base(self, stat: str, base: int, constant: int) -> Bounds:
        """Return the range of a stat from the species' base value, for any genes and stat experience possible."""
        genes = self._trainer_genes(stat) if self.owner == "trainer" else Bounds(0, MAX_GENE)
        training = _max_training_bonus(self.level) if self.owner == "player" else 0
        return Bounds(
            2 * (base + genes.low) * self.level // 100 + constant,
            (2 * (base + genes.high) + training) * self.level // 100 + constant,
        )


def within_stages(stage: int) -> int:
    return max(-MAX_STAGES, min(MAX_STAGES, stage))


def at_stage(value: int, stage: int) -> int:
    """Return a stat's value at a stage."""
    return max(1, min(MAX_STAT, value * STAGE_PERCENTS[MAX_STAGES + stage] // 100))


def with_badge(value: int) -> int:
    """Return a stat's value with a badge's boost of an eighth."""
    return min(MAX_STAT, value + value // 8)


def with_penalty(stat: Stat, value: int) -> int:
    """Return Attack as a burn leaves it, or Speed as paralysis does."""
    return max(1, value // PENALTY_DIVISORS[stat])


def _max_training_bonus(level: int) -> int:
    """Return the most that stat experience can add to the stat formula at this level.

    A low level limits how many battles a Pokémon can have won, but not how many vitamins it has had.
    """
    max_experience = 5 * (level + 1) ** 3 // 4
    stat_experience = MAX_VITAMIN_EXPERIENCE + STAT_EXPERIENCE_PER_EXPERIENCE * max_experience
    return min(MAX_TRAINING_BONUS, (isqrt(stat_experience) + 1) // 4)
