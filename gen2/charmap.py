"""Converts the game's character codes to symbols and text."""

from pokemon.symbols import BLANK, END_OF_TEXT, spell

FIRST_FONT_CODE = 0x80
FONT = (
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ():;[]abcdefghijklmnopqrstuvwxyz      ÄÖÜäöü          ḓḽṃṛṣṱṿ        ←"
    "'ꝐⱮ-  ?!.&é→▷▶▼♂¥×./,♀0123456789"
)
# Codes in a stored string that stand for something other than one tile
_STRING_CODES = {0x24: "POKé", 0x4A: "PKMN", 0x54: "POKé", 0x56: "……", 0x5B: "PC", 0x5C: "TM", 0x5D: "TRAINER"}
_CODES = dict(enumerate(FONT, FIRST_FONT_CODE)) | _STRING_CODES


def decode_name(data: bytes) -> str:
    """Decode a stored name up to its terminator, spelling it as it would be read off the screen."""
    return spell("".join(_CODES.get(code, BLANK) for code in data.partition(bytes([END_OF_TEXT]))[0])).strip()
