"""Lays out a Pokémon game's maps for the route search.

Plain steps, ledges and shores are swept on a bitboard. `MoveGraph` is asked only where something else may happen.
"""

import math
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field

from autopilot.routes.bitboard import Squares, bits, shifted
from autopilot.routes.search import Arrival, Layer, WaveSearch
from pokemon.navigation.abilities import Abilities, Need
from pokemon.navigation.bitboard import Bitboard
from pokemon.navigation.dead_ends import abroad, dead_ends, far_lands
from pokemon.navigation.goals import Goal
from pokemon.navigation.graph import MoveGraph
from pokemon.navigation.legs import Leg
from pokemon.navigation.obstacles import ERRAND_FRAMES
from pokemon.observation import Place
from pokemon.story.plot import plot
from pokemon.world.chart import GRASS_FRAMES, JUMP_FRAMES, STEP_FRAMES, UNSEEN_FRAMES, MapMove
from pokemon.world.puzzle import Puzzle
from vision.observation import Direction

# An impassable way costs more than any walk, so that it is chosen only to say what is in the way.
LACKING_FRAMES, SHUT_FRAMES = 1_000_000, 1_500_000
RANK_FRAMES = 9000  # for each event of the story, so that the way which opens first is the one named
LONG_DETOUR_FRAMES = 200 * STEP_FRAMES  # before a longer detour, the agent is asked to clear the way
MAX_LAYERS = 2000  # bounds a search that boulder states would make endless


def ticks(frames: int) -> int:
    """Convert frames to the search's unit of time, half a step. A coarse unit lets more squares share a wave."""
    return round(2 * frames / STEP_FRAMES)


STEP_TICKS, GRASS_TICKS, UNSEEN_TICKS = (ticks(STEP_FRAMES + extra) for extra in (0, GRASS_FRAMES, UNSEEN_FRAMES))


@dataclass(eq=False, slots=True)
class MapLayer(Layer):
    """Holds the route search's data for one map in one boulder and switch state."""

    board: Bitboard
    puzzle: Puzzle
    asks: dict[Direction, Squares] = field(default_factory=dict)  # the starts of the moves that the graph has to judge
    errands: Squares = 0
    leads_on: Squares = 0  # squares whose entering may end elsewhere, or move a boulder
    alike: Squares = 0  # squares that need asking about from one side only
    asked: Squares = 0  # those of them that have been


