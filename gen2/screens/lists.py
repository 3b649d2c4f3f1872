"""Reads the scrolling lists of items: the pack's pockets, a shop's wares and the PC's store."""

import re
from dataclasses import replace

from pokemon.observation import Item, Observation, ScreenName
from pokemon.screens.cursors import Labels, labelled_menu
from pokemon.screens.page import Box, Page, Span
from pokemon.symbols import BLANK, BOTTOM_LEFT, CURSOR, IDLE_CURSOR, PICTURE
from vision.grid import COLUMNS

_PACK_ROWS, _PACK_CURSOR_COLUMN, _PACK_DRAWING = range(2, 11, 2), 7, PICTURE * 5
_MENU_LEFT = 13  # of the box that asks what to do with an item
_SHOP_ROWS, _SHOP_CURSOR_COLUMN = range(4, 11, 2), 1
_STORE_ROWS, _STORE_CURSOR_COLUMN, _STORE_BOX = range(2, 9, 2), 4, Box(0, 0, 19, 11)
_COUNT = re.compile(rf"× ?(\d+)(?!\d|{PICTURE})")
_MACHINE = re.compile(r"(\d\d)|H(\d)")


def is_pack(page: Page) -> bool:
    """Return whether the pack shows: its drawing at the left, white beside that, and the text box below."""
    rows = page.rows
    # Gold and Silver put an item's menu over the drawing, all but its top row.
    is_covered = any(rows[row].startswith("QUIT", 2) for row in (10, 11))
    has_drawing = all(rows[row].startswith(_PACK_DRAWING) for row in ((1,) if is_covered else (1, 2, 10)))
    is_white = not rows[1][len(_PACK_DRAWING) : _MENU_LEFT].strip()
    is_white &= is_covered or all(rows[row][5] == BLANK for row in (3, 5, 9))
    return has_drawing and is_white and rows[-1][0] == BOTTOM_LEFT


def read_pack(page: Page, seen: Observation) -> Observation:
    """Return `seen` with the open pocket's entries. A TM or HM goes by its number, and not by its move."""
    labels = _labels(page, _PACK_ROWS, _PACK_CURSOR_COLUMN)
    for row, column in labels:
        if machine := _MACHINE.fullmatch(page.rows[row][column - 2 : column]):
            labels[row, column] = f"TM{machine[1]}" if machine[1] else f"HM0{machine[2]}"
    items = [_counted_item(page, row, label) for (row, _), label in labels.items() if label != "CANCEL"]
    seen = _with_list(page, replace(seen, screen=ScreenName.BAG), labels, items)
    named = (page.facts.item_named.get(label or "") for label in labels.values())
    pocket = next((item.pocket for item in named if item), None)
    return replace(seen, pocket="empty" if seen.menu and not items else pocket)


def read_store(page: Page, seen: Observation) -> Observation | None:
    """Return `seen` with the items that the PC holds, or None if they do not show."""
    has_cursor = any(page.rows[row][_STORE_CURSOR_COLUMN] in (CURSOR, IDLE_CURSOR) for row in _STORE_ROWS)
    if not has_cursor or page.box_at(0, 0) != _STORE_BOX or any(page.rows[row][1] != BLANK for row in _STORE_ROWS):
        return None
    labels = _labels(page, _STORE_ROWS, _STORE_CURSOR_COLUMN, _STORE_BOX.right)
    items = [_counted_item(page, row, label) for (row, _), label in labels.items() if label != "CANCEL"]
    return _with_list(page, replace(seen, screen=ScreenName.PC_ITEMS), labels, items)


def _counted_item(page: Page, row: int, label: str | None) -> Item | None:
    known, count = page.facts.item_named.get(label or ""), _COUNT.search(page.rows[row + 1])
    if not known or not (count or known.key_item):
        return None
    return Item(known.name, int(count[1]) if count else None, pocket=known.pocket)


def read_shop(page: Page, seen: Observation) -> Observation | None:
    """Return `seen` with a shop's wares, or None if they do not show."""
    if seen.money is None or page.rows[0][: _MENU_LEFT - 2].strip():
        return None
    labels = _labels(page, _SHOP_ROWS, _SHOP_CURSOR_COLUMN)
    prices = [(label, page.money(Span(row + 1, 2, COLUMNS - 1))) for (row, _), label in labels.items()]
    items = [Item(label, price=price) if label and price else None for label, price in prices if label != "CANCEL"]
    return _with_list(page, replace(seen, screen=ScreenName.SHOP_BUY), labels, items)


def _labels(page: Page, rows: range, column: int, end: int = COLUMNS) -> Labels:
    labels = {(row, column): page.words(Span(row, column + 1, end)) for row in rows}
    return {place: label for place, label in labels.items() if label != ""}


def _with_list(page: Page, seen: Observation, labels: Labels, items: list[Item | None]) -> Observation:
    """Add a list's menu, and its items if all were read. Until one is chosen, the text box is only its caption."""
    menu = labelled_menu(page, labels, scrolls=True)
    seen = replace(seen, menu=menu, items=tuple(filter(None, items)) if all(items) else ())
    is_chosen = any(page.rows[row][column] == IDLE_CURSOR for row, column in labels)
    return (
        seen if is_chosen and not menu else replace(seen, dialogue=seen.dialogue if menu else None, dialogue_lines=())
    )
