"""What each medicine does, and which of those that may be spent suits a need."""

from collections.abc import Sequence
from dataclasses import dataclass

from gen1.battle.effects import Effect
from gen1.battle.stats import Stat
from gen1.battle.tactics import is_able
from gen1.only_one import FINITE_ITEMS
from pokemon.battle.policy import ALL_MEDICINE, BattlePolicy, fighter_slots
from pokemon.facts import GameFacts
from pokemon.observation import Item, Move, Pokemon, Status

EVERYTHING = 999
AILMENTS: tuple[Status, ...] = ("SLP", "PSN", "BRN", "FRZ", "PAR")
ENOUGH = 0.75  # of the missing HP
LOW_PP_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class Medicine:
    hp: int = 0
    cures: tuple[Status, ...] = ()
    revives: bool = False
    pp: int = 0
    for_one_move: bool = False


FLUTE = "POKé FLUTE"
MEDICINES = {  # by English name; within each kind, the least precious first
    FLUTE: Medicine(cures=("SLP",)),
    "PLUM TEA": Medicine(hp=20),  # the practice cartridge's
    "POTION": Medicine(hp=20),
    "FRESH WATER": Medicine(hp=50),
    "SUPER POTION": Medicine(hp=50),
    "SODA POP": Medicine(hp=60),
    "LEMONADE": Medicine(hp=80),
    "HYPER POTION": Medicine(hp=200),
    "MAX POTION": Medicine(hp=EVERYTHING),
    "ANTIDOTE": Medicine(cures=("PSN",)),
    "BURN HEAL": Medicine(cures=("BRN",)),
    "ICE HEAL": Medicine(cures=("FRZ",)),
    "AWAKENING": Medicine(cures=("SLP",)),
    "PARLYZ HEAL": Medicine(cures=("PAR",)),
    "FULL HEAL": Medicine(cures=AILMENTS),
    "FULL RESTORE": Medicine(hp=EVERYTHING, cures=AILMENTS),
    "REVIVE": Medicine(revives=True),
    "MAX REVIVE": Medicine(revives=True),
    "ETHER": Medicine(pp=10, for_one_move=True),
    "MAX ETHER": Medicine(pp=EVERYTHING, for_one_move=True),
    "ELIXER": Medicine(pp=10),
    "MAX ELIXER": Medicine(pp=EVERYTHING),
}
BOOSTERS: dict[str, Stat] = {"X ATTACK": "attack", "X DEFEND": "defense", "X SPEED": "speed", "X SPECIAL": "special"}
_ONLY_BY_NAME = ("FRESH WATER", "SODA POP", "LEMONADE")  # the story needs a drink


@dataclass(frozen=True, slots=True)
class Treatment:
    item: str  # as on screen
    slot: int | None = None  # None for an item that asks for nobody
    move: str | None = None


class Kit:
    """Those items of the bag that the policy lets be spent."""

    def __init__(self, facts: GameFacts, bag: Sequence[Item], policy: BattlePolicy) -> None:
        self._facts, self._policy = facts, policy
        allowed = set(policy.items)
        if ALL_MEDICINE in allowed:
            allowed |= MEDICINES.keys() - _ONLY_BY_NAME - FINITE_ITEMS
        held = {facts.item_named[item.name].key: item.name for item in bag if item.name in facts.item_named}
        self._medicines = {held[key]: one for key, one in MEDICINES.items() if key in held and key in allowed}
        potions = (item for item in bag if item.name in self._medicines and self._medicines[item.name].hp)
        self.potion_count = sum(item.count or 1 for item in potions)
        self.boosters = {held[key]: stat for key, stat in BOOSTERS.items() if key in held and key in allowed}

    def healing(self, member: Pokemon, slot: int) -> tuple[Treatment, int] | None:
        """The least that restores most of what is missing, or else the most there is, with the HP that it gives."""
        missing = (member.max_hp or 0) - (member.hp or 0)
        gains = {name: min(missing, one.hp) for name, one in self._medicines.items() if one.hp}
        if not gains or missing <= 0 or not member.hp:
            return None
        enough = [name for name, gain in gains.items() if gain >= ENOUGH * missing]
        also_cures = [name for name in enough if self._policy.cure and member.status in self._medicines[name].cures]
        name = next(iter(also_cures + enough), None) or max(gains, key=gains.__getitem__)
        return Treatment(name, slot), gains[name]

    def cure(self, member: Pokemon, slot: int, *, in_battle: bool) -> Treatment | None:
        for name, one in self._medicines.items() if self._policy.cure else ():
            is_flute = self._facts.item_named[name].key == FLUTE
            if member.status in one.cures and (in_battle or not is_flute):  # on the map it wakes only Snorlax
                return Treatment(name, None if is_flute else slot)
        return None

    def revival(self, slot: int) -> Treatment | None:
        names = (name for name, one in self._medicines.items() if one.revives and self._policy.revive)
        return next((Treatment(name, slot) for name in names), None)

    def more_pp(self, member: Pokemon, slot: int) -> Treatment | None:
        """For its strongest attack."""
        move = max(attacks(self._facts, member), key=lambda move: self._facts.move_named[move.name].power, default=None)
        for name, one in self._medicines.items():
            if one.pp and move and move.pp is not None and move.pp < (move.max_pp or 0):
                return Treatment(name, slot, move.name if one.for_one_move else None)
        return None

    def after_battle(self, party: Sequence[Pokemon]) -> Treatment | None:
        """The next thing to give, until there is none."""
        for slot in fighter_slots(party):
            member = party[slot]
            if not is_able(member):
                treatment = self.revival(slot)
            elif hp_share(member) < self._policy.heal_below / 100 and (healing := self.healing(member, slot)):
                treatment = healing[0]
            else:
                treatment = self.cure(member, slot, in_battle=False)
                if not treatment and pp_share(self._facts, member) < LOW_PP_SHARE:
                    treatment = self.more_pp(member, slot)
            if treatment:
                return treatment
        return None


def attacks(facts: GameFacts, member: Pokemon) -> list[Move]:
    known = ((move, facts.move_named.get(move.name)) for move in member.moves)
    return [move for move, one in known if one and (one.power or one.effect == Effect.FIXED_DAMAGE)]


def hp_share(member: Pokemon) -> float:
    """1 if it is not known."""
    return member.hp / member.max_hp if member.hp is not None and member.max_hp else 1


def pp_share(facts: GameFacts, member: Pokemon) -> float:
    """Of the damage that its attacks' PP are good for, with the strong ones counting most. 1 if it is not known."""
    left = full = 0
    for move in attacks(facts, member):
        known = facts.move_named[move.name]
        weight, most = max(known.power, 20) ** 2, move.max_pp or known.pp
        left += weight * (most if move.pp is None else move.pp)
        full += weight * most
    return left / full if full else 1
