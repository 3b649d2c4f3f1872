"""Finds the glyphs on screen that a person or an agent has given the true text of."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from calibration.screen import TILE
from common.errors import BadInput
from vision.text import spacing
from vision.text.finding import Piece, Row
from vision.text.model import CHARACTERS, may_share

MIN_AGREEMENT = 0.5  # share of the characters that must already look right, unless the position is given
MIN_LIKENESS = 0.05  # probability at which a shape looks like a character


def locate(rows: Iterable[Row], text: str, at: tuple[int, int] | None) -> list[tuple[Piece, str]]:
    """Return each glyph of `text` with its character, or raise BadInput. `at` is near the first one's top left."""
    words = unicodedata.normalize("NFC", text).split()
    if not words or "\n" in text.strip():
        raise BadInput("Give one line of text, as the screen shows it.")
    scored = [
        (_agreement(pairs), pairs) for row in rows for pairs in _fits(row, words) if _starts_near(pairs[0][0], at)
    ]
    best = max((score for score, _ in scored), default=-1)
    if best < (0 if at else MIN_AGREEMENT):
        where, advice = (f"at {at[0]},{at[1]}", "and the position") if at else ("on screen", "or give its position")
        raise BadInput(f"{' '.join(words)!r} was not found {where}. Check its spelling and spaces, {advice}.")
    found = {tuple(piece.shape.id for piece, _ in pairs): pairs for score, pairs in scored if score == best}
    corners = sorted({(pairs[0][0].x // TILE * TILE, pairs[0][0].y // TILE * TILE) for pairs in found.values()})
    if len(corners) > 1 and not at:
        places = " or ".join(f"{x},{y}" for x, y in corners[:8])
        raise BadInput(f"{' '.join(words)!r} could be at {places}. Give its position, or more text.")
    return next(iter(found.values()))


def _fits(row: Row, words: Sequence[str]) -> Iterator[list[tuple[Piece, str]]]:
    """Yield each run of glyphs that has the text's spaces, and repeats a shape only where the text does a letter."""
    seen = [(piece, place == 0) for word in spacing.words(row) for place, piece in enumerate(word)]
    wanted = [(character, place == 0) for word in words for place, character in enumerate(word)]
    for start in range(len(seen) - len(wanted) + 1):
        run = list(zip(seen[start:], wanted, strict=False))
        pairs = [(piece, character) for (piece, _), (character, _) in run]
        named = {piece.shape: character for piece, character in pairs}
        is_spaced = all(opens == should for (_, opens), (_, should) in run[1:])
        if is_spaced and all(may_share(named[piece.shape], character) for piece, character in pairs):
            yield pairs


def _starts_near(piece: Piece, at: tuple[int, int] | None) -> bool:
    return at is None or (-2 <= piece.x - at[0] < TILE - 2 and -2 <= piece.y - at[1] < TILE)


def _agreement(pairs: Sequence[tuple[Piece, str]]) -> float:
    """Return the share of the glyphs that look like their character in either case, less a little for each doubt."""
    odds = [
        sum(float(piece.shape.odds[CHARACTERS.index(one)]) for one in CHARACTERS if one.lower() == character.lower())
        for piece, character in pairs
    ]
    return sum(1 + likeness / 100 for likeness in odds if likeness >= MIN_LIKENESS) / len(pairs)
