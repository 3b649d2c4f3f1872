"""Splits a row of glyphs into words, and sets aside the marks among them: arrows, icons and scraps of scenery."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from vision.text import spacing
from vision.text.finding import MAX_GAP, Piece, Row
from vision.text.font import LearntFont
from vision.text.language import listed_letters
from vision.text.lines import ARROWS, UNKNOWN, Box

MARK_FIT = -4.5  # below which a piece is no character
_SCRAPS = re.compile(rf"^[.,':;{UNKNOWN}{ARROWS}]*[{UNKNOWN}{ARROWS}]")  # a symbol, and specks of it
_SPECKS = re.compile(r"[.,':;]{1,2}(?=\w[A-Z][a-z])")  # of a cursor that reads as a letter
_PATTERN = re.compile(r"([^\w�])\1{4,}")  # a dotted ground, or the dots that lead to a number


@dataclass(eq=False)
class Word:
    """Glyphs between spaces, which may or may not be writing."""

    pieces: list[Piece]
    text: str  # as first spelt, with a character for each piece
    marks: list[tuple[Piece, str]]  # those of its whole row
    row: Row
    evidence: float = 0.0  # that it is writing, in rough log odds
    quality: float = 0.0  # how well its ink reads as letters
    is_plain: bool = False  # a listed word in one tone on a clear ground: no other layer can read it better
    suspects: Sequence[int] = ()  # the places of glyphs that their surroundings cast doubt on
    ink: int = 0  # brightness
    ground: int = 0

    @cached_property
    def box(self) -> Box:
        lefts, tops, rights, bottoms, *_ = zip(*self.pieces, strict=True)
        return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def split_row(row: Row, font: LearntFont) -> list[Word]:
    """Return the words of a row."""
    words, marks = [], list[tuple[Piece, str]]()
    for run in (part for whole in spacing.words(row) for part in _parted(whole, row, font)):
        for is_mark, group in groupby(_marked(run, row, font), key=lambda glyph: glyph[2]):
            glyphs = [(piece, character) for piece, character, _ in group]
            if is_mark:
                marks += glyphs
            else:
                pieces = [piece for piece, _ in glyphs]
                words.append(Word(pieces, font.spell(pieces, row), marks, row))
    return words


def phrases(words: Sequence[Word]) -> list[list[Word]]:
    """Group words that follow one another on a baseline, from the top and then from the left."""
    found: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.x):
        for phrase in found:
            if abs(phrase[-1].row.baseline - word.row.baseline) <= 1 and word.box.x - phrase[-1].box.right <= MAX_GAP:
                phrase.append(word)
                break
        else:
            found.append([word])
    return sorted(found, key=lambda phrase: (phrase[0].row.baseline, phrase[0].box.x))


def _parted(run: list[Piece], row: Row, font: LearntFont) -> list[list[Piece]]:
    """Split what is no listed word at its widest gaps, if that gives listed words: a space may be very narrow."""
    places = spacing.wider_gaps(run) if len(run) > 3 else []
    text = font.spell(run, row) if places else ""
    best, most = [run], listed_letters(text) + 3
    for count in range(len(places) + 1):
        spans = list(pairwise([0, *sorted(places[:count]), len(run)]))
        parts = [text[start:stop] for start, stop in spans]
        listed = [listed_letters(part) >= sum(map(str.isalpha, part)) > 0 for part in parts]
        if all(listed):
            return [run[start:stop] for start, stop in spans]
        # A name may stand among them, but two unlisted parts in a row are more likely one word.
        is_sound = all(map(any, pairwise(listed))) and all(
            is_listed or len(part) > 3 for part, is_listed in zip(parts, listed, strict=True)
        )
        if is_sound and (letters := sum(map(listed_letters, parts))) > most:
            best, most = [run[start:stop] for start, stop in spans], letters
    return best


def _marked(run: list[Piece], row: Row, font: LearntFont) -> Iterator[tuple[Piece, str, bool]]:
    """Yield each glyph between two spaces, its character, and whether it is a mark.

    A symbol at either end may also be a letter that could not be read. Then it stays, so that no wrong word is given.
    """
    likely = [place for place, piece in enumerate(run) if piece.shape.joined > 0.2 or row.fit(piece) > MARK_FIT]
    first, last = (likely[0], likely[-1] + 1) if likely else (0, 0)
    text = font.spell(run[first:last], row) if likely else ""
    specks = len(found[0]) if (found := _SPECKS.match(text)) else 0
    if len(text) > 1 and _starts_with_icon(run[first + specks : last], text[specks:]):
        first += specks + 1
        text = font.spell(run[first:last], row)
    if len(text) > 1 and text[-2:].isdigit() and _is_no_digit(run[last - 1], run[first : last - 1], text[-1]):
        last, text = last - 1, text[:-1]
    patterned = set[int]()
    for pattern in _PATTERN.finditer(text):
        patterned.update(range(first + pattern.start(), first + pattern.end()))
    rest = _SCRAPS.sub("", text)
    core, start = rest.rstrip(UNKNOWN + ARROWS), first + len(text) - len(rest)
    is_whole = not any(map(str.isalpha, core)) or listed_letters(core) >= max(2, len(core) - 1)
    for place, (piece, character) in enumerate(
        zip(run, (UNKNOWN * first + text).ljust(len(run), UNKNOWN), strict=True)
    ):
        if character in ARROWS or not core or not first <= place < last or place in patterned:
            yield piece, character, True
        elif start <= place < start + len(core):
            yield piece, character, False
        else:
            is_apart = core.istitle() and len(core) > 2 if place < start else not core[-1].isalnum()
            yield piece, character, is_apart or piece.shape.scenery > (0.5 if is_whole else 0.97)


def _is_no_digit(piece: Piece, others: list[Piece], character: str) -> bool:
    """Say whether a glyph at one end of a number would be taken for a digit only because it stands there."""
    return (
        piece.shape.likeness(character) < 0.3
        and piece.shape.digit < 0.3
        and all(piece.shape is not other.shape for other in others)
    )


def _starts_with_icon(pieces: list[Piece], text: str) -> bool:
    """Say whether the first glyph of a word, though like a letter or a digit, is too unlike the rest to be one."""
    first, *others = pieces
    is_before_number = text[0].isalnum() and text[1].replace("O", "0").isdigit() and not any(map(str.isalpha, text[2:]))
    is_widest = first.shape.width > max(other.shape.width for other in others)
    is_odd = first.shape.scenery > 0.15 or (is_widest and text[0].isdigit())
    if text[0] == "@" or (is_before_number and is_odd and _is_no_digit(first, others, text[0])):
        return True
    if text.isdigit():  # a font's digits all have one height, and a coin or a clock is rounder than they are
        spans = {(other.y, other.bottom) for other in others}
        widest = max(other.shape.width for other in others)
        is_round = (
            text[0] in "08" and set(text[1:]) != {"1"} and first.shape.width > max(widest, first.shape.height - 1)
        )
        return is_round or (len(spans) == 1 and (first.y, first.bottom) not in spans)
    is_before_capital = text[1:].istitle() and listed_letters(text[1:]) == len(others) > 2
    is_unlike = is_widest or float(first.shape.odds.max()) < 0.8
    return text[0].isalnum() and is_before_capital and is_unlike and listed_letters(text) < len(text)
