"""Lays what is known of one area out on its lattice, for the route search and for drawing."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from autopilot.mapping.ground import BITS, GroundRules, Surface
from autopilot.mapping.memory import MapMemory, Marks
from autopilot.mapping.places import TILE, Spot
from vision.observation import Direction

Mask = NDArray[np.bool_]
MARGIN_NODES = 3  # of unseen ground around the area; the outermost ring is never entered
SEAM_PIXELS = 3  # a player this near to the edge of a screen has flipped the view


class Chart:
    """One area's nodes as arrays [row, column], with `margin` more pixels of unseen ground on every side."""

    def __init__(self, memory: MapMemory, rules: GroundRules, area: int, margin: int = 0) -> None:
        self.area, self.lattice = area, memory.lattice(area)
        tiles, feet, pitch = memory.tiles(area), memory.feet, self.lattice.pitch
        border = margin + MARGIN_NODES * pitch
        self.corner = self.lattice.snap(Spot(area, tiles.left * TILE - border, tiles.top * TILE - border))
        rows, columns = ((size * TILE + 2 * border) // pitch + 1 for size in tiles.kinds.shape)
        self.xs, self.ys = self.corner.x + pitch * np.arange(columns), self.corner.y + pitch * np.arange(rows)
        lefts, rights = (self.xs - feet.reach) // TILE, (self.xs + feet.reach - 1) // TILE
        tile_rows = (self.ys + feet.drop) // TILE
        self._columns = {int(total): index for index, total in enumerate(lefts + rights)}
        self._rows = {int(row): index for index, row in enumerate(tile_rows)}

        kinds, indices = np.unique([tiles.at_each(side, tile_rows) for side in (lefts, rights)], return_inverse=True)
        left, right = indices.reshape(2, -1)
        codes, which, counts = np.unique(left * len(kinds) + right, return_inverse=True, return_counts=True)
        pairs = list(zip(kinds[codes // len(kinds)].tolist(), kinds[codes % len(kinds)].tolist(), strict=True))
        which = which.reshape(rows, columns)
        hopeful = rules.ground | memory.looks.like_ground(kinds.tolist(), rules.ground, rules.suspects)
        surfaces = [
            Surface.PROMISING if surface is Surface.UNTRIED and hopeful.issuperset(pair) else surface
            for pair, surface in zip(pairs, map(rules.surface, pairs, counts.tolist()), strict=True)
        ]
        self.surface = np.array(surfaces, np.uint8)[which]
        self.alike = counts[which]  # how many of the area's nodes look the same
        self.bumped = self._directions(memory, "bumps")  # BITS
        self.closed = np.array([rules.closed(pair) for pair in pairs], np.uint8)[which] | self.bumped
        self.trodden = self._directions(memory, "steps").astype(np.bool_)
        self.surface[self.was_bumped() & ~self.has(Surface.GROUND, Surface.DOOR)] = Surface.WALL
        self.surface[self.trodden & ~self.has(Surface.DOOR)] = Surface.GROUND
        self.screen = memory.screen(area)
        self.doors = [door for door in memory.doors() if door.spot.area == area]
        self.surface[self.near((door.spot for door in self.doors if not door.is_guess), 0)] = Surface.DOOR
        # The way back through a door is where the player was put down, or a step behind that.
        behind = (door.spot.toward(door.direction, step) for door in self.doors for step in range(0, 3 * TILE, TILE))
        self.doorways = self.near(behind, 0)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys), len(self.xs)

    @property
    def inside(self) -> Mask:
        """The nodes that can be entered."""
        return np.pad(np.ones(np.subtract(self.shape, 2), np.bool_), 1)

    def has(self, *surfaces: Surface) -> Mask:
        """Return which nodes have one of these surfaces."""
        return np.array([surface in surfaces for surface in Surface])[self.surface]

    def index(self, spot: Spot) -> tuple[int, int]:
        """Return the row and column of the nearest node that can be entered."""
        node, (rows, columns), pitch = self.lattice.snap(spot), self.shape, self.lattice.pitch
        row, column = (node.y - self.corner.y) // pitch, (node.x - self.corner.x) // pitch
        return min(max(row, 1), rows - 2), min(max(column, 1), columns - 2)

    def spot(self, row: int, column: int) -> Spot:
        return Spot(self.area, int(self.xs[column]), int(self.ys[row]))

    def seams(self, direction: Direction) -> Mask:
        """Return the nodes on the edges between screens that run this way. The player can only cross those."""
        found = np.zeros(self.shape, np.bool_)
        if screen := self.screen:
            if direction in ("up", "down"):
                found[:, (self.xs - screen.x + SEAM_PIXELS) % screen.width <= 2 * SEAM_PIXELS] = True
            else:
                found[(self.ys - screen.y + SEAM_PIXELS) % screen.height <= 2 * SEAM_PIXELS] = True
        return found

    def was_bumped(self, directions: int = sum(BITS.values())) -> Mask:
        """Return which nodes have been bumped into, in any of these BITS."""
        return (self.bumped & directions).astype(np.bool_)

    def near(self, spots: Iterable[Spot], pixels: int) -> Mask:
        """Return the node nearest to each of these places in the area, and all within that many pixels of the place."""
        found = np.zeros(self.shape, np.bool_)
        for spot in spots:
            if spot.area == self.area:
                found[self.index(spot)] = True
                found[np.ix_(abs(self.ys - spot.y) <= pixels, abs(self.xs - spot.x) <= pixels)] = True
        return found

    def distances(self, spot: Spot) -> NDArray[np.int_]:
        """Return how far each node is from a place, along the axes."""
        return np.asarray(abs(self.ys - spot.y)[:, None] + abs(self.xs - spot.x), np.int_)

    def _directions(self, memory: MapMemory, table: Marks) -> NDArray[np.uint8]:
        """Return the BITS of the steps or bumps at each node. A bump on tiles that have since changed is left out."""
        found = np.zeros(self.shape, np.uint8)
        for footing, mark in memory.marks(table, self.area).items():
            row, column = self._rows.get(footing.row), self._columns.get(footing.columns)
            if row is not None and column is not None and (table == "steps" or memory.pair_under(footing) == mark.pair):
                found[row, column] = mark.directions
        return found
