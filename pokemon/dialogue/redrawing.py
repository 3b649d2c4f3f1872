"""Has the game load its graphics again, after an emulator has overwritten them.

Crystal cancels each HBlank DMA just before its last block. About once in 600 times PyBoy has already finished, and the
same write then starts a 2 KB copy over the tiles that follow. The game plays on unharmed, but cannot be read until a
full-screen menu has been opened and closed.
"""

from autopilot.result import Stop
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import START_TAP_FRAMES, answer, changes
from pokemon.observation import Observation, ScreenName
from pokemon.session import PokemonSession
from vision.observation import UNREADABLE_SCENES

GARBLED_FRAMES = 900  # unreadable for longer than any wipe, flight or train ride
PAGE_FRAMES = 120  # for a page of unseen text
MAX_PAGES = 40
OPTION_FROM_LAST = 2  # in the start menu
MISSED_SPEECH = "The emulator spoilt the picture, which is now mended. A speech may have gone unread: repeat the call."


def may_be_garbled(session: PokemonSession) -> bool:
    """Return whether the screen is unreadable in the middle of play, on an emulator that can garble this game."""
    if session.seen.scene not in UNREADABLE_SCENES or not session.link.is_emulated:
        return False
    is_in_play = session.map_tracker.here is not None and not session.story.credits_button
    return is_in_play and session.facts.release.cancels_dma


def redraw(session: PokemonSession) -> bool:
    """Turn unseen pages until a menu can be opened and closed, and return whether the screen is readable again.

    Raise Stop after doing so on the map, where B may have declined a question.
    """
    for _ in range(MAX_PAGES if may_be_garbled(session) else 0):
        session.tap(Button.B)
        if session.wait_until(_is_readable, PAGE_FRAMES):
            return True
        session.tap(Button.START, START_TAP_FRAMES)
        if _shows(session, ScreenName.START_MENU):
            _visit_options(session)
            raise Stop("interrupted", MISSED_SPEECH, cause="unexpected_screen")
        if session.screen.still_frames >= PAGE_FRAMES and _visit_party_in_battle(session):
            return True
    return False


def _is_readable(seen: Observation) -> bool:
    return seen.scene not in UNREADABLE_SCENES


def _shows(session: PokemonSession, screen: ScreenName) -> bool:
    return session.wait_until(lambda seen: seen.screen == screen, PAGE_FRAMES)


def _visit_options(session: PokemonSession) -> None:
    """Open the options from the start menu, and go back to the map."""
    while not (menu := session.seen.menu) or menu.cursor != len(menu.options) - OPTION_FROM_LAST:
        if menu:
            answer(session, Button.DOWN)
        if not _shows(session, ScreenName.START_MENU):  # A on an unseen entry could be SAVE
            return
    answer(session, Button.A)
    _shows(session, ScreenName.OPTIONS)
    answer(session, Button.B)
    _shows(session, ScreenName.START_MENU)
    answer(session, Button.B)
    session.wait_until(lambda seen: seen.scene == "overworld", PAGE_FRAMES)


def _visit_party_in_battle(session: PokemonSession) -> bool:
    """Open and close the party list from an unseen battle menu, and return whether it was there."""
    for button in (Button.UP, Button.RIGHT, Button.A):
        changes(session, button)
    if not _shows(session, ScreenName.PARTY):
        return False
    answer(session, Button.B)
    return _shows(session, ScreenName.BATTLE_MENU)
