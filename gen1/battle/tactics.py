"""Rates moves and party members against an enemy."""

from collections.abc import Sequence

from gen1.battle.damage import effectiveness
from gen1.battle.duel import FIXED_DAMAGE_POWER, SAME_TYPE_BONUS, Duel
from gen1.battle.effects import FIXED_EFFECTS, Effect, MoveId
from gen1.battle.stats import Fighter
from pokemon.battle.party import is_usable, usable_moves
from pokemon.facts import GameFacts, MoveFacts, Species
from pokemon.observation import Move, Pokemon

# The share of a move's damage that counts, judged by the turns, control or HP that the move costs
EFFECT_WEIGHTS: dict[int, float] = {
    Effect.CHARGE: 0.5,
    Effect.FLY: 0.6,
    Effect.HYPER_BEAM: 0.7,
    Effect.RECOIL: 0.8,
    Effect.RAGE: 0.3,
    Effect.EXPLODE: 0.01,
}
MIN_MULTIPLIER_TAKEN = 0.5  # an enemy has moves of other types than its own


def is_attack(move: MoveFacts) -> bool:
    return bool(move.power) or move.effect == Effect.FIXED_DAMAGE


def best_move(
    facts: GameFacts, moves: Sequence[Move], attacker: Fighter | None, defender: Fighter | None
) -> Move | None:
    """Return the move with the best expected outcome, or None if none is usable.

    Where a side is not known, it goes by power and type alone.
    """
    if attacker and defender and (prospect := Duel(facts, moves, attacker, defender).best):
        return prospect.move
    if not (known := usable_moves(facts, moves)):
        return next(filter(is_usable, moves), None)
    return max(known, key=lambda move: _rough_score(facts, known[move], attacker, defender))


def can_hurt(facts: GameFacts, moves: Sequence[Move], defender: Fighter | None) -> bool:
    """Whether any usable move damages the defender, which is None if it is not known."""
    return any(_rough_score(facts, move, None, defender) > 0 for move in usable_moves(facts, moves).values())


def matchup(facts: GameFacts, member: Pokemon, species: Species, enemy: Species) -> tuple[float, float]:
    """Return the best type multiplier that a member deals to the enemy, and the worst that it takes.

    Its own types stand in for its moves while those are not known.
    """
    moves = usable_moves(facts, member.moves).values()
    attack_types = [move.type for move in moves if move.power > 1] or list(species.types)
    return (
        max(effectiveness(facts, attack_type, enemy.types) for attack_type in attack_types),
        max(effectiveness(facts, attack_type, species.types) for attack_type in enemy.types),
    )


def rough_rating(facts: GameFacts, member: Pokemon, species: Species | None, enemy: Species | None) -> float:
    """Score how well a member should do if sent out, from its level, HP and type matchup."""
    deals, takes = matchup(facts, member, species, enemy) if species and enemy else (1, 1)
    return (member.level or 1) * (member.hp or 1) * deals / max(takes, MIN_MULTIPLIER_TAKEN)


def _rough_score(facts: GameFacts, move: MoveFacts, attacker: Fighter | None, defender: Fighter | None) -> float:
    """Score a move by its power, accuracy and type, without the stats."""
    if move.effect in FIXED_EFFECTS:
        return FIXED_DAMAGE_POWER * move.accuracy
    if move.id == MoveId.COUNTER or move.effect == Effect.DREAM_EATER:
        return 0
    bonus = SAME_TYPE_BONUS if attacker and move.type in attacker.species.types else 1
    multiplier = effectiveness(facts, move.type, defender.species.types) if defender else 1
    return move.power * bonus * multiplier * move.accuracy * EFFECT_WEIGHTS.get(move.effect, 1)
