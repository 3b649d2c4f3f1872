"""The types that say how a fight is expected to go."""

from dataclasses import dataclass

from pokemon.facts import MoveFacts
from pokemon.observation import Move

LONG_FIGHT_TURNS = 2.5  # in a shorter one, no move that does no damage can pay
GOOD_ODDS = 0.6  # of a catch: from here up, the enemy is not weakened first
_MAX_COUNTED_DAMAGE = 300  # keeps a one-hit move, whose damage is all HP, in proportion


@dataclass(frozen=True, slots=True)
class Blow:
    """Describes the damage that one use of a move may deal.

    `outcomes` pairs each amount of damage with its chance. The remaining chance is that of a miss.
    """

    move: MoveFacts
    outcomes: tuple[tuple[float, float], ...]
    turns: int = 1
    has_priority: bool = False

    @property
    def mean(self) -> float:
        """The expected damage, in HP."""
        return sum(amount * chance for amount, chance in self.outcomes)

    def chance_to_take(self, hp: float) -> float:
        """Return the chance that the move deals at least `hp` damage."""
        return sum(chance for amount, chance in self.outcomes if amount >= hp)


@dataclass(frozen=True, slots=True)
class Threat:
    """Describes the damage that the enemy may deal in one turn.

    `choices` pairs each of its moves with the chance that it uses it.
    """

    choices: tuple[tuple[Blow, float], ...] = ()

    @property
    def mean(self) -> float:
        """The expected damage per turn, in HP."""
        return sum(min(blow.mean, _MAX_COUNTED_DAMAGE) * chance / blow.turns for blow, chance in self.choices)

    def chance_to_take(self, hp: float, *, before_we_move: bool = False) -> float:
        """Return the chance that the enemy deals at least `hp` damage in one turn.

        With `before_we_move`, only moves that always go first are counted.
        """
        return sum(
            blow.chance_to_take(hp) * chance for blow, chance in self.choices if not before_we_move or blow.has_priority
        )


@dataclass(frozen=True, slots=True)
class Prospect:
    """The expected cost, length and HP loss of the fight, if this move is used now and the best ones after it."""

    move: Move
    cost: float
    turns: float
    hp_lost: float
    faint_chance: float  # in this turn
