"""The last word on an action: the map is whole again, and what went wrong on the side is not called done."""

from collections.abc import Callable
from contextlib import suppress

from autopilot.result import Result, Stop
from pokemon.dialogue.confirmed_presses import likely_map
from pokemon.dialogue.speech import read_speech
from pokemon.observation import BAG_KINDS
from pokemon.session import PokemonSession
from pokemon.world.scenery import SPRITES_DRAWN_FRAMES
from pokemon.world.view import standing

BAG_FULL = (
    f"The bag is full: it holds {BAG_KINDS} kinds of item, so this one was not taken. "
    "Use up one kind, or sell, toss or deposit it with manage_item, and then ask again."
)


def brought_to_rest(session: PokemonSession, action: Callable[[], Result]) -> Result:
    try:
        result = action()
    except Stop as stop:
        result = stop.result
    if result.outcome != "timeout":
        with suppress(Stop):  # the action has its result
            safari = session.story.safari
            if safari.inside and safari.steps is None and standing(session.seen):
                read_speech(session)  # which opens the start menu, where the steps are shown
            await_sprites(session)
    return (safari_over(session) if result.outcome in ("done", "no_effect") else None) or result


def await_sprites(session: PokemonSession) -> None:
    """After a door or a menu, the game draws people a little later than the map."""
    game_map = likely_map(session)
    if game_map and not (game_map.slope and not session.keypad.held):
        session.budget.allow(SPRITES_DRAWN_FRAMES + 1)
        session.wait_until(
            lambda seen: seen.scene != "overworld" or session.screen.map_frames >= SPRITES_DRAWN_FRAMES,
            SPRITES_DRAWN_FRAMES,
        )


def safari_over(session: PokemonSession) -> Result | None:
    """It is told once."""
    safari = session.story.safari
    what, safari.ran_out = safari.ran_out, None
    if not what:
        return None
    reason = f"The Safari game is over: its {what} ran out. Going in again from the gate costs a new fee."
    return Result("interrupted", reason, cause="safari_over")


def unless_refused(session: PokemonSession, result: Result) -> Result:
    """For a speech in which something may have been offered."""
    bag = session.seen.bag
    has_room = bag is not None and len(bag) < BAG_KINDS
    if result.done and session.story.gift_refused and not has_room:
        return Result("blocked", BAG_FULL, result.details, cause="bag_full")
    return result
