"""What a generation's arithmetic expects of a fight, in the terms that the strategy decides by."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from pokemon.facts import MoveFacts
from pokemon.observation import Move

LONG_FIGHT_TURNS = 2.5  # in a shorter one, no move that does no damage can pay
GOOD_ODDS = 0.6  # of a catch: from here up, the enemy is not weakened first
_MAX_COUNTED = 300  # keeps a one-hit move, whose damage is all HP, in proportion


@dataclass(frozen=True, slots=True)
class Blow:
    """Each amount of HP that it may take, with its chance. What the chances lack of 1 is a miss."""

    move: MoveFacts
    outcomes: tuple[tuple[float, float], ...]
    turns: int = 1
    has_priority: bool = False

    @property
    def mean(self) -> float:
        return sum(amount * chance for amount, chance in self.outcomes)

    def chance_to_take(self, hp: float) -> float:
        return sum(chance for amount, chance in self.outcomes if amount >= hp)


@dataclass(frozen=True, slots=True)
class Threat:
    """The moves that an enemy may choose, each with the chance that it does and gets to move."""

    choices: tuple[tuple[Blow, float], ...] = ()

    @property
    def mean(self) -> float:
        """HP a turn."""
        return sum(min(blow.mean, _MAX_COUNTED) * chance / blow.turns for blow, chance in self.choices)

    def chance_to_take(self, hp: float, *, before_we_move: bool = False) -> float:
        """With `before_we_move`, only by a move that goes first whatever the speeds."""
        return sum(
            blow.chance_to_take(hp) * chance for blow, chance in self.choices if not before_we_move or blow.has_priority
        )


@dataclass(frozen=True, slots=True)
class Prospect:
    """Of using this move now, and the best ones after it."""

    move: Move
    cost: float
    turns: float
    hp_lost: float
    faint_chance: float  # in this turn


class Forecast(ABC):
    """How a fight between two Pokémon is expected to go."""

    hp: float  # ours
    first: float  # the chance that ours moves first
    threat: Threat
    fatal: float  # the chance that ours faints in a turn in which the enemy gets to move

    @property
    @abstractmethod
    def best(self) -> Prospect | None:
        """The move with the lowest expected cost, or None if no usable move will hurt the enemy."""

    @abstractmethod
    def boost_pays(self, item: str) -> bool:
        """Whether a turn spent on this X item, by its English name, is won back against this enemy."""

    @property
    def is_winning(self) -> bool:
        return self.best is not None and self.best.hp_lost < self.hp

    @property
    def faint_chance(self) -> float:
        """In this turn, with the best move."""
        return self.best.faint_chance if self.best else self.fatal
