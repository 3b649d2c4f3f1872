"""What the agent can ask for, each turned into a goal and a journey."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from autopilot.battle.care import look_at_hp, needs_rest
from autopilot.dialogue.speech import read_on, read_speech
from autopilot.menus.choosing import pick
from autopilot.navigation.control import OnBattle, regain_control
from autopilot.navigation.errands import face, press_a
from autopilot.navigation.goals import Goal, on_map, on_square
from autopilot.navigation.grazing import grass_lap, pace
from autopilot.navigation.journey import Journey
from autopilot.navigation.smart import explore, find_grass, leave, nurse_spots
from autopilot.result import Result, Stop
from autopilot.resuming import abandon, resuming_from
from autopilot.session import Session
from autopilot.world.chart import Spot, chart
from autopilot.world.view import possible_spots
from gen1.facts import GameFacts, GameMap
from gen1.observation import STEPS, Direction
from hal.errors import BadInput

HEALING_FRAMES = 1200
MOST_REST_STOPS = 6  # on one journey

Target = Literal["exit", "explore", "transition", "grass", "heal"]


def navigate_to(
    session: Session,
    x: int | None = None,
    y: int | None = None,
    map_id: int | None = None,
    on_battle: OnBattle = "stop",
) -> Result:
    if (x is None) != (y is None) or (x is None and map_id is None):
        raise BadInput("Give target_map_id, or both target_x and target_y, or all three.")
    named = None if map_id is None else _map(session.facts, map_id)

    def goal(here: Spot) -> Goal:
        game_map = named or session.facts.maps[here.map_id]
        if x is None or y is None:
            return on_map(game_map.id, game_map.name)
        return replace(on_square(_square(game_map, x, y), game_map.name), any_twin=named is None)

    if named and x is not None and y is not None:
        _square(named, x, y)
    return travel(session, ("to", x, y, map_id), goal, on_battle)


def navigate_smart(
    session: Session,
    target: Target,
    direction: Direction | None = None,
    map_id: int | None = None,
    on_battle: OnBattle = "stop",
) -> Result:
    facts, request = session.facts, (target, direction, map_id)
    if map_id is not None:
        _map(facts, map_id)
    if target == "heal":
        return _heal(session, request, map_id, on_battle)
    if target == "explore":
        return travel(session, request, lambda here: explore(session.watcher, here, direction, map_id), on_battle)
    if target == "grass" and direction is None and map_id is None and (lap := grass_lap(session)):
        return pace(session, lap, on_battle)
    if target == "grass":
        return travel(session, request, lambda here: find_grass(session.watcher, here, direction, map_id), on_battle)
    if map_id is not None:
        return navigate_to(session, map_id=map_id, on_battle=on_battle)
    return travel(session, request, lambda here: leave(facts, here, direction, outdoors=target == "exit"), on_battle)


def approach(session: Session, x: int, y: int, facing: Direction | None = None) -> Result:
    """Walk next to a square of this map, or to the near side of its counter, and face it, from one side if given."""
    sides: dict[Spot, Direction] = {}

    def goal(here: Spot) -> Goal:
        target = _square(session.facts.maps[here.map_id], x, y)
        sides.update(_sides(session.facts, target, facing))
        return Goal(f"the side of {x},{y}", sides.__contains__, map_id=here.map_id, spot=target, any_twin=True)

    abandon(session, "journey")  # an earlier approach would fill in its own `sides`
    result = travel(session, ("approach", x, y), goal, "stop", minds_hp=False)
    return _turn(session, sides) if result.done else result


def travel(
    session: Session, request: object, goal: Callable[[Spot], Goal], on_battle: OnBattle, *, minds_hp: bool = True
) -> Result:
    begin = partial(Journey, session, goal, minds_hp=minds_hp, rest_stop=_RestStops(session, wanted=minds_hp).take)
    try:
        with resuming_from(session, ("journey", request), begin, outlasts_interruptions=True) as journey:
            result = journey.go(on_battle)
            if minds_hp and any(member.status == "PSN" for member in session.seen.party or ()):
                look_at_hp(session)
            return result
    except Stop as stop:
        return stop.result


class _RestStops:
    """The visits to a Pokémon Center that the battle policy asks for on one journey."""

    def __init__(self, session: Session, *, wanted: bool) -> None:
        self._session, self._left = session, MOST_REST_STOPS if wanted else 0

    def take(self, on_battle: OnBattle) -> bool:
        session = self._session
        if not self._left or not needs_rest(session, session.watcher.adviser.policy.center_below):
            return False
        result = _heal(session, "rest", None, "stop" if on_battle == "stop" else "run")
        if result.outcome in ("interrupted", "timeout") and result.cause != "obstacle":
            raise Stop.because_of(result)
        self._left = self._left - 1 if result.done else 0  # with none in reach, as in the League, it goes on
        return True


def _heal(session: Session, request: object, map_id: int | None, on_battle: OnBattle) -> Result:
    nurses = nurse_spots(session.watcher, map_id)
    sides = {spot: side for nurse in nurses for spot, side in _sides(session.facts, nurse, None).items()}
    goal = Goal("a Pokémon Center", sides.__contains__, any_twin=True)
    result = travel(session, request, lambda _: goal, on_battle, minds_hp=False)
    if not result.done or not (result := _turn(session, sides)).done:
        return result
    session.allow(HEALING_FRAMES)
    if not press_a(session) or not read_on(session).menu:
        return Result("no_effect", "The nurse did not answer. Repeat the call.", cause="no_response")
    pick(session, 0)
    return read_speech(session)


def _turn(session: Session, sides: dict[Spot, Direction]) -> Result:
    side = next((sides[spot] for spot in possible_spots(session.seen) if spot in sides), None)
    if side and face(session, side):
        return Result()
    regain_control(session, "stop")  # a turn on the spot can start a wild battle
    return Result("interrupted", "The player could not turn to face it. Repeat the call.", cause="no_response")


def _sides(facts: GameFacts, target: Spot, facing: Direction | None) -> dict[Spot, Direction]:
    """Where to stand to talk to this square, and which way to face."""
    there, sides = chart(facts, target.map_id), {}
    for side in [facing] if facing else STEPS:
        beside = target.toward(side, -1)
        sides[target.toward(side, -2) if there.tile(*beside.square) in there.tileset.counters else beside] = side
    return sides


def _map(facts: GameFacts, map_id: int) -> GameMap:
    if map_id not in facts.maps:
        raise BadInput(f"This game has no map {map_id}. get_wide_map gives the numbers of the maps nearby.")
    return facts.maps[map_id]


def _square(game_map: GameMap, x: int, y: int) -> Spot:
    if not (0 <= x < game_map.width and 0 <= y < game_map.height):
        raise BadInput(
            f"{x},{y} is outside {game_map.name}, where x runs from 0 to {game_map.width - 1} "
            f"and y from 0 to {game_map.height - 1}."
        )
    return Spot(game_map.id, x, y)
