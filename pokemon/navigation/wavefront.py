"""Searches for a route by Dijkstra's algorithm, expanding all the squares of equal cost at once.

Plain steps, ledges and shores are swept on a bitboard. `MoveGraph` is asked only where something else may happen.
"""

import heapq
import math
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from pokemon.navigation.abilities import Abilities, Need
from pokemon.navigation.bitboard import Bitboard, Squares, Sweep, bits, shifted
from pokemon.navigation.dead_ends import dead_ends, far_lands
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


class Arrival(NamedTuple):
    """Records how the route search reached a square by a special move, such as a door, for tracing the route back."""

    tick: int
    layer: "Layer"
    bit: int
    left_at: int
    legs: tuple[Leg, ...]


@dataclass(eq=False, slots=True)
class Layer:
    """Holds the route search's data for one map in one boulder and switch state, such as the squares reached."""

    board: Bitboard
    puzzle: Puzzle
    grass: Squares = 0
    steps: list[Sweep] = field(default_factory=list)
    leaps: list[tuple[Sweep, int]] = field(default_factory=list)  # off ledges and onto water, with their ticks
    asks: dict[Direction, Squares] = field(default_factory=dict)  # the starts of the moves that the graph has to judge
    errands: Squares = 0
    busy: Squares = 0  # where there is anything but steps
    leads_on: Squares = 0  # squares whose entering may end elsewhere, or move a boulder
    alike: Squares = 0  # squares that need asking about from one side only
    asked: Squares = 0  # those of them that have been
    reached: Squares = 0
    waves: dict[int, Squares] = field(default_factory=dict)  # by tick
    arrivals: dict[int, Arrival] = field(default_factory=dict)  # by bit


