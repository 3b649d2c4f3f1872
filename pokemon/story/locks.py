"""Describes the doors that a journey can open by itself, with a key, a password or switches."""

from typing import NamedTuple

from pokemon.facts import GameFacts, Square
from pokemon.observation import Place
from vision.observation import Direction


class Press(NamedTuple):
    """One step towards opening a lock: pressing A at a person, a keyhole or a switch."""

    map: str
    square: Square
    facing: Direction | None = None  # if it answers from one side only
    until: str | None = None  # the event that it brings about. It is repeated until then, and skipped afterwards
    yes_to: str = ""  # a question that it asks is answered YES if it has these words, and otherwise NO

    def place(self, facts: GameFacts) -> Place:
        return Place(facts.map_named[self.map].id, *self.square)


class Lock(NamedTuple):
    """The changeable blocks of a map that open together. Any others on that map are shut afterwards."""

    map: str
    blocks: tuple[Square, ...]
    ways: tuple[tuple[Press, ...], ...]  # each opens it. The first that is not behind the lock itself is taken
    item: str | None = None  # the key, by its English name
