"""Tells writing from scenery, and chooses between readings of the same pixels in different layers.

Evidence is in rough log odds. Its weights were set by eye, on homebrew games.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from hal.frame import HEIGHT, WIDTH
from vision.text.doubts import suspects
from vision.text.font import LearntFont
from vision.text.language import listed_letters
from vision.text.layers import Layer
from vision.text.lines import UNKNOWN
from vision.text.shapes import Shape
from vision.text.words import Word, phrases

MIN_EVIDENCE = 3.0
MIN_SURE_EVIDENCE = 7.0  # for a word to teach the font, and to vouch for others
MAX_SCRAP_EVIDENCE = -0.5  # below which punctuation by itself is scenery
STYLE_SUPPORT = 2.2  # from sure writing elsewhere, in the same size and colours
# The most that a word gets from those beside it: as a rule, if it is one letter, and if its colours are not theirs.
MAX_SUPPORT, MAX_LETTER_SUPPORT, MAX_STRANGER_SUPPORT = 5.0, 2.5, 1.5
MAX_DIGITS = 9  # of a score
LOGO_HEIGHT = 10  # from which letters are often drawn freely, and misread
ALONE = set("aAI0123456789.,:!?-+/&…")  # each is a word by itself
ODD = set(UNKNOWN + "©@$&#~;[]")
PLAIN = set("IlLOo0DTtiJjrcCUunvVxX17")  # scenery has many bars, corners, rings and crosses


def weigh(words: Sequence[Word], layer: Layer, font: LearntFont) -> Iterator[Word]:
    """Set the evidence and the quality of a row's words, and yield those that may be writing."""
    # A layer that reads the rest of the line well is the right one for each word.
    listed_share = sum(listed_letters(word.text) for word in words) / sum((len(word.text) for word in words), 1)
    for word in words:
        variety = len({piece.shape for piece in word.pieces})
        word.evidence = _shape_evidence(word, font) + _word_evidence(word, variety)
        if word.evidence < MAX_SCRAP_EVIDENCE and not any(map(str.isalnum, word.text)):
            continue  # its surroundings could only make it less
        clutter, crowding, mixture = _surroundings(word, layer)
        shapes = [piece.shape for piece, one in zip(word.pieces, word.text, strict=True) if one.isalnum()]
        is_clear = len(word.text) < 4 and bool(shapes) and all(map(_is_clear_digit, shapes))
        is_certain = is_clear and all(shape.digit > 0.97 and shape.scenery < 0.002 for shape in shapes)
        word.evidence -= clutter * (3 if is_certain else 5 + len(word.text) / 2) + crowding * (
            2 if is_clear or word.pieces[-1].shape.is_zero else max(8 / variety, 2)
        )
        word.evidence = min(word.evidence, _ceiling(word, is_clear, clutter + crowding, clutter + mixture < 0.1, font))
        word.quality = _quality(word) * (1 - clutter / 8 - mixture / 5) * (1 + listed_share / 5)
        is_listed = listed_letters(word.text) >= max(len(word.text) - 1, 2) and UNKNOWN not in word.text
        word.is_plain = is_listed and listed_share > 0.6 and clutter < 0.3 and mixture < 0.1 and word.evidence > 6
    for phrase in phrases(words):
        is_garbled = _is_garbled(" ".join(word.text for word in phrase))
        leader = max(phrase, key=lambda word: word.evidence)
        spare = [max(word.evidence - 1, 0) for word in phrase]
        for word in phrase:
            support = sum(extra for other, extra in zip(phrase, spare, strict=True) if other.text != word.text)
            most = MAX_SUPPORT if len(word.text) > 1 or word.text in ALONE else MAX_LETTER_SUPPORT
            if word.evidence < MAX_SCRAP_EVIDENCE and not any(map(str.isalnum, word.text)):
                continue  # a scrap of scenery beside the line
            if is_garbled and listed_letters(word.text) < 4:
                continue
            word.evidence += min(support, most if _share_tones(word, leader) else MAX_STRANGER_SUPPORT)
            if word.evidence >= MIN_EVIDENCE - STYLE_SUPPORT:
                word.suspects = suspects(word, layer)
                yield word


