"""Convert the game's character codes to symbols and text."""

from functools import cache

from gen1.languages import LANGUAGES
from gen1.languages.sheets import FIRST_CODES
from pokemon.symbols import BLANK, END_OF_TEXT, spell


def character_map(language: str, *sheets: str) -> dict[int, str]:
    """Return the symbol of each tile code, once the game has loaded these sheets of graphics in this order."""
    known = LANGUAGES[language].sheets
    return {FIRST_CODES[name] + place: symbol for name in sheets for place, symbol in known[name].items()}


@cache
def _string_codes(language: str) -> dict[int, str]:
    return character_map(language, "font", "font_extra") | dict(LANGUAGES[language].string_codes)


def decode_name(data: bytes, language: str) -> str:
    """Decode a stored name up to its terminator, spelling it as it would be read off the screen."""
    codes = _string_codes(language)
    return spell("".join(codes.get(code, BLANK) for code in data.partition(bytes([END_OF_TEXT]))[0])).strip()
