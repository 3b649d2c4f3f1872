"""Draws maps as text, with a character for each square."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from common.errors import BadInput
from pokemon.facts import Square
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, Observation, Place
from pokemon.state import PokemonState
from pokemon.story.figures import BINS, QUIZ, figures
from pokemon.story.map_names import find_map
from pokemon.world.chart import Chart, chart
from pokemon.world.sightings import listing, who_is_here
from pokemon.world.view import in_view, possible_spots, sprites
from vision.observation import STEPS, Direction

LEGEND = {
    "@": "you", ".": "ground", ",": "walked", "#": "wall", "?": "not seen", "F": "frontier", '"': "grass",
    "~": "water", "D": "door or exit", "T": "tree for Cut", "X": "closed door", "S": "spinner", "O": "hole",
    "=": "counter", "!": "sign", "P": "person", "o": "item ball", "B": "boulder", "b": "bin",
    "Q": "quiz machine", "*": "ice", "W": "waterfall", "%": "whirlpool",
    "v": "ledge down", "<": "ledge left", ">": "ledge right", "^": "ledge up",
}  # fmt: skip
_LEDGES: dict[Direction, str] = {"down": "v", "left": "<", "right": ">", "up": "^"}
_SPRITES = {"person": "P", "ball": "o", "boulder": "B"}
_SLIDES = {"spinner": "S", "hole": "O", "current": "~", "scene": "D"}
_GATES = {"tree": "T", "whirlpool": "%"}
_MARKS = {BINS: "b", QUIZ: "Q"}
_GROUND = '.,"'


def screen_cells(state: PokemonState) -> tuple[Place, Chart | None, dict[Square, str]]:
    """Return the player's place, its chart, and the symbol of each square on screen, in reading order.

    While the place is unknown there is no chart, and squares count from the screen's corner.
    """
    state.require_pack()
    seen, spots = state.seen, possible_spots(state.seen)
    if seen.scene != "overworld" or not (spots or seen.walkable):
        raise BadInput("The map is not on screen. Finish the speech, menu or battle first, or use get_wide_map.")
    here = spots[0] if spots else Place(0, PLAYER_COLUMN, PLAYER_ROW)
    there = chart(state.facts, here.map_id) if spots else None
    cells = {}
    for row, column, square in in_view(here):
        shown = {"1": True, "0": False}.get(seen.walkable[row][column]) if seen.walkable else None
        cells[square] = _symbol(there, square, shown) if there else {True: ".", False: "#", None: "?"}[shown]
    return here, there, cells


def screen_rows(seen: Observation, here: Place, cells: Mapping[Square, str]) -> list[str]:
    """Lay the squares on screen out in rows, with the player and the sprites over them."""
    marks = sprite_symbols(seen, here)
    symbols = "".join(marks.get(square, symbol) for square, symbol in cells.items())
    return [symbols[start : start + VIEW_COLUMNS] for start in range(0, len(symbols), VIEW_COLUMNS)]


def collision_map(state: PokemonState) -> dict[str, object]:
    """Draw the 9×10 squares on screen, with a legend and the exits among them."""
    here, there, cells = screen_cells(state)
    rows = screen_rows(state.seen, here, cells)
    details: dict[str, object] = {"rows": rows, "legend": legend(rows)}
    if there and len(possible_spots(state.seen)) == 1:
        details["top_left"] = {"x": here.x - PLAYER_COLUMN, "y": here.y - PLAYER_ROW}
        details["exits"] = _doors(state, there, cells)
    return details


def wide_map(state: PokemonState, map_id: int | str | None = None) -> dict[str, object]:
    """Draw a whole map as far as it has been seen, with its exits, what was read there and who is there."""
    state.require_pack()
    map_tracker = state.map_tracker
    spots = possible_spots(state.seen)
    here = spots[0] if spots else map_tracker.here
    near = here.map_id if here else None
    twins = {spot.map_id for spot in spots} if map_id is None else set()
    map_id = near if map_id is None else find_map(state.facts, map_id, near).id
    if map_id is None:
        raise BadInput("The map is not known yet. Give a map_id, or call this in the overworld.")
    if here and len(twins) > 1:
        return _among_twins(state, here, twins)
    there, known = chart(state.facts, map_id), map_tracker.memory.squares(map_id)
    cells = with_frontiers(there, explored(state, map_id))
    if here and here.map_id == map_id:
        cells.update(sprite_symbols(state.seen, here))
    rows = ["".join(cells.get((x, y), "?") for x in range(there.map.width)) for y in range(there.map.height)]
    edges = [{"side": link.direction, **_destination(state, link.map_id)} for link in there.map.connections]
    readings = map_tracker.memory.readings(map_id)
    return {
        "map_id": map_id,
        "map": there.map.name,
        "rows": rows,
        "legend": legend(rows),
        "exits": _doors(state, there, known if state.seen_only else there.warps) + edges,
        "read": [{"x": x, "y": y, "kind": kind, "text": text} for (x, y), (kind, text) in readings.items()],
        "here": listing(state, map_id),
    }


def _among_twins(state: PokemonState, here: Place, twins: set[int]) -> dict[str, object]:
    """Draw a text map of only the squares on screen, for when the player could be on any of several identical maps.

    The doors' destinations are left out.
    """
    there = chart(state.facts, here.map_id)
    cells = {square: _symbol(there, square, None) for _, _, square in in_view(here) if there.contains(*square)}
    exits = [{"x": x, "y": y} for (x, y), symbol in sorted(cells.items()) if symbol == "D"]
    cells.update(sprite_symbols(state.seen, here))
    rows = ["".join(cells.get((x, y), "?") for x in range(there.map.width)) for y in range(there.map.height)]
    could_be = sorted(state.facts.maps[map_id].name for map_id in twins)
    return {"could_be": could_be, "rows": rows, "legend": legend(rows), "exits": exits, **who_is_here(state)}


def explored(state: PokemonState, map_id: int) -> dict[Square, str]:
    """Return the symbol of each square of a map that has been in view."""
    map_tracker, there = state.map_tracker, chart(state.facts, map_id)
    cells = {}
    for square, known in map_tracker.memory.squares(map_id).items():
        passable = False if known.bumped else None if known.passable is None else bool(known.passable)
        if swap := there.gates.get(square):
            passable = map_tracker.scenery.opened.get((map_id, swap), False)
        symbol = _symbol(there, square, passable)
        cells[square] = '"' if symbol == "." and known.battles else "," if symbol == "." and known.walked else symbol
    return cells


def with_frontiers(there: Chart, cells: Mapping[Square, str]) -> dict[Square, str]:
    """Return the symbols of the squares that were seen, with the ground beside unseen squares marked."""
    return {at: "F" if mark in _GROUND and _borders_unseen(there, cells, at) else mark for at, mark in cells.items()}


def _symbol(there: Chart, square: Square, passable: bool | None) -> str:
    """Return a square's character. `passable` is what was seen there, or None to go by the pack."""
    tile, tileset = there.tile(*square), there.tileset
    if swap := there.gates.get(square):
        return ("~" if there.is_water(square) else ".") if passable else _GATES.get(swap.kind, "X")
    if mark := _marks(there).get(square):
        return mark
    if slide := there.slides.get(square):
        return "W" if tile == tileset.waterfall else _SLIDES[slide.kind]
    if tile in there.ground if passable is None else passable:
        if is_door(there, square):
            return "O" if tileset.collisions and tile in tileset.holes else "D"
        return '"' if tile == tileset.grass else "*" if tile == tileset.ice else "."
    if there.is_water(square):
        return "~"
    if way := there.ledge(square):
        return _LEDGES[way]
    return "!" if square in there.map.signs else "=" if tile in tileset.counters else "#"


