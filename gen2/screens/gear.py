"""Reads the Pokégear's four cards, the map for Fly, and the Pokédex."""

import re
from dataclasses import replace

from pokemon.observation import Observation, Pokemon, ScreenName
from pokemon.screens.cursors import labelled_menu
from pokemon.screens.page import Page, Span
from pokemon.screens.writing import has_loose_writing, with_dialogue
from pokemon.symbols import BLANK, PICTURE, TEXT_BOX_TOP, VERTICAL
from vision.grid import COLUMNS
from vision.observation import Menu

_FLY_PLACE, _MAP_PLACE, _STATION = Span(1, 2, 18), Span(0, 9, COLUMNS), Span(9, 1, 19)
_PHONE_ROWS, _PHONE_CURSOR_COLUMN = range(4, 11, 2), 1
_DISPLAY_ROW = PICTURE + BLANK * 18 + PICTURE  # above and below the station's name
_DEX_WINDOW = (PICTURE * COLUMNS, BLANK * 11 + PICTURE * 9)  # RAM holds only the list, which slides in from the right
_DEX_NAME = Span(3, 9, 19)


def read_gear(page: Page) -> Observation | None:
    """Read the clock, the phone's list or the radio. The clock's time is left in the text."""
    rows = page.rows
    if not page.box_at(0, TEXT_BOX_TOP):
        return None
    if rows[1].startswith("SWITCH", 13):
        return Observation("menu", ScreenName.POKEGEAR)
    speech = with_dialogue(page, Observation("menu"))
    if speech.dialogue == "Whom do you want to call?" and VERTICAL not in "".join(rows[:TEXT_BOX_TOP]):
        names = {(row, _PHONE_CURSOR_COLUMN): page.words(Span(row, 2, COLUMNS - 1)) for row in _PHONE_ROWS}
        menu = labelled_menu(page, {place: name and name.rstrip(":") for place, name in names.items()}, scrolls=True)
        return Observation("menu", ScreenName.PHONE, menu=menu)
    if rows[8] == rows[10] == _DISPLAY_ROW and rows[9][0] == PICTURE:
        station = page.words(_STATION)
        return replace(speech, screen=ScreenName.RADIO, settings=(station,) if station else ())
    return None


def read_map(page: Page) -> Observation | None:
    """Read the town map, or the map for Fly, which is a list that shows one town at a time."""
    if page.rows[0].startswith("Where?", _FLY_PLACE.first):
        town = page.words(_FLY_PLACE)
        return Observation("menu", ScreenName.FLY, menu=Menu((town,), town, 0, scrolls=True) if town else None)
    is_labelled = (
        re.match(r"[A-Z][A-Z. ']{2}", page.cells(_MAP_PLACE)) and page.rows[0][_MAP_PLACE.first - 1] == PICTURE
    )
    is_map = is_labelled and not page.box_at(0, TEXT_BOX_TOP) and not has_loose_writing(page.rows[2:])
    return Observation("menu", ScreenName.TOWN_MAP) if is_map else None


def read_dex(page: Page) -> Observation | None:
    """Recognise the Pokédex's list, or an entry, which also follows the catch of a new species."""
    if page.rows[11].startswith("SEEN", 1) or page.rows[:2] == _DEX_WINDOW:
        return Observation("menu", ScreenName.DEX)
    if not (page.rows[7].startswith("HT", 9) and page.rows[9].startswith("WT", 9)):
        return None
    name, seen = page.words(_DEX_NAME), Observation("menu", ScreenName.DEX_ENTRY)
    return replace(seen, pokemon=(Pokemon(species=name),)) if name in page.facts.species_named else seen
