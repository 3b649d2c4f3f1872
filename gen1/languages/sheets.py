"""Which symbol each tile of the game's fonts and battle graphics shows."""

from collections.abc import Mapping

from pokemon import symbols
from pokemon.symbols import BOX, HUD_LEFT_TIP, HUD_LINE, HUD_RIGHT_TIP, HUD_SIDE, LEVEL, NAME_CARET, PICTURE

Sheet = Mapping[int, str]  # a tile's place in a sheet of graphics, to its symbol

# The tile code at which the game loads each sheet. Later sheets are drawn over earlier ones.
FIRST_CODES = {
    "font": 0x80, "font_extra": 0x60, "font_battle_extra": 0x62, "battle_hud_1": 0x6D, "battle_hud_2": 0x73,
    "battle_hud_3": 0x76, "pokedex": 0x60, "P": 0x72, "ED": 0xF0, "up_arrow": 0xED, "badges": 0x20,
}  # fmt: skip


def make_sheets(font: str, quotes: str, narrow: str, units: str) -> dict[str, Sheet]:
    """Return the symbols of every sheet of graphics, given the tiles that differ between languages."""
    bar = symbols.BAR_START + symbols.BAR_CELLS + symbols.BAR_END * 2
    return {
        "font": _sheet(font),
        "font_extra": _sheet(f"ABCDEFGHIVSLM:ぃぅ{quotes}·…ぁぇぉ{BOX} "),
        "font_battle_extra": _sheet(
            f"{bar}{LEVEL}{HUD_LEFT_TIP}{narrow}{symbols.BAR_LABEL}『ⓘ№…{HUD_LINE}{NAME_CARET}{HUD_RIGHT_TIP}{BOX} "
        ),
        "battle_hud_1": _sheet(symbols.BAR_END + LEVEL + HUD_LEFT_TIP),
        "battle_hud_2": _sheet(HUD_SIDE + symbols.HUD_LEFT_CORNER + "…"),
        "battle_hud_3": _sheet(HUD_LINE + symbols.HUD_RIGHT_CORNER + HUD_RIGHT_TIP),
        "pokedex": _sheet(units + symbols.DEX_FRAME * 14 + HUD_SIDE),
        "P": _sheet("P"),
        "ED": _sheet(symbols.END_KEY),
        "up_arrow": _sheet(symbols.UP_ARROW),
        "badges": _sheet((symbols.LEADER_FACE * 4 + symbols.BADGE * 4) * 8),
    }


def _sheet(tiles: str) -> Sheet:
    """Number a string of symbols by position, leaving out the tiles that are not glyphs."""
    return {place: symbol for place, symbol in enumerate(tiles) if symbol != PICTURE}
