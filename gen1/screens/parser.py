"""Decides which screen a grid shows, and gathers what its parts say."""

from dataclasses import replace
from functools import lru_cache

from gen1.screens import battle, menus, party, whole
from gen1.screens.page import Page
from gen1.screens.unread import with_unread_marked
from pokemon import symbols
from pokemon.facts import GameFacts
from pokemon.observation import Battle, Menu, Observation, Pokemon, ScreenName
from pokemon.screens.battle import read_moves
from pokemon.screens.page import Span
from pokemon.screens.writing import has_loose_writing, with_dialogue, without_menu, without_scenery
from pokemon.symbols import Grid
from pokemon.vision.boxes import is_displaced
from vision.grid import NO_TEXT

_WHOLE_SCREENS = (
    party.read_summary,
    whole.read_trainer_card,
    whole.read_keyboard,
    whole.read_options,
    whole.read_dex_entry,
    whole.read_dex_list,
    whole.read_town_map,
)
_FIRST_MAIN_ENTRY = Span(2, 2, 14)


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
            rows = tuple(without_scenery(row) if seen.scene != "unknown" else "" for row in rows)
        rows = with_unread_marked(rows, backdrop)
    return replace(seen, game=facts.game, text=tuple(symbols.spell(row).rstrip() for row in rows))


def _layered(page: Page, backdrop: menus.Backdrop) -> Observation:
    """Read a screen that consists of boxes over the map, a battle or the party list."""
    seen = with_dialogue(page, Observation("menu", money=menus.read_money(page)))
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
    return seen if front or seen.screen else without_menu(page, seen)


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
        moves = read_moves(page, seen.menu, page.layout.move_type, page.layout.move_pp, page.layout.move_disabled)
        panels = replace(panels, player=replace(panels.player or Pokemon(), moves=moves))
    if seen.screen == ScreenName.SAFARI_MENU:
        panels = replace(panels, kind="safari")
    return replace(seen, scene="battle", battle=None if panels == Battle() else panels)
