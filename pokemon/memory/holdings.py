"""The player's party, bag, money and badges as far as they are known, and when each was last seen whole."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from hal.interface import FRAMES_PER_SECOND
from pokemon.facts import GameFacts
from pokemon.observation import PARTY_SIZE, Item, Move, Pocket, Pokemon

STEPS_PER_POISON_HP = 4
MAX_STACK = 99


@dataclass
class Holdings:
    """The remembered party, bag, money and badges. None means not known.

    Assigning to a field changes only its value. Its `set_` method also records that it was on screen just now.
    """

    facts: GameFacts
    party: tuple[Pokemon, ...] | None = None
    bag: tuple[Item, ...] | None = None
    money: int | None = None
    badges: tuple[str, ...] | None = None
    former_party: tuple[Pokemon, ...] = ()  # what was known before a member came or went
    grown_slot: int | None = None  # of the member that last gained a level
    emptied_move_slot: int | None = None  # between forgetting a move and learning the next
    # What the member who is out fights with after Mimic or Transform. Empty until Transform's list has been seen.
    battle_moves: tuple[Move, ...] | None = None
    is_transformed: bool = False
    mimic_user: str | None = None  # who used Mimic in the last message
    now: int = 0  # in frames
    _seen_at: dict[str, int] = field(default_factory=dict)
    newcomer: Pokemon | None = None  # caught or given, and perhaps about to be named
    unannounced_slot: int | None = None  # of the member whose panel has shown a new level before any message
    badge_due: str | None = None  # promised by a beaten leader, and handed over after the battle
    badge_count: int | None = None  # as the card of a save showed it, and counted on
    has_unlisted_badge: bool = False  # one was won while the others were not known
    money_at_offer: int | None = None  # as shown beside a YES or NO that may lead to paying
    poison_steps: dict[int, int] = field(default_factory=dict)  # by slot: the fewest that it can still walk

    def set_party(self, party: tuple[Pokemon, ...]) -> None:
        self.party, self._seen_at["party"] = party, self.now

    def confirm_party(self) -> None:
        """Record the party as up to date, because its HP has just been seen or restored."""
        self._seen_at["party"] = self.now

    def set_bag(self, bag: tuple[Item, ...]) -> None:
        self.bag, self._seen_at["bag"] = bag, self.now

    def set_money(self, money: int) -> None:
        self.money, self._seen_at["money"] = money, self.now

    def set_badges(self, badges: tuple[str, ...]) -> None:
        self.badges, self._seen_at["badges"] = badges, self.now
        self.has_unlisted_badge = False

    def see_badges(self, shown: tuple[str, ...]) -> None:
        """Take in the trainer card's badges. Any that it has no place for are won after all that it has."""
        places = self.facts.release.menus.badges_on_card
        if len(shown) != places:
            self.set_badges(shown)
        elif self.badge_count == len(self.facts.badges):
            self.set_badges(self.facts.badges)
        elif self.badge_count is not None:
            self.set_badges((*shown, *(self.badges or ())[places:]))

    @property
    def unnamed_badges(self) -> int | None:
        """How many badges are held beyond those that are known by name, if there are any."""
        is_card_full = self.badges and len(self.badges) >= (self.facts.release.menus.badges_on_card or math.inf)
        return (max((self.badge_count or 0) - len(self.badges or ()), 0) or None) if is_card_full else None

    def doubt_party(self) -> None:
        """Mark the party as unknown.

        Its members are kept in `former_party`, without the stats, which a box may change.
        """
        known = self.party or self.former_party
        self.party, self.former_party = None, tuple(replace(member, stats=None) for member in known)

    def admit_newcomer(self, nickname: str | None) -> None:
        """Add the Pokémon that was just caught or given to the party, unless that is full and it went to a box."""
        newcomer, self.newcomer = self.newcomer, None
        if newcomer and self.party is not None and len(self.party) < PARTY_SIZE:
            self.party += (replace(newcomer, name=nickname or newcomer.species or newcomer.name),)
            self.confirm_party()

    def award_badge(self, in_order: tuple[str, ...]) -> None:
        """Add the badge that a beaten leader has promised. `in_order` lists all the game's badges.

        If the badges held are not known, they stay so, except that the first badge is known to be the only one.
        """
        badge, self.badge_due = self.badge_due, None
        if badge and self.badge_count is not None and badge not in (self.badges or ()):
            self.badge_count += 1
        if badge and self.badges is None and badge != in_order[0]:
            self.has_unlisted_badge = True
        elif badge:
            self.set_badges(tuple(one for one in in_order if one == badge or one in (self.badges or ())))

    def age_s(self, name: str) -> int | None:
        """Return the seconds since the field of this name was last on screen, or None if it is not known."""
        return None if getattr(self, name) is None else int((self.now - self._seen_at[name]) / FRAMES_PER_SECOND)

    def update_member(self, slot: int | None, **changes: Any) -> None:
        if self.party and slot is not None and slot < len(self.party):
            self.party = (*self.party[:slot], replace(self.party[slot], **changes), *self.party[slot + 1 :])

    def heal_party(self) -> None:
        self.party, self.former_party = self.party and _healed(self.party), _healed(self.former_party)
        self.poison_steps.clear()
        self.confirm_party()

    def doubt_health(self) -> None:
        """Forget whatever healing would change, since it may have happened."""
        self.party = self.party and tuple(map(_perhaps_healed, self.party))
        self.former_party = tuple(map(_perhaps_healed, self.former_party))
        self.poison_steps.clear()

    def walk(self, steps: int) -> None:
        """Account for poison over that many steps: forget each poisoned member's HP, and keep a lower bound.

        Poison takes 1 HP every fourth step, but ledges, doors and scenes upset the count.
        """
        for slot, member in enumerate(self.party or ()):
            if member.status != "PSN":
                continue
            if member.hp is not None:
                self.poison_steps[slot] = STEPS_PER_POISON_HP * (member.hp - 1) + 1
                self.update_member(slot, hp=None)
            if slot in self.poison_steps:
                self.poison_steps[slot] -= steps

    def min_hp(self, slot: int) -> int | None:
        """Return the lowest HP that a poisoned member can have after walking, or None for any other member."""
        if not self.party or self.party[slot].status != "PSN" or slot not in self.poison_steps:
            return None
        return max(1, self.poison_steps[slot] // STEPS_PER_POISON_HP)

    def spend_pp(self, slot: int | None, name: str) -> None:
        """Take one PP from a member's move.

        A mimicked move uses Mimic's PP, and one from Transform uses none of its own.
        """
        own = self.party[slot].moves if self.party and slot is not None else ()
        fighting = own if self.battle_moves is None else self.battle_moves
        place = next((index for index, move in enumerate(fighting) if move.name == name), None)
        if self.battle_moves:
            self.battle_moves = _with_pp_spent(self.battle_moves, place)
        if not self.is_transformed:
            self.update_member(slot, moves=_with_pp_spent(own, place))

    def return_borrowed_moves(self) -> None:
        """Forget the moves that Mimic or Transform gave."""
        self.battle_moves, self.is_transformed = None, False

    def add_item(self, name: str, count: int, *, counted: bool = True) -> None:
        """Add items to the remembered bag, or remove them if `count` is negative. Key items are not `counted`."""
        if self.bag is None or not count:
            return
        place = next((index for index, item in enumerate(self.bag) if item.name == name), None)
        stacks = [item.count or 1 for item in self.bag if item.name == name]
        is_unread = counted and place is not None and self.bag[place].count is None
        if len(stacks) > 1 or (count > 0 and (is_unread or sum(stacks) + count > MAX_STACK)):
            self.bag = None  # it may spill into another entry
        elif is_unread:
            return
        elif place is not None:
            left = (self.bag[place].count or 1) + count
            kept = (replace(self.bag[place], count=self.bag[place].count and left),) if left > 0 else ()
            self.bag = self.bag[:place] + kept + self.bag[place + 1 :]
        elif count > 0:
            self._add_kind(name, count if counted else None)

    def _add_kind(self, name: str, count: int | None) -> None:
        """Put a new kind of item at the end of its pocket, if it fits. TMs and HMs are kept in order there."""
        named = self.facts.item_named
        pocket = named[name].pocket if name in named else None
        items = (*self.pocket(pocket), Item(name, count, pocket=pocket))
        if pocket == "machines":
            items = tuple(sorted(items, key=lambda item: named[item.name].id))
        if len(items) <= self.facts.release.menus.pockets.get(pocket, 0):
            self.fill_pocket(pocket, items)

    def pocket(self, pocket: Pocket | None) -> tuple[Item, ...]:
        """Return what one pocket is remembered to hold. A bag without pockets is the pocket None."""
        return tuple(item for item in self.bag or () if item.pocket == pocket)

    def fill_pocket(self, pocket: Pocket | None, items: tuple[Item, ...]) -> None:
        """Replace what one pocket of the remembered bag holds."""
        pockets = self.facts.release.menus.pockets
        self.bag = tuple(item for each in pockets for item in (items if each == pocket else self.pocket(each)))


def _with_pp_spent(moves: tuple[Move, ...], place: int | None) -> tuple[Move, ...]:
    """Return the moves with one PP taken from that at index `place`."""
    return tuple(replace(move, pp=move.pp - 1) if at == place and move.pp else move for at, move in enumerate(moves))


def _healed(party: tuple[Pokemon, ...]) -> tuple[Pokemon, ...]:
    return tuple(
        replace(one, hp=one.max_hp, status=None, moves=tuple(replace(move, pp=move.max_pp) for move in one.moves))
        for one in party
    )


def _perhaps_healed(member: Pokemon) -> Pokemon:
    moves = tuple(move if move.pp == move.max_pp else replace(move, pp=None) for move in member.moves)
    is_well = member.hp == member.max_hp and not member.status
    return replace(member, hp=member.hp if is_well else None, status=None, moves=moves)
