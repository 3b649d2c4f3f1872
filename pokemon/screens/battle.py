"""Reads what battles show alike in every generation: HP bars and the move list."""

from dataclasses import replace

from pokemon.observation import Battle, Move, Pokemon
from pokemon.screens.page import Page, Span
from vision.observation import Menu

ENEMY_BAR, PLAYER_BAR, PLAYER_HP = Span(2, 3, 10), Span(9, 11, 18), Span(10, 11, 18)
_BAR_LAG = 0.1  # more than the bar and the figures differ by while both run down


def with_sure_bars(enemy: Pokemon | None, player: Pokemon | None) -> Battle:
    """Return the two panels as a battle, leaving out an HP bar that disagrees with the figures."""
    if player and _bar_contradicts_figures(player):  # the picture has lost the shade that bars are filled with
        return Battle(enemy and replace(enemy, hp_fraction=None), replace(player, hp_fraction=None))
    if player and player.hp_fraction == 1 and player.hp != player.max_hp:  # the last pixel goes with the first point
        player = replace(player, hp_fraction=None)
    if player and player.hp_fraction == 0 and player.hp is None:  # it is drawn empty, and then filled and given figures
        player = replace(player, hp_fraction=None)
    return Battle(enemy, player)


def _bar_contradicts_figures(panel: Pokemon) -> bool:
    """Return whether the HP bar is empty although the figures show plenty of HP."""
    return panel.hp_fraction == 0 and (panel.hp or 0) > _BAR_LAG * (panel.max_hp or 0)


def read_moves(page: Page, menu: Menu, type_at: Span, pp_at: Span, disabled_at: Span) -> tuple[Move, ...]:
    """Return the moves in the battle's move list. Only the one under the cursor has its type and PP."""
    pp, max_pp = page.ratio(pp_at)
    disabled = bool(page.words(disabled_at))
    shown_type = read_type(page, type_at)
    known = page.facts.move_named.get(menu.selected or "")
    # The box is redrawn after the cursor has moved, so for a moment it still describes another move.
    if known and not disabled and shown_type != known.type:
        return tuple(map(Move, menu.options))
    selected = Move(menu.selected or "", pp, max_pp, None if disabled else shown_type, disabled)
    return tuple(selected if index == menu.cursor else Move(name) for index, name in enumerate(menu.options))


def read_type(page: Page, span: Span) -> str | None:
    """Return the English name of the type that is written in the span, or None."""
    label = page.words(span)
    return next((name for name, shown in page.facts.type_labels.items() if shown == label), None)
