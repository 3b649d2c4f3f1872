"""What has been learnt of one game's font: for each shape, what the words in which it appeared say that it is."""

import hashlib
import math
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from common.documents import explain
from common.errors import BadInput
from common.files import write_atomically
from common.versions import check_version
from vision.text.finding import Piece, Row
from vision.text.language import listed_letters, plausibility, unaccented
from vision.text.lines import UNKNOWN
from vision.text.model import CHARACTERS, JOINED, SCENERY, TWINS, may_share, placement
from vision.text.shapes import Shape

FONT_VERSION = 1
MAX_WORDS = 24  # that have a say in one shape
MAX_SHAPES = 5000
MAX_SPELLINGS = 1024  # that are remembered: several screens of words
MAX_VOTE, MAX_VOTES, MAX_TWIN_VOTES = 2.0, 8.0, 1.5  # log odds against a character: from one word, and from all
TEMPERATURE = 1.3  # the classifier is too sure of itself on fonts that it has not seen
MAX_CHOICES, MIN_CHOICE = 6, 0.0005  # for one glyph: how many characters, and how likely beside the best
TWIN_COST = 2.0  # of one shape being two characters in one word
BEAM, BEAM_DEPTH = 32, 7.0  # readings of one word: how many, and how far below the best in log odds
# The probability below which a character is UNKNOWN: in a listed word, in another, and in one that had to be cut apart.
MIN_SURE_LISTED, MIN_SURE, MIN_SURE_CUT = 0.5, 0.75, 0.95
SYMBOL_PRIOR = 0.08  # among writing, a symbol that is no character is rarer than scenery was in training

_READINGS = CHARACTERS + UNKNOWN
_SHARING = np.eye(JOINED, dtype=np.float32)
for _twins in TWINS[:2]:
    _places = np.ix_(*[[CHARACTERS.index(character) for character in _twins]] * 2)
    _SHARING[_places] = np.maximum(_SHARING[_places], 0.04)
_CASES = np.zeros((JOINED, JOINED), np.float32)
for _letter in "cfjkmnpsuvwxyz":  # a small font may draw these as it does their capitals
    _CASES[CHARACTERS.index(_letter.upper()), CHARACTERS.index(_letter)] = 0.25
    _CASES[CHARACTERS.index(_letter), CHARACTERS.index(_letter.upper())] = 0.1

Reading = tuple[float, str]  # log odds, and a character for each glyph


class LearntShape(BaseModel, extra="forbid"):
    """One shape's entry in a font file."""

    words: int = Field(default=0, ge=0)  # how many different words it has been seen in
    against: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]] = {}  # log odds, by character
    listed_as: str = ""  # the small letters that it has stood for in listed words
    taught: Annotated[str, Field(min_length=1, max_length=1)] | None = None  # a correction, which overrules the rest


class FontFile(BaseModel, extra="forbid"):
    """A learnt font as it is stored. It holds fingerprints, and no pixels."""

    version: int = Field(default=FONT_VERSION, ge=1, le=FONT_VERSION)
    shapes: dict[int, LearntShape] = {}
    words: set[int] = set()  # those that have had their say


