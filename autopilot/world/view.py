"""Placing an observation on the map."""

from collections.abc import Iterator

from autopilot.world.chart import Spot
from gen1.facts import Square
from gen1.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS, Npc, Observation


def certain_spot(seen: Observation) -> Spot | None:
    player = seen.player
    if seen.map_id is None or player is None or player.x is None or player.y is None:
        return None
    return Spot(seen.map_id, player.x, player.y)


def possible_spots(seen: Observation) -> list[Spot]:
    """Every square that the player may be on: several where views look alike."""
    spot = certain_spot(seen)
    return [spot] if spot else [Spot(place.map_id, place.x, place.y) for place in seen.places]


def standing(seen: Observation) -> bool:
    return seen.scene == "overworld" and not (seen.player and seen.player.stride)


def in_view(here: Spot) -> Iterator[tuple[int, int, Square]]:
    """The row, column and coordinates of each square on screen."""
    for row in range(VIEW_ROWS):
        for column in range(VIEW_COLUMNS):
            yield row, column, (here.x + column - PLAYER_COLUMN, here.y + row - PLAYER_ROW)


def sprites(seen: Observation, here: Spot) -> dict[Square, Npc]:
    return {(here.x + npc.dx, here.y + npc.dy): npc for npc in seen.npcs or ()}
