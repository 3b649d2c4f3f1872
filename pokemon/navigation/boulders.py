"""Finds the boulder pushes that are worth making, since trying every push would make the route search too large."""

from collections import defaultdict, deque
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import product

from autopilot.routes.bitboard import shifted
from pokemon.facts import GameFacts, GameMap, Slide, Square
from pokemon.navigation.bitboard import bitboard
from pokemon.observation import Place
from pokemon.world.chart import OPPOSITE, Chart, MapMove
from pokemon.world.puzzle import Puzzle, partners
from vision.observation import STEPS, Direction

PUSH_FRAMES = 80  # what the search charges for one push
MAX_SHOVE = 4  # pushes in a line, to get past a boulder


class BoulderSolver:
    """Finds push sequences for one boulder, with everything else on the map fixed. Sets of squares are bit masks."""

    def __init__(self, chart: Chart, fixed: frozenset[Square]) -> None:
        self._chart, self._fixed = chart, fixed
        self._free = ~sum(_bit(chart, square) for square in fixed | chart.slides.keys() if chart.contains(*square))
        self._free &= ~bitboard(chart).ice

    def shove(self, player: Place, direction: Direction) -> tuple[MapMove, ...]:
        """Return the moves that push a boulder straight on until new ground is reachable. Empty if none do."""
        boulder = player.toward(direction)
        reachable = self._reach(player, boulder) if self._can_push(player, direction) else 0
        moves: list[MapMove] = []
        for _ in range(MAX_SHOVE):
            follow = [step for step in _steps(self._chart, player) if step.direction == direction]
            if not follow or not self._can_push(player, direction):
                break
            moves += [_push(player, direction), *follow]
            player, boulder = boulder, boulder.toward(direction)
            reachable |= _bit(self._chart, player.square)
            if boulder.square in self._chart.slides or self._reach(player, boulder) & ~reachable:
                return tuple(moves)
        return ()

    def deliveries(self, player: Place, direction: Direction, targets: set[Square]) -> Iterator[tuple[MapMove, ...]]:
        """Yield, for each target, the fewest pushes that bring the boulder there, starting with this push."""
        hopeful = _pushable_to(self._chart, frozenset(targets))
        if not self._can_push(player, direction) or player.toward(direction, 2).square not in hopeful:
            return
        queue: deque[tuple[tuple[Place, Direction], ...]] = deque([((player, direction),)])
        tried = {(player, direction)}
        while queue and targets:
            pushes = queue.popleft()
            player, direction = pushes[-1]
            boulder = player.toward(direction, 2)
            if boulder.square in targets:
                targets = targets - {boulder.square}
                yield tuple(self._as_moves(pushes))
            if boulder.square in self._chart.slides:
                continue
            untried = [
                (push, stand)
                for push, stand, to in _pushes_of(self._chart).get(boulder.square, ())
                if to in hopeful and to not in self._fixed and push not in tried and stand & self._free
            ]
            reach = self._reach(player, boulder, sum(stand for _, stand in untried))
            for push in (push for push, stand in untried if reach & stand):
                tried.add(push)
                queue.append((*pushes, push))

    def _can_push(self, player: Place, direction: Direction) -> bool:
        to = _pushed_to(self._chart, player, direction)
        return to is not None and to not in self._fixed

    def _reach(self, start: Place, boulder: Place, wanted: int = -1) -> int:
        """Return a mask of where the player can walk. The fill stops once it holds all the `wanted` squares."""
        can, width = _step_masks(self._chart), bitboard(self._chart).offsets["down"]
        up, down, left, right = can["up"], can["down"], can["left"], can["right"]
        free = self._free & ~_bit(self._chart, boulder.square)
        reached, before = _bit(self._chart, start.square), 0
        while reached != before and wanted & ~reached:
            before = reached
            reached |= free & (
                (reached & up) >> width | (reached & down) << width | (reached & left) >> 1 | (reached & right) << 1
            )
        return reached

    def _as_moves(self, pushes: tuple[tuple[Place, Direction], ...]) -> Iterator[MapMove]:
        """Yield the pushes as moves, with the steps that lead from each to the next."""
        player = pushes[0][0]
        for stand, direction in pushes:
            yield from self._path(player, stand, stand.toward(direction))
            yield _push(stand, direction)
            player = stand

    def _path(self, start: Place, end: Place, boulder: Place) -> list[MapMove]:
        """Return the shortest walk between two places that avoids the boulder."""
        came: dict[Place, MapMove | None] = {start: None, boulder: None}
        queue = deque([start])
        while end not in came:
            for step in _steps(self._chart, queue.popleft()):
                if step.end not in came and self._free & _bit(self._chart, step.end.square):
                    came[step.end] = step
                    queue.append(step.end)
        path: list[MapMove] = []
        while last := came[path[-1].start if path else end]:
            path.append(last)
        return path[::-1]


