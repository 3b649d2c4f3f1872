"""Says how likely a string is as a word: by its mix of cases and digits, by an English word list, and by its spelling.

The word list's say is limited. It can settle a doubtful glyph, but not turn a clearly written name into another word.
"""

import math
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

WORDS_FILE = Path(__file__).with_name("words.npz")
ALPHABET = " abcdefghijklmnopqrstuvwxyz"  # the space stands before and after a word
LISTED_BONUS = (4.0, 3.5, 2.5, 1.5)  # log odds, for the commonest words first
NUMBER_BONUS = 1.5  # a number is about as common as a rare word
SPELLING_WEIGHT = 0.45
MAX_REMEMBERED = 2048  # words, by each cache: a few screens. Scenery spells new ones without end
MIX_COST, CASE_COST, MARK_COST, ACCENT_COST = 3.0, 3.0, 3.0, 0.5

_RUNS = re.compile(r"[^\W\d_]+(?:'[a-zA-Z]{1,2}\b)?")
_NUMBER = re.compile(r"[-+$x]?\d+(?:[.,:/-]\d+)*%?")
_MIXES = re.compile(r"(?=[^\W\d_]\d|\d[^\W\d_])")
_CODE = re.compile(
    r"\W*(?:[A-Z]{1,2}\d+|Lv\d+|x\d+|v\d[\d.]*|\d[A-Z]{1,2}|\d+(?:st|nd|rd|th))\W*"
)  # as L1, 2UP and 3rd
_CASE_CHANGES = re.compile(r"(?=[a-z][A-Z]|[A-Z][A-Z][a-z])")
_ODD_MARKS = re.compile(r"(?=\w[^\w'.:/,-]{1,2}\w|[^\W\d][:/,]\w|^[!?,;:)\]%][^\W\d]|[^\W\d][(\[$#@]$|^[\[(]\w+$)")
_STUTTERS = re.compile(r"(?=([a-vx-z])\1\1|^oo$|^ll$)")


@lru_cache(maxsize=MAX_REMEMBERED)
def plausibility(word: str) -> float:
    """Return the log odds of a word, with its punctuation. They have meaning only beside its other readings'."""
    if word.isalpha():  # most are, and this saves half of the time
        spelling, bonus, _ = _letters(word.lower())
        is_even = word.isupper() or word[1:].islower()
        spelling -= MIX_COST * (word == "l")  # alone, a bar is I or 1
        return spelling + bonus - (0 if is_even else CASE_COST * len(_CASE_CHANGES.findall(word)))
    if _NUMBER.fullmatch(word):
        return NUMBER_BONUS if len(word) > 1 else 0
    mixes = 0.3 if _CODE.fullmatch(word) else len(_MIXES.findall(word))
    costs = MIX_COST * mixes + CASE_COST * len(_CASE_CHANGES.findall(word))
    costs += MARK_COST * len(_ODD_MARKS.findall(word))
    costs += abs(word.count("[") - word.count("]")) + abs(word.count("(") - word.count(")")) / 2
    runs = [_letters(run) for run in _RUNS.findall(word.lower())]
    bonus = sum(bonus * length for _, bonus, length in runs) / max(len(word.strip(".,:;!?\"'()")), 1)
    return sum(spelling for spelling, _, _ in runs) + bonus - costs


@lru_cache(maxsize=MAX_REMEMBERED)
def listed_letters(word: str) -> int:
    """Return how many of a word's letters are in runs that the word list has."""
    return sum(length for _, bonus, length in map(_letters, _RUNS.findall(word.lower())) if bonus)


@lru_cache(maxsize=MAX_REMEMBERED)
def unaccented(text: str) -> str:
    """Return the text in small letters, without accents."""
    return "".join(part for part in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(part))


@lru_cache(maxsize=MAX_REMEMBERED)
def _letters(run: str) -> tuple[float, float, int]:
    """Return the log odds of a run of small letters by its spelling, its bonus for being listed, and its length.

    Middling spelling gets a little under 0.
    """
    bonuses, trigrams = load_words()
    plain = run if run.isascii() else unaccented(run).encode("ascii", "ignore").decode()
    stem = plain.partition("'")[0]
    spelling, before, last = (len(stem) + 1) * math.log(14), 0, 0
    for code in map(ALPHABET.index, stem + " "):
        spelling += trigrams[before][last][code]
        before, last = last, code
    bonus = max(bonuses.get(plain, 0), bonuses.get(stem, 0) - 1, 0) * min(1, len(plain) / 3)
    oddities = MIX_COST * len(_STUTTERS.findall(plain))
    if plain is not run:
        oddities += ACCENT_COST * sum(1 if letter == "é" else 5 for letter in run if not letter.isascii())
    return SPELLING_WEIGHT * spelling - oddities, bonus, len(run)


@cache
def load_words() -> tuple[dict[str, float], list[list[list[float]]]]:
    """Load each listed word's bonus, and the log probability of each letter after each two."""
    with np.load(WORDS_FILE) as file:
        bonuses: dict[str, float] = {}
        for level, bonus in enumerate(LISTED_BONUS):
            bonuses |= dict.fromkeys(file[f"words{level}"].tobytes().decode().split(), bonus)
        return bonuses, file["trigrams"].astype(float).tolist()
