"""The player's party, bag, money and badges as far as they are known, and when each was last seen whole."""

from dataclasses import dataclass, field, replace
from typing import Any

from gen1.observation import Item, Pokemon
from hal.interface import FRAMES_PER_SECOND


@dataclass
class Holdings:
    """Assigning to a field amends it; its `set_` method also says that it was on screen just now."""

    party: tuple[Pokemon, ...] | None = None
    bag: tuple[Item, ...] | None = None
    money: int | None = None
    badges: tuple[str, ...] | None = None
    grown_slot: int | None = None  # of the member that last gained a level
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

    def age_s(self, name: str) -> int | None:
        return None if getattr(self, name) is None else int((self.now - self._seen_at[name]) / FRAMES_PER_SECOND)

    def update_member(self, slot: int | None, **changes: Any) -> None:
        if self.party and slot is not None and slot < len(self.party):
            self.party = (*self.party[:slot], replace(self.party[slot], **changes), *self.party[slot + 1 :])

    def heal_party(self) -> None:
        for slot, member in enumerate(self.party or ()):
            moves = tuple(replace(move, pp=move.max_pp) for move in member.moves)
            self.update_member(slot, hp=member.max_hp, status=None, moves=moves)
