"""Reads the writing on a screen, in a font that it has never seen."""

import math
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from calibration.screen import Mask, Screen
from hal.frame import HEIGHT, WIDTH, Pixels
from vision.text.changes import Changes
from vision.text.correcting import locate
from vision.text.cutting import POOR_FIT, Cutter
from vision.text.doubts import guarded_spelling
from vision.text.evidence import MIN_SURE_EVIDENCE, select, weigh
from vision.text.finding import MAX_GAP, Piece, Row, RowFinder
from vision.text.font import LearntFont
from vision.text.language import listed_letters, load_words
from vision.text.layers import MIN_HOLLOW_HEIGHT, Layer, fillings, layers
from vision.text.lines import Box, Glyph, Line
from vision.text.model import load_model
from vision.text.shapes import Shapes
from vision.text.words import Word, phrases, split_row

LINE_HEIGHT = 16  # of the tallest writing
REACH = 4  # of accents above a line, and of tails below it
# Work is counted, and not timed, so that a run repeats exactly. The unit is the cost of classifying one new shape, and
# the rest was fitted to timings in play. A look's share is about three decodes of a 1080p JPEG.
MAX_WORK, PIECE_WORK, LAYER_ROW_WORK = 130, 1.0, 0.05
MAX_RECENT = 32
_NOWHERE = np.zeros((HEIGHT, WIDTH), bool)
_LONE_ZERO = re.compile(r"(?<=\b[A-Z] )0(?= [A-Z]\b)")  # in a row of capitals, as on a keyboard
_TIMES = re.compile(r"(?<![^\W\d])[x*](?= ?\d)")  # a cross before a number


class Reading(NamedTuple):
    """A screen, and its lines of writing."""

    screen: Screen
    lines: tuple[Line, ...]


