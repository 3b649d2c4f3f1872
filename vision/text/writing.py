"""Tells writing from scenery, and chooses between readings of the same pixels in different layers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np

from hal.frame import HEIGHT, WIDTH, Pixels
from vision.text import spacing
from vision.text.finding import MAX_GAP, Piece, Row
from vision.text.font import LearntFont
from vision.text.language import listed_letters
from vision.text.layers import Layer
from vision.text.lines import ARROWS, UNKNOWN, Box

# Evidence is in rough log odds. The weights were set by eye on homebrew games, none of which the targets are scored on.
MIN_EVIDENCE = 3.0
MIN_SURE_EVIDENCE = 7.0  # for a word to teach the font, and to vouch for others
MAX_PHRASE_SUPPORT = 5.0  # that a word gets from those beside it
STYLE_SUPPORT = 2.2  # from sure writing elsewhere in the same size and colours
MARK_FIT = -4.5
ALONE = set("aAI0123456789.,:!?-+/&…")  # each is a word by itself
PLAIN = set("IlLOo0DTtiJjrcCUunvVxX17")  # scenery has many bars, corners, rings and crosses


@dataclass(eq=False)
class Word:
    """Glyphs between spaces, which may or may not be writing."""

    pieces: list[Piece]
    marks: list[tuple[Piece, str]]  # the arrows and icons of its whole row
    row: Row
    light: bool
    evidence: float = 0.0  # that it is writing, from itself and then with its neighbours
    quality: float = 0.0  # how well its ink reads as letters
    tones: tuple[int, int] = (0, 0)  # the brightness of its ink and of its ground

    @cached_property
    def box(self) -> Box:
        lefts, tops, rights, bottoms, *_ = zip(*self.pieces, strict=True)
        return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))

    def has_tones_of(self, other: "Word") -> bool:
        """Say whether two words have about the same ink and ground."""
        return abs(self.tones[0] - other.tones[0]) <= 12 and abs(self.tones[1] - other.tones[1]) <= 24

    def is_styled_like(self, other: "Word") -> bool:
        """Say whether this word has the tones of another, and the height of its capitals."""
        return self.has_tones_of(other) and abs(self.box.height - other.row.capitals) <= 1


def weighed_words(row: Row, layer: Layer, grey: Pixels, top: int, font: LearntFont) -> Iterator[Word]:
    """Yield the words of a row that may be writing. The layer and `grey` start `top` rows down the screen."""
    words, marks = [], []
    for run in (part for whole in spacing.words(row) for part in _parted(whole, row, font)):
        for is_mark, group in groupby(_sorted_out(run, row, font), key=lambda part: part[2]):
            if is_mark:
                marks += [(piece, character) for piece, character, _ in group]
            else:
                words.append(Word([piece for piece, _, _ in group], marks, row, layer.light))
                _weigh(words[-1], layer.mask, grey, top, font)
    texts = ["".join(font.spell(word.pieces, row)) for word in words]
    for word in words:  # a layer that reads the rest of the line well is the right one for this word too
        word.quality *= 1 + 0.2 * sum(map(listed_letters, texts)) / sum(map(len, texts))
    for phrase in phrases(words):
        leader = max(phrase, key=lambda word: word.evidence)
        support = sum(max(word.evidence - 1, 0) for word in phrase)
        for word, own in [(word, word.evidence) for word in phrase]:
            most = MAX_PHRASE_SUPPORT if len(word.pieces) > 1 or font.spell(word.pieces, row)[0] in ALONE else 2.5
            word.evidence += min(support - max(own - 1, 0), most if word.has_tones_of(leader) else 1.5)
            if word.evidence >= MIN_EVIDENCE - STYLE_SUPPORT:
                yield word


def select(words: Sequence[Word]) -> list[Word]:
    """Return the words that are writing. Of those that cover the same pixels, keep the one that reads best."""
    sure = [word for word in words if word.evidence >= MIN_SURE_EVIDENCE]
    taken, kept = np.zeros((HEIGHT, WIDTH), bool), []
    for word in sorted(words, key=lambda word: -word.quality):
        box, row = word.box, word.row
        if word.evidence < MIN_EVIDENCE and not any(map(word.is_styled_like, sure)):
            continue
        if 4 * np.count_nonzero(taken[box.y : box.bottom, box.x : box.right]) < box.width * box.height:
            top = max(min(box.y, row.baseline - row.capitals), 0)
            taken[top : max(box.bottom, row.baseline), box.x : box.right] = True
            kept.append(word)
    return kept


def _parted(run: list[Piece], row: Row, font: LearntFont) -> list[list[Piece]]:
    """Split what is no listed word at its widest gaps, if that gives listed words: a space may be very narrow."""
    if not 3 < len(run) < 30 or not (places := spacing.wider_gaps(run)):
        return [run]
    text = "".join(character[0] for character in font.spell(run, row))
    for count in range(len(places) + 1):
        spans = list(pairwise([0, *sorted(places[:count]), len(run)]))
        if all(
            listed_letters(text[start:stop]) >= sum(map(str.isalpha, text[start:stop])) > 0 for start, stop in spans
        ):
            return [run[start:stop] for start, stop in spans]
    return [run]


def _is_odd(piece: Piece, character: str, others: list[Piece], text: str) -> bool:
    """Say whether a glyph at the end of a word is more likely an icon, since it is unlike the rest."""
    if not character.isalnum() or len(others) < 2:
        return False
    if text.isdigit():  # a font's digits all have one height
        spans = {(other.y, other.bottom) for other in others}
        return character.isdigit() and len(spans) == 1 and (piece.y, piece.bottom) not in spans
    is_capitalised = text.istitle() and listed_letters(text) == len(text) > 2
    return is_capitalised and piece.x < others[0].x and piece.shape.odds.max() < 0.8


def _sorted_out(run: list[Piece], row: Row, font: LearntFont) -> Iterator[tuple[Piece, str, bool]]:
    """Yield each glyph between two spaces, its character, and whether it is a mark: an arrow, an icon or scenery.

    A symbol at either end may also be a letter that could not be read. It stays, so that no wrong word is given.
    """
    strange = [
        piece.shape.joined < 0.2 and piece.shape.fit(row.capitals, row.baseline - piece.bottom) < MARK_FIT
        for piece in run
    ]
    first, last = (ends.index(False) if False in ends else len(run) for ends in (strange, strange[::-1]))
    yield from ((piece, UNKNOWN, True) for piece in run[:first])
    if not (inner := run[first : len(run) - last]):
        return
    text = "".join(character[0] for character in font.spell(inner, row))
    if _is_odd(inner[0], text[0], inner[1:], text[1:]):
        yield inner.pop(0), UNKNOWN, True
        text = text[1:]
    core = text.strip(UNKNOWN + ARROWS)
    start = text.index(core)
    is_whole = not any(map(str.isalpha, core)) or listed_letters(core) >= max(2, len(core) - 1)
    for place, (piece, character) in enumerate(zip(inner, text, strict=True)):
        if start <= place < start + len(core):
            yield piece, character, character in ARROWS
            continue
        is_apart = not core or (core.istitle() and len(core) > 2 if place < start else not core[-1].isalnum())
        yield piece, character, character in ARROWS or is_apart or piece.shape.scenery > (0.5 if is_whole else 0.97)
    yield from ((piece, UNKNOWN, True) for piece in run[len(run) - last :])


def _weigh(word: Word, mask: Pixels, grey: Pixels, top: int, font: LearntFont) -> None:
    """Set a word's evidence and quality, from its shapes, its spelling and what lies around it."""
    row = word.row
    characters = font.spell(word.pieces, row)
    seen, evidence, quality = set(), 0.0, 0.0
    for piece, character in zip(word.pieces, characters, strict=True):
        shape = piece.shape
        fit = shape.fit(row.capitals, row.baseline - piece.bottom)
        if not character.isalnum() and (character != UNKNOWN or shape.letter < 0.5):
            quality += -0.5 if character == UNKNOWN else (max(fit, -2) + 0.8) / 3
            evidence += max(min(fit + 1.5, 0), -1)
            continue
        quality += (max(fit, -3) + 3 + shape.sureness / 4) * (0.3 if character == UNKNOWN else 1)
        is_number = character.isdigit() and shape.height > max(shape.width - 1, 4)
        is_plain = character in PLAIN or shape.ink.size < 20
        worth = max(shape.sureness + min(fit + 1, 0), -1) * (0.85 if is_number and is_plain else 0.5 if is_plain else 1)
        worth += min(font.sightings(shape.id), 3) * 0.7 + 0.6 * is_number
        evidence += worth if shape not in seen else worth * (0.7 if character == "0" else 0.4 / len(word.pieces))
        seen.add(shape)
    text = "".join(characters)
    listed = min(listed_letters(text), len(seen), 5)
    if not listed and not any(map(str.isdigit, text)) and len(seen) < 4:  # few words are short and not English
        evidence -= 1
    if not listed and row.capitals > 9 and not text.isdigit():  # a logo's letters are drawn freely, and often misread
        evidence -= 2 * len(text)
    if len(seen) == 1 and word.box.width < 5 and (word.box.x == 0 or word.box.right == WIDTH):
        evidence -= 3  # the side of the screen cuts scenery into slivers
    listed = max(listed - 1, 0)
    clutter, crowding = _surroundings(word, mask, grey, top)
    word.evidence = evidence + listed - clutter * (5 + len(text) / 2) - crowding * max(8 / len(seen or "1"), 2)
    word.quality = quality * (1 + 0.25 * listed_letters(text) / len(text)) * (1 - clutter / 6)


