"""Chooses an option from a menu in a game with no pack."""

import re
from collections.abc import Sequence

from autopilot.disclosure import Observed
from autopilot.labels import plain
from autopilot.nopack.cursor import READY_FRAMES, find_cursor, move_cursor
from autopilot.nopack.session import NoPackSession
from autopilot.nopack.speech import read_speech
from autopilot.result import Result, Stop
from autopilot.resuming import resuming
from common.errors import BadInput
from hal.buttons import Button
from vision.layout.cells import cells
from vision.layout.menus import Choices, is_label, on_one_row, options_around
from vision.observation import Menu
from vision.text.lines import UNKNOWN, Line

MAX_MOVES = 64
NO_MENU = "No cursor can be seen, and none moves. Use press_button."


def choose(session: NoPackSession, option: str | int) -> Result:
    """Answer the menu that is open or that ends this speech, and read on to the next choice.

    A number counts from 0 among the options in view.
    """
    with resuming(session, "choose", option) as done:
        if done:
            return read_speech(session)
        choices = _point_at(session, _open_menu(session, option), option)
        session.settle(READY_FRAMES, 2 * READY_FRAMES)
        if not (pressed := session.press(Button.A, settle=False)).done:
            return pressed
        done.add("answered")
        return read_speech(session, choices)


def find_option(label: str, options: Sequence[Line]) -> int | None:
    """Return the index of the option with this label, or else of the only one that may be it or starts with it."""
    wanted, texts = plain(label), [plain(option.text) for option in options]
    if wanted in texts and UNKNOWN not in options[texts.index(wanted)].text:
        return texts.index(wanted)
    exactly = [index for index, option in enumerate(options) if option.text == label.strip()]
    with_gaps = [index for index, option in enumerate(options) if _may_be(option.text, wanted)]
    in_part = [index for index, option in enumerate(options) if wanted in _first_words(option.text)]
    return next((found[0] for found in (exactly, with_gaps, in_part) if len(found) == 1), None)


def _may_be(text: str, wanted: str) -> bool:
    """Say whether a text is the wanted label, if its unread glyphs are any letters. Half of it must have been read."""
    pattern = ".?".join(re.escape(plain(part)) if part.strip() else "" for part in text.split(UNKNOWN))
    return 2 * text.count(UNKNOWN) <= min(len(text), 16) and re.fullmatch(pattern, wanted) is not None


def _first_words(text: str) -> set[str]:
    words = text.split()
    return {plain("".join(words[:count])) for count in range(1, len(words))}


def _open_menu(session: NoPackSession, option: str | int) -> Choices:
    """Read on to the menu if a speech comes first, and return it. Raise Stop if there is none."""

    def named() -> int | None:
        return find_option(option, cells(session.seen.lines)) if isinstance(option, str) else None

    if session.seen.dialogue and (session.seen.menu or named() is None or session.seen.layout.typed):
        read_speech(session).or_stop()
    session.wait_until(lambda seen: seen.menu, 2 * READY_FRAMES)
    if choices := session.seen.layout.choices:
        return choices
    lines, index = cells(session.seen.lines), named()
    around = () if index is None else options_around(lines[index], lines)
    labels = around if len(around) > 1 else tuple(filter(is_label, lines))
    if len(labels) > 1 and (choices := find_cursor(session, labels)):
        return choices
    raise Stop("no_effect", Observed(NO_MENU), cause="no_menu")


def _point_at(session: NoPackSession, choices: Choices, option: str | int) -> Choices:
    """Move the cursor to an option, scrolling if it is not in view, and return the menu as it then is."""
    if isinstance(option, str):
        choices, index = _scroll_to(session, choices, option)
    elif (index := option) >= len(choices.options):
        raise _not_offered(f"entry {option + 1}", choices.menu.options)
    label, target = choices.options[index].text, choices.options[index]
    for _ in range(MAX_MOVES):
        pointed = choices.options[choices.cursor]
        if pointed.box == target.box or (on_one_row(pointed, target) and pointed.text == label):
            return choices
        button = _towards(pointed, target)
        if not (moved := move_cursor(session, button) or move_cursor(session, button)):
            break
        choices = moved
        # The list may have scrolled under the cursor.
        alike = [line for line in choices.options if line.text == label]
        target = min(alike, key=lambda line: abs(line.box.y - target.box.y), default=target)
    if not choices.is_sure:
        session.state.writing.layouts.dismiss_menu()
    raise Stop("no_effect", Observed("The cursor does not reach that entry."), cause="no_response")


def _towards(line: Line, target: Line) -> Button:
    if on_one_row(line, target):
        return Button.RIGHT if target.box.x > line.box.x else Button.LEFT
    return Button.DOWN if target.baseline > line.baseline else Button.UP


def _scroll_to(session: NoPackSession, choices: Choices, label: str) -> tuple[Choices, int]:
    """Scroll until the label is in view, and return the menu and its index there. Raise BadInput if there is none."""
    offered = dict.fromkeys(choices.menu.options)
    for button in (Button.DOWN, Button.UP):
        views, view = set[Menu](), choices
        while len(views) < MAX_MOVES and view.menu not in views:
            if (index := find_option(label, view.options)) is not None:
                return view, index
            views.add(view.menu)
            offered |= dict.fromkeys(view.menu.options)
            view = choices = move_cursor(session, button) or view
    raise _not_offered(repr(label), list(offered))


def _not_offered(wanted: str, options: Sequence[str]) -> BadInput:
    return BadInput(Observed(f"There is no {wanted} here. The choices are: {', '.join(options)}."))
