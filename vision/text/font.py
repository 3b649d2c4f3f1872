"""What has been learnt of one game's font: for each shape, what the words in which it appeared say that it is."""

import hashlib
import math
from collections import defaultdict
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
from vision.text.model import CHARACTERS, JOINED, SCENERY, TWINS
from vision.text.shapes import Shape

FONT_VERSION = 1
MAX_WORDS = 24  # that have a say in one shape
MAX_SHAPES = 5000
MAX_VOTE, MAX_VOTES, MAX_TWIN_VOTES = 2.0, 8.0, 1.5  # log odds against a character: from one word, and from all
MAX_CHOICES, MIN_CHOICE = 5, 0.002  # for one glyph: how many characters, and how likely beside the best
BEAM, BEAM_DEPTH = 32, 7.0  # readings of one word: how many, and how far below the best in log odds
MIN_SURE, MIN_SURE_LISTED = 0.75, 0.5  # probability of a character, below which it is UNKNOWN
SYMBOL_PRIOR = 0.08  # among writing, a symbol that is no character is rarer than scenery was in training

_TWIN_OF = {character.lower(): twins.lower() for twins in TWINS for character in twins}
_SHARING = np.eye(JOINED, dtype=np.float32)
for _twins in TWINS[:2]:
    _places = np.ix_(*[[CHARACTERS.index(character) for character in _twins]] * 2)
    _SHARING[_places] = np.maximum(_SHARING[_places], 0.04)

Reading = tuple[float, tuple[str, ...]]  # log odds, and a character for each glyph


class LearntShape(BaseModel, extra="forbid"):
    """One shape's entry in a font file."""

    words: int = Field(default=0, ge=0)  # how many different words it has been seen in
    against: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]] = {}  # log odds, by small letter
    taught: Annotated[str, Field(min_length=1, max_length=3)] | None = None  # a correction, which overrules the rest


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
        self._spellings: dict[tuple[object, ...], tuple[str, ...]] = {}

    def save(self) -> None:
        """Write the font to its file, if it has one and has learnt anything since it was last written."""
        if self._file and self._unsaved:
            write_atomically(self._file, self._stored.model_dump_json(exclude_none=True).encode() + b"\n")
            self._unsaved = False

    def sightings(self, shape: int) -> int:
        """Return in how many different words of sure writing a shape has been seen."""
        learnt = self._stored.shapes.get(shape)
        return 0 if learnt is None else MAX_WORDS if learnt.taught else learnt.words

    def taught(self) -> dict[int, str]:
        """Return the corrections, by shape."""
        return {shape: learnt.taught for shape, learnt in self._stored.shapes.items() if learnt.taught}

    def correct(self, shape: int, character: str) -> None:
        """Read this shape as this character from now on."""
        self._stored.shapes.setdefault(shape, LearntShape()).taught = character
        self._spellings.clear()
        self._unsaved = True

    def spell(self, word: Sequence[Piece], row: Row) -> tuple[str, ...]:
        """Return the likeliest reading of a word of this row: a character for each glyph, UNKNOWN where in doubt."""
        key = (
            row.capitals,
            *((piece.shape.id, row.baseline - piece.bottom, self.sightings(piece.shape.id)) for piece in word),
        )
        if (spelling := self._spellings.get(key)) is None:
            if len(self._spellings) > MAX_SHAPES:
                self._spellings.clear()
            spelling = self._spellings[key] = _surest(_readings([self._choices(piece, row) for piece in word]))
        return spelling

    def learn(self, word: Sequence[Piece], row: Row) -> bool:
        """Let a word vote on its shapes, unless it has before. Return whether it did."""
        shapes, ids = self._stored.shapes, [piece.shape.id for piece in word]
        name = int.from_bytes(hashlib.blake2b(str(ids).encode(), digest_size=5).digest())
        if name in self._stored.words or len(shapes) >= MAX_SHAPES or min(map(self.sightings, ids)) >= MAX_WORDS:
            return False
        choices = [self._choices(piece, row) for piece in word]
        readings = _readings(choices)
        for shape, place in {shape: place for place, shape in enumerate(ids)}.items():
            if self.sightings(shape) >= MAX_WORDS or readings[0][1][place] == UNKNOWN:
                continue
            support: dict[str, float] = defaultdict(lambda: -math.inf)  # from the word, without the shape's own odds
            for score, characters in readings:
                character = characters[place]
                support[character.lower()] = max(support[character.lower()], score - choices[place][character])
            learnt, best = shapes.setdefault(shape, LearntShape()), support[readings[0][1][place].lower()]
            learnt.words += 1
            for character, score in support.items():
                vote = max(-MAX_VOTE, min(best - score, MAX_VOTE))
                learnt.against[character] = learnt.against.get(character, 0) + vote
            least = min(learnt.against.values())
            learnt.against = {character: round(votes - least, 2) for character, votes in learnt.against.items()}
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
            against = learnt.against
            twins = _TWIN_OF.get(max(choices, key=lambda one: choices[one] - against.get(one.lower(), 0)).lower(), "")
            for character in choices:
                limit = MAX_TWIN_VOTES if character.lower() in twins else MAX_VOTES
                choices[character] -= min(against.get(character.lower(), learnt.words), limit)
        total = math.log(sum(map(math.exp, choices.values())))
        return {character: score - total for character, score in choices.items()}


