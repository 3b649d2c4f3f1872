"""Chooses the moves that improve the odds of a catch without a knockout."""

from collections.abc import Sequence

from pokemon.battle.blows import blow_of
from pokemon.battle.duel import can_paralyze
from pokemon.battle.forecast import GOOD_ODDS
from pokemon.battle.party import usable_moves
from pokemon.battle.stats import Combatant
from pokemon.facts import GameFacts, MoveFacts
from pokemon.observation import Move

MIN_ODDS_GAIN = 1.15  # the factor by which one more attack must improve the odds
MAX_KNOCKOUT_RISK = 0.04
ALWAYS_OBEDIENT_LEVEL = 10


def harmless_moves(facts: GameFacts, moves: Sequence[Move], ours: Combatant, enemy: Combatant) -> tuple[Move, ...]:
    """Return the moves that cannot make the enemy faint, now or later, even with the worst luck."""
    rules = facts.generation.battle
    obedient_level = max((rules.OBEDIENT_LEVELS.get(badge, 0) for badge in ours.badges or ()), default=0)
    if ours.level > max(ALWAYS_OBEDIENT_LEVEL, obedient_level) or ours.changes.is_unknown:
        return ()

    def is_harmless(move: MoveFacts) -> bool:
        dealt = rules.damage(facts, move, ours, enemy)
        traits = rules.traits_of(move)
        return not traits.lingers and (traits.spares or not dealt or max(*dealt.usual, *dealt.critical) < enemy.hp.low)

    known = (move for move in moves if move.pp and move.name in facts.move_named)
    return tuple(move for move in known if is_harmless(facts.move_named[move.name]))


def softening_move(
    facts: GameFacts, moves: Sequence[Move], ours: Combatant, enemy: Combatant, ball: object
) -> Move | None:
    """Return the move to use before throwing a ball, or None to throw now.

    An attack that is unlikely to knock the enemy out comes first, and then sleep or paralysis.
    """
    rules = facts.generation.battle
    odds = rules.catch_chance(ball, enemy, ours)
    if odds >= GOOD_ODDS:
        return None
    known = usable_moves(facts, moves)
    traits = {move: rules.traits_of(one) for move, one in known.items()}
    blows = {move: blow_of(facts, one, ours, enemy) for move, one in known.items() if not traits[move].is_uncontrolled}
    risks = {move: 0 if traits[move].spares else blow.chance_to_take(enemy.hp.low) for move, blow in blows.items()}
    safe = [move for move, blow in blows.items() if risks[move] <= MAX_KNOCKOUT_RISK < blow.mean]
    if safe and rules.catch_chance(ball, enemy, ours, hp=1) >= MIN_ODDS_GAIN * odds:
        return max(safe, key=lambda move: blows[move].mean)
    sleep = [move for move in known if traits[move].inflicts == "SLP" and not enemy.seen.status]
    stun = [move for move, one in known.items() if traits[move].inflicts == "PAR" and can_paralyze(facts, one, enemy)]
    return next(iter(sleep + stun), None)
