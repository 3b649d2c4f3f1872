"""Chooses which medicine in the bag to give, within the policy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pokemon.battle.party import attacks, fighter_slots, hp_share, is_able, pp_share
from pokemon.battle.policy import ALL_MEDICINE, BattlePolicy
from pokemon.battle.stats import Stat
from pokemon.facts import GameFacts
from pokemon.observation import Item, Observation, Pokemon, ScreenName, Status

MIN_HEALED_SHARE = 0.75  # of the missing HP. This and the next are judgements
LOW_PP_SHARE = 0.15
EVERYTHING = 999  # as the HP or PP that an item restores
AILMENTS: tuple[Status, ...] = ("SLP", "PSN", "BRN", "FRZ", "PAR")
BOOSTERS: dict[str, Stat] = {"X ATTACK": "attack", "X DEFEND": "defense", "X SPEED": "speed", "X SPECIAL": "special"}

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Medicine:
    """What an item does: the HP or PP that it restores, the statuses that it cures, and whether it revives."""

    hp: int = 0
    cures: tuple[Status, ...] = ()
    revives: bool = False
    pp: int = 0
    for_one_move: bool = False
    is_flute: bool = False  # it asks for no member, and cures only in a battle
    only_by_name: bool = False  # a policy of "medicine" does not spend it


@dataclass(frozen=True, slots=True)
class Treatment:
    """An item to use, with the party slot and the move to use it on."""

    item: str  # as on screen
    slot: int | None = None  # None for an item that asks for nobody
    move: str | None = None


class Kit:
    """The bag's medicines that the policy allows. Each method picks one for a need, or returns None."""

    def __init__(self, facts: GameFacts, bag: Sequence[Item], policy: BattlePolicy) -> None:
        self._facts, self._policy = facts, policy
        rules, allowed = facts.generation.battle, set(policy.items)
        if ALL_MEDICINE in allowed:
            allowed |= {key for key, one in rules.MEDICINES.items() if not one.only_by_name} - rules.FINITE_ITEMS
        self._medicines = in_bag(facts, bag, {key: one for key, one in rules.MEDICINES.items() if key in allowed})
        potions = (item for item in bag if item.name in self._medicines and self._medicines[item.name].hp)
        self.potion_count = sum(item.count or 1 for item in potions)
        self.boosters = in_bag(facts, bag, {key: key for key in BOOSTERS if key in allowed})

    def healing(self, member: Pokemon, slot: int) -> tuple[Treatment, int] | None:
        """Return a potion for a member, and the HP that it gives.

        It is the cheapest that restores most of what is missing, or else the strongest.
        """
        missing = (member.max_hp or 0) - (member.hp or 0)
        gains = {name: min(missing, one.hp) for name, one in self._medicines.items() if one.hp}
        if not gains or missing <= 0 or not member.hp:
            return None
        enough = [name for name, gain in gains.items() if gain >= MIN_HEALED_SHARE * missing]
        also_cures = [name for name in enough if self._policy.cure and member.status in self._medicines[name].cures]
        name = next(iter(also_cures + enough), None) or max(gains, key=gains.__getitem__)
        return Treatment(name, slot), gains[name]

    def cure(self, member: Pokemon, slot: int, *, in_battle: bool) -> Treatment | None:
        """Return an item that cures the member's status."""
        for name, one in self._medicines.items() if self._policy.cure else ():
            if member.status in one.cures and (in_battle or not one.is_flute):
                return Treatment(name, None if one.is_flute else slot)
        return None

    def revival(self, slot: int) -> Treatment | None:
        """Return an item that revives the member in this slot."""
        names = (name for name, one in self._medicines.items() if one.revives and self._policy.revive)
        return next((Treatment(name, slot) for name in names), None)

    def more_pp(self, member: Pokemon, slot: int) -> Treatment | None:
        """Return an item that restores the PP of the member's strongest attack."""
        move = max(attacks(self._facts, member), key=lambda move: self._facts.move_named[move.name].power, default=None)
        for name, one in self._medicines.items():
            if one.pp and move and move.pp is not None and move.pp < (move.max_pp or 0):
                return Treatment(name, slot, move.name if one.for_one_move else None)
        return None

    def after_battle(self, party: Sequence[Pokemon]) -> Treatment | None:
        """Return the next treatment that the lead or a strong member needs between battles."""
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


def lent_balls(seen: Observation) -> Item | None:
    """Return the balls that the battle's menu offers in the bag's place, as in the Bug-Catching Contest."""
    options = seen.menu.options if seen.menu and seen.screen == ScreenName.BATTLE_MENU else ()
    found = next(filter(None, (re.fullmatch(r"(\w+)BALL×\s*(\d+)", option) for option in options)), None)
    return Item(f"{found[1]} BALL", int(found[2])) if found else None


def at_hand(seen: Observation) -> tuple[Item, ...] | None:
    """Return the items that can be used in this battle, or None if the bag has not been read."""
    return (balls,) if (balls := lent_balls(seen)) else seen.bag


def in_bag(facts: GameFacts, bag: Sequence[Item], table: Mapping[str, T]) -> dict[str, T]:
    """Return those entries of a table by English item name that the bag holds, by their names on screen."""
    held = {facts.item_named[item.name].key: item.name for item in bag if item.name in facts.item_named}
    return {held[key]: value for key, value in table.items() if key in held}
