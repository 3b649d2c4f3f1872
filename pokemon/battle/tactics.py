"""Rates moves and party members against an enemy."""

from collections.abc import Sequence

from pokemon.battle.damage import effectiveness
from pokemon.battle.duel import SAME_TYPE_BONUS, Duel
from pokemon.battle.party import is_usable, usable_moves
from pokemon.battle.stats import Combatant
from pokemon.battle.traits import FIXED_DAMAGE_POWER
from pokemon.facts import GameFacts, MoveFacts, Species
from pokemon.observation import Move, Pokemon

MIN_MULTIPLIER_TAKEN = 0.5  # an enemy has moves of other types than its own


def best_move(
    facts: GameFacts, moves: Sequence[Move], attacker: Combatant | None, defender: Combatant | None
) -> Move | None:
    """Return the move with the best expected outcome, or None if none is usable.

    Where a side is not known, it goes by power and type alone.
    """
    if attacker and defender and (prospect := Duel(facts, moves, attacker, defender).best):
        return prospect.move
    if not (known := usable_moves(facts, moves)):
        return next(filter(is_usable, moves), None)
    return max(known, key=lambda move: _rough_score(facts, known[move], attacker, defender))


def can_hurt(facts: GameFacts, moves: Sequence[Move], defender: Combatant | None) -> bool:
    """Whether any usable move damages the defender, which is None if it is not known."""
    return any(_rough_score(facts, move, None, defender) > 0 for move in usable_moves(facts, moves).values())


def matchup(facts: GameFacts, member: Pokemon, species: Species, enemy: Species) -> tuple[float, float]:
    """Return the best type multiplier that a member deals to the enemy, and the worst that it takes.

    Its own types stand in for its moves while those are not known.
    """
    moves = usable_moves(facts, member.moves).values()
    attack_types = [move.type for move in moves if follows_type_chart(facts, move)] or list(species.types)
    return (
        max(effectiveness(facts, attack_type, enemy.types) for attack_type in attack_types),
        max(effectiveness(facts, attack_type, species.types) for attack_type in enemy.types),
    )


def rough_rating(facts: GameFacts, member: Pokemon, species: Species | None, enemy: Species | None) -> float:
    """Score how well a member should do if sent out, from its level, HP and type matchup."""
    deals, takes = matchup(facts, member, species, enemy) if species and enemy else (1, 1)
    return (member.level or 1) * (member.hp or 1) * deals / max(takes, MIN_MULTIPLIER_TAKEN)


def follows_type_chart(facts: GameFacts, move: MoveFacts) -> bool:
    """Whether a move deals more or less damage by its listed type."""
    traits = facts.generation.battle.traits_of(move)
    return (traits.power or move.power) > 1 and not traits.is_fixed


def multiplier(facts: GameFacts, move: MoveFacts, types: tuple[str, ...]) -> float:
    """Return what a defender's types multiply a move's damage by."""
    traits, by_chart = facts.generation.battle.traits_of(move), effectiveness(facts, move.type, types)
    return float(traits.ignores_immunity or by_chart > 0) if traits.is_fixed else by_chart


def _rough_score(facts: GameFacts, move: MoveFacts, attacker: Combatant | None, defender: Combatant | None) -> float:
    """Score a move by its power, accuracy and type, without the stats."""
    traits = facts.generation.battle.traits_of(move)
    by_type = multiplier(facts, move, defender.species.types) if defender else 1
    if traits.is_fixed:
        return FIXED_DAMAGE_POWER * by_type * move.accuracy
    if traits.is_conditional:
        return 0
    bonus = SAME_TYPE_BONUS if attacker and move.type in attacker.species.types else 1
    return (traits.power or move.power) * bonus * by_type * move.accuracy * traits.weight
