"""The game's numbers for those effects of moves that bear on damage or on what to choose."""

from enum import IntEnum


class Effect(IntEnum):
    EXPLODE = 0x07
    DREAM_EATER = 0x08
    CONVERSION = 0x18
    HAZE = 0x19
    THRASH = 0x1B
    TWO_TO_FIVE_HITS = 0x1D
    ONE_HIT_KO = 0x26
    CHARGE = 0x27
    HALVE_HP = 0x28
    FIXED_DAMAGE = 0x29
    TRAP = 0x2A
    FLY = 0x2B
    TWO_HITS = 0x2C
    RECOIL = 0x30
    TRANSFORM = 0x39
    LIGHT_SCREEN = 0x40
    REFLECT = 0x41
    TWINEEDLE = 0x4D
    HYPER_BEAM = 0x50
    RAGE = 0x51


class MoveId(IntEnum):
    """Moves that the game singles out by number."""

    KARATE_CHOP = 2
    SONICBOOM = 49
    COUNTER = 68
    RAZOR_LEAF = 75
    DRAGON_RAGE = 82
    PSYWAVE = 149
    CRABHAMMER = 152
    SLASH = 163
