"""Which move to use, and whom to send out."""

from collections.abc import Sequence

from gen1.battle.damage import effectiveness
from gen1.battle.duel import FIXED_DAMAGE_POWER, SAME_TYPE_BONUS, Duel
from gen1.battle.effects import Effect, MoveId
from gen1.battle.stats import Fighter
from pokemon.battle.party import usable
from pokemon.facts import GameFacts, MoveFacts, Species
from pokemon.observation import Move, Pokemon

# What a move's damage is worth per turn, given the turns, the control or the HP that it costs.
WORTH: dict[int, float] = {
    Effect.CHARGE: 0.5,
    Effect.FLY: 0.6,
    Effect.HYPER_BEAM: 0.7,
    Effect.RECOIL: 0.8,
    Effect.RAGE: 0.3,
    Effect.EXPLODE: 0.01,
}
MIN_TAKEN = 0.5  # an enemy has moves of other types than its own


def is_attack(move: MoveFacts) -> bool:
    return bool(move.power) or move.effect == Effect.FIXED_DAMAGE


def best_move(
    facts: GameFacts, moves: Sequence[Move], attacker: Fighter | None, defender: Fighter | None
) -> Move | None:
    """The one with the best expected outcome, or by power and type where a side is unknown. None if none is usable."""
    if attacker and defender and (prospect := Duel(facts, moves, attacker, defender).best):
        return prospect.move
    known = [move for move in moves if usable(move) and move.name in facts.move_named]
    if not known:
        return next(filter(usable, moves), None)
    return max(known, key=lambda move: _rough_score(facts, facts.move_named[move.name], attacker, defender))


def can_hurt(facts: GameFacts, moves: Sequence[Move], defender: Fighter | None) -> bool:
    known = [facts.move_named[move.name] for move in moves if usable(move) and move.name in facts.move_named]
    return any(_rough_score(facts, move, None, defender) > 0 for move in known)


def matchup(facts: GameFacts, member: Pokemon, species: Species, enemy: Species) -> tuple[float, float]:
    """The best multiplier that it deals (by its moves if known, else by its types), and the worst that it takes."""
    moves = [facts.move_named[move.name] for move in member.moves if usable(move) and move.name in facts.move_named]
    attack_types = [move.type for move in moves if move.power > 1] or list(species.types)
    return (
        max(effectiveness(facts, attack_type, enemy.types) for attack_type in attack_types),
        max(effectiveness(facts, attack_type, species.types) for attack_type in enemy.types),
    )


def promise(facts: GameFacts, member: Pokemon, species: Species | None, enemy: Species | None) -> float:
    """How well it should do if sent out: the damage that it deals for its level, for as long as its HP lasts."""
    deals, takes = matchup(facts, member, species, enemy) if species and enemy else (1, 1)
    return (member.level or 1) * (member.hp or 1) * deals / max(takes, MIN_TAKEN)


def _rough_score(facts: GameFacts, move: MoveFacts, attacker: Fighter | None, defender: Fighter | None) -> float:
    """By power and type alone."""
    if move.effect in (Effect.FIXED_DAMAGE, Effect.HALVE_HP):
        return FIXED_DAMAGE_POWER * move.accuracy
    if move.id == MoveId.COUNTER or move.effect == Effect.DREAM_EATER:
        return 0
    bonus = SAME_TYPE_BONUS if attacker and move.type in attacker.species.types else 1
    multiplier = effectiveness(facts, move.type, defender.species.types) if defender else 1
    return move.power * bonus * multiplier * move.accuracy * WORTH.get(move.effect, 1)