class Wavefront(WaveSearch[MapLayer, Leg]):
    """One route search to a goal, which does not enter the `avoided` maps."""

    def __init__(self, graph: MoveGraph, abilities: Abilities, goal: Goal, avoided: Set[int] = frozenset()) -> None:
        super().__init__()
        self._graph, self._abilities, self._goal = graph, abilities, goal
        self._layers: dict[tuple[int, Puzzle], MapLayer] = {}
        self._far = far_lands(graph.facts, goal.map_id)
        self._behind: set[int] = set()
        self._crossing: Arrival | None = None  # the soonest move that ends the route by itself
        self._shortcuts_tried: set[tuple[str, str | None]] = set()
        self._judged: dict[MapMove, list[tuple[int, Leg]]] = {}
        self._max_ticks = ticks(LACKING_FRAMES) if graph.pushing else math.inf  # of one move
        self._avoided = dead_ends(graph.facts, goal.map_id) | avoided
        self._surf_frames = STEP_FRAMES + ERRAND_FRAMES + self._penalty(Need("water", 0, move="SURF"))

    def search(self, start: Place, puzzle: Puzzle, keep_alive: Callable[[], object]) -> list[Leg] | None:
        """Return the cheapest route to the goal, or None. Obstacles only add cost, so the route may be closed."""
        self._behind |= abroad(self._graph.facts, start.map_id, self._goal.map_id)
        first = self._layer(start.map_id, puzzle)
        route = self._run(first, first.board.bit(start.square), keep_alive)
        if route is None and (last := self._crossing):
            route = self._trace(last.layer, last.bit, last.left_at, last.legs)
        for layer in self._layers.values():
            layer.arrivals.clear()  # they form cycles, which would pile up until the collector paused play to free them
        return route

    def _is_over(self, next_tick: int) -> bool:
        return len(self._layers) >= MAX_LAYERS or bool(self._crossing and self._crossing.tick <= next_tick)

    def _admits(self, layer: MapLayer, wave: Squares, tick: int) -> bool:
        if layer.board.map_id in self._far:
            self._behind |= self._far.pop(layer.board.map_id)
        if layer.board.map_id in self._behind:
            return False
        if wave and not layer.reached:
            self._try_shortcut(layer, wave, tick)
        return True

    def _swept_legs(self, layer: MapLayer, bit: int, direction: Direction) -> tuple[Leg, ...]:
        return next(self._legs(self._moves(layer.board, bit, direction)[0], layer.puzzle))

    def _direction_of(self, leg: Leg) -> Direction:
        return leg.move.direction

    def _try_shortcut(self, layer: MapLayer, wave: Squares, tick: int) -> None:
        """Schedule Fly, Dig or the rope on a region's first map that allows each. Later ones lead no further."""
        kind, bit = self._graph.shortcut_from(layer.board.map_id), wave.bit_length() - 1
        region = self._graph.facts.maps[layer.board.map_id].region if kind == "fly" else None
        if kind and (kind, region) not in self._shortcuts_tried:
            self._shortcuts_tried.add((kind, region))
            for legs in self._graph.shortcut_legs(layer.board.spot(bit), layer.puzzle):
                if legs[-1].move.end.map_id not in self._avoided:
                    self._take(Arrival(tick + self._ticks_for(legs), layer, bit, tick, legs))

    def _goal_in(self, layer: MapLayer, wave: Squares) -> int | None:
        goal, board = self._goal, layer.board
        if goal.map_id not in (None, board.map_id):
            return None
        return next((bit for bit in bits(wave) if goal.holds(board.spot(bit))), None)

    def _ask(self, layer: MapLayer, wave: Squares, tick: int) -> None:
        """Expand the route search from the frontier `wave` by the special moves that MoveGraph judges one by one."""
        board = layer.board
        for bit in bits(wave & layer.errands) if layer.errands else ():
            for legs in self._graph.errands(board.spot(bit), layer.puzzle):
                self._take(Arrival(tick + self._ticks_for(legs), layer, bit, tick, legs))
        for direction, starts in layer.asks.items():
            if asking := wave & starts:
                offset = board.offsets[direction]
                spent = shifted((layer.reached | layer.asked) & ~layer.leads_on, -offset)
                layer.asked |= shifted(asking, offset) & layer.alike
                for bit in bits(asking & ~spent):
                    for move in self._moves(board, bit, direction):
                        for cost, legs in self._options(move, layer.puzzle):
                            self._take(Arrival(tick + cost, layer, bit, tick, legs))

    def _moves(self, board: Bitboard, bit: int, direction: Direction) -> list[MapMove]:
        every = self._graph.ground.chart(board.map_id).moves_toward(board.spot(bit), direction)
        return [move for move in every if move.end.map_id not in self._avoided or board.map_id in self._avoided]

    def _options(self, move: MapMove, puzzle: Puzzle) -> list[tuple[int, tuple[Leg, ...]]]:
        """Return what a move can lead to, as (ticks, legs).

        A move that ignores the puzzle state is judged only once.
        """
        graph = self._graph
        if move.over.square in puzzle.boulders or (move not in self._judged and graph.depends_on_puzzle(move)):
            return [(self._ticks_for(legs), legs) for legs in self._legs(move, puzzle)]
        after = graph.after(move, puzzle)
        there = self._layers.get((move.end.map_id, after))
        if there and there.reached >> there.board.bit(move.end.square) & 1 and not self._goal.crossing:
            return []
        if (judged := self._judged.get(move)) is None:
            judged = self._judged[move] = [(self._ticks_for(legs), legs[0]) for legs in self._legs(move, puzzle)]
        return [(cost, (Leg(leg.move, puzzle, after, *leg[3:]),)) for cost, leg in judged if cost < self._max_ticks]

    def _legs(self, move: MapMove, puzzle: Puzzle) -> Iterator[tuple[Leg, ...]]:
        if self._graph.is_plain(move, puzzle):
            return iter([(Leg(move, puzzle, puzzle),)])
        return self._graph.options(move, puzzle)

    def _ticks_for(self, legs: tuple[Leg, ...]) -> int:
        frames, needs = 0, set()
        for leg in legs:
            frames += leg.move.frames
            if leg.need and leg.need not in needs:
                needs.add(leg.need)
                frames += self._penalty(leg.need)
        return ticks(frames)

    def _take(self, arrival: Arrival) -> None:
        """Queue a square that the route search reached by a special move, if this is the soonest way there.

        A move that itself completes the goal is kept as a possible end of the route instead.
        """
        last, crossing = arrival.legs[-1], self._goal.crossing
        if arrival.tick - arrival.left_at >= self._max_ticks:
            return
        if crossing and crossing(last.move):
            self._crossing = self._crossing if self._crossing and self._crossing.tick <= arrival.tick else arrival
        elif not last.untried:
            there = self._layer(last.move.end.map_id, last.after)
            self._arrive(there, there.board.bit(last.move.end.square), arrival)

    def _penalty(self, need: Need) -> int:
        """Return the frames to add for a need that the player cannot meet."""
        if not self._abilities.lack(need):
            return 0
        if not self._abilities.bars(need):
            return LONG_DETOUR_FRAMES
        rank = plot(self._graph.facts).rank_of(need.event, need.move, need.item, *need.badges)
        return LACKING_FRAMES + rank * RANK_FRAMES if need.can_be_met else SHUT_FRAMES

    def _layer(self, map_id: int, puzzle: Puzzle) -> MapLayer:
        if (layer := self._layers.get((map_id, puzzle))) is None:
            layer = self._layers[map_id, puzzle] = self._lay_out(map_id, puzzle)
        return layer

    def _lay_out(self, map_id: int, puzzle: Puzzle) -> MapLayer:
        """Make a map's layer, sorting its moves into those to sweep and those to ask the graph about."""
        graph = self._graph
        chart, board = graph.ground.chart(map_id), graph.ground.board(map_id)
        tolls = [(0 if graph.counts_steps else board.grass, GRASS_TICKS), (board.unseen, UNSEEN_TICKS)]
        layer, warps = MapLayer(board, puzzle, step_ticks=STEP_TICKS, tolls=tolls), board.squares(chart.warps)
        layer.leads_on = warps | board.ice | board.squares([*chart.slides, *puzzle.boulders])
        plain = board.inside & ~(layer.leads_on | board.doubtful | board.squares(graph.special_squares(map_id)))
        beside_warps = board.beside(warps | board.doubtful)  # from there it asks even where no move is possible
        layer.alike = board.squares(graph.blocked_alike(map_id)) & ~beside_warps & ~board.ice
        layer.asks = dict.fromkeys(board.offsets, warps | board.doubtful)
        for sweep in board.sweeps:
            is_plain = shifted(plain, -sweep.offset) & shifted(plain, -board.offsets[sweep.direction])
            swept = sweep._replace(starts=sweep.starts & is_plain & ~board.doubtful)
            layer.asks[sweep.direction] |= sweep.starts & ~is_plain
            frames = JUMP_FRAMES if sweep.kind == "jump" else self._surf_frames
            if sweep.kind == "step":
                layer.steps.append(swept)
            elif ticks(frames) < self._max_ticks:
                layer.leaps.append((swept, ticks(frames)))
                layer.busy |= swept.starts
        if graph.ground.is_amended(map_id):  # the board has the neighbours' tiles only as the pack does
            for direction, border in board.borders.items():
                layer.asks[direction] |= border
        panels = board.squares(graph.errand_squares(map_id))
        for direction, offset in board.offsets.items():
            layer.errands |= shifted(panels, -offset)
            layer.busy |= layer.asks[direction] | layer.errands
        return layer
