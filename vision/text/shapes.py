"""Patches of ink, each classified once."""

import hashlib
import math
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from calibration.screen import Floats, Mask
from vision.text.layers import MIN_HOLLOW_HEIGHT, enclosed
from vision.text.model import CHARACTERS, CLASSES, JOINED, LETTERS, MAX_WIDTH, SCENERY, classify, may_share, placement

MAX_SHAPES = 3000  # about 4 MB. Moving sprites make new ones without end

_FULL_STOP: Floats = np.eye(CLASSES, dtype=np.float32)[CHARACTERS.index(".")]
_COMMA: Floats = np.eye(CLASSES, dtype=np.float32)[CHARACTERS.index(",")]
_SQUEEZED = ("9gq", "l1i")  # alike where there is no room for a tail or a dot
_KINDS = np.array([(n < 10, n < len(LETTERS), n == JOINED, n == SCENERY) for n in range(CLASSES)], np.float32)


class Shape:
    """Tightly cropped ink, with what the classifier makes of it."""

    def __init__(self, ink: Mask, odds: Floats, sums: Sequence[float]) -> None:
        self.ink = ink
        self.height, self.width = ink.shape
        self.odds = odds  # the probability of each class
        self.digit, self.letter, self.joined, self.scenery = sums  # the same for kinds of class. A digit is a letter
        self.sureness = min(-math.log(self.scenery + 1e-3) / 2.2, 2.6)  # the evidence that it is not scenery
        self._fits: dict[tuple[int, int], float] = {}

    @cached_property
    def id(self) -> int:
        """A number for these pixels, which is the same in every run."""
        digest = hashlib.blake2b(bytes([self.width]) + self.ink.tobytes(), digest_size=6)
        return int.from_bytes(digest.digest())

    @cached_property
    def margins(self) -> tuple[list[int], list[int]]:
        """The blank at the left of each row of the ink, and at the right."""
        left, right = (
            np.where(ink.any(1), ink.argmax(1), self.width).tolist() for ink in (self.ink, self.ink[:, ::-1])
        )
        return left, right

    @cached_property
    def is_one(self) -> bool:
        """Whether it is probably the digit 1."""
        return bool(self.odds[CHARACTERS.index("1")] > 0.5)

    @cached_property
    def is_zero(self) -> bool:
        """Whether it is a 0 that could be no O, and so no plain ring."""
        return bool(self.odds[0] > 0.85)

    @cached_property
    def is_round(self) -> bool:
        """Whether it is the same on its side, and too small or too solid for a round zero: a lamp or a coin."""
        is_even = self.width == self.height and 12 * np.count_nonzero(self.ink != self.ink.T) < self.ink.size
        return bool(is_even and (self.height < 7 or self.ink.mean() > 0.72) and not self.is_zero)

    @cached_property
    def is_hollow(self) -> bool:
        """Whether it may be the outline of a letter."""
        return self.height >= MIN_HOLLOW_HEIGHT and self.width > 3 and enclosed(self.ink * np.uint8(255)) is not None

    @cached_property
    def is_lopsided(self) -> bool:
        """Whether its top is unlike its bottom, as a heart's is and a zero's is not."""
        upturned = self.ink[::-1]
        faults = min(np.count_nonzero(self.ink != upturned), np.count_nonzero(self.ink != upturned[:, ::-1]))
        return bool(faults > self.ink.size / 4)

    def likeness(self, character: str) -> float:
        """Return the probability that the ink is this character, in either case, or one that may be drawn as it is."""
        return float(self.odds[:JOINED].dot(_lookalikes(character)))

    def placed(self, capitals: int, bottom: int) -> Floats:
        """Return each class's odds when the ink ends this far above the baseline of a line with such capitals."""
        return self._odds_on(capitals, bottom) * placement(capitals, bottom + self.height, bottom)

    def fit(self, capitals: int, bottom: int) -> float:
        """Return the log likelihood that the ink is one character, at this place on a line."""
        if (fit := self._fits.get((capitals, bottom))) is None:
            places = placement(capitals, bottom + self.height, bottom)
            likelihood = self._odds_on(capitals, bottom)[:JOINED].dot(places[:JOINED])
            fit = self._fits[capitals, bottom] = math.log(likelihood + 1e-4)
        return fit

    def _odds_on(self, capitals: int, bottom: int) -> Floats:
        """Return the odds, with a small block as a full stop of any size, or as a comma if it hangs below the line."""
        if max(self.height, self.width) > capitals / 2 or not self.ink.all():
            return self.odds
        return _COMMA if bottom < 0 and self.height > self.width else np.maximum(self.odds, _FULL_STOP)


class Shapes:
    """Gives the Shape of any ink, and asks the classifier only about ink that is new."""

    def __init__(self, taught: Mapping[int, str]) -> None:
        self._taught = taught  # corrections, which overrule the classifier
        self._known = OrderedDict[tuple[int, bytes], Shape]()  # the one that was seen longest ago is first
        self.classified = 0  # how many it has asked about

    def of(self, inks: Sequence[Mask]) -> list[Shape]:
        """Return a Shape for each tightly cropped ink. Very wide ink is judged by its left end."""
        while len(self._known) > MAX_SHAPES:
            self._known.popitem(last=False)
        keys = [(len(ink), ink.tobytes()) for ink in inks]
        if new := {key: ink for key, ink in zip(keys, inks, strict=True) if key not in self._known}:
            self.classified += len(new)
            odds = classify([ink[:, :MAX_WIDTH] for ink in new.values()])
            for (key, ink), row, sums in zip(new.items(), odds, (odds @ _KINDS).tolist(), strict=True):
                self._known[key] = shape = Shape(ink.copy(), row.copy(), sums)  # a view would keep its whole batch
                if self._taught and (character := self._taught.get(shape.id)):
                    self._known[key] = Shape(ink, _certain(character), (character.isdigit(), character.isalnum(), 0, 0))
        for key in keys:
            self._known.move_to_end(key)
        return [self._known[key] for key in keys]


@cache
def _lookalikes(character: str) -> Floats:
    """Return 1 for each class that may be drawn as this character is, and 0 for the rest."""
    alike = {character.lower(), *(one.lower() for one in CHARACTERS if may_share(one, character.upper()))}
    alike |= set(next((group for group in _SQUEEZED if character in group), ""))
    return np.array([one.lower() in alike for one in CHARACTERS], np.float32)


def _certain(character: str) -> Floats:
    """Return the odds of a shape that is known to be this character. One that has no class may sit like any letter."""
    classes = [one == character if character in CHARACTERS else one in "Hnp" for one in CHARACTERS]
    return np.array([*classes, 0, 0], np.float32)
