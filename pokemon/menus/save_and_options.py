"""Save the game, and set its options."""

from autopilot.result import Result
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import answer
from pokemon.dialogue.speech import read_on
from pokemon.labels import find_label
from pokemon.language.messages import MessageKind
from pokemon.menus.choosing import back_to, close_menus, expect, open_from_start, pick, was_told
from pokemon.menus.cursor import current_menu, point_at
from pokemon.menus.quantity import ERRAND_FRAMES
from pokemon.observation import ScreenName
from pokemon.session import PokemonSession

_MAX_VALUES = 3
_OTHER_SAVE = Result(
    "blocked", "The cartridge holds another playthrough. To erase it, save with overwrite=true.", cause="other_save"
)


def save_game(session: PokemonSession, overwrite: bool = False) -> Result:
    """Save from the start menu. Another playthrough's save is erased only with `overwrite`."""
    saves = session.state.saves
    saves.require_permission()
    if saves.would_erase and not overwrite:
        return _OTHER_SAVE
    saves.erasing_is_known |= overwrite
    open_from_start(session, "SAVE", ScreenName.YES_NO)
    session.budget.allow(ERRAND_FRAMES)
    # The game's own second question covers a NEW GAME that was chosen before the server started.
    if pick(session, "YES").screen == ScreenName.YES_NO:
        may_overwrite = overwrite or was_told(session, MessageKind.OWN_SAVE)
        pick(session, "YES" if may_overwrite else "NO")
        if not may_overwrite:
            close_menus(session)
            return _OTHER_SAVE
    saves.note_saved()
    return close_menus(session)


def set_options(
    session: PokemonSession,
    text_speed: str | None = None,
    animations: bool | None = None,
    battle_style: str | None = None,
) -> Result:
    """Set the game's options, from the map or the main menu, and go back there. None leaves one as it is."""
    if at_main_menu := read_on(session).screen == ScreenName.MAIN_MENU:
        pick(session, "OPTION")
        expect(session, ScreenName.OPTIONS)
    elif session.seen.screen != ScreenName.OPTIONS:
        open_from_start(session, "OPTION", ScreenName.OPTIONS)
    wanted = text_speed, None if animations is None else "ON" if animations else "OFF", battle_style
    has_a_row_each = ":" in current_menu(session).options[0]
    for row, label in enumerate(wanted):
        if label and has_a_row_each:
            _turn_to(session, row, label)
        elif label and find_label(label, current_menu(session).options, session.facts) is not None:
            point_at(session, label)  # a game that lacks the option is left as it is
    settings = session.seen.settings
    back_to(session, ScreenName.MAIN_MENU) if at_main_menu else close_menus(session)
    return Result(details={"settings": list(settings)})


def _turn_to(session: PokemonSession, row: int, label: str) -> None:
    """Press Right until a row of the options shows `label`. This is how Yellow's options are set."""
    point_at(session, row)
    for _ in range(_MAX_VALUES):
        if find_label(label, session.seen.settings[row : row + 1], session.facts) is not None:
            return
        answer(session, Button.RIGHT)
