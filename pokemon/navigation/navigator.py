"""Keeps a route for as long as it holds, finds another when it does not, and says what is in the way."""

import math
from collections.abc import Callable, Container

from autopilot.result import Stop
from pokemon.menus.refresh import refresh
from pokemon.navigation.abilities import Abilities, AllAbilities, Need
from pokemon.navigation.goals import Goal
from pokemon.navigation.graph import Leg, MoveGraph
from pokemon.navigation.planner import Route, plan
from pokemon.navigation.shortcuts import shortcuts_for, without_hopes, worth_looking_up
from pokemon.navigation.unseen import anything_new, maps_in_reach, search_order, while_unsurprised
from pokemon.navigation.warnings import is_long_way_round, safari_steps, towns_on
from pokemon.navigation.wavefront import Wavefront
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from pokemon.story.rules import story_tables
from pokemon.world.hints import how_to_meet
from pokemon.world.puzzle import Puzzle

MAX_CIRCLES = 6
LONG_ROUTE_FRAMES = 4000  # worth opening every summary for, in the hope of a shortcut


class Navigator:
    """Its state is the game_state's, so every navigator of one game shares it."""

    def __init__(self, game_state: PokemonState, keep_alive: Callable[[], object] = lambda: None) -> None:
        """`keep_alive` is called now and then during an estimate, so that the screen can be watched meanwhile."""
        self._keep_alive = keep_alive
        self._game_state, self._map_tracker, self._state = game_state, game_state.map_tracker, game_state.navigation
        self.setbacks = self._state.setbacks

    def set_out(self) -> None:
        """Begin a new journey. Anything said since the last one stopped may mean that a way has opened."""
        if self._map_tracker.messages != self._state.messages:
            self._map_tracker.scenery.doubt_obstacles()
            self.setbacks.closed.clear()
        self.setbacks.failed.clear()
        self.setbacks.shortcuts.clear()
        self.setbacks.unsolved.clear()
        self._state.warned.clear()
        self.setbacks.forget_people()
        self._state.route, self._state.looked_at, self._state.met = [], set(), None
        self._state.dead_end = None
        self._state.replanned.clear()
        self._state.told.clear()
        self._map_tracker.look_again()

    def walked(self, legs: int) -> None:
        self._state.route = self._state.route[legs:]

    def likeliest(self, spots: list[Place]) -> Place:
        """Pick one on the route, or else the nearest to where the player was last seen."""
        on_route = (spot for leg in self._state.route for spot in (leg.move.start, leg.move.end) if spot in spots)
        last = self._map_tracker.here or spots[0]
        nearest = min(
            spots, key=lambda at: abs(at.x - last.x) + abs(at.y - last.y) if at.map_id == last.map_id else math.inf
        )
        return next(on_route, nearest)

    def route(self, session: PokemonSession, here: Place, goal: Goal) -> Route:
        """Raises Stop if there is none that the player can take."""
        old = self._remainder(here) if goal == self._state.goal else []
        old = [] if old and old[0].rough else old
        ways = self._ways(here, goal)
        fresh = [self._renew(ways, leg) for leg in old]
        means = Abilities(session.facts, session.seen)
        if old and all(new and _as_good(new, leg, means) for new, leg in zip(fresh, old, strict=True)):
            self._state.route = [leg for leg in fresh if leg]
        else:
            self._count_circles(here)
            met = (new.need for new in fresh if new and new.need and means.lack(new.need))
            self._state.met = next(met, self._state.met)
            self._state.goal, self._state.route = goal, []
            self._state.route = self._find(session, here, goal)
            self._warn(session, here, goal)
        self._map_tracker.planned = tuple(leg.move.over for leg in self._state.route)
        return while_unsurprised(ways, self._state.route) if self._game_state.seen_only else self._state.route

    def plain_steps(self, here: Place, goal: Goal) -> int | None:
        """How far it is on this map, if it takes nothing but steps."""
        ways, means = self._ways(here), Abilities(self._game_state.facts, self._game_state.seen)
        ways.maps = {here.map_id}
        route = Wavefront(ways, means, goal).search(here, self._puzzle(here), lambda: None)
        return None if route is None or any(leg.need or leg.move.kind != "step" for leg in route) else len(route)

    def estimate(self, here: Place, goal: Goal) -> Route | None:
        """Return a route to weigh and not to walk, with boulders at a rough cost. None if no route is open."""
        return self._rough_route(self._ways(here, goal), here, self._puzzle(here), goal)

    def estimate_after(self, route: Route, goal: Goal, maps: Container[int] | None = None) -> Route | None:
        """Estimate from where that route ends, with the dungeons as it leaves them, and only over `maps` if given."""
        start = route[-1].move.end
        ways = self._ways(start, goal)
        ways.maps = maps or ways.maps
        return self._rough_route(ways, start, route[-1].after, goal)

    def safari_steps_to(self, start: Place, goal: Goal) -> int | None:
        """Return the fewest steps to a goal within the Safari Zone."""
        facts, ways = self._game_state.facts, self._ways(start)
        ways.maps, ways.counts_steps = story_tables(facts).safari_maps, True
        route = self._rough_route(ways, start, self._puzzle(start), goal)
        return None if route is None else safari_steps(facts, route)

    def _rough_route(self, ways: MoveGraph, start: Place, puzzle: Puzzle, goal: Goal) -> Route | None:
        means = Abilities(self._game_state.facts, self._game_state.seen)
        ways.shortcuts = without_hopes(self._game_state.facts, self._map_tracker.story, ways.shortcuts)
        route = Wavefront(ways, means, goal).search(start, puzzle, self._keep_alive)
        return None if route is None or any(leg.need and means.lack(leg.need) for leg in route) else route

    def _warn(self, session: PokemonSession, here: Place, goal: Goal) -> None:
        """The route is kept, so that repeating the call takes it."""
        facts, state, left = session.facts, self._state, self._map_tracker.story.safari.steps
        if left is not None and safari_steps(facts, state.route) > left:
            ways = self._ways(here)
            ways.counts_steps = True
            shortest = plan(ways, Abilities(facts, session.seen), (here, self._puzzle(here)), goal, lambda: None)
            if shortest and not any(leg.need and Abilities(facts, session.seen).lack(leg.need) for leg in shortest):
                state.route = shortest
            if (steps := safari_steps(facts, state.route)) > left and "safari_steps" not in state.warned:
                state.warned.add("safari_steps")
                reason = f"It is {steps} steps to {goal.name}, and the Safari game has {left} left."
                raise Stop("interrupted", f"{reason} Repeat the call to set out anyway.", cause="safari_steps")
        if goal.map_id is not None and "long_way" not in state.warned and is_long_way_round(facts, state.route):
            state.warned.add("long_way")
            raise Stop("interrupted", self._long_way(session, here, goal), cause="long_way")

    def _long_way(self, session: PokemonSession, here: Place, goal: Goal) -> str:
        facts, route = session.facts, self._state.route
        keep_alive = session.keep_up if session.real_time else lambda: None
        search = Wavefront(self._ways(here), AllAbilities(facts, session.seen), goal)
        direct = search.search(here, self._puzzle(here), keep_alive) or []
        means = Abilities(facts, session.seen)
        closed = next((leg.need for leg in direct if leg.need and means.lack(leg.need)), None)
        why = f" On the short one, {self._where(closed, here)}{means.lack(closed)}." if closed else ""
        by = f", by {', '.join(towns)}" if (towns := towns_on(facts, route)) else ""
        return f"The way to {goal.name} is a long way round: {len(route)} steps{by}.{why} Repeat the call to take it."

    def _count_circles(self, here: Place) -> None:
        self._state.replanned[here] += self._state.planned_at != here
        self._state.planned_at = here
        if self._state.replanned[here] > MAX_CIRCLES:
            self._state.replanned.clear()
            raise Stop(
                "interrupted",
                "The walk keeps coming back to this square. Look at get_wide_map, or ask_human.",
                cause="circling",
            )

    def _puzzle(self, here: Place) -> Puzzle:
        puzzle = self._map_tracker.scenery.puzzle
        if self._game_state.seen.map_id is None and not self._game_state.facts.maps[here.map_id].floors:
            return puzzle.entering(self._game_state.facts, here.map_id)
        return puzzle

    def _ways(self, here: Place, goal: Goal | None = None) -> MoveGraph:
        facts = self._game_state.facts
        ways = MoveGraph(facts, self._map_tracker, self.setbacks, here, self._game_state.seen_only)
        if goal:
            means = Abilities(facts, self._game_state.seen)
            story, failed = self._map_tracker.story, self.setbacks.shortcuts
            ways.shortcuts = shortcuts_for(facts, story, means, goal.leave, failed, here)
        return ways

    def _remainder(self, here: Place) -> Route:
        state = here, self._puzzle(here)
        starts = (index for index, leg in enumerate(self._state.route) if (leg.move.start, leg.before) == state)
        return self._state.route[next(starts, len(self._state.route)) :]

    @staticmethod
    def _renew(ways: MoveGraph, leg: Leg) -> Leg | None:
        """The same leg as things stand now."""
        move = leg.move
        if move.kind in ("fly", "dig", "rope"):
            return leg if ways.shortcuts.offers(move) else None
        if leg.tests_dam:
            return leg if ways.may_be_dammed(leg.tests_dam) else None
        if leg.rough or move.kind in ("push", "statue", "lift"):
            return leg._replace(need=ways.failure(move) or leg.need)
        for plain in ways.chart(move.start.map_id).moves(move.start):
            if plain.direction == move.direction and (plain.kind == "mat") == (move.kind == "mat"):
                return (
                    Leg(plain, leg.before, leg.after)
                    if ways.is_plain(plain, leg.before)
                    else ways.leg(plain, leg.before)
                )
        return None

    def _find(self, session: PokemonSession, here: Place, goal: Goal) -> Route:
        self._check_ground(here, goal)
        if self._game_state.seen_only:
            route, obstacles = self._feel_for(session, here, goal)
        else:
            route, obstacles = self._open_route(session, here, goal, session.facts.maps)
        if not route:
            self._state.messages = self._map_tracker.messages
            causes = self._explain(here, obstacles)
            hint = next(filter(None, (how_to_meet(self._game_state, need) for need in self._lacking(obstacles))), None)
            advice = f": {causes}.{f' {hint}' if hint else ''}" if causes else f".{self._where_to_look(goal)}"
            raise Stop("blocked", f"There is no route to {goal.name}{advice}", cause="no_route")
        return route

    def _feel_for(self, session: PokemonSession, here: Place, goal: Goal) -> tuple[Route, list[Need]]:
        """Head for the goal over unknown ground if it may lie that way, and otherwise look around for a way."""
        maps = maps_in_reach(session.facts, self._map_tracker.memory, here)
        # Seeing more only takes ways away, so there is nothing new to find until another door has been taken.
        knowledge = len(maps), self._map_tracker.memory.warp_count, len(self._state.told)
        if not self._state.dead_end or self._state.dead_end[0] != knowledge:
            may_be_near = goal.map_id is None or goal.map_id in maps
            route, obstacles = self._open_route(session, here, goal, maps) if may_be_near else ([], [])
            if route:
                return route, []
            was_told, self._state.dead_end = self._state.dead_end, (knowledge, obstacles)
            if not was_told and goal.map_id is not None:
                causes = self._explain(here, obstacles)
                raise Stop(
                    "interrupted",
                    f"No way to {goal.name} has been seen{f': {causes}' if causes else ''}. "
                    "Repeat the call to search the unseen ground and the doors not yet tried.",
                    cause="route_unseen",
                )
        for scope in search_order(session.facts, here, goal, maps):
            may_enter = scope if scope == {here.map_id} else maps
            if route := self._open_route(session, here, anything_new(self._ways(here), scope), may_enter)[0]:
                return route, []
        return [], self._state.dead_end[1]

    def _open_route(
        self, session: PokemonSession, here: Place, goal: Goal, maps: Container[int]
    ) -> tuple[Route, list[Need]]:
        """A route that the player can take, or else what is in the way of the best one."""
        shortcut: Need | None = None
        keep_alive = session.keep_up if session.real_time else lambda: None
        route: Route = []
        may_differ = True
        while True:
            means, ways = Abilities(session.facts, session.seen, self._state.told), self._ways(here, goal)
            ways.maps = maps
            if may_differ:
                route = plan(ways, means, (here, self._puzzle(here)), goal, keep_alive) or []
            needs = [leg.need for leg in route if leg.need]
            obstacles = [need for need in needs if means.lack(need)]
            # What is remembered may be out of date, so it is looked up again before it is allowed to block the way.
            menus = {menu for need in needs for menu in means.sources(need, unknown_only=need not in obstacles[:1])}
            if menus := menus - self._state.looked_at:
                refresh(session, party=False, moves="moves" in menus, bag="bag" in menus, card="card" in menus)
                self._state.looked_at |= menus
                fresh = Abilities(session.facts, session.seen)
                may_differ = fresh.holdings != means.holdings and bool(obstacles or any(map(fresh.lack, needs)))
                may_differ |= self._ways(here, goal).shortcuts != ways.shortcuts
            elif menus := self._menus_for_shortcuts(here, goal, route, bool(obstacles)):
                refresh(session, party=False, moves="moves" in menus, bag="bag" in menus, card="card" in menus)
                self._state.looked_at |= menus
                may_differ = self._ways(here, goal).shortcuts != ways.shortcuts
            elif obstacles and not any(means.bars(need) for need in obstacles):
                shortcut = shortcut or obstacles[0]
                self._state.told.update(obstacles)
                may_differ = True
            elif route and not obstacles and shortcut:
                self._state.warned.add("long_way")
                advice = f"Deal with it, or repeat the call to go the long way round ({len(route)} steps)."
                raise Stop(
                    "interrupted",
                    f"On the short route, {self._where(shortcut, here)}{shortcut.obstacle}. {advice}",
                    cause="obstacle",
                )
            else:
                return [] if obstacles else route, obstacles

    def _menus_for_shortcuts(self, here: Place, goal: Goal, route: Route, is_barred: bool) -> set[str]:
        if not is_barred and sum(leg.move.frames for leg in route) < LONG_ROUTE_FRAMES:
            return set()
        facts = self._game_state.facts
        means = Abilities(facts, self._game_state.seen)
        needs = (
            need for need in worth_looking_up(facts, self._map_tracker.story, goal.leave, here) if not means.lack(need)
        )
        menus = {menu for need in needs for menu in means.sources(need, unknown_only=True)} - self._state.looked_at
        return menus & {"card"} or menus  # without the badge, the summaries need not be opened

    def _where_to_look(self, goal: Goal) -> str:
        """The map is advised only if it has something to show."""
        if not goal.spot:
            return " Nothing that the player could do would open one."
        if self._map_tracker.memory.known(goal.spot):
            return " get_wide_map shows the ground there."
        if self._map_tracker.here and self._map_tracker.here.map_id == goal.spot.map_id:
            return ' That square has not been seen. navigate_smart with "explore" shows more of this map.'
        return " That square has not been seen. Go to its map first, with navigate_to and target_map_id alone."

    def _check_ground(self, here: Place, goal: Goal) -> None:
        if goal.spot and goal.holds(goal.spot):
            there, square = self._ways(here).chart(goal.spot.map_id), goal.spot.square
            if there.tile(*square) not in there.ground and not there.is_water(square):
                raise Stop("blocked", f"Nobody can stand on {goal.name}.{self._where_to_look(goal)}", cause="no_route")

    def _explain(self, here: Place, obstacles: list[Need]) -> str:
        means = Abilities(self._game_state.facts, self._game_state.seen)
        causes = (f"{self._where(need, here)}{means.lack(need)}" for need in self._lacking(obstacles))
        return "; and by another way, ".join(causes)

    def _lacking(self, obstacles: list[Need]) -> list[Need]:
        means = Abilities(self._game_state.facts, self._game_state.seen)
        return list(dict.fromkeys(need for need in (self._state.met, *obstacles[:1]) if need and means.lack(need)))

    def _where(self, need: Need, here: Place) -> str:
        return "" if need.map_id == here.map_id else f"in {self._game_state.facts.maps[need.map_id].name}, "


def _as_good(new: Leg, old: Leg, means: Abilities) -> bool:
    """A door or a tree may have opened since, which changes only the kind of move."""
    passable = not (new.need and means.lack(new.need))
    return passable and new.move.end == old.move.end and new.move.frames <= old.move.frames
