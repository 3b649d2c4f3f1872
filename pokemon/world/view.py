"""Placing an observation on the map."""

from collections.abc import Iterator

from pokemon.facts import Square
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS, Npc, Observation, Place


def certain_spot(seen: Observation) -> Place | None:
    player = seen.player
    if seen.map_id is None or player is None or player.x is None or player.y is None:
        return None
    return Place(seen.map_id, player.x, player.y)


def possible_spots(seen: Observation) -> list[Place]:
    """Every square that the player may be on: several where views look alike."""
    spot = certain_spot(seen)
    return [spot] if spot else [Place(place.map_id, place.x, place.y) for place in seen.places]


def standing(seen: Observation) -> bool:
    return seen.scene == "overworld" and not (seen.player and seen.player.stride)


def in_view(here: Place) -> Iterator[tuple[int, int, Square]]:
    """The row, column and coordinates of each square on screen."""
    for row in range(VIEW_ROWS):
        for column in range(VIEW_COLUMNS):
            yield row, column, (here.x + column - PLAYER_COLUMN, here.y + row - PLAYER_ROW)


def sprites(seen: Observation, here: Place) -> dict[Square, Npc]:
    return {(here.x + npc.dx, here.y + npc.dy): npc for npc in seen.npcs or ()}
