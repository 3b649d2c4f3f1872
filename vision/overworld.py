"""From a fit to what an Observation says of the overworld: only what all its positions share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gen1.facts import GameFacts
from gen1.observation import (
    PLAYER_COLUMN,
    PLAYER_ROW,
    STEPS,
    VIEW_COLUMNS,
    VIEW_ROWS,
    Npc,
    Observation,
    Place,
    Player,
    Stride,
)
from gen1.rom.art import Role
from gen1.symbols import ROWS
from vision.atlas import TILE_IDS, UNSEEN
from vision.motion import SQUARE, Position
from vision.scenery import Fit, View
from vision.sprites import PLAYER_LEFT, PLAYER_TOP, Likeness, Sprite, shared

NO_TEXT = ("",) * ROWS

_MOST_PLACES = 64
_SPRITE_LAGS = (0, 2, 4)  # pixels: the game moves the scenery a frame before the sprites on it
_TORN_ROWS, _TORN_ROW_TILES = 2, 9
_RIDING: dict[Role | None, Literal["bicycle", "surf"]] = {"bicycle": "bicycle", "surf": "surf"}
_KINDS: dict[Role | None, Literal["ball", "boulder"]] = {"ball": "ball", "boulder": "boulder"}
# The game judges each square by its bottom left tile.
_JUDGED_ROWS, _JUDGED_COLUMNS = (axis.ravel() for axis in np.mgrid[1 : 2 * VIEW_ROWS : 2, 0 : 2 * VIEW_COLUMNS : 2])


def describe(fit: Fit) -> Observation | None:
    """None if the picture is a fade, or torn or blended from two."""
    view, first = fit.view, fit.positions[0]
    dark = view.lighting == "dark"
    if dark and not view.pack.facts.maps[first.map_id].dark:
        return None
    if view.lighting == "fading" or (view.lighting == "flash" and view.player is None):
        return None
    npcs = None if dark else _npcs(view, first)
    if _is_torn(view):
        return None
    standing = [position for position in fit.positions if position.direction is None]
    seen = Observation(
        "overworld",
        game=view.pack.game,
        dark=dark,
        text=NO_TEXT,
        walkable=_walkable(view, standing, npcs or ()) if standing and view.offset == (0, 0) else None,
        npcs=npcs,
    )
    return with_position(seen, view.pack.facts, fit.positions if fit.complete else (), view.player)


def with_position(
    seen: Observation, facts: GameFacts, positions: Sequence[Position], likeness: Likeness | None
) -> Observation:
    map_id, x, y, direction, pixels = map(shared, zip(*positions, strict=True)) if positions else (None,) * 5
    player = Player(
        x=x,
        y=y,
        facing=likeness.facing if likeness else direction,
        riding=_RIDING.get(likeness.role) if likeness else None,
        stride=Stride(direction, pixels) if direction and pixels else None,
    )
    squares = sorted({position[:3] for position in positions})
    return replace(
        seen,
        map_id=map_id,
        map=None if map_id is None else facts.maps[map_id].name,
        player=None if player == Player() else player,
        places=tuple(Place(*square) for square in squares) if 1 < len(squares) <= _MOST_PLACES else (),
    )


def _npcs(view: View, position: Position) -> tuple[Npc, ...]:
    scrolled_x, scrolled_y = position.scrolled
    left, top = PLAYER_LEFT - scrolled_x, PLAYER_TOP - scrolled_y  # where a sprite on the player's square would be
    step_x, step_y = STEPS[position.direction] if position.direction else (0, 0)
    grids = {(left + lag * step_x, top + lag * step_y): None for lag in _SPRITE_LAGS}
    npcs = (_npc(sprite, left, top) for sprite in view.sprites.others(list(grids)))
    in_view = (
        npc for npc in npcs if 0 <= PLAYER_COLUMN + npc.dx < VIEW_COLUMNS and 0 <= PLAYER_ROW + npc.dy < VIEW_ROWS
    )
    return tuple(sorted(in_view, key=lambda npc: (npc.dx, npc.dy)))


def _npc(sprite: Sprite, left: int, top: int) -> Npc:
    """Someone in mid-step counts as on the nearer square."""
    dx, dy = ((pixels + SQUARE // 2) // SQUARE for pixels in (sprite.left - left, sprite.top - top))
    return Npc(dx, dy, _KINDS.get(sprite.likeness.role, "person"), sprite.likeness.facing)


def _is_torn(view: View) -> bool:
    """Whole rows of unknown tiles belong to another frame."""
    unexplained = view.sprites.unexplained
    if len(unexplained) < _TORN_ROWS * _TORN_ROW_TILES:
        return False
    per_row = Counter(row for row, _ in unexplained)
    return sum(count >= _TORN_ROW_TILES for count in per_row.values()) >= _TORN_ROWS


def _walkable(view: View, positions: Sequence[Position], npcs: Sequence[Npc]) -> tuple[str, ...]:
    """The map says what a covered square is, and the screen which way a block that can change is now."""
    atlas = view.pack.atlas
    codes = atlas.codes_at(view.origins(positions), _JUDGED_ROWS, _JUDGED_COLUMNS)
    seen = view.looks[_JUDGED_ROWS, _JUDGED_COLUMNS]
    possible = (view.palette.look_of_code.take(codes) == seen) | (seen == UNSEEN)
    ground = atlas.is_ground.take(codes)
    may_be_ground, may_be_wall = (possible & ground).any(axis=(0, 1)), (possible & ~ground).any(axis=(0, 1))
    cells = may_be_ground.view(np.uint8) + np.uint8(ord("0"))
    if (unsettled := np.flatnonzero(may_be_ground == may_be_wall)).size:
        occupied = {(PLAYER_ROW + npc.dy) * VIEW_COLUMNS + PLAYER_COLUMN + npc.dx for npc in (Npc(0, 0), *npcs)}
        for cell in unsettled.tolist():
            if not may_be_ground[cell]:
                cells[cell] = ord(_by_its_look(view, int(codes[0, 0, cell]) // TILE_IDS, seen[cell]))
            else:
                opened = cell in occupied and ground[..., cell].any(axis=0).all()  # nobody stands in a closed door
                cells[cell] = ord("1" if opened else "?")
    text = cells.tobytes().decode()
    return tuple(text[start : start + VIEW_COLUMNS] for start in range(0, len(text), VIEW_COLUMNS))


def _by_its_look(view: View, tileset: int, look: int) -> str:
    """For a tile that the map does not have there: the screen outranks the pack."""
    codes = np.s_[tileset * TILE_IDS : (tileset + 1) * TILE_IDS]
    ground = set(view.pack.atlas.is_ground[codes][view.palette.look_of_code[codes] == look].tolist())
    return str(int(ground.pop())) if len(ground) == 1 else "?"
