"""After an action, wait for sprites, and report a full bag or the end of a Safari game."""

from collections.abc import Callable
from contextlib import suppress

from autopilot.result import Result, Stop
from pokemon.dialogue.confirmed_presses import likely_map
from pokemon.dialogue.speech import read_speech
from pokemon.facts import GameFacts
from pokemon.menus.pockets import bag_is_full, has_room_in_every_pocket
from pokemon.session import PokemonSession
from pokemon.world.scenery import SPRITES_DRAWN_FRAMES
from pokemon.world.view import standing


def run_and_settle(session: PokemonSession, action: Callable[[], Result]) -> Result:
    """Run an action, wait for the map's sprites, and return its result or the end of a Safari game."""
    try:
        result = action()
    except Stop as stop:
        result = stop.result
    if result.outcome != "timeout":
        with suppress(Stop):  # a failure here must not replace the action's result
            safari = session.story.safari
            if safari.inside and safari.steps is None and standing(session.seen):
                read_speech(session)  # which opens the start menu, where the steps are shown
            await_sprites(session)
    return (safari_over(session) if result.outcome in ("done", "no_effect") else None) or result


def await_sprites(session: PokemonSession) -> None:
    """Wait until people have been drawn: after a door or a menu they appear a little later than the map."""
    game_map = likely_map(session)
    if game_map and not (game_map.slope and not session.keypad.held):
        session.budget.allow(SPRITES_DRAWN_FRAMES + 1)
        session.wait_until(
            lambda seen: seen.scene != "overworld" or session.screen.map_frames >= SPRITES_DRAWN_FRAMES,
            SPRITES_DRAWN_FRAMES,
        )


def safari_over(session: PokemonSession) -> Result | None:
    """Return an interruption if the Safari game has just run out of steps or balls. It is reported once."""
    safari = session.story.safari
    what, safari.ran_out = safari.ran_out, None
    if not what:
        return None
    reason = f"The Safari game is over: its {what} ran out. Going in again from the gate costs a new fee."
    return Result("interrupted", reason, cause="safari_over")


def check_gift_taken(session: PokemonSession, result: Result) -> Result:
    """Return the result, or a `bag_full` refusal if the speech offered an item that did not fit in the bag."""
    bag = session.seen.bag
    has_room = bag is not None and has_room_in_every_pocket(bag, session.facts)
    if result.done and session.story.gift_refused and not has_room:
        return Result("blocked", not_taken(session.facts), result.details, cause="bag_full")
    return result


def not_taken(facts: GameFacts) -> str:
    """Tell the agent that an item did not fit in the bag, and how to make room."""
    advice = "Use up one kind, or sell, toss or deposit it with manage_item, and then ask again."
    return f"{bag_is_full(facts)}, so this one was not taken. {advice}"
