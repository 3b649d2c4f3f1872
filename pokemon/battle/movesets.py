"""Chooses which move to go without when a Pokémon with four moves could learn a fifth."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from pokemon.battle.damage import SPECIAL_TYPES
from pokemon.battle.duel import SAME_TYPE_BONUS
from pokemon.battle.tactics import multiplier
from pokemon.battle.traits import FIXED_DAMAGE_POWER, FLY
from pokemon.facts import GameFacts, MoveFacts, Species

# The weights are judgements. Against each enemy the best move counts in full, and the others as reserves.
RANK_WEIGHTS = (1, 0.35, 0.15, 0.05)
AMPLE_PP = 15


def least_useful(
    facts: GameFacts, species: Species | None, moves: Sequence[MoveFacts], keep: Collection[str] = ()
) -> MoveFacts:
    """Return the move to go without. The last of `moves` is the new one, which loses a tie.

    An HM's move is never forgotten, nor one in `keep`.
    """
    *old, new = moves
    spare = [move for move in old if not is_hm_move(facts, move) and move.key not in keep]
    candidates = spare if spare and new.key in keep else [new, *spare]
    return max(candidates, key=lambda gone: _value(facts, species, [move for move in moves if move is not gone]))


def is_hm_move(facts: GameFacts, move: MoveFacts) -> bool:
    return any(item.key_item and item.teaches == move.id for item in facts.items.values())


def _value(facts: GameFacts, species: Species | None, moves: Sequence[MoveFacts]) -> float:
    """Score a set of moves by its damage against all species' types, plus the worth of its status moves."""
    powers = [(_power(facts, move, species), move) for move in moves]
    attack = 0.0
    for types, share in _enemy_types(facts).items():
        dealt = sorted((power * multiplier(facts, move, types) for power, move in powers), reverse=True)
        attack += share * sum(weight * amount for weight, amount in zip(RANK_WEIGHTS, dealt, strict=False))
    support: dict[int, float] = {}
    for move in moves:  # a second move with the same effect adds nothing
        worth = facts.generation.battle.traits_of(move).support * move.accuracy / 255
        support[move.effect] = max(worth, support.get(move.effect, 0))
    return attack + sum(support.values())


def _power(facts: GameFacts, move: MoveFacts, species: Species | None) -> float:
    """Estimate a move's damage per turn against a neutral enemy, on the scale of a move's power."""
    traits = facts.generation.battle.traits_of(move)
    if traits.is_fixed:
        return FIXED_DAMAGE_POWER * move.accuracy / 255
    if (listed := traits.power or move.power) <= 1 or traits.is_conditional:
        return 0
    power = listed * traits.hits.middle * move.accuracy / 255
    power *= FLY.weight if traits.dodges else traits.weight
    power *= traits.critical_gain
    if species:
        stat = species.special if move.type in SPECIAL_TYPES else species.attack
        power *= stat / max(species.special, species.attack) * (SAME_TYPE_BONUS if move.type in species.types else 1)
    return float(power * min(1, move.pp / AMPLE_PP) ** 0.35)


@cache
def _enemy_types(facts: GameFacts) -> dict[tuple[str, ...], float]:
    """Return each combination of types, with the share of all species that have it."""
    counts = Counter(species.types for species in facts.species.values())
    return {types: count / len(facts.species) for types, count in counts.items()}
