"""Read a speech to its end, through any cut scene, and stop at a choice.

Pages are turned with B. Should a press arrive late, on a screen that the capture has not yet shown, B declines a
question where A would agree to it, and does nothing on the map where A would start the speech again.
"""

from autopilot.result import Result, Stop
from autopilot.resuming import resuming
from autopilot.session import LOOK_EVERY_FRAMES, TAP_FRAMES
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import (
    ANSWER_FRAMES,
    READY_FRAMES,
    START_TAP_FRAMES,
    answer,
    changes,
    likely_map,
    menu_state,
)
from pokemon.dialogue.redrawing import GARBLED_FRAMES, may_be_garbled, redraw
from pokemon.observation import Observation, ScreenName
from pokemon.session import PokemonSession

PROMPT_FRAMES = 6  # a ▼ that was just answered stays on screen briefly after the next text appears
LAST_PAGE_FRAMES = 20  # a last page has no ▼, and a question's box would have come by now
EMPTY_BOX_FRAMES = 90  # the same for an empty box, which is usually about to be filled
BLINK_FRAMES = 40  # longer than the ▼ stays off
MAX_STILL_FRAMES = 1500  # longer than any tune or evolution
MAX_IDLE_FRAMES = 3600  # of a cut scene in which nothing is said and the player stands
START_MENU_FRAMES = 36
NOT_MOVING_ON = "B does not move this screen on. See it with get_screenshot, or try pressing A."

# Information pages, which have no cursor.
PAGES = (
    ScreenName.SUMMARY, ScreenName.SUMMARY_MOVES, ScreenName.TRAINER_CARD, ScreenName.TOWN_MAP, ScreenName.POKEGEAR,
    ScreenName.RADIO,
)  # fmt: skip
# Menus whose cursor stays drawn during the speech that follows a choice.
_LINGERING = (
    ScreenName.VENDING,
    ScreenName.PRIZES,
    ScreenName.CHOICE,
    ScreenName.BLACKBOARD,
    ScreenName.CHANGE_BOX,
    ScreenName.ITEM_PC,
    ScreenName.POKEMON_PC,
)


def read_speech(session: PokemonSession, answered: Observation | None = None) -> Result:
    """Read through speeches and cut scenes until there is a choice to make, or the player is free to walk."""
    deadline = session.now + MAX_IDLE_FRAMES
    with resuming(session, "speech") as done:
        if done and read_on(session).screen == ScreenName.START_MENU:  # time ran out while `_is_free` had it open
            answer(session, Button.B)
        while read_on(session, answered).scene == "overworld":
            done.add("reached the map")
            if _is_free(session) or session.now >= deadline:
                break
            answered = None
            if session.seen.scene != "overworld" or (session.seen.player and session.seen.player.stride):
                deadline = session.now + MAX_IDLE_FRAMES
    return Result()


def read_on(session: PokemonSession, answered: Observation | None = None) -> Observation:
    """Turn pages until a choice, an information page or the map shows, and return that observation.

    `answered` is the menu that was just answered, whose cursor may still be drawn.
    """
    began_on, began_at = session.seen.screen, session.now
    evolving = None  # the text shown while B would cancel an evolution
    readable_at = session.now
    while not _is_bare_map(session):
        if not may_be_garbled(session):
            readable_at = session.now
        elif session.now - readable_at > GARBLED_FRAMES and not redraw(session):
            raise Stop("no_effect", NOT_MOVING_ON, cause="no_response")
        seen = session.seen
        if answered and seen.menu != answered.menu:
            answered = None
        if seen.screen == ScreenName.EVOLUTION and evolving is None:
            evolving = seen.dialogue
        if _stops_here(session, answered, began_on, began_at):
            break
        in_credits = session.story.in_ceremony and seen.scene == "transition"
        if min(session.screen.still_frames, session.now - began_at) > MAX_STILL_FRAMES * (1 + in_credits):
            raise Stop("no_effect", NOT_MOVING_ON, cause="no_response")
        if _is_unreadable_question(session):
            reason = "A question is waiting, and its choices cannot be read. See get_screenshot, and press buttons."
            raise Stop("interrupted", reason, cause="question")
        if seen.scene == "title":
            changes(session, Button.A)
        elif seen.scene in ("transition", "unknown") and (button := session.story.credits_button):
            session.tap(button)
            session.wait_until(lambda seen: seen.scene not in ("transition", "unknown"), EMPTY_BOX_FRAMES)
        elif in_credits and session.screen.still_frames >= EMPTY_BOX_FRAMES:  # their last picture waits for a press
            changes(session, Button.B, EMPTY_BOX_FRAMES)
        elif _awaits_press(session, answered) and (seen.prompt or not evolving or seen.dialogue != evolving):
            _turn_page(session)
        else:
            session.step(2 if session.screen.still_frames < PROMPT_FRAMES else LOOK_EVERY_FRAMES)
    return session.seen


