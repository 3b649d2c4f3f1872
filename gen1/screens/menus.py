"""Reads menus in boxes: which one has the cursor, what its options are, and which screen it is."""

import re
from dataclasses import replace
from typing import Literal

from gen1.screens.page import Page
from pokemon import symbols
from pokemon.labels import find_label
from pokemon.observation import Item, Menu, Observation, Pokemon, Quantity, ScreenName
from pokemon.screens.cursors import find_cursor
from pokemon.screens.page import EMPTY_MOVE_SLOTS, Box, Span
from pokemon.screens.vocabulary import vocabulary
from pokemon.symbols import BLANK, BOX, CURSOR, DECORATION, IDLE_CURSOR, LEVEL, MARKS, PICTURE, TEXT_BOX_TOP, UNREAD

Backdrop = Literal["map", "battle", "party"]

_LIST_LEFT, _LIST_MORE_ROW = 4, 11
_BLINKING_MORE = re.compile(f"(?<=[ \\d]){PICTURE}$")  # a capture that blends two frames shows the ▼ in grey
_QUANTITY_TOP, _QUANTITY_LEFT, _PRICED_QUANTITY_LEFT = 9, 15, 7
_SHOP_BOTTOM, _ITEM_PC_BOTTOM = 6, 9
_AS_WIDE_AS_THE_PC = (ScreenName.MAIN_MENU, ScreenName.ITEM_PC, ScreenName.POKEMON_PC)
_JAPANESE_MOVE_BOX = (9, 12)  # type and PP; Mimic has the same list without it
# Some menus of the story have boxes as wide as these. Yellow's PC adds PRINT BOX.
_OPTION_COUNTS = {ScreenName.SHOP: (3,), ScreenName.ITEM_PC: (4,), ScreenName.POKEMON_PC: (5, 6)}
_NO_LABEL = BLANK + MARKS + DECORATION.replace(PICTURE, "")
_BATTLE_QUESTIONS = {(0, 7): ScreenName.SWITCH_OFFER, (13, 9): ScreenName.USE_NEXT}
_ITEM_LISTS = (ScreenName.BAG, ScreenName.SHOP_BUY, ScreenName.SHOP_SELL, ScreenName.PC_ITEMS)
_MOVE_LISTS = (ScreenName.MOVES, ScreenName.MIMIC, ScreenName.FORGET_MOVE)
_ANY_NAMES = (ScreenName.PC_POKEMON, ScreenName.LIST)  # their entries are nicknames, or of an unknown kind
_SCROLLING = (*_ITEM_LISTS, *_ANY_NAMES, ScreenName.LIFT)
_ACTION_MENUS = (ScreenName.START_MENU, ScreenName.ITEM_ACTION, ScreenName.BOX_ACTION, ScreenName.CHANGE_BOX)
_SETTLED_BY_BOX = (*_ACTION_MENUS, *_ITEM_LISTS)  # known by their box's place, even if a label is unread
_NAME_FROM_END = 4  # in the start menu

_UNREAD_TENS = re.compile(rf"×{PICTURE}\d")  # as in a count over 99, where a battle has replaced the scenery
# English puts an entry's count, price or level on the row below its label, and Japanese on the same row, where
# the longest names touch a price of four figures.
_ENTRY = re.compile(
    rf"(?P<label>.*?)(?: +× *(?P<count>[{symbols.OVERFLOWED_TENS}]?\d+)| +(?P<uncounted>{_UNREAD_TENS.pattern})"
    rf"| +¥(?P<price>\d+)|(?: +|(?<=\D)(?=\d{{4}}[円¥]))(?P<yen>\d+)[円¥]"
    rf"| *{LEVEL}(?P<level>\d+)| {{2,}}(?P<bare>\d+)| +×[ \d{PICTURE}]*)?[ ▼]*"
)
_UNREAD_COUNT = re.compile(f"(?<=×).*{PICTURE}.*")
# An overlay's edge can pass for a piece of an HP bar, or of a battle's frame.
_BEFORE_AN_OPTION = BLANK + CURSOR + IDLE_CURSOR + PICTURE + symbols.BAR_CELLS + symbols.BAR_END + symbols.HUD
_UP_TO_EDGE = re.compile(f"[^{BOX}]*")


