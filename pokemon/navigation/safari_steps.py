"""Warns before the Safari game's limited steps are spent, if an item that the story needs is still to be fetched."""

from autopilot.result import Stop
from pokemon.menus.refresh import refresh
from pokemon.navigation.goals import Goal, sides_of
from pokemon.navigation.legs import Route
from pokemon.navigation.navigator import Navigator
from pokemon.navigation.warnings import safari_steps
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.story.rules import story_tables

FEW_STEPS = 40  # with no more than this left, pacing warns that the game is ending


def check_safari_route(session: PokemonSession, route: Route) -> None:
    """Raise Stop, once a Safari game for each item, if this route leaves too few steps to reach a needed item."""
    if session.story.safari.steps is not None and (steps := safari_steps(session.facts, route)):
        _check_prizes(session, route[0].move.start, route[-1].move.end, steps)


def check_safari_pacing(session: PokemonSession, here: Place, steps: int) -> None:
    """Raise Stop, once, if pacing this many steps puts a needed item out of reach or the Safari game is nearly over."""
    safari = session.story.safari
    if safari.steps is None:
        return
    _check_prizes(session, here, here, steps)
    if safari.steps <= max(steps, FEW_STEPS) and "end" not in safari.warned:
        safari.warned.add("end")
        reason = f"The Safari game has {safari.steps} steps left, and looking for Pokémon uses them up."
        raise Stop("interrupted", f"{reason} Repeat the call to go on.", cause="safari_steps")


def _check_prizes(session: PokemonSession, here: Place, end: Place, steps: int) -> None:
    """Raise Stop if a needed item is within reach now, but would not be after walking `steps` to `end`."""
    story, navigator = session.story, Navigator(session.state)
    left, lost = story.safari.steps or 0, {}
    prizes = story_tables(session.facts).safari_prizes
    for event, (name, map_name, square, *_) in prizes.items() if session.state.hints else ():
        if name in story.safari.warned or story.happened(event):
            continue
        prize = Place(session.facts.map_named[map_name].id, *square)
        goal = Goal(name, sides_of(session.facts, prize).__contains__, map_id=prize.map_id)
        later = navigator.safari_steps_to(end, goal)
        if later is not None and steps + later > left >= (now := navigator.safari_steps_to(here, goal) or left + 1):
            lost[name] = now
    if lost and session.seen.bag is None:
        refresh(session, party=False, moves=False, card=False)
        lost = {name: lost[name] for event, (name, *_) in prizes.items() if name in lost and not story.happened(event)}
    if lost:
        story.safari.warned.update(lost)
        away = " and ".join(f"{name} is {distance} steps away" for name, distance in lost.items())
        reason = f"The Safari game has {left} steps left, and {away}. After this, too few would be left for that."
        advice = f'Fetch it first with talk_to who="{next(iter(lost))}", or repeat the call to go on.'
        raise Stop("interrupted", f"{reason} {advice}", cause="safari_steps")