@lru_cache(maxsize=4096)
def useful_pushes(
    chart: Chart, fixed: frozenset[Square], targets: frozenset[Square], player: Place, direction: Direction
) -> tuple[tuple[MapMove, ...], ...]:
    """Return the move sequences that push the boulder ahead out of the way, onto a switch or down a hole."""
    solver = BoulderSolver(chart, fixed)
    return tuple(filter(None, (solver.shove(player, direction), *solver.deliveries(player, direction, set(targets)))))


def push_sequences(
    chart: Chart, fixed: frozenset[Square], puzzle: Puzzle, move: MapMove, nudging: bool
) -> Iterator[tuple[MapMove, ...]]:
    """Yield the useful sequences of pushes that begin with this move into a boulder.

    With `nudging`, one that lies beside another may also be pushed a single square, to make room.
    """
    boulder, map_id = move.over.square, chart.map.id
    switches = {swap.switch for swap in chart.map.swaps if swap.switch and not puzzle.opens(map_id, swap)}
    holes = {square for square, slide in chart.slides.items() if _takes(chart, slide, boulder, puzzle)}
    fixed |= {square for square, slide in chart.slides.items() if slide.fits} - holes
    # One that has a hole of its own is not left half way, since it could then not be told from the others.
    has_own_hole = move.over in partners(chart.facts)
    for moves in useful_pushes(chart, fixed, frozenset(switches | holes), move.start, move.direction):
        last = next(part for part in reversed(moves) if part.kind == "push")
        if not has_own_hole or last.over.toward(last.direction).square in holes:
            yield moves
    to = _pushed_to(chart, move.start, move.direction) if nudging and not has_own_hole else None
    if to and to not in fixed and to not in chart.slides and _has_neighbour(boulder, puzzle.boulders):
        yield (_push(move.start, move.direction),)


def has_boulders_in_a_row(game_map: GameMap) -> bool:
    """Return whether any two of a map's boulders start side by side."""
    homes = {(thing.x, thing.y) for thing in game_map.objects if thing.kind == "boulder"}
    return any(_has_neighbour(home, homes) for home in homes)


def _has_neighbour(boulder: Square, boulders: Container[Square]) -> bool:
    return any((boulder[0] + dx, boulder[1] + dy) in boulders for dx, dy in STEPS.values())


def _takes(chart: Chart, hole: Slide, boulder: Square, puzzle: Puzzle) -> bool:
    """Return whether the boulder on this square may fall down this hole. One that was moved may be the right one."""
    if not hole.fits or hole.fits == boulder:
        return bool(hole.boulder)
    is_astray = hole.fits not in puzzle.boulders and Place(chart.map.id, *hole.fits) not in puzzle.toggled
    return is_astray and not any((thing.x, thing.y) == boulder for thing in chart.map.objects)


def may_reach(chart: Chart, boulders: frozenset[Square], target: Square) -> bool:
    """Return whether any of these boulders could be pushed to the target on an otherwise empty map."""
    return not boulders.isdisjoint(_pushable_to(chart, frozenset([target])))


def may_shove(chart: Chart, player: Place, direction: Direction) -> bool:
    """Return whether pushing the boulder ahead straight on would open a way on an otherwise empty map."""
    return bool(useful_pushes(chart, frozenset(), frozenset(), player, direction))


