"""Reads the writing on a screen, in a font that it has never seen."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from calibration.screen import Screen
from hal.frame import HEIGHT, Pixels
from vision.text.correcting import locate
from vision.text.cutting import Cutter
from vision.text.finding import Piece, RowFinder
from vision.text.font import LearntFont
from vision.text.layers import layers
from vision.text.lines import ARROWS, UNKNOWN, Box, Glyph, Line
from vision.text.shapes import Shapes
from vision.text.writing import MIN_SURE_EVIDENCE, Word, phrases, without_overlaps, written_words

MARGIN = 20  # rows beyond a change that are read with it: a tall line's height


class TextReader:
    """Reads screens of one game. It looks again only where the picture has changed, and learns the font as it goes."""

    def __init__(self, font_file: Path | None = None) -> None:
        self._font = LearntFont(font_file)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._shapes = Shapes(self._font.taught())
        self._cutter = Cutter(self._shapes)
        self._screen: Screen | None = None
        self._grey: Pixels | None = None
        self._words: list[Word] = []
        self._lines: tuple[Line, ...] = ()

    def read(self, screen: Screen) -> tuple[Line, ...]:
        """Return the lines of writing, from the top and then from the left."""
        if screen is self._screen:
            return self._lines
        grey = _brightness(screen)
        changed = np.arange(HEIGHT) if self._grey is None else np.flatnonzero((grey != self._grey).any(1))
        self._screen, self._grey = screen, grey
        if len(changed):
            self._update(grey, int(changed[0]), int(changed[-1]) + 1)
        return self._lines

    def save(self) -> None:
        """Store what has been learnt of the font, if anything."""
        self._font.save()

    def teach(self, screen: Screen, text: str, at: tuple[int, int] | None = None) -> None:
        """Correct the font by the true text of a line on screen, and store it. Raises BadInput if none fits.

        `at` is the line's top left pixel. It is needed only where less than half of the line is read rightly.
        """
        finders = (RowFinder(layer.mask, 0, self._shapes) for layer in layers(_brightness(screen)))
        rows = (self._cutter.glyphs(row) for finder in finders for row in finder.rows(min_letter=0))
        for piece, character in locate(rows, text, at):
            self._font.correct(piece.shape.id, character)
        self._start_afresh()
        self.save()

    def _update(self, grey: Pixels, first: int, last: int) -> None:
        """Read again the lines that may touch these rows."""
        low, high = first - 4, last + MARGIN - 4  # their baselines
        top = max(low - MARGIN, 0)
        band = grey[top : high + MARGIN // 2]
        words = [word for word in self._words if not low <= word.row.baseline <= high]
        for layer in layers(band):
            for row in RowFinder(layer.mask, top, self._shapes).rows():
                if low - 4 <= row.baseline <= high + 4:
                    words += written_words(self._cutter.glyphs(row), layer, band, top, self._font)
        self._words = without_overlaps(words)
        for word in self._words:
            if word.evidence >= MIN_SURE_EVIDENCE and len(word.pieces) > 1:
                self._font.learn(word.pieces, word.row)
        self._lines = tuple(line for phrase in phrases(self._words) if (line := self._line(phrase)))

    def _line(self, phrase: Sequence[Word]) -> Line | None:
        """Spell a phrase, and set aside the symbols that are not part of its words."""
        text, glyphs, marks = "", [], []
        for word in phrase:
            characters, symbols = self._font.spell(word.pieces, word.row)
            for piece, character, is_symbol in zip(word.pieces, characters, symbols, strict=True):
                is_mark = character in ARROWS or (character == UNKNOWN and (is_symbol or set(characters) == {UNKNOWN}))
                (marks if is_mark else glyphs).append(_glyph(piece, character))
                text += " " if is_mark else character
            text += " "
        if not any(map(str.isalnum, text)):
            return None
        box, first = Box.around(glyph.box for glyph in glyphs), phrase[0]
        return Line(" ".join(text.split()), box, first.row.baseline, tuple(glyphs), tuple(marks), first.light)


def _brightness(screen: Screen) -> Pixels:
    return np.asarray(cv2.cvtColor(screen.colours, cv2.COLOR_BGR2GRAY), np.uint8)


def _glyph(piece: Piece, character: str) -> Glyph:
    return Glyph(character, Box(piece.x, piece.y, piece.shape.width, piece.shape.height), piece.shape.id)
