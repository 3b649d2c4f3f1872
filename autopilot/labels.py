"""Puts what an agent typed for a menu's entry, and the entries' own labels, into forms that can be compared."""

import re
import unicodedata
from functools import lru_cache

_FOLDED = str.maketrans("リヘベペ", "りへべぺ")  # the two Japanese scripts draw these alike
_ACCENTS = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=2048)
def plain(label: str) -> str:
    """Return a label without case, accents, spacing and punctuation, so that Café Menu equals cafe_menu."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", label))
    folded = unicodedata.normalize("NFC", bare).casefold().translate(_FOLDED)
    return "".join(letter for letter in folded if letter.isalnum() or letter in "♂♀") or folded


def as_option(typed: str) -> str | int:
    """Turn what the agent typed into an option: "1" is the first place, and anything else a label."""
    label = typed.strip()
    return int(label) - 1 if label.isdecimal() and int(label) else label
