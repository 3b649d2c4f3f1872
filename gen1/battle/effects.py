"""The game's numbers for the move effects that bear on damage or on the choice of move."""

from dataclasses import replace
from enum import IntEnum
from functools import cache

from gen1.battle.stats import STATS
from pokemon.battle import traits
from pokemon.battle.stats import Stat
from pokemon.battle.traits import FIXED_DAMAGE_POWER, Traits
from pokemon.facts import MoveFacts


class Effect(IntEnum):
    """A move's effect, numbered as in pret/pokered's constants/move_effect_constants.asm."""

    POISON_CHANCE = 0x02
    DRAIN = 0x03
    BURN_CHANCE = 0x04
    EXPLODE = 0x07
    DREAM_EATER = 0x08
    SWIFT = 0x11
    CONVERSION = 0x18
    HAZE = 0x19
    BIDE = 0x1A
    THRASH = 0x1B
    TWO_TO_FIVE_HITS = 0x1D
    FLINCH_CHANCE = 0x1F
    SLEEP = 0x20
    GREATER_POISON_CHANCE = 0x21
    GREATER_BURN_CHANCE = 0x22
    GREATER_FLINCH_CHANCE = 0x25
    ONE_HIT_KO = 0x26
    CHARGE = 0x27
    HALVE_HP = 0x28
    FIXED_DAMAGE = 0x29
    TRAP = 0x2A
    FLY = 0x2B
    TWO_HITS = 0x2C
    FOCUS_ENERGY = 0x2F
    RECOIL = 0x30
    CONFUSE = 0x31
    HEAL = 0x38
    TRANSFORM = 0x39
    LIGHT_SCREEN = 0x40
    REFLECT = 0x41
    POISON = 0x42
    PARALYZE = 0x43
    CONFUSION_CHANCE = 0x4C
    TWINEEDLE = 0x4D
    HYPER_BEAM = 0x50
    RAGE = 0x51
    MIMIC = 0x52
    LEECH_SEED = 0x54


class MoveId(IntEnum):
    """The ids of the moves that the game's code treats specially."""

    KARATE_CHOP = 2
    SONICBOOM = 49
    COUNTER = 68
    RAZOR_LEAF = 75
    DRAGON_RAGE = 82
    DIG = 91
    QUICK_ATTACK = 98
    PSYWAVE = 149
    CRABHAMMER = 152
    SLASH = 163


HIGH_CRITICAL_MOVES = frozenset({MoveId.KARATE_CHOP, MoveId.RAZOR_LEAF, MoveId.CRABHAMMER, MoveId.SLASH})

# Their first releases test Swift's accuracy like any other move's (MoveHitTest in Narishma-gb/pokegreen).
RELEASES_WHERE_SWIFT_CAN_MISS = frozenset({"red-jp", "green-jp"})

# Each kind of stat move has four effects in a row: Attack, Defense, Speed and Special. A fall is the target's.
_FIRST_STAT_EFFECTS = {0x0A: 1, 0x12: -1, 0x32: 2, 0x3A: -2}
STAT_EFFECTS: dict[int, tuple[Stat, int]] = {
    first + place: (stat, stages) for first, stages in _FIRST_STAT_EFFECTS.items() for place, stat in enumerate(STATS)
}

_BY_EFFECT: dict[int, Traits] = {
    Effect.TWO_HITS: traits.TWO_HITS,
    Effect.TWINEEDLE: replace(traits.TWO_HITS, lingers=True),
    Effect.TWO_TO_FIVE_HITS: traits.TWO_TO_FIVE_HITS,
    Effect.CHARGE: traits.CHARGE,
    Effect.FLY: traits.FLY,
    Effect.HYPER_BEAM: Traits("recharge", recharges="unless_knockout", weight=0.7),
    Effect.RECOIL: traits.RECOIL,
    Effect.DRAIN: traits.DRAIN,
    Effect.DREAM_EATER: traits.DREAM_EATER,
    Effect.EXPLODE: traits.EXPLODE,
    Effect.ONE_HIT_KO: traits.ONE_HIT_KO,
    Effect.TRAP: Traits("2-5 turns", holds_for=3, flinch_chance=1, is_uncontrolled=True),
    Effect.THRASH: Traits("3-4 turns", is_uncontrolled=True, surcharge=0.1),
    Effect.RAGE: Traits("until the battle ends", is_uncontrolled=True, surcharge=0.5, weight=0.3),
    Effect.FIXED_DAMAGE: Traits(power=FIXED_DAMAGE_POWER, is_fixed=True, ignores_immunity=True),
    Effect.HALVE_HP: Traits(is_fixed=True, ignores_immunity=True),
    Effect.FLINCH_CHANCE: Traits(flinch_chance=0.1),
    Effect.GREATER_FLINCH_CHANCE: Traits(flinch_chance=0.3),
    Effect.POISON_CHANCE: traits.LINGERING,
    Effect.GREATER_POISON_CHANCE: traits.LINGERING,
    Effect.BURN_CHANCE: traits.LINGERING,
    Effect.GREATER_BURN_CHANCE: traits.LINGERING,
    Effect.CONFUSION_CHANCE: traits.LINGERING,
    Effect.SLEEP: traits.SLEEP,
    Effect.PARALYZE: traits.PARALYZE,
    Effect.HEAL: traits.HEAL,
    Effect.LEECH_SEED: traits.LEECH_SEED,
    Effect.CONFUSE: traits.CONFUSE,
    Effect.POISON: traits.POISON,
} | {effect: traits.stat_move(*shift) for effect, shift in STAT_EFFECTS.items()}
_BY_MOVE: dict[int, Traits] = {
    MoveId.DIG: replace(traits.CHARGE, dodges=True),
    MoveId.QUICK_ATTACK: Traits(priority=1),
    MoveId.COUNTER: Traits(is_conditional=True),
} | dict.fromkeys(HIGH_CRITICAL_MOVES, Traits(critical_gain=1.8))


@cache
def traits_of(move: MoveFacts) -> Traits:
    return _BY_MOVE.get(move.id) or _BY_EFFECT.get(move.effect, traits.PLAIN)
