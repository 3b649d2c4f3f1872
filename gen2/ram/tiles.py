"""Converts the game's tile map in RAM to a grid of symbols.

Codes 0x60 to 0x78 mean different things on different screens, and work RAM does not say which graphics are loaded. So
the screen is first recognised by the codes that it draws.
"""

from functools import cache

from gen2.screens.whole import COMMAND_COLUMNS, COMMAND_ROW, KEY_COLUMNS, KEY_ROWS, is_keyboard
from gen2.sheets import SHEETS
from pokemon.symbols import BLANK, BOX, CURSOR, HUD_LINE, NAME_CARET, PICTURE, Grid
from vision.grid import COLUMNS

_SIDE_CODE, _BLANK_CODE = 0x7C, 0x7F
_SIGN_ROWS = 4  # Crystal leaves the sign with a place's name in the tile map's first rows
# The sheets that each kind of screen has loaded, in order, with the code of each one's first tile
_BARS = (("FontBattleExtra", 0x60),)
_LOADED = {
    "text": (("FontExtra", 0x60),),
    "summary": _BARS,
    "battle": (*_BARS, ("EnemyHPBarBorderGFX", 0x6C), ("HPExpBarBorderGFX", 0x73)),
    "keyboard": (),
}
_REDRAWN = {"battle": {0x75: "…"}, "keyboard": {0xF2: NAME_CARET, 0xEB: HUD_LINE}}
_FRAME_CODE, _FONT_CODE = 0x79, 0x80
_HP_LABEL, _LEVEL_SIGN, _NUMBER_SIGN = b"\x60\x61", 0x6E, 0x74
# A Pokémon that is shown in a box over the map is drawn, column by column, with the font's codes.
_PORTRAIT_LEFT, _PORTRAIT_ROWS, _PORTRAIT_SIZE = 7, range(5, 12), 7


@cache
def _table(screen: str) -> str:
    """Return the symbol for each of the 256 tile codes on this kind of screen."""
    codes: dict[int, str] = {}
    for sheet, first in (*_LOADED[screen], ("Font", _FONT_CODE)):
        codes.update(enumerate(SHEETS[sheet].symbols, first))
    codes.update(enumerate(BOX + BLANK, _FRAME_CODE))
    codes.update(_REDRAWN.get(screen, {}))
    return "".join(codes.get(code, PICTURE) for code in range(256))


def _screen(tiles: bytes) -> str:
    """Return which kind of screen the tile map shows, as a key of _LOADED."""
    if tiles[8] == _NUMBER_SIGN:
        return "summary"
    has_panel = tiles[3 * COLUMNS + 1] == 0x74 or tiles[11 * COLUMNS + 9] == 0x6F or tiles[11 * COLUMNS + 18] == 0x77
    return "battle" if has_panel or _HP_LABEL in tiles or _LEVEL_SIGN in tiles else "text"


def _rows(tiles: bytes, screen: str) -> list[str]:
    cells = tiles.decode("latin-1").translate(_table(screen))
    return [cells[start : start + COLUMNS] for start in range(0, len(cells), COLUMNS)]


def is_bare_map(tiles: bytes) -> bool:
    """Return whether the tile map has no box and has not been cleared.

    Letters prove nothing: while Crystal scrolls, its second bank of scenery has the font's codes.
    """
    return _SIDE_CODE not in tiles and _BLANK_CODE not in tiles[_SIGN_ROWS * COLUMNS :]


def read_grid(tiles: bytes, key: tuple[int, int] | None = None) -> Grid:
    """Return the grid. `key` is the column and row of the keyboard's cursor, a sprite that the tile map lacks."""
    rows = _rows(tiles, _screen(tiles))
    if is_keyboard(tuple(rows)):
        rows = _rows(tiles, "keyboard")
        if key and key[0] < len(KEY_COLUMNS):
            on_letters = key[1] < len(KEY_ROWS)
            row = KEY_ROWS[key[1]] if on_letters else COMMAND_ROW
            _write(rows, row, KEY_COLUMNS[key[0]] if on_letters else COMMAND_COLUMNS[key[0] // 3], CURSOR)
    elif all(tiles[row * COLUMNS + _PORTRAIT_LEFT] == code for code, row in enumerate(_PORTRAIT_ROWS, _FONT_CODE)):
        for row in _PORTRAIT_ROWS:
            _write(rows, row, _PORTRAIT_LEFT, PICTURE * _PORTRAIT_SIZE)
    return tuple(rows)


def _write(rows: list[str], row: int, column: int, cells: str) -> None:
    rows[row] = rows[row][:column] + cells + rows[row][column + len(cells) :]
