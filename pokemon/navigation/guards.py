"""Stops a journey before what cannot be undone: a hard battle with a worn party, or a ship's sailing for good."""

from autopilot.result import Stop
from pokemon.battle.party import is_worn
from pokemon.battle.readiness import stop_if_worn
from pokemon.menus.refresh import refresh
from pokemon.navigation.goals import Goal
from pokemon.navigation.legs import Route
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from pokemon.story.plot import plot
from pokemon.story.records import Showdown
from pokemon.story.rules import story_tables
from pokemon.world.chart import MapMove


def up_to_next_guard(session: PokemonSession, route: Route, goal: Goal) -> Route:
    """Return the part of the route before the next move that needs a check. If that is the first, check it now."""
    state, first = session.state, route[0].move
    for showdown in _started_by(state, first):
        _check_showdown(session, showdown)
    if _leaves_ship(state, first):
        _check_ship(session, goal)
    later = (n for n, leg in enumerate(route) if n and (_started_by(state, leg.move) or _leaves_ship(state, leg.move)))
    return route[: next(later, len(route))]


def check_opponent(session: PokemonSession, spot: Place) -> None:
    """Raise Stop, once, before a worn party speaks to a leader or the like who stands on this square."""
    showdown = plot(session.facts).showdown_by_word.get(spot)
    if showdown and _is_pending(session.state, showdown):
        _check_showdown(session, showdown)


def sails_the_ship(state: PokemonState, route: Route) -> bool:
    """Return whether the ship would, or might, sail for good if this route were taken."""
    return any(_leaves_ship(state, leg.move) for leg in route)


def _started_by(state: PokemonState, move: MapMove) -> list[Showdown]:
    """Return the hard story battles, not yet fought, that this move would start."""
    known = plot(state.facts)
    entered = known.showdown_by_entry.get(move.end.map_id) if move.end.map_id != move.start.map_id else None
    started = [entered] if entered else known.showdowns_by_step.get(move.end, ())
    return [each for each in started if _is_pending(state, each)]


def _is_pending(state: PokemonState, showdown: Showdown) -> bool:
    """Return whether this hard story battle is due and has not been fought yet."""
    story, map_id = state.map_tracker.story, state.facts.map_named[showdown.map].id
    if showdown.until is None:  # the League: its members stay, and each one's door opens when they are beaten
        return not story.has_fought_here(map_id)
    if story.happened(showdown.until) or story.record.fact(showdown.key):
        return False
    return showdown.after is None or bool(story.happened(showdown.after))


def _check_showdown(session: PokemonSession, showdown: Showdown) -> None:
    """Raise Stop, once, if the party is too worn for this battle. Menus are read first if it may be over already."""
    seen = session.seen
    is_unsure = showdown.until and (seen.badges is None or seen.bag is None)
    if is_unsure and session.adviser.policy.warn and (not seen.party or is_worn(session.facts, seen.party)):
        refresh(session, party=False, moves=False, bag=seen.bag is None, card=seen.badges is None)
    if _is_pending(session.state, showdown):
        stop_if_worn(session, showdown.opponent)


def _leaves_ship(state: PokemonState, move: MapMove) -> bool:
    """Return whether this move steps off the ship at a time when that may make it sail."""
    maps, ship = state.facts.maps, story_tables(state.facts).ship
    if not ship:
        return False
    is_gangway = maps[move.end.map_id].name == ship.dock and maps[move.start.map_id].name == ship.deck
    return is_gangway and state.map_tracker.story.happened(ship.event) is not False


def _check_ship(session: PokemonSession, goal: Goal) -> None:
    """Raise Stop before the ship sails, unless the agent has been warned and now asks for the town or the outdoors."""
    story, navigation, ship = session.story, session.navigation, story_tables(session.facts).ship
    assert ship
    if story.happened(ship.event) is None:
        refresh(session, party=False, moves=False, card=False)  # there is no PC on board, so the bag proves it
    if not story.happened(ship.event):
        return
    warned, navigation.warned_of_ship = navigation.warned_of_ship, True
    harbour = Place(session.facts.map_named[ship.harbour].id, 0, 0)
    if not (warned and goal.holds(harbour)):
        advice = f'To leave, call navigate_to with target_map_id="{ship.harbour}".'
        raise Stop("interrupted", f"{ship.warning} {advice}", cause="only_one")
