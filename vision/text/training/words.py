"""Makes the word list and the table of spelling from SCOWL, whose files are sorted by how common their words are."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.text.language import ALPHABET

# SCOWL's sizes for each level, how much a word counts in the table of spelling, and the fewest letters it may have.
LEVELS = (((10,), 8.0, 3), ((20,), 2.0, 3), ((35,), 0.5, 3), ((40, 50), 0.2, 5))
SHORT_WORDS = "a i am an as at be by do go he hi if in is it me my no of oh ok on or so to up us we hp mp lv xp"
GAME_WORDS = (
    "atk bgm com cpu def demo exp gameboy gbc highscore highscores hiscore hiscores http https lvl max nintendo pts "
    "sfx www"
)


def word_arrays(scowl: Path) -> dict[str, NDArray[Any]]:
    """Return the arrays of the word file."""
    arrays: dict[str, NDArray[Any]] = {}
    counts = np.zeros((len(ALPHABET),) * 3)
    listed: set[str] = set()
    for level, (sizes, weight, shortest) in enumerate(LEVELS):
        files = [file for size in sizes for kind in ("english", "american") for file in scowl.glob(f"{kind}-*.{size}")]
        words = {word.lower() for file in files for word in file.read_text("utf-8").split()}
        words = {word for word in words if re.fullmatch(rf"[a-z]{{{shortest},}}|[a-z]+'[a-rt-z][a-z]?", word)}
        words |= set(SHORT_WORDS.split())  # SCOWL has every letter, and many pairs, as words
        words = (words | set(GAME_WORDS.split()) if level else words) - listed
        listed |= words
        arrays[f"words{level}"] = np.frombuffer(" ".join(sorted(words)).encode(), np.uint8)
        for word in words:
            codes = [0, 0, *map(ALPHABET.index, word.partition("'")[0]), 0]
            np.add.at(counts, (codes[:-2], codes[1:-1], codes[2:]), weight)
    pairs = (counts.sum(0) + 1) / (counts.sum(0) + 1).sum(-1, keepdims=True)
    triples = (counts + 20 * pairs) / (counts.sum(-1, keepdims=True) + 20)
    return arrays | {"trigrams": np.log(0.9 * triples + 0.1 / len(ALPHABET)).astype(np.float16)}
