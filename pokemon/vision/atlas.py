"""Holds every map of a game in one flat array, and searches it for the tiles on screen.

A cell of the atlas holds a code, which is a tileset and a tile id. The screen gives looks: a look is a number shared by
tiles that appear the same, and by the frames of an animated one. A view's origin is the cell under its top left tile.
The limits on the search were chosen by trial.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from pokemon.facts import GameFacts, GameMap
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW
from pokemon.terrain import MARGIN, Terrain
from pokemon.world.chart import gated_terrain
from vision.fingerprint import TILE, Table
from vision.grid import COLUMNS, ROWS

Looks = NDArray[np.int16]  # UNSEEN where a tile is covered or unknown
Cells = NDArray[np.intp]

UNSEEN = -1
TILE_IDS = 256
_NO_PICTURE = -2
_LEFT_TILES, _TOP_TILES = 2 * (MARGIN - PLAYER_COLUMN), 2 * (MARGIN - PLAYER_ROW)
_FEW_ORIGINS = 24
_MAX_CELLS_AT_ONCE = 100_000  # a nearly blank view fits 200,000 origins, which would take gigabytes to check together
ALL_ROWS, ALL_COLUMNS = np.divmod(np.arange(ROWS * COLUMNS), COLUMNS)


class TileLooks:
    """Gives one number (a "look") to all tiles that appear alike in a lighting, for comparing a screen with a map.

    It maps both recognised tile pictures and the maps' tile codes to looks. Each group of fingerprints in `same` shares
    a look too.
    """

    def __init__(self, scenery: dict[int, dict[int, list[int]]], same: Iterable[list[int]], library: Table) -> None:
        alike = {picture: group for group in map(set, same) for picture in group}
        for pictures in (pictures for tiles in scenery.values() for pictures in tiles.values()):
            joined = set(pictures).union(*(alike.get(picture, ()) for picture in pictures))
            if joined != alike.get(pictures[0]):
                alike.update(dict.fromkeys(joined, joined))
        numbers: dict[int, int] = {}
        looks = {picture: numbers.setdefault(min(group), len(numbers)) for picture, group in alike.items()}
        self.look_of_picture: Looks = np.full(library.slots, UNSEEN, np.int16)
        self.look_of_picture[library.find_all(looks)] = list(looks.values())
        self.look_of_code: Looks = np.full((max(scenery) + 1) * TILE_IDS, _NO_PICTURE, np.int16)
        for tileset, tiles in scenery.items():
            for tile, pictures in tiles.items():
                self.look_of_code[tileset * TILE_IDS + tile] = looks[pictures[0]]


class Atlas:
    """The tiles of all of a game's maps, indexed for finding where a screen was taken.

    It has two layers: one with every changeable block (a door or a tree) closed, and one with all of them open.
    """

    def __init__(self, facts: GameFacts) -> None:
        self.facts = facts
        self.maps = list(facts.maps.values())
        states = [_closed_and_open(facts, game_map) for game_map in self.maps]
        layers = [np.stack([one.tiles for one in both]) + np.uint16(both[0].map.tileset * TILE_IDS) for both in states]
        self.codes: NDArray[np.uint16] = np.concatenate([both.reshape(2, -1) for both in layers], axis=1)
        self._heights, self._widths = np.array([both.shape[1:] for both in layers]).T.copy()
        self._starts = np.cumsum([0, *(both[0].size for both in layers[:-1])])
        self._layout = {one.id: (int(self._starts[n]), int(self._widths[n])) for n, one in enumerate(self.maps)}
        self.is_ground = np.zeros((max(facts.tilesets) + 1) * TILE_IDS, np.bool_)
        self._ground: NDArray[np.bool_] | None = None  # by cell, where collision ids decide and not tiles
        if any(tileset.collisions for tileset in facts.tilesets.values()):
            squares = (np.stack([one.walkable for one in both]) for both in states)
            self._ground = np.concatenate([both.repeat(2, 1).repeat(2, 2).reshape(2, -1) for both in squares], axis=1)
        else:
            for tileset in facts.tilesets.values():
                self.is_ground[[tileset.id * TILE_IDS + tile for tile in tileset.walkable]] = True

    def origin(self, map_id: int, x_pixels: int, y_pixels: int) -> int:
        """Return the atlas cell under the screen's first whole tile, when the player is at these pixels of the map."""
        start, width = self._layout[map_id]
        return start + (_TOP_TILES - -y_pixels // TILE) * width + _LEFT_TILES - -x_pixels // TILE

    def locate(self, origins: Cells) -> Iterator[tuple[GameMap, int, int]]:
        """Yield each origin's map, and its x and y offset in tiles from the view at that map's square (0, 0)."""
        maps = self._maps_at(origins)
        rows, columns = np.divmod(origins - self._starts[maps], self._widths[maps])
        for number, row, column in zip(maps.tolist(), rows.tolist(), columns.tolist(), strict=True):
            yield self.maps[number], column - _LEFT_TILES, row - _TOP_TILES

    def codes_at(self, origins: Cells, rows: Cells, columns: Cells) -> NDArray[np.uint16]:
        """Return the map's tile codes at these screen cells for each origin, as 2 layers × origins × cells."""
        return self.codes.take(self._cells(origins, rows, columns), axis=1, mode="clip")

    def ground_at(self, origins: Cells, rows: Cells, columns: Cells) -> NDArray[np.bool_]:
        """Return whether one can walk at these screen cells for each origin, as 2 layers × origins × cells."""
        if self._ground is None:
            return self.is_ground.take(self.codes_at(origins, rows, columns))
        return self._ground.take(self._cells(origins, rows, columns), axis=1, mode="clip")

    def contradictions(self, origins: Cells, view: Looks, palette: TileLooks) -> NDArray[np.bool_]:
        """Mark the visible tiles that differ from the map, as origins × tiles in reading order."""
        seen = view.ravel()
        wrong = np.empty((len(origins), seen.size), np.bool_)
        for start in range(0, len(origins), step := _MAX_CELLS_AT_ONCE // seen.size):
            codes = self.codes_at(origins[start : start + step], ALL_ROWS, ALL_COLUMNS)
            differs = palette.look_of_code.take(codes) != seen
            wrong[start : start + step] = differs[0] & differs[1] & (seen != UNSEEN)
        return wrong

    def search(self, view: Looks, palette: TileLooks) -> Cells:
        """Return every origin at which all the visible tiles match the map."""
        rows, columns = np.nonzero(view != UNSEEN)
        if not len(rows):
            return np.empty(0, np.intp)
        looks = view[rows, columns]
        cells, bounds = self.index
        counts = np.bincount(palette.look_of_code - _NO_PICTURE, np.diff(bounds), int(looks.max()) + 1 - _NO_PICTURE)
        counts = counts[looks - _NO_PICTURE]
        order = np.argsort(counts, kind="stable")
        rarest = order[0]
        if not counts[rarest]:  # a known picture that no map shows
            return np.empty(0, np.intp)
        codes = np.flatnonzero(palette.look_of_code == looks[rarest])
        anchors = np.concatenate([cells[bounds[code] : bounds[code + 1]] for code in codes]).astype(np.intp)
        origins = self._views_around(anchors, rows[rarest], columns[rarest])
        untried, size = _probes(looks, order), 1
        while untried and len(origins):
            probes, untried = untried[:size], untried[size:]
            expected = palette.look_of_code.take(self.codes_at(origins, rows[probes], columns[probes]))
            origins = origins[(expected == looks[probes]).any(axis=0).all(axis=1)]
            are_few = len(origins) <= _FEW_ORIGINS
            size = len(untried) if are_few else min(2 * size, _MAX_CELLS_AT_ONCE // len(origins) + 1)
        return np.unique(origins)

    @cached_property
    def index(self) -> tuple[NDArray[np.int32], Cells]:
        """The cells sorted by tile code, and the start of each code's run in that order."""
        changed = np.flatnonzero(self.codes[0] != self.codes[1])
        codes = np.concatenate([self.codes[0], self.codes[1, changed]])
        cells = np.concatenate([np.arange(self.codes.shape[1]), changed]).astype(np.int32)
        counts = np.bincount(codes, minlength=len(self.is_ground))
        return cells[np.argsort(codes, kind="stable")], np.concatenate([[0], np.cumsum(counts)])

    def _cells(self, origins: Cells, rows: Cells, columns: Cells) -> Cells:
        """Return the atlas cells under these screen cells, as origins × cells."""
        cells: Cells = origins[:, np.newaxis] + rows * self._widths[self._maps_at(origins), np.newaxis] + columns
        return cells

    def _maps_at(self, cells: Cells) -> Cells:
        """Return the index in `maps` of the map that holds each cell."""
        return self._starts.searchsorted(cells, side="right") - 1

    def _views_around(self, cells: Cells, row: int, column: int) -> Cells:
        """Return the origins that put these cells at that screen position, with the player within a step of the map."""
        maps = self._maps_at(cells)
        widths = self._widths[maps]
        tops, lefts = np.divmod(cells - self._starts[maps], widths)
        tops, lefts = tops - row, lefts - column
        inside = (lefts >= _LEFT_TILES - 2) & (lefts <= widths - COLUMNS)
        inside &= (tops >= _TOP_TILES - 2) & (tops <= self._heights[maps] - ROWS - 2)
        origins: Cells = (cells - row * widths - column)[inside]
        return origins


def have_the_same_ground(one: GameFacts, other: GameFacts) -> bool:
    """Return whether two games have the same maps and tilesets, so that they can share an atlas."""
    ground = attrgetter("id", "tileset", "width", "blocks", "border", "connections", "swaps")
    return one.tilesets == other.tilesets and [*map(ground, one.maps.values())] == [*map(ground, other.maps.values())]


def _probes(looks: Looks, by_rarity: Cells) -> list[int]:
    """Return the order in which to compare the visible tiles with the maps, to rule out wrong positions soonest.

    One tile of each appearance comes first, and then all of them, scattered.
    """
    firsts = by_rarity[np.sort(np.unique(looks[by_rarity], return_index=True)[1])]
    return [*firsts[1:].tolist(), *np.argsort(np.arange(len(looks)) * 0.618 % 1).tolist()]


def _closed_and_open(facts: GameFacts, game_map: GameMap) -> tuple[Terrain, Terrain]:
    """Return a map's terrain twice: with its changeable blocks closed, and with them open."""
    return gated_terrain(facts, game_map, opened=False), gated_terrain(facts, game_map, opened=True)
