"""Decides which screen a grid shows, and gathers what its parts say."""

from dataclasses import replace
from functools import lru_cache

from gen2.screens import battle, boxes, gear, lists, menus, party, whole
from pokemon import symbols
from pokemon.facts import GameFacts
from pokemon.observation import Observation, Pokemon, ScreenName
from pokemon.screens.page import Page, Span
from pokemon.screens.unread import with_unread_marked
from pokemon.screens.writing import has_loose_writing, with_dialogue, without_menu, without_scenery
from pokemon.symbols import HORIZONTAL, TEXT_BOX_TOP, Grid
from pokemon.vision.boxes import is_displaced
from vision.grid import NO_TEXT

_WHOLE_SCREENS = (
    party.read_summary, whole.read_trainer_card, whole.read_keyboard, whole.read_options, gear.read_gear,
    gear.read_map, gear.read_dex, boxes.read_box,
)  # fmt: skip
_MONEY, _SELLERS_MONEY = Span(1, 12, 19), Span(12, 1, 8)


@lru_cache(maxsize=256)
def parse(grid: Grid, facts: GameFacts) -> Observation:
    """Return what the grid shows. With no box, panel or known layout, the scene is `unknown`."""
    if is_displaced(grid):
        return Observation("unknown", game=facts.game, text=NO_TEXT)
    page = Page(grid, facts)
    seen, rows = next((found for read in _WHOLE_SCREENS if (found := read(page))), None), page.rows
    if not seen:
        backdrop = _backdrop(page)
        if backdrop == "battle" and HORIZONTAL not in rows[TEXT_BOX_TOP] + rows[-1]:  # its graphics are spoilt
            return Observation("unknown", game=facts.game, text=NO_TEXT)
        seen = _layered(page, backdrop)
        if backdrop == "map" and not has_loose_writing(rows):
            rows = tuple(without_scenery(row) if seen.scene != "unknown" else "" for row in rows)
        if backdrop == "map":  # the other screens have drawings that touch their words
            rows = with_unread_marked(rows)
    return replace(seen, game=facts.game, text=tuple(symbols.spell(row).rstrip() for row in rows))


def _backdrop(page: Page) -> menus.Backdrop:
    if party.is_party(page):
        return "party"
    if lists.is_pack(page):
        return "pack"
    return "battle" if battle.is_battle(page) else "map"


def _layered(page: Page, backdrop: menus.Backdrop) -> Observation:
    """Read a screen that consists of boxes over the map, a battle, the pack or the party list."""
    money = page.money(_MONEY) if page.box_at(11, 0) else _lift_money(page) if backdrop == "pack" else None
    seen = with_dialogue(page, Observation("menu", money=money, card=whole.read_save_card(page)))
    front = _front_box(page, seen, backdrop)
    if backdrop == "battle":
        return battle.with_panels(page, front or seen)
    if backdrop == "party":
        return party.with_party(page, front or seen, is_in_front=not front)
    if backdrop == "pack":
        return front or lists.read_pack(page, seen)
    return front or lists.read_shop(page, seen) or menus.read_dial(page, seen) or without_menu(page, seen)


def _lift_money(page: Page) -> int | None:
    """Return the money that lies over the text box during a sale, and take its box off the page."""
    if not page.box_at(0, TEXT_BOX_TOP - 1):
        return None
    money = page.money(_SELLERS_MONEY)
    page.rows = (*page.rows[:TEXT_BOX_TOP], "┌" + "─" * 18 + "┐", "│" + " " * 18 + "│", *page.rows[TEXT_BOX_TOP + 2 :])
    return money


def _front_box(page: Page, seen: Observation, backdrop: menus.Backdrop) -> Observation | None:
    """Return `seen` with the level-up box, active menu or quantity box added, or None if there is none."""
    if stats := party.read_level_up(page):
        return replace(seen, screen=ScreenName.LEVEL_UP, pokemon=(Pokemon(stats=stats),))
    front = menus.read_continue(page, seen) or menus.read_quantity(page, seen)
    if not front and not page.box_at(14, 7):  # a question's box leaves the store's cursor drawn
        front = lists.read_store(page, seen)
    front = front or menus.read_menu(page, seen, backdrop)
    return front and boxes.with_current_box(page, front)
