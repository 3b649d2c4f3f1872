"""Turns each kind of travel that the agent can ask for into a goal, and runs the journey to it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from autopilot.result import Result, Stop
from autopilot.resuming import resuming_from
from common.errors import BadInput
from pokemon.battle.care import look_at_hp
from pokemon.dialogue.speech import read_on, read_speech
from pokemon.facts import GameMap
from pokemon.menus.choosing import pick
from pokemon.menus.party import has_absent_member
from pokemon.navigation.control import OnBattle, regain_control
from pokemon.navigation.errands import face, press_a
from pokemon.navigation.goals import Goal, on_map, on_square, sides_of
from pokemon.navigation.grazing import grass_lap, pace
from pokemon.navigation.journey import Journey
from pokemon.navigation.resting import RestStops
from pokemon.navigation.shortcuts import Leave
from pokemon.navigation.smart import beside_nurse, explore, find_grass, nurse_sides
from pokemon.navigation.smart import leave as way_out
from pokemon.observation import Direction, Place
from pokemon.session import PokemonSession
from pokemon.story.map_names import find_map
from pokemon.story.rules import story_tables
from pokemon.world.view import possible_spots

HEALING_FRAMES = 1200
MAX_TURNS = 3  # tries to face a square, since a turn can start a wild battle

Target = Literal["exit", "explore", "transition", "grass", "heal"]


def navigate_to(
    session: PokemonSession,
    x: int | None = None,
    y: int | None = None,
    map_id: int | str | None = None,
    on_battle: OnBattle = "stop",
    pick_up: bool = False,
    leave: Leave = "free",
) -> Result:
    """Travel to a map, to a square of the present map, or to a square of a named map."""
    if (x is None) != (y is None) or (x is None and map_id is None):
        raise BadInput("Give target_map_id, or both target_x and target_y, or all three.")
    named = None if map_id is None else map_by_name(session, map_id)

    def goal(here: Place) -> Goal:
        game_map = named or session.facts.maps[here.map_id]
        if x is None or y is None:
            return replace(on_map(game_map.id, game_map.name), leave=leave)
        return replace(on_square(check_square(game_map, x, y), game_map.name), any_twin=named is None, leave=leave)

    def check() -> None:
        if session.seen.battle and (here := session.map_tracker.here):
            goal(here)  # or the battle would be fought first, for a square that is off the map

    if named and x is not None and y is not None:
        check_square(named, x, y)
    request = "to", x, y, named and named.id, pick_up, leave
    return travel(session, request, goal, on_battle, check=check, picks_up=pick_up, leave=leave)


def navigate_smart(
    session: PokemonSession,
    target: Target,
    direction: Direction | None = None,
    map_id: int | str | None = None,
    on_battle: OnBattle = "stop",
    leave: Leave = "free",
) -> Result:
    """Travel to a kind of place: an exit, unexplored ground, the next map, grass, or a nurse to be healed by."""
    facts, state = session.facts, session.state
    wanted = None if map_id is None else map_by_name(session, map_id).id
    request = target, direction, wanted, leave
    if target == "heal":
        return _heal(session, request, wanted, on_battle, leave)
    if target == "grass" and direction is None and wanted is None and (lap := grass_lap(session)):
        return pace(session, lap, on_battle)
    if target in ("explore", "grass"):
        find = explore if target == "explore" else find_grass
        taken: Leave = "none" if wanted is None else leave
        return travel(session, request, lambda at: replace(find(state, at, direction, wanted), leave=taken), on_battle)
    if wanted is not None:
        return navigate_to(session, map_id=wanted, on_battle=on_battle, leave=leave)
    return travel(session, request, lambda here: way_out(facts, here, direction, outdoors=target == "exit"), on_battle)


def approach(
    session: PokemonSession,
    x: int,
    y: int,
    facing: Direction | None = None,
    on_battle: OnBattle = "stop",
    is_wanted: Callable[[], bool] = lambda: True,
) -> Result:
    """Walk next to a square of this map, or to the near side of its counter, and face it, from one side if given."""

    def sides(map_id: int) -> dict[Place, Direction]:
        return sides_of(session.facts, check_square(session.facts.maps[map_id], x, y), facing)

    def goal(here: Place) -> Goal:
        target, beside = Place(here.map_id, x, y), sides(here.map_id)
        return Goal(
            f"the side of {x},{y}",
            beside.__contains__,
            map_id=here.map_id,
            spot=target,
            any_twin=True,
            is_wanted=is_wanted,
        )

    request = "approach", current_map_id(session), x, y, facing
    for _ in range(MAX_TURNS):
        result = travel(session, request, goal, on_battle, checks_hp=False, settles=False, checks_hp_after_battle=True)
        if not result.done or not is_wanted():
            break
        maps = {spot.map_id for spot in possible_spots(session.seen)}
        if (result := _turn(session, {at: side for each in maps for at, side in sides(each).items()}, on_battle)).done:
            break
    return result


def travel(
    session: PokemonSession,
    request: object,
    goal: Callable[[Place], Goal],
    on_battle: OnBattle,
    *,
    checks_hp: bool = True,
    settles: bool = True,
    leave: Leave = "none",
    check: Callable[[], None] = lambda: None,
    **options: bool,
) -> Result:
    """Run a journey to a goal, or resume the unfinished one that has the same `request`.

    `goal` makes the goal from the starting place. `leave` is the shortcuts allowed on side trips to a nurse. `check`
    may refuse a new journey. `Journey` describes the other options.
    """

    def heal(center: int, on_battle: OnBattle) -> Result:
        return _heal(session, "rest", center, on_battle, leave)

    def begin() -> Journey:
        check()
        rests = RestStops(session, leave, heal) if checks_hp else None
        return Journey(session, goal, checks_hp=checks_hp, settles=settles, rests=rests, **options)

    try:
        with resuming_from(session, ("journey", request), begin, outlasts_interruptions=True) as journey:
            result = journey.go(on_battle)
            if checks_hp and any(member.status == "PSN" for member in session.seen.party or ()):
                look_at_hp(session)
            return result
    except Stop as stop:
        if stop.result.done:  # the game has been won, which is not the same as having arrived
            raise
        return stop.result


def current_map_id(session: PokemonSession) -> int | None:
    """Return the id of the player's map, or of one that looks the same. None if it is unknown."""
    here = next(iter(possible_spots(session.seen)), session.map_tracker.here)
    return here.map_id if here else None


