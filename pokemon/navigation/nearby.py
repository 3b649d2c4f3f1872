"""Walks to a square of the present map over ground that has been seen. It is all the routing of basic assistance.

It shares the walking with `journey`, and none of the planning: it knows no door, switch, field move or story.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NoReturn

from autopilot.disclosure import Neutral, Observed
from autopilot.result import Result, Stop
from common.errors import BadInput
from pokemon.facts import Square
from pokemon.navigation.control import regain_control
from pokemon.navigation.errands import face
from pokemon.navigation.goals import Goal, on_square, sides_of
from pokemon.navigation.ground import KnownGround
from pokemon.navigation.journey import ENCOUNTER_FRAMES
from pokemon.navigation.legs import Leg
from pokemon.navigation.navigator import Navigator
from pokemon.navigation.route_follower import RouteFollower
from pokemon.navigation.straight import notice_scene
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from pokemon.world.chart import GROUND, MapMove, chart
from pokemon.world.plain_drawing import looks_like_floor
from pokemon.world.scenery import SURE_SQUARES
from pokemon.world.view import is_within, possible_spots, sprites, standing
from vision.observation import Direction

MAX_REPLANS = 40  # each follows a person's step into the way or a late turn, so a long walk has a few
LOST = Neutral("The player's position cannot be told from this view. Walk on with do_action.")
NO_WAY = Neutral("No way to walk there has been seen on this map.")


def walk_to(session: PokemonSession, x: int, y: int) -> Result:
    """Walk onto a square of this map. If it is a door, a hole or a spinner, that carries the player on."""
    _NearbyWalk(session, (x, y)).go(lambda target: on_square(target, ""))
    notice_scene(session)
    return Result()


def walk_up_to(session: PokemonSession, x: int, y: int, facing: Direction | None = None) -> Result:
    """Walk next to a square of this map, or to the near side of its counter, and face it, from one side if given."""
    sides = partial(sides_of, session.facts, facing=facing)
    try:
        here = _NearbyWalk(session, (x, y)).go(lambda target: Goal("", sides(target).__contains__))
        if not face(session, sides(Place(here.map_id, x, y))[here]):
            regain_control(session, "stop")  # a turn on the spot can start a wild battle
            return Result("interrupted", Neutral("The player could not turn to face it."), cause="no_response")
    except Stop as stop:
        return stop.result
    return Result()


class _ApparentGround(KnownGround):
    """The ground that has been on screen, as it looks: an invisible wall is floor until it has been walked into."""

    def __init__(self, state: PokemonState, here: Place) -> None:
        super().__init__(state.facts, state.map_tracker, here, seen_only=True)
        self._state = state

    def _amend(self, spot: Place, tile: int) -> int:
        return GROUND if looks_like_floor(self._state, spot) else super()._amend(spot, tile)


class _NearbyWalk:
    """One walk towards a square that has been on screen. Anything that takes the controls away ends it."""

    def __init__(self, session: PokemonSession, square: Square) -> None:
        regain_control(session, "stop")
        self._session, self._square = session, square
        self._maps = {spot.map_id for spot in possible_spots(session.seen)}  # several, where they look alike
        here = self._position()
        ground = _ApparentGround(self._session.state, here)
        if not (ground.chart(here.map_id).contains(*square) and ground.is_known(Place(here.map_id, *square))):
            raise BadInput(Neutral("That is not a square of this map that has been on screen."))
        navigator = Navigator(session.state)
        navigator.setbacks.closed.clear()
        navigator.set_out()
        self._follower, self._setbacks = RouteFollower(session, navigator), navigator.setbacks
        self._taken: set[Square] = set()  # by the people and things seen during this walk

    def go(self, goal_for: Callable[[Place], Goal]) -> Place:
        """Walk to the goal that is made from the target's place, and return the last place seen on this map.

        Raise Stop if the walk ends anywhere else.
        """
        session, messages = self._session, self._session.map_tracker.messages
        route: list[MapMove] = []
        for _ in range(MAX_REPLANS):
            here = self._position(route)
            if (goal := goal_for(Place(here.map_id, *self._square))).holds(here):
                return here
            route, puzzle = self._route(here, goal), session.map_tracker.scenery.puzzle
            entered_at = session.map_tracker.entered_at
            self._follower.advance([Leg(move, puzzle, puzzle) for move in route], goal)
            session.wait_until(lambda seen: not standing(seen), ENCOUNTER_FRAMES if self._may_meet_wild() else 0)
            regain_control(session, "stop")
            if session.map_tracker.messages != messages:
                raise Stop("interrupted", Neutral("Something was said on the way."), cause="cut_scene")
            if session.map_tracker.entered_at != entered_at:
                self._stop_if_fallen(route)
            if self._follower.crossed:
                return here
            if self._setbacks.failed:  # to try another way would be to feel through a maze for the agent
                self._stop_at(route[0].over)
        raise Stop("interrupted", Neutral("The walk keeps being held up."), cause="circling")

    def _stop_if_fallen(self, route: list[MapMove]) -> None:
        """Raise Stop if this route led over a hole that looks like floor, and remember the hole."""
        state = self._session.state
        for spot in (move.over for move in route):
            if looks_like_floor(state, spot) and chart(state.facts, spot.map_id).fires_underfoot(spot.square):
                state.map_tracker.memory.bumped(spot)
                raise Stop("interrupted", Observed(f"The floor gave way at {spot.x},{spot.y}."), cause="carried_away")

    def _stop_at(self, spot: Place) -> NoReturn:
        """Raise Stop for a square that cannot be entered, and remember it if it is an invisible wall."""
        if looks_like_floor(self._session.state, spot):
            self._session.map_tracker.memory.bumped(spot)
        raise Stop("blocked", Observed(f"Something at {spot.x},{spot.y} is in the way."), cause="obstacle")

    def _position(self, route: Collection[MapMove] = ()) -> Place:
        """Return the player's place. Raise Stop if it is unknown, or further from the last route than a stray step."""
        spots = possible_spots(self._session.seen)
        if len({spot.square for spot in spots}) != 1:
            raise Stop("interrupted", LOST, cause="lost")
        here = next((spot for spot in spots if spot.map_id in self._maps), None)
        passed = [spot.square for move in route for spot in (move.start, move.end)]
        if not here or (passed and not any(is_within(square, here.square, 1) for square in passed)):
            raise Stop("interrupted", Neutral("A step led somewhere else."), cause="carried_away")
        return here

    def _may_meet_wild(self) -> bool:
        """Return whether the last step may have started a wild battle, whose opening flashes look like the map."""
        move = self._follower.last_move
        return bool(move and chart(self._session.facts, move.end.map_id).may_be_wild(move.end.square))

    def _route(self, here: Place, goal: Goal) -> list[MapMove]:
        """Return the moves to make next: a whole route, or as far as someone who has to be waited for."""
        self._taken = {square for square in self._taken if not is_within(square, here.square, SURE_SQUARES)}
        self._taken |= sprites(self._session.seen, here).keys()
        ground, closed = _ApparentGround(self._session.state, here), {spot.square for spot in self._setbacks.closed}
        if route := _shortest(here, goal, lambda spot: self._moves(ground, spot, self._taken | closed)):
            return route
        if route := _shortest(here, goal, lambda spot: self._moves(ground, spot, closed)):
            return route[: max(1, next(n for n, move in enumerate(route) if move.over.square in self._taken))]
        if in_the_way := [spot for spot in self._setbacks.waits if spot in self._setbacks.closed]:
            self._stop_at(in_the_way[-1])
        raise Stop("blocked", NO_WAY, cause="no_route")

    def _moves(self, ground: KnownGround, start: Place, barred: Collection[Square]) -> Iterator[MapMove]:
        """Yield the steps and jumps onto seen, open ground. Only the target may be a square that carries one off."""
        there, opened = ground.chart(start.map_id), self._session.map_tracker.scenery.opened
        for move in there.moves(start):
            square = move.over.square
            if move.kind not in ("step", "jump", "door") or move.over.map_id != start.map_id:
                continue
            if not ground.is_known(move.over) or square in barred:
                continue
            if square in there.gates and not opened.get((start.map_id, there.gates[square])):
                continue
            slide = there.slides.get(square)
            if square in there.trapdoors and square != self._square and is_within(square, self._square, 1):
                yield move._replace(kind="step", end=move.over)  # it may be floor, and the place to speak from
            elif square in there.ice:
                *_, last = there.glide(move, lambda spot: spot.square in barred)
                yield from [move._replace(kind="slide", end=last.end)] if square == self._square else ()
            elif move.kind != "door" and not (slide and slide.kind in ("spinner", "hole")):
                yield move
            elif square == self._square:
                yield move._replace(kind="slide", end=Place(slide.to_map, slide.to_x, slide.to_y)) if slide else move


def _shortest(start: Place, goal: Goal, moves_from: Callable[[Place], Iterator[MapMove]]) -> list[MapMove]:
    """Return the fewest moves that reach the goal, or [] if none do. It is a breadth-first search."""
    routes: dict[Place, list[MapMove]] = {start: []}
    queue = deque([start])
    while queue:
        spot = queue.popleft()
        for move in moves_from(spot):
            ends_there = move.kind in ("step", "jump")
            if goal.holds(move.end) if ends_there else goal.crossing and goal.crossing(move):
                return [*routes[spot], move]
            if ends_there and move.end not in routes:
                routes[move.end] = [*routes[spot], move]
                queue.append(move.end)
    return []