def _surroundings(word: Word, mask: Pixels, grey: Pixels, top: int) -> tuple[float, float]:
    """Set a word's tones, and return two faults of its place, each from 0 to 1.

    Clutter is an uneven ground or stray ink. Crowding is a ground that ends close by, as the inside of a sprite does.
    """
    x, y, width, height = word.box

    def around(margin: int) -> tuple[slice, slice]:
        return slice(max(y - top - margin, 0), y + height - top + margin), slice(max(x - margin, 0), x + width + margin)

    tones, inked = grey[around(1)], mask[around(1)] > 0
    ink, ground = tones[inked], tones[~inked]
    if not len(ground):
        return 1.0, 1.0
    strays = len(ink) - sum(np.count_nonzero(piece.shape.ink) for piece in word.pieces)
    counts, wider = np.bincount(ground, minlength=256), np.bincount(grey[around(3)].ravel(), minlength=256)
    word.tones = ink_tone, ground_tone = int(np.bincount(ink).argmax()), int(counts.argmax())
    contrast = abs(ink_tone - ground_tone)
    alike = slice(max(ground_tone - contrast // 5, 0), ground_tone + contrast // 5 + 1)
    even = int(counts[alike].sum())
    clutter = 0.8 * (1 - even / len(ground)) + min(0.6, 1.5 * strays / (width + height)) + max(0, 0.3 - contrast / 250)
    crowding = 1 - (int(wider[alike].sum()) - even) / max(int(wider.sum()) - tones.size, 1)
    return min(clutter, 1.0), max(crowding - 0.3, 0)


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
