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

_PIXEL_GRID, _CORNER_GRID = (10, 10), (5, 4)
_CORNERS = np.eye(16, dtype=np.float32)[:, 1:15]  # each 2×2 pattern that has an edge in it, one-hot
_SIZES = np.tri(MAX_WIDTH + 1, dtype=np.float32)[:, 1:17] / 2
FEATURES = 10 * 10 + 5 * 4 * 14 + 2 * 16


@cache
def may_share(one: str, other: str) -> bool:
    """Say whether a game may draw these two characters with one glyph, as with 0 and O."""
    return one == other or any(one in twins and other in twins for twins in TWINS)


def features(ink: Mask) -> Floats:
    """Describe tightly cropped ink: its pixels stretched to a square, where its edges and corners are, and its size."""
    height, width = ink.shape
    padded = np.zeros((height + 2, width + 2), np.uint8)
    padded[1:-1, 1:-1] = ink
    pairs = padded[:, :-1] + 2 * padded[:, 1:]
    corners = _CORNERS.take((pairs[:-1] + 4 * pairs[1:]).ravel(), 0)
    stretch, pool = _resamplers(height, width)
    return np.concatenate([stretch.dot(ink.ravel()), np.sqrt(pool.dot(corners)).ravel(), _SIZES[height], _SIZES[width]])


def classify(inks: Sequence[Mask]) -> Floats:
    """Return, for each patch of ink, the probability of each class."""
    values = np.array([features(ink) for ink in inks])
    *hidden, (weights, biases) = load_model()
    for matrix, offsets in hidden:
        values = np.maximum(values @ matrix + offsets, 0)
    return softmax(values @ weights + biases)


def softmax(scores: Floats) -> Floats:
    """Turn each row of log odds into probabilities."""
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


@lru_cache(maxsize=4096)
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
def _resamplers(height: int, width: int) -> tuple[Floats, Floats]:
    """Return the matrices that stretch ink of this size onto the pixel grid, and pool its corners into zones."""

    def overlaps(cells: int, pixels: int) -> Floats:
        edges = np.linspace(0, pixels, cells + 1)[:, None]
        return np.asarray(np.diff(np.clip(edges - np.arange(pixels), 0, 1), axis=0) * cells / pixels, np.float32)

    def zones(cells: int, pixels: int) -> Floats:
        distances = np.linspace(0, cells - 1, pixels + 1) - np.arange(cells)[:, None]
        return np.asarray(np.maximum(1 - abs(distances), 0), np.float32)

    stretch = np.kron(overlaps(_PIXEL_GRID[0], height), overlaps(_PIXEL_GRID[1], width))
    pool = np.kron(zones(_CORNER_GRID[0], height), zones(_CORNER_GRID[1], width))
    return stretch.astype(np.float32), pool.astype(np.float32)