def select(words: Sequence[Word]) -> list[Word]:
    """Return the words that are writing. Of those that cover the same pixels, keep the one that reads best."""
    sure = [word for word in words if word.evidence >= MIN_SURE_EVIDENCE]
    numbers = [word for word in words if word.evidence >= MIN_EVIDENCE and word.text.isdigit()]
    taken, kept = np.zeros((HEIGHT, WIDTH), bool), []
    for word in sorted(words, key=lambda word: -word.quality):
        box, row = word.box, word.row
        if word.evidence < MIN_EVIDENCE:
            models = sure + [other for other in numbers if word.text.isdigit() and other.box.height == box.height]
            if not any(_share_tones(word, other) and abs(box.height - other.row.capitals) <= 1 for other in models):
                continue
        if np.count_nonzero(taken[box.y + box.height // 2, box.x : box.right]) <= min(2, box.width // 2):
            top = max(min(box.y, row.baseline - row.capitals), 0)
            taken[top : max(box.bottom, row.baseline), box.x : box.right] = True
            kept.append(word)
    return kept


def _is_garbled(text: str) -> bool:
    """Say whether so much of a line is unreadable that the rest is likely to be wrong too."""
    oddities = sum(character in ODD for character in text[1:])
    return 4 * oddities >= len(text) and listed_letters(text) < 2 * oddities


def _share_tones(one: Word, other: Word) -> bool:
    return abs(one.ink - other.ink) <= 12 and abs(one.ground - other.ground) <= 24


def _is_clear_digit(shape: Shape) -> bool:
    """Say whether a shape is so plainly a digit that it may stand alone, in a cell of a board or beside an icon."""
    return shape.digit > 0.7 and shape.scenery < 0.015 and bool(shape.odds[0] < 0.5)  # a 0 may be an eye


def _shape_evidence(word: Word, font: LearntFont) -> float:
    """Add up how much each glyph looks like a letter, or is known as one. Repeats count little: scenery is tiled."""
    seen, evidence, is_number = set(), 0.0, not any(map(str.isalpha, word.text))
    for piece, character in zip(word.pieces, word.text, strict=True):
        shape, fit = piece.shape, word.row.fit(piece)
        if not character.isalnum() and (character != UNKNOWN or shape.letter < 0.5):
            evidence += max(min(fit + 1.5, 0), -1)
            continue
        is_digit = character.isdigit() and shape.height > max(shape.width - 1, 4)
        if (
            is_number
            and character in "08"
            and (shape.is_round or shape.is_lopsided or shape.width >= max(shape.height - 1, LOGO_HEIGHT))
        ):
            evidence += 0.7 * min(font.sightings(shape.id), 3) - 0.3
            continue
        weight = (0.85 if is_digit else 0.5) if character in PLAIN or shape.ink.size < 20 else 1
        worth = weight * max(shape.sureness + min(fit + 1, 0), -1) + is_digit * (1.6 if _is_clear_digit(shape) else 0.5)
        if is_number and shape.digit < 0.1 and character not in "01":  # a digit only because its neighbours are
            worth -= 2
        worth += 0.7 * min(font.sightings(shape.id), 3)
        evidence += worth if shape not in seen else worth * (0.7 if character == "0" else 0.4 / len(word.pieces))
        seen.add(shape)
    return evidence


def _word_evidence(word: Word, variety: int) -> float:
    """Return what a word's spelling and size say. `variety` is how many different shapes it has."""
    if variety == 1 and word.box.width < 5 and (word.box.x == 0 or word.box.right == WIDTH):
        return -3  # the side of the screen cuts scenery into slivers
    if listed := listed_letters(word.text):
        return min(listed, variety, 5) - 1 - 2 * (listed < 4 and word.row.capitals > LOGO_HEIGHT + 3)
    if word.row.capitals >= LOGO_HEIGHT and not word.text.isdigit():
        return -2 * len(word.text)
    return -1 if variety < 4 and not any(map(str.isdigit, word.text)) else 0


def _ceiling(word: Word, is_clear: bool, untidiness: float, is_two_toned: bool, font: LearntFont) -> float:
    """Return the most evidence that a word can have by itself: one shape, alone or repeated, may be a fence."""
    letters = [piece.shape for piece, character in zip(word.pieces, word.text, strict=True) if character.isalnum()]
    if len(letters) > max(MAX_DIGITS, 5 * len(set(letters))) and len(set(letters)) <= 2:
        return 0
    if len(set(letters)) != 1 or is_clear or font.sightings(letters[0].id):
        return math.inf
    shape = letters[0]
    if len(letters) == 1:
        is_upright = shape.is_zero or (shape.height > shape.width and shape.sureness > 1.5)
        return 1 if "0" in word.text and is_upright and is_two_toned and untidiness < 0.3 else 0.5
    return MIN_EVIDENCE if untidiness < (0.35 if shape.is_zero else 0.2) and shape.sureness > 1 else 1


def _quality(word: Word) -> float:
    """Score a reading against others of the same pixels: the more letters, and the surer, the better."""
    quality = 0.0
    for piece, character in zip(word.pieces, word.text, strict=True):
        fit = max(word.row.fit(piece), -3)
        if character.isalnum():  # a speck above a letter makes an accent
            quality += fit + (3 if character.isascii() else 1.5) + piece.shape.sureness / 4
        elif character == UNKNOWN:
            quality += (fit + 3) / 3 if piece.shape.letter > 0.5 else -0.5
        else:
            quality += (fit + 0.8) / 3
    return quality * (1 + listed_letters(word.text) / len(word.text) / 4)


def _surroundings(word: Word, layer: Layer) -> tuple[float, float, float]:
    """Set the brightness of a word's ink and ground, and return three faults, each from 0 to 1.

    Clutter is an uneven ground or stray ink. Crowding is unevenness a little further out, as inside a sprite.
    Mixture is ink of several tones, as when a shadow is taken for part of the letters.
    """
    x, y, width, height = word.box
    y -= layer.top
    close, wider = (np.s_[max(y - by, 0) : y + height + by, max(x - by, 0) : x + width + by] for by in (1, 3))
    tones, inked = layer.grey[close], layer.mask[close] > 0
    ink, ground = tones[inked], tones[~inked]
    if not len(ground):
        return 1.0, 1.0, 1.0
    strays = len(ink) - sum(int(np.count_nonzero(piece.shape.ink)) for piece in word.pieces)
    counts, wider_counts = np.bincount(ground, minlength=256), np.bincount(layer.grey[wider].ravel(), minlength=256)
    word.ink, word.ground = int(np.bincount(ink).argmax()), int(counts.argmax())
    contrast = abs(word.ink - word.ground)
    alike = slice(max(word.ground - contrast // 5, 0), word.ground + contrast // 5 + 1)
    even = int(counts[alike].sum())
    beyond = wider_counts - np.bincount(tones.ravel(), minlength=256)
    area, commonest = max(int(beyond.sum()), 1), int(beyond.argmax())
    crowding = 1 - max(int(beyond[alike].sum()), int(beyond[commonest])) / area
    # Hollow letters are filled with the ground, which shows again beyond their outlines.
    if abs(commonest - word.ink) < contrast / 5 and crowding < 0.5:
        strays //= 6
    further = beyond[: max(word.ink - 40, 0)] if word.ink < word.ground else beyond[word.ink + 40 :]
    if further.sum() > area / 12:  # writing is mostly the darkest or the lightest thing about
        crowding += 0.25
    clutter = 0.8 * (1 - even / len(ground)) + min(0.6, 1.5 * strays / (width + height)) + max(0, 0.3 - contrast / 250)
    return min(clutter, 1.0), max(crowding - 0.3, 0), int(np.count_nonzero(ink != word.ink)) / len(ink)
