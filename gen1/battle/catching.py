"""Generation I's balls, and the odds of a catch."""

from dataclasses import dataclass

from gen1.battle.stats import Fighter
from pokemon.battle.damage import BYTE

STATUS_BONUSES: dict[str | None, int] = {"SLP": 25, "FRZ": 25, "PAR": 12, "BRN": 12, "PSN": 12}
OBEDIENT_LEVELS = {"CASCADE": 30, "RAINBOW": 50, "MARSH": 70, "EARTH": 100}


@dataclass(frozen=True, slots=True)
class Ball:
    """One kind of ball's two parameters in the game's catching formula."""

    highest_roll: int  # a roll up to this must not exceed the species' catch rate; 0 never fails
    hp_divisor: int = 12


BALLS = {  # by English name, cheapest first
    "POKé BALL": Ball(255),
    "JAM JAR": Ball(255),  # the practice cartridge's
    "GREAT BALL": Ball(200, 8),
    "SAFARI BALL": Ball(150),
    "ULTRA BALL": Ball(150),
    "MASTER BALL": Ball(0),
}


def catch_chance(ball: Ball, enemy: Fighter, ours: Fighter | None = None, hp: float | None = None) -> float:
    if not ball.highest_roll:
        return 1
    rolls, bonus = ball.highest_roll + 1, STATUS_BONUSES.get(enemy.seen.status, 0)
    left = enemy.hp.middle if hp is None else hp
    weakness = int(enemy.max_hp.middle) * BYTE // ball.hp_divisor // max(1, int(left) // 4)
    passing = min(rolls - bonus, enemy.species.catch_rate + 1)
    return (bonus + passing * (min(BYTE, weakness) + 1) / 256) / rolls
