"""Reads the writing on a screen, in a font that it has never seen."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from calibration.screen import Screen
from hal.frame import HEIGHT, WIDTH, Pixels
from vision.text.changes import Changes
from vision.text.correcting import locate
from vision.text.cutting import POOR_FIT, Cutter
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
_LONE_ZERO = re.compile(r"(?<=\b[A-Z] )0(?= [A-Z]\b)")  # in a row of capitals, as on a keyboard
_TIMES = re.compile(r"(?<![^\W\d])[x*](?= ?\d)")  # a cross before a number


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
        self._screen: Screen | None = None
        self._grey: Pixels = np.zeros((HEIGHT, WIDTH), np.uint8)
        self._words: list[Word] = []  # all that may be writing, from every layer
        self._lines: tuple[Line, ...] = ()
        self._written = np.zeros((HEIGHT, WIDTH), bool)  # the lines, and where they may grow

    def read(self, screen: Screen) -> tuple[Line, ...]:
        """Return the lines of writing, from the top and then from the left."""
        if screen is not self._screen:
            self._see(screen)
        return self._read_bands(self._changes.take(may_wait=False)) if self._changes.any else self._lines

    def follow(self, screen: Screen) -> tuple[Line, ...]:
        """Read one look of many in a row, at a fraction of the cost.

        No line is ever out of date, but one that appears amid motion may be a few looks late.
        """
        self._see(screen)
        return self._read_bands(self._changes.take(may_wait=True)) if self._changes.any else self._lines

    def save(self) -> None:
        """Store what has been learnt of the font, if anything."""
        self._font.save()

    def teach(self, screen: Screen, text: str, at: tuple[int, int] | None = None) -> None:
        """Correct the font by the true text of a line on screen, and store it. Raises BadInput if none fits.

        `at` is the line's top left pixel. It is needed only where less than half of the line is read rightly.
        """
        finders = (RowFinder(layer, self._shapes) for layer in layers(_brightness(screen)))
        rows = (self._cutter.glyphs(row) for finder in finders for row in finder.rows(None))
        for piece, character in locate(rows, text, at):
            self._font.correct(piece.shape.id, character)
        self._start_afresh()
        self.save()

    def _see(self, screen: Screen) -> None:
        if screen is not self._screen:
            self._screen, self._grey = screen, _brightness(screen)
        self._changes.see(self._grey, self._written)

    def _read_bands(self, bands: Sequence[tuple[int, int]]) -> tuple[Line, ...]:
        """Read these bands of rows again, learn from what is sure, and bring the lines up to date."""
        if not bands:
            return self._lines
        for first, last in bands:
            self._words = [word for word in self._words if not _touches(word.row, first, last)]
            self._words += self._find_words(first, last)
        words = select(self._words)
        for word in words:
            if word.evidence >= MIN_SURE_EVIDENCE and len({piece.shape for piece in word.pieces}) > 1:
                self._font.learn(word.pieces, word.row)
        lines = tuple(line for phrase in phrases(words) if (line := self._line(phrase)))
        self._written[:] = False
        for line in lines:
            self._written[line.box.y : line.box.bottom, max(line.box.x - MAX_GAP, 0) : line.box.right + MAX_GAP] = True
        if lines != self._lines:
            self._lines = lines
        return self._lines

    def _find_words(self, first: int, last: int) -> Iterator[Word]:
        """Yield what may be words, in the lines that touch these rows."""
        top, done = max(first - LINE_HEIGHT - REACH, 0), set()
        for layer in layers(self._grey[top : last + LINE_HEIGHT + REACH], top):
            for row in RowFinder(layer, self._shapes).rows(self._font.sightings):
                if _touches(row, first - REACH, last + REACH) and (key := tuple(row.pieces)) not in done:
                    done.add(key)  # plain writing is the same in several layers
                    if _touches(row := self._cutter.glyphs(row), first, last):
                        yield from self._row_words(row, layer)

    def _row_words(self, row: Row, layer: Layer) -> Iterator[Word]:
        """Return what may be words in a row, or within its pieces if those make more sense as outlines."""
        has_letter = any(piece.shape.letter > 0.3 and row.fit(piece) > POOR_FIT for piece in row.pieces)
        words = split_row(row, self._font) if has_letter else []
        listed = sum(listed_letters(word.text) for word in words)
        may_be_hollow = 2 * listed <= len(row.pieces) and row.capitals >= MIN_HOLLOW_HEIGHT
        if may_be_hollow and (inside := fillings(layer, Box.around(piece.box for piece in row.pieces))):
            rows = map(self._cutter.glyphs, RowFinder(inside, self._shapes).rows(self._font.sightings))
            inner = [word for row in rows for word in split_row(row, self._font)]
            if sum(listed_letters(word.text) for word in inner) > max(listed, 2):
                return weigh(inner, inside, self._font)
        return weigh(words, layer, self._font)

    def _line(self, phrase: Sequence[Word]) -> Line | None:
        """Spell a phrase, and collect the marks beside it. Punctuation alone is no line."""
        words = [list(map(_glyph, word.pieces, self._font.spell(word.pieces, word.row))) for word in phrase]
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


def _brightness(screen: Screen) -> Pixels:
    return np.asarray(cv2.cvtColor(screen.colours, cv2.COLOR_BGR2GRAY), np.uint8)


def _glyph(piece: Piece, character: str) -> Glyph:
    return Glyph(character, piece.box, piece.shape.id)
