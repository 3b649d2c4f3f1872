"""From the game's character codes to symbols and text."""

from functools import cache

from gen1.languages import LANGUAGES
from pokemon.symbols import BLANK, END_OF_TEXT, FIRST_CODES, spell


def character_map(language: str, *sheets: str) -> dict[int, str]:
    """Tile code to symbol, once these sheets have been loaded in this order."""
    known = LANGUAGES[language].sheets
    return {FIRST_CODES[name] + place: symbol for name in sheets for place, symbol in known[name].items()}


@cache
def _string_codes(language: str) -> dict[int, str]:
    return character_map(language, "font", "font_extra") | dict(LANGUAGES[language].string_codes)


def decode_name(data: bytes, language: str) -> str:
    """A name as the game stores it, up to its terminator, spelled as it is when read off the screen."""
    codes = _string_codes(language)
    return spell("".join(codes.get(code, BLANK) for code in data.partition(bytes([END_OF_TEXT]))[0])).strip()
