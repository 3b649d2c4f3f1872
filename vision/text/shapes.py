"""Patches of ink, each classified once."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from calibration.screen import Floats, Mask
from vision.text.model import CHARACTERS, JOINED, LETTERS, MAX_WIDTH, classify, placement

MAX_SHAPES = 20_000  # about 25 MB. Moving sprites make new ones without end


class Shape:
    """Tightly cropped ink, with what the classifier makes of it."""

    def __init__(self, ink: Mask, odds: Floats, letter: float) -> None:
        self.ink = ink
        self.height, self.width = ink.shape
        self.odds = odds  # the probability of each class
        self.letter = letter  # the probability that it is one letter or digit
        self.joined, self.scenery = odds[JOINED:].tolist()
        self._fits: dict[tuple[int, int], float] = {}

    @cached_property
    def id(self) -> int:
        """A number for these pixels, which is the same in every run."""
        digest = hashlib.blake2b(bytes([self.width]) + self.ink.tobytes(), digest_size=6)
        return int.from_bytes(digest.digest())

    def placed(self, capitals: int, bottom: int) -> Floats:
        """Return each class's odds when the ink ends this far above the baseline of a line with such capitals."""
        return self.odds * placement(capitals, bottom + self.height, bottom)

    def fit(self, capitals: int, bottom: int) -> float:
        """Return the log likelihood that the ink is one character, at this place on a line."""
        if (fit := self._fits.get((capitals, bottom))) is None:
            fit = self._fits[capitals, bottom] = float(np.log(self.placed(capitals, bottom)[:JOINED].sum() + 1e-4))
        return fit


class Shapes:
    """Gives the Shape of any ink, and asks the classifier only about ink that is new."""

    def __init__(self, taught: Mapping[int, str]) -> None:
        self._taught = taught  # corrections, which overrule the classifier
        self._known: dict[tuple[int, bytes], Shape] = {}

    def of(self, inks: Sequence[Mask]) -> list[Shape]:
        """Return a Shape for each tightly cropped ink. Very wide ink is judged by its left end."""
        if len(self._known) > MAX_SHAPES:
            self._known.clear()
        keys = [(len(ink), ink.tobytes()) for ink in inks]
        if new := {key: ink for key, ink in zip(keys, inks, strict=True) if key not in self._known}:
            odds = classify([ink[:, :MAX_WIDTH] for ink in new.values()])
            letters = odds[:, : len(LETTERS)].sum(1).tolist()
            for (key, ink), row, letter in zip(new.items(), odds, letters, strict=True):
                self._known[key] = shape = Shape(ink, row, letter)
                if self._taught and (character := self._taught.get(shape.id)):
                    self._known[key] = Shape(ink, _certain(character), character.isalnum())
        return [self._known[key] for key in keys]


def _certain(character: str) -> Floats:
    """Return the odds of a shape that is known to be this character. One that has no class may sit like any letter."""
    classes = [one == character if character in CHARACTERS else one in "Hnp" for one in CHARACTERS]
    return np.array([*classes, 0, 0], np.float32)
