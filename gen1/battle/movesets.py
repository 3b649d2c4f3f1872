"""Chooses which move to go without when a Pokémon with four moves could learn a fifth."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from gen1.battle.damage import HIGH_CRITICAL_MOVES, HITS, SPECIAL_TYPES, effectiveness
from gen1.battle.duel import FIXED_DAMAGE_POWER, SAME_TYPE_BONUS
from gen1.battle.effects import FIXED_EFFECTS, STAT_EFFECTS, Effect, MoveId
from gen1.battle.tactics import EFFECT_WEIGHTS
from pokemon.facts import GameFacts, MoveFacts, Species

# The weights are judgements. Against each enemy the best move counts in full, and the others as reserves.
RANK_WEIGHTS = (1, 0.35, 0.15, 0.05)
AMPLE_PP = 15
# What the best move of each kind adds, on the scale of a move's power. A second of the kind adds nothing.
SUPPORT: dict[int, float] = {
    Effect.SLEEP: 14,
    Effect.PARALYZE: 7,
    Effect.HEAL: 5,
    Effect.LEECH_SEED: 3,
    Effect.CONFUSE: 2,
    Effect.POISON: 1.5,
}
SUPPORT_PER_STAGE = 1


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
    powers = [(_power(move, species), move) for move in moves]
    attack = 0.0
    for types, share in _enemy_types(facts).items():
        dealt = sorted((power * _multiplier(facts, move, types) for power, move in powers), reverse=True)
        attack += share * sum(weight * amount for weight, amount in zip(RANK_WEIGHTS, dealt, strict=False))
    support: dict[int, float] = {}
    for move in moves:
        stages = abs(STAT_EFFECTS[move.effect][1]) if move.effect in STAT_EFFECTS else 0
        worth = SUPPORT.get(move.effect, SUPPORT_PER_STAGE * stages) * move.accuracy / 255
        support[move.effect] = max(worth, support.get(move.effect, 0))
    return attack + sum(support.values())


def _power(move: MoveFacts, species: Species | None) -> float:
    """Estimate a move's damage per turn against a neutral enemy, on the scale of a move's power."""
    if move.effect in FIXED_EFFECTS:
        return FIXED_DAMAGE_POWER * move.accuracy / 255
    if move.power <= 1 or move.effect == Effect.DREAM_EATER:
        return 0
    power = move.power * (HITS[move.effect].middle if move.effect in HITS else 1) * move.accuracy / 255
    power *= EFFECT_WEIGHTS[Effect.FLY] if move.id == MoveId.DIG else EFFECT_WEIGHTS.get(move.effect, 1)
    power *= 1.8 if move.id in HIGH_CRITICAL_MOVES else 1
    if species:
        stat = species.special if move.type in SPECIAL_TYPES else species.attack
        power *= stat / max(species.special, species.attack) * (SAME_TYPE_BONUS if move.type in species.types else 1)
    return float(power * min(1, move.pp / AMPLE_PP) ** 0.35)


@cache
def _multiplier(facts: GameFacts, move: MoveFacts, types: tuple[str, ...]) -> float:
    return 1 if move.effect in FIXED_EFFECTS else effectiveness(facts, move.type, types)


@cache
def _enemy_types(facts: GameFacts) -> dict[tuple[str, ...], float]:
    """Return each combination of types, with the share of all species that have it."""
    counts = Counter(species.types for species in facts.species.values())
    return {types: count / len(facts.species) for types, count in counts.items()}
