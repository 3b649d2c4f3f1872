"""Lists the names that a game can show in a given place, to check a reading and to complete it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from pokemon.facts import GameFacts
from pokemon.symbols import BLANK, MORE, PICTURE, unspell

_AFTER_A_NAME = re.compile(rf"($|[ {PICTURE}])[ \d×¥円{PICTURE}{MORE}]*")  # a count or a price
_PKMN = "ꝐⱮ"


class Vocabulary:
    """A set of valid names, such as all items, for completing and checking what was read."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = frozenset(map(unspell, names))

    def complete(self, cells: str) -> str:
        """Return the cells with their unread letters filled in, if most were read and only one name fits."""
        fitting = [name for name in self._names if _begins(cells, name)]
        if len(fitting) != 1 or 2 * cells.count(PICTURE, 0, len(fitting[0])) > len(fitting[0]):
            return cells
        name = fitting[0] + BLANK
        return name[: len(cells)] + cells[len(name) :]

    def with_voicing(self, cells: str) -> str:
        """Return the only name that matches these cells apart from voicing marks and a few unread letters, or else the
        cells.
        """
        if cells in self._names or 2 * cells.count(PICTURE) > len(cells):
            return cells
        bare = _unvoiced(cells)
        fitting = [name for name in self._names if len(name) == len(cells) and _begins(bare, _unvoiced(name))]
        return fitting[0] if len(fitting) == 1 else cells

    def is_misread(self, label: str) -> bool:
        """Return whether a label is a known name with one letter wrong or its end missing.

        A wholly unknown name is not.
        """
        cells = unspell(label)
        return cells not in self._names and any(
            name.startswith(cells) or (len(name) == len(cells) and sum(map(str.__ne__, name, cells)) == 1)
            for name in self._names
        )


def _unvoiced(cells: str) -> str:
    return "".join(unicodedata.normalize("NFD", cell)[0] for cell in cells)


def _begins(cells: str, name: str) -> bool:
    """Return whether the cells can be this name, followed by at most a count or a price."""
    if len(name) > len(cells) or not _AFTER_A_NAME.fullmatch(cells, len(name)):
        return False
    return all(cell in (letter, PICTURE) for cell, letter in zip(cells, name, strict=False))


@lru_cache(maxsize=16)
def vocabulary(facts: GameFacts, kind: Literal["items", "moves", "species", "menus"]) -> Vocabulary:
    """Return the game's names of one kind."""
    language = facts.release.language
    if kind == "menus":
        return Vocabulary(word.replace("PKMN", _PKMN) for word in language.menu_words)
    names = [entry.name for entry in getattr(facts, kind).values()]
    return Vocabulary([*names, language.label("CANCEL")] if kind == "items" else names)
