"""Reads what is asked in a box: menus, the clock's dials and quantities."""

import re
from dataclasses import replace
from itertools import product
from typing import Literal

from pokemon.observation import Observation, Quantity, ScreenName
from pokemon.screens.cursors import Labels, find_cursor, labelled_menu
from pokemon.screens.page import EMPTY_MOVE_SLOTS, Box, Page, Span
from pokemon.symbols import BLANK, BOTTOM_LEFT, VERTICAL
from vision.observation import Menu

Backdrop = Literal["map", "battle", "party", "pack"]

CONTINUE_CARD = (4, 8)  # its box's left and top

_MOVE_LISTS = {(4, 12): ScreenName.MOVES, (5, 2): ScreenName.FORGET_MOVE, (4, 8): ScreenName.FORGET_MOVE}  # by box
_BY_LABEL = {  # the first that a menu has decides
    "NEW GAME": ScreenName.MAIN_MENU,
    "NEW NAME": ScreenName.NAME_CHOICE,
    "OPTION": ScreenName.START_MENU,
    "BUY": ScreenName.SHOP,
    "WITHDRAW ITEM": ScreenName.ITEM_PC,
    "WITHDRAW PKMN": ScreenName.POKEMON_PC,
    "TURN OFF": ScreenName.PC,
    "STATS": ScreenName.PARTY_ACTION,  # whose box may hide the whole party
}
_FLOOR, _DRINK = re.compile(r"B?\d+F|ROOF"), re.compile(r"FRESH WATER +¥")
_BY_BACKDROP = {"party": ScreenName.PARTY_ACTION, "pack": ScreenName.ITEM_ACTION}
_KEPT = (ScreenName.ITEM_PC, ScreenName.POKEMON_PC)  # their cursor stays drawn during a speech
_BATTLE_QUESTIONS = {"change POKéMON?": ScreenName.SWITCH_OFFER, "Use next": ScreenName.USE_NEXT}
# By box: where each label ends, by its cursor's column. The second is the Bug-Catching Contest's.
_BATTLE_MENUS = {(8, 12): {9: 15, 15: 19}, (2, 12): {3: 15, 15: 19}}
_BATTLE_MENU_ROWS = (14, 16)
# By a word of the question. A dial stays drawn under the speech that follows its answer.
_DIAL_ROWS = {"What time": 9, "How many min": 9, "What day": 5}
_ABOVE_THE_PRICE = Span(14, 1, 19)  # the price's box hides the text's second line
_SUM = re.compile(r"¥(\d{6})")  # to leave with Mom, or to take back
_APRICORNS_BOX, _APRICORNS = (6, 9), Span(11, 17, 19)
_QUANTITY = re.compile(rf"{VERTICAL}×(\d\d) *(?:¥(\d+))?{VERTICAL}")


def read_menu(page: Page, seen: Observation, backdrop: Backdrop) -> Observation | None:
    """Return `seen` with the active boxed menu added, or None if there is none. No option is given unless all are."""
    if not (cursor := find_cursor(page)):
        return None
    _, column, box = cursor
    if not page.shows_both_ends(box):
        return seen
    if backdrop == "battle" and box[:2] in _BATTLE_MENUS:
        places = product(_BATTLE_MENU_ROWS, _BATTLE_MENUS[box.left, box.top].items())
        labels: Labels = {(row, left): page.words(Span(row, left + 1, end)) for row, (left, end) in places}
        return replace(seen, screen=ScreenName.BATTLE_MENU, menu=labelled_menu(page, labels, columns=2))
    lines = {(row, column): Span(row, column + 1, box.right) for row in range(box.top + 1, box.bottom)}
    labels = {place: page.words(span) for place, span in lines.items() if page.cells(span)[:1] != BLANK}
    menu = labelled_menu(page, {place: label for place, label in labels.items() if label not in EMPTY_MOVE_SLOTS})
    if not menu:
        return seen
    screen = _screen(page, box, menu.options, seen, backdrop)
    if screen == ScreenName.FORGET_MOVE and page.rows[box.bottom][box.left] != BOTTOM_LEFT:
        return None  # it has been answered, and the text box is drawn over its end
    if screen == ScreenName.PC:  # its cursor stays drawn during the speech that follows a choice
        seen = replace(seen, screen=screen)
        return replace(seen, menu=menu, dialogue_lines=()) if seen.dialogue == "Access whose PC?" else seen
    if screen == ScreenName.ITEM_ACTION:  # the text box still has the item's caption
        seen = replace(seen, dialogue=None, dialogue_lines=())
    scrolls = screen in (ScreenName.LIFT, ScreenName.CHANGE_BOX, ScreenName.LIST)
    return replace(seen, screen=screen, menu=replace(menu, scrolls=scrolls), prompt=seen.prompt and screen in _KEPT)