class TextReader:
    """Reads screens of one game. It looks again only where the picture has changed, and learns the font as it goes."""

    def __init__(self, font_file: Path | None = None) -> None:
        self._font = LearntFont(font_file)
        load_model()  # now, and not in the middle of a look
        load_words()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._shapes = Shapes(self._font.taught())
        self._cutter = Cutter(self._shapes)
        self._changes = Changes()
        self._job: Iterator[float] | None = None  # the rest of a reading that is spread over looks
        self._screen: Screen | None = None
        self._grey: Pixels = np.zeros((HEIGHT, WIDTH), np.uint8)
        self._words: list[Word] = []  # all that may be writing, from every layer
        self._recent: dict[tuple[int, int, bytes], list[Word]] = {}  # the words of bands that may blink back
        self._lines: tuple[Line, ...] = ()
        self._written = np.zeros((HEIGHT, WIDTH), bool)  # the lines, and where they may grow

    def read(self, screen: Screen) -> tuple[Line, ...]:
        """Return the lines of writing, from the top and then from the left."""
        self._work(math.inf)
        if screen is not self._screen or self._changes.any:
            self._begin(screen, may_wait=False)
            self._work(math.inf)
        return self._lines

    def follow(self, screen: Screen, *, may_wait: bool, watched: Box | None = None) -> Reading | None:
        """Do one look's share of reading. Return None if there is more to do: the next looks then go on with it.

        If they `may_wait`, rows in motion are read only now and then, unless they hold writing or are `watched`.
        """
        if self._job is None:
            self._begin(screen, may_wait, watched)
        self._work(MAX_WORK)
        return None if self._job else Reading(self._screen or screen, self._lines)

    def save(self) -> None:
        """Store what has been learnt of the font, if anything."""
        self._font.save()

    def teach(self, screen: Screen, text: str, at: tuple[int, int] | None = None) -> None:
        """Correct the font by the true text of a line on screen, and store it. Raises BadInput if none fits.

        `at` is the line's top left pixel. It is needed only where less than half of the line is read rightly.
        """
        finders = (RowFinder(layer, self._shapes) for layer in layers(_brightness(screen)))
        rows = (self._cutter.glyphs(row) for finder in finders for row in finder.all_rows())
        for piece, character in locate(rows, text, at):
            self._font.correct(piece.shape.id, character)
        self._start_afresh()
        self.save()

    def _begin(self, screen: Screen, may_wait: bool, watched: Box | None = None) -> None:
        """Take a picture, and make a job of its rows that are due to be read."""
        if screen is not self._screen:
            self._screen, self._grey = screen, _brightness(screen)
        pressing = self._written
        if watched:
            pressing = pressing.copy()
            pressing[watched.span] = True
        self._changes.see(self._grey, pressing)
        if self._changes.any:
            bands, near = self._changes.take(may_wait)
            self._job = self._read_bands(bands, near, np.asarray(pressing.any(1))) if bands else None

    def _work(self, most: float) -> None:
        """Go on with the job until it is done, or has taken this much work."""
        if self._job:
            job, self._job, most = self._job, None, most + self._shapes.classified
            for work in job:
                if (most := most - work) < self._shapes.classified:
                    self._job = job
                    break

    def _read_bands(self, bands: Sequence[tuple[int, int]], near: Mask, is_written: Mask) -> Iterator[float]:
        """Read these bands of rows again, and bring the lines up to date. Yield the work of each step on the way.

        In a band with no row that `is_written`, scenery is passed over unless it is `near` a change.
        """
        for first, last in bands:
            is_whole = is_written[max(first - REACH, 0) : last + REACH].any() or near[first:last].all()
            settled = _NOWHERE if is_whole else ~near
            self._words = [
                word for word in self._words if not _touches(word.row, first, last) or settled[word.box.span].all()
            ]
            top = max(first - LINE_HEIGHT - REACH, 0)
            grey = self._grey[top : last + LINE_HEIGHT + REACH]
            key = first, last, grey.tobytes() + np.packbits(settled).tobytes()
            if (found := self._recent.pop(key, None)) is None:
                found = yield from self._find_words(grey, top, first, last, settled)
            self._recent = dict([*self._recent.items()][1 - MAX_RECENT :]) | {key: found}
            self._words += [word for word in found if not settled[word.box.span].all()]
        self._gather_lines()

    def _gather_lines(self) -> None:
        """Choose the words that are writing, learn from those that are sure, and make lines of them."""
        words = select(self._words)
        for word in words:
            is_sure = word.evidence >= MIN_SURE_EVIDENCE and len({piece.shape for piece in word.pieces}) > 1
            if is_sure and self._font.learn(word.pieces, word.row):
                self._recent.clear()
        lines = tuple(line for phrase in phrases(words) if (line := self._line(phrase)))
        self._written[:] = False
        for line in lines:
            self._written[line.box.y : line.box.bottom, max(line.box.x - MAX_GAP, 0) : line.box.right + MAX_GAP] = True
        if lines != self._lines:
            self._lines = lines

    def _find_words(
        self, grey: Pixels, top: int, first: int, last: int, settled: Mask
    ) -> Generator[float, None, list[Word]]:
        """Return what may be words in the lines that touch these rows, and yield the work of each step.

        `grey` is those rows with their surroundings, from the screen's row `top`. No line starts in `settled` pixels.
        """
        found: list[Word] = []
        done = set()
        settled = settled.copy()  # it gains what is so well read that other layers need not be tried
        for layer in layers(grey, top):
            rows = RowFinder(layer, self._shapes).rows(self._font.sightings, settled, (first - 2 * REACH, last + REACH))
            yield LAYER_ROW_WORK * len(layer.mask)
            for row in rows:
                if _touches(row, first - REACH, last + REACH) and (key := tuple(row.pieces)) not in done:
                    done.add(key)  # plain writing is the same in several layers
                    row = self._cutter.glyphs(row)
                    yield PIECE_WORK * len(row.pieces) / 2
                    if _touches(row, first, last):
                        found += (words := list(self._row_words(row, layer)))
                        for box in (word.box for word in words if word.is_plain):
                            settled[box.span] = True
                        yield PIECE_WORK * len(row.pieces) / 2
        return found

    def _row_words(self, row: Row, layer: Layer) -> Iterator[Word]:
        """Return what may be words in a row, or within its pieces if those make more sense as outlines."""
        has_letter = any(piece.shape.letter > 0.3 and row.fit(piece) > POOR_FIT for piece in row.pieces)
        words = split_row(row, self._font) if has_letter else []
        listed = sum(listed_letters(word.text) for word in words)
        may_be_hollow = 2 * listed <= len(row.pieces) and row.capitals >= MIN_HOLLOW_HEIGHT
        if may_be_hollow and (inside := fillings(layer, Box.around(piece.box for piece in row.pieces))):
            rows = RowFinder(inside, self._shapes).rows(self._font.sightings, _NOWHERE, (0, HEIGHT))
            inner = [word for row in map(self._cutter.glyphs, rows) for word in split_row(row, self._font)]
            if sum(listed_letters(word.text) for word in inner) > max(listed, 2):
                return weigh(inner, inside, self._font)
        return weigh(words, layer, self._font)

    def _line(self, phrase: Sequence[Word]) -> Line | None:
        """Spell a phrase, and collect the marks beside it. Punctuation alone is no line."""
        words = [list(map(_glyph, word.pieces, guarded_spelling(word, self._font))) for word in phrase]
        for before, word in pairwise(words):
            if _starts_with_small_f(word) and before[0].character.islower() and before[-1].character not in ".!?:":
                word[0] = replace(word[0], character="f")
        text = _TIMES.sub("×", " ".join("".join(glyph.character for glyph in word) for word in words))
        text = _LONE_ZERO.sub("O", text)
        if not any(map(str.isalnum, text)):
            return None
        glyphs = tuple(glyph for word in words for glyph in word)
        box, first = Box.around(glyph.box for glyph in glyphs), phrase[0]
        marks = {_glyph(*mark) for word in phrase for mark in word.marks}
        beside = [mark for mark in marks if box.x - MAX_GAP <= mark.box.right and mark.box.x <= box.right + MAX_GAP]
        return Line(
            text,
            box,
            first.row.baseline,
            glyphs,
            tuple(sorted(beside, key=lambda mark: mark.box)),
            first.ink > first.ground,
        )


def _touches(row: Row, first: int, last: int) -> bool:
    """Say whether a line's ink, or the ground that it is judged by, may lie in these rows of the screen."""
    return row.baseline - row.capitals - REACH < last and row.baseline + REACH > first


def _starts_with_small_f(word: Sequence[Glyph]) -> bool:
    """Say whether a listed word's F is narrower than its small letters. A small font may draw f in no other way."""
    if word[0].character != "F" or not listed_letters("".join(glyph.character for glyph in word)):
        return False
    return any(glyph.character.islower() and glyph.box.width > word[0].box.width for glyph in word)


def _brightness(screen: Screen) -> Pixels:
    return np.asarray(cv2.cvtColor(screen.colours, cv2.COLOR_BGR2GRAY), np.uint8)


def _glyph(piece: Piece, character: str) -> Glyph:
    return Glyph(character, piece.box, piece.shape.id)
