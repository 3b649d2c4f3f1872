"""What a Generation I language module provides."""

from collections.abc import Mapping
from dataclasses import dataclass

from gen1.languages.layout import Layout
from gen1.languages.sheets import Sheet
from pokemon.language.model import Language


@dataclass(frozen=True, eq=False, kw_only=True)
class Gen1Language(Language):
    """A language with what Generation I's readers need: its font, character codes and screen layout."""

    sheets: Mapping[str, Sheet]  # the symbol of each tile, by sheet of graphics
    string_codes: Mapping[int, str]  # codes in a stored name that stand for something other than one tile
    card_tiles: Mapping[int, str]  # the font's codes that the trainer card draws over
    hm_prefix: str
    tm_prefix: str
    layout: Layout
    voicing_marks: bool = False  # drawn in the tile above their letter
