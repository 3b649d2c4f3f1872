"""Reads the overworld from RAM: the player's position, the walkable ground, and the people in view."""

from typing import Literal

from gen2.ram.addresses import Addresses
from pokemon.facts import GameFacts, GameMap
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS, Npc
from pokemon.release import Sprites
from vision.observation import Direction, Player, Stride

OBJECT_BYTES, OBJECT_SLOTS, MAP_BLOCKS_BYTES = 40, 13, 1300
_SPRITE, _MAP_OBJECT, _WALKING, _FACING, _TICKS_LEFT, _IMAGE, _X, _LAST_X = 0, 1, 7, 8, 10, 13, 16, 18  # of an object
_NONE = 0xFF
_SQUARE_PIXELS = 16
_PIXELS_A_TICK = (1, 2, 4)  # slowly, on foot and by bicycle
_OBJECT_MARGIN, _BLOCK_MARGIN = 4, 3  # squares and blocks before the map's own first
_WAYS: tuple[Direction, ...] = ("down", "up", "left", "right")
_RIDING: dict[int, Literal["bicycle", "surf"]] = {1: "bicycle", 4: "surf", 8: "surf"}


def loaded_map(wram: bytes, at: Addresses, facts: GameFacts) -> GameMap | None:
    """Return the player's map, or None unless its id, size and tileset agree, as they do not during a warp."""
    game_map = facts.maps.get(int.from_bytes(wram[at.map_id : at.map_id + 2]))
    if not game_map or wram[at.x] >= game_map.width or wram[at.y] >= game_map.height:
        return None
    height, width = wram[at.map_size : at.map_size + 2]
    agrees = (wram[at.tileset], 2 * height, 2 * width) == (game_map.tileset, game_map.height, game_map.width)
    return game_map if agrees else None


def _stride(record: bytes) -> Stride | None:
    """Return how far an object is into a step, or None if it stands."""
    speed, way = divmod(record[_WALKING], len(_WAYS))
    if speed >= len(_PIXELS_A_TICK):
        return None
    pixels = _SQUARE_PIXELS - record[_TICKS_LEFT] * _PIXELS_A_TICK[speed]
    return Stride(_WAYS[way], pixels) if 0 < pixels < _SQUARE_PIXELS else None


def read_player(wram: bytes, at: Addresses) -> Player:
    """Return the player's square, facing, vehicle and step. In mid-step the square is the one being left."""
    record = wram[at.objects : at.objects + OBJECT_BYTES]
    facing = _WAYS[record[_FACING] >> 2 & 3]
    return Player(wram[at.x], wram[at.y], facing, _RIDING.get(wram[at.player_state]), _stride(record))


def read_npcs(wram: bytes, at: Addresses, sprites: Sprites) -> tuple[Npc, ...]:
    """Return the people and objects in view, each on the square nearest to where it is drawn."""
    kinds: dict[int, Literal["ball", "boulder"]] = {sprites.ball: "ball", sprites.boulder: "boulder"}
    npcs = []
    for start in range(at.objects + OBJECT_BYTES, at.objects + OBJECT_SLOTS * OBJECT_BYTES, OBJECT_BYTES):
        record = wram[start : start + OBJECT_BYTES]
        sprite = record[_SPRITE]
        if not sprite or _NONE in (record[_MAP_OBJECT], record[_IMAGE]):  # unused, a shadow or the like, or hidden
            continue
        stride = _stride(record)
        place = _LAST_X if stride and 2 * stride.pixels < _SQUARE_PIXELS else _X
        dx, dy = record[place] - _OBJECT_MARGIN - wram[at.x], record[place + 1] - _OBJECT_MARGIN - wram[at.y]
        if 0 <= PLAYER_COLUMN + dx < VIEW_COLUMNS and 0 <= PLAYER_ROW + dy < VIEW_ROWS:
            facing = _WAYS[record[_FACING] >> 2 & 3] if sprite < sprites.first_still else None
            npcs.append(Npc(dx, dy, kinds.get(sprite, "person"), facing))
    return tuple(sorted(npcs, key=lambda npc: (npc.dx, npc.dy)))


def read_walkable(wram: bytes, at: Addresses, game_map: GameMap, facts: GameFacts) -> tuple[str, ...]:
    """Return the squares in view as rows of "1" (walkable), "0" and "?", by the blocks as they now are."""
    tileset, blocks_a_row = facts.tilesets[game_map.tileset], game_map.width // 2 + 2 * _BLOCK_MARGIN

    def ground(x: int, y: int) -> str:
        block = wram[at.map_blocks + (y // 2 + _BLOCK_MARGIN) * blocks_a_row + x // 2 + _BLOCK_MARGIN]
        if block >= len(tileset.collisions):
            return "?"
        return "1" if tileset.collisions[block][2 * (y % 2) + x % 2] in tileset.walkable else "0"

    left, top = wram[at.x] - PLAYER_COLUMN, wram[at.y] - PLAYER_ROW
    return tuple("".join(ground(x, y) for x in range(left, left + VIEW_COLUMNS)) for y in range(top, top + VIEW_ROWS))
