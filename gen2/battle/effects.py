"""The game's numbers for move effects, and what each means for the choice of move."""

from dataclasses import replace
from enum import IntEnum
from functools import cache

from pokemon.battle import traits
from pokemon.battle.stats import Bounds, Stat
from pokemon.battle.traits import FIXED_DAMAGE_POWER, Traits
from pokemon.facts import MoveFacts


class Effect(IntEnum):
    """A move's effect, numbered as in pret/pokecrystal's constants/move_effect_constants.asm."""

    SLEEP = 1
    POISON_HIT = 2
    LEECH_HIT = 3
    BURN_HIT = 4
    SELFDESTRUCT = 7
    DREAM_EATER = 8
    MIRROR_MOVE = 9
    ALWAYS_HIT = 17
    BIDE = 26
    RAMPAGE = 27
    FORCE_SWITCH = 28
    MULTI_HIT = 29
    FLINCH_HIT = 31
    HEAL = 32
    TOXIC = 33
    TRI_ATTACK = 36
    OHKO = 38
    RAZOR_WIND = 39
    SUPER_FANG = 40
    STATIC_DAMAGE = 41
    TRAP_TARGET = 42
    DOUBLE_HIT = 44
    RECOIL_HIT = 48
    CONFUSE = 49
    TRANSFORM = 57
    POISON = 66
    PARALYZE = 67
    SKY_ATTACK = 75
    CONFUSE_HIT = 76
    POISON_MULTI_HIT = 77
    HYPER_BEAM = 80
    MIMIC = 82
    METRONOME = 83
    LEECH_SEED = 84
    LEVEL_DAMAGE = 87
    PSYWAVE = 88
    COUNTER = 89
    PAIN_SPLIT = 91
    SNORE = 92
    SKETCH = 95
    SLEEP_TALK = 97
    DESTINY_BOND = 98
    REVERSAL = 99
    FALSE_SWIPE = 101
    PRIORITY_HIT = 103
    TRIPLE_KICK = 104
    NIGHTMARE = 107
    FLAME_WHEEL = 108
    CURSE = 109
    PERISH_SONG = 114
    SANDSTORM = 115
    ROLLOUT = 117
    SWAGGER = 118
    FURY_CUTTER = 119
    RETURN = 121
    PRESENT = 122
    FRUSTRATION = 123
    SACRED_FIRE = 125
    MAGNITUDE = 126
    MORNING_SUN = 132
    SYNTHESIS = 133
    MOONLIGHT = 134
    HIDDEN_POWER = 135
    MIRROR_COAT = 144
    SKULL_BASH = 145
    TWISTER = 146
    FUTURE_SIGHT = 148
    STOMP = 150
    SOLARBEAM = 151
    THUNDER = 152
    TELEPORT = 153
    BEAT_UP = 154
    FLY = 155
    DEFENSE_CURL = 156


HIGH_CRITICAL_MOVES = frozenset(
    {"KARATE CHOP", "RAZOR WIND", "RAZOR LEAF", "CRABHAMMER", "SLASH", "AEROBLAST", "CROSS CHOP"}
)
# Each kind of stat move has its effects in a row, in this order. A fall is the target's.
_STATS: tuple[Stat, ...] = ("attack", "defense", "speed", "special", "special_defense")
_FIRST_STAT_EFFECTS = {10: 1, 18: -1, 50: 2, 58: -2}
_UNFORESEEABLE = Traits(is_conditional=True, is_uncontrolled=True, lingers=True)
_FIXED = Traits(power=FIXED_DAMAGE_POWER, is_fixed=True)

