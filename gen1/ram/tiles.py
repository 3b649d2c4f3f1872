"""Converts the game's tile map in RAM to a grid of symbols.

Codes 0x60 to 0x7F mean different things on different screens, and work RAM does not say which graphics are loaded. So
the screen is first recognised by the border that it draws.
"""

import re
from functools import cache

from gen1.charmap import character_map
from gen1.languages import LANGUAGES
from gen1.screens.counts import with_overflowed_tens
from pokemon import symbols
from pokemon.symbols import BLANK, PICTURE, Grid
from vision.grid import COLUMNS

FIRST_GLYPH_CODE = 0x60
BLANK_CODE = 0x7F

_TEXT = ("font", "font_extra")
_BARS = (*_TEXT, "font_battle_extra")
_SHEETS = {
    "text": _TEXT,
    "party": _BARS,
    "battle": (*_BARS, "battle_hud_1", "battle_hud_2", "battle_hud_3"),
    "summary": (*_BARS, "battle_hud_1", "P"),
    "naming": (*_BARS, "ED"),
    "dex": (*_BARS, "pokedex"),
    "town_map": (*_BARS, "up_arrow"),
    "trainer_card": ("font", "badges"),
}
_REDRAWN: dict[str, dict[int, str]] = {
    "battle": {0x60: PICTURE, 0x61: PICTURE},  # the last tiles of the player's Pokémon
    "summary": {0x76: symbols.HUD_LINE, 0x77: symbols.HUD_RIGHT_CORNER, 0x78: symbols.HUD_SIDE},
    "dex": {0x72: PICTURE},  # the ball beside a species that is owned
    "town_map": dict.fromkeys(range(0x60, 0x70), PICTURE),
    "trainer_card": {BLANK_CODE: BLANK},
}
_LEVEL_IN_LIST = re.compile(r"ぃ(?=\d)")  # a PC's list of Pokémon loads the level sign over this letter


@cache
def _table(language: str, screen: str) -> str:
    """Return the symbol for each of the 256 tile codes on this kind of screen."""
    codes = character_map(language, *_SHEETS[screen]) | _REDRAWN.get(screen, {})
    if screen == "trainer_card":
        codes |= LANGUAGES[language].card_tiles
    return "".join(codes.get(code, PICTURE) for code in range(256))


def _screen(tiles: bytes) -> str:
    """Return which kind of screen the tile map shows, as a key of _SHEETS."""

    def at(column: int, row: int) -> int:
        return tiles[row * COLUMNS + column]

    if at(19, 1) == 0x78:
        return "trainer_card" if at(0, 0) == 0x79 else "summary"
    if (at(0, 0) == 0x63 and at(1, 0) == 0x64) or any(at(x, 0) == 0x71 and at(x, 1) in (0x70, 0x71) for x in (10, 14)):
        return "dex"
    if all(0x60 <= code < 0x70 for code in tiles[-COLUMNS:]):
        return "town_map"
    if at(0, 4) == 0x79 and b"\x77" in tiles[3 * COLUMNS : 4 * COLUMNS]:
        return "naming"
    if at(1, 2) == 0x73 or at(1, 3) == 0x74 or at(18, 11) == 0x77 or at(9, 11) == 0x6F or at(7, 11) == 0x61:
        return "battle"
    return "party" if b"\x71\x62" in tiles or 0x6E in tiles[: 2 * COLUMNS] else "text"


def read_grid(tiles: bytes, language: str) -> Grid:
    cells = _LEVEL_IN_LIST.sub(symbols.LEVEL, tiles.decode("latin-1").translate(_table(language, _screen(tiles))))
    grid = tuple(cells[start : start + COLUMNS] for start in range(0, len(cells), COLUMNS))
    return with_overflowed_tens(grid, lambda row, column: tiles[row * COLUMNS + column])


def is_title(tiles: bytes) -> bool:
    """Return whether the tile map shows the title screen, whose logo (in Yellow, Pikachu's ears) uses consecutive
    codes.
    """
    ears = tiles[8 * COLUMNS + 4 : 8 * COLUMNS + 8] + tiles[8 * COLUMNS + 12 : 8 * COLUMNS + 16]
    return tiles[COLUMNS + 2 : COLUMNS + 18] == bytes(range(0x80, 0x90)) or ears == bytes(range(0x80, 0x88))
