"""Reads the battle screen: the two status panels.

Positions are those of the game's layout. The tolerances were chosen by trial.
"""

import re
from dataclasses import replace
from itertools import product

from gen1.screens.page import Page
from pokemon import symbols
from pokemon.observation import PARTY_SIZE, Battle, Pokemon
from pokemon.screens.battle import ENEMY_BAR, PLAYER_BAR, PLAYER_HP, with_sure_bars
from pokemon.screens.page import Span
from pokemon.screens.vocabulary import vocabulary
from pokemon.symbols import BAR_START, BLANK, HUD_LEFT_CORNER, HUD_LINE, HUD_RIGHT_CORNER, LEVEL, PICTURE

_HEADING = re.compile(rf" *(?P<name>.+?)(?: *{LEVEL}(?P<level>[1-9]\d?)| *(?P<top>100)| +(?P<status>[^ ]+)) *")
_PICTURE_CELLS = frozenset(
    (top + row, left + column) for top, left in ((0, 12), (5, 1)) for row in range(7) for column in range(7)
)
# The parts of those in which no other screen has a picture
_FAR_CORNERS = frozenset(product(range(6, 12), range(1, 6))), frozenset(product(range(4), range(14, 19)))
_MAX_STRAY_CELLS = 36  # of 130, nearly all of which a map would fill
_BALL_CELLS = frozenset((row, left + place) for row, left in ((2, 3), (10, 11)) for place in range(PARTY_SIZE))


def _has_enemy_frame(page: Page) -> bool:
    """Return whether part of the border of the enemy's status panel shows."""
    ends = page.rows[3][1:3] == HUD_LEFT_CORNER + HUD_LINE, page.rows[3][9:11] == HUD_LINE + symbols.HUD_RIGHT_TIP
    return any(ends) or (page.rows[2][3] == BAR_START and page.rows[3][3] in HUD_LINE + PICTURE)


def _has_player_frame(page: Page) -> bool:
    """Return whether part of the border of the player's status panel shows."""
    return page.rows[11][17:19] == HUD_LINE + HUD_RIGHT_CORNER or page.rows[11][9:11] == symbols.HUD_LEFT_TIP + HUD_LINE


def is_battle(page: Page) -> bool:
    """Return whether this is a battle: a status panel shows, or a Pokémon or trainer stands alone in its corner."""
    if sum(BAR_START in row for row in page.rows) > 2:  # a party list, in a window that is misplaced
        return False
    if _has_enemy_frame(page) or _has_player_frame(page) or page.bar(PLAYER_BAR) is not None:
        return True
    if not page.box_at(0, 12):
        return False
    if page.rows[3][3] == HUD_LINE:  # all that the bag leaves of the enemy's frame, but for its corner
        return True
    if page.box_at(9, 2) and not page.rows[0][:12].strip():  # the level-up box, over all of the player's panel
        return True
    drawn = page.drawn_cells() - _BALL_CELLS  # the balls come a moment before their frame
    strays = len(drawn - _PICTURE_CELLS)  # an attack's sprites, or something laid over the picture
    in_a_corner = any(len(drawn & corner) >= len(corner) / 3 for corner in _FAR_CORNERS)
    return bool(drawn) and (not strays or (in_a_corner and strays <= min(_MAX_STRAY_CELLS, len(drawn) / 2)))


def is_enemy_heading(page: Page, span: Span) -> bool:
    """Return whether the span holds a species name, followed by at most a level or a status."""
    line = symbols.spell(page.cells(span).partition(PICTURE)[0].partition(LEVEL)[0]).strip()
    names = (line.removesuffix(ending).strip() for ending in ("", *page.layout.statuses))
    return any(name in page.facts.species_named for name in names)


def read_battle(page: Page) -> Battle:
    """Read both status panels, leaving out an HP bar that disagrees with the figures."""
    if _has_enemy_frame(page) and _is_ball_row(page):
        return Battle(kind="trainer")
    return with_sure_bars(_enemy(page), _player(page))


def _enemy(page: Page) -> Pokemon | None:
    if not _has_enemy_frame(page):
        return None
    names, heading = vocabulary(page.facts, "species"), page.layout.enemy_heading
    if len(heading) > 1:  # the name has a row to itself, and one of up to four letters is moved right
        row, _, end = heading[0]
        page.complete(Span(row, end - len(page.cells(heading[0]).lstrip()), end), names)
    if page.language.voicing_marks:
        page.mend_voicing(heading[0], names)
    enemy = _panel(page, heading, ENEMY_BAR)
    if enemy and enemy.name in page.facts.species_named:
        return replace(enemy, species=enemy.name)
    return replace(enemy, name=None) if enemy and enemy.name and names.is_misread(enemy.name) else enemy


def _player(page: Page) -> Pokemon | None:
    in_place = _has_player_frame(page) or page.cells(PLAYER_BAR)[0] == BAR_START
    player = _panel(page, page.layout.player_heading, PLAYER_BAR) if in_place else None
    hp, max_hp = page.ratio(PLAYER_HP)
    return player and replace(player, hp=hp, max_hp=max_hp)


def _is_ball_row(page: Page) -> bool:
    """Return whether the enemy's panel shows a trainer's party as balls, in place of a name and an HP bar."""
    nameless = all(page.words(span) == "" for span in page.layout.enemy_heading)
    return nameless and page.rows[2][2] == BLANK and BAR_START not in page.rows[2]


def _panel(page: Page, heading: tuple[Span, ...], bar: Span) -> Pokemon | None:
    """Read a status panel's name, level, status and HP bar, or return None if none of it is legible."""
    fraction = page.bar(bar)
    whole = all(page.words(span) is not None for span in heading)
    found = _HEADING.fullmatch(BLANK.join(map(page.cells, heading))) if whole else None
    status = page.layout.statuses.get(found["status"]) if found else None
    if not found or (found["status"] and not status):
        return None if fraction is None else Pokemon(level=page.level(heading[-1]), hp_fraction=fraction)
    level = found["level"] or found["top"]
    name = symbols.spell(found["name"]).strip()
    return Pokemon(name or None, level=int(level) if level else None, hp_fraction=fraction, status=status)
