"""Withholds glyphs of words that are probably misread, since an admitted gap is better than a wrong word.

A listed word vouches for its letters. A name or a number has only its shapes to go by, so more is asked of those.
"""

import re
from itertools import pairwise
from statistics import median_low

from calibration.screen import TILE
from vision.text.finding import Piece
from vision.text.font import LearntFont
from vision.text.language import listed_letters
from vision.text.layers import MIN_CONTRAST, STEP, Layer
from vision.text.lines import UNKNOWN
from vision.text.words import Word

# The classifier's probability. On homebrew games, three in four names and numbers with a glyph below it were wrong.
MIN_LETTER_LIKENESS, MIN_DIGIT_LIKENESS = 0.5, 0.35
HANGING = "gjpqyJQç"

_RUNS = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|\d+")


def guarded_spelling(word: Word, font: LearntFont) -> str:
    """Return a word's reading, with UNKNOWN for each glyph that there is reason to doubt."""
    text = font.spell(word.pieces, word.row)
    doubted = set(word.suspects)
    for run in _RUNS.finditer(text):
        places = [place for place in range(*run.span()) if text[place].isalnum()]
        if listed_letters(run[0]):  # the list has no accents, so one that no other word has shown is likely a speck
            accented = (place for place in places if not text[place].isascii())
            doubted.update(place for place in accented if font.sightings(word.pieces[place].shape.id) < 2)
            continue
        baseline = median_low([word.pieces[place].bottom for place in places if text[place] not in HANGING] or [0])
        for place in places:
            piece, character = word.pieces[place], text[place]
            least = MIN_DIGIT_LIKENESS if character.isdigit() else MIN_LETTER_LIKENESS
            is_astray = character.isalpha() and character not in HANGING and piece.bottom != baseline  # freehand
            if (is_astray or piece.shape.likeness(character) < least) and not font.confirms(piece.shape.id, character):
                doubted.add(place)
    if 3 * len(doubted) >= max(len(text), 4) and not any(map(str.isalpha, text)):  # rocks and bricks read as 0, 6 and 8
        return UNKNOWN * len(text)
    return "".join(UNKNOWN if place in doubted else character for place, character in enumerate(text))


def suspects(word: Word, layer: Layer) -> list[int]:
    """Return the places in a word that the picture around them casts doubt on."""
    zeros = (place for place, character in enumerate(word.text) if character == "0")
    return [*_loose_ends(word, layer), *(place for place in zeros if _is_lamp(word.pieces[place], word, layer))]


def _is_lamp(piece: Piece, word: Word, layer: Layer) -> bool:
    """Say whether a ring is filled with a tone that is not its word's ground, as a lamp or a coin is."""
    if min(piece.shape.width, piece.shape.height) < 7:
        return False
    x, y = (piece.x + piece.right) // 2, (piece.y + piece.bottom) // 2 - layer.top
    middle, beyond = layer.grey[y - 1 : y + 2, x - 1 : x + 2], layer.grey[y, max(piece.x - 1, 0) : piece.right + 1]
    differences = abs(middle.astype(int)[..., None] - [word.ink, beyond[0], beyond[-1]])
    return bool(differences.min() > MIN_CONTRAST * STEP)


def _loose_ends(word: Word, layer: Layer) -> list[int]:
    """Return the place of each end at which a short or unlisted word runs on, into ink that was not read.

    That is a letter which touches something else, or is larger than the rest. A border passes above and below too.
    """
    letters = sum(map(str.isalpha, word.text))
    if not letters or listed_letters(word.text) >= max(letters, 3 + (word.row.capitals > TILE)):
        return []
    box, row = word.box, word.row
    top, bottom = row.baseline - row.capitals - layer.top, row.baseline - layer.top
    gaps = [other.x - one.right for one, other in pairwise(word.pieces)]
    reach = min(max(median_low(gaps or [1]), 1) + 1, 3)
    ends = []
    for end, left, right in ((0, max(box.x - reach, 0), box.x), (len(word.text) - 1, box.right, box.right + reach)):
        is_capital = left < box.x and word.text[:2].istitle() and word.text[1:2].islower()
        if (
            word.text[end].isalpha()
            and not is_capital
            and not any(piece.x < right and piece.right > left for piece in row.pieces)
        ):
            inked = abs(layer.grey[:, left:right].astype(int) - word.ink) < abs(word.ink - word.ground) / 4
            passes = inked[max(top - 2, 0)].any() and inked[min(bottom + 1, len(inked) - 1)].any()
            if not passes and inked[max(top + 1, 0) : bottom].any(1).sum() >= max(row.capitals // 3, 2):
                ends.append(end)
    return ends
