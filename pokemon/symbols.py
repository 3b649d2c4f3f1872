"""The screen as a grid of symbols, one per 8x8 tile: what both perceptions hand to the screen parser.

A symbol is one character. Letters stand for themselves, and so do digits and punctuation, in their ASCII forms in
every language. Tiles that look the same share a symbol, since pixels cannot tell them apart.
"""

import re
import unicodedata
from functools import lru_cache

Grid = tuple[str, ...]  # ROWS strings of COLUMNS symbols

TEXT_BOX_TOP = 12  # the row of the dialogue box's upper border

PICTURE = "░"  # not a glyph: scenery, a sprite, or a tile that could not be read
BLANK = " "  # any white tile, also in scenery
UNREAD = "\ufffd"  # in text, where a word runs into a tile that could not be read

TOP_LEFT, HORIZONTAL, TOP_RIGHT, VERTICAL, BOTTOM_LEFT, BOTTOM_RIGHT = BOX = "┌─┐│└┘"
CURSOR, IDLE_CURSOR, MORE, UP_ARROW = ARROWS = "▶▷▼▲"

BAR_CELLS = "▯▏▎▍▌▋▊▉█"  # an HP bar's cell, by how many of its 8 pixels are filled
BAR_LABEL, BAR_START, BAR_END = "♥", "╞", "╡"
LEVEL = "Ⅼ"
HUD_SIDE, HUD_LINE, HUD_LEFT_CORNER, HUD_RIGHT_CORNER, HUD_LEFT_TIP, HUD_RIGHT_TIP = HUD = "┃━┗┛◢◣"
DEX_FRAME = "▒"
LEADER_FACE, BADGE = "☺", "◆"  # any tile of either picture on the trainer card
NAME_CARET = "▔"  # under the next letter of a name being typed; the other places have a HUD_LINE

VOICED, HALF_VOICED = MARKS = "゛゜"  # drawn in the tile above their kana

END_KEY = "␃"
OVERFLOWED_TENS = "⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳㉑㉒㉓㉔㉕"  # of an item count over 99, in one cell
LIGATURES = {
    "ḓ": "'d", "ḽ": "'l", "ṣ": "'s", "ṱ": "'t", "ṿ": "'v", "ṛ": "'r", "ṃ": "'m",
    "ċ": "c'", "ḋ": "d'", "ĵ": "j'", "ŀ": "l'", "ṁ": "m'", "ṅ": "n'", "ṗ": "p'", "ṡ": "s'", "ṫ": "t'", "ů": "u'",
    "ẏ": "y'",
    "Ꝓ": "PO", "Ꝅ": "Ké", "Ꝑ": "PK", "Ɱ": "MN", "ⓣ": "to", "ⓘ": "ID", "№": "No", END_KEY: "END", LEVEL: "L",
    **{symbol: str(tens) for tens, symbol in enumerate(OVERFLOWED_TENS, 10)},
}  # fmt: skip
DECORATION = (
    PICTURE + BOX + ARROWS + BAR_CELLS + BAR_LABEL + BAR_START + BAR_END + HUD
    + DEX_FRAME + LEADER_FACE + BADGE + NAME_CARET
)  # fmt: skip


_SPELLING = str.maketrans({**dict.fromkeys(DECORATION, BLANK), **LIGATURES})
_COMBINING = {VOICED: "\u3099", HALF_VOICED: "\u309a"}
_KATAKANA = "[ァ-ヶー]"
# Katakana has no リ or ヘ of its own in the font, so the letters around one say which script is meant.
_BORROWED = re.compile(
    f"(?<={_KATAKANA})[りべぺ]+|(?<![ぁ-ん])[りへべぺ]+(?={_KATAKANA})|(?<={_KATAKANA})へ(?={_KATAKANA})"
)
_TO_KATAKANA, _FROM_KATAKANA = str.maketrans("りへべぺ", "リヘベペ"), str.maketrans("リヘベペ", "りへべぺ")


@lru_cache(maxsize=1024)
def spell(symbols: str) -> str:
    """Convert symbols to ordinary text: ligatures are written out, and whatever is not writing becomes a space."""
    text = symbols.translate(_SPELLING)
    return text if text.isascii() else _BORROWED.sub(lambda run: run[0].translate(_TO_KATAKANA), text)


def unspell(name: str) -> str:
    """Convert a name to the symbols that show it on screen."""
    for ligature, letters in LIGATURES.items():
        if "'" in letters:
            name = name.replace(letters, ligature)
    return name.translate(_FROM_KATAKANA)


def voice(kana: str, mark: str) -> str | None:
    """Return the kana with a voicing mark joined to it, or None if it takes no such mark."""
    joined = unicodedata.normalize("NFC", kana + _COMBINING[mark])
    return joined if len(joined) == 1 else None


END_OF_TEXT = 0x50  # the character code that ends a stored string
