"""Turns a map's chart into the bit masks that the route search sweeps."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from autopilot.routes.bitboard import Squares, Sweep, packed, shifted, step_offsets
from pokemon.facts import Square
from pokemon.observation import Place
from pokemon.terrain import MARGIN
from pokemon.world.chart import OPPOSITE, UNSEEN, Chart
from vision.observation import STEPS, Direction

RING = 2  # squares around the map, so that no shift runs into the next row


class Bitboard:
    """One map's steps, ledges and shores as bit masks: the moves of `Chart.moves`, ignoring warps.

    `tiles` are the chart's tile ids, with its margin.
    """

    def __init__(self, chart: Chart, tiles: NDArray[np.uint16]) -> None:
        self.map_id, self._width = chart.map.id, chart.map.width + 2 * RING
        self._tiles = tiles[MARGIN - RING : RING - MARGIN, MARGIN - RING : RING - MARGIN].ravel()
        self.offsets = step_offsets(self._width)
        row = (1 << chart.map.width) - 1
        self.inside = sum(row << self.bit((0, y)) for y in range(chart.map.height))
        tileset = chart.tileset
        self.grass, self.unseen = self._showing([tileset.grass]), self._showing([UNSEEN])
        self.ice = self._showing([tileset.ice]) & self.inside
        ground, wet, brinks = map(self._showing, (chart.ground, tileset.water, tileset.brinks))
        self.ground = ground
        water = ~ground & (wet & ~brinks | brinks & self.beside(wet))
        # Whether these are water depends on tiles of another map.
        self.doubtful = brinks & self.inside & self.beside(~self.inside)
        self.sweeps = [
            sweep._replace(starts=sweep.starts & self.inside)
            for direction in STEPS
            for sweep in self._sweeps(chart, direction, ground, water)
            if sweep.starts & self.inside
        ]
        # From these a move may lead onto a neighbouring map.
        self.borders = {
            link.direction: self.inside & ~shifted(self.inside, -self.offsets[link.direction])
            for link in chart.map.connections
        }

    def bit(self, square: Square) -> int:
        """Return the index of a square's bit."""
        return (square[1] + RING) * self._width + square[0] + RING

    def spot(self, bit: int) -> Place:
        """Convert a bit's index in the bitboard to the map square that it represents."""
        y, x = divmod(bit, self._width)
        return Place(self.map_id, x - RING, y - RING)

    def squares(self, squares: Iterable[Square]) -> Squares:
        """Return a mask of those of these squares that lie on the map."""
        on_board = (square for square in squares if min(square) >= 0 and square[0] < self._width - RING)
        return sum(1 << bit for bit in set(map(self.bit, on_board))) & self.inside

    def _sweeps(self, chart: Chart, direction: Direction, ground: Squares, water: Squares) -> Iterator[Sweep]:
        """Yield bit masks of the squares from which one can step, start surfing or jump a ledge in one direction."""
        offset, tileset = self.offsets[direction], chart.tileset

        def between(pairs: Iterable[tuple[int, int | None]]) -> Squares:
            starts = 0
            for here, there in pairs:
                starts |= self._showing([here]) & (-1 if there is None else shifted(self._showing([there]), -offset))
            return starts

        parted_ashore, parted_afloat = (
            between(both for pair in pairs for both in (pair, pair[::-1]))
            for pairs in (tileset.land_pairs, tileset.water_pairs)
        )
        near, far = ([tile for tile, side in tileset.edges if side == way] for way in (direction, OPPOSITE[direction]))
        at_edge = self._showing(near) | shifted(self._showing(far), -offset) if tileset.edges else 0
        to_ground = shifted(ground, -offset) & ~(at_edge | water & parted_afloat | ~water & parted_ashore)
        to_water = shifted(water, -offset) & ~(at_edge | parted_afloat)
        swims = 0 if chart.map.slope else to_water
        ledges = between((e.standing_tile, e.ledge_tile) for e in tileset.ledges if e.direction == direction)
        yield Sweep("step", direction, to_ground | swims & water, offset)
        yield Sweep("surf", direction, swims & ~water, offset)
        yield Sweep("jump", direction, ledges & ~to_ground & ~to_water, 2 * offset)

    def beside(self, squares: Squares) -> Squares:
        """Return a mask of the squares one step from any of these."""
        return squares << 1 | squares >> 1 | squares << self._width | squares >> self._width

    def _showing(self, tiles: Iterable[int | None]) -> Squares:
        """Return a mask of the squares that have one of these tiles."""
        return packed(_is_among(frozenset(tiles)).take(self._tiles))


@lru_cache(maxsize=1024)
def bitboard(chart: Chart) -> Bitboard:
    """Return the cached bitboard of a chart, from the pack's tiles alone."""
    return Bitboard(chart, chart.pack_tiles())


@lru_cache(maxsize=512)
def _is_among(tiles: frozenset[int | None]) -> NDArray[np.bool_]:
    among = np.zeros(UNSEEN + 1, np.bool_)
    among[[tile for tile in tiles if tile is not None]] = True
    return among