def map_by_name(session: PokemonSession, wanted: int | str) -> GameMap:
    """Return the map that a name or number means.

    A name such as "mart" keeps its meaning while a journey is resumed.
    """
    state = session.navigation
    unfinished = state.last_named if "journey" in session.state.unfinished.by_name else None
    if not unfinished or unfinished[0] != wanted or unfinished[1] not in session.facts.maps:
        state.last_named = unfinished = wanted, find_map(session.facts, wanted, current_map_id(session)).id
    return session.facts.maps[unfinished[1]]


def _heal(session: PokemonSession, request: object, map_id: int | None, on_battle: OnBattle, leave: Leave) -> Result:
    """Travel to a nurse, and have the party healed."""
    _wake_follower(session, on_battle)
    sides, goal = nurse_sides(session.facts, map_id), beside_nurse(session.facts, map_id, leave)
    result = travel(session, request, lambda _: goal, on_battle, checks_hp=False, settles=False)
    if not result.done or not (result := _turn(session, sides)).done:
        return result
    session.budget.allow(HEALING_FRAMES)
    if not press_a(session) or not read_on(session).menu:
        return Result("no_effect", "The nurse did not answer. Repeat the call.", cause="no_response")
    pick(session, 0)
    return read_speech(session)


def _wake_follower(session: PokemonSession, on_battle: OnBattle) -> None:
    """Step outside if the player's follower has been sung to sleep here, since the nurse heals nobody until then."""
    facts = session.facts
    maps = {facts.maps[spot.map_id].name for spot in possible_spots(session.seen)}
    may_be_asleep = facts.release.sprites.follower is not None and story_tables(facts).lullaby_map in maps
    if may_be_asleep and has_absent_member(session):
        left = travel(session, "wake", lambda at: way_out(facts, at, None, outdoors=True), on_battle, checks_hp=False)
        left.or_stop()


def _turn(session: PokemonSession, sides: dict[Place, Direction], on_battle: OnBattle = "stop") -> Result:
    """Face the way that `sides` gives for the player's square."""
    side = next((sides[spot] for spot in possible_spots(session.seen) if spot in sides), None)
    if side and face(session, side):
        return Result()
    regain_control(session, on_battle)  # a turn on the spot can start a wild battle
    return Result("interrupted", "The player could not turn to face it. Repeat the call.", cause="no_response")


def check_square(game_map: GameMap, x: int, y: int) -> Place:
    """Return the place at these coordinates, or raise BadInput if they are outside the map."""
    if not (0 <= x < game_map.width and 0 <= y < game_map.height):
        bounds = f"x runs from 0 to {game_map.width - 1} and y from 0 to {game_map.height - 1}"
        raise BadInput(f"{x},{y} is outside {game_map.name}, where {bounds}.")
    return Place(game_map.id, x, y)
