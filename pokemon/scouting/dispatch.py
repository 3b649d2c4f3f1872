"""Defines the messages between a scout (an emulator that explores the maps) and the coordinator of all the scouts."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from hal.frame import Pixels
from pokemon.facts import GameFacts
from pokemon.observation import Direction, Place
from pokemon.world.memory import Known

PATCH_SQUARES = 10
CRASHED = "crashed"  # an ending


class Patch(NamedTuple):
    """A part of a map, in which one scout works at a time."""

    map_id: int
    column: int
    row: int

    @classmethod
    def of(cls, spot: Place) -> "Patch":
        return cls(spot.map_id, spot.x // PATCH_SQUARES, spot.y // PATCH_SQUARES)


class Task(NamedTuple):
    """One piece of a survey: a square to stand on, or a door to go through."""

    kind: Literal["stand", "cross"]  # stand there and try the walls around, or go through its door, hole or spinner
    spot: Place


class Contradiction(NamedTuple):
    """A move whose outcome in the game differed from what the game pack predicts."""

    start: Place
    direction: Direction
    expected: Place  # where the pack has the player end: the start, for a wall
    actual: Place

    @property
    def kind(self) -> str:
        return "open" if self.expected == self.start else "shut" if self.actual == self.start else "elsewhere"

    def describe(self, facts: GameFacts) -> str:
        def place(spot: Place) -> str:
            return f"{facts.maps[spot.map_id].name} {spot.x},{spot.y}"

        expected = "has no way" if self.kind == "open" else f"leads to {place(self.expected)}"
        actual = "nowhere" if self.kind == "shut" else f"to {place(self.actual)}"
        return f"{place(self.start)}, {self.direction}: the pack {expected}, and walking led {actual}"


@dataclass
class Dispatch:
    """A report from a scout (an emulator that explores the maps): its new findings and its current state."""

    squares: dict[Place, Known] = field(default_factory=dict)  # only those that were walked on or bumped
    warps: dict[Place, Place] = field(default_factory=dict)
    finished: list[Task] = field(default_factory=list)
    contradictions: list[Contradiction] = field(default_factory=list)
    here: Place | None = None
    patch: Patch | None = None  # where it is heading
    frames: int = 0
    picture: Pixels | None = None
    ending: str | None = None
    waiting: bool = False  # for the others to leave their patches


class Orders(NamedTuple):
    """The base's answer to a scout's report: what is done, and where the other scouts are working."""

    finished: list[Task]  # by anyone, since the last orders
    taken: frozenset[Patch]  # by the others
    wants_picture: bool = False
