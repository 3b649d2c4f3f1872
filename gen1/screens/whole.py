"""Reads the screens that have a layout of their own: trainer card, naming keyboard, options, Pokédex and town map."""

import re
from itertools import product

from gen1.languages import LANGUAGES
from gen1.releases import record_of
from gen1.screens.battle import is_battle, is_enemy_heading
from gen1.screens.page import Page
from pokemon import symbols
from pokemon.observation import Card, Menu, Observation, Pokemon, ScreenName
from pokemon.screens.cursors import Labels, labelled_menu
from pokemon.screens.page import Span
from pokemon.screens.vocabulary import vocabulary
from pokemon.symbols import CURSOR, DEX_FRAME, IDLE_CURSOR, PICTURE, Grid
from vision.grid import COLUMNS, ROWS

KEYBOARD_COLUMNS = 9
_LATER_OPTION_ROWS = {8: (1, 10), 13: (1, 10), 16: (1,)}  # the cursor's columns in each
_OPTION_ROWS, _LAST_OPTION_ROW = range(2, 11, 2), 16

_TIME = re.compile(rf"(?<![\d{PICTURE}])(\d+)[:{PICTURE}]([0-5]\d)(?!\d)")  # the trainer card's colon is no glyph
_NUMBER = re.compile(rf"(?<![\d{PICTURE}])\d+(?![\d{PICTURE}])")
# Digits alone are no name: the wipe before a battle draws its black over the letter 9.
_PLACE = re.compile(r"[A-Z][A-Za-zÀ-ü.' -]{3}|[ぁ-ヶー]{3}|\d{1,2}[ぁ-ヶー]{2}")
_DEX_ENTRY_NUMBER = re.compile(r"№\.(\d{3})")


def _time(cells: str) -> str | None:
    found = _TIME.search(cells)
    return f"{found[1]}:{found[2]}" if found else None


def is_trainer_card(rows: Grid, language: str) -> bool:
    """Return whether the trainer card shows, in the language with this code."""
    return rows[2].startswith(LANGUAGES[language].layout.card_label, 2)


def read_trainer_card(page: Page) -> Observation | None:
    if not is_trainer_card(page.rows, page.language.code):
        return None
    name_column = 2 + len(page.layout.card_label)
    pictures = [
        "".join(page.cells(Span(row + down, column, column + 2)) for down in (0, 1))
        for row, column in product((12, 15), (3, 7, 11, 15))
    ]
    won = [symbols.BADGE in picture for picture in pictures]
    legible = all(has != (symbols.LEADER_FACE in picture) for has, picture in zip(won, pictures, strict=True))
    return Observation(
        "menu",
        ScreenName.TRAINER_CARD,
        card=Card(page.words(Span(2, name_column, 14)), time=_time(page.cells(Span(6, 9, 15)))),
        money=page.money(Span(4, 8, 15)),
        badges=tuple(name for name, has in zip(page.facts.badges, won, strict=False) if has) if legible else None,
    )


def read_save_card(page: Page) -> Card | None:
    """Read the box of name, badges, Pokédex count and play time that is shown on saving and continuing."""
    for left, top in product((4, 5, 3), (0, 7)):
        if not page.box_at(left, top):
            continue
        name, badges, owned, time = (page.cells(Span(top + down, left + 1, COLUMNS - 1)) for down in (2, 4, 6, 8))
        counts = _NUMBER.search(badges), _NUMBER.search(owned)
        if counts[0] and counts[1]:
            name_shown = None if PICTURE in name[7:] else symbols.spell(name[7:]).strip()
            return Card(name_shown, int(counts[0][0]), int(counts[1][0]), _time(time))
    return None


def shows_continue_card(page: Page) -> bool:
    """Return whether a box shows below the main menu, which can only be the saved game's card."""
    return sum(symbols.VERTICAL in row for row in page.rows[8:]) > 1


def read_keyboard(page: Page) -> Observation | None:
    """Read the naming screen's keys and the name typed so far, or return None on another screen."""
    box = page.box_at(0, 4)
    if not box or symbols.NAME_CARET not in page.rows[3]:
        return None
    keys = {
        (row, column): None if (key := page.rows[row][column + 1]) == PICTURE else symbols.spell(key)
        for row, column in product(range(box.top + 1, box.bottom, 2), range(1, 2 * KEYBOARD_COLUMNS, 2))
    }
    keys[page.layout.case_key.row, 1] = page.words(page.layout.case_key)
    typed = page.cells(page.layout.typed)[: page.rows[3].index(symbols.NAME_CARET) - page.layout.typed.first + 1]
    name = None if PICTURE in typed else symbols.spell(typed.removesuffix(" "))
    menu = labelled_menu(page, keys, KEYBOARD_COLUMNS) if page.shows_both_ends(box) else None
    return Observation("menu", ScreenName.NAMING, menu=menu, typed=name)


