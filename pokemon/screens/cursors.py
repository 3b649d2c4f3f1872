"""Finds a screen's active cursor, and builds a menu from labels at known places."""

from pokemon.screens.page import Box, Page
from pokemon.symbols import CURSOR
from vision.observation import Menu

Labels = dict[tuple[int, int], str | None]  # by the row and column of their cursor


def find_cursor(page: Page) -> tuple[int, int, Box] | None:
    """Return the row, column and box of the active cursor, or None.

    Some menus leave their cursor drawn under a question. The question's box is always the narrower, so that one wins.
    """
    boxed = [(row, column, box) for row, column in page.find(CURSOR) if (box := page.box_around(row, column))]
    return min(boxed, key=lambda found: found[2].right - found[2].left, default=None)


def labelled_menu(page: Page, labels: Labels, columns: int = 1, scrolls: bool = False) -> Menu | None:
    """Build a menu from its labels. Return None unless all were read and exactly one has the cursor."""
    options = tuple(label for label in labels.values() if label is not None)
    if len(options) < len(labels):
        return None
    marked = [index for index, (row, column) in enumerate(labels) if page.rows[row][column] == CURSOR]
    return Menu(options, options[marked[0]], marked[0], columns, scrolls=scrolls) if len(marked) == 1 else None
