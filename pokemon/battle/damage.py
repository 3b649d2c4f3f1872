"""What the generations' damage formulas share: the result's type, the type chart and the random roll."""

from dataclasses import dataclass
from functools import cache
from math import prod

from pokemon.battle.stats import Bounds
from pokemon.facts import GameFacts

SPECIAL_TYPES = frozenset({"FIRE", "WATER", "GRASS", "ELECTRIC", "PSYCHIC", "ICE", "DRAGON", "DARK"})
ROLLS = Bounds(217, 255)  # out of 255
MAX_NEUTRAL_DAMAGE = 999
BYTE = 255
NOTHING = Bounds(0, 0)
EVEN_SAMPLES = (0.1, 0.5, 0.9)


@dataclass(frozen=True, slots=True)
class Damage:
    """The range of HP that one use of a move takes if it hits, with and without a critical hit."""

    usual: Bounds
    critical: Bounds
    critical_chance: float = 0
    effectiveness: float = 1
    same_type: bool = False
    samples: tuple[float, ...] = EVEN_SAMPLES  # equally likely points of a range, as shares of its width


def effectiveness(facts: GameFacts, move_type: str, defender_types: tuple[str, ...]) -> float:
    """Return the type chart's multiplier for a move's type against these types."""
    return prod(tenths / 10 for tenths in multipliers(facts, move_type, defender_types))


@cache
def multipliers(facts: GameFacts, move_type: str, defender_types: tuple[str, ...]) -> tuple[int, ...]:
    """Return the type chart's multipliers that apply, in tenths and in the game's order."""
    return tuple(row.tenths for row in facts.type_chart if row.attacker == move_type and row.defender in defender_types)


def base_damage(level: int, power: int, attack: int, defense: int) -> int:
    """Return the first step of the damage formula."""
    return (2 * level // 5 + 2) * power * attack // max(1, defense) // 50


def rolled(amount: int, roll: int) -> int:
    """Return damage after the random roll, which is out of 255."""
    return amount * roll // BYTE if amount > 1 else amount


def half_of(hp: Bounds) -> Bounds:
    """Return Super Fang's damage."""
    return Bounds(max(1, hp.low // 2), max(1, hp.high // 2))
