"""The damage that a move can deal, with the game's own order of rounding, and its chance to hit."""

from gen1.battle.effects import HIGH_CRITICAL_MOVES, RELEASES_WHERE_SWIFT_CAN_MISS, Effect, MoveId, traits_of
from gen1.battle.stats import Fighter
from pokemon.battle.damage import (
    BYTE,
    MAX_NEUTRAL_DAMAGE,
    NOTHING,
    ROLLS,
    SPECIAL_TYPES,
    Damage,
    base_damage,
    effectiveness,
    half_of,
    multipliers,
    rolled,
)
from pokemon.battle.stats import MAX_STAGES, STAGE_PERCENTS, Bounds, Stat
from pokemon.facts import GameFacts, MoveFacts

FIXED_DAMAGES: dict[int, int] = {MoveId.SONICBOOM: 20, MoveId.DRAGON_RAGE: 40}


def reaches(facts: GameFacts, move: MoveFacts, defender: Fighter) -> bool:
    """Whether the move ignores accuracy, and so reaches an enemy in the middle of Dig or Fly."""
    return move.effect == Effect.SWIFT and facts.game not in RELEASES_WHERE_SWIFT_CAN_MISS


def hit_chance(facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter) -> float:
    """Return the chance that a move hits, given the stages of accuracy and evasion."""
    if reaches(facts, move, defender) or attacker.changes.never_misses:
        return 1
    accuracy = STAGE_PERCENTS[MAX_STAGES + attacker.changes.accuracy]
    evasion = STAGE_PERCENTS[MAX_STAGES - defender.changes.evasion]
    return min(255, move.accuracy * accuracy // 100 * evasion // 100) / 256


def damage(facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter) -> Damage | None:
    """Return the damage that a move deals, or None for a status move, Counter or Bide."""
    if traits_of(move).is_fixed:  # these ignore types, even immunity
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
        return half_of(defender.hp)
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
        for tenths in multipliers(facts, move.type, defender.species.types):
            amount = amount * tenths // 10
        return rolled(amount, roll)

    hits = traits_of(move).hits
    return Bounds(
        hits.low * dealt(attack.low, defense.high, ROLLS.low), hits.high * dealt(attack.high, defense.low, ROLLS.high)
    )


def _neutral(move: MoveFacts, level: int, attack: int, defense: int) -> int:
    """Return the game's base damage, before the same-type bonus, the type chart and the random roll."""
    if max(attack, defense) > BYTE:  # the sum is done in bytes
        attack, defense = max(1, attack // 4), defense // 4 & BYTE
    if move.effect == Effect.EXPLODE:
        defense //= 2
    return min(MAX_NEUTRAL_DAMAGE, base_damage(level, move.power, attack, defense) + 2)
