"""Remembers where cuts have led from and to, which tells apart rooms that look alike."""

from dataclasses import dataclass
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from vision.motion.view import Point, distance

DOOR_PIXELS = 40  # two places this close are at one door: it has a width, and the player steps out of it
MAX_PASSAGES = 4096  # bounds those of a game that cuts away from anywhere, as at a death


class Join(NamedTuple):
    """An area that has turned out to be part of another, in which its places lie so many pixels further on."""

    area: int
    into: int
    right: int
    down: int

    def moved(self, place: Point) -> Point:
        return place[0] + self.right, place[1] + self.down


@dataclass(frozen=True, slots=True)
class Spot:
    """Where the camera and the player's centre were, in an area."""

    area: int
    camera: Point
    centre: Point

    @property
    def on_screen(self) -> Point:
        return self.centre[0] - self.camera[0], self.centre[1] - self.camera[1]

    def is_near(self, other: "Spot") -> bool:
        return self.area == other.area and distance(self.centre, other.centre) <= DOOR_PIXELS

    def after(self, join: Join) -> "Spot":
        """Return this spot as it is called once two areas are one."""
        return Spot(join.into, join.moved(self.camera), join.moved(self.centre)) if self.area == join.area else self


@dataclass(frozen=True, slots=True)
class Passage:
    """A short cut in the picture, from one area to another."""

    start: Spot
    end: Spot


class Passages:
    """The passages that the player has taken."""

    def __init__(self) -> None:
        self._known: list[Passage] = []

    def add(self, passage: Passage) -> None:
        """Remember a passage, unless it stays in one area or is known."""
        is_known = any(passage.end.is_near(end) for end in self._ends(passage.start))
        if passage.start.area != passage.end.area and not is_known and len(self._known) < MAX_PASSAGES:
            self._known.append(passage)

    def beyond(self, spot: Spot) -> list[Spot]:
        """Return the other ends of the passages that start or end near a spot."""
        return self._ends(spot) + [passage.start for passage in self._known if passage.end.is_near(spot)]

    def is_look_alike(self, left: Spot, area: int, camera: Point, on_screen: Point | None) -> bool:
        """Say whether an arrival from `left`, which looks like this part of an area, must be in another.

        So it is if that area's door at this place goes both ways, and to somewhere else. With no place of the player's
        `on_screen`, say whether it may be.
        """
        if area == left.area or any(spot.area == area for spot in self.beyond(left)):
            return False
        here = on_screen and Spot(area, camera, (camera[0] + on_screen[0], camera[1] + on_screen[1]))
        entrances = (passage for passage in self._known if passage.end.area == area)
        return any(
            (door.end.is_near(here) if here else distance(door.end.camera, camera) <= DOOR_PIXELS)
            and any(door.start.is_near(end) for end in self._ends(door.end))
            for door in entrances
        )

    def allow(self, join: Join) -> bool:
        """Say whether two areas can be one.

        They cannot if a door leads from one to the other. Nor if each has its own way in, unless they share a way out.
        """
        entrances = [[one for one in self._known if one.end.area == area] for area in (join.area, join.into)]
        for one in chain(*entrances):
            if one.start.area in (join.area, join.into) and not one.start.after(join).is_near(one.end.after(join)):
                return False
        exits = [[one for one in self._known if one.start.area == area] for area in (join.area, join.into)]
        if any(
            one.start.after(join).is_near(other.start) and one.end.is_near(other.end) for one, other in product(*exits)
        ):
            return True
        return not any(
            one.end.after(join).is_near(other.end) and not one.start.is_near(other.start)
            for one, other in product(*entrances)
        )

    def join(self, join: Join) -> None:
        """Move the passages of an area that has become part of another."""
        known, self._known = self._known, []
        for passage in known:
            self.add(Passage(passage.start.after(join), passage.end.after(join)))

    def export(self) -> bytes:
        spots = (spot for passage in self._known for spot in (passage.start, passage.end))
        return np.array([(spot.area, *spot.camera, *spot.centre) for spot in spots], "<i4").tobytes()

    def restore(self, data: bytes) -> None:
        rows = np.frombuffer(data, "<i4").reshape(-1, 5).tolist()
        spots = [Spot(area, (left, top), (x, y)) for area, left, top, x, y in rows]
        self._known = list(map(Passage, spots[::2], spots[1::2]))

    def _ends(self, start: Spot) -> list[Spot]:
        return [passage.end for passage in self._known if passage.start.is_near(start)]
