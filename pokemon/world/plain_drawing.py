"""Draws the maps of basic assistance, which show what the screen has shown and nothing that only the pack knows."""

from collections.abc import Mapping

from common.errors import BadInput
from pokemon.facts import Square
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, Place
from pokemon.state import PokemonState
from pokemon.story.rules import story_tables
from pokemon.world.chart import Chart, chart
from pokemon.world.drawing import (
    LEGEND,
    explored,
    is_door,
    legend,
    screen_cells,
    screen_rows,
    sprite_symbols,
    with_frontiers,
)
from pokemon.world.view import possible_spots

PLAIN_LEGEND = {symbol: LEGEND[symbol] for symbol in '@.,#?F"~DSO=!PoBv<>^*W%'} | {"T": "small tree"}


def screen_map(state: PokemonState) -> dict[str, object]:
    """Draw the 9×10 squares on screen, with a legend and the exits among them."""
    here, there, cells = screen_cells(state)
    cells = _plain(state, there, cells) if there else cells
    rows = screen_rows(state.seen, here, cells)
    details: dict[str, object] = {"rows": rows, "legend": legend(rows, PLAIN_LEGEND)}
    if len({spot.square for spot in possible_spots(state.seen)}) == 1:
        details["top_left"] = {"x": here.x - PLAYER_COLUMN, "y": here.y - PLAYER_ROW}
        details["exits"] = _exits(state, there, cells) if there and state.seen.map_id is not None else []
    return {key: value for key, value in details.items() if value}


def seen_map(state: PokemonState, wanted: int | str | None = None) -> dict[str, object]:
    """Draw this map, or another that has been visited, as far as it has been seen, with what was read there."""
    state.require_pack()
    memory, spots = state.map_tracker.memory, possible_spots(state.seen)
    here = spots[0] if spots else state.map_tracker.here
    if wanted is not None:
        map_id = _visited_map(state, wanted)
    elif here is None or len({spot.square for spot in spots}) > 1:
        raise BadInput("The player's position is not known yet. Call this on the map, or walk on.")
    elif len(spots) > 1:  # on maps that look alike, nothing is remembered
        there = chart(state.facts, here.map_id)
        on_screen = _plain(state, there, screen_cells(state)[2]) | sprite_symbols(state.seen, here)
        return _drawn(there, on_screen)
    else:
        map_id = here.map_id
    there = chart(state.facts, map_id)
    cells = _plain(state, there, explored(state, map_id))
    marks = sprite_symbols(state.seen, here) if here and here.map_id == map_id else {}
    return {
        "map_id": map_id,
        "map": there.map.name,
        **_drawn(there, with_frontiers(there, cells) | marks),
        "exits": _exits(state, there, cells),
        "read": [
            {"x": x, "y": y, "kind": kind, "text": text} for (x, y), (kind, text) in memory.readings(map_id).items()
        ],
    }


def looks_like_floor(state: PokemonState, spot: Place) -> bool:
    """Return whether this square is an invisible wall that the player has yet to walk into."""
    there, known = chart(state.facts, spot.map_id), state.map_tracker.memory.known(spot)
    wall = story_tables(state.facts).invisible_walls.get(there.map.name)
    return there.tile(*spot.square) == wall and not (known and known.bumped)


def _visited_map(state: PokemonState, wanted: int | str) -> int:
    """Return the visited map that has this name or number. Raise BadInput, naming those there are, if none has."""
    visited = [each for each in state.facts.maps.values() if state.map_tracker.memory.visited(each.id)]
    word = str(wanted).strip().upper().replace(" ", "_")
    if found := next((each for each in visited if word in (each.name, str(each.id))), None):
        return found.id
    raise BadInput(f"No such map has been visited. These have: {', '.join(each.name for each in visited) or 'none'}.")


def _plain(state: PokemonState, there: Chart, cells: Mapping[Square, str]) -> dict[Square, str]:
    """Return the symbols without the marks of what only a walkthrough knows, such as a hidden door or a switch."""
    read = state.map_tracker.memory.readings(there.map.id)

    def plain(square: Square, symbol: str) -> str:
        if looks_like_floor(state, Place(there.map.id, *square)):
            return "."
        if symbol == "!" and not (there.outdoors or square in read):  # indoors it may be any poster or shelf
            return "#"
        if symbol in ".,D":  # a square that starts a cut scene is plain ground, and an opened door is a door
            return "D" if is_door(there, square) else symbol.replace("D", ".")
        return symbol if symbol in PLAIN_LEGEND else "#"

    return {square: plain(square, symbol) for square, symbol in cells.items()}


def _drawn(there: Chart, cells: Mapping[Square, str]) -> dict[str, object]:
    rows = ["".join(cells.get((x, y), "?") for x in range(there.map.width)) for y in range(there.map.height)]
    return {"rows": rows, "legend": legend(rows, PLAIN_LEGEND)}


def _exits(state: PokemonState, there: Chart, cells: Mapping[Square, str]) -> list[dict[str, object]]:
    """List the doors that are drawn, each with where it leads if the player has been through it."""
    exits: list[dict[str, object]] = []
    for x, y in sorted(square for square, symbol in cells.items() if symbol == "D"):
        end = state.map_tracker.memory.warp_from(Place(there.map.id, x, y))
        exits.append(
            {"x": x, "y": y} | ({"map_id": end.map_id, "map": state.facts.maps[end.map_id].name} if end else {})
        )
    return exits
