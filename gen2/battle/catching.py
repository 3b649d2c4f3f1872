"""Generation II's balls, and the odds of a catch, with the game's bugs (engine/items/item_effects.asm)."""

from collections.abc import Callable
from typing import TypeAlias

from gen2.battle.stats import Fighter
from pokemon.battle.damage import BYTE

# It turns a species' catch rate into the one that counts, given the enemy and our Pokémon.
Ball: TypeAlias = Callable[[int, Fighter, Fighter | None], int]

OBEDIENT_LEVELS = {"HIVE": 30, "FOG": 50, "STORM": 70, "RISING": 100}
STATUS_BONUSES: dict[str | None, int] = {"SLP": 10, "FRZ": 10}  # the other statuses were meant to give 5
FAST_SPECIES = (81, 88, 114)  # Magnemite, Grimer and Tangela, of all those that flee
# By Pokédex number, for those over 102.4 kg. The others lose 20.
HEAVY_BONUSES = (
    dict.fromkeys((59, 68, 75, 87, 91, 103, 111, 112, 150, 205, 212, 217, 230, 232, 243, 244, 245, 247, 248, 250), 0)
    | dict.fromkeys((76, 95, 130, 131, 149, 226, 249), 20)
    | {208: 30, 143: 40}
)


def _times(factor: float) -> Ball:
    return lambda rate, enemy, ours: int(rate * factor)


def _level_ball(rate: int, enemy: Fighter, ours: Fighter | None) -> int:
    return rate << sum(enemy.level < ours.level // part for part in (1, 2, 4)) if ours else rate


_MASTER_BALL = _times(BYTE)
BALLS: dict[str, Ball] = {  # by English name, cheapest first
    "POKé BALL": _times(1),
    "PARK BALL": _times(1.5),
    "GREAT BALL": _times(1.5),
    "ULTRA BALL": _times(2),
    "FRIEND BALL": _times(1),
    "MOON BALL": _times(1),
    "LOVE BALL": _times(1),  # at least: it is 8 for our own species and gender
    "FAST BALL": lambda rate, enemy, ours: rate * (4 if enemy.species.dex in FAST_SPECIES else 1),
    "LURE BALL": lambda rate, enemy, ours: rate * (3 if "hooked" in enemy.changes.conditions else 1),
    "HEAVY BALL": lambda rate, enemy, ours: max(1, rate + HEAVY_BONUSES.get(enemy.species.dex, -20)),
    "LEVEL BALL": _level_ball,
    "MASTER BALL": _MASTER_BALL,
}


def catch_chance(ball: Ball, enemy: Fighter, ours: Fighter | None = None, hp: float | None = None) -> float:
    if ball is _MASTER_BALL:
        return 1
    rate = min(BYTE, ball(enemy.species.catch_rate, enemy, ours))
    if ball is not _level_ball:  # which ignores HP and status
        whole, left = 3 * int(enemy.max_hp.middle), 2 * int(enemy.hp.middle if hp is None else hp)
        if whole > BYTE:
            whole, left = whole // 4, max(1, left // 4)
        rate = max(1, rate * (whole - left) // whole) + STATUS_BONUSES.get(enemy.seen.status, 0)
    return (min(BYTE, rate) + 1) / 256
