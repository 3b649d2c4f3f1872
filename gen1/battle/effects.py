"""The game's numbers for the move effects that bear on damage or on the choice of move."""

from enum import IntEnum

from gen1.battle.stats import STATS, Stat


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
    STRUGGLE = 165


TWO_TURN_EFFECTS = (Effect.CHARGE, Effect.FLY)
FIXED_EFFECTS = (Effect.FIXED_DAMAGE, Effect.HALVE_HP)  # their damage ignores stats and types

# Their first releases test Swift's accuracy like any other move's (MoveHitTest in Narishma-gb/pokegreen).
RELEASES_WHERE_SWIFT_CAN_MISS = frozenset({"red-jp", "green-jp"})

# Each kind of stat move has four effects in a row: Attack, Defense, Speed and Special. A fall is the target's.
_FIRST_STAT_EFFECTS = {0x0A: 1, 0x12: -1, 0x32: 2, 0x3A: -2}
STAT_EFFECTS: dict[int, tuple[Stat, int]] = {
    first + place: (stat, stages) for first, stages in _FIRST_STAT_EFFECTS.items() for place, stat in enumerate(STATS)
}
