"""Turns damage ranges into probabilities: whether a move hits, who moves first, and what the enemy may deal."""

from gen1.battle.damage import damage
from gen1.battle.effects import RELEASES_WHERE_SWIFT_CAN_MISS, TWO_TURN_EFFECTS, Effect, MoveId
from gen1.battle.stats import MAX_STAGES, STAGE_PERCENTS, Bounds, Fighter
from pokemon.battle.forecast import Blow, Threat
from pokemon.battle.party import moves_at_level
from pokemon.facts import GameFacts, MoveFacts
from pokemon.observation import MOVE_SLOTS

# The chance that one with this status gets to move. Sleep lasts one to seven turns, and waking takes one.
CHANCE_TO_MOVE: dict[str | None, float] = {"PAR": 0.75, "SLP": 0.3, "FRZ": 0}
TRAP_BLOWS = 3  # on average
_SAMPLE_POINTS = (0.1, 0.5, 0.9)  # where a range is sampled, as shares of its width
TRAINER_PREFERENCE = 3  # most trainers favour a move that is super effective, or at least does damage


def always_hits(facts: GameFacts, move: MoveFacts) -> bool:
    """Whether the move ignores accuracy, and reaches an enemy in the middle of Dig or Fly."""
    return move.effect == Effect.SWIFT and facts.game not in RELEASES_WHERE_SWIFT_CAN_MISS


def hit_chance(facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter) -> float:
    """Return the chance that a move hits, given the stages of accuracy and evasion."""
    if always_hits(facts, move) or attacker.changes.never_misses:
        return 1
    accuracy = STAGE_PERCENTS[MAX_STAGES + attacker.changes.accuracy]
    evasion = STAGE_PERCENTS[MAX_STAGES - defender.changes.evasion]
    return min(255, move.accuracy * accuracy // 100 * evasion // 100) / 256


def blow_of(facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter) -> Blow:
    """Return the amounts of damage that one use of a move may deal, with their chances."""
    dealt = damage(facts, move, attacker, defender)
    if not dealt or not dealt.critical.high:
        return Blow(move, ())
    lands, critical = hit_chance(facts, move, attacker, defender), dealt.critical_chance
    blows = TRAP_BLOWS if move.effect == Effect.TRAP else 1
    outcomes = [
        (blows * amount, lands * chance / len(_SAMPLE_POINTS))
        for span, chance in ((dealt.usual, 1 - critical), (dealt.critical, critical))
        for amount in _spread(span)
        if chance and amount
    ]
    return Blow(move, tuple(outcomes), 2 if move.effect in TWO_TURN_EFFECTS else 1, move.id == MoveId.QUICK_ATTACK)


def threat_of(facts: GameFacts, enemy: Fighter, ours: Fighter) -> Threat:
    """Return what the enemy may deal in a turn, from the moves it has used and those of its species and level."""
    heard = [facts.move_named[name] for name in sorted(enemy.changes.moves_used) if name in facts.move_named]
    expected = [move for move in reversed(moves_at_level(facts, enemy.species, enemy.level)) if move not in heard]
    blows = [blow_of(facts, move, enemy, ours) for move in [*heard, *expected][: max(MOVE_SLOTS, len(heard))]]
    strongest = max((blow.mean for blow in blows), default=0)
    weights = [TRAINER_PREFERENCE if enemy.owner == "trainer" and blow.mean == strongest else 1 for blow in blows]
    moves = CHANCE_TO_MOVE.get(enemy.seen.status, 1)
    return Threat(tuple((blow, moves * weight / sum(weights)) for blow, weight in zip(blows, weights, strict=True)))


def chance_first(ours: Fighter, enemy: Fighter) -> float:
    """Return the chance that our Pokémon moves first. The speeds are ranges, and a tie is decided at random."""
    mine, theirs = _spread(ours.current("speed")), _spread(enemy.current("speed"))
    return sum((one > other) + (one == other) / 2 for one in mine for other in theirs) / len(mine) / len(theirs)


def _spread(span: Bounds) -> list[float]:
    """Return three sample values of a range: low, middle and high."""
    return [span.low + share * (span.high - span.low) for share in _SAMPLE_POINTS]
