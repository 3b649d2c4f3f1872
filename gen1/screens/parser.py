"""Decides which screen a grid shows, and gathers what its parts say."""

import re
from dataclasses import replace
from functools import lru_cache

from gen1.languages.layout import Span
from gen1.screens import battle, menus, party, whole
from gen1.screens.page import Page
from gen1.screens.unread import with_unread_marked
from pokemon import symbols
from pokemon.facts import GameFacts
from pokemon.observation import Battle, Menu, Observation, Pokemon, ScreenName
from pokemon.symbols import BOX, TEXT_BOX_TOP, Grid
from pokemon.vision.boxes import is_displaced
from vision.grid import COLUMNS, NO_TEXT, ROWS

_WHOLE_SCREENS = (
    party.read_summary,
    whole.read_trainer_card,
    whole.read_keyboard,
    whole.read_options,
    whole.read_dex_entry,
    whole.read_dex_list,
    whole.read_town_map,
)
_FRAMED = re.compile(f"[{BOX}].*[{BOX}]")
_WORD_LETTERS = 4
_WORD = re.compile(rf"[^\W\d_]{{{_WORD_LETTERS},}}")
_EVOLUTION_CELLS = frozenset((row, column) for row in range(2, 9) for column in range(7, 14))
_NOT_SPEECH = BOX + symbols.PICTURE + symbols.CURSOR + symbols.IDLE_CURSOR
_NO_LETTERS = symbols.MARKS + " "
_FIRST_MAIN_ENTRY = Span(2, 2, 14)
_LINE_ROWS, _SCROLLING_LINE_ROWS = (14, 16), (13, 15)


@lru_cache(maxsize=256)
def parse(grid: Grid, facts: GameFacts) -> Observation:
    """Return what the grid shows. With no box, panel or known layout, the scene is `unknown` and only `text` is read.

    The caller knows whether that is the overworld, and adds the map and the player.
    """
    if is_displaced(grid):
        return Observation("unknown", game=facts.game, text=NO_TEXT)
    page = Page(grid, facts)
    seen = next((found for read in _WHOLE_SCREENS if (found := read(page))), None)
    if seen:
        rows = with_unread_marked(page.rows, seen.screen)
    else:
        backdrop: menus.Backdrop = "party" if party.is_party(page) else "battle" if battle.is_battle(page) else "map"
        seen, rows = _layered(page, backdrop), page.rows
        if backdrop == "map" and not has_loose_writing(rows):
            rows = tuple(_without_scenery(row) if seen.scene != "unknown" else "" for row in rows)
        rows = with_unread_marked(rows, backdrop)
    return replace(seen, game=facts.game, text=tuple(symbols.spell(row).rstrip() for row in rows))


def has_loose_writing(rows: Grid) -> bool:
    """Return whether a word is written outside any box, as in the diploma or the credits.

    It must have four different letters, which scenery never mimics.
    """
    return any(len(set(word)) >= _WORD_LETTERS for row in rows for word in _WORD.findall(_FRAMED.sub(" ", row)))


def _without_scenery(row: str) -> str:
    """Blank the part of a row outside boxes. Over the map, a tile there that looks like a letter is scenery."""
    framed = _FRAMED.search(row)
    return symbols.BLANK * framed.start() + framed[0] if framed else ""


def _layered(page: Page, backdrop: menus.Backdrop) -> Observation:
    """Read a screen that consists of boxes over the map, a battle or the party list."""
    seen = _with_dialogue(page, Observation("menu", money=menus.read_money(page)))
    front = _front_box(page, seen, backdrop)
    seen = front or seen
    if backdrop == "battle":
        return _in_battle(page, seen)
    if backdrop == "party":
        members = party.read_party(page)
        if front or party.is_under_an_unread_menu(page):
            return replace(seen, party=members)
        menu = party.party_menu(page, members) if members else None
        return replace(seen, screen=ScreenName.PARTY, party=members, menu=menu)
    if card := whole.read_save_card(page):
        seen = replace(seen, card=card)
        # The practice cartridge leaves a hollow cursor under the card
        if page.rows[2][1] == symbols.IDLE_CURSOR and (chosen := page.words(_FIRST_MAIN_ENTRY)):
            seen = replace(seen, screen=ScreenName.CONTINUE, menu=Menu((chosen,), chosen, 0))
    if seen.screen == ScreenName.MAIN_MENU and whole.shows_continue_card(page):
        seen = replace(seen, screen=ScreenName.CONTINUE)
    if front or seen.screen:
        return seen
    if page.box_at(0, TEXT_BOX_TOP):
        drawn = page.drawn_cells()
        screen = ScreenName.EVOLUTION if drawn and drawn <= _EVOLUTION_CELLS else None
        return replace(seen, scene="dialogue", screen=screen)
    boxed = any(page.box_at(column, row) for row, column in page.find(symbols.TOP_LEFT))
    return seen if boxed else Observation("unknown")


def _front_box(page: Page, seen: Observation, backdrop: menus.Backdrop) -> Observation | None:
    """Return `seen` with the level-up box, active menu or quantity box added, or None if there is none."""
    if stats := party.read_level_up(page):
        return replace(seen, screen=ScreenName.LEVEL_UP, pokemon=(Pokemon(stats=stats),))
    if with_menu := menus.read_menu(page, seen, backdrop):
        return with_menu
    if quantity := menus.read_quantity(page, seen):
        return replace(seen, screen=ScreenName.QUANTITY, quantity=quantity)
    return None


def _in_battle(page: Page, seen: Observation) -> Observation:
    """Return `seen` as a battle, with the status panels and any move list added."""
    panels = battle.read_battle(page)
    if seen.screen == ScreenName.MOVES and seen.menu:
        panels = replace(panels, player=replace(panels.player or Pokemon(), moves=battle.read_moves(page, seen.menu)))
    if seen.screen == ScreenName.SAFARI_MENU:
        panels = replace(panels, kind="safari")
    return replace(seen, scene="battle", battle=None if panels == Battle() else panels)


def _with_dialogue(page: Page, seen: Observation) -> Observation:
    """Add the bottom text box, unless a menu covers some of its lines or is itself drawn there."""
    if not page.box_at(0, TEXT_BOX_TOP):
        return seen
    inside = {row: page.cells(Span(row, 1, COLUMNS - 1)) for row in range(TEXT_BOX_TOP + 1, ROWS - 1)}
    if any(symbol in inside[row] for row in _LINE_ROWS for symbol in _NOT_SPEECH):
        return seen
    written = {row: " ".join(symbols.spell(cells).split()).strip(_NO_LETTERS) for row, cells in inside.items()}
    scrolling = not any(written[row] for row in _LINE_ROWS)
    if scrolling and any(symbols.PICTURE in inside[row] for row in _SCROLLING_LINE_ROWS):
        return seen
    lines = tuple(written[row] for row in (_SCROLLING_LINE_ROWS if scrolling else _LINE_ROWS))
    return replace(
        seen, dialogue=" ".join(filter(None, lines)) or None, dialogue_lines=lines, prompt=symbols.MORE in inside[16]
    )
