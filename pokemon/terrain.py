"""A map laid out as the game draws it, with the border and the edges of its neighbours around it."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pokemon.facts import Connection, GameFacts, GameMap, Square
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS

MARGIN = 6  # squares on every side
_MARGIN_BLOCKS = MARGIN // 2


class Terrain:
    """A map's blocks, tiles and walkable squares as arrays, with a margin of border and neighbouring maps.

    The arrays are indexed [row, column]: square (x, y) is [y + MARGIN, x + MARGIN]. `swapped` gives the block id now at
    some (block x, block y), in place of the map's own.
    """

    def __init__(self, facts: GameFacts, map_id: int, swapped: Mapping[Square, int] | None = None) -> None:
        self.map = facts.maps[map_id]
        self.tileset = facts.tilesets[self.map.tileset]
        self.blocks = _lay_out(facts, self.map, self.map.border)
        for (x, y), block in (swapped or {}).items():
            self.blocks[y + _MARGIN_BLOCKS, x + _MARGIN_BLOCKS] = block
        self.blocks[self.blocks >= len(self.tileset.blocks)] = self.map.border  # a neighbour of another tileset
        shapes = np.frombuffer(b"".join(self.tileset.blocks), np.uint8).reshape(-1, 4, 4)
        rows, columns = self.blocks.shape
        self.tiles: NDArray[np.uint8] = shapes[self.blocks].transpose(0, 2, 1, 3).reshape(4 * rows, 4 * columns)
        self.squares: NDArray[np.uint8] = self.tiles[1::2, ::2]
        if self.tileset.collisions:
            quarters = np.frombuffer(b"".join(self.tileset.collisions), np.uint8).reshape(-1, 2, 2)
            # Beyond its edges such a map has block 0, a wall, whatever is drawn there.
            solid = np.where(_lay_out(facts, self.map, 0) == 0, 0, self.blocks)
            self.squares = quarters[solid].transpose(0, 2, 1, 3).reshape(2 * rows, 2 * columns)
        passable = np.zeros(256, np.bool_)
        passable[list(self.tileset.walkable)] = True
        self.walkable: NDArray[np.bool_] = passable[self.squares]

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x < self.map.width and 0 <= y < self.map.height

    def tile(self, x: int, y: int) -> int:
        """Return the id that decides what a square does: its collision id, or else its bottom left tile."""
        return int(self.squares[y + MARGIN, x + MARGIN])

    def view(self, x: int, y: int) -> NDArray[np.uint8]:
        """Return the 18×20 tile ids on screen while the player stands on this square."""
        top, left = 2 * (y + MARGIN - PLAYER_ROW), 2 * (x + MARGIN - PLAYER_COLUMN)
        return self.tiles[top : top + 2 * VIEW_ROWS, left : left + 2 * VIEW_COLUMNS]


@lru_cache(maxsize=1024)
def terrain(facts: GameFacts, map_id: int) -> Terrain:
    """Return a map's terrain with no blocks swapped. It is cached, so do not change its arrays."""
    return Terrain(facts, map_id)


def neighbour_origin(game_map: GameMap, link: Connection, neighbour: GameMap) -> Square:
    """Return where a neighbouring map's square (0, 0) lies, in this map's coordinates."""
    return {
        "up": (link.offset, -neighbour.height),
        "down": (link.offset, game_map.height),
        "left": (-neighbour.width, link.offset),
        "right": (game_map.width, link.offset),
    }[link.direction]


def _lay_out(facts: GameFacts, game_map: GameMap, border: int) -> NDArray[np.uint8]:
    """Return the block ids of a map, surrounded by a border and the edges of its neighbours."""
    canvas = np.full((game_map.height // 2 + MARGIN, game_map.width // 2 + MARGIN), border, np.uint8)
    _paste(canvas, game_map, (0, 0))
    for link in game_map.connections:
        neighbour = facts.maps[link.map_id]
        _paste(canvas, neighbour, neighbour_origin(game_map, link, neighbour))
    return canvas


def _paste(canvas: NDArray[np.uint8], game_map: GameMap, origin: Square) -> None:
    """Copy a map's blocks onto the canvas at `origin`, in squares, clipping what falls outside."""
    blocks = np.frombuffer(game_map.blocks, np.uint8).reshape(game_map.height // 2, game_map.width // 2)
    left, top = (squares // 2 + _MARGIN_BLOCKS for squares in origin)
    blocks = blocks[max(-top, 0) :, max(-left, 0) :]
    target = canvas[max(top, 0) :, max(left, 0) :][: blocks.shape[0], : blocks.shape[1]]
    target[:] = blocks[: target.shape[0], : target.shape[1]]
