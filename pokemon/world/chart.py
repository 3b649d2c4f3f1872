"""Lists the moves that a map's ground allows, with every door open and nobody in the way."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import count
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokemon.facts import OUTSIDE, GameFacts, GameMap, Ledge, Square, Swap, Warp
from pokemon.observation import STEPS, Direction, Place
from pokemon.terrain import MARGIN, Terrain, neighbour_origin, terrain

STEP_FRAMES = 17  # measured on the game
JUMP_FRAMES = 3 * STEP_FRAMES
WARP_FRAMES = 70  # an estimate of a fade out and in
GRASS_FRAMES = 10  # worth a short way round, for the battles it saves
UNSEEN_FRAMES = 2 * STEP_FRAMES

# Stand-ins for a tile id, where the pack is overruled or withheld.
GROUND, WALL, UNSEEN = 256, 257, 258
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}

# `door` steps onto a warp, `mat` steps onto a mat and on through it, and `leave` walks off a mat already stood on.
Walked = Literal["step", "jump", "door", "mat", "leave", "slide"]
FieldMove = Literal["surf", "cut", "whirlpool", "waterfall", "smash", "fly", "dig"]
Kind = Walked | FieldMove | Literal["unlock", "open", "take", "push", "statue", "lift", "rope"]


class MapMove(NamedTuple):
    """One move on the map, such as a step, a jump or a door, with its cost in frames."""

    kind: Kind
    direction: Direction
    start: Place
    over: Place  # the square stepped onto or acted on
    end: Place  # where the player next has the controls
    frames: int


class Chart:
    """One map's tiles and the moves between its squares. `amend` may replace a square's tile with a stand-in."""

    def __init__(self, facts: GameFacts, map_id: int, amend: Callable[[Place, int], int] | None = None) -> None:
        self.facts = facts
        self.map = facts.maps[map_id]
        self.tileset = facts.tilesets[self.map.tileset]
        self.warps = {(warp.x, warp.y): warp for warp in reversed(self.map.warps)}
        self.slides = {(slide.x, slide.y): slide for slide in self.map.slides}
        self.ground = frozenset((*self.tileset.walkable, GROUND, UNSEEN))
        self.outdoors = is_outdoors(facts, self.map)
        self._amend = amend
        self._squares = gated_terrain(facts, self.map, opened=True).squares
        self._tiles: list[list[int]] = self._squares.tolist()
        self._moves: dict[tuple[Place, Direction], tuple[MapMove, ...]] = {}

    def tile(self, x: int, y: int) -> int:
        tile = self._tiles[y + MARGIN][x + MARGIN]
        spot = self.spot(x, y) if self._amend else None
        return self._amend(spot, tile) if self._amend and spot else tile

    def pack_tiles(self) -> NDArray[np.uint16]:
        """Return a copy of every square's tile as the pack has it, laid out as `Terrain.squares`."""
        return self._squares.astype(np.uint16)

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x < self.map.width and 0 <= y < self.map.height

    def spot(self, x: int, y: int) -> Place | None:
        """Return the place at these coordinates, on this map or a connected one. None if there is no map there."""
        return place_at(self.facts, self.map, x, y)

    def is_water(self, square: Square) -> bool:
        tile = self.tile(*square)
        if tile in self.tileset.brinks and tile not in self.ground:
            return any(self.tile(square[0] + dx, square[1] + dy) in self.tileset.water for dx, dy in STEPS.values())
        return tile in self.tileset.water and tile not in self.ground

    @cached_property
    def ice(self) -> frozenset[Square]:
        if self.tileset.ice is None:
            return frozenset()
        own = self._squares[MARGIN:-MARGIN, MARGIN:-MARGIN]
        return frozenset((x, y) for y, x in np.argwhere(own == self.tileset.ice).tolist())

    def may_be_wild(self, square: Square) -> bool:
        """Return whether a step onto this square may start a wild battle: in grass, on water or in a cave."""
        is_cave = bool(self.tileset.stairs) or self.map.environment in ("cave", "dungeon")
        return is_cave or self.tile(*square) == self.tileset.grass or self.is_water(square)

    def glide(self, step: MapMove | None, is_taken: Callable[[Place], bool]) -> Iterator[MapMove]:
        """Yield a step onto ice, and each one that follows by itself, up to a wall, a taken square or firm ground."""
        while step:
            yield step
            if step.end.map_id != self.map.id or step.end.square not in self.ice:
                return
            step = next(iter(self.moves_toward(step.end, step.direction)), None)
            if step and is_taken(step.over):
                return

    def ledge(self, square: Square) -> Direction | None:
        """Return the direction in which this square is jumped over, if it is a ledge."""
        for ledge in self.tileset.ledges:
            (dx, dy), tile = STEPS[ledge.direction], self.tile(*square)
            if ledge.ledge_tile is None and tile not in self.ground and self.contains(*square):
                if self.tile(square[0] - dx, square[1] - dy) == ledge.standing_tile:
                    return ledge.direction
            elif tile == ledge.ledge_tile:
                return ledge.direction
        return None

    def is_ledge(self, square: Square) -> bool:
        return self.ledge(square) is not None

    def fires_underfoot(self, square: Square) -> bool:
        """Return whether stepping onto this square triggers its warp at once, as a door does."""
        return square in self.warps and self.tile(*square) in (*self.tileset.doors, *self.tileset.warp_tiles)

    def may_fire(self, square: Square, direction: Direction) -> bool:
        """Return whether pressing this way while standing here may trigger a warp, as on an exit mat.

        A ladder that is stood on does so too, but only after a battle or if the player came through a door.
        """
        return square in self.warps and direction in self.warps[square].push

    def parted(self, first: int, second: int, direction: Direction, *, afloat: bool = False) -> bool:
        """Return whether a difference in height stops a step in this direction, from the first tile to the second."""
        pairs, edges = self.tileset.water_pairs if afloat else self.tileset.land_pairs, self.tileset.edges
        at_edge = (first, direction) in edges or (second, OPPOSITE[direction]) in edges
        return at_edge or (first, second) in pairs or (second, first) in pairs

    @cached_property
    def gates(self) -> dict[Square, Swap]:
        """The squares that can be entered only while their tree, door or barrier is open, each with its block swap."""
        passable = {*self.ground, *self.tileset.water}
        return self._changing(
            lambda closed, opened: (
                (opened in self.ground and closed not in self.ground) or (opened in passable and closed not in passable)
            )
        )

    @cached_property
    def trapdoors(self) -> dict[Square, Swap]:
        """The warps that are plain floor until the story uncovers them, each with its block swap."""
        firing = (*self.tileset.doors, *self.tileset.warp_tiles)
        found = self._changing(
            lambda closed, opened: closed in self.ground and closed not in firing and opened in firing
        )
        return {square: swap for square, swap in found.items() if square in self.warps and swap.kind == "story"}

    def looks_the_same(self, swap: Swap) -> bool:
        """Return whether a door is drawn alike open and closed, so that the screen cannot tell which it is."""
        return self.tileset.blocks[swap.open] == self.tileset.blocks[swap.closed]

    def _changing(self, matters: Callable[[int, int], bool]) -> dict[Square, Swap]:
        """Return the squares of the map's swaps whose closed and open tiles differ in a way that `matters`."""
        closed = gated_terrain(self.facts, self.map, opened=False)
        return {
            (x, y): swap
            for swap in self.map.swaps
            for x in (2 * swap.block_x, 2 * swap.block_x + 1)
            for y in (2 * swap.block_y, 2 * swap.block_y + 1)
            if matters(closed.tile(x, y), self._tiles[y + MARGIN][x + MARGIN])
        }

    def landing(self, warp: Warp) -> Place | None:
        """Return where a warp leaves the player. None in a lift, where it depends on the floor chosen."""
        to_map = self._outside(warp) if warp.to_map == OUTSIDE else warp.to_map
        is_open_ended = self.map.panel or (self.map.floors and warp.to_map == OUTSIDE)
        return None if to_map is None or is_open_ended else arrival(self.facts, to_map, warp.to_warp)

    def moves(self, start: Place) -> tuple[MapMove, ...]:
        return tuple(move for direction in STEPS for move in self.moves_toward(start, direction))

    def moves_toward(self, start: Place, direction: Direction) -> tuple[MapMove, ...]:
        if (moves := self._moves.get((start, direction))) is None:
            moves = self._moves[start, direction] = tuple(self._toward(start, direction))
        return moves

    def _toward(self, start: Place, direction: Direction) -> Iterator[MapMove]:
        """Yield the moves that pressing this direction can make from this square."""
        ahead = start.toward(direction)
        here, there, over = self.tile(start.x, start.y), self.tile(ahead.x, ahead.y), self.spot(ahead.x, ahead.y)
        afloat = self.is_water(start.square)
        if over and there in self.ground and not self.parted(here, there, direction, afloat=afloat):
            extra = GRASS_FRAMES if there == self.tileset.grass else UNSEEN_FRAMES if there == UNSEEN else 0
            yield from self._onto(MapMove("step", direction, start, over, over, STEP_FRAMES + extra))
        elif over and there == self.tileset.waterfall and direction == "up":
            top = next(spot for n in count(2) if self.tile(*(spot := start.toward("up", n)).square) != there)
            yield MapMove("waterfall", direction, start, over, top, STEP_FRAMES * (start.y - top.y))
        elif over and self.is_water(ahead.square) and not self.parted(here, there, direction, afloat=True):
            if not self.map.slope:
                yield from self._onto(MapMove("step" if afloat else "surf", direction, start, over, over, STEP_FRAMES))
        elif any(Ledge(direction, here, tile) in self.tileset.ledges for tile in (there, None)):
            if beyond := self.spot(*start.toward(direction, 2).square):
                yield MapMove("jump", direction, start, beyond, beyond, JUMP_FRAMES)
        elif not afloat and not self.fires_underfoot(start.square):
            mat = self.warps.get(start.square)
            if mat and direction in mat.push:
                yield from self._through(MapMove("leave", direction, start, start, start, 0), mat)

    def _onto(self, step: MapMove) -> Iterator[MapMove]:
        """Yield the moves that a step can become on the square that it enters: a plain step, a door or an exit mat."""
        warp = self.warps.get(step.over.square) if step.over.map_id == self.map.id else None
        if warp and self.fires_underfoot(step.over.square):
            yield from self._through(step._replace(kind="door"), warp)
            return
        yield step
        if warp and step.direction in warp.push and step.kind == "step":
            yield from self._through(step._replace(kind="mat", frames=step.frames - 1), warp)

    def _through(self, move: MapMove, warp: Warp) -> Iterator[MapMove]:
        if end := self.landing(warp) or (self.map.floors and move.over):
            yield move._replace(end=end, frames=move.frames + WARP_FRAMES)

    def _outside(self, warp: Warp) -> int | None:
        """Return the outdoor map that an `OUTSIDE` warp leads to: the one with the nearest warp back."""
        nearness = {}
        for outdoors in entered_from(self.facts).get(self.map.id, ()):
            back = outdoors.warps[warp.to_warp] if warp.to_warp < len(outdoors.warps) else None
            if back and back.to_map == self.map.id and back.to_warp < len(self.map.warps):
                twin = self.map.warps[back.to_warp]
                nearness[outdoors.id] = abs(twin.x - warp.x) + abs(twin.y - warp.y)
            elif back:
                nearness[outdoors.id] = self.map.width + self.map.height
        return min(nearness, key=nearness.__getitem__, default=None)