def read_menu(page: Page, seen: Observation, backdrop: Backdrop) -> Observation | None:
    """Return `seen` with the active boxed menu added, or None if there is none.

    Its options are given all or not at all.
    """
    if not (cursor := find_cursor(page)):
        return None
    row, column, box = cursor
    if not page.shows_both_ends(box):
        return seen
    screen = _screen_by_box(page, box)
    if column in page.layout.cursor_columns.get(screen, ()):
        return replace(seen, screen=screen, menu=_table(page, row, column, box, page.layout.cursor_columns[screen]))
    if screen == ScreenName.CHANGE_BOX:
        box = box._replace(right=box.right - 1)  # a ball is drawn there, beside each box that is in use
    if screen == ScreenName.LIST:
        screen = _list_screen(page, backdrop)
    is_list = screen in _ITEM_LISTS or screen in _MOVE_LISTS
    names = vocabulary(page.facts, "items" if screen in _ITEM_LISTS else "moves") if is_list else None
    if screen not in _ANY_NAMES:
        for start in _starts(_lines(page, column, box), row):
            page.complete(Span(start, column + 1, box.right), names or vocabulary(page.facts, "menus"))
    entries = _entries(page, row, column, box)
    labels = tuple(UNREAD if PICTURE in entry["label"] else _label(entry) for entry in entries.values())
    # Play cannot do without the start menu, and never needs the player's name in it.
    but_name = screen == ScreenName.START_MENU and labels.count(UNREAD) == 1 and labels[-_NAME_FROM_END:][0] == UNREAD
    if (UNREAD in labels and not but_name) or (names and any(map(names.is_misread, labels))):
        return replace(seen, screen=screen if screen in _SETTLED_BY_BOX and backdrop != "party" else None)
    screen = _refine(page, screen, box, labels, backdrop)
    index = list(entries).index(row)
    marked = next((place for place, row in enumerate(entries) if page.rows[row][column] == IDLE_CURSOR), None)
    menu = Menu(labels, labels[index], index, marked=marked, scrolls=screen in _SCROLLING)
    if screen in (ScreenName.YES_NO, *_BATTLE_QUESTIONS.values()):
        seen = replace(seen, prompt=False)  # a ▼ under a question is left over
    return replace(seen, screen=screen, menu=menu, **_listed(page, screen, list(entries.values())))  # type: ignore[arg-type]


def _screen_by_box(page: Page, box: Box) -> ScreenName:
    """Name the screen from the position and size of its menu's box."""
    screen = ScreenName(page.layout.boxes.get(box[:3], ScreenName.CHOICE))
    if screen == ScreenName.ITEM_PC and box.bottom < _ITEM_PC_BOTTOM and box.right < 15:
        return ScreenName.BLACKBOARD
    return ScreenName.POKEMON_PC if screen == ScreenName.ITEM_PC and box.bottom > _ITEM_PC_BOTTOM else screen


def _table(page: Page, row: int, column: int, box: Box, columns: tuple[int, ...]) -> Menu | None:
    """Read a menu of several columns, or return None if a label is unread."""
    ends = (*columns[1:], box.right)
    rows = range(box.top + 2, box.bottom, 2)
    spans = {(r, c): Span(r, c + 1, end) for r in rows for c, end in zip(columns, ends, strict=True)}
    for span in spans.values():
        page.complete(span, vocabulary(page.facts, "menus"))
    places = {place: page.cells(span) for place, span in spans.items()}
    shown = [_UNREAD_COUNT.sub("", cells) for cells in places.values()]
    if any(PICTURE in cells for cells in shown):
        return None
    labels = tuple(symbols.spell(cells).strip() for cells in shown)
    index = list(places).index((row, column)) if (row, column) in places else None
    return Menu(labels, None if index is None else labels[index], index, columns=len(columns))


def _lines(page: Page, column: int, box: Box) -> dict[int, str]:
    """Return the cells to the right of the cursor's column, for each row of the box."""
    return {
        row: found[0]
        for row in range(box.top + 1, box.bottom)
        if page.rows[row][column] in _BEFORE_AN_OPTION
        and (found := _UP_TO_EDGE.match(page.cells(Span(row, column + 1, box.right))))
    }


def _starts(lines: dict[int, str], cursor_row: int) -> list[int]:
    """Return the rows on which an option begins."""
    return [
        row
        for row, line in lines.items()
        if row == cursor_row or (line[:1] not in _NO_LABEL and line.strip() not in EMPTY_MOVE_SLOTS)
    ]


def _entries(page: Page, cursor_row: int, column: int, box: Box) -> dict[int, re.Match[str]]:
    """Parse each option of a one-column menu into its label and any count, price or level, keyed by row."""
    lines = _lines(page, column, box)
    if box.left == _LIST_LEFT and _LIST_MORE_ROW in lines:
        lines[_LIST_MORE_ROW] = _BLINKING_MORE.sub(BLANK, lines[_LIST_MORE_ROW])
    starts = _starts(lines, cursor_row)
    details = {
        row - 1: line
        for row, line in lines.items()
        if row not in starts and PICTURE not in _UNREAD_TENS.sub("", line) and any(map(str.isdecimal, line))
    }
    return {row: entry for row in starts if (entry := _ENTRY.fullmatch(lines.get(row, "") + details.get(row, "")))}


def _label(entry: re.Match[str]) -> str:
    return " ".join(symbols.spell(entry["label"]).split())


