"""Reads the screens that have a layout of their own: trainer card, save card, keyboard and options."""

import re
from dataclasses import replace
from itertools import product

from gen2.screens.menus import CONTINUE_CARD
from pokemon import symbols
from pokemon.observation import Card, Observation, ScreenName
from pokemon.screens.cursors import Labels, labelled_menu
from pokemon.screens.page import Page, Span
from pokemon.symbols import BADGE, BLANK, CURSOR, NAME_CARET, PICTURE, Grid
from vision.grid import COLUMNS
from vision.observation import Menu

KEY_ROWS, KEY_COLUMNS = range(8, 15, 2), range(1, 18, 2)  # a key's cursor is in the cell to its left
COMMAND_ROW, COMMAND_COLUMNS = 16, (1, 8, 14)  # the other case, DEL and END
_COMMAND_ENDS = (8, 14, 19)
_BOX_KEY_ROWS = range(6, 15, 2)
_MAIL_ROWS = (2, 4)
_TYPED = Span(6, 5, 19)
_SAVE_CARD = (4, 0)  # its box's left and top
_CARD_BADGES = ("ZEPHYR", "HIVE", "PLAIN", "FOG", "STORM", "MINERAL", "GLACIER", "RISING")
_BADGE_CELLS = tuple(product((11, 14), (2, 6, 10, 14)))
_OPTION_ROWS, _CANCEL_ROW = range(2, 15, 2), 16
_PLAYED_SETTINGS = 3  # text speed, battle scene and battle style
_TIME = re.compile(rf"(?<![\d{PICTURE}])(\d+)[: {PICTURE}]([0-5]\d)(?!\d)")  # the trainer card's colon blinks


def _time(cells: str) -> str | None:
    found = _TIME.search(cells)
    return f"{found[1]}:{found[2]}" if found else None


def is_trainer_card(rows: Grid) -> bool:
    return rows[2].startswith("NAME/", 2)


def read_trainer_card(page: Page) -> Observation | None:
    """Read either page of the trainer card. The second has Johto's badges, and Kanto's are shown nowhere."""
    if not is_trainer_card(page.rows):
        return None
    time = _time(page.cells(Span(12, 11, 18))) if page.rows[12].startswith("PLAY TIME", 2) else None
    card = Card(page.words(Span(2, 7, 14)), time=time, trainer_id=page.number(Span(4, 5, 10)))
    seen = Observation("menu", ScreenName.TRAINER_CARD, card=card, money=page.money(Span(6, 7, 14)))
    if any(page.rows[row - 1][column] == BLANK for row, column in _BADGE_CELLS):
        return seen  # the leaders' numbers are not all drawn
    won = {
        name for name, (row, column) in zip(_CARD_BADGES, _BADGE_CELLS, strict=True) if page.rows[row][column] == BADGE
    }
    return replace(seen, badges=tuple(name for name in page.facts.badges if name in won))


def read_save_card(page: Page) -> Card | None:
    """Read the box of name, badges, Pokédex count and play time that is shown on saving and continuing."""
    for left, top in (_SAVE_CARD, CONTINUE_CARD):
        if page.box_at(left, top) and page.rows[top + 2].startswith("PLAYER", left + 1):
            name, badges, owned, time = (Span(top + down, left + 8, COLUMNS - 1) for down in (2, 4, 6, 8))
            counts = page.number(badges._replace(first=left + 13)), page.number(owned._replace(first=left + 12))
            return Card(page.words(name), *counts, _time(page.cells(time)))
    return None


def is_keyboard(rows: Grid) -> bool:
    return rows[COMMAND_ROW].replace(CURSOR, BLANK).startswith("DEL   END", COMMAND_COLUMNS[1] + 1)


def read_keyboard(page: Page) -> Observation | None:
    """Read the naming screen's keys and the name typed so far, or return None on another screen."""
    if page.rows[-1].startswith("DEL   END", 8):
        page.rows = tuple(cells if row in _MAIL_ROWS else "" for row, cells in enumerate(page.rows))  # the keys blink
        return Observation("menu", ScreenName.MAIL, menu=Menu(("END",)))
    if not is_keyboard(page.rows):
        return None
    is_for_box = page.rows[_BOX_KEY_ROWS[0]][2:5:2] in ("AB", "ab")  # it has a fifth row, under a higher name
    keys: Labels = {
        (row, column): None if (key := page.rows[row][column + 1]) == PICTURE else symbols.spell(key)
        for row, column in product(_BOX_KEY_ROWS if is_for_box else KEY_ROWS, KEY_COLUMNS)
    }
    for column, end in zip(COMMAND_COLUMNS, _COMMAND_ENDS, strict=True):
        keys[COMMAND_ROW, column] = page.words(Span(COMMAND_ROW, column + 1, end))
    typed, has_room, _ = page.cells(_TYPED.down(-2 * is_for_box)).partition(NAME_CARET)
    name = None if PICTURE in typed else symbols.spell(typed if has_room else typed.rstrip())
    return Observation("menu", ScreenName.NAMING, menu=labelled_menu(page, keys, len(KEY_COLUMNS)), typed=name)


def read_options(page: Page) -> Observation | None:
    """Read the options screen. Each entry is labelled with its name, a colon and its value."""
    if not page.box_at(0, 0) or not page.rows[_OPTION_ROWS[0]].startswith("TEXT SPEED", 2):
        return None
    names = [page.words(Span(row, 2, COLUMNS - 1)) for row in _OPTION_ROWS]
    values = [page.words(Span(row + 1, 11, COLUMNS - 1)) for row in _OPTION_ROWS]
    labels: Labels = {
        (row, 1): f"{name} :{value}" if name and value else None
        for row, name, value in zip(_OPTION_ROWS, names, values, strict=True)
    }
    labels[_CANCEL_ROW, 1] = page.words(Span(_CANCEL_ROW, 2, COLUMNS - 1))
    settings = tuple(filter(None, values[:_PLAYED_SETTINGS])) if all(values) else ()
    return Observation("menu", ScreenName.OPTIONS, menu=labelled_menu(page, labels), settings=settings)
