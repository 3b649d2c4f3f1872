"""The player's party, bag, money and badges as far as they are known, and when each was last seen whole."""

from dataclasses import dataclass, field, replace
from typing import Any

from gen1.observation import BAG_KINDS, Item, Pokemon
from hal.interface import FRAMES_PER_SECOND


@dataclass
class Holdings:
    """Assigning to a field amends it; its `set_` method also says that it was on screen just now."""

    party: tuple[Pokemon, ...] | None = None
    bag: tuple[Item, ...] | None = None
    money: int | None = None
    badges: tuple[str, ...] | None = None
    former_party: tuple[Pokemon, ...] = ()  # what was known before a member came or went
    grown_slot: int | None = None  # of the member that last gained a level
    emptied_move_slot: int | None = None  # between forgetting a move and learning the next
    now: int = 0  # in frames
    _seen_at: dict[str, int] = field(default_factory=dict)

    def set_party(self, party: tuple[Pokemon, ...]) -> None:
        self.party, self._seen_at["party"] = party, self.now

    def set_bag(self, bag: tuple[Item, ...]) -> None:
        self.bag, self._seen_at["bag"] = bag, self.now

    def set_money(self, money: int) -> None:
        self.money, self._seen_at["money"] = money, self.now

    def set_badges(self, badges: tuple[str, ...]) -> None:
        self.badges, self._seen_at["badges"] = badges, self.now

    def doubt_party(self) -> None:
        self.party, self.former_party = None, self.party or self.former_party

    def age_s(self, name: str) -> int | None:
        return None if getattr(self, name) is None else int((self.now - self._seen_at[name]) / FRAMES_PER_SECOND)

    def update_member(self, slot: int | None, **changes: Any) -> None:
        if self.party and slot is not None and slot < len(self.party):
            self.party = (*self.party[:slot], replace(self.party[slot], **changes), *self.party[slot + 1 :])

    def heal_party(self) -> None:
        for slot, member in enumerate(self.party or ()):
            moves = tuple(replace(move, pp=move.max_pp) for move in member.moves)
            self.update_member(slot, hp=member.max_hp, status=None, moves=moves)

    def spend_pp(self, slot: int | None, name: str) -> None:
        if self.party and slot is not None:
            moves = [
                replace(move, pp=move.pp - 1) if move.name == name and move.pp else move
                for move in self.party[slot].moves
            ]
            self.update_member(slot, moves=tuple(moves))

    def add_item(self, name: str, count: int, *, counted: bool = True) -> None:
        """A negative count takes away. Key items are not `counted`."""
        if self.bag is None or not count:
            return
        place = next((index for index, item in enumerate(self.bag) if item.name == name), None)
        if place is not None:
            left = (self.bag[place].count or 1) + count
            kept = (Item(name, self.bag[place].count and left),) if left > 0 else ()
            self.bag = self.bag[:place] + kept + self.bag[place + 1 :]
        elif count > 0 and len(self.bag) < BAG_KINDS:
            self.bag += (Item(name, count if counted else None),)
