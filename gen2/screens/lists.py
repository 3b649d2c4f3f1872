"""Reads the scrolling lists that have no box: the pack's pockets and a shop's wares."""

import re
from dataclasses import replace

from pokemon.observation import Item, Observation, ScreenName
from pokemon.screens.cursors import Labels, labelled_menu
from pokemon.screens.page import Page, Span
from pokemon.symbols import BLANK, CURSOR, IDLE_CURSOR, PICTURE
from vision.grid import COLUMNS

_PACK_ROWS, _PACK_CURSOR_COLUMN, _PACK_DRAWING = range(2, 11, 2), 7, PICTURE * 5
_SHOP_ROWS, _SHOP_CURSOR_COLUMN = range(4, 11, 2), 1
_COUNT = re.compile(r"× ?(\d+)$")
_MACHINE = re.compile(r"(\d\d)|H(\d)")


def is_pack(page: Page) -> bool:
    """Return whether the pack shows: its drawing at the left, and a cursor on white beside it."""
    has_cursor = any(page.rows[row][_PACK_CURSOR_COLUMN] in (CURSOR, IDLE_CURSOR) for row in _PACK_ROWS)
    between_entries = (page.rows[row - 1] for row in _PACK_ROWS)
    return has_cursor and all(cells.startswith(_PACK_DRAWING + BLANK) for cells in between_entries)


def read_pack(page: Page, seen: Observation) -> Observation:
    """Return `seen` with the open pocket's entries. A TM or HM goes by its number, and not by its move."""
    labels = _labels(page, _PACK_ROWS, _PACK_CURSOR_COLUMN)
    for row, column in labels:
        if machine := _MACHINE.fullmatch(page.rows[row][column - 2 : column]):
            labels[row, column] = f"TM{machine[1]}" if machine[1] else f"HM0{machine[2]}"
    items = [_pack_item(page, row, label) for (row, _), label in labels.items() if label != "CANCEL"]
    return _with_list(page, replace(seen, screen=ScreenName.PACK), labels, items)


def _pack_item(page: Page, row: int, label: str | None) -> Item | None:
    known, count = page.facts.item_named.get(label or ""), _COUNT.search(page.rows[row + 1])
    if not known or not (count or known.key_item):
        return None
    return Item(known.name, int(count[1]) if count else None, pocket=known.pocket)


def read_shop(page: Page, seen: Observation) -> Observation | None:
    """Return `seen` with a shop's wares, or None if they do not show."""
    if seen.money is None or not any(page.rows[row][_SHOP_CURSOR_COLUMN] == CURSOR for row in _SHOP_ROWS):
        return None
    labels = _labels(page, _SHOP_ROWS, _SHOP_CURSOR_COLUMN)
    prices = [(label, page.money(Span(row + 1, 2, COLUMNS - 1))) for (row, _), label in labels.items()]
    items = [Item(label, price=price) if label and price else None for label, price in prices if label != "CANCEL"]
    return _with_list(page, replace(seen, screen=ScreenName.SHOP_BUY), labels, items)


def _labels(page: Page, rows: range, column: int) -> Labels:
    labels = {(row, column): page.words(Span(row, column + 1, COLUMNS)) for row in rows}
    return {place: label for place, label in labels.items() if label != ""}


def _with_list(page: Page, seen: Observation, labels: Labels, items: list[Item | None]) -> Observation:
    """Add a list's menu, and its items if all were read. While it has the cursor, the text box only describes one."""
    menu = labelled_menu(page, labels, scrolls=True)
    seen = replace(seen, menu=menu, items=tuple(filter(None, items)) if all(items) else ())
    return replace(seen, dialogue=None, dialogue_lines=()) if menu else seen
