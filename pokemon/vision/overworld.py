"""Builds an overworld Observation from the map positions that match a screen, stating only what they all share.

The thresholds were chosen by trial.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypedDict

import numpy as np

from pokemon.facts import GameFacts
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS, Npc, Observation, Place
from pokemon.vision.art import Role
from pokemon.vision.atlas import TILE_IDS, UNSEEN, Cells
from pokemon.vision.motion import SQUARE, Position
from pokemon.vision.pack import Pack
from pokemon.vision.people import map_explains_faint_matches, with_listed_things
from pokemon.vision.ranking import is_under_banner
from pokemon.vision.scenery import Fit, View
from pokemon.vision.sprites import PLAYER_LEFT, PLAYER_TOP, Likeness, Sprite, shared
from vision.fingerprint import Mask
from vision.grid import NO_TEXT
from vision.observation import STEPS, Player, Stride
from vision.tiles import ALIGNED

_MAX_PLACES = 64
_NOBODY = Player()
_SPRITE_LAGS = (0, 2, 4)  # pixels: the game moves the scenery a frame before the sprites on it
_TORN_ROWS, _TORN_ROW_TILES = 2, 9
_RIDING: dict[Role | None, Literal["bicycle", "surf"]] = {"bicycle": "bicycle", "surf": "surf"}
_KINDS: dict[Role | None, Literal["person", "ball", "boulder"]] = {"ball": "ball", "boulder": "boulder"}
# The game judges each square by its bottom left tile.
_JUDGED_ROWS, _JUDGED_COLUMNS = (axis.ravel() for axis in np.mgrid[1 : 2 * VIEW_ROWS : 2, 0 : 2 * VIEW_COLUMNS : 2])


class Whereabouts(TypedDict):
    """The fields of an Observation that say where the player is."""

    map_id: int | None
    map: str | None
    player: Player | None
    places: tuple[Place, ...]


def describe(fit: Fit) -> Observation | None:
    """Return the overworld observation for a matched screen, or None if it is fading, torn or lacks the player."""
    standing = [position for position in fit.positions if position.direction is None]
    view, first = fit.view, (standing or fit.positions)[0]
    dark = view.lighting == "dark"
    if dark and not view.pack.facts.maps[first.map_id].dark:
        return None
    if view.lighting == "fading" or (view.lighting == "flash" and (view.player is None or view.pack.ranked)):
        return None
    if view.lacks_player:
        return None
    is_strange = view.pack.ranked and (view.player is None or view.player.role == "person")
    if is_strange and (not fit.complete or view.is_plain):
        return None
    npcs = None if dark else _npcs(fit, first)
    if _is_torn(view):
        return None
    if is_strange or (view.pack.ranked and is_under_banner(view.tiling)):
        npcs = None  # anyone may be behind the banner, or in colours as odd as the player's
    occupants = npcs if npcs and not view.sprites.faint else ()  # a faint match may be the door itself
    return Observation(
        "overworld",
        game=view.pack.game,
        dark=dark,
        text=NO_TEXT,
        walkable=_walkable(view, standing, occupants) if standing and view.offset == ALIGNED else None,
        npcs=npcs,
        **whereabouts(view.pack.facts, fit.positions if fit.complete else (), view.player),
    )


def describe_darkness(pack: Pack, likeness: Likeness) -> Observation:
    """Return the observation of an unlit cave that shows the player and no scenery, and so no position."""
    return Observation("overworld", game=pack.game, dark=True, text=NO_TEXT, **whereabouts(pack.facts, (), likeness))


def whereabouts(facts: GameFacts, positions: Sequence[Position], likeness: Likeness | None) -> Whereabouts:
    """Return the location fields on which all these positions agree, with the facing and vehicle of the player's
    sprite.
    """
    map_id, x, y, direction, pixels = map(shared, zip(*positions, strict=True)) if positions else (None,) * 5
    player = Player(
        x=x,
        y=y,
        facing=likeness.facing if likeness else direction,
        riding=_RIDING.get(likeness.role) if likeness else None,
        stride=Stride(direction, pixels) if direction and pixels else None,
    )
    squares = sorted({position[:3] for position in positions})
    return {
        "map_id": map_id,
        "map": None if map_id is None else facts.maps[map_id].name,
        "player": None if player == _NOBODY else player,
        "places": tuple(Place(*square) for square in squares) if 1 < len(squares) <= _MAX_PLACES else (),
    }


def _npcs(fit: Fit, position: Position) -> tuple[Npc, ...]:
    """Return the people and objects in view, each by its offset in squares from the player."""
    view, (scrolled_x, scrolled_y) = fit.view, position.scrolled
    left, top = PLAYER_LEFT - scrolled_x, PLAYER_TOP - scrolled_y  # where a sprite on the player's square would be
    step_x, step_y = STEPS[position.direction] if position.direction else (0, 0)
    grids = {(left + lag * step_x, top + lag * step_y): None for lag in _SPRITE_LAGS}
    others = [one for one in view.sprites.others(tuple(grids)) if one.likeness.role != "follower"]
    if view.pack.ranked and not map_explains_faint_matches(fit):  # ranking makes a chance likeness commoner
        others = [one for one in others if one not in view.sprites.faint]
    npcs = [_npc(one, left, top) for one in others if view.player or not _is_fly_bird(one)]
    if view.pack.ranked:
        npcs = with_listed_things(fit, position, npcs)
    shown = (npc for npc in npcs if 0 <= PLAYER_COLUMN + npc.dx < VIEW_COLUMNS and 0 <= PLAYER_ROW + npc.dy < VIEW_ROWS)
    return tuple(sorted(shown, key=lambda npc: (npc.dx, npc.dy)))


def _is_fly_bird(sprite: Sprite) -> bool:
    """Return whether this sprite is the bird that FLY draws instead of the player, half a square to the right."""
    return max(abs(sprite.left - PLAYER_LEFT), abs(sprite.top - PLAYER_TOP)) <= SQUARE // 2


def _npc(sprite: Sprite, left: int, top: int) -> Npc:
    """Place a sprite on a square: the nearer one in mid-step, and the one ahead at exactly halfway."""
    ahead_x, ahead_y = STEPS[sprite.likeness.facing] if sprite.likeness.facing else (0, 0)
    dx, dy = ((pixels + SQUARE // 2) // SQUARE for pixels in (sprite.left + ahead_x - left, sprite.top + ahead_y - top))
    return Npc(dx, dy, _KINDS.get(sprite.likeness.role, "person"), sprite.likeness.facing)


def _is_torn(view: View) -> bool:
    """Return whether the picture mixes two frames, which shows as whole rows of unexplained tiles."""
    unexplained = view.sprites.unexplained
    if len(unexplained) < _TORN_ROWS * _TORN_ROW_TILES:
        return False
    per_row = Counter(row for row, _ in unexplained)
    return sum(count >= _TORN_ROW_TILES for count in per_row.values()) >= _TORN_ROWS


def _walkable(view: View, positions: Sequence[Position], npcs: Sequence[Npc]) -> tuple[str, ...]:
    """Return the squares in view as rows of "1" (walkable), "0" (blocked) and "?" (unsure).

    The map supplies squares that a sprite covers, and the screen says whether a door or a tree is open now.
    """
    atlas, origins = view.pack.atlas, view.origins(positions)
    codes = atlas.codes_at(origins, _JUDGED_ROWS, _JUDGED_COLUMNS)
    ground = atlas.ground_at(origins, _JUDGED_ROWS, _JUDGED_COLUMNS)
    cells = ground[0, 0].view(np.uint8) + np.uint8(ord("0"))
    seen = view.looks[1::2, ::2].ravel()
    unexpected = (view.palette.look_of_code.take(codes) != seen).all(axis=(0, 1)) & (seen != UNSEEN)
    for cell in np.flatnonzero(unexpected):
        tile = _JUDGED_ROWS[cell], _JUDGED_COLUMNS[cell]
        # Anything that covers a tile is plain, and blur can turn one tile into another
        is_clear = view.evidence[tile] and not view.is_unsure_of(*tile)
        cells[cell] = ord(_by_its_look(view, int(codes[0, 0, cell]) // TILE_IDS, seen[cell]) if is_clear else "?")
    for cell in np.flatnonzero((ground != ground[0, 0]).any(axis=(0, 1)) & ~unexpected):
        row, column = divmod(int(cell), VIEW_COLUMNS)
        occupied = any((PLAYER_ROW + npc.dy, PLAYER_COLUMN + npc.dx) == (row, column) for npc in (Npc(0, 0), *npcs))
        cells[cell] = ord(_by_its_square(view, origins, ground[..., cell], 2 * row, 2 * column, occupied=occupied))
    text = cells.tobytes().decode()
    return tuple(text[start : start + VIEW_COLUMNS] for start in range(0, len(text), VIEW_COLUMNS))


def _by_its_square(view: View, origins: Cells, ground: Mask, top: int, left: int, *, occupied: bool) -> str:
    """Return "1", "0" or "?" for a square on which the candidate maps differ, using those that match its four tiles."""
    rows, columns = np.array([top, top, top + 1, top + 1]), np.array([left, left + 1, left, left + 1])
    seen = np.where(list(map(view.is_unsure_of, rows, columns)), UNSEEN, view.looks[rows, columns])
    expected = view.palette.look_of_code.take(view.pack.atlas.codes_at(origins, rows, columns))
    possible = ((expected == seen) | (seen == UNSEEN)).all(axis=2)
    if occupied:  # nobody stands in a closed door or a tree
        possible &= ground | ~ground.any(axis=0)
    return _agreed(ground[possible])


def _by_its_look(view: View, tileset: int, look: int) -> str:
    """Return "1", "0" or "?" for a tile that differs from the map, going by the tile on screen."""
    if view.pack.facts.tilesets[tileset].collisions:  # the tile does not decide
        return "?"
    codes = np.s_[tileset * TILE_IDS : (tileset + 1) * TILE_IDS]
    return _agreed(view.pack.atlas.is_ground[codes][view.palette.look_of_code[codes] == look])


def _agreed(ground: Mask) -> str:
    """Return "1" if all the candidates are walkable, "0" if none is, and otherwise "?"."""
    return {True: "1", False: "0", None: "?"}[shared(ground.tolist())]