class Wavefront:
    """One route search to a goal, which does not enter the `avoided` maps."""

    def __init__(self, graph: MoveGraph, abilities: Abilities, goal: Goal, avoided: Set[int] = frozenset()) -> None:
        self._graph, self._abilities, self._goal = graph, abilities, goal
        self._layers: dict[tuple[int, Puzzle], Layer] = {}
        self._agenda: dict[int, dict[Layer, Squares]] = {}
        self._ticks: list[int] = []  # the agenda's, as a heap
        self._crossing: Arrival | None = None  # the soonest move that ends the route by itself
        self._shortcuts_tried: set[str] = set()
        self._judged: dict[MapMove, list[tuple[int, Leg]]] = {}
        self._max_ticks = ticks(LACKING_FRAMES) if graph.pushing else math.inf  # of one move
        self._avoided = dead_ends(graph.facts, goal.map_id) | avoided
        self._surf_frames = STEP_FRAMES + ERRAND_FRAMES + self._penalty(Need("water", 0, move="SURF"))

    def search(self, start: Place, puzzle: Puzzle, keep_alive: Callable[[], object]) -> list[Leg] | None:
        """Return the cheapest route to the goal, or None. Obstacles only add cost, so the route may be closed."""
        behind, far = set[int](), far_lands(self._graph.facts, self._goal.map_id)
        first = self._layer(start.map_id, puzzle)
        self._schedule(0, first, 1 << first.board.bit(start.square))
        while self._ticks and len(self._layers) < MAX_LAYERS:
            if self._crossing and self._crossing.tick <= self._ticks[0]:
                break
            keep_alive()
            tick = heapq.heappop(self._ticks)
            for layer, squares in self._agenda.pop(tick).items():
                if layer.board.map_id in far:
                    behind |= far.pop(layer.board.map_id)
                if (wave := squares & ~layer.reached) and layer.board.map_id not in behind:
                    if not layer.reached:
                        self._try_shortcut(layer, wave, tick)
                    layer.reached |= wave
                    layer.waves[tick] = layer.waves.get(tick, 0) | wave
                    if (bit := self._goal_in(layer, wave)) is not None:
                        return self._trace(layer, bit, tick, ())
                    self._spread(layer, wave, tick)
        last = self._crossing
        return last and self._trace(last.layer, last.bit, last.left_at, last.legs)

    def _schedule(self, tick: int, layer: Layer, squares: Squares) -> None:
        if (due := self._agenda.get(tick)) is None:
            due = self._agenda[tick] = {}
            heapq.heappush(self._ticks, tick)
        due[layer] = due.get(layer, 0) | squares

    def _try_shortcut(self, layer: Layer, wave: Squares, tick: int) -> None:
        """Schedule Fly, Dig or the rope on the first map that allows each. A later use leads to the same places."""
        kind, bit = self._graph.shortcut_from(layer.board.map_id), wave.bit_length() - 1
        if kind and kind not in self._shortcuts_tried:
            self._shortcuts_tried.add(kind)
            for legs in self._graph.shortcut_legs(layer.board.spot(bit), layer.puzzle):
                if legs[-1].move.end.map_id not in self._avoided:
                    self._take(Arrival(tick + self._ticks_for(legs), layer, bit, tick, legs))

    def _goal_in(self, layer: Layer, wave: Squares) -> int | None:
        goal, board = self._goal, layer.board
        if goal.map_id not in (None, board.map_id):
            return None
        return next((bit for bit in bits(wave) if goal.holds(board.spot(bit))), None)

    def _spread(self, layer: Layer, wave: Squares, tick: int) -> None:
        """Expand the route search: schedule every square that is one move on from the frontier squares in `wave`."""
        board, ahead = layer.board, 0
        for _, _, starts, offset in layer.steps:
            ahead |= (wave & starts) << offset if offset > 0 else (wave & starts) >> -offset
        ahead &= ~layer.reached
        if grass := ahead & layer.grass:
            self._schedule(tick + GRASS_TICKS, layer, grass)
        if unseen := ahead & board.unseen:
            self._schedule(tick + UNSEEN_TICKS, layer, unseen)
        if plain := ahead ^ grass ^ unseen:
            self._schedule(tick + STEP_TICKS, layer, plain)
        if wave & layer.busy:
            for sweep, cost in layer.leaps:
                if landed := shifted(wave & sweep.starts, sweep.offset) & ~layer.reached:
                    self._schedule(tick + cost, layer, landed)
            self._ask(layer, wave, tick)

    def _ask(self, layer: Layer, wave: Squares, tick: int) -> None:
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
        return ticks(sum(leg.move.frames for leg in legs) + sum(map(self._penalty, {leg.need for leg in legs})))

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
            end = there.board.bit(last.move.end.square)
            rival = there.arrivals.get(end)
            if not there.reached >> end & 1 and (rival is None or arrival.tick < rival.tick):
                there.arrivals[end] = arrival
                self._schedule(arrival.tick, there, 1 << end)

    def _penalty(self, need: Need | None) -> int:
        """Return the frames to add for a need that the player cannot meet."""
        if not need or not self._abilities.lack(need):
            return 0
        if not self._abilities.bars(need):
            return LONG_DETOUR_FRAMES
        rank = plot(self._graph.facts).rank_of(need.event, need.move, need.item, *need.badges)
        return LACKING_FRAMES + rank * RANK_FRAMES if need.can_be_met else SHUT_FRAMES

    def _layer(self, map_id: int, puzzle: Puzzle) -> Layer:
        if (layer := self._layers.get((map_id, puzzle))) is None:
            layer = self._layers[map_id, puzzle] = self._lay_out(map_id, puzzle)
        return layer

    def _lay_out(self, map_id: int, puzzle: Puzzle) -> Layer:
        """Make a map's layer, sorting its moves into those to sweep and those to ask the graph about."""
        graph = self._graph
        chart, board = graph.ground.chart(map_id), graph.ground.board(map_id)
        layer, warps = Layer(board, puzzle, 0 if graph.counts_steps else board.grass), board.squares(chart.warps)
        layer.leads_on = warps | board.squares([*chart.slides, *puzzle.boulders])
        plain = board.inside & ~(layer.leads_on | board.doubtful | board.squares(graph.special_squares(map_id)))
        beside_warps = board.beside(warps | board.doubtful)  # from there it asks even where no move is possible
        layer.alike = board.squares(graph.blocked_alike(map_id)) & ~beside_warps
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
        panels = board.squares([*chart.map.statues, *(chart.map.signs[:1] if chart.map.floors else ())])
        for direction, offset in board.offsets.items():
            layer.errands |= shifted(panels, -offset)
            layer.busy |= layer.asks[direction] | layer.errands
        return layer

    def _trace(self, layer: Layer, bit: int, tick: int, last: tuple[Leg, ...]) -> list[Leg]:
        """Return the route to a reached square, by walking back to the start. `last` is appended to it."""
        backwards = list(last[::-1])
        while tick or bit in layer.arrivals:
            arrival = layer.arrivals.get(bit)
            if arrival and arrival.tick == tick:
                backwards += arrival.legs[::-1]
                _, layer, bit, tick, _ = arrival
                continue
            heading = backwards[-1].move.direction if backwards else None
            sweep, tick = _swept_from(layer, bit, tick, heading)
            bit -= sweep.offset
            backwards += next(self._legs(self._moves(layer.board, bit, sweep.direction)[0], layer.puzzle))
        return backwards[::-1]


def _swept_from(layer: Layer, bit: int, tick: int, heading: Direction | None) -> tuple[Sweep, int]:
    """Return the sweep that reached a square, and the tick of the square before.

    Straight lines are preferred, because lag can cost a step at each corner.
    """
    options = [(sweep, before) for sweep in layer.steps if (before := _step_back(layer, sweep, bit, tick)) is not None]
    if not options:
        return next((sweep, tick - cost) for sweep, cost in layer.leaps if _began(layer, sweep, bit, tick - cost))
    straight_on = (option for option in options if option[0].direction == heading)
    return next(straight_on, None) or max(options, key=lambda option: _run_length(layer, option[0], bit, tick))


def _run_length(layer: Layer, sweep: Sweep, bit: int, tick: int) -> int:
    length = 0
    while (before := _step_back(layer, sweep, bit - length * sweep.offset, tick)) is not None:
        length, tick = length + 1, before
    return length


def _step_back(layer: Layer, sweep: Sweep, bit: int, tick: int) -> int | None:
    board = layer.board
    cost = GRASS_TICKS if layer.grass >> bit & 1 else UNSEEN_TICKS if board.unseen >> bit & 1 else STEP_TICKS
    return tick - cost if _began(layer, sweep, bit, tick - cost) else None


def _began(layer: Layer, sweep: Sweep, end: int, tick: int) -> bool:
    """Return whether the search's frontier at time `tick` held a square from which a move of `sweep` leads to `end`."""
    return bool((layer.waves.get(tick, 0) & sweep.starts) >> (end - sweep.offset) & 1)
