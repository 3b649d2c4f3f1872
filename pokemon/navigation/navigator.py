"""Plans routes, reuses them while they stay open, and explains what is in the way when there is none."""

from collections.abc import Callable, Container, Iterable

from autopilot.result import Stop
from pokemon.menus.refresh import refresh
from pokemon.navigation.abilities import Abilities, AllAbilities, Need
from pokemon.navigation.goals import Goal
from pokemon.navigation.graph import MoveGraph
from pokemon.navigation.legs import Leg, Route
from pokemon.navigation.planner import plan
from pokemon.navigation.shortcuts import only_visited, shortcuts_for, worth_looking_up
from pokemon.navigation.unseen import anything_new, maps_in_reach, search_order, up_to_unseen_obstacle
from pokemon.navigation.warnings import is_long_way_round, safari_steps, towns_on
from pokemon.navigation.wavefront import Wavefront
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from pokemon.story.rules import story_tables
from pokemon.world.hints import how_to_meet
from pokemon.world.puzzle import Puzzle
from pokemon.world.view import steps_apart

MAX_CIRCLES = 6  # replannings on one square before the journey stops
LONG_ROUTE_FRAMES = 4000  # worth opening every summary for, in the hope of a shortcut


class Navigator:
    """Plans routes for a game. It keeps its data in the game's state, so all navigators of one game share it."""

    def __init__(self, state: PokemonState, keep_alive: Callable[[], object] = lambda: None) -> None:
        """Make a navigator. Estimates call `keep_alive` now and then, so that the screen is still watched."""
        self._keep_alive = keep_alive
        self._game, self._map_tracker, self._state = state, state.map_tracker, state.navigation
        self.setbacks = self._state.setbacks

    @property
    def _abilities(self) -> Abilities:
        return Abilities(self._game.facts, self._game.seen)

    def set_out(self) -> None:
        """Forget the last journey's route and setbacks. Closed ways are tried again if any message has shown since."""
        if self._map_tracker.messages != self._state.messages:
            self._map_tracker.scenery.doubt_obstacles()
            self.setbacks.closed.clear()
        self.setbacks.failed.clear()
        self.setbacks.shortcuts.clear()
        self.setbacks.unsolved.clear()
        self._state.warned.clear()
        self.setbacks.forget_people()
        self._state.route, self._state.looked_at, self._state.met, self._state.dead_end = [], set(), None, None
        self._state.replanned.clear()
        self._state.told.clear()
        self._map_tracker.look_again()

    def walked(self, legs: int) -> None:
        """Drop this many legs from the start of the kept route."""
        self._state.route = self._state.route[legs:]

    def likeliest(self, spots: list[Place]) -> Place:
        """Return the likeliest of the player's possible places: one on the route, or the nearest to the last known."""
        on_route = (spot for leg in self._state.route for spot in (leg.move.start, leg.move.end) if spot in spots)
        last = self._map_tracker.here or spots[0]
        return next(on_route, min(spots, key=lambda at: steps_apart(at, last)))

    def route(self, session: PokemonSession, here: Place, goal: Goal) -> Route:
        """Return a route to the goal, reusing the kept one if it is still good. Raise Stop if none is open."""
        old = self._remainder(here) if goal == self._state.goal else []
        old = [] if old and old[0].rough else old
        graph = self._graph(here, goal)
        fresh = [self._renew(graph, leg) for leg in old]
        if old and all(new and self._is_as_good(new, leg) for new, leg in zip(fresh, old, strict=True)):
            self._state.route = [leg for leg in fresh if leg]
        else:
            self._count_circles(here)
            self._state.met = self._first_lacking(filter(None, fresh)) or self._state.met
            self._state.goal, self._state.route = goal, []
            self._state.route = self._find(session, here, goal)
            self._warn(session, here, goal)
        self._map_tracker.planned = tuple(leg.move.over for leg in self._state.route)
        return up_to_unseen_obstacle(graph.ground, self._state.route) if self._game.seen_only else self._state.route

    def plain_steps(self, here: Place, goal: Goal) -> int | None:
        """Return the number of steps to a goal on this map, or None if getting there takes more than steps."""
        graph = self._graph(here)
        graph.maps = {here.map_id}
        route = Wavefront(graph, self._abilities, goal).search(here, self._puzzle(here), lambda: None)
        return None if route is None or any(leg.need or leg.move.kind != "step" for leg in route) else len(route)

    def estimate(self, here: Place, goal: Goal) -> Route | None:
        """Return a route for comparing costs, with boulder puzzles only estimated. None if no route is open."""
        return self._rough_route(self._graph(here, goal), here, self._puzzle(here), goal)

    def estimate_after(self, route: Route, goal: Goal, maps: Container[int] | None = None) -> Route | None:
        """Return an estimate from the end of another route, with its puzzle state, and only over `maps` if given."""
        start = route[-1].move.end
        graph = self._graph(start, goal)
        graph.maps = maps or graph.maps
        return self._rough_route(graph, start, route[-1].after, goal)

    def safari_steps_to(self, start: Place, goal: Goal) -> int | None:
        """Return the fewest steps to a goal within the Safari Zone."""
        facts, graph = self._game.facts, self._graph(start)
        graph.maps, graph.counts_steps = story_tables(facts).safari_maps, True
        route = self._rough_route(graph, start, self._puzzle(start), goal)
        return None if route is None else safari_steps(facts, route)

    def _rough_route(self, graph: MoveGraph, start: Place, puzzle: Puzzle, goal: Goal) -> Route | None:
        graph.shortcuts = only_visited(self._game.facts, self._map_tracker.story, graph.shortcuts)
        route = Wavefront(graph, self._abilities, goal).search(start, puzzle, self._keep_alive)
        return None if route is None or self._first_lacking(route) else route

    def _warn(self, session: PokemonSession, here: Place, goal: Goal) -> None:
        """Raise Stop once if the route is a long way round or needs too many Safari steps. A repeated call takes it."""
        facts, state, left = session.facts, self._state, self._map_tracker.story.safari.steps
        if left is not None and safari_steps(facts, state.route) > left:
            graph = self._graph(here)
            graph.counts_steps = True
            shortest = plan(graph, self._abilities, (here, self._puzzle(here)), goal, lambda: None)
            if shortest and not self._first_lacking(shortest):
                state.route = shortest
            if (steps := safari_steps(facts, state.route)) > left and "safari_steps" not in state.warned:
                state.warned.add("safari_steps")
                reason = f"It is {steps} steps to {goal.name}, and the Safari game has {left} left."
                raise Stop("interrupted", f"{reason} Repeat the call to set out anyway.", cause="safari_steps")
        if goal.map_id is not None and "long_way" not in state.warned and is_long_way_round(facts, state.route):
            state.warned.add("long_way")
            raise Stop("interrupted", self._long_way(session, here, goal), cause="long_way")

    def _long_way(self, session: PokemonSession, here: Place, goal: Goal) -> str:
        """Return the warning that the route is a long way round, with what closes the short way."""
        facts, route = session.facts, self._state.route
        keep_alive = session.keep_up if session.real_time else lambda: None
        search = Wavefront(self._graph(here), AllAbilities(facts, session.seen), goal)
        direct = search.search(here, self._puzzle(here), keep_alive) or []
        closed = self._first_lacking(direct)
        why = f" On the short one, {self._where(closed, here)}{self._abilities.lack(closed)}." if closed else ""
        by = f", by {', '.join(towns)}" if (towns := towns_on(facts, route)) else ""
        return f"The way to {goal.name} is a long way round: {len(route)} steps{by}.{why} Repeat the call to take it."

    def _count_circles(self, here: Place) -> None:
        """Count a replanning on this square, and raise Stop if the walk keeps coming back to it."""
        self._state.replanned[here] += self._state.planned_at != here
        self._state.planned_at = here
        if self._state.replanned[here] > MAX_CIRCLES:
            self._state.replanned.clear()
            reason = "The walk keeps coming back to this square. Look at get_wide_map, or ask_human."
            raise Stop("interrupted", reason, cause="circling")

    def _puzzle(self, here: Place) -> Puzzle:
        puzzle = self._map_tracker.scenery.puzzle
        if self._game.seen.map_id is None and not self._game.facts.maps[here.map_id].panel:
            return puzzle.entering(self._game.facts, here.map_id)
        return puzzle

    def _graph(self, here: Place, goal: Goal | None = None) -> MoveGraph:
        facts = self._game.facts
        graph = MoveGraph(facts, self._map_tracker, self.setbacks, here, self._game.seen_only)
        if goal:
            failed = self.setbacks.shortcuts
            graph.shortcuts = shortcuts_for(facts, self._map_tracker, self._abilities, goal.leave, failed, here)
        return graph

    def _remainder(self, here: Place) -> Route:
        """Return the rest of the kept route from here. Empty if the player or the puzzle state is not on it."""
        state = here, self._puzzle(here)
        starts = (index for index, leg in enumerate(self._state.route) if (leg.move.start, leg.before) == state)
        return self._state.route[next(starts, len(self._state.route)) :]

    def _renew(self, graph: MoveGraph, leg: Leg) -> Leg | None:
        """Recheck one move of a planned route, and return it with its present cost and requirement.

        Return None if the move is no longer possible.
        """
        move = leg.move
        if move.kind in ("fly", "dig", "rope"):
            return leg if graph.shortcuts.offers(move) else None
        if leg.tests_dam:
            return leg if graph.may_be_dammed(leg.tests_dam) else None
        if (
            leg.rough
            or move.kind in ("push", "statue", "lift")
            or (move.kind == "open" and move.end.map_id != move.start.map_id)
        ):
            return leg._replace(need=self.setbacks.failure(move) or leg.need)
        for plain in graph.ground.chart(move.start.map_id).moves(move.start):
            if plain.direction == move.direction and (plain.kind == "mat") == (move.kind == "mat"):
                is_plain = graph.is_plain(plain, leg.before)
                if is_plain:
                    return Leg(plain, leg.before, leg.after)
                fresh = graph.leg(plain, leg.before)
                others = graph.other_ends(plain, fresh) if fresh and fresh.move.end != move.end else ()
                return next((other for other in others if other.move.end == move.end), fresh)
        return None

    def _find(self, session: PokemonSession, here: Place, goal: Goal) -> Route:
        """Search for a new route. If there is none, raise Stop with the obstacles and a hint."""
        self._check_ground(here, goal)
        if self._game.seen_only:
            route, obstacles = self._route_over_unseen(session, here, goal)
        else:
            route, obstacles = self._open_route(session, here, goal, session.facts.maps)
        if not route:
            self._state.messages = self._map_tracker.messages
            causes = self._explain(here, obstacles)
            hint = next(filter(None, (how_to_meet(self._game, need) for need in self._lacking(obstacles))), None)
            advice = f": {causes}.{f' {hint}' if hint else ''}" if causes else f".{self._where_to_look(goal)}"
            raise Stop("blocked", f"There is no route to {goal.name}{advice}", cause="no_route")
        return route

    def _route_over_unseen(self, session: PokemonSession, here: Place, goal: Goal) -> tuple[Route, list[Need]]:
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
                reason = f"No way to {goal.name} has been seen{f': {causes}' if causes else ''}."
                advice = "Repeat the call to search the unseen ground and the doors not yet tried."
                raise Stop("interrupted", f"{reason} {advice}", cause="route_unseen")
        for scope in search_order(session.facts, here, goal, maps):
            may_enter = scope if scope == {here.map_id} else maps
            if route := self._open_route(session, here, anything_new(self._graph(here).ground, scope), may_enter)[0]:
                return route, []
        return [], self._state.dead_end[1]

    def _open_route(
        self, session: PokemonSession, here: Place, goal: Goal, maps: Container[int]
    ) -> tuple[Route, list[Need]]:
        """Return a route that the player can take, or else the obstacles on the best one.

        It may open menus to check.
        """
        shortcut: Need | None = None
        keep_alive = session.keep_up if session.real_time else lambda: None
        route: Route = []
        may_differ = True
        while True:
            abilities, graph = Abilities(session.facts, session.seen, self._state.told), self._graph(here, goal)
            graph.maps = maps
            if may_differ:
                route = plan(graph, abilities, (here, self._puzzle(here)), goal, keep_alive) or []
            needs = [leg.need for leg in route if leg.need]
            obstacles = [need for need in needs if abilities.lack(need)]
            # What is remembered may be out of date, so it is looked up again before it is allowed to block the way.
            menus = {menu for need in needs for menu in abilities.sources(need, unknown_only=need not in obstacles[:1])}
            if menus := menus - self._state.looked_at:
                self._look_up(session, menus)
                fresh = self._abilities
                may_differ = fresh.holdings != abilities.holdings and bool(obstacles or any(map(fresh.lack, needs)))
                may_differ |= self._graph(here, goal).shortcuts != graph.shortcuts
            elif menus := self._menus_for_shortcuts(here, goal, route, bool(obstacles)):
                self._look_up(session, menus)
                may_differ = self._graph(here, goal).shortcuts != graph.shortcuts
            elif obstacles and not any(abilities.bars(need) for need in obstacles):
                shortcut = shortcut or obstacles[0]
                self._state.told.update(obstacles)
                may_differ = True
            elif route and not obstacles and shortcut:
                self._state.warned.add("long_way")
                advice = f"Deal with it, or repeat the call to go the long way round ({len(route)} steps)."
                reason = f"On the short route, {self._where(shortcut, here)}{shortcut.obstacle}. {advice}"
                raise Stop("interrupted", reason, cause="obstacle")
            else:
                return [] if obstacles else route, obstacles

    def _look_up(self, session: PokemonSession, menus: set[str]) -> None:
        refresh(session, party=False, moves="moves" in menus, bag="bag" in menus, card="card" in menus)
        self._state.looked_at |= menus

    def _menus_for_shortcuts(self, here: Place, goal: Goal, route: Route, is_barred: bool) -> set[str]:
        """Return the unread menus that may show Fly, Dig or a rope, if the route is long or closed."""
        if not is_barred and sum(leg.move.frames for leg in route) < LONG_ROUTE_FRAMES:
            return set()
        abilities = self._abilities
        hopes = worth_looking_up(self._game.facts, self._map_tracker, goal.leave, here)
        needs = (need for need in hopes if not abilities.lack(need))
        menus = {menu for need in needs for menu in abilities.sources(need, unknown_only=True)} - self._state.looked_at
        return menus & {"card"} or menus  # without the badge, the summaries need not be opened

    def _where_to_look(self, goal: Goal) -> str:
        """Return advice on how to learn more about a goal that cannot be reached."""
        if not goal.spot:
            return " Nothing that the player could do would open one."
        if self._map_tracker.memory.known(goal.spot):
            return " get_wide_map shows the ground there."
        if self._map_tracker.here and self._map_tracker.here.map_id == goal.spot.map_id:
            return ' That square has not been seen. navigate_smart with "explore" shows more of this map.'
        return " That square has not been seen. Go to its map first, with navigate_to and target_map_id alone."

    def _check_ground(self, here: Place, goal: Goal) -> None:
        """Raise Stop if the goal is a square that nobody can stand on."""
        if goal.spot and goal.holds(goal.spot):
            there, square = self._graph(here).ground.chart(goal.spot.map_id), goal.spot.square
            if there.tile(*square) not in there.ground and not there.is_water(square):
                raise Stop("blocked", f"Nobody can stand on {goal.name}.{self._where_to_look(goal)}", cause="no_route")

    def _explain(self, here: Place, obstacles: list[Need]) -> str:
        causes = (f"{self._where(need, here)}{self._abilities.lack(need)}" for need in self._lacking(obstacles))
        return "; and by another way, ".join(causes)

    def _lacking(self, obstacles: list[Need]) -> list[Need]:
        """Return the requirements that the player lacks, to explain why there is no route.

        They are the one that closed an earlier route, and the first of `obstacles`.
        """
        needs = dict.fromkeys((self._state.met, *obstacles[:1]))
        return [need for need in needs if need and self._abilities.lack(need)]

    def _where(self, need: Need, here: Place) -> str:
        return "" if need.map_id == here.map_id else f"in {self._game.facts.maps[need.map_id].name}, "

    def _first_lacking(self, legs: Iterable[Leg]) -> Need | None:
        """Return the first need on these legs that the player cannot meet."""
        return next((leg.need for leg in legs if leg.need and self._abilities.lack(leg.need)), None)

    def _is_as_good(self, new: Leg, old: Leg) -> bool:
        """Return whether a renewed leg is still open, ends at the same place and takes no longer."""
        return not self._first_lacking([new]) and new.move.end == old.move.end and new.move.frames <= old.move.frames