def _refine(page: Page, screen: ScreenName, box: Box, labels: tuple[str, ...], backdrop: Backdrop) -> ScreenName:
    """Tell apart the screens whose boxes lie in the same place."""
    if screen in _SCROLLING:
        return ScreenName.LIFT if screen != ScreenName.BAG and re.fullmatch(page.layout.floor, labels[0]) else screen
    if len(labels) == 2 and page.layout.yes in labels:
        return _BATTLE_QUESTIONS.get(box[:2], ScreenName.YES_NO) if backdrop == "battle" else ScreenName.YES_NO
    if screen in _AS_WIDE_AS_THE_PC and page.layout.pc in labels[0]:
        return ScreenName.PC
    if screen == ScreenName.MAIN_MENU and page.box_at(0, TEXT_BOX_TOP):  # a question of the story, in a box as wide
        return ScreenName.CHOICE
    if screen == ScreenName.SHOP and box.bottom > _SHOP_BOTTOM:
        return ScreenName.NAME_CHOICE
    if len(labels) not in _OPTION_COUNTS.get(screen, (len(labels),)):
        return ScreenName.CHOICE
    if screen == ScreenName.MOVES and box.left == 0 and not page.box_at(*_JAPANESE_MOVE_BOX):
        return ScreenName.MIMIC
    if backdrop == "party" and screen != ScreenName.FORGET_MOVE:
        return ScreenName.PARTY_ACTION
    return screen


def _list_screen(page: Page, backdrop: Backdrop) -> ScreenName:
    """Work out which scrolling list is open, from the menu or battle behind it."""
    if backdrop == "battle" or page.box_at(page.layout.start_menu_left, 0):
        return ScreenName.BAG
    behind = page.box_at(0, 0)
    match _screen_by_box(page, behind) if behind else None:
        case ScreenName.SHOP if page.rows[1][1] != PICTURE:
            return ScreenName.SHOP_BUY if page.rows[1][1] == IDLE_CURSOR else ScreenName.SHOP_SELL
        case ScreenName.ITEM_PC:
            return ScreenName.PC_ITEMS
        case ScreenName.POKEMON_PC:
            return ScreenName.PC_POKEMON
    return ScreenName.LIST


def _listed(page: Page, screen: ScreenName, entries: list[re.Match[str]]) -> dict[str, tuple[Item | Pokemon, ...]]:
    """Return a list's entries as the Observation field `items` or `pokemon`, which is empty unless all were read."""
    things = [entry for entry in entries if find_label("CANCEL", [_label(entry)], page.facts) is None]
    if screen == ScreenName.PC_POKEMON:
        levels = [(_label(entry), entry["level"] or entry["bare"]) for entry in entries]
        listed = tuple(Pokemon(name, level=int(level)) for name, level in levels if level)
        return {"pokemon": listed if len(listed) == len(things) else ()}
    items, uncounted = [], {_label(entry) for entry in entries if entry["uncounted"]}
    for entry in entries:
        label, count, price = _label(entry), entry["count"], entry["price"] or entry["yen"] or entry["bare"]
        if count or price or (screen in _SCROLLING and screen != ScreenName.LIFT and label in page.facts.item_named):
            items.append(Item(label, int(symbols.spell(count)) if count else None, int(price) if price else None))
    figured = (item.name in uncounted or _has_figure(page, item) for item in items)
    whole = screen not in _SCROLLING or (len(items) == len(things) and all(figured))
    return {"items": tuple(items) if whole else ()}


def _has_figure(page: Page, item: Item) -> bool:
    """Return whether an item has the count or price that it should. Only a key item is listed with neither."""
    return bool(item.count or item.price or page.facts.item_named[item.name].key_item)


def read_quantity(page: Page, seen: Observation) -> Quantity | None:
    """Read the box that asks how many, or return None.

    It stays drawn under the speech that follows, and is then ignored.
    """
    for left in (_QUANTITY_LEFT, _PRICED_QUANTITY_LEFT):
        row = _QUANTITY_TOP + 1
        count = page.number(Span(row, left + 2, left + 4))
        if count is None or page.rows[row][left + 1] != "×" or not page.box_at(left, _QUANTITY_TOP):
            continue
        nothing_said_since = page.rows[TEXT_BOX_TOP][_LIST_LEFT] == symbols.BOTTOM_LEFT
        lines = seen.dialogue_lines
        asked_by_pc = left == _QUANTITY_LEFT and len(lines) == 2 and lines[0].endswith("?") and not lines[1]
        if nothing_said_since or asked_by_pc:
            return Quantity(count, page.money(Span(row, left + 4, 19)))
    return None


def read_money(page: Page) -> int | None:
    """Return the amount in the money box at the top right, or None."""
    if not page.box_at(11, 0):
        return None
    amounts = (page.money(Span(row, 12, 19)) for row in (1, 2, 3) if PICTURE not in page.rows[row][11:])
    return next((amount for amount in amounts if amount is not None), None)
