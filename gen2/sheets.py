"""Which symbol each tile of the games' fonts, frames and battle graphics shows."""

from typing import NamedTuple

from gen2.charmap import FONT
from pokemon import symbols
from pokemon.symbols import BAR_END, BOX, HUD_LEFT_TIP, HUD_SIDE, LEVEL, PICTURE

FRAME_STYLES = 8  # that the options offer


class Sheet(NamedTuple):
    """A run of tiles in the ROM."""

    bits_per_pixel: int
    symbols: str  # one for each tile: a blank or PICTURE where it is not a glyph


_BAR = symbols.BAR_LABEL + symbols.BAR_START + symbols.BAR_CELLS + BAR_END
_OWN_HUD = symbols.HUD_LEFT_CORNER + "…" + symbols.HUD_LINE + symbols.HUD_RIGHT_CORNER + symbols.HUD_RIGHT_TIP

# By label. Of two tiles that look alike, the first counts.
SHEETS = {
    "Font": Sheet(1, FONT),
    "Frames": Sheet(1, BOX * FRAME_STYLES),
    "FontExtra": Sheet(2, f"{PICTURE * 9}VS{PICTURE * 2}:{PICTURE * 2}ꝒꝄ“”·…"),
    "FontBattleExtra": Sheet(2, f"{_BAR}{PICTURE * 2}{LEVEL}{PICTURE * 2}◀{PICTURE}ⓘ№"),
    "EnemyHPBarBorderGFX": Sheet(1, BAR_END + HUD_SIDE + LEVEL + HUD_LEFT_TIP),
    "HPExpBarBorderGFX": Sheet(1, HUD_SIDE + _OWN_HUD),
    "NamingScreenGFX_MiddleLine": Sheet(1, symbols.HUD_LINE),
    "NamingScreenGFX_UnderLine": Sheet(1, symbols.NAME_CARET),
    "TimeSetUpArrowGFX": Sheet(1, symbols.UP_ARROW),
}
