"""Reads the overworld from RAM: the player's position, the walkable ground, and the people in view."""

from functools import lru_cache
from typing import Literal

from gen1.ram.addresses import SPRITE_BYTES, SPRITE_SLOTS, SPRITES
from gen1.releases.record import Addresses
from pokemon.facts import GameFacts, GameMap
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS, Npc
from pokemon.release import Sprites
from vision.grid import COLUMNS
from vision.observation import STEPS, Direction, Player, Stride

SQUARE_PIXELS = 16
_STEP_TICKS = 8  # the walk counter runs down from this, two pixels a tick
_PICTURE, _IMAGE, _Y_STEP, _Y_PIXELS, _X_STEP, _X_PIXELS, _FACING = 0, 2, 3, 4, 5, 6, 9  # a sprite's fields
_HIDDEN = 0xFF
_PLAYER_X_PIXELS, _PLAYER_Y_PIXELS = 0x40, 0x3C
_FACINGS: tuple[Direction, ...] = ("down", "up", "left", "right")
_HEADINGS: dict[tuple[int, int], Direction] = {(dx & 0xFF, dy & 0xFF): way for way, (dx, dy) in STEPS.items()}
_RIDING: dict[int, Literal["bicycle", "surf"]] = {1: "bicycle", 2: "surf"}


def loaded_map(wram: bytes, at: Addresses, facts: GameFacts) -> GameMap | None:
    """Return the player's map, or None during a warp, which changes the map's id before the coordinates."""
    game_map = facts.maps.get(wram[at.cur_map])
    if not game_map or wram[at.x_coord] >= game_map.width or wram[at.y_coord] >= game_map.height:
        return None
    tileset, height, width = wram[at.cur_map_tileset : at.cur_map_tileset + 3]
    if (tileset & 0x7F, 2 * height, 2 * width) != (game_map.tileset, game_map.height, game_map.width):
        return None
    # Two floors of one building can be alike in all that, but their stairs are not.
    first = at.number_of_warps + 1
    for index, warp in enumerate(game_map.warps[: wram[at.number_of_warps]]):
        y, x, _, to_map = wram[first + 4 * index : first + 4 * index + 4]
        if (x, y) != (warp.x, warp.y) or (to_map == game_map.id != warp.to_map):
            return None
    return game_map


def read_player(wram: bytes, at: Addresses, *, as_drawn: bool = False) -> Player:
    """Return the player's position, facing, vehicle and step.

    With `as_drawn`, the facing is the sprite's, which differs while the player spins away by Dig or on a pad.
    """
    ticks_left = wram[at.walk_counter]
    heading = _HEADINGS.get((wram[SPRITES + _X_STEP], wram[SPRITES + _Y_STEP]))
    stride = Stride(heading, 2 * (_STEP_TICKS - ticks_left)) if heading and 0 < ticks_left < _STEP_TICKS else None
    facing = _FACINGS[wram[SPRITES + (_IMAGE if as_drawn and wram[SPRITES + _IMAGE] != _HIDDEN else _FACING)] >> 2 & 3]
    return Player(wram[at.x_coord], wram[at.y_coord], facing, _RIDING.get(wram[at.walk_bike_surf_state]), stride)


def read_npcs(wram: bytes, stride: Stride | None, sprites: Sprites) -> tuple[Npc, ...]:
    """Return the people and objects in view, each on the square nearest to where it is drawn."""
    scrolled_x, scrolled_y = (stride.pixels * step for step in STEPS[stride.direction]) if stride else (0, 0)
    kinds: dict[int, Literal["ball", "boulder"]] = {sprites.ball: "ball", sprites.boulder: "boulder"}
    npcs = []
    slots = SPRITE_SLOTS - 1 if sprites.follower else SPRITE_SLOTS  # a follower has the last
    for start in range(SPRITES + SPRITE_BYTES, SPRITES + slots * SPRITE_BYTES, SPRITE_BYTES):
        picture, image = wram[start + _PICTURE], wram[start + _IMAGE]
        if not picture or image == _HIDDEN:
            continue
        dx = _squares(wram[start + _X_PIXELS] - _PLAYER_X_PIXELS + scrolled_x)
        dy = _squares(wram[start + _Y_PIXELS] - _PLAYER_Y_PIXELS + scrolled_y)
        if 0 <= PLAYER_COLUMN + dx < VIEW_COLUMNS and 0 <= PLAYER_ROW + dy < VIEW_ROWS:
            facing = _FACINGS[image >> 2 & 3] if picture < sprites.first_still else None
            npcs.append(Npc(dx, dy, kinds.get(picture, "person"), facing))
    return tuple(sorted(npcs, key=lambda npc: (npc.dx, npc.dy)))


def _squares(pixels: int) -> int:
    """Round a pixel offset, taken as a signed byte, to whole squares."""
    signed = (pixels + 128) % 256 - 128
    return (signed + SQUARE_PIXELS // 2) // SQUARE_PIXELS


@lru_cache(maxsize=64)
def read_walkable(tiles: bytes, ground: tuple[int, ...]) -> tuple[str, ...]:
    """Return the squares in view as rows of "1" (walkable) and "0". As in the game, the bottom left tile decides."""
    rows = (tiles[(2 * row + 1) * COLUMNS : (2 * row + 2) * COLUMNS : 2] for row in range(VIEW_ROWS))
    return tuple("".join("1" if tile in ground else "0" for tile in row) for row in rows)