def read_options(page: Page) -> Observation | None:
    if not all(page.box_at(0, top) for top in (0, 5, 10)):
        return _read_option_list(page)
    labels: Labels = {}
    for row, columns in {3: page.layout.text_speed_columns, **_LATER_OPTION_ROWS}.items():
        for column, end in zip(columns, (*columns[1:], COLUMNS - 1), strict=True):
            page.complete(span := Span(row, column + 1, end), vocabulary(page.facts, "menus"))
            labels[row, column] = page.words(span)
    *values, _ = labels.items()
    settings = tuple(
        label for (row, column), label in values if label and page.rows[row][column] in (CURSOR, IDLE_CURSOR)
    )
    whole = len(settings) == len(_LATER_OPTION_ROWS)
    return Observation("menu", ScreenName.OPTIONS, menu=labelled_menu(page, labels), settings=settings if whole else ())


def _read_option_list(page: Page) -> Observation | None:
    """Read Yellow's options screen, which has a row for each option with its value after a colon."""
    if page.box_at(0, 0) != (0, 0, COLUMNS - 1, ROWS - 1) or any(":" not in page.rows[row] for row in _OPTION_ROWS):
        return None
    labels: Labels = {(row, 1): page.words(Span(row, 2, COLUMNS - 1)) for row in (*_OPTION_ROWS, _LAST_OPTION_ROW)}
    values = tuple(label.partition(":")[2].strip() for row in _OPTION_ROWS[:3] if (label := labels[row, 1]))
    settings = values if len(values) == 3 else ()
    return Observation("menu", ScreenName.OPTIONS, menu=labelled_menu(page, labels), settings=settings)


def read_dex_entry(page: Page) -> Observation | None:
    if page.rows[0].count(DEX_FRAME) < COLUMNS - 2:
        return None
    number = _DEX_ENTRY_NUMBER.search(page.rows[8])
    species = [found.name for found in page.facts.species.values() if number and found.dex == int(number[1])]
    shown = tuple(Pokemon(name, name) for name in species)
    return Observation("menu", ScreenName.DEX_ENTRY, pokemon=shown, prompt=symbols.MORE in page.rows[16])


def read_dex_list(page: Page) -> Observation | None:
    divider = page.rows[2].find(DEX_FRAME)
    beads = "".join(row[divider] for row in page.rows[1:7])
    if divider == COLUMNS - 1 or beads != (symbols.HUD_SIDE + DEX_FRAME) * 3:
        return None
    column = page.layout.dex_action_column
    rows = record_of(page.facts.game).dex_action_rows
    actions = {(row, column): page.words(Span(row, column + 1, COLUMNS)) for row in rows}
    if any(page.rows[row][column] == CURSOR for row, _ in actions):
        return Observation("menu", ScreenName.DEX_ACTION, menu=labelled_menu(page, actions))
    name_column = page.layout.dex_name_column
    names = {(row, 0): page.words(Span(row, name_column, divider)) for row in range(3, ROWS - 2, 2)}
    unsure = any(page.rows[row][column] == PICTURE for row, _ in actions) and not any(page.find(CURSOR))
    return Observation("menu", None if unsure else ScreenName.DEX, menu=labelled_menu(page, names, scrolls=True))


def read_town_map(page: Page) -> Observation | None:
    """Recognise the town map or FLY's map, which is all picture except for a place name at the top left."""
    if any(row.count(PICTURE) < COLUMNS // 4 or symbols.VERTICAL in row for row in page.rows[2:]):
        return None
    # An attack's flash that begins part way down leaves only the enemy's panel legible, or only its top.
    if is_battle(page) or is_enemy_heading(page, page.layout.place):
        return None
    span, label = page.layout.fly_label
    if page.words(span) == label:
        ready = any(page.find(symbols.UP_ARROW)) and any(page.find(symbols.MORE))  # one is off while it moves
        place = page.words(page.layout.fly_place) if ready else None
        return Observation("menu", ScreenName.FLY, menu=Menu((place,), place, 0, scrolls=True) if place else None)
    return Observation("menu", ScreenName.TOWN_MAP) if _PLACE.match(page.cells(page.layout.place).lstrip()) else None
