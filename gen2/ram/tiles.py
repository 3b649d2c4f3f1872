"""Converts the game's tile map in RAM to a grid of symbols.

Codes 0x60 to 0x78 mean different things on different screens, and work RAM does not say which graphics are loaded. So
the screen is first recognised by the codes that it draws.
"""

from functools import cache

from gen2.charmap import FONT
from gen2.screens.whole import COMMAND_COLUMNS, COMMAND_ROW, KEY_COLUMNS, is_keyboard
from gen2.sheets import SHEETS
from gen2.sprite_symbols import PC_CURSOR_COLUMN, is_badge_page, is_pc_list, with_badges, written
from pokemon.symbols import BLANK, BOX, CURSOR, HUD_LINE, NAME_CARET, PICTURE, Grid
from vision.fingerprint import SPRITE, TILE
from vision.grid import COLUMNS

_SIDE_CODE, _BLANK_CODE = 0x7C, 0x7F
SPRITES_BYTES = 160  # their table lies just before the tile map
_KEYS_TOP, _BOX_KEYS_TOP = 8, 6
_SIGN_ROWS = 4  # Crystal leaves the sign with a place's name in the tile map's first rows
# The sheets that each kind of screen has loaded, in order, with the code of each one's first tile
_BARS = (("FontBattleExtra", 0x60),)
_LOADED = {
    "text": (("FontExtra", 0x60),),
    "summary": _BARS,
    "battle": (*_BARS, ("EnemyHPBarBorderGFX", 0x6C), ("HPExpBarBorderGFX", 0x73)),
    "keyboard": (),
    "card": (),
}
_REDRAWN = {"keyboard": {0xF2: NAME_CARET, 0xEB: HUD_LINE}}
_FRAME_CODE, _FONT_CODE = 0x79, 0x80
_CARD_HEADING = bytes(_FONT_CODE + FONT.index(letter) for letter in "NAME/")
_HP_LABEL, _LEVEL_SIGN, _NUMBER_SIGN = b"\x60\x61", 0x6E, 0x74
# A Pokémon that is shown in a box over the map is drawn, column by column, with the font's codes.
_PORTRAIT_LEFT, _PORTRAIT_ROWS, _PORTRAIT_SIZE = 7, range(5, 12), 7


@cache
def _table(screen: str) -> str:
    """Return the symbol for each of the 256 tile codes on this kind of screen."""
    codes: dict[int, str] = {}
    for sheet, first in (*_LOADED[screen], ("Font", _FONT_CODE)):
        codes.update(enumerate(SHEETS[sheet].symbols, first))
    codes.update(enumerate((PICTURE * len(BOX) if screen == "card" else BOX) + BLANK, _FRAME_CODE))
    codes.update(_REDRAWN.get(screen, {}))
    return "".join(codes.get(code, PICTURE) for code in range(256))


def _screen(tiles: bytes) -> str:
    """Return which kind of screen the tile map shows, as a key of _LOADED."""
    if _NUMBER_SIGN in (tiles[8], tiles[3 * COLUMNS + 9]):  # the second is an egg's
        return "summary"
    if tiles.startswith(_CARD_HEADING, 2 * COLUMNS + 2):
        return "card"
    has_panel = tiles[3 * COLUMNS + 1] == 0x74 or tiles[11 * COLUMNS + 9] == 0x6F or tiles[11 * COLUMNS + 18] == 0x77
    return "battle" if has_panel or _HP_LABEL in tiles or _LEVEL_SIGN in tiles else "text"


def _rows(tiles: bytes, screen: str) -> Grid:
    cells = tiles.decode("latin-1").translate(_table(screen))
    return tuple(cells[start : start + COLUMNS] for start in range(0, len(cells), COLUMNS))


def is_bare_map(tiles: bytes) -> bool:
    """Return whether the tile map has no box and has not been cleared.

    Letters prove nothing: while Crystal scrolls, its second bank of scenery has the font's codes.
    """
    return _SIDE_CODE not in tiles and _BLANK_CODE not in tiles[_SIGN_ROWS * COLUMNS :]


def read_grid(tiles: bytes, key: tuple[int, int] | None = None, sprites: bytes = b"") -> Grid:
    """Return the grid, with symbols for the sprites that menus use.

    `key` is the column and row of the keyboard's cursor, and `sprites` the table of the sprites to be drawn.
    """
    grid = _rows(tiles, _screen(tiles))
    if is_keyboard(grid):
        grid = _rows(tiles, "keyboard")
        return written(grid, *cell, CURSOR) if key and (cell := _key_cell(grid, *key)) else grid
    if is_badge_page(grid):
        return with_badges(grid, _sprite_cells(sprites))
    if is_pc_list(grid) and sprites and sprites[0]:  # the frame's first sprite is just above the name
        return written(grid, sprites[0] // SPRITE * 2, PC_CURSOR_COLUMN, CURSOR)
    if all(tiles[row * COLUMNS + _PORTRAIT_LEFT] == code for code, row in enumerate(_PORTRAIT_ROWS, _FONT_CODE)):
        for row in _PORTRAIT_ROWS:
            grid = written(grid, row, _PORTRAIT_LEFT, PICTURE * _PORTRAIT_SIZE)
    return grid


def _key_cell(keyboard: Grid, column: int, row: int) -> tuple[int, int] | None:
    """Return the cell to the left of a key, or None if there is no such key. A PC box's keyboard starts higher."""
    rows = range(_BOX_KEYS_TOP if keyboard[_BOX_KEYS_TOP - 1][1] == PICTURE else _KEYS_TOP, COMMAND_ROW, 2)
    if column >= len(KEY_COLUMNS):
        return None
    return (rows[row], KEY_COLUMNS[column]) if row < len(rows) else (COMMAND_ROW, COMMAND_COLUMNS[column // 3])


def _sprite_cells(sprites: bytes) -> set[tuple[int, int]]:
    """Return the row and column of the cell in which each sprite starts."""
    return {((y - SPRITE) // TILE, (x - TILE) // TILE) for y, x in zip(sprites[::4], sprites[1::4], strict=True)}