_GROUPS: tuple[tuple[Traits, tuple[Effect, ...]], ...] = (
    (traits.SLEEP, (Effect.SLEEP,)),
    (traits.PARALYZE, (Effect.PARALYZE,)),
    (traits.HEAL, (Effect.HEAL, Effect.MORNING_SUN, Effect.SYNTHESIS, Effect.MOONLIGHT)),
    (traits.LEECH_SEED, (Effect.LEECH_SEED,)),
    (traits.CONFUSE, (Effect.CONFUSE, Effect.SWAGGER)),
    (traits.POISON, (Effect.POISON, Effect.TOXIC)),
    (traits.DRAIN, (Effect.LEECH_HIT,)),
    (traits.DREAM_EATER, (Effect.DREAM_EATER,)),
    (traits.RECOIL, (Effect.RECOIL_HIT,)),
    (traits.EXPLODE, (Effect.SELFDESTRUCT,)),
    (traits.ONE_HIT_KO, (Effect.OHKO,)),
    (traits.CHARGE, (Effect.RAZOR_WIND, Effect.SKY_ATTACK, Effect.SKULL_BASH, Effect.SOLARBEAM)),
    (traits.FLY, (Effect.FLY,)),
    (traits.TWO_HITS, (Effect.DOUBLE_HIT,)),
    (traits.TWO_TO_FIVE_HITS, (Effect.MULTI_HIT,)),
    (replace(traits.TWO_HITS, lingers=True), (Effect.POISON_MULTI_HIT,)),
    (traits.stat_move("defense", 1), (Effect.DEFENSE_CURL,)),
    (_FIXED, (Effect.STATIC_DAMAGE, Effect.LEVEL_DAMAGE, Effect.PSYWAVE, Effect.SUPER_FANG)),
    (Traits(hits=Bounds(1, 3)), (Effect.TRIPLE_KICK,)),
    (Traits(priority=1), (Effect.PRIORITY_HIT,)),
    (Traits(is_conditional=True), (Effect.SNORE,)),
    (Traits("recharge", recharges="always", weight=0.5), (Effect.HYPER_BEAM,)),
    (Traits("2-3 turns", is_uncontrolled=True, lingers=True, surcharge=0.15, weight=0.85), (Effect.RAMPAGE,)),
    (Traits("5 turns, doubling", power=55, is_uncontrolled=True, lingers=True, surcharge=0.05), (Effect.ROLLOUT,)),
    (Traits("doubles with each hit", power=30), (Effect.FURY_CUTTER,)),
    (Traits("hits 2 turns later", charges=True, is_uncontrolled=True, lingers=True, surcharge=0.5, weight=0.3),
     (Effect.FUTURE_SIGHT,)),
    (Traits("leaves 1 HP", spares=True, weight=0.5), (Effect.FALSE_SWIPE,)),
    (Traits("by friendship", power=80), (Effect.RETURN,)),
    (Traits("by friendship", power=20), (Effect.FRUSTRATION,)),
    (Traits("stronger at low HP", power=35), (Effect.REVERSAL,)),
    (Traits("may heal it", power=40), (Effect.PRESENT,)),
    (Traits(power=71), (Effect.MAGNITUDE,)),
    (Traits("type unknown", power=40), (Effect.HIDDEN_POWER,)),
    (traits.LINGERING, (
        Effect.POISON_HIT, Effect.BURN_HIT, Effect.FLAME_WHEEL, Effect.SACRED_FIRE, Effect.TRI_ATTACK,
        Effect.CONFUSE_HIT, Effect.TRAP_TARGET, Effect.CURSE, Effect.NIGHTMARE, Effect.PERISH_SONG, Effect.SANDSTORM,
        Effect.DESTINY_BOND, Effect.FORCE_SWITCH, Effect.TELEPORT,
    )),
    (replace(_UNFORESEEABLE, reflects="physical"), (Effect.COUNTER,)),
    (replace(_UNFORESEEABLE, reflects="special"), (Effect.MIRROR_COAT,)),
    (_UNFORESEEABLE, (
        Effect.BIDE, Effect.BEAT_UP, Effect.METRONOME, Effect.MIRROR_MOVE, Effect.SLEEP_TALK, Effect.PAIN_SPLIT,
    )),
)  # fmt: skip
_BY_EFFECT: dict[int, Traits] = {effect: shared for shared, effects in _GROUPS for effect in effects} | {
    first + place: traits.stat_move(stat, stages)
    for first, stages in _FIRST_STAT_EFFECTS.items()
    for place, stat in enumerate(_STATS)
}


@cache
def traits_of(move: MoveFacts) -> Traits:
    found = _BY_EFFECT.get(move.effect, traits.PLAIN)
    if move.effect in (Effect.FLINCH_HIT, Effect.STOMP, Effect.TWISTER):
        return replace(found, flinch_chance=move.effect_chance / 256)
    if move.key in HIGH_CRITICAL_MOVES:
        return replace(found, critical_gain=1.17)
    return replace(found, priority=-1) if move.key == "VITAL THROW" else found
