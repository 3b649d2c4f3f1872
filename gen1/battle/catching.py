"""The odds of a catch, and how to improve them without a knockout."""

from collections.abc import Sequence
from dataclasses import dataclass

from gen1.battle.blows import blow_of
from gen1.battle.damage import BYTE, damage
from gen1.battle.duel import can_paralyze
from gen1.battle.effects import TWO_TURN_EFFECTS, Effect
from gen1.battle.stats import Fighter
from pokemon.battle.forecast import GOOD_ODDS
from pokemon.battle.party import usable_moves
from pokemon.facts import GameFacts, MoveFacts
from pokemon.observation import Move

STATUS_BONUSES: dict[str | None, int] = {"SLP": 25, "FRZ": 25, "PAR": 12, "BRN": 12, "PSN": 12}
MIN_ODDS_GAIN = 1.15  # the factor by which one more attack must improve the odds
MAX_KNOCKOUT_RISK = 0.04
_UNCONTROLLED = (Effect.EXPLODE, Effect.THRASH, Effect.RAGE, Effect.TRAP, Effect.ONE_HIT_KO, *TWO_TURN_EFFECTS)
# These may go on taking HP in later turns, or cost the user its own.
_LINGERING = (
    Effect.POISON_CHANCE, Effect.GREATER_POISON_CHANCE, Effect.TWINEEDLE, Effect.BURN_CHANCE,
    Effect.GREATER_BURN_CHANCE, Effect.CONFUSION_CHANCE, Effect.RECOIL,
)  # fmt: skip
# Above the level that the badges allow, a traded Pokémon may use another move than it is told to.
OBEDIENT_LEVELS = {"CASCADE": 30, "RAINBOW": 50, "MARSH": 70, "EARTH": 100}
ALWAYS_OBEDIENT_LEVEL = 10


@dataclass(frozen=True, slots=True)
class Ball:
    """One kind of ball's two parameters in the game's catching formula."""

    highest_roll: int  # a roll up to this must not exceed the species' catch rate; 0 never fails
    hp_divisor: int = 12


BALLS = {  # by English name, cheapest first
    "POKé BALL": Ball(255),
    "JAM JAR": Ball(255),  # the practice cartridge's
    "GREAT BALL": Ball(200, 8),
    "SAFARI BALL": Ball(150),
    "ULTRA BALL": Ball(150),
    "MASTER BALL": Ball(0),
}


def catch_chance(ball: Ball, enemy: Fighter, hp: float | None = None) -> float:
    """Return the chance that one throw catches the enemy. Give `hp` to ask about another HP than it has now."""
    if not ball.highest_roll:
        return 1
    rolls, bonus = ball.highest_roll + 1, STATUS_BONUSES.get(enemy.seen.status, 0)
    left = enemy.hp.middle if hp is None else hp
    weakness = int(enemy.max_hp.middle) * BYTE // ball.hp_divisor // max(1, int(left) // 4)
    passing = min(rolls - bonus, enemy.species.catch_rate + 1)
    return (bonus + passing * (min(BYTE, weakness) + 1) / 256) / rolls


def harmless_moves(facts: GameFacts, moves: Sequence[Move], ours: Fighter, enemy: Fighter) -> tuple[Move, ...]:
    """Return the moves that cannot make the enemy faint, now or later, even with the worst luck."""
    obedient_level = max((OBEDIENT_LEVELS.get(badge, 0) for badge in ours.badges or ()), default=0)
    if ours.level > max(ALWAYS_OBEDIENT_LEVEL, obedient_level) or ours.changes.is_unknown:
        return ()

    def is_harmless(move: MoveFacts) -> bool:
        dealt = damage(facts, move, ours, enemy)
        return move.effect not in _LINGERING and (not dealt or max(*dealt.usual, *dealt.critical) < enemy.hp.low)

    known = (move for move in moves if move.pp and move.name in facts.move_named)
    return tuple(move for move in known if is_harmless(facts.move_named[move.name]))


def softening_move(facts: GameFacts, moves: Sequence[Move], ours: Fighter, enemy: Fighter, ball: Ball) -> Move | None:
    """Return the move to use before throwing a ball, or None to throw now.

    An attack that is unlikely to knock the enemy out comes first, and then sleep or paralysis.
    """
    odds = catch_chance(ball, enemy)
    if odds >= GOOD_ODDS:
        return None
    known = usable_moves(facts, moves)
    blows = {move: blow_of(facts, one, ours, enemy) for move, one in known.items() if one.effect not in _UNCONTROLLED}
    safe = [move for move, blow in blows.items() if blow.chance_to_take(enemy.hp.low) <= MAX_KNOCKOUT_RISK < blow.mean]
    if safe and catch_chance(ball, enemy, hp=1) >= MIN_ODDS_GAIN * odds:
        return max(safe, key=lambda move: blows[move].mean)
    sleep = [move for move, one in known.items() if one.effect == Effect.SLEEP and not enemy.seen.status]
    stun = [move for move, one in known.items() if one.effect == Effect.PARALYZE and can_paralyze(facts, one, enemy)]
    return next(iter(sleep + stun), None)
