"""Explores a game with no pack: walks towards what is unseen, and tries the tiles that might be ground or doors."""

from collections import defaultdict
from collections.abc import Callable
from functools import reduce

import cv2
import numpy as np

from autopilot.disclosure import Observed
from autopilot.mapping.chart import Chart, Mask
from autopilot.mapping.ground import BITS, Surface
from autopilot.mapping.journey import Journey, cut_result
from autopilot.mapping.memory import SAME_DOOR_PIXELS
from autopilot.mapping.places import TILE, Spot
from autopilot.mapping.planner import Goal, Leg, Limits
from autopilot.mapping.traveller import Traveller
from autopilot.result import Result
from hal.frame import WIDTH
from vision.observation import STEPS, Direction

MAX_EXPLORE_FRAMES = 7200  # two minutes, after which the agent gets to choose again
MAX_RUNS_TO_GOAL = 24  # straight runs, after which a goal is struck off
SCREEN_FRAMES = 1800  # to find a way across one screen
FAR_SCREENS = 4  # how far one call explores in a direction
LOOKOUT_PIXELS = 8 * TILE  # from unseen ground: within half a screen
MAX_MAT_NODES = 6  # ground that is this rare in an area may be a doormat
EXPLORED = Observed("All that can be reached from here has been explored.")
NO_EXIT = Observed("No way out of this area was found.")

Wanted = Callable[[Chart], Mask]


def doorlike(chart: Chart) -> Mask:
    """Return the nodes that look like a door, and have not been tried."""
    return chart.has(Surface.DOOR) & curious(chart)


