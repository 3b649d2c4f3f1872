"""Compares the sprites on screen with the people whom a map lists, to tell like rooms apart and to name odd shapes.

The thresholds were chosen by trial.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from pokemon.facts import GameMap, MapObject
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS, Npc
from pokemon.vision.atlas import UNSEEN
from pokemon.vision.motion import Position
from pokemon.vision.scenery import Fit, View
from pokemon.vision.sprites import PLAYER_LEFT, PLAYER_TOP, RAISED
from vision.fingerprint import SPRITE, TILE
from vision.grid import COLUMNS, ROWS

_MAX_WANDER = 5  # squares from where one starts, as a rule
_MIN_UNEXPLAINED_TILES = 2  # of a square: the head of someone below explains the other two
_BEYOND_BOXES = 6, 5  # the row of squares where the text box starts, and the column where the start menu does


def narrowed(fit: Fit, npcs: Sequence[Npc], *, box_may_open: bool) -> Fit:
    """Narrow the player's candidate positions, dropping those whose map disagrees with the people on screen.

    With `box_may_open`, the squares that a box would cover are ignored: the game hides people there before it draws the
    box.
    """
    ends = _BEYOND_BOXES if box_may_open else (VIEW_ROWS - 1, VIEW_COLUMNS - 1)
    if not fit.view.player or any(position.direction for position in fit.positions):
        return fit
    maps = fit.view.pack.facts.maps
    kept = [at for at in fit.positions if _agrees(maps[at.map_id], at, fit.view, npcs, ends)]
    return replace(fit, positions=kept) if kept else fit


def map_explains_faint_matches(fit: Fit, walkable: Sequence[str] | None = None) -> bool:
    """Return whether the map has someone who could be at each weakly matched sprite.

    A weak match may be chance, or a real person mostly hidden by grass or the screen's edge.
    """
    at = fit.positions[0]
    living = fit.view.pack.facts.maps[at.map_id].objects
    for sprite in fit.view.sprites.faint:
        (dx, across), (dy, down) = divmod(sprite.left - PLAYER_LEFT, SPRITE), divmod(sprite.top - PLAYER_TOP, SPRITE)
        if across or down:  # between squares there are many more places for a chance match
            return False
        x, y = at.x + dx, at.y + dy
        row, column = PLAYER_ROW + dy, PLAYER_COLUMN + dx
        is_wall = walkable and 0 <= row < VIEW_ROWS and 0 <= column < VIEW_COLUMNS and walkable[row][column] == "0"
        reach = 0 if is_wall else _MAX_WANDER
        if all(abs(one.x - x) + abs(one.y - y) > (reach if one.wanders else one.sight) for one in living):
            return False
    return True


def with_listed_things(fit: Fit, at: Position, found: Sequence[Npc]) -> list[Npc]:
    """Add the map's unmoving objects whose squares something unrecognised covers, such as a tree too thin to hash.

    One that fills four squares is put on the first, in place of any part of it that was recognised.
    """
    view, npcs = fit.view, list(found)
    if not view.sprites.unexplained or any(other[:3] != at[:3] for other in fit.positions):
        return npcs
    left, top = PLAYER_LEFT - at.scrolled[0] - view.offset[0], PLAYER_TOP + RAISED - at.scrolled[1] - view.offset[1]
    for one in view.pack.facts.maps[at.map_id].objects:
        dx, dy = one.x - at.x, one.y - at.y
        row, column = (top + dy * SPRITE) // TILE, (left + dx * SPRITE) // TILE
        tiles = set(product((row, row + 1), (column, column + 1)))
        if one.wanders or len(tiles & view.sprites.unexplained) < _MIN_UNEXPLAINED_TILES:
            continue
        if any(view.looks[tile] != UNSEEN for tile in tiles if 0 <= tile[0] < ROWS and 0 <= tile[1] < COLUMNS):
            continue
        covered = set(product(range(dx, dx + 1 + one.wide), range(dy, dy + 1 + one.wide)))
        npcs = [npc for npc in npcs if (npc.dx, npc.dy) not in covered]
        npcs.append(Npc(dx, dy, one.kind if one.kind in ("ball", "boulder") else "person"))
    return npcs


def _agrees(game_map: GameMap, at: Position, view: View, npcs: Sequence[Npc], ends: tuple[int, int]) -> bool:
    """Return whether this map's fixed people are consistent with the screen, if the player is at `at`."""
    for one in filter(_never_leaves, game_map.objects):
        row, column = PLAYER_ROW + one.y - at.y, PLAYER_COLUMN + one.x - at.x
        # Those at the edge are drawn a moment after the step that brings them into view.
        inside = 0 < row < ends[0] and 0 < column < ends[1]
        if inside and (view.looks[2 * row, 2 * column : 2 * column + 2] != UNSEEN).all():
            return False
    if game_map.connections or not all(_never_leaves(one) or one.kind == "ball" for one in game_map.objects):
        return True
    return {(at.x + npc.dx, at.y + npc.dy) for npc in npcs} <= {(one.x, one.y) for one in game_map.objects}


def _never_leaves(one: MapObject) -> bool:
    """Return whether a map object is always on its starting square."""
    return one.kind in ("person", "thing", "pokemon") and not one.wanders and not one.toggled
