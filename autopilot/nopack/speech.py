"""Reads a speech to its end in a game with no pack, and stops at a choice.

Pages are turned with A, the one button that every game takes. It would also answer a question, so it is pressed only on
a page that has stood still, and never while a cursor answers the pad. The frame counts were chosen by trial.
"""

from collections import Counter, deque

from autopilot.disclosure import Observed
from autopilot.nopack.cursor import MOVE_FRAMES, READY_FRAMES, find_cursor
from autopilot.nopack.observation import NoPackObservation
from autopilot.nopack.session import NoPackSession
from autopilot.nopack.timing import PAGE_FRAMES
from autopilot.result import Result
from autopilot.timing.rules import ANSWER_FRAMES
from hal.buttons import Button
from vision.layout.menus import Choices, possible_options
from vision.text.lines import UNKNOWN, Line

QUESTION_FRAMES = 90  # for the choices to come after a question
QUIET_FRAMES = 150  # with no text and nothing new, after which a speech is over. An item's fanfare is shorter
MAX_SILENT_FRAMES = 480  # of a cut scene that moves on with nothing said
MAX_TUNE_FRAMES = 600  # for which a game may ignore the pad under a page
MAX_SHOWINGS = 4  # of the same two pages in a row, before the speech counts as going round
UNREAD_CHOICES = "A question seems to be waiting, but no cursor was found. See get_screenshot, and press buttons."
ASKS_FOR_A_VALUE = "The game asks for a value, which up and down change. Set it, and press A."
NO_TEXT = "No text box is open. Use press_button if the screen waits for a press."


def read_speech(session: NoPackSession, answered: Choices | None = None) -> Result:
    """Turn pages until there is a choice to make, or no more text comes. `answered` is a menu that may linger."""
    showings = Counter[tuple[str | None, str | None]]()
    last_page, has_read = None, bool(answered or session.seen.dialogue or session.seen.menu)
    standing = session.seen.lines
    while _await_page(session, answered):
        seen, has_read = session.seen, True
        if choices := _open_choices(session, answered):
            return Result(details={} if session.seen.menu else {"menu": _told(choices)})
        if _has_new_options(session.seen, standing):
            return Result("interrupted", Observed(UNREAD_CHOICES), cause="question")
        if _asks_for_a_value(session):
            return Result("interrupted", Observed(ASKS_FOR_A_VALUE), cause="question")
        if _page(session.seen) != _page(seen):
            continue
        showings[last_page, seen.dialogue] += 1
        if showings[last_page, seen.dialogue] >= MAX_SHOWINGS:
            return Result("interrupted", Observed("The same pages keep coming round."), cause="unexpected_screen")
        if not _turn_page(session):
            session.state.writing.layouts.dismiss_dialogue()
            session.step()
            if seen.layout.typed or (last_page is None and not answered):
                reason = Observed("Neither A nor B moves this text on.")
                return Result("no_effect", reason, cause="no_response")
            break  # the speech has ended on a screen that has a notice
        last_page, standing = seen.dialogue, seen.lines
    return Result() if has_read else Result("no_effect", Observed(NO_TEXT), cause="no_text")


def _page(seen: NoPackObservation) -> object:
    """Return what changes when a page does: not its reading, which may improve, nor a blinking prompt."""
    choices = seen.layout.choices
    glyphs = [glyph.box for row in seen.layout.dialogue for glyph in row.glyphs]
    return glyphs, choices and [option.box for option in choices.options], seen.layout.unread and seen.changes


def _await_page(session: NoPackSession, answered: Choices | None) -> bool:
    """Wait until a page or a menu has stood still. Return False once the game has gone quiet with neither."""
    pages, since, began = deque([_page(session.seen)], maxlen=2), session.now, session.now
    while True:
        seen, still_frames = session.seen, session.state.now - since
        if seen.dialogue or seen.menu:
            is_lingering = seen.layout.choices == answered and session.now - began < session.lag.frames + ANSWER_FRAMES
            if still_frames >= _rest_frames(seen) and not (answered and is_lingering):
                return True
        elif still_frames >= (QUIET_FRAMES if _is_quiet(session) else MAX_SILENT_FRAMES):
            session.await_signal()
            return False
        if (page := _page(session.step())) not in pages:  # what only blinks is no new page
            pages.append(page)
            since = session.state.now