def floors_above(facts: GameFacts, dams: set[Place]) -> set[int]:
    """Return the maps from which boulders must be dropped through holes to build these dams or reach a switch.

    A dam is a set of fallen boulders that stops a water current.
    """
    slides = [(game_map.id, slide) for game_map in facts.maps.values() for slide in game_map.slides]
    in_dams = {Place(*boulder) for _, slide in slides for boulder in slide.dam}
    landings = {Place(map_id, s.x, s.y): Place(s.to_map, *s.boulder) for map_id, s in slides if s.boulder}
    found = {hole for hole, end in landings.items() if any(swap.switch for swap in facts.maps[end.map_id].swaps)}
    while holes := {hole for hole, end in landings.items() if end in dams} - found:
        found |= holes
        dams = {end for end in landings.values() if end.map_id in {hole.map_id for hole in holes}} - in_dams
    return {hole.map_id for hole in found}


def floors_feeding(facts: GameFacts, maps: set[int]) -> set[int]:
    """Return the maps whose boulders fall for good onto one of these maps."""
    return {one.map_id for one, other in partners(facts).items() if other.map_id in maps}


def _push(player: Place, direction: Direction) -> MapMove:
    return MapMove("push", direction, player, player.toward(direction), player, PUSH_FRAMES)


def _bit(chart: Chart, square: Square) -> int:
    return 1 << bitboard(chart).bit(square)


@lru_cache(maxsize=4096)
def _steps(chart: Chart, spot: Place) -> list[MapMove]:
    return [move for move in chart.moves(spot) if move.kind == "step" and move.end.map_id == spot.map_id]


def _ground(chart: Chart) -> list[Place]:
    squares = product(range(chart.map.width), range(chart.map.height))
    return [Place(chart.map.id, x, y) for x, y in squares if chart.tile(x, y) in chart.ground]


@lru_cache(maxsize=16)
def _step_masks(chart: Chart) -> dict[Direction, int]:
    """Return, for each direction, a mask of the squares from which one can step that way."""
    board = bitboard(chart)
    no_door = board.inside & ~board.squares(filter(chart.fires_underfoot, chart.warps))
    steps = (sweep for sweep in board.sweeps if sweep.kind == "step")
    return dict.fromkeys(STEPS, 0) | {s.direction: s.starts & board.ground & shifted(no_door, -s.offset) for s in steps}


def _pushed_to(chart: Chart, player: Place, direction: Direction) -> Square | None:
    """Return where a boulder pushed from this place in this direction would go, or None if it cannot move."""
    dx, dy = STEPS[direction]
    to = player.x + 2 * dx, player.y + 2 * dy
    if not chart.contains(*to) or (tile := chart.tile(*to)) not in chart.ground or tile == chart.tileset.stairs:
        return None
    # The game compares the height of the player's square, not the boulder's, with where the boulder goes.
    underfoot = chart.tile(player.x, player.y)
    if (tile, OPPOSITE[direction]) in chart.tileset.edges or player.square in chart.ice:
        return None
    level = underfoot in chart.ground and not chart.parted(underfoot, tile, direction)
    return to if level and (to in chart.slides or not chart.fires_underfoot(to)) else None


@lru_cache(maxsize=16)
def _pushes_of(chart: Chart) -> dict[Square, list[tuple[tuple[Place, Direction], int, Square]]]:
    """Return, by boulder square, each possible push, the bit of the player's square, and where the boulder goes."""
    found = defaultdict(list)
    for direction, player in product(STEPS, _ground(chart)):
        if to := _pushed_to(chart, player, direction):
            found[player.toward(direction).square].append(((player, direction), _bit(chart, player.square), to))
    return dict(found)


@lru_cache(maxsize=64)
def _pushable_to(chart: Chart, targets: frozenset[Square]) -> set[Square]:
    """Return the squares from which a boulder could be pushed to one of the targets on an otherwise empty map."""
    sources = defaultdict(list)
    for square, pushes in _pushes_of(chart).items() if targets else ():
        for *_, to in pushes if chart.tile(*square) in chart.ground else ():
            sources[to].append(square)
    found, frontier = set(targets), set(targets)
    while frontier := {square for to in frontier for square in sources[to]} - found:
        found |= frontier
    return found