def lookouts(chart: Chart) -> Mask:
    """Return the ground from which more of a scrolling area would come into view, with no tile tried."""

    def around(nodes: Mask, pixels: int) -> Mask:
        side = 2 * (pixels // chart.lattice.pitch) + 1
        return cv2.dilate(nodes.astype(np.uint8), np.ones((side, side), np.uint8)).astype(np.bool_)

    unseen = ~around(~chart.has(Surface.UNSEEN), 2 * TILE)  # not the small holes under sprites
    near_unseen = around(unseen, 0 if chart.screen else LOOKOUT_PIXELS)
    return chart.has(Surface.GROUND) & near_unseen & ~around(chart.trodden, 2 * TILE) & ~chart.doorways


def curious(chart: Chart) -> Mask:
    """Return the nodes that are unseen, have untried tiles, or look like a door that has not been taken."""
    beside_doors = chart.near((door.spot for door in chart.doors), SAME_DOOR_PIXELS // 2)
    found = chart.has(Surface.PROMISING, Surface.UNTRIED) | chart.has(Surface.UNSEEN, Surface.DOOR) & ~beside_doors
    return found & ~chart.trodden & ~chart.doorways & ~chart.was_bumped()


def doubtful(chart: Chart) -> Mask:
    """Return the nodes that are worth a try once no `curious` one is left: doubtful tiles, and unwalked rare ground."""
    return (chart.has(Surface.DOUBTFUL) | _mats(chart) & ~chart.trodden) & ~chart.was_bumped()


def _mats(chart: Chart) -> Mask:
    rare = chart.has(Surface.GROUND, Surface.DOOR) & (chart.alike <= MAX_MAT_NODES)
    return rare & ~chart.near((door.spot for door in chart.doors), SAME_DOOR_PIXELS // 2)


def _pushes(chart: Chart) -> dict[Direction, Mask]:
    """Return, for each direction, the rare ground from which the wall on that side has not been pushed.

    The way out of a house is often a mat in front of what is a wall everywhere else.
    """
    mats, walls = _mats(chart), chart.has(Surface.WALL)
    untried = {direction: walls & ~chart.was_bumped(BITS[direction]) for direction in STEPS}
    return {way: mats & np.roll(untried[way], (-dy, -dx), (0, 1)) for way, (dx, dy) in STEPS.items()}


def pushable(chart: Chart) -> Mask:
    """Return the nodes from which one of `_pushes` is left to try."""
    return reduce(np.logical_or, _pushes(chart).values())


class Explorer:
    """The exploring of one call. It ends in the first area that the player has never been in."""

    def __init__(self, traveller: Traveller) -> None:
        self._traveller, self._memory = traveller, traveller.memory
        self._known_areas = set(self._memory.atlas.areas)
        self._give_up = traveller.session.now + MAX_EXPLORE_FRAMES
        self._tried: defaultdict[Wanted, list[Spot]] = defaultdict(list)  # each goal gets one try in a call
        self._start: Spot | None = None

    def explore(self) -> Result:
        """Explore this area, and then any other that the known doors lead to."""
        return self._roam(leaves=False) or Result("blocked", EXPLORED, cause="no_route")

    def leave(self) -> Result:
        """Go through the nearest known door to another area, or explore until one is found."""
        traveller, area = self._traveller, self._origin().area
        journey = Journey(traveller, lambda chart: None if chart.area == area else chart.inside, lambda _: 0)
        result = journey.run() or self._roam(leaves=True)
        if result and traveller.walker.locate().area != area:
            return Result()
        return Result("blocked", NO_EXIT, cause="no_route") if result is None else _out_of_time(result)

    def head(self, direction: Direction, *, far: bool) -> Result:
        """Go a screen in a direction, or if `far` several, round whatever lies between."""
        traveller, start, pixels = self._traveller, self._origin(), WIDTH * (FAR_SCREENS if far else 1)
        dx, dy = STEPS[direction]

        def far_enough(chart: Chart) -> Mask | None:
            gone = np.add.outer((chart.ys - start.y) * dy, (chart.xs - start.x) * dx)
            return gone >= min(pixels, gone[chart.inside].max()) if chart.area == start.area else None

        journey = Journey(traveller, far_enough, lambda here: -here.along(direction, start), margin=WIDTH)
        frames = min(self._give_up - traveller.session.now, SCREEN_FRAMES * pixels // WIDTH)
        result = journey.run(frames, retries_walls=False)
        if result is None:
            result = self._go_furthest(start, direction)
        if result.cause == "cut":
            return Result()
        if result.done and traveller.walker.locate().along(direction, start) < 2 * TILE:
            traveller.walker.refuse_if_level()
            return Result("blocked", Observed(f"No way was found that leads further {direction}."), cause="no_route")
        return result

    def _origin(self) -> Spot:
        """Return where the call began, though it may have been taken up again after some text."""
        here = self._traveller.walker.locate()
        self._start = self._start or here
        return self._start

    def _go_furthest(self, start: Spot, direction: Direction) -> Result:
        """Walk to the known ground that lies furthest in a direction."""
        traveller = self._traveller
        search = traveller.search(lambda _: None, Limits(known_only=True))
        search.search(here := traveller.walker.locate())
        best = max(search.reached(here.area), key=lambda spot: (spot.along(direction, start), -spot.distance(here)))
        return Journey(traveller, lambda chart: chart.near([best], 0), best.distance).run() or Result()

    def _roam(self, *, leaves: bool) -> Result | None:
        """Try what is nearest and unknown, again and again. Return None if nothing is left."""
        traveller, tracker = self._traveller, self._traveller.tracker
        here = traveller.walker.locate()
        self._known_areas.add(self._origin().area)
        while traveller.session.now < self._give_up:
            cuts = tracker.cuts
            if not self._try_next(here, leaves_area=not leaves):
                traveller.walker.refuse_if_level()
                return None
            here = traveller.walker.locate()
            if tracker.cuts != cuts and not traveller.takes_doors:
                return cut_result(here)
            if here.area not in self._known_areas or (leaves and here.area != self._origin().area):
                break
        return Result()

    def _try_next(self, here: Spot, *, leaves_area: bool) -> bool:
        """Walk to the most promising goal, or until it has ceased to be one. Say whether there was a goal."""
        traveller, tracker = self._traveller, self._traveller.tracker
        near, anywhere = Limits(), Limits(takes_doors=leaves_area)
        plans = [(doorlike, near), (lookouts, Limits(known_only=True)), (curious, near), (pushable, near)]
        plans += [(wanted, anywhere) for wanted in ((curious, pushable, doubtful) if leaves_area else (doubtful,))]
        for wanted, limits in plans:
            if (route := traveller.plan(here, self._untried(wanted), limits)) is not None:
                break
        else:
            return False
        traveller.change_goal()
        chosen, cuts = route[-1].end if route else here, tracker.cuts
        for _ in range(MAX_RUNS_TO_GOAL):
            if not route:
                break
            meant_to_cut = any(leg.door for leg in route)
            traveller.advance(here, route)
            here = traveller.walker.locate()
            if tracker.cuts != cuts and not meant_to_cut:
                self._tried[wanted].append(chosen)  # it lies behind a door
            if tracker.cuts != cuts or traveller.session.now >= self._give_up:
                return True
            route = traveller.plan(here, self._untried(wanted, chosen), limits)
        self._tried[wanted].append(chosen)
        if route == []:
            self._push_walls(here)
        return True

    def _untried(self, wanted: Wanted, only: Spot | None = None) -> Goal:
        """Return the goal of the `wanted` nodes that are free and have not been tried, or `only` of one of them."""

        def goal(chart: Chart) -> Mask:
            taken = [*(spot for spot, _ in self._memory.words()), *(spot for _, spot in self._memory.things())]
            found = wanted(chart) & ~chart.near(self._tried[wanted], 0) & ~chart.near(taken, TILE // 2)
            found &= ~chart.seams("up") & ~chart.seams("left")
            return found & chart.near([only], 0) if only else found

        return goal

    def _push_walls(self, here: Spot) -> None:
        """Push the walls around the goal on which the player stands, if it may be a mat."""
        traveller, chart = self._traveller, Chart(self._memory, self._memory.rules(), here.area)
        node, cuts = chart.lattice.snap(here), traveller.tracker.cuts
        for direction, starts in _pushes(chart).items():
            if starts[chart.index(here)] and traveller.tracker.here and traveller.tracker.cuts == cuts:
                traveller.advance(here, [Leg(direction, node.toward(direction, chart.lattice.pitch), Surface.WALL)])


def _out_of_time(result: Result) -> Result:
    """Return a search for an exit that ended without one as unfinished."""
    reason = Observed("No way out has been found yet. Repeat the call to go on.")
    return Result("timeout", reason, cause="out_of_time") if result.done else result
