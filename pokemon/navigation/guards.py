"""Stops a journey short of what cannot be taken back: a hard battle with a worn party, or the S.S. Anne's sailing."""

from autopilot.result import Stop
from gen1.battle.fitness import is_worn
from pokemon.battle.readiness import stop_if_worn
from pokemon.menus.refresh import refresh
from pokemon.navigation.goals import Goal
from pokemon.navigation.planner import Route
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from pokemon.story.plot import plot
from pokemon.story.records import Showdown
from pokemon.story.rules import story_tables
from pokemon.world.chart import MapMove


def up_to_next_guard(session: PokemonSession, route: Route, goal: Goal) -> Route:
    """Return the part of the route before the next move that needs a check. If that is the first, check it now."""
    game_state, first = session.state, route[0].move
    for showdown in _started_by(game_state, first):
        _mind_showdown(session, showdown)
    if _leaves_ship(game_state, first):
        _mind_ship(session, goal)
    guarded = (
        n
        for n, leg in enumerate(route)
        if n and (_started_by(game_state, leg.move) or _leaves_ship(game_state, leg.move))
    )
    return route[: next(guarded, len(route))]


def mind_opponent(session: PokemonSession, spot: Place) -> None:
    """Raise Stop, once, before a worn party speaks to a leader or the like who stands on this square."""
    showdown = plot(session.facts).showdown_by_word.get(spot)
    if showdown and _is_pending(session.state, showdown):
        _mind_showdown(session, showdown)


def sails_the_ship(game_state: PokemonState, route: Route) -> bool:
    """Return whether the S.S. Anne would, or might, sail if this route were taken."""
    return any(_leaves_ship(game_state, leg.move) for leg in route)


def _started_by(game_state: PokemonState, move: MapMove) -> list[Showdown]:
    known = plot(game_state.facts)
    entered = known.showdown_by_entry.get(move.end.map_id) if move.end.map_id != move.start.map_id else None
    started = [entered] if entered else known.showdowns_by_step.get(move.end, ())
    return [each for each in started if _is_pending(game_state, each)]


def _is_pending(game_state: PokemonState, showdown: Showdown) -> bool:
    story, map_id = game_state.map_tracker.story, game_state.facts.map_named[showdown.map].id
    if showdown.until is None:  # the League: its members stay, and each one's door opens when they are beaten
        return not game_state.map_tracker.story.has_fought_here(map_id)
    if story.happened(showdown.until) or story.record.fact(showdown.key):
        return False
    return showdown.after is None or bool(story.happened(showdown.after))


def _mind_showdown(session: PokemonSession, showdown: Showdown) -> None:
    seen = session.seen
    is_unsure = showdown.until and (seen.badges is None or seen.bag is None)
    if is_unsure and session.adviser.policy.warn and (not seen.party or is_worn(session.facts, seen.party)):
        refresh(session, party=False, moves=False, bag=seen.bag is None, card=seen.badges is None)
    if _is_pending(session.state, showdown):
        stop_if_worn(session, showdown.opponent)


def _leaves_ship(game_state: PokemonState, move: MapMove) -> bool:
    maps, ship = game_state.facts.maps, story_tables(game_state.facts).ship
    is_gangway = maps[move.end.map_id].name == ship.dock and maps[move.start.map_id].name == ship.deck
    return is_gangway and game_state.map_tracker.story.happened(ship.event) is not False


def _mind_ship(session: PokemonSession, goal: Goal) -> None:
    """Stop every call but one that names the leaving, by asking for the city or the outdoors after a warning."""
    story, state, ship = session.story, session.navigation, story_tables(session.facts).ship
    if story.happened(ship.event) is None:
        refresh(session, party=False, moves=False, card=False)  # there is no PC on board, so the bag proves it
    if not story.happened(ship.event):
        return
    warned, state.warned_of_ship = state.warned_of_ship, True
    harbour = Place(session.facts.map_named[ship.harbour].id, 0, 0)
    if not (warned and goal.holds(harbour)):
        advice = f'To leave, call navigate_to with target_map_id="{ship.harbour}".'
        raise Stop("interrupted", f"{ship.warning} {advice}", cause="only_one")