def _is_quiet(session: NoPackSession) -> bool:
    """Say whether nothing new has shown for a while, on a screen that is not blank."""
    return session.seen.scene != "transition" and session.screen.still_frames >= QUIET_FRAMES


def _rest_frames(seen: NoPackObservation) -> int:
    """Return how long a page must stand still to be whole, and to have shown any choices that go with it."""
    if seen.menu:
        return 2 * READY_FRAMES
    may_ask = (seen.dialogue or "").endswith(("?", UNKNOWN))
    return QUESTION_FRAMES if may_ask and not seen.prompt else PAGE_FRAMES


def _open_choices(session: NoPackSession, answered: Choices | None) -> Choices | None:
    """Return the menu that waits for an answer, if there is one. A doubtful one is tested by moving its cursor."""
    layout = session.seen.layout
    if choices := layout.choices:
        # A menu may stay drawn, with its cursor, under the speech that follows it.
        may_be_stale = layout.dialogue and ((layout.spoke_last and layout.typed) or choices == answered)
        if choices.is_sure and not may_be_stale:
            return choices
        if moved := find_cursor(session, choices.options):
            return moved
        session.state.writing.layouts.dismiss_menu()
        session.step()
        return None
    options = possible_options(session.seen.lines, layout.dialogue_lines)
    return find_cursor(session, options) if options else None


def _has_new_options(seen: NoPackObservation, standing: tuple[Line, ...]) -> bool:
    """Say whether a question has brought up lines outside its box that look like answers."""
    old = {line.box for line in (*standing, *seen.layout.dialogue_lines)}
    new = [line for line in seen.lines if line.box not in old]
    return (seen.dialogue or "").endswith("?") and bool(possible_options(new, seen.layout.dialogue_lines))


def _asks_for_a_value(session: NoPackSession) -> bool:
    """Say whether a question goes with a number on screen that the pad changes. If so, the number is put back."""
    seen = session.seen
    numbers = _numbers(seen)
    if not numbers or seen.prompt or not (seen.dialogue or "").endswith("?"):
        return False

    def changes(button: Button) -> bool:
        before = _numbers(session.seen)
        session.tap(button)
        has_changed = session.wait_until(lambda seen: _numbers(seen) != before, session.lag.frames + MOVE_FRAMES)
        session.wait(PAGE_FRAMES * has_changed)
        return has_changed and _page(session.seen) == _page(seen)

    if is_asked := changes(Button.UP):
        changes(Button.DOWN)
    return is_asked


def _numbers(seen: NoPackObservation) -> list[str]:
    """Return the lines outside the text box that have a digit."""
    others = (line.text for line in seen.lines if line not in seen.layout.dialogue_lines)
    return [text for text in others if any(map(str.isdigit, text))]


def _turn_page(session: NoPackSession) -> bool:
    """Press until the page changes, and say whether it did. Typed text gets longer, since a tune may be playing."""
    page = _page(session.seen)
    give_up = session.now + (MAX_TUNE_FRAMES if session.seen.layout.typed else 0)

    def turns(button: Button) -> bool:
        session.tap(button)
        return session.wait_until(lambda seen: _page(seen) != page, session.lag.frames + ANSWER_FRAMES)

    while session.now < give_up:
        if turns(Button.A):
            return True
    return turns(Button.A) or turns(Button.B)


def _told(choices: Choices) -> dict[str, object]:
    """Return a menu that only its cursor's movement showed, as a reply gives one."""
    return {"options": list(choices.menu.options), "selected": choices.menu.selected}
