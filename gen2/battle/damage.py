"""The damage that a move can deal, with the game's own order of rounding, and its chance to hit.

It follows engine/battle/effect_commands.asm in pret/pokecrystal.
"""

from dataclasses import replace

from gen2.battle.effects import HIGH_CRITICAL_MOVES, Effect, traits_of
from gen2.battle.stats import ROLLOUT_TURNS, Fighter
from gen2.names import BADGES
from pokemon.battle.damage import (
    BYTE,
    EVEN_SAMPLES,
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
from pokemon.battle.stats import BAR_PIXELS, MAX_STAGES, Bounds, Stat
from pokemon.facts import GameFacts, MoveFacts

ACCURACY_PERCENTS = (33, 36, 43, 50, 60, 75, 100, 133, 166, 200, 233, 266, 300)
CRITICAL_CHANCES = (17, 32, 64, 85, 128)  # out of 256
BADGE_BY_TYPE = dict(zip((
    "FLYING", "BUG", "NORMAL", "GHOST", "STEEL", "FIGHTING", "ICE", "DRAGON",
    "ROCK", "WATER", "ELECTRIC", "GRASS", "POISON", "PSYCHIC", "FIRE", "GROUND",
), BADGES, strict=True))  # fmt: skip
BOOSTED_TYPES = dict(enumerate((
    "NORMAL", "FIGHTING", "FLYING", "POISON", "GROUND", "ROCK", "BUG", "GHOST", "FIRE", "WATER", "GRASS", "ELECTRIC",
    "PSYCHIC", "ICE", "DRAGON", "DARK", "STEEL",
), start=50))  # fmt: skip
WEATHER_TENTHS = {("rain", "WATER"): 15, ("rain", "FIRE"): 5, ("sun", "FIRE"): 15, ("sun", "WATER"): 5}
# Items that work for one family only, by the holder's Pokédex number
DOUBLED_STATS = {(104, "THICK CLUB"): "attack", (105, "THICK CLUB"): "attack", (25, "LIGHT BALL"): "special"}
LUCKY_ITEMS = {(113, "LUCKY PUNCH"), (83, "STICK")}
FLAIL_POWERS = ((1, 200), (4, 150), (9, 100), (16, 80), (32, 40), (48, 20))  # up to so many pixels of the HP bar
# The range of a power that the screen does not tell, and where in it the power usually lies
UNSEEN_POWERS: dict[int, tuple[Bounds, tuple[float, ...]]] = {
    Effect.RETURN: (Bounds(1, 102), (0.5, 0.7, 0.9)),
    Effect.FRUSTRATION: (Bounds(1, 102), (0, 0.15, 0.4)),
    Effect.MAGNITUDE: (Bounds(10, 150), (0.15, 0.3, 0.4, 0.5, 0.7)),
    Effect.PRESENT: (Bounds(40, 120), (0, 0.05, 0.5)),
    Effect.HIDDEN_POWER: (Bounds(31, 70), (0.1, 0.2, 0.3)),
}
REACHING_MOVES = {"FLY": ("GUST", "TWISTER", "THUNDER", "WHIRLWIND"), "DIG": ("EARTHQUAKE", "MAGNITUDE", "FISSURE")}
MAX_DOUBLINGS = 4  # of Fury Cutter
PRESENT_HARMS = 0.8  # otherwise it heals


def reaches(facts: GameFacts, move: MoveFacts, defender: Fighter) -> bool:
    """Whether the move can hit the defender in the middle of its Dig or Fly."""
    return move.key in REACHING_MOVES.get(defender.changes.last_move or "", ())


def hit_chance(facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter) -> float:
    """Return the chance that a move hits, given the weather and the stages of accuracy and evasion."""
    ours, theirs, accuracy = attacker.changes, defender.changes, move.accuracy
    if move.effect == Effect.THUNDER and (weather := _weather(attacker, defender)) in ("rain", "sun"):
        if weather == "rain":
            return 1
        accuracy = 128
    if move.effect == Effect.ALWAYS_HIT or ours.never_misses or "aiming" in ours.conditions:
        return 1
    if move.effect == Effect.OHKO:
        accuracy = min(BYTE, accuracy + 2 * max(0, attacker.level - defender.level))
    if "identified" not in theirs.conditions or theirs.evasion < ours.accuracy:
        for stage in (ours.accuracy, -theirs.evasion):
            accuracy = max(1, accuracy * ACCURACY_PERCENTS[MAX_STAGES + stage] // 100)
    accuracy = min(BYTE, accuracy) - _held(facts, defender, "BRIGHTPOWDER")
    lands = 1 if accuracy == BYTE else max(0, accuracy) / 256
    return lands * (PRESENT_HARMS if move.effect == Effect.PRESENT else 1)


def damage(facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter) -> Damage | None:
    """Return the damage that a move deals, or None for a status move and for one such as Counter or Beat Up."""
    traits = traits_of(move)
    if (not move.power and move.effect != Effect.OHKO) or (traits.is_conditional and traits.is_uncontrolled):
        return None
    if move.effect == Effect.PRESENT and facts.game != "crystal":  # the others' formula takes the wrong numbers
        return None
    has_type = move.effect not in (Effect.HIDDEN_POWER, Effect.FUTURE_SIGHT) and move.key != "STRUGGLE"
    multiplier = effectiveness(facts, move.type, _types(move, defender)) if has_type else 1
    sleeper = defender if move.effect == Effect.DREAM_EATER else attacker if move.effect == Effect.SNORE else None
    if not multiplier or (sleeper and sleeper.seen.status != "SLP"):
        return Damage(NOTHING, NOTHING, effectiveness=multiplier)
    if traits.is_fixed or move.effect == Effect.OHKO:
        fixed = _fixed(move, attacker, defender)
        return Damage(fixed, fixed)
    chance = _critical_chance(move, attacker)
    usual = _range(facts, move, attacker, defender, critical=False)
    critical = _range(facts, move, attacker, defender, critical=True) if chance else usual
    if traits.hits.high > 1:  # each hit has its own luck
        critical = Bounds(usual.low, critical.high)
    if traits.spares:
        low, high = (hp - 1 for hp in defender.hp)
        usual, critical = (Bounds(min(span.low, low), min(span.high, high)) for span in (usual, critical))
    samples = UNSEEN_POWERS[move.effect][1] if move.effect in UNSEEN_POWERS else EVEN_SAMPLES
    return Damage(usual, critical, chance, multiplier, has_type and move.type in attacker.species.types, samples)


def _fixed(move: MoveFacts, attacker: Fighter, defender: Fighter) -> Bounds:
    """Return the damage of a move that ignores stats, such as Sonicboom, Seismic Toss or Fissure."""
    if move.effect == Effect.SUPER_FANG:
        return half_of(defender.hp)
    if move.effect == Effect.PSYWAVE:
        return Bounds(1, max(1, attacker.level * 3 // 2 - 1))
    if move.effect == Effect.OHKO:
        return Bounds(defender.max_hp.high, defender.max_hp.high) if attacker.level >= defender.level else NOTHING
    amount = attacker.level if move.effect == Effect.LEVEL_DAMAGE else move.power
    return Bounds(amount, amount)


def _critical_chance(move: MoveFacts, attacker: Fighter) -> float:
    if move.effect in (Effect.REVERSAL, Effect.FUTURE_SIGHT):
        return 0
    held = attacker.seen.held_item
    stage = attacker.changes.focused + 2 * (move.key in HIGH_CRITICAL_MOVES) + (held == "SCOPE LENS")
    return CRITICAL_CHANCES[2 if (attacker.species.dex, held) in LUCKY_ITEMS else stage] / 256


def _range(facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter, *, critical: bool) -> Bounds:
    """Return an ordinary attack's damage, from the worst power, stats and random roll to the best."""
    powers, hits = _powers(move, attacker), traits_of(move).hits
    rolls = Bounds(BYTE, BYTE) if move.effect == Effect.REVERSAL else ROLLS
    kinds = [move]
    if move.effect == Effect.HIDDEN_POWER:
        kinds = [replace(move, type=kind) for kind in BOOSTED_TYPES.values() if kind != "NORMAL"]

    def dealt(kind: MoveFacts, *, is_high: bool) -> int:
        attack, defense = _stats(kind, attacker, defender, critical=critical)
        stats = attack[is_high], defense[not is_high]
        amount = _neutral(facts, kind, attacker, powers[is_high], stats, critical=critical)
        amount *= 3 if is_high and move.effect == Effect.TRIPLE_KICK else 1  # its last hit
        amount = _by_type(facts, kind, attacker, defender, amount, is_high=is_high) << _doublings(move, attacker)
        return hits[is_high] * rolled(amount, rolls[is_high]) * (2 if _is_doubled(facts, move, defender) else 1)

    return Bounds(min(dealt(kind, is_high=False) for kind in kinds), max(dealt(kind, is_high=True) for kind in kinds))


def _powers(move: MoveFacts, attacker: Fighter) -> Bounds:
    if move.effect in UNSEEN_POWERS:
        return UNSEEN_POWERS[move.effect][0]
    if move.effect != Effect.REVERSAL:
        return Bounds(move.power, move.power)
    hp, max_hp = attacker.hp, attacker.max_hp
    slack = max_hp.high > BYTE  # the game then divides less exactly
    bars = (BAR_PIXELS * hp.high // max_hp.low + slack, BAR_PIXELS * hp.low // max_hp.high)
    return Bounds(*(next(power for up_to, power in FLAIL_POWERS if min(bar, BAR_PIXELS) <= up_to) for bar in bars))


def _stats(move: MoveFacts, attacker: Fighter, defender: Fighter, *, critical: bool) -> tuple[Bounds, Bounds]:
    """Return the attacking and defending stats. A critical hit ignores all changes unless the stages favour it."""
    offence: Stat = "special" if move.type in SPECIAL_TYPES else "attack"
    guard: Stat = "special_defense" if move.type in SPECIAL_TYPES else "defense"
    if critical and defender.changes.stages.get(guard, 0) >= attacker.changes.stages.get(offence, 0):
        attack, defense = attacker.plain(offence), defender.plain(guard)
    else:
        attack, defense = attacker.current(offence), defender.current(guard)
        if guard in defender.changes.shielded:
            defense = Bounds(2 * defense.low, 2 * defense.high)
    if DOUBLED_STATS.get((attacker.species.dex, attacker.seen.held_item or "")) == offence:
        attack = Bounds(2 * attack.low, 2 * attack.high)
    return attack, defense


def _neutral(
    facts: GameFacts, move: MoveFacts, attacker: Fighter, power: int, stats: tuple[int, int], *, critical: bool
) -> int:
    """Return the damage before the weather, the badges, the types and the random roll."""
    attack, defense = stats
    while max(attack, defense) > BYTE:  # the sum is done in bytes
        attack, defense = max(1, attack // 4), max(1, defense // 4)
    amount = base_damage(attacker.level, power, attack, defense // 2 if move.effect == Effect.SELFDESTRUCT else defense)
    item = facts.item_named.get(attacker.seen.held_item or "")
    if item and item.held_effect and BOOSTED_TYPES.get(item.held_effect[0]) == move.type:
        amount = amount * (100 + item.held_effect[1]) // 100
    return min(MAX_NEUTRAL_DAMAGE, amount * (2 if critical else 1) + 2)


def _by_type(
    facts: GameFacts, move: MoveFacts, attacker: Fighter, defender: Fighter, amount: int, *, is_high: bool
) -> int:
    """Apply the weather, a badge's boost, the same-type bonus and the chart. Unseen badges count if `is_high`."""
    if move.key == "STRUGGLE" or move.effect == Effect.FUTURE_SIGHT:
        return amount
    weather = _weather(attacker, defender) or ""
    is_dimmed = weather == "rain" and move.effect == Effect.SOLARBEAM
    amount = max(1, amount * (5 if is_dimmed else WEATHER_TENTHS.get((weather, move.type), 10)) // 10)
    badge = BADGE_BY_TYPE.get(move.type)
    if badge and (is_high if attacker.badges is None else badge in attacker.badges):
        amount += max(1, amount // 8)
    if move.type in attacker.species.types:
        amount += amount // 2
    for tenths in multipliers(facts, move.type, _types(move, defender)):
        amount = max(1, amount * tenths // 10) if amount and tenths else 0
    return amount


def _doublings(move: MoveFacts, attacker: Fighter) -> int:
    """Return how often the next Rollout or Fury Cutter has its damage doubled."""
    changes = attacker.changes
    if move.effect not in (Effect.ROLLOUT, Effect.FURY_CUTTER):
        return 0
    streak = changes.streak if changes.last_move == move.key else 0
    if move.effect == Effect.FURY_CUTTER:
        return min(MAX_DOUBLINGS, streak)
    return streak % ROLLOUT_TURNS + ("curled" in changes.conditions)


def _is_doubled(facts: GameFacts, move: MoveFacts, defender: Fighter) -> bool:
    """Whether the move catches the defender in the air, underground or minimized."""
    if move.effect == Effect.STOMP:
        return "minimized" in defender.changes.conditions
    return defender.changes.out_of_reach and reaches(facts, move, defender) and move.effect != Effect.THUNDER


def _types(move: MoveFacts, defender: Fighter) -> tuple[str, ...]:
    """Return the defender's types that count. Foresight lets Normal and Fighting moves hit a Ghost."""
    is_exposed = "identified" in defender.changes.conditions and move.type in ("NORMAL", "FIGHTING")
    return tuple(kind for kind in defender.species.types if not (is_exposed and kind == "GHOST"))


def _weather(attacker: Fighter, defender: Fighter) -> str | None:
    return attacker.changes.weather or defender.changes.weather  # one on the bench is in none


def _held(facts: GameFacts, holder: Fighter, key: str) -> int:
    """Return an item's strength if it is the one held, or else 0."""
    effect = facts.item_named[key].held_effect
    return effect[1] if effect and holder.seen.held_item == key else 0
