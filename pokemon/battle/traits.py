"""Describes what a move does besides its damage, in terms that hold in every generation."""

from dataclasses import dataclass
from typing import Literal

from pokemon.battle.stats import Bounds, Stat

FIXED_DAMAGE_POWER = 40  # what a move that ignores stats is rated at
_ONCE = Bounds(1, 1)


@dataclass(frozen=True, slots=True)
class Traits:
    """What the choice of move needs to know of a move's effect. Weights, costs and worths are judgements."""

    note: str = ""  # its catch, for the advice
    power: int | None = None  # what it is rated at, where its listed power says nothing
    hits: Bounds = _ONCE
    is_fixed: bool = False  # its damage ignores stats, weaknesses and resistances
    ignores_immunity: bool = False
    is_conditional: bool = False  # it does nothing on an ordinary turn
    critical_gain: float = 1  # on average, for a move whose hits are often critical
    priority: int = 0  # above 0 it goes first, and below 0 last
    charges: bool = False  # it strikes in its second turn
    dodges: bool = False  # and is out of reach until then
    recharges: Literal["never", "unless_knockout", "always"] = "never"
    holds_for: int = 1  # the turns, on average, for which it repeats and the target cannot move
    flinch_chance: float = 0
    recoil: float = 0  # the share of its damage that the user takes, or gains if below 0
    fells_user: bool = False
    reflects: Literal["physical", "special"] | None = None  # it gives back twice the damage of such a move
    spares: bool = False  # it never takes the last HP
    inflicts: Literal["SLP", "PAR"] | None = None  # as its only effect
    shifts: tuple[Stat, int] | None = None  # stages: the user's if they rise, and the target's if they fall
    is_uncontrolled: bool = False  # it cannot be used to take just some HP
    lingers: bool = False  # it may take HP beyond its damage, now or later, or end the battle
    surcharge: float = 0  # the cost of losing the choice of move, or the Pokémon; 1 is all our HP
    weight: float = 1  # the share of its damage that counts, by the turns, control or HP that it costs
    support: float = 0  # what it adds to a set of moves, on the scale of a move's power


PLAIN = Traits()
TWO_HITS = Traits(hits=Bounds(2, 2))
TWO_TO_FIVE_HITS = Traits(hits=Bounds(2, 5))
CHARGE = Traits("2 turns", charges=True, is_uncontrolled=True, weight=0.5)
FLY = Traits("2 turns", charges=True, dodges=True, is_uncontrolled=True, weight=0.6)
RECOIL = Traits("recoil", recoil=0.25, lingers=True, weight=0.8)
DRAIN = Traits(recoil=-0.5)
DREAM_EATER = Traits(recoil=-0.5, is_conditional=True)
EXPLODE = Traits("user faints", fells_user=True, is_uncontrolled=True, surcharge=50, weight=0.01)
ONE_HIT_KO = Traits(is_uncontrolled=True)
LINGERING = Traits(lingers=True)
SLEEP = Traits(inflicts="SLP", support=14)
PARALYZE = Traits(inflicts="PAR", support=7)
HEAL = Traits(support=5)
LEECH_SEED = Traits(lingers=True, support=3)
CONFUSE = Traits(lingers=True, support=2)
POISON = Traits(lingers=True, support=1.5)


def stat_move(stat: Stat, stages: int) -> Traits:
    """Return the traits of a move that only shifts a stat."""
    return Traits(shifts=(stat, stages), support=abs(stages))
