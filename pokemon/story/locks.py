"""Describes the locks that a journey opens by itself: doors with keys, passwords or switches, and ships and trains."""

from collections.abc import Iterable
from typing import NamedTuple

from pokemon.facts import GameFacts, Square
from pokemon.observation import Place
from pokemon.story.records import Site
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
    """A way that is opened by pressing A in the right places: a door, or a ride that an attendant offers."""

    map: str
    ways: tuple[tuple[Press, ...], ...]  # each opens it. The first that is not behind the lock itself is taken
    item: str | None = None  # the key, by its English name
    blocks: tuple[Square, ...] = ()  # those that open. The map's other changeable blocks are shut afterwards
    ends: tuple[Site, ...] = ()  # where a ride may lead. Its attendant takes the last press
    gangway: Square | None = None  # a warp on this map that only the ride uses
    days: tuple[str, ...] = ()  # if it runs only on these weekdays
    daily_until: str | None = None  # the event before which it runs on any day

    @property
    def attendant(self) -> Square | None:
        return self.ways[0][-1].square if self.ends else None


def lock_at(locks: Iterable[Lock], facts: GameFacts, spot: Place) -> Lock | None:
    """Return the lock that has its door or its attendant on this square, if any."""
    name, block = facts.maps[spot.map_id].name, (spot.x // 2, spot.y // 2)
    local = (each for each in locks if each.map == name)
    return next((each for each in local if block in each.blocks or spot.square == each.attendant), None)
