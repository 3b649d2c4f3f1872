"""Reads the battle screen's two status panels."""

from dataclasses import replace
from itertools import product

from gen2.screens.party import read_status
from pokemon.observation import Battle, Observation, Pokemon, ScreenName
from pokemon.screens.battle import ENEMY_BAR, PLAYER_BAR, PLAYER_HP, read_moves, with_sure_bars
from pokemon.screens.page import Page, Span
from pokemon.symbols import BAR_START, HUD_LEFT_CORNER, HUD_LEFT_TIP, HUD_RIGHT_CORNER, HUD_RIGHT_TIP, TEXT_BOX_TOP

_ENEMY_NAME, _ENEMY_LEVEL = Span(0, 1, 11), Span(1, 6, 9)  # an ailment takes the level's place
_PLAYER_NAME, _PLAYER_LEVEL = Span(7, 10, 20), Span(8, 14, 17)
_MOVE_TYPE, _MOVE_PP, _MOVE_DISABLED = Span(10, 2, 10), Span(11, 5, 10), Span(10, 1, 2)
_PICTURE_CELLS = frozenset((*product(range(7), range(12, 19)), *product(range(6, 12), range(2, 8))))


def _has_enemy_frame(page: Page) -> bool:
    """Return whether an end of the enemy's panel shows. The line between looks like an empty HP bar."""
    return page.rows[3][1] == HUD_LEFT_CORNER or page.rows[3][10] == HUD_RIGHT_TIP


def _has_player_frame(page: Page) -> bool:
    return page.rows[11][9] == HUD_LEFT_TIP or page.rows[11][18] == HUD_RIGHT_CORNER


def is_battle(page: Page) -> bool:
    """Return whether a status panel shows, or nothing but the two sides' pictures above the text box."""
    if _has_enemy_frame(page) or _has_player_frame(page) or page.bar(PLAYER_BAR) is not None:
        return True
    return bool(page.box_at(0, TEXT_BOX_TOP) and (drawn := page.drawn_cells()) and drawn <= _PICTURE_CELLS)


def with_panels(page: Page, seen: Observation) -> Observation:
    """Return `seen` as a battle, with the status panels and any move list added."""
    panels = _read_panels(page)
    if seen.screen == ScreenName.MOVES and seen.menu:
        moves = read_moves(page, seen.menu, _MOVE_TYPE, _MOVE_PP, _MOVE_DISABLED)
        panels = replace(panels, player=replace(panels.player or Pokemon(), moves=moves))
    return replace(seen, scene="battle", battle=None if panels == Battle() else panels)


def _read_panels(page: Page) -> Battle:
    if _has_enemy_frame(page) and page.words(_ENEMY_NAME) == "" and BAR_START not in page.rows[ENEMY_BAR.row]:
        return Battle(kind="trainer")  # the panel holds a row of balls
    enemy, player = (
        _panel(page, _ENEMY_NAME, _ENEMY_LEVEL, ENEMY_BAR),
        _panel(page, _PLAYER_NAME, _PLAYER_LEVEL, PLAYER_BAR),
    )
    if enemy and enemy.name in page.facts.species_named:
        enemy = replace(enemy, species=enemy.name)
    hp, max_hp = page.ratio(PLAYER_HP)
    return with_sure_bars(enemy, player and replace(player, hp=hp, max_hp=max_hp))


def _panel(page: Page, name: Span, level: Span, bar: Span) -> Pokemon | None:
    """Read a status panel, or return None if it has no HP bar."""
    if page.cells(bar)[0] != BAR_START:
        return None
    # With no gender to show after it, the level starts a tile further left.
    number = page.level(level) or page.level(Span(level.row, level.first - 1, level.end))
    return Pokemon(page.words(name) or None, level=number, hp_fraction=page.bar(bar), status=read_status(page, level))
