"""Places in a game with no pack, the lattice on which routes are planned, and the tiles under the player's feet."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vision.motion.view import Point
from vision.observation import STEPS, Direction

TILE = 8
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
# From a sprite's lower edge up to its feet, which are what most games stop at a wall. A game with a grid often draws
# its sprites a little above their squares.
FOOT_RISE, GRID_FOOT_RISE = 3, 2

Pair = tuple[int, int]  # the kinds of tile under the left and the right foot; 0 is unseen


class Spot(NamedTuple):
    """A place in an area, in pixels. For a sprite it is the centre."""

    area: int
    x: int
    y: int

    def toward(self, direction: Direction, pixels: int) -> "Spot":
        dx, dy = STEPS[direction]
        return Spot(self.area, self.x + dx * pixels, self.y + dy * pixels)

    def along(self, direction: Direction, start: "Spot") -> int:
        """Return how far this lies beyond `start` in a direction."""
        dx, dy = STEPS[direction]
        return (self.x - start.x) * dx + (self.y - start.y) * dy

    def is_near(self, other: "Spot", pixels: int) -> bool:
        """Say whether both are in one area, and at most that far apart on each axis."""
        return self.area == other.area and max(abs(self.x - other.x), abs(self.y - other.y)) <= pixels

    def distance(self, other: "Spot") -> int:
        """Return the pixels between two places, by a walk along the axes."""
        return abs(self.x - other.x) + abs(self.y - other.y)


def across(direction: Direction) -> tuple[Direction, Direction]:
    """Return the two directions at right angles to this one."""
    return ("right", "left") if direction in ("up", "down") else ("down", "up")


class Lattice(NamedTuple):
    """The places, `pitch` pixels apart, between which routes run. They are called nodes."""

    pitch: int
    x: int  # of any one node
    y: int

    def snap(self, spot: Spot) -> Spot:
        """Return the nearest node."""
        pitch, half = self.pitch, self.pitch // 2
        x, y = (at + half - (at + half - phase) % pitch for at, phase in ((spot.x, self.x), (spot.y, self.y)))
        return Spot(spot.area, x, y)


class Footing(NamedTuple):
    """The one or two tiles that the player stands on. It stays the same whatever the lattice."""

    area: int
    columns: int  # the sum of the left and the right tile's column
    row: int


class Feet(NamedTuple):
    """Where the player's feet are, from the centre of the sprite."""

    reach: int  # to either side
    drop: int

    @classmethod
    def of(cls, size: Point, *, on_grid: bool) -> "Feet":
        return cls(max(1, min(size[0] // 4, TILE // 2)), size[1] // 2 - (GRID_FOOT_RISE if on_grid else FOOT_RISE))

    def footing(self, spot: Spot) -> Footing:
        columns = (spot.x - self.reach) // TILE + (spot.x + self.reach - 1) // TILE
        return Footing(spot.area, columns, (spot.y + self.drop) // TILE)


class Tiles(NamedTuple):
    """The kinds of an area's tiles, with the column and row of the first."""

    left: int
    top: int
    kinds: NDArray[np.int64]

    def at_each(self, columns: NDArray[np.int_], rows: NDArray[np.int_]) -> NDArray[np.int64]:
        """Return the kinds where these rows and columns cross, with 0 outside the area."""
        height, width = self.kinds.shape
        ringed = np.pad(self.kinds, 1)
        ys, xs = (rows - self.top).clip(-1, height) + 1, (columns - self.left).clip(-1, width) + 1
        return np.asarray(ringed[np.ix_(ys, xs)], np.int64)