class LearntFont:
    """Spells words, and lets each new word vote on what its shapes are."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._stored = _load(file) if file and file.exists() else FontFile()
        self._unsaved = False
        self._spellings = OrderedDict[tuple[object, ...], str]()  # the oldest first

    def save(self) -> None:
        """Write the font to its file, if it has one and has learnt anything since it was last written."""
        if self._file and self._unsaved:
            write_atomically(self._file, self._stored.model_dump_json(exclude_none=True).encode() + b"\n")
            self._unsaved = False

    def sightings(self, shape: int) -> int:
        """Return in how many different words of sure writing a shape has been seen."""
        learnt = self._stored.shapes.get(shape)
        return 0 if learnt is None else MAX_WORDS if learnt.taught else learnt.words

    def confirms(self, shape: int, character: str) -> bool:
        """Say whether a shape has been taught, or has stood for this letter in a listed word."""
        learnt = self._stored.shapes.get(shape)
        return learnt is not None and (learnt.taught is not None or character.lower() in learnt.listed_as)

    def taught(self) -> dict[int, str]:
        """Return the corrections, by shape."""
        return {shape: learnt.taught for shape, learnt in self._stored.shapes.items() if learnt.taught}

    def correct(self, shape: int, character: str) -> None:
        """Read this shape as this character from now on."""
        self._stored.shapes.setdefault(shape, LearntShape()).taught = character
        self._spellings.clear()
        self._unsaved = True

    def spell(self, word: Sequence[Piece], row: Row) -> str:
        """Return the likeliest reading of a word of this row: a character for each glyph, UNKNOWN where in doubt."""
        places = ((piece.shape.id, row.baseline - piece.bottom, self.sightings(piece.shape.id)) for piece in word)
        was_cut = any(piece.is_cut for piece in word)
        key = row.capitals, was_cut, *places
        if (spelling := self._spellings.get(key)) is None:
            if len(self._spellings) >= MAX_SPELLINGS:
                self._spellings.popitem(last=False)
            readings = _readings([piece.shape.id for piece in word], [self._choices(piece, row) for piece in word])
            spelling = self._spellings[key] = _surest(readings, was_cut)
        return spelling

    def learn(self, word: Sequence[Piece], row: Row) -> bool:
        """Let a word vote on its shapes, unless it has before. Return whether it did."""
        shapes, ids = self._stored.shapes, [piece.shape.id for piece in word]
        name = int.from_bytes(hashlib.blake2b(str(ids).encode(), digest_size=5).digest())
        if name in self._stored.words or len(shapes) >= MAX_SHAPES or min(map(self.sightings, ids)) >= MAX_WORDS:
            return False
        choices = [self._choices(piece, row) for piece in word]
        readings = _readings(ids, choices)
        best = readings[0][1]
        most = MAX_VOTE if _is_word(best) else MAX_VOTE / 4
        is_listed = listed_letters(best) >= max(sum(map(str.isalnum, best)), 3)
        for shape in dict.fromkeys(ids):
            place = ids.index(shape)
            if self.sightings(shape) >= MAX_WORDS or best[place] == UNKNOWN:
                continue
            support = dict.fromkeys(choices[place], -math.inf)
            for score, characters in readings:  # what the word says, without the shape's own odds
                character = characters[place]
                support[character] = max(support[character], score - choices[place][character])
            learnt = shapes.setdefault(shape, LearntShape())
            learnt.words += 1
            if is_listed and (letter := best[place].lower()) not in learnt.listed_as:
                learnt.listed_as += letter
            for character, score in support.items():
                vote = max(0, min(support[best[place]] - score, most))
                learnt.against[character] = round(learnt.against.get(character, 0) + vote, 2)
        self._stored.words.add(name)
        self._unsaved = True
        return True

    def _choices(self, piece: Piece, row: Row) -> dict[str, float]:
        """Return the characters that a glyph may be, with their log probabilities."""
        learnt = self._stored.shapes.get(piece.shape.id)
        if learnt and learnt.taught:
            twins = next((twins for twins in TWINS if learnt.taught in twins), "")
            return dict.fromkeys(twins, -MAX_TWIN_VOTES - 0.5) | {learnt.taught: 0.0}
        choices = dict(_likeliest(piece.shape, row.capitals, row.baseline - piece.bottom))
        if learnt and learnt.against:
            against = {character: learnt.against.get(character, learnt.words / 2) for character in choices}
            least, best = min(against.values()), max(choices, key=lambda one: choices[one] - against[one])
            for character in choices:
                limit = MAX_TWIN_VOTES if may_share(best, character) else MAX_VOTES

                choices[character] -= min(against[character] - least, limit)
        total = math.log(sum(map(math.exp, choices.values())))
        return {character: score - total for character, score in choices.items()}


@lru_cache(maxsize=512)  # each entry keeps its shape alive
def _likeliest(shape: Shape, capitals: int, bottom: int) -> dict[str, float]:
    """Return the few characters that a shape at this place looks most like, with their log odds."""
    placed, fits = shape.placed(capitals, bottom), placement(capitals, bottom + shape.height, bottom)
    odds = np.empty(JOINED + 1, np.float32)
    odds[:JOINED] = shape.odds[:JOINED].dot(_CASES) * fits[:JOINED] + placed[:JOINED].dot(_SHARING)
    odds[JOINED] = SYMBOL_PRIOR * (placed[JOINED] + placed[SCENERY]) + 2e-4
    order = odds.argsort()[: -MAX_CHOICES - 1 : -1]
    best = list(zip(order.tolist(), odds[order].tolist(), strict=True))
    return {_READINGS[index]: math.log(share) / TEMPERATURE for index, share in best if share > best[0][1] * MIN_CHOICE}


def _readings(shapes: Sequence[int], choices: Sequence[dict[str, float]]) -> list[Reading]:
    """Return the likeliest readings of a word, best first. A shape that comes again is the same again, or a twin."""
    beam: list[Reading] = [(0.0, "")]
    for place, choice in enumerate(choices):
        if (first := shapes.index(shapes[place])) == place:
            floor = beam[0][0] + max(choice.values()) - BEAM_DEPTH
            beam = [
                (score + more, start + one)
                for one, more in choice.items()
                for score, start in beam
                if score + more > floor
            ]
        else:
            beam = [
                (score - TWIN_COST * (one != start[first]), start + one)
                for score, start in beam
                for one in {start[first], *choice}
                if may_share(one, start[first])
            ]
        beam.sort(reverse=True)
        del beam[BEAM:]
    floor = beam[0][0] - BEAM_DEPTH
    return sorted([(score + plausibility(word), word) for score, word in beam if score > floor], reverse=True)


def _surest(readings: list[Reading], was_cut: bool) -> str:
    """Return the best reading, with UNKNOWN for each character that too many of the others dispute."""
    top, best = readings[0]
    weighted = [(math.exp(score - top), word) for score, word in readings if score > top - 6]
    needed = (MIN_SURE_LISTED if _is_word(best) else MIN_SURE_CUT if was_cut else MIN_SURE) * sum(
        weight for weight, _ in weighted
    )
    return "".join(
        character if sum(weight for weight, word in weighted if _alike(word[place], character)) >= needed else UNKNOWN
        for place, character in enumerate(best)
    )


def _is_word(text: str) -> bool:
    """Say whether a reading is a number, or mostly listed words."""
    return 2 * listed_letters(text) > len(text) or not any(map(str.isalpha, text))


def _alike(one: str, other: str) -> bool:
    """Say whether mistaking one character for the other leaves the words as they are."""
    return unaccented(one) == unaccented(other) or not (one.isalnum() or other.isalnum() or UNKNOWN in (one, other))


def _load(file: Path) -> FontFile:
    check_version(text := file.read_bytes(), FONT_VERSION, file)
    try:
        return FontFile.model_validate_json(text)
    except ValidationError as error:
        raise BadInput(f"In {file}: {explain(error, FontFile)}. Delete it, and the font is learnt again.") from None
