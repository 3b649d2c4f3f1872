"""What is known as a game message is heard, with which to interpret it."""

from dataclasses import dataclass

from pokemon.facts import GameFacts
from pokemon.memory.holdings import Holdings
from pokemon.observation import Move, Pokemon


@dataclass(frozen=True)
class MessageContext:
    """Holds what is needed to interpret a game message, such as the remembered party and the previous message."""

    held: Holdings
    facts: GameFacts
    in_battle: bool
    fighting_slot: int | None
    pointed_slot: int | None  # the member last chosen from the party list
    map: str | None = None  # where the player last stood
    previous: str = ""  # the message before this one
    enemy: Pokemon | None = None  # as its panel last showed it
    message: str = ""
    in_own_menus: bool = False  # those of the start menu

    def namesakes(self, name: str) -> list[int]:
        """Return the slots of all party members with this name."""
        return [slot for slot, member in enumerate(self.held.party or ()) if member.name == name.strip()]

    def slot_named(self, name: str) -> int | None:
        """Return the slot of the member with this name. Of several, only the one that is fighting is accepted."""
        slots = self.namesakes(name)
        return self.fighting_slot if self.fighting_slot in slots else slots[0] if len(slots) == 1 else None

    def find_member(self, name: str) -> int | None:
        """Return the slot of the member who learns or evolves.

        Of several with this name, it is the one that has just gained a level or been given an item.
        """
        slots = self.namesakes(name)
        likely = self.held.grown_slot if self.in_battle else self.pointed_slot
        return likely if likely in slots else slots[0] if len(slots) == 1 else None

    def moves_of(self, slot: int | None) -> tuple[Move, ...]:
        return self.held.party[slot].moves if self.held.party and slot is not None else ()
