"""Remembers what a playthrough has seen of a game with no pack. Only observations are written to it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast

from autopilot.mapping.gait import Gait
from autopilot.mapping.ground import BITS, GroundRules, Mark, Tally
from autopilot.mapping.looks import TileLooks
from autopilot.mapping.places import OPPOSITE, TILE, Feet, Footing, Lattice, Pair, Spot, Tiles
from autopilot.mapping.strokes import POSE_PIXELS
from autopilot.sealed.memory import SealedMemory
from autopilot.sealed.store import Schema
from common.notices import Notices
from vision.motion.atlas import Atlas
from vision.motion.view import Box, Point
from vision.observation import Direction

SCHEMA = Schema(
    "map",
    version=1,
    tables={
        "steps": ("directions", "left_kind", "right_kind"),  # by Footing
        "bumps": ("directions", "left_kind", "right_kind"),
        "doors": ("direction", "to_area", "to_x", "to_y", "left_kind", "right_kind"),  # by Spot
        "words": ("text",),  # by Spot
        "things": ("last_x", "last_y"),  # by area and kind
        "grids": ("grid_x", "grid_y"),  # by area: a place where the player rests
        "screens": ("left", "top", "width", "height"),  # by area, where the view flips: one screen of it
        "player": ("grid", "pixels_in_100_frames", "width", "height"),  # one row
        "atlas": ("data",),  # the stitched areas, in vision's own format
    },
)
MAX_WORDS = 160  # characters
SAME_DOOR_PIXELS = 4 * TILE  # a game puts the player down within two steps of the door
MAX_RESTS_OFF_GRID = 2  # in a row, that are put down to misreading
USUAL_SIZE = (16, 16)
NOWHERE = (None, None)
NO_MARK, NO_DOOR = Mark(0, 0, 0), (None,) * len(SCHEMA.tables["doors"])
Marks = Literal["steps", "bumps"]


class Door(NamedTuple):
    """A place where walking in a direction cut to another place."""

    spot: Spot
    direction: Direction
    to: Spot
    is_guess: bool = False  # it has only been walked the other way


class MapMemory(SealedMemory):
    """The areas, steps, bumps, doors, things and words that a playthrough has seen."""

    def __init__(self, folder: Path, atlas: Atlas, notices: Notices | None = None) -> None:
        self.atlas = atlas
        self.gait, self.size, self.looks = Gait(), USUAL_SIZE, TileLooks()
        self._tiles: tuple[tuple[int, int], Tiles] | None = None  # those last asked for, by area and revision
        self._rests_off_grid = 0
        self._joins = 0  # of the atlas's, that the rows have followed
        self._tallies: dict[Marks, Tally] = {"steps": Tally(), "bumps": Tally()}
        self._marks: dict[Marks, defaultdict[int, dict[Footing, Mark]]] = {
            table: defaultdict(dict) for table in self._tallies
        }
        self._distinct_marks: dict[Mark, Mark] = {}  # most are alike, and can be one object
        super().__init__(folder, SCHEMA, notices)

    @property
    def feet(self) -> Feet:
        return Feet.of(self.size, on_grid=bool(self.gait.grid))

    def lattice(self, area: int) -> Lattice:
        """Return the game's own grid in an area, or else nodes that put the player's feet squarely on the tiles."""
        if self.gait.grid and (rest := self._rows("grids").get((area, 0, 0))):
            return Lattice(self.gait.grid, *rest)
        is_wide = self.feet.reach > TILE // 4
        return Lattice(TILE, 0 if is_wide else TILE // 2, TILE // 2 - self.feet.drop)

    def tiles(self, area: int) -> Tiles:
        key = area, self.atlas.areas[area].revision
        if not self._tiles or self._tiles[0] != key:
            self._tiles = key, Tiles(*self.atlas.areas[area].tiles())
            self.looks.learn(self.atlas.areas[area], self._tiles[1])
        return self._tiles[1]

    def pair_under(self, footing: Footing) -> Pair:
        area, left = self.atlas.areas[footing.area], footing.columns // 2
        return area.kind_at(left, footing.row), area.kind_at(footing.columns - left, footing.row)

    def pair_at(self, spot: Spot) -> Pair:
        """Return the kinds of tile that the player would stand on there."""
        return self.pair_under(self.feet.footing(spot))

    def rules(self) -> GroundRules:
        """Return what is known of each kind of tile. The tiles that the player came out of count as a door's."""
        doors = Counter((row[-2], row[-1]) for row in self._rows("doors").values() if all(row[-2:]))
        guesses = [door for door in self.doors() if door.is_guess]
        behind = (self.pair_at(door.spot.toward(door.direction, step)) for door in guesses for step in (0, 2 * TILE))
        doors.update(pair for pair in behind if all(pair) and not self._tallies["bumps"].pairs[pair])
        return GroundRules(self._tallies["steps"], self._tallies["bumps"], doors, on_grid=bool(self.gait.grid))

    def marks(self, table: Marks, area: int) -> dict[Footing, Mark]:
        """Return an area's steps or bumps. One that was taken back has no directions."""
        return self._marks[table].get(area, {})

    def doors(self) -> list[Door]:
        """Return the doors that have been walked through, and a guess at the way back through each."""
        rows = self._rows("doors").items()
        doors = [Door(Spot(*key), row[0], Spot(*row[1:4])) for key, row in rows if row[0]]
        doors = [door for door in doors if {door.spot.area, door.to.area} <= self.atlas.areas.keys()]
        for door in doors.copy():
            if not any(other.spot.is_near(door.to, SAME_DOOR_PIXELS) for other in doors if other is not door):
                doors.append(Door(door.to, OPPOSITE[door.direction], door.spot, is_guess=True))
        return doors

    def words(self) -> Iterator[tuple[Spot, str]]:
        """Yield each place where text came up, with the start of that text."""
        return ((Spot(*key), text) for key, (text,) in self._rows("words").items() if key[0] in self.atlas.areas)

    def things(self) -> Iterator[tuple[int, Spot]]:
        """Yield each kind of thing in each area, with the place where it was last seen."""
        rows, areas = self._rows("things").items(), self.atlas.areas
        return ((kind, Spot(area, *place)) for (area, kind, _), place in rows if place != NOWHERE and area in areas)

    def stepped(self, footing: Footing, direction: Direction) -> None:
        """Record that the player walked onto these tiles, which disproves any bump there in that direction."""
        self._mark("steps", footing, add=BITS[direction])
        self.take_back_bump(footing, direction)

    def bumped(self, footing: Footing, direction: Direction) -> None:
        self._mark("bumps", footing, add=BITS[direction])

    def take_back_bump(self, footing: Footing, direction: Direction) -> None:
        if (mark := self.marks("bumps", footing.area).get(footing)) and mark.directions & BITS[direction]:
            self._put_mark("bumps", footing, mark._replace(directions=mark.directions & ~BITS[direction]))

    def rested(self, spot: Spot) -> None:
        """Record a place where the player stood still, which shows where an area's grid lies."""
        if not self.gait.grid:
            return
        is_off = not self.lattice(spot.area).snap(spot).is_near(spot, POSE_PIXELS)
        self._rests_off_grid = self._rests_off_grid + 1 if is_off else 0
        if (spot.area, 0, 0) not in self._rows("grids") or self._rests_off_grid > MAX_RESTS_OFF_GRID:
            self._store.put("grids", (spot.area, 0, 0), (spot.x, spot.y))

    def flipped(self, area: int, screen: Box) -> None:
        """Record that an area is made of screens like this one."""
        self._store.put(
            "screens", (area, 0, 0), (screen.x % screen.width, screen.y % screen.height, screen.width, screen.height)
        )

    def screen(self, area: int) -> Box | None:
        """Return one of an area's screens, if the view flips between them."""
        return Box(*row) if (row := self._rows("screens").get((area, 0, 0))) else None

    def went_through(self, spot: Spot, direction: Direction, to: Spot) -> None:
        self._store.put("doors", spot, (direction, *to, *self.pair_at(spot)))

    def forget_door(self, door: Door) -> None:
        """Take back a door that led nowhere. It is found again if it ever does."""
        if not door.is_guess:
            self._store.put("doors", door.spot, NO_DOOR)

    def was_heard(self, area: int, text: str) -> bool:
        """Say whether this text has come up in an area before."""
        return any(spot.area == area and words == text[:MAX_WORDS] for spot, words in self.words())

    def heard(self, spot: Spot, text: str) -> None:
        self._store.put("words", spot, (text[:MAX_WORDS],))

    def saw_thing(self, kind: int, area: int, centre: Point | None) -> None:
        """Record where a kind of thing is, or with None that it is no longer where it was."""
        self._store.put("things", (area, kind, 0), centre or NOWHERE)

    def renamed(self, spot: Spot) -> Spot:
        """Return a place as it is called now, though its area may since have been joined to another."""
        for join in self.atlas.joins:
            if spot.area == join.area:
                spot = Spot(join.into, *join.moved((spot.x, spot.y)))
        return spot

    def follow_joins(self) -> bool:
        """Move what is known of each area that has just been joined to another. Say whether there was one."""
        joins, self._joins = self.atlas.joins[self._joins :], len(self.atlas.joins)
        for join in joins:
            for table, areas in self._marks.items():
                for (_, columns, line), mark in list(areas[join.area].items()):
                    self._put_mark(table, Footing(join.area, columns, line), NO_MARK)
                    there = Footing(join.into, columns + 2 * join.right // TILE, line + join.down // TILE)
                    self._put_mark(table, there, areas[join.into].get(there, mark))
            for key, row in list(self._rows("doors").items()):
                if row[0]:
                    spot, to = self.renamed(Spot(*key)), self.renamed(Spot(*row[1:4]))
                    self._store.put("doors", key, NO_DOOR)
                    if not spot.is_near(to, SAME_DOOR_PIXELS):
                        self._store.put("doors", spot, (row[0], *to, *row[4:]))
            for key, words in list(self._rows("words").items()):
                self._store.put("words", self.renamed(Spot(*key)), words)
            for (area, kind, _), place in list(self._rows("things").items()):
                if area == join.area and place != NOWHERE:
                    self.saw_thing(kind, join.into, join.moved(place))
        return bool(joins)

    def _save(self, *, copy: bool, closing: bool) -> None:
        self._collect()
        super()._save(copy=copy, closing=closing)

    def _collect(self) -> None:
        """Put what the atlas and the gait have learnt among the rows."""
        for key, data in self.atlas.take_changes().items():
            self._store.put("atlas", key, (data,))
        if self.gait.grid is not None:
            self._store.put("player", (0, 0, 0), (self.gait.grid, round(100 * self.gait.speed), *self.size))

    def _index_all(self) -> None:
        self.atlas.restore({key: data for key, (data,) in self._rows("atlas").items()})
        self._tiles, self._joins = None, len(self.atlas.joins)
        self.gait, self.size = Gait(), USUAL_SIZE
        for grid, speed, width, height in self._rows("player").values():
            self.gait, self.size = Gait(grid, speed / 100), (width, height)
        for table, areas in self._marks.items():
            areas.clear()
            self._tallies[table] = Tally()
            for key, row in self._rows(table).items():
                self._index(table, Footing(*key), Mark(*row))

    def _mark(self, table: Marks, footing: Footing, add: int) -> None:
        """Add a direction to a mark. Tiles that have changed since, such as a bush that was cut, begin a new one."""
        old, pair = self.marks(table, footing.area).get(footing, NO_MARK), self.pair_under(footing)
        is_same = old.pair == pair or not all(old.pair)
        self._put_mark(table, footing, Mark(add | (old.directions if is_same else 0), *pair))

    def _put_mark(self, table: Marks, footing: Footing, mark: Mark) -> None:
        if mark != self.marks(table, footing.area).get(footing):
            mark = self._distinct_marks.setdefault(mark, mark)
            self._index(table, footing, mark)
            self._store.put(table, footing, mark)

    def _index(self, table: Marks, footing: Footing, mark: Mark) -> None:
        marks = self._marks[table][footing.area]
        self._tallies[table].add(marks.get(footing, NO_MARK), -1)
        self._tallies[table].add(mark)
        marks[footing] = mark

    def _rows(self, table: str) -> dict[tuple[int, int, int], tuple[Any, ...]]:
        return cast("dict[tuple[int, int, int], tuple[Any, ...]]", self._store.rows[table])
