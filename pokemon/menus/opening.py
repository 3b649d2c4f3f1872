"""Load the saved game from power-on or the title screen."""

from autopilot.result import Result
from autopilot.resuming import resuming
from hal.buttons import Button
from pokemon.dialogue.speech import read_on, read_speech
from pokemon.labels import find_label
from pokemon.menus.choosing import back_to, pick
from pokemon.menus.cursor import current_menu
from pokemon.observation import UNREADABLE_SCENES, ScreenName
from pokemon.session import PokemonSession

_BEFORE_THE_MENU = ("title", *UNREADABLE_SCENES)
_MAIN_MENUS = (ScreenName.MAIN_MENU, ScreenName.CONTINUE, ScreenName.OPTIONS)


def continue_game(session: PokemonSession) -> Result:
    """Choose CONTINUE at the main menu, confirm the save's summary card, and read on to the map."""
    with resuming(session, "continue") as done:
        if done and session.seen.screen != ScreenName.CONTINUE:
            return _arrive(session)
        if session.seen.scene not in _BEFORE_THE_MENU and session.seen.screen not in _MAIN_MENUS:
            return Result("no_effect", "The game is already in play.", cause="in_play")
        if read_on(session).screen == ScreenName.OPTIONS:
            back_to(session, ScreenName.MAIN_MENU)
        if session.seen.screen == ScreenName.MAIN_MENU:
            if find_label("CONTINUE", current_menu(session).options, session.facts) is None:
                return Result("blocked", 'There is no saved game. Begin one with choose("NEW GAME").', cause="no_save")
            pick(session, "CONTINUE")
        elif session.seen.screen != ScreenName.CONTINUE:
            return Result("no_effect", "The game is past its main menu.", cause="in_play")
        done.add("chosen")
        if session.seen.screen == ScreenName.CONTINUE:
            pick(session, "CONTINUE")
        return _arrive(session)


def _arrive(session: PokemonSession) -> Result:
    """Read on to the map, and report a return to the main menu, which a B button that is stuck down causes."""
    read_speech(session)
    if session.seen.screen in _MAIN_MENUS:
        reason = f"The game went back to its main menu.{session.keypad.wiring_advice(Button.A)}"
        return Result("no_effect", reason, cause="no_response")
    return Result()
