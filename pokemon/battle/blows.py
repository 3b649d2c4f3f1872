"""Turns damage ranges into probabilities: what a move deals, who moves first, and what the enemy may deal."""

from pokemon.battle.damage import EVEN_SAMPLES
from pokemon.battle.forecast import Blow, Threat
from pokemon.battle.party import moves_at_level
from pokemon.battle.stats import Bounds, Combatant
from pokemon.facts import GameFacts, MoveFacts
from pokemon.observation import MOVE_SLOTS

# The chance that one with this status gets to move. Sleep lasts one to seven turns, and waking takes one.
CHANCE_TO_MOVE: dict[str | None, float] = {"PAR": 0.75, "SLP": 0.3, "FRZ": 0}
TRAINER_PREFERENCE = 3  # most trainers favour a move that is super effective, or at least does damage


def blow_of(facts: GameFacts, move: MoveFacts, attacker: Combatant, defender: Combatant) -> Blow:
    """Return the amounts of damage that one use of a move may deal, with their chances."""
    rules = facts.generation.battle
    dealt = rules.damage(facts, move, attacker, defender)
    if not dealt or not dealt.critical.high:
        return Blow(move, ())
    lands, critical = rules.hit_chance(facts, move, attacker, defender), dealt.critical_chance
    traits = rules.traits_of(move)
    outcomes = [
        (traits.holds_for * amount, lands * chance / len(dealt.samples))
        for span, chance in ((dealt.usual, 1 - critical), (dealt.critical, critical))
        for amount in _spread(span, dealt.samples)
        if chance and amount
    ]
    return Blow(move, tuple(outcomes), 1 + traits.charges, traits.priority > 0)


def threat_of(facts: GameFacts, enemy: Combatant, ours: Combatant) -> Threat:
    """Return what the enemy may deal in a turn, from the moves it has used and those that it is likely to have."""
    heard = [facts.move_named[name] for name in sorted(enemy.changes.moves_used) if name in facts.move_named]
    taught = dict(enemy.species.trainer_moves).get(enemy.level, ()) if enemy.owner == "trainer" else ()
    likely = [facts.moves[move] for move in taught] or moves_at_level(facts, enemy.species, enemy.level)[::-1]
    known = [*heard, *(move for move in likely if move not in heard)]
    known = heard if len(heard) >= MOVE_SLOTS else known[: max(MOVE_SLOTS, len(taught))]
    if enemy.changes.locked_into:
        known = [facts.move_named[enemy.changes.locked_into]]
    blows = [blow_of(facts, move, enemy, ours) for move in known]
    strongest = max((blow.mean for blow in blows), default=0)
    weights = [TRAINER_PREFERENCE if enemy.owner == "trainer" and blow.mean == strongest else 1 for blow in blows]
    moves = CHANCE_TO_MOVE.get(enemy.seen.status, 1) * enemy.changes.reliability
    return Threat(tuple((blow, moves * weight / sum(weights)) for blow, weight in zip(blows, weights, strict=True)))


def chance_first(ours: Combatant, enemy: Combatant) -> float:
    """Return the chance that our Pokémon moves first. The speeds are ranges, and a tie is decided at random."""
    mine, theirs = _spread(ours.current("speed")), _spread(enemy.current("speed"))
    return sum((one > other) + (one == other) / 2 for one in mine for other in theirs) / len(mine) / len(theirs)


def _spread(span: Bounds, samples: tuple[float, ...] = EVEN_SAMPLES) -> list[float]:
    """Return sample values of a range, at these shares of its width."""
    return [span.low + share * (span.high - span.low) for share in samples]
