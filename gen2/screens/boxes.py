"""Reads the PC's lists of Pokémon, and the name of its open box."""

from dataclasses import replace

from gen2.screens.menus import read_menu
from pokemon.observation import Observation, Pokemon, ScreenName
from pokemon.screens.cursors import labelled_menu
from pokemon.screens.page import Page, Span

_ROWS, _CURSOR_COLUMN, _NAME_END = range(4, 13, 2), 8, 19
_TITLE, _CURRENT = Span(1, 9, 19), Span(2, 11, 19)
_LEVEL, _SPECIES = Span(12, 1, 5), Span(14, 1, 12)  # of the one under the cursor
_LINE_TOP, _LINE = 15, Span(16, 1, 19)  # its text box has one line
_QUESTIONS = ("Choose a PKMN.", "What's up?", "Release PKMN?", "Move to where?")
_ACTIONS = ("DEPOSIT", "WITHDRAW", "MOVE")


def read_box(page: Page) -> Observation | None:
    """Read a list of the party or of a box, or the menu in front of it. Only the entry under the cursor has a level."""
    if not page.box_at(0, _LINE_TOP):
        return None
    line, title = page.words(_LINE), page.words(_TITLE)
    seen = Observation("menu", ScreenName.PC_POKEMON, dialogue=line or None)
    if line and line not in _QUESTIONS:  # any cursor is left over
        return replace(seen, dialogue_lines=(line, ""))
    seen = replace(seen, box=None if title == "PARTY PKMN" else title or None)
    if page.box_at(_CURSOR_COLUMN + 1, 4) or page.box_at(14, 11):
        front = read_menu(page, seen, "map") or seen
        return (
            replace(front, screen=ScreenName.BOX_ACTION) if front.menu and front.menu.options[0] in _ACTIONS else front
        )
    labels = {(row, _CURSOR_COLUMN): page.words(Span(row, _CURSOR_COLUMN + 1, _NAME_END)) for row in _ROWS}
    if not (menu := labelled_menu(page, {place: name for place, name in labels.items() if name != ""}, scrolls=True)):
        return seen
    species = page.words(_SPECIES)
    shown = Pokemon(menu.selected, species if species in page.facts.species_named else None, page.level(_LEVEL))
    names = menu.options[:-1] if menu.options[-1] == "CANCEL" else menu.options
    listed = tuple(shown if index == menu.cursor else Pokemon(name) for index, name in enumerate(names))
    return replace(seen, menu=menu, pokemon=listed)


def with_current_box(page: Page, seen: Observation) -> Observation:
    """Add the name of the open box to the list of boxes, which is headed by it."""
    return replace(seen, box=page.words(_CURRENT)) if seen.screen == ScreenName.CHANGE_BOX else seen
