"""The damage that a move can deal, with the game's own order of rounding."""

from dataclasses import dataclass
from math import prod

from gen1.battle.effects import FIXED_EFFECTS, Effect, MoveId
from gen1.battle.stats import Bounds, Fighter, Stat
from pokemon.facts import GameFacts, MoveFacts

SPECIAL_TYPES = frozenset({"FIRE", "WATER", "GRASS", "ELECTRIC", "PSYCHIC", "ICE", "DRAGON"})
HIGH_CRITICAL_MOVES = frozenset({MoveId.KARATE_CHOP, MoveId.RAZOR_LEAF, MoveId.CRABHAMMER, MoveId.SLASH})
FIXED_DAMAGES: dict[int, int] = {MoveId.SONICBOOM: 20, MoveId.DRAGON_RAGE: 40}
HITS: dict[int, Bounds] = {
    Effect.TWO_TO_FIVE_HITS: Bounds(2, 5),
    Effect.TWO_HITS: Bounds(2, 2),
    Effect.TWINEEDLE: Bounds(2, 2),
}
ROLLS = Bounds(217, 255)  # out of 255
MAX_NEUTRAL_DAMAGE = 999
BYTE = 255
NOTHING = Bounds(0, 0)


@dataclass(frozen=True, slots=True)
class Damage:
    """The range of HP that one use of a move takes if it hits, with and without a critical hit."""

    usual: Bounds
    critical: Bounds
    critical_chance: float = 0
    effectiveness: float = 1
    same_type: bool = False


def effectiveness(facts: GameFacts, move_type: str, defender_types: tuple[str, ...]) -> float:
    """Return the type chart's multiplier for a move's type against these types."""
    return prod(tenths / 10 for tenths in _multipliers(facts, move_type, defender_types))


def damage(facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter) -> Damage | None:
    """Return the damage that a move deals, or None for a status move, Counter or Bide."""
    if move.effect in FIXED_EFFECTS:  # these ignore types, even immunity
        fixed = _fixed(move, attacker, defender)
        return Damage(fixed, fixed)
    if move.power == 0 or move.id == MoveId.COUNTER:
        return None
    multiplier = effectiveness(facts, move.type, defender.species.types)
    if move.effect == Effect.DREAM_EATER and defender.seen.status != "SLP":
        return Damage(NOTHING, NOTHING, effectiveness=multiplier)
    if move.effect == Effect.ONE_HIT_KO:
        knockout = _knockout(attacker, defender) if multiplier else NOTHING
        return Damage(knockout, knockout, effectiveness=1 if multiplier else 0)
    return Damage(
        usual=_rolled(facts, move, attacker, defender, critical=False),
        critical=_rolled(facts, move, attacker, defender, critical=True),
        critical_chance=_critical_chance(move, attacker),
        effectiveness=multiplier,
        same_type=move.type in attacker.species.types,
    )


def _fixed(move: MoveFacts, attacker: Fighter, defender: Fighter) -> Bounds:
    """Return the damage of a move that ignores stats, such as Sonicboom, Seismic Toss or Super Fang."""
    if move.effect == Effect.HALVE_HP:
        return Bounds(max(1, defender.hp.low // 2), max(1, defender.hp.high // 2))
    if move.id == MoveId.PSYWAVE:
        return Bounds(1 if attacker.owner == "player" else 0, max(1, attacker.level * 3 // 2 - 1))
    amount = FIXED_DAMAGES.get(move.id, attacker.level)
    return Bounds(amount, amount)


def _knockout(attacker: Fighter, defender: Fighter) -> Bounds:
    """Return the damage of a one-hit knockout move: all of the HP, or none against a faster Pokémon."""
    ours, theirs, everything = attacker.current("speed"), defender.current("speed"), defender.max_hp.high
    return Bounds(everything if ours.low >= theirs.high else 0, everything if ours.high >= theirs.low else 0)


def _critical_chance(move: MoveFacts, attacker: Fighter) -> float:
    """Return the chance of a critical hit. By a fault in the game, Focus Energy quarters it."""
    half_speed = attacker.species.speed // 2
    chance = half_speed // 2 if attacker.changes.focused else 2 * half_speed
    return min(BYTE, 4 * chance if move.id in HIGH_CRITICAL_MOVES else chance // 2) / 256


def _rolled(facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter, *, critical: bool) -> Bounds:
    """Return an ordinary attack's damage, from the worst stats and random roll to the best."""
    offence: Stat = "special" if move.type in SPECIAL_TYPES else "attack"
    guard: Stat = "special" if move.type in SPECIAL_TYPES else "defense"
    if critical:  # it doubles the level, and ignores stages, badges, burns and screens
        level, attack, defense = 2 * attacker.level, attacker.plain(offence), defender.plain(guard)
    else:
        level, attack, defense = attacker.level, attacker.current(offence), defender.current(guard)
        if guard in defender.changes.shielded:
            defense = Bounds(2 * defense.low, 2 * defense.high)

    def dealt(attack_stat: int, defense_stat: int, roll: int) -> int:
        amount = _neutral(move, level, attack_stat, defense_stat)
        if move.type in attacker.species.types:
            amount += amount // 2
        for tenths in _multipliers(facts, move.type, defender.species.types):
            amount = amount * tenths // 10
        return amount * roll // BYTE if amount > 1 else amount

    hits = HITS.get(move.effect, Bounds(1, 1))
    return Bounds(
        hits.low * dealt(attack.low, defense.high, ROLLS.low), hits.high * dealt(attack.high, defense.low, ROLLS.high)
    )


def _neutral(move: MoveFacts, level: int, attack: int, defense: int) -> int:
    """Return the game's base damage, before the same-type bonus, the type chart and the random roll."""
    if max(attack, defense) > BYTE:  # the sum is done in bytes
        attack, defense = max(1, attack // 4), defense // 4 & BYTE
    if move.effect == Effect.EXPLODE:
        defense //= 2
    return min(MAX_NEUTRAL_DAMAGE, (2 * level // 5 + 2) * move.power * attack // max(1, defense) // 50 + 2)


def _multipliers(facts: GameFacts, move_type: str, defender_types: tuple[str, ...]) -> list[int]:
    """Return the type chart's multipliers that apply, in tenths and in the game's order."""
    return [row.tenths for row in facts.type_chart if row.attacker == move_type and row.defender in defender_types]
