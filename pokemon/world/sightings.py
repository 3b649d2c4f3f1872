"""Tells who and what has been seen on a map, and who is meant by a name."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from autopilot.result import Result, Stop
from common.errors import BadInput
from pokemon.facts import GameFacts
from pokemon.observation import Place
from pokemon.state import PokemonState
from pokemon.story.figures import BINS, PC, SIGN, Figure, called, figures
from pokemon.story.rules import story_tables
from pokemon.world.scenery import SURE_SQUARES
from pokemon.world.view import in_view, is_within, possible_spots, sprites

MAX_PLACES = 4  # a name that is found on more maps than this means one on this map
_ANYWHERE = ("nurse", "clerk", PC)  # common names for which the nearest one is meant


def home(figure: Figure) -> Place:
    """Return the place where a figure starts."""
    return Place(figure.map_id, *figure.square)


def place_name(facts: GameFacts, spot: Place) -> str:
    """Name a square for the agent, as in "ROUTE_2 13,54"."""
    return f"{facts.maps[spot.map_id].name} {spot.x},{spot.y}"


def is_there(state: PokemonState, figure: Figure) -> bool | None:
    """Return whether a figure is on its map now. None if the story may have removed it or not yet brought it."""
    sprite, spot, map_tracker = figure.sprite, home(figure), state.map_tracker
    if not sprite or not (sprite.toggled or figure.is_item_ball):
        return True
    is_actor = figure.name in story_tables(state.facts).scene_actors
    if sprite.hidden and is_actor and spot not in map_tracker.story.plot.brought_by:
        return False
    known = map_tracker.story.stands(spot)
    on_this_map = map_tracker.here is not None and map_tracker.here.map_id == figure.map_id
    shown = map_tracker.scenery.occupied.get(figure.square) if on_this_map and not sprite.wanders else None
    is_near = map_tracker.here is not None and is_within(map_tracker.here.square, figure.square, SURE_SQUARES)
    if shown is False and spot in map_tracker.story.plot.brought_by and not is_near:  # it may have come since
        return known
    if shown is False and sprite.kind == "trainer":  # he may have walked up to the player
        return False if known is False else None
    return known if shown is None else shown


def has_been_seen(state: PokemonState, figure: Figure) -> bool:
    """Return whether the player has seen this figure, and it is not known to have gone."""
    spot, there = home(figure), is_there(state, figure)
    # The screen counts too, because the memory records nothing while the position is in doubt.
    views = (at for at in possible_spots(state.seen)[:1] if at.map_id == figure.map_id)
    on_screen = [at for at in views if any(square == figure.square for _, _, square in in_view(at))]
    if there is False or not (on_screen or state.map_tracker.memory.known(spot)):
        return False
    if not figure.sprite or not (figure.sprite.toggled or figure.is_item_ball):
        return True
    in_sight = any(figure.square in sprites(state.seen, at) for at in on_screen)
    return in_sight or state.map_tracker.story.was_seen_standing(spot)


def listing(state: PokemonState, map_id: int) -> list[str]:
    """List the figures seen on a map, as in "trainer 3,6 5,7". Signs and boulders are left out."""
    squares: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for figure in figures(state.facts, map_id):
        if figure.name not in (SIGN, "boulder") and has_been_seen(state, figure):
            squares[figure.name]["{},{}".format(*figure.square)] = None
    if len(bins := list(squares.get(BINS, ()))) > 2:
        squares[BINS] = dict.fromkeys((bins[0], "to", bins[-1]))
    return [" ".join((name, *places)) for name, places in squares.items()]


def who_is_here(state: PokemonState) -> dict[str, object]:
    """Return the `here` field of a reply. If several maps look like this one, list only what is on all of them."""
    listings = [listing(state, map_id) for map_id in {spot.map_id for spot in possible_spots(state.seen)}]
    if (spots := possible_spots(state.seen)) and len(listings) > 1:
        names = [{f"{each.name} {each.square}" for each in figures(state.facts, spot.map_id)} for spot in spots]
        first = figures(state.facts, spots[0].map_id)
        apart = {each.name for each in first if any(f"{each.name} {each.square}" not in there for there in names)}
        listings = [[line for line in listing(state, spots[0].map_id) if not line.startswith(tuple(apart))]]
    return {"here": listings[0]} if listings and listings[0] else {}


def with_sightings(state: PokemonState, journey: Callable[[], Result], *, only_if_moved: bool = False) -> Result:
    """Run a journey, and add to its result who is at its end and which item balls it passed."""
    began_at, began_on = state.now, {spot.map_id for spot in possible_spots(state.seen)}
    try:
        result = journey()
    except Stop as stop:
        result = stop.result
    maps = {spot.map_id for spot in possible_spots(state.seen)}
    if not maps or (only_if_moved and maps & began_on):
        return result
    told = who_is_here(state) if result.outcome in ("done", "blocked") else {}
    seen = [spot for spot, frame in state.map_tracker.story.last_seen.items() if frame > began_at]
    passed = [
        place_name(state.facts, spot)
        for spot in seen
        for each in figures(state.facts, spot.map_id)
        if each.square == spot.square and each.is_item_ball and is_there(state, each)
        if not (told and spot.map_id in maps)
    ]
    return replace(result, details=result.details | told | ({"passed": passed} if passed else {}))


def meant_by(state: PokemonState, who: str, map_id: int, *, only_there: bool) -> list[Figure]:
    """Return the figures that go by a name, on this map or else elsewhere. Some may have gone.

    Raise BadInput if there are none.
    """
    facts = state.facts
    near = [
        each
        for each in figures(facts, map_id)
        if not state.seen_only or each.name in _ANYWHERE or has_been_seen(state, each)
    ]
    gone: list[Figure] = []
    for mistyped in (False, True):
        found = called(who, near, by_contents=state.hints, mistyped=mistyped)
        if any(is_there(state, each) is not False for each in found):
            return found
        gone = gone or found
        found = [] if only_there else _elsewhere(state, who, map_id, mistyped=mistyped)
        if any(is_there(state, each) is not False for each in found):
            return found
        if gone := gone or found:
            return gone
    seen = ", ".join(listing(state, map_id))
    where = f"has been seen in {facts.maps[map_id].name}"
    advice = f" These have: {seen}." if seen else ""
    next_step = 'navigate_smart with "explore" shows more.' if state.seen_only else "Give another map, or x and y."
    raise BadInput(f"Nobody and nothing called {who!r} {where}.{advice} {next_step}")


def _elsewhere(state: PokemonState, who: str, map_id: int, *, mistyped: bool) -> list[Figure]:
    """Return the figures of this name on other maps. Without hints, most must have been seen to be found."""
    everyone = [each for other in state.facts.maps if other != map_id for each in figures(state.facts, other)]
    found = called(who, everyone, by_contents=state.hints, mistyped=mistyped)
    if all(each.name in _ANYWHERE for each in found):
        return [each for each in found if not state.seen_only or has_been_seen(state, each)]
    if any(each.name == "rival" for each in found) or len({each.map_id for each in found}) <= MAX_PLACES:
        return [each for each in found if state.hints or has_been_seen(state, each)]
    return []