def _screen(page: Page, box: Box, options: tuple[str, ...], seen: Observation, backdrop: Backdrop) -> ScreenName:
    """Name a menu's screen from its labels, its place and what lies behind it."""
    if options == ("YES", "NO"):
        asked = (seen.dialogue or "") if backdrop == "battle" else ""
        return next((screen for words, screen in _BATTLE_QUESTIONS.items() if words in asked), ScreenName.YES_NO)
    if box[:2] in _MOVE_LISTS and all(label in page.facts.move_named for label in options):
        return _MOVE_LISTS[box.left, box.top]
    if _FLOOR.fullmatch(options[0]):
        return ScreenName.LIFT
    if _DRINK.match(options[0]):
        return ScreenName.VENDING
    if "APRICORN" in options[0]:
        return ScreenName.LIST
    if page.rows[2].startswith("CURRENT", 1) and box.left == 0 and box.top == 4:
        return ScreenName.CHANGE_BOX
    by_label = next((screen for label, screen in _BY_LABEL.items() if label in options), ScreenName.CHOICE)
    return _BY_BACKDROP.get(backdrop, by_label)


def read_continue(page: Page, seen: Observation) -> Observation | None:
    """Recognise the saved game's card over the main menu, which waits for A."""
    if not seen.card or not page.box_at(*CONTINUE_CARD):
        return None
    return replace(seen, screen=ScreenName.CONTINUE, menu=Menu(("CONTINUE",), "CONTINUE", 0))


def read_dial(page: Page, seen: Observation) -> Observation | None:
    """Read the dial that sets the hour, the minute or the weekday, as a list that shows one entry at a time."""
    row = next((row for words, row in _DIAL_ROWS.items() if (seen.dialogue or "").startswith(words)), None)
    if row is None or not (found := re.search(f"{VERTICAL}([^{VERTICAL}]+){VERTICAL}", page.rows[row])):
        return None
    value = " ".join((page.words(Span(row, *found.span(1))) or "").split())
    return replace(seen, screen=ScreenName.CLOCK, menu=Menu((value,), value, 0, scrolls=True)) if value else None


def read_quantity(page: Page, seen: Observation) -> Observation | None:
    """Return `seen` with the box that asks how many, or None if it does not show."""
    if page.rows[2].startswith("SAVED", 1) and (digits := _SUM.search(page.rows[6])):  # one of them blinks
        return replace(seen, screen=ScreenName.QUANTITY, quantity=Quantity(int(digits[1]), digits=len(digits[1])))
    if page.box_at(*_APRICORNS_BOX) and (count := page.number(_APRICORNS)):
        return replace(seen, screen=ScreenName.QUANTITY, quantity=Quantity(count))
    if not (found := next(filter(None, map(_QUANTITY.search, page.rows)), None)):
        return None
    if found[2] and (question := page.words(_ABOVE_THE_PRICE)):
        seen = replace(seen, dialogue=question, dialogue_lines=(question, ""))
    return replace(
        seen, screen=ScreenName.QUANTITY, quantity=Quantity(int(found[1]), int(found[2]) if found[2] else None)
    )