@lru_cache(maxsize=16)
def _marks(there: Chart) -> dict[Square, str]:
    return {each.square: _MARKS[each.name] for each in figures(there.facts, there.map.id) if each.name in _MARKS}


def is_door(there: Chart, square: Square) -> bool:
    warp = None if square in there.trapdoors else there.warps.get(square)
    return bool(warp and (warp.push or there.fires_underfoot(square)) and there.tile(*square) in there.ground)


def sprite_symbols(seen: Observation, here: Place) -> dict[Square, str]:
    return {square: _SPRITES[npc.kind] for square, npc in sprites(seen, here).items()} | {here.square: "@"}


def _borders_unseen(there: Chart, known: Mapping[Square, str], square: Square) -> bool:
    around = ((square[0] + dx, square[1] + dy) for dx, dy in STEPS.values())
    return any(there.contains(*other) and other not in known for other in around)


def _doors(state: PokemonState, there: Chart, squares: Iterable[Square]) -> list[dict[str, object]]:
    doors: list[dict[str, object]] = []
    for x, y in sorted(square for square in squares if is_door(there, square)):
        end = there.landing(there.warps[x, y])
        doors.append({"x": x, "y": y, **(_destination(state, end.map_id) if end else {})})
    return doors


def _destination(state: PokemonState, map_id: int) -> dict[str, object]:
    withheld = state.seen_only and not state.map_tracker.memory.visited(map_id)
    return {} if withheld else {"map_id": map_id, "map": state.facts.maps[map_id].name}


def legend(rows: list[str], meanings: Mapping[str, str] = LEGEND) -> str:
    used = set("".join(rows))
    return "  ".join(f"{symbol} {meaning}" for symbol, meaning in meanings.items() if symbol in used)
