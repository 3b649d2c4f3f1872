"""Reads on-screen text with a font learnt from examples, and learns new glyphs.

A glyph is known by its shape, which pixels share a shade, and not by the shades themselves. So it still reads when it
is inverted, faded or coloured by another rig. A match is exact, since an untaught 8 may be two pixels from a taught 0.
"""

import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, groupby, product
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from autopilot.profiles.area import WHOLE_SCREEN, Area
from calibration.screen import Screen
from common.errors import BadInput
from hal.frame import HEIGHT, WIDTH
from vision.text.model import may_share

FONT_VERSION = 1
UNKNOWN = "�"
INKS = ".o+#"  # shades 0 to 3, as a font file draws them
MIN_DOUBT, MAX_FLIPS = 40, 4
TILE = 8

Side = Annotated[int, Field(ge=3, le=32)]
Cell = tuple[Side, Side]  # width and height in pixels
Drawing = tuple[Annotated[str, Field(pattern=r"^[.o+#]+$")], ...]


class Font(BaseModel, extra="forbid", frozen=True):
    """The glyphs that have been taught for one game, as stored in a .font.json file."""

    version: int = Field(default=FONT_VERSION, ge=1, le=FONT_VERSION)
    cell: Cell = (TILE, TILE)
    glyphs: dict[Annotated[str, Field(min_length=1, max_length=1)], tuple[Drawing, ...]] = {}

    @model_validator(mode="after")
    def _fits_its_cell(self) -> Self:
        width, height = self.cell
        for character, drawings in self.glyphs.items():
            if any([len(row) for row in drawing] != [width] * height for drawing in drawings):
                raise ValueError(f"glyphs.{character} is not {width}×{height} pixels, as cell says")
        return self

    @cached_property
    def _characters(self) -> dict[bytes, str]:
        """The characters that each known shape stands for. Where look-alikes share one, the digit comes first."""
        shapes: dict[bytes, str] = {}
        for character in sorted(self.glyphs):
            for shape in {_shape("".join(drawing).encode()) for drawing in self.glyphs[character]}:
                shapes[shape] = shapes.get(shape, "") + character
        return shapes | {bytes(self.cell[0] * self.cell[1]): " "}

    def read(self, screen: Screen, area: Area) -> list[str]:
        """Read the area, and return one line of text for each row of whole cells."""
        width, height = self.cell
        lefts = range(area.x, area.x + area.width - width + 1, width)
        tops = range(area.y, area.y + area.height - height + 1, height)
        return [_spell([self._read_cell(screen, left, top) for left in lefts]) for top in tops]

    def chart(self, screen: Screen) -> str:
        """Return the whole screen read as text, with rulers that give positions in pixels."""
        ruler = "".join(f"{left:<4}" for left in range(0, WIDTH, 4 * self.cell[0]))
        lines = (f"{row * self.cell[1]:>3} |{line}|" for row, line in enumerate(self.read(screen, WHOLE_SCREEN)))
        return "\n".join([f"y\\x  {ruler}".rstrip(), *lines])

    def taught(self, screen: Screen, text: str, at: tuple[int, int] | None = None) -> "Font":
        """Return a copy of this font that has also learnt the glyphs of `text`, a line now on screen.

        `at` is the line's top left pixel, and overrules what was taught for those shapes before. Without it, the line
        is looked for on the tile grid.
        """
        text = unicodedata.normalize("NFC", text.rstrip() if at else text.strip())
        if not text.strip() or "\n" in text:
            raise BadInput("Give one line of text, as the screen shows it.")
        text, x, y = (text, *at) if at else self._find(screen, text.split())
        if fault := self._mismatch(screen, text, x, y):
            raise BadInput(f"{text!r} is not at {x},{y}: {fault}. Check the text, its spaces and the position.")
        glyphs = dict(self.glyphs)
        for character, shades in dict.fromkeys(self._cells(screen, text, x, y)):
            shape = _shape(shades)
            earlier = self._characters.get(shape, "")
            if character not in earlier:
                glyphs |= {old: _without(glyphs[old], shape) for old in earlier if not may_share(old, character)}
                glyphs[character] = (*glyphs.get(character, ()), self._drawing(shades))
        return Font(cell=self.cell, glyphs={key: glyphs[key] for key in sorted(glyphs) if glyphs[key]})

    def _window(self, left: int, top: int) -> tuple[slice, slice]:
        """Return the slices of the cell whose top left pixel this is."""
        return slice(top, top + self.cell[1]), slice(left, left + self.cell[0])

    def _read_cell(self, screen: Screen, left: int, top: int) -> str:
        """Return the character in one cell, its look-alikes included, or UNKNOWN."""
        known = self._characters
        shapes = map(_shape, _readings(screen, self._window(left, top)))
        return next((known[shape] for shape in shapes if shape in known), UNKNOWN)

    def _cells(self, screen: Screen, text: str, x: int, y: int) -> Iterator[tuple[str, bytes]]:
        """Yield each character of a line that starts at x, y, with the shades of its cell."""
        for place, character in enumerate(text):
            yield character, screen.shades[self._window(x + place * self.cell[0], y)].tobytes()

    def _drawing(self, shades: bytes) -> tuple[str, ...]:
        """Return a cell's shades as the rows of characters that a font file stores."""
        inked, width = "".join(INKS[shade] for shade in shades), self.cell[0]
        return tuple(inked[start : start + width] for start in range(0, len(inked), width))

    def _mismatch(self, screen: Screen, text: str, x: int, y: int) -> str | None:
        """Return why the text cannot be the line that starts at x, y, or None if it can."""
        if x + len(text) * self.cell[0] > WIDTH or y + self.cell[1] > HEIGHT:
            return "it would run off the screen"
        seen: dict[bytes, str] = {}
        for place, (character, shades) in enumerate(self._cells(screen, text, x, y), 1):
            shape = _shape(shades)
            if any(shape) == (character == " "):
                return f"cell {place} is {'not ' * any(shape)}blank"
            if not may_share(seen.setdefault(shape, character), character):
                return f"{seen[shape]!r} and {character!r} would look the same"
        return None

    def _find(self, screen: Screen, words: list[str]) -> tuple[str, int, int]:
        """Find these words on the tile grid, and return the line with its x and y. Raises BadInput unless one fits.

        A place fits if its blanks, repeated letters and known letters fall as they do in the words.
        """
        grid = product(range(0, HEIGHT - self.cell[1] + 1, TILE), range(0, WIDTH, TILE))
        lines = ((self._spaced(screen, words, x, y), x, y) for y, x in grid)
        fits = {line: self._support(screen, *line) for line in lines if not self._mismatch(screen, *line)}
        best = [line for line, support in fits.items() if support == max(fits.values()) >= 0]
        if len(best) == 1:
            return best[0]
        text = " ".join(words)
        if not best:
            raise BadInput(f"{text!r} was not found on the tile grid. Check its spelling, or give its position.")
        some = " or ".join(f"{x},{y}" for _, x, y in best[:8])
        raise BadInput(f"{text!r} could be at {len(best)} places, such as {some}. Give its position, or more text.")

    def _spaced(self, screen: Screen, words: list[str], x: int, y: int) -> str:
        """Join the words with as many spaces as the screen has between them, since those are hard to count by eye."""
        line = words[0]
        for word in words[1:]:
            line += " "
            while (left := x + len(line) * self.cell[0]) < WIDTH and not np.ptp(screen.shades[self._window(left, y)]):
                line += " "
            line += word
        return line

    def _support(self, screen: Screen, text: str, x: int, y: int) -> int:
        """Return how many of the text's letters match known glyphs at x, y, or -1 if the text cannot be there."""
        pairs = {(character, _shape(shades)) for character, shades in self._cells(screen, text, x, y)}
        known = [
            any(may_share(old, character) for old in self._characters[shape])
            for character, shape in pairs
            if shape in self._characters
        ]
        return len(known) if all(known) and len(pairs) == len(set(text)) else -1


