"""Detects when a crop or an overlay may hide the tiles that tell one scene from another."""

import re

from pokemon.observation import Observation, ScreenName
from pokemon.screens.writing import has_loose_writing
from pokemon.symbols import BLANK, CURSOR, DECORATION, PICTURE, TEXT_BOX_TOP, VERTICAL, Grid
from pokemon.vision.boxes import mend_boxes
from vision.grid import COLUMNS

_PANEL_ROWS = 4
_PORTRAIT_ROWS, _MIDDLE = slice(7, 10), slice(9, 11)
_UNREAD_BEFORE_A_LABEL = re.compile(f"{VERTICAL}{PICTURE}{{1,4}}[^{BLANK}{DECORATION}]")
# In all the rows joined: a box's side that ends in an unread tile, above or below
_BROKEN_SIDE = re.compile(f"{VERTICAL}.{{{COLUMNS - 1}}}{PICTURE}|{PICTURE}.{{{COLUMNS - 1}}}{VERTICAL}")


def leave_scene_in_doubt(seen: Observation, grid: Grid) -> bool:
    """Return whether covered or cropped tiles could hide what makes this another scene than `seen` says."""
    if seen.scene == "battle":
        return not seen.battle and not seen.screen and _has_portrait(grid)
    if seen.scene not in ("dialogue", "menu") or seen.screen not in (None, ScreenName.LIST, ScreenName.CHOICE):
        return False
    rows = mend_boxes(grid)
    return _has_broken_panel(rows) or (not seen.screen and _may_hide_a_cursor_or_text_box(seen, rows))


def _has_portrait(grid: Grid) -> bool:
    """Return whether a picture fills the screen's middle.

    With an overlay beside it, it can be mistaken for a battle.
    """
    return all(row[_MIDDLE] == PICTURE * 2 for row in grid[_PORTRAIT_ROWS])


def _has_broken_panel(rows: Grid) -> bool:
    """Return whether a name stands outside any box at the top, as from a partly hidden battle panel or party list."""
    return any(PICTURE in row for row in rows[:_PANEL_ROWS]) and has_loose_writing(rows[:_PANEL_ROWS])


def _may_hide_a_cursor_or_text_box(seen: Observation, rows: Grid) -> bool:
    """Return whether unread tiles could hide a cursor, making a dialogue a menu, or a text box, making a menu a
    dialogue.
    """
    if any(CURSOR in row for row in rows):
        return False
    if seen.scene == "menu":
        return rows[TEXT_BOX_TOP][0] == PICTURE or rows[TEXT_BOX_TOP + 1][0] == PICTURE
    above = rows[:TEXT_BOX_TOP]
    return bool(_BROKEN_SIDE.search("".join(above))) or any(map(_UNREAD_BEFORE_A_LABEL.search, above))
