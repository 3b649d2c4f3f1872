"""Moves a menu's cursor. Where one picture does not show which option has it, its movement does."""

from itertools import pairwise

from autopilot.nopack.observation import NoPackObservation
from autopilot.nopack.session import NoPackSession
from hal.buttons import Button
from vision.layout.cells import cells
from vision.layout.menus import Choices, on_one_row
from vision.layout.movement import moved_cursor
from vision.text.lines import Line

# Chosen by trial.
READY_FRAMES = 8  # a game draws a menu a little before it reads the pad
MOVE_FRAMES = 24  # for a cursor to move, or a list to scroll
OPPOSITE = {Button.UP: Button.DOWN, Button.DOWN: Button.UP, Button.LEFT: Button.RIGHT, Button.RIGHT: Button.LEFT}


def move_cursor(session: NoPackSession, button: Button) -> Choices | None:
    """Tap a direction, and return the menu as it then is, or None if no cursor moved and no list scrolled."""
    session.settle(READY_FRAMES, MOVE_FRAMES)
    before = session.seen
    session.tap(button)
    session.wait_until(lambda seen: _after_move(before, seen), session.lag.frames + MOVE_FRAMES)
    if not _after_move(before, session.seen):
        return None
    session.settle(READY_FRAMES, MOVE_FRAMES)
    return _after_move(before, session.seen)


def find_cursor(session: NoPackSession, lines: tuple[Line, ...]) -> Choices | None:
    """Try moving a cursor among these lines. If one moves, put it back and return its menu."""
    is_column = len(lines) == 1 or not all(on_one_row(line, lines[0]) for line in lines)
    buttons = [Button.DOWN, Button.UP] if is_column else []
    if any(on_one_row(one, other) for one, other in pairwise(lines)):
        buttons += [Button.RIGHT, Button.LEFT]
    for button in buttons:
        if moved := move_cursor(session, button):
            return move_cursor(session, OPPOSITE[button]) or moved
    return None


def _after_move(before: NoPackObservation, after: NoPackObservation) -> Choices | None:
    """Return the menu if its cursor has moved between two observations, or its list has scrolled."""
    old, new = before.layout.choices, after.layout.choices
    if old and new:
        return new if (old.cursor, old.menu.options) != (new.cursor, new.menu.options) else None
    if not (before.picture and after.picture) or before.picture.screen is after.picture.screen:
        return None
    return moved_cursor(before.picture.screen, after.picture.screen, cells(after.lines))