@lru_cache(maxsize=1024)
def chart(facts: GameFacts, map_id: int) -> Chart:
    """Return the cached chart of a map, as the pack has it."""
    return Chart(facts, map_id)


def is_outdoors(facts: GameFacts, game_map: GameMap) -> bool:
    if game_map.environment:
        return game_map.environment in ("town", "route")
    return facts.tilesets[game_map.tileset].outdoors


@lru_cache(maxsize=4)
def outdoor_maps(facts: GameFacts) -> frozenset[int]:
    """Return the ids of the outdoor maps."""
    return frozenset(each.id for each in facts.maps.values() if is_outdoors(facts, each))


@lru_cache(maxsize=4)
def entered_from(facts: GameFacts) -> dict[int, list[GameMap]]:
    """Return, for each map, the outdoor maps that have a warp to it."""
    entered: dict[int, list[GameMap]] = {}
    for game_map in facts.maps.values():
        for to_map in {warp.to_map for warp in game_map.warps} if is_outdoors(facts, game_map) else ():
            entered.setdefault(to_map, []).append(game_map)
    return entered


def place_at(facts: GameFacts, game_map: GameMap, x: int, y: int) -> Place | None:
    """Return the place at a map's coordinates, on a connected map if they are over its edge. None if no map has it."""
    if 0 <= x < game_map.width and 0 <= y < game_map.height:
        return Place(game_map.id, x, y)
    for link in game_map.connections:
        neighbour = facts.maps[link.map_id]
        left, top = neighbour_origin(game_map, link, neighbour)
        if 0 <= x - left < neighbour.width and 0 <= y - top < neighbour.height:
            return Place(neighbour.id, x - left, y - top)
    return None


def gated_terrain(facts: GameFacts, game_map: GameMap, *, opened: bool) -> Terrain:
    """Return a map's terrain with its changeable blocks, such as doors and trees, all open or all closed."""
    blocks = {(swap.block_x, swap.block_y): swap.open if opened else swap.closed for swap in game_map.swaps}
    return Terrain(facts, game_map.id, blocks) if blocks else terrain(facts, game_map.id)


def arrival(facts: GameFacts, map_id: int, warp_index: int) -> Place | None:
    """Return where the player stands after arriving by this warp, including the step out of a door."""
    if map_id not in facts.maps or warp_index >= len(facts.maps[map_id].warps):
        return None
    there, warp = chart(facts, map_id), facts.maps[map_id].warps[warp_index]
    steps_out = there.tile(warp.x, warp.y) in there.tileset.doors and there.tile(warp.x, warp.y + 1) in there.ground
    return Place(map_id, warp.x, warp.y + steps_out)