def _spell(cells: list[str]) -> str:
    """Join cells into a line. Where a letter and a digit look the same, take the letter only inside a word."""
    line = ""
    for _, run in groupby(cells, key=str.isspace):
        word = list(run)
        lettered = any(map(str.isalpha, word)) and not any(map(str.isdigit, word))
        line += "".join(cell[-1] if lettered else cell[0] for cell in word)
    return line


def _shape(pixels: bytes) -> bytes:
    """Return the pixels with shades renumbered in order of first appearance, so that palettes do not matter."""
    order = bytes(dict.fromkeys(pixels))
    return pixels.translate(bytes.maketrans(order, bytes(range(len(order)))))


def _without(drawings: tuple[tuple[str, ...], ...], shape: bytes) -> tuple[tuple[str, ...], ...]:
    """Return the drawings that do not have this shape."""
    return tuple(drawing for drawing in drawings if _shape("".join(drawing).encode()) != shape)


def _readings(screen: Screen, window: tuple[slice, slice]) -> Iterator[bytes]:
    """Yield candidate pixels for one character cell: as captured, and then with the least certain ones changed.

    The candidates with the fewest changes come first.
    """
    shades = screen.shades[window].tobytes()
    yield shades
    if screen.doubt is None or screen.runner_up is None or screen.doubt[window].max() < MIN_DOUBT:
        return
    doubt, runner_up = screen.doubt[window].ravel(), screen.runner_up[window].ravel()
    unsure = [pixel for pixel in np.argsort(doubt)[: -MAX_FLIPS - 1 : -1] if doubt[pixel] >= MIN_DOUBT]
    for count in range(1, len(unsure) + 1):
        for pixels in combinations(unsure, count):
            trial = bytearray(shades)
            for pixel in pixels:
                trial[pixel] = runner_up[pixel]
            yield bytes(trial)
