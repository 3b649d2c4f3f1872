"""Tells writing from scenery, and chooses between readings of the same pixels in different layers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hal.frame import HEIGHT, WIDTH, Pixels
from vision.text import spacing
from vision.text.finding import MAX_GAP, Piece, Row
from vision.text.font import LearntFont
from vision.text.language import is_listed
from vision.text.layers import Layer
from vision.text.lines import Box

# Evidence is in rough log odds. The weights were set by eye on homebrew games, none of which the targets are scored on.
MIN_EVIDENCE = 3.0
MIN_SURE_EVIDENCE = 7.0  # for a word to teach the font
PLAIN = set("IlLOo0DTtiJjrcCUunvVxX17")  # scenery has many bars, corners, rings and crosses


@dataclass(eq=False)
class Word:
    """Glyphs between spaces, which may or may not be writing."""

    pieces: list[Piece]
    row: Row
    light: bool
    evidence: float = 0.0  # that it is writing, from itself and then with its neighbours
    quality: float = 0.0  # how well its ink reads as letters

    @cached_property
    def box(self) -> Box:
        lefts, tops, rights, bottoms, _ = zip(*self.pieces, strict=True)
        return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def written_words(row: Row, layer: Layer, grey: Pixels, top: int, font: LearntFont) -> Iterator[Word]:
    """Yield the words of a row that are writing. The layer and `grey` start `top` rows down the screen."""
    phrases: list[list[Word]] = []
    for pieces in spacing.words(row):
        word = Word(pieces, row, layer.light)
        if not phrases or word.box.x - phrases[-1][-1].box.right > MAX_GAP:
            phrases.append([])
        phrases[-1].append(word)
        _weigh(word, layer.mask, grey, top, font)
    for phrase in phrases:
        support = sum(max(word.evidence, 0) for word in phrase)
        for word in phrase:
            word.evidence += min(support - max(word.evidence, 0), MIN_EVIDENCE + 2)
            if word.evidence >= MIN_EVIDENCE:
                yield word


def without_overlaps(words: Iterable[Word]) -> list[Word]:
    """Keep, of words that cover the same pixels, the one that reads best."""
    taken, kept = np.zeros((HEIGHT, WIDTH), bool), []
    for word in sorted(words, key=lambda word: -word.quality):
        box, row = word.box, word.row
        if taken[box.y : box.bottom, box.x : box.right].mean() < 0.25:
            taken[
                max(min(box.y, row.baseline - row.capitals), 0) : max(box.bottom, row.baseline), box.x : box.right
            ] = True
            kept.append(word)
    return kept


def _weigh(word: Word, mask: Pixels, grey: Pixels, top: int, font: LearntFont) -> None:
    """Set a word's evidence and quality, from its shapes, its spelling and what lies around it."""
    row = word.row
    fits = [piece.shape.fit(row.capitals, row.baseline - piece.bottom) for piece in word.pieces]
    if sum(fits) < -3 * len(fits) and not any(font.sightings(piece.shape.id) for piece in word.pieces):
        word.evidence = -2 * len(fits)
        return
    characters = font.spell(word.pieces, row).characters
    seen, evidence, quality = set(), 0.0, 0.0
    for piece, fit, character in zip(word.pieces, fits, characters, strict=True):
        shape, known = piece.shape, font.sightings(piece.shape.id)
        is_letter = shape.letter > 0.5 or (known and character.isalnum())
        quality += shape.width * (max(fit, -4) + 2.5) * (1 if is_letter else 0.3)
        if not is_letter:
            evidence += max(min(fit + 1.5, 0), -1)
            continue
        sureness = min(-math.log(shape.scenery + shape.joined + 1e-3) / 2.5, 2.5) + min(fit + 1, 0)
        worth = max(sureness, -1) * (0.5 if character in PLAIN or shape.ink.size < 20 else 1) + min(known, 3) * 0.7
        evidence += worth if shape not in seen else worth * (0.5 if character.isdigit() else 0.1)
        seen.add(shape)
    text = "".join(characters)
    listed = is_listed(text) * min(len(seen) - 1, 4)
    clutter = _clutter(word, mask, grey, top)
    word.evidence = evidence + listed - clutter * (6 + len(fits))
    word.quality = quality * (1 + listed / 16) * (1 - clutter / 2) + word.evidence


def _clutter(word: Word, mask: Pixels, grey: Pixels, top: int) -> float:
    """Return how far the word is from standing on a plain ground or in an outline, from 0 to 1."""
    box = word.box
    window = slice(max(box.y - top - 1, 0), box.bottom - top + 1), slice(max(box.x - 1, 0), box.right + 1)
    tones, inked = grey[window], mask[window] > 0
    strays = np.count_nonzero(inked) - sum(np.count_nonzero(piece.shape.ink) for piece in word.pieces)
    ground = tones[~inked]
    rim = np.concatenate([tones[0], tones[-1], tones[:, 0], tones[:, -1]])
    plain = max(_commonest_share(ground), _commonest_share(rim))
    return min(1.0, 1.5 * (1 - plain) + 4 * strays / len(rim))


def _commonest_share(tones: Pixels) -> float:
    """Return the share of pixels that have about the commonest brightness."""
    counts = np.bincount(tones >> 3, minlength=2)
    return float((counts[1:] + counts[:-1]).max()) / max(len(tones), 1)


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
