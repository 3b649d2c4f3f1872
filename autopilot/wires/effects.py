"""Predicts whether a press must visibly affect a cursor, the player or a text box in any game, and checks if it did."""

from hal.buttons import Button
from vision.observation import STEPS, Menu, Observation, Player

DIRECTIONS = frozenset(map(Button, STEPS))


def standing_player(seen: Observation) -> Player | None:
    """Return the player if the map is in view with them standing still and facing a known way, and else None."""
    player = seen.player
    return player if seen.scene == "overworld" and player and player.facing and not player.stride else None


def heading(before: Observation, after: Observation) -> Button | None:
    """Return the direction in which the player turned or stepped between two looks at the map, if they did."""
    old, new = before.player, after.player
    if not (before.scene == after.scene == "overworld" and old and new and old.facing and new.facing):
        return None
    moved = None not in (old.x, new.x) and (old.x, old.y) != (new.x, new.y)
    return Button(new.facing) if new.facing != old.facing or new.stride or moved else None


def must_show(seen: Observation, button: Button, opened_by: Button | None) -> bool:
    """Return whether pressing the button has to change this screen. `opened_by` is the button that opened it."""
    if player := standing_player(seen):
        return button is Button.START or (button in DIRECTIONS and button.value != player.facing)
    if seen.prompt:
        return seen.scene == "dialogue" and button in (Button.A, Button.B)
    menu = seen.menu
    if not menu or menu.cursor is None or menu.scrolls:  # a list repeats held buttons, so a stuck one blocks the rest
        return False
    if button is Button.A:
        return seen.menu_answers_a
    if button is Button.B:
        return opened_by is Button.START and seen.player is not None
    return _has_room(menu, menu.cursor, button)


def is_answer(before: Observation, after: Observation, button: Button) -> bool:
    """Return whether a change of screen is that button's doing, and could not have come by itself."""
    if after.scene == "no_signal":
        return False
    if standing_player(before):
        opened_menu = button is Button.START and after.scene == "menu"
        return opened_menu or heading(before, after) is button
    if button in DIRECTIONS:
        return bool(before.menu and after.menu and before.menu != after.menu and before.screen == after.screen)
    return bool(before.menu) or (before.prompt and before.scene == "dialogue" and button in (Button.A, Button.B))


def _has_room(menu: Menu, cursor: int, button: Button) -> bool:
    """Return whether the menu's cursor can move in the button's direction."""
    column, count = cursor % menu.columns, len(menu.options)
    return {
        Button.UP: cursor >= menu.columns,
        Button.DOWN: cursor + menu.columns < count,
        Button.LEFT: column > 0,
        Button.RIGHT: column + 1 < menu.columns and cursor + 1 < count,
    }.get(button, False)