def _is_bare_map(session: PokemonSession) -> bool:
    """Return whether the map shows with no box over it, for longer than it does between two menus."""
    if session.seen.scene != "overworld":
        return False
    return not session.wait_until(lambda seen: seen.scene != "overworld", READY_FRAMES - session.screen.still_frames)


def has_choice(seen: Observation, answered: Observation | None = None) -> bool:
    """Return whether a menu or a quantity box is waiting for an answer. `answered` was just answered."""
    if seen.screen == ScreenName.PC and seen.dialogue_lines:
        return False
    if answered and seen.screen in _LINGERING and seen.dialogue != answered.dialogue:
        return False
    return bool(seen.menu or seen.quantity) and not seen.prompt


def _stops_here(session: PokemonSession, answered: Observation | None, began_on: str | None, began_at: int) -> bool:
    """Return whether to stop advancing dialogue: a choice or a new information page has stood still long enough."""
    seen = session.seen
    if seen.screen in PAGES:
        return seen.screen != began_on and session.screen.still_frames >= READY_FRAMES
    if seen.screen == ScreenName.DEX and not seen.menu:  # a list that cannot be read, or whose cursor is yet to come
        return seen.screen != began_on and session.screen.still_frames >= BLINK_FRAMES
    if not has_choice(seen, answered) or (seen.scene == "battle" and session.adviser.field.is_lesson):
        return False
    if seen.screen in _LINGERING and seen.dialogue_lines:
        return min(session.screen.still_frames, session.now - began_at) >= BLINK_FRAMES
    return session.screen.still_frames >= READY_FRAMES


def _awaits_press(session: PokemonSession, answered: Observation | None) -> bool:
    """Return whether the text has stopped and needs a press to go on."""
    seen = session.seen
    if seen.scene in ("transition", "no_signal") or has_choice(seen, answered):
        return False
    if seen.prompt:
        return session.screen.still_frames >= PROMPT_FRAMES
    if _ends_in_question(seen):  # its box may be slow to come, and B would answer it unseen
        return session.screen.still_frames > EMPTY_BOX_FRAMES + LOOK_EVERY_FRAMES
    legible = seen.dialogue or seen.screen in (*PAGES, ScreenName.LEVEL_UP, ScreenName.DEX_ENTRY)
    return session.screen.still_frames >= (LAST_PAGE_FRAMES if legible else EMPTY_BOX_FRAMES)


def _ends_in_question(seen: Observation) -> bool:
    return not seen.prompt and (seen.dialogue or "").endswith(("?", "？"))


def _is_unreadable_question(session: PokemonSession) -> bool:
    """Return whether a cursor has stood under a question for a while, in a menu that could not be read."""
    seen = session.seen
    is_unread_menu = seen.scene == "menu" and not (seen.screen or seen.menu)
    return is_unread_menu and _ends_in_question(seen) and session.screen.still_frames >= EMPTY_BOX_FRAMES


def _turn_page(session: PokemonSession) -> None:
    """Press B to turn the page, and hold it while letters appear.

    A held button speeds the text up, and only a new press turns a page.
    """
    # Without a ▼ the game may be busy, and would take a held B as pressed whenever it next looked. In a battle,
    # some messages at full speed would be gone before they were whole.
    may_hold = session.seen.prompt and session.seen.scene == "dialogue"
    before = menu_state(session.seen)
    if may_hold:
        session.hold(Button.B)
        session.wait(TAP_FRAMES)
    else:
        session.tap(Button.B)
    if session.wait_until(lambda seen: menu_state(seen) != before, session.lag.frames + LAST_PAGE_FRAMES):
        while session.keypad.held and _is_typing(session):
            session.step()
    session.keypad.release()


def _is_typing(session: PokemonSession) -> bool:
    """Return whether letters are still appearing in the text box."""
    seen = session.seen
    timeout_frames = READY_FRAMES * 2 if seen.dialogue else EMPTY_BOX_FRAMES // 3
    return seen.scene == "dialogue" and not seen.prompt and session.screen.still_frames < timeout_frames


def _is_free(session: PokemonSession) -> bool:
    """Return whether the player has control, by opening and closing the start menu.

    A cut scene can look like the bare map for seconds on end, but it keeps that menu shut.
    """
    game_map = likely_map(session)
    if game_map and game_map.slope:
        return True
    if session.seen.scene != "overworld" or (session.seen.player and session.seen.player.stride):
        session.step()
        return False
    if not try_start_menu(session):
        return False
    answer(session, Button.B)
    return session.wait_until(lambda seen: seen.scene == "overworld", session.lag.frames + ANSWER_FRAMES)


def try_start_menu(session: PokemonSession) -> bool:
    """Press START once, and return whether the start menu opened."""
    session.tap(Button.START, START_TAP_FRAMES)
    if session.wait_until(lambda seen: seen.scene != "overworld", session.lag.frames + START_MENU_FRAMES):
        session.wait_until(lambda seen: seen.menu or seen.dialogue or seen.scene == "battle", START_MENU_FRAMES)
    return session.seen.screen == ScreenName.START_MENU
