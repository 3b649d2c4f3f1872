"""The glyph classifier: a small network that says which character a patch of ink is, and where each one sits on a line.

`vision.text.training` makes the weights, from free fonts alone. FONTS.md credits them.
"""

import string
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from calibration.screen import Floats, Mask
from vision.text.lines import ARROWS

MODEL_FILE = Path(__file__).with_name("glyphs.npz")
MAX_HEIGHT, MAX_WIDTH = (
    18,
    24,
)  # of the ink that the network takes: a 16-pixel glyph with an accent, or a few that touch

ACCENTED = "éèêáàâäãíóöõúüñçÉÄÖÜÑß"
LETTERS = string.digits + string.ascii_letters + ACCENTED
PUNCTUATION = ".,:;!?'\"-+/()%&*=<>#$@[]_~©…"
CHARACTERS = LETTERS + PUNCTUATION + ARROWS
JOINED, SCENERY = len(CHARACTERS), len(CHARACTERS) + 1  # the last two classes: letters that touch, and no writing
CLASSES = SCENERY + 1
TWINS = ("0Oo", "1Il", "2Z", "5S", "8B")  # a game may draw each set with one glyph

_MAX_BATCH = 24  # of inks. Each can take 40 KB while it is described, and a process keeps the most that it has needed
_PIXEL_GRID, _CORNER_GRID = 10, (5, 4)
_CORNERS = np.eye(16, dtype=np.float32)[:, 1:15]  # each 2×2 pattern that has an edge in it, one-hot
_SIZES = np.tri(MAX_WIDTH + 1, dtype=np.float32)[:, 1:17] / 2
FEATURES = 10 * 10 + 5 * 4 * 14 + 2 * 16


@cache
def may_share(one: str, other: str) -> bool:
    """Say whether a game may draw these two characters with one glyph, as with 0 and O."""
    return one == other or any(one in twins and other in twins for twins in TWINS)


def features(inks: Sequence[Mask]) -> Floats:
    """Describe each patch of cropped ink: its pixels stretched to a square, where its corners are, and its size."""
    heights, widths = np.array([ink.shape for ink in inks]).T
    count, height, width = len(inks), int(heights.max()), int(widths.max())
    padded = np.zeros((count, height + 2, width + 2), np.uint8)
    for canvas, ink in zip(padded, inks, strict=True):
        canvas[1 : len(ink) + 1, 1 : ink.shape[1] + 1] = ink
    pairs = padded[:, :, :-1] + 2 * padded[:, :, 1:]
    corners = _CORNERS.take(pairs[:, :-1] + 4 * pairs[:, 1:], 0).reshape(count, height + 1, -1)
    corners = (_zones(_CORNER_GRID[0])[heights, :, : height + 1] @ corners).reshape(count, -1, width + 1, 14)
    corners = _zones(_CORNER_GRID[1])[widths, None, :, : width + 1] @ corners
    pixels = _overlaps()[heights, :, :height] @ padded[:, 1:-1, 1:-1].astype(np.float32)
    pixels = pixels @ _overlaps()[widths, :, :width].swapaxes(1, 2)
    parts = pixels.reshape(count, -1), np.sqrt(corners).reshape(count, -1), _SIZES[heights], _SIZES[widths]
    return np.concatenate(parts, axis=1)


def classify(inks: Sequence[Mask]) -> Floats:
    """Return, for each patch of ink, the probability of each class."""
    values = np.vstack([features(inks[first : first + _MAX_BATCH]) for first in range(0, len(inks), _MAX_BATCH)])
    *hidden, (weights, biases) = load_model()
    for matrix, offsets in hidden:
        values = np.maximum(values @ matrix + offsets, 0)
    return softmax(values @ weights + biases)


def softmax(scores: Floats) -> Floats:
    """Turn each row of log odds into probabilities."""
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


@lru_cache(maxsize=1024)
def placement(capitals: int, top: int, bottom: int) -> Floats:
    """Return how well each class fits, from 0 to 1, ink whose top and bottom are so far above the baseline.

    `capitals` is the height of the line's capitals. This is what tells o from O, and a comma from an apostrophe.
    """
    stored = _stored()
    misses = abs(np.array([top, bottom]) - stored["places"] * capitals) - 2.5 * stored["spreads"] * capitals
    errors = np.maximum(misses, 0) / (0.3 + 0.04 * capitals)
    fits = np.prod((1 + errors**2 / 4) ** -2.5, axis=1)  # Student's t: games take liberties with their fonts
    if -1 <= bottom <= 1 and 0.6 * capitals <= top <= capitals + 1:  # small capitals, or one height for both cases
        fits[: len(LETTERS)] = np.maximum(fits[: len(LETTERS)], 0.1)
    return np.append(fits, [0.5, 0.5]).astype(np.float32)


@cache
def _stored() -> dict[str, Floats]:
    with np.load(MODEL_FILE) as file:
        return {name: file[name].astype(np.float32) for name in file.files}


@cache
def load_model() -> list[tuple[Floats, Floats]]:
    """Return the weights and the biases of each layer."""
    stored = _stored()
    count = sum(name.startswith("weights") for name in stored)
    return [(stored[f"weights{n}"] * stored[f"scales{n}"], stored[f"biases{n}"]) for n in range(count)]


@cache
def _overlaps() -> Floats:
    """Return, for ink of each length, the matrix that stretches its pixels onto the cells of the pixel grid."""
    lengths = np.arange(MAX_WIDTH + 1).clip(1)[:, None, None]
    edges = np.linspace(0, 1, _PIXEL_GRID + 1)[:, None] * lengths
    return np.asarray(np.diff(np.clip(edges - np.arange(MAX_WIDTH), 0, 1), axis=1) * _PIXEL_GRID / lengths, np.float32)


@cache
def _zones(cells: int) -> Floats:
    """Return, for ink of each length, the matrix that pools its corners into this many zones."""
    places = np.arange(MAX_WIDTH + 1) * (cells - 1) / np.arange(MAX_WIDTH + 1).clip(1)[:, None, None]
    return np.asarray(np.maximum(1 - abs(places - np.arange(cells)[:, None]), 0), np.float32)
