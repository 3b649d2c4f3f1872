"""A* over squares, and over how the dungeon stands."""

import heapq
from collections.abc import Callable
from itertools import count

from autopilot.navigation.estimate import estimate
from autopilot.navigation.goals import Goal
from autopilot.navigation.means import Means
from autopilot.navigation.ways import Leg, Ways
from autopilot.world.chart import STEP_FRAMES, Move, Spot
from autopilot.world.puzzle import Puzzle

TURN_FRAMES = 3  # a corner is where lag can cost a step
# An impassable way costs more than any walk, so that it is chosen only to say what is in the way.
LACKING_FRAMES, SHUT_FRAMES = 1_000_000, 1_500_000
LONG_DETOUR_FRAMES = 200 * STEP_FRAMES  # rather than walk this much further, ask the agent to clear the way
MOST_STATES = 400_000
CHECK_EVERY_STATES = 4096

State = tuple[Spot, Puzzle]
Route = list[Leg]


def plan(ways: Ways, means: Means, start: State, goal: Goal, keep_alive: Callable[[], object]) -> Route | None:
    """The quickest route or, if none is open, one with as few obstacles as can be.

    Boulders multiply the states to search, so their pushes are worked out only if a route turns out to need them.
    """
    route = _search(ways, means, start, goal, keep_alive)
    needs = [leg.need for leg in route or () if leg.need]
    if not any(need.move == "STRENGTH" for need in needs) or any(means.bars(need) for need in needs):
        return route
    ways.pushing = True
    return _search(ways, means, start, goal, keep_alive)


def _search(ways: Ways, means: Means, start: State, goal: Goal, keep_alive: Callable[[], object]) -> Route | None:
    guess = estimate(ways.facts, goal.map_id, goal.spot).frames if goal.map_id is not None else lambda _: 0
    order = count(0, -1)  # the newest of equals first, which follows one straight line instead of all of them
    queue: list[tuple[int, int, int, State | None]] = [(0, 0, 0, start)]
    best: dict[State | None, int] = {start: 0}  # None is the far side of the goal's crossing
    came: dict[State | None, tuple[State, Move | tuple[Leg, ...]]] = {}

    def reach(state: State | None, frames: int, origin: State, how: Move | tuple[Leg, ...]) -> None:
        if frames < best.get(state, frames + 1):
            best[state], came[state] = frames, (origin, how)
            heapq.heappush(queue, (frames + (guess(state[0]) if state else 0), next(order), frames, state))

    for expanded in range(1, MOST_STATES):
        if not queue:
            break
        _, _, frames, state = heapq.heappop(queue)
        if expanded % CHECK_EVERY_STATES == 0:
            keep_alive()
        if frames > best[state]:
            continue
        if state is None or goal.holds(state[0]):
            return _route(came, state)
        spot, puzzle = state
        last = came[state][1] if state in came else None
        heading = last.direction if isinstance(last, Move) else None
        chart = ways.chart(spot.map_id)
        options = list(ways.errands(spot, puzzle)) if chart.map.statues or chart.map.floors else []
        for move in chart.moves(spot):
            if ways.is_plain(move, puzzle):
                turn = 0 if heading in (move.direction, None) else TURN_FRAMES
                reach((move.end, puzzle), frames + move.frames + turn, state, move)
            else:
                options += ways.options(move, puzzle)
        for legs in options:
            end = legs[-1]
            crosses = goal.crossing is not None and goal.crossing(end.move)
            if end.untried and not crosses:
                continue
            more = _frames(legs, means)
            if more < LACKING_FRAMES or not ways.pushing:
                reach(None if crosses else (end.move.end, end.after), frames + more, state, legs)
    return None


def _frames(legs: tuple[Leg, ...], means: Means) -> int:
    frames = sum(leg.move.frames for leg in legs)
    for need in {leg.need for leg in legs if leg.need and means.lack(leg.need)}:
        if not means.bars(need):
            frames += LONG_DETOUR_FRAMES
        else:
            frames += LACKING_FRAMES if need.move or need.item or need.badges or need.liftable else SHUT_FRAMES
    return frames


def _route(came: dict[State | None, tuple[State, Move | tuple[Leg, ...]]], end: State | None) -> Route:
    backwards: Route = []
    while end in came:
        end, how = came[end]
        backwards += [Leg(how, end[1], end[1])] if isinstance(how, Move) else how[::-1]
    return backwards[::-1]
