"""The eight buttons, and the combinations that must never reach a console."""

from collections.abc import Iterable
from enum import StrEnum

from common.errors import BadInput


class Button(StrEnum):
    """One of the Game Boy's eight buttons."""

    A = "a"
    B = "b"
    START = "start"
    SELECT = "select"
    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"


class ForbiddenCombination(BadInput):
    """Raised for buttons that, held together, would reset the game, erase its save or leave it."""


FORBIDDEN = {
    frozenset({Button.A, Button.B, Button.START, Button.SELECT}): "resets the game",
    frozenset({Button.UP, Button.SELECT, Button.B}): "offers to erase the save",
    frozenset({Button.SELECT, Button.DOWN}): "opens the menu of a Super Nt or an Analogue Dock",
    # GP2040-CE's default hotkeys (headers/gamepad/GamepadConfig.h). Its others need buttons that are not wired.
    frozenset({Button.SELECT, Button.START, Button.UP}): "is a USB pad's Home button",
    frozenset({Button.SELECT, Button.START, Button.LEFT}): "turns a USB pad's directions into a stick",
    frozenset({Button.SELECT, Button.START, Button.RIGHT}): "turns a USB pad's directions into a stick",
    frozenset({Button.UP, Button.DOWN}): "is impossible on a real pad",
    frozenset({Button.LEFT, Button.RIGHT}): "is impossible on a real pad",
}


def parse_button(name: str) -> Button:
    try:
        return Button(name.strip().lower())
    except ValueError:
        raise BadInput(f"{name[:40]!r} is not a button. Use one of: {', '.join(Button)}.") from None


def allowed_together(buttons: Iterable[Button]) -> frozenset[Button]:
    """Return the buttons as a set, or raise ForbiddenCombination if holding them together is harmful."""
    held = frozenset(buttons)
    for combination, harm in FORBIDDEN.items():
        if combination <= held:
            raise ForbiddenCombination(f"{'+'.join(sorted(combination))} {harm}. Press them one at a time.")
    return held