@lru_cache(maxsize=2048)
def _likeliest(shape: Shape, capitals: int, bottom: int) -> dict[str, float]:
    """Return the few characters that a shape at this place looks most like, with their log odds."""
    placed = shape.placed(capitals, bottom)
    odds = [*(placed[:JOINED] @ _SHARING).tolist(), SYMBOL_PRIOR * float(placed[JOINED] + placed[SCENERY]) + 2e-4]
    best = sorted(zip(odds, CHARACTERS + UNKNOWN, strict=True), reverse=True)[:MAX_CHOICES]
    return {character: math.log(share) for share, character in best if share > best[0][0] * MIN_CHOICE}


def _readings(choices: Sequence[dict[str, float]]) -> list[Reading]:
    """Return the likeliest readings of a word, best first."""
    beam: list[Reading] = [(0.0, ())]
    for choice in choices:
        beam = [(score + more, (*start, character)) for score, start in beam for character, more in choice.items()]
        beam.sort(reverse=True)
        beam = [reading for reading in beam[:BEAM] if reading[0] > beam[0][0] - BEAM_DEPTH]
    return sorted(((score + plausibility("".join(word)), word) for score, word in beam), reverse=True)


def _surest(readings: list[Reading]) -> tuple[str, ...]:
    """Return the best reading, with UNKNOWN for each character that too many of the others dispute."""
    top, best = readings[0]
    weighted = [(math.exp(score - top), word) for score, word in readings if score > top - 6]
    is_listed = 2 * listed_letters("".join(best)) > len(best) or not any(map(str.isalpha, best))
    needed = (MIN_SURE_LISTED if is_listed else MIN_SURE) * sum(weight for weight, _ in weighted)
    return tuple(
        character if sum(weight for weight, word in weighted if _alike(word[place], character)) >= needed else UNKNOWN
        for place, character in enumerate(best)
    )


def _alike(one: str, other: str) -> bool:
    """Say whether mistaking one character for the other leaves the words as they are."""
    return unaccented(one) == unaccented(other) or not (one.isalnum() or other.isalnum() or UNKNOWN in (one, other))


def _load(file: Path) -> FontFile:
    check_version(text := file.read_bytes(), FONT_VERSION, file)
    try:
        return FontFile.model_validate_json(text)
    except ValidationError as error:
        raise BadInput(f"In {file}: {explain(error, FontFile)}. Delete it, and the font is learnt again.") from None
