"""Reduces names, as people type them, to sets of words that can be compared."""

import difflib
import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

Words = frozenset[str]

_FILLER = {"the", "a", "an", "of", "in", "at", "on", "to", "s", "city", "town", "island", "co", "company", "prof"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        *((rf"\b{word}\b", str(number)) for number, word in enumerate(_ORDINALS, 1)),
        (r"\bground floor\b", "1f"),
        (r"\b(?:basement|b) ?(\d+) ?f?\b", r"b\1f"),
        (r"\bbasement\b", "b1f"),
        (r"\b(\d+)(?:st|nd|rd|th)? (?:floor|f)\b|\b(?:floor |f)(\d+)\b", r"\1\2f"),
        (r"\b(?:route|rte|rt|r) ?0*(\d+)\b", r"route \1"),
        (r"\b([th]m) ?0*(\d+)\b", r"\1\2"),
        (r"\b(?:poke(?:mon)? ?)?cent(?:er|re)\b", "center"),
        (r"\b(?:poke(?:mon)? ?)?mart\b|\b(?:(?:department|dept) )?store\b|\bshop\b", "mart"),
        (r"\bpoke ?ball", "ball"),
        (r"\bs s\b", "ss"),
        (r"\bmount\b", "mt"),
        (r"\bmister\b", "mr"),
        (r"\blieutenant\b", "lt"),
        (r"\bprofessor\b", "prof"),
        (r"\blaboratory\b", "lab"),
        (r"\blift\b", "elevator"),
        (r"\bday care\b", "daycare"),
        (r"\bgate ?house\b", "gate"),
    )
]
_PLURAL = re.compile(r"..+[^s]s")
_MIN_SIMILARITY = 0.78  # one wrong letter in five


@lru_cache(maxsize=4096)
def words_of(name: str) -> Words:
    """Return a name's words without case, accents, punctuation, plurals and filler words."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", name) if not "\u0300" <= each <= "\u036f")
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFC", letters))
    text = " ".join(re.findall(r"[^\W_]+", spaced.casefold()))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    singular = (word[:-1] if _PLURAL.fullmatch(word) else word for word in text.split())
    return frozenset(singular) - _FILLER


def corrected(typed: Words, vocabulary: Collection[str]) -> Words:
    """Return the words with each unknown one replaced by a similar known one. Numbers are never changed."""

    def nearest(word: str) -> str:
        if word in vocabulary or not word.isalpha():
            return word
        return next(iter(difflib.get_close_matches(word, sorted(vocabulary), 1, _MIN_SIMILARITY)), word)

    return frozenset(map(nearest, typed))
