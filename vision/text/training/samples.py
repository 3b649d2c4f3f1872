"""Makes training samples: glyphs restyled as a pixel artist might, letters that touch, and made-up scenery."""

import string
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from random import Random

import cv2
import numpy as np

from calibration.screen import Mask
from vision.text.lines import ARROWS
from vision.text.model import ACCENTED, CHARACTERS, JOINED, MAX_HEIGHT, MAX_WIDTH, SCENERY
from vision.text.training.faces import FOREIGN, Face, crop

JOINED_SHARE, SCENERY_SHARE = 0.08, 0.2
MADE_UP_WEIGHT = 0.45  # of all made-up faces, beside all real ones
NEEDED = string.ascii_letters + string.digits + ".,!?'+"  # in one face at least
_FREQUENT = string.ascii_letters + string.digits
_TEXT = "eeettaaooiinnsshrrdllcumwfgypbvk" * 2 + string.ascii_uppercase + string.digits


def _frequency(character: str) -> float:
    """Return how often to draw a character, which the network learns as its prior."""
    if character in _FREQUENT:
        return 0.5 if character in "jqxzQ" else 1.0
    if character in ".,:!?'-/é" + ARROWS:
        return 0.4
    return 0.04 if character in ACCENTED + "@" else 0.12


class Sampler:
    """An endless, seeded source of ink with its class."""

    def __init__(self, faces: Sequence[Face], made_up: Sequence[Face], seed: int) -> None:
        self._random, self._noise = Random(seed), np.random.default_rng(seed)
        self._faces = [*faces, *made_up]
        weights = [(0.08 if face.is_outline else 1) * (1 if face.capitals <= 8 else 0.35) for face in faces]
        weights += [sum(weights) * MADE_UP_WEIGHT / len(made_up)] * len(made_up)
        self._face_odds = list(accumulate(weights))
        drawn = set(ARROWS).union(*(face.inks for face in faces))
        self._character_odds = list(accumulate(_frequency(one) * (one in drawn) for one in CHARACTERS))
        self._foreign = [ink for face in faces for character, ink in face.inks.items() if character in FOREIGN]

    def sample(self) -> tuple[Mask, int]:
        """Return tightly cropped ink, and its class."""
        kind = self._random.random()
        if kind < JOINED_SHARE:
            ink, label = self._joined(), JOINED
        elif kind < JOINED_SHARE + SCENERY_SHARE:
            ink, label = self._scenery(), SCENERY
        else:
            character = self._random.choices(CHARACTERS, cum_weights=self._character_odds)[0]
            ink, label = self._restyled(self._glyph(character)), CHARACTERS.index(character)
        return crop(ink[:MAX_HEIGHT, :MAX_WIDTH]), label

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _face(self, characters: str) -> Face:
        """Pick a face that has all of these characters."""
        while True:
            face = self._random.choices(self._faces, cum_weights=self._face_odds)[0]
            if all(character in face.inks for character in characters):
                return face

    def _glyph(self, character: str) -> Mask:
        if character in ARROWS:
            return self._arrow(character)
        if character == "g" and self._chance(0.15):  # with no room to hang, it is drawn like a 9
            character = "9"
        if character in "éèáà" and self._chance(0.5):
            return self._accented(character)
        if character == "." and self._chance(0.3):
            return np.ones((self._random.randint(2, 3), self._random.randint(2, 3)), bool)
        return self._face(character).inks[character]

    def _accented(self, character: str) -> Mask:
        """Squeeze an accent onto a small letter, as a cell of 8 pixels forces. It may touch the letter."""
        plain, accent = list(unicodedata.normalize("NFD", character))
        letter = self._face(plain).inks[plain]
        mark = np.zeros((self._random.randint(2, 3), letter.shape[1]), np.uint8)
        left, right = self._random.randint(1, 2), letter.shape[1] - self._random.randint(1, 3)
        cv2.line(mark, (left, 1), (right, 0), 1)
        strokes = mark.view(bool)
        return crop(np.vstack([strokes if accent == "\u0301" else strokes[:, ::-1], letter]))

    def _arrow(self, character: str) -> Mask:
        """Draw a triangle that points one way: solid, hollow, or with a shaft."""
        height = self._random.randint(5, 9)
        reach = np.minimum(np.arange(height), np.arange(height)[::-1]) * self._random.choice([1, 1, 1, 1.5, 2])
        ink = np.arange(12) <= reach[:, None] + self._random.choice([0, 0, 1])
        if self._chance(0.2):
            ink &= ~cv2.erode(np.pad(ink, 1).view(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))[
                1:-1, 1:-1
            ].view(bool)
        elif self._chance(0.25):
            shaft = reach >= reach.max() - self._random.choice([0, 1])
            ink = np.hstack([np.tile(shaft[:, None], self._random.randint(2, 4)), ink])
        return crop({"▶": ink, "◀": ink[:, ::-1], "▼": ink.T, "▲": ink.T[::-1]}[character])

    def _restyled(self, ink: Mask) -> Mask:
        """Change a glyph's proportions, weight, slant and corners, leaving it the same character."""
        if max(ink.shape) <= 3:  # too small to have a style
            return ink
        if len(ink) > 7 and self._chance(0.5):
            ink = self._shrunk(ink.T, self._random.choice([6, 7, 7, 8])).T
        elif self._chance(0.3):
            ink = self._squeezed(ink.T).T
        if ink.shape[1] > 7 and self._chance(0.6):
            ink = self._shrunk(ink, self._random.choice([6, 7, 7, 8]))
        elif self._chance(0.25):
            ink = self._squeezed(ink)
        if self._chance(0.4 if len(ink) < 7 else 0.06):
            ink = self._stretched(ink.T, 7).T
        if self._chance(0.5 if ink.shape[1] < 7 else 0.08):
            ink = self._stretched(ink, 8)
        if self._chance(0.2):
            ink = self._bold(ink)
        if len(ink) >= 6 and self._chance(0.05):
            ink = self._bold(ink.T).T
        if min(ink.shape) >= 6 and self._chance(0.02):  # its shadow is in the same layer
            ink = crop((padded := _padded(ink, 1)) | np.roll(padded, (1, 1), (0, 1)))
        if self._chance(0.1):
            ink = self._squared(ink)
        if self._chance(0.06):
            ink = self._rounded(ink)
        if self._chance(0.09):
            ink = self._slanted(ink)
        if len(ink) <= 8 and self._chance(0.06):
            ink = self._enlarged(ink)
        if ink.sum() >= 12 and self._chance(0.25):
            ink = self._roughened(ink)
        return crop(ink)

    def _squeezed(self, ink: Mask) -> Mask:
        """Drop some of the columns that repeat their neighbour."""
        repeats = np.flatnonzero((ink[:, 1:] == ink[:, :-1]).all(0)).tolist()
        count = min(len(repeats), ink.shape[1] // 4, self._random.randint(1, 3))
        return np.delete(ink, self._random.sample(repeats, count), 1) if count else ink

    def _shrunk(self, ink: Mask, width: int) -> Mask:
        """Merge the most alike of neighbouring columns down to this width, for as long as no gap closes."""
        while ink.shape[1] > width:
            merged = ink[:, 1:] | ink[:, :-1]
            lost = np.zeros(merged.shape[1], int)
            lost[1:] += (ink[:, :-2] & ~ink[:, 1:-1] & ink[:, 2:]).sum(0)
            lost[:-1] += (ink[:, :-2] & ~ink[:, 1:-1] & ink[:, 2:]).sum(0)
            costs = 2 * lost + (ink[:, 1:] != ink[:, :-1]).sum(0) + 2 * self._noise.random(len(lost))
            if costs[place := int(costs.argmin())] > 6:
                break
            ink = np.hstack([ink[:, :place], merged[:, place : place + 1], ink[:, place + 2 :]])
        return ink

    def _stretched(self, ink: Mask, most: int) -> Mask:
        """Repeat some columns, up to about this width: those of the stems, those between them, or any."""
        width = ink.shape[1]
        if width <= 2:
            return ink
        odds = (ink.mean(0) + 0.05) ** self._random.choice([3, 3, 0, -2])
        extra = self._random.choices(range(width), odds.tolist(), k=self._random.randint(1, max(1, most - width)))
        return ink[:, sorted([*range(width), *extra])]

    def _bold(self, ink: Mask) -> Mask:
        """Thicken strokes sideways, mostly without closing the gaps between them."""
        wide = _padded(ink, 2)
        step = self._random.choice([1, -1])
        added = np.roll(wide, step, 1)
        if self._chance(0.8) or ink.shape[1] < 5:
            added &= ~np.roll(wide, -step, 1)
        return crop(wide | added)

    def _squared(self, ink: Mask) -> Mask:
        """Fill in beside each diagonal step, on the outside or on the inside."""
        ink = ink.copy()
        centre = (np.array(ink.shape) - 1) / 2
        pick = max if self._chance(0.5) else min
        falling = ink[:-1, :-1] & ink[1:, 1:] & ~ink[:-1, 1:] & ~ink[1:, :-1]
        rising = ~ink[:-1, :-1] & ~ink[1:, 1:] & ink[:-1, 1:] & ink[1:, :-1]
        for y, x in np.argwhere(falling | rising):
            gaps = [(y, x + 1), (y + 1, x)] if falling[y, x] else [(y, x), (y + 1, x + 1)]
            ink[pick(gaps, key=lambda gap: abs(gap[0] - centre[0]) + abs(gap[1] - centre[1]))] = True
        return ink

    def _rounded(self, ink: Mask) -> Mask:
        """Take off some corners of a heavy glyph."""
        ink = ink.copy()
        if min(ink.shape) >= 5:
            for y, x, down, right in ((0, 0, 1, 1), (0, -1, 1, -2), (-1, 0, -2, 1), (-1, -1, -2, -2)):
                if ink[down, right] and self._chance(0.6):
                    ink[y, x] = False
        return ink

    def _slanted(self, ink: Mask) -> Mask:
        height, width = ink.shape
        shifts = (np.arange(height)[::-1] * self._random.uniform(0.15, 0.5) + self._random.random()).astype(int)
        slanted = np.zeros((height, width + shifts[0]), bool)
        slanted[np.arange(height)[:, None], np.arange(width) + shifts[:, None]] = ink
        return slanted

    def _enlarged(self, ink: Mask) -> Mask:
        """Draw an 8-pixel glyph in a 16-pixel cell, in blocks or smoothly."""
        across, how = self._random.choice([1, 1.5, 2]), self._random.choice([cv2.INTER_NEAREST, cv2.INTER_LINEAR])
        large = cv2.resize(_padded(ink, 1).astype(np.float32), None, fx=across, fy=2, interpolation=how)
        return crop(large > self._random.uniform(0.35, 0.5))

    def _roughened(self, ink: Mask) -> Mask:
        """Flip a pixel or a few along the strokes' edges, as another artist or a poor capture would."""
        ink = _padded(ink, 1) if self._chance(0.2) else ink.copy()
        near = cv2.blur(ink.astype(np.float32), (3, 3), borderType=cv2.BORDER_CONSTANT)
        edges = np.flatnonzero((near > 0.2) & (near < 0.7)).tolist()
        for pixel in self._random.sample(edges, min(len(edges), self._random.randint(1, 1 + ink.size // 36))):
            ink.flat[pixel] ^= True
        return ink

    def _joined(self) -> Mask:
        """Set two to five letters with no space between them."""
        letters = "".join(self._random.choices(_TEXT, k=self._random.choice([2, 2, 2, 3, 5])))
        if self._chance(0.4):
            letters = letters.upper()
        elif self._chance(0.15):
            letters = self._random.choice(["'" + letters[0], letters[0] + self._random.choice(".,!'")])
        face, bold, overlap = self._face(letters), self._chance(0.3), self._chance(0.15)
        line, x = np.zeros((64, 160), bool), 1
        for letter in letters:
            ink = self._bold(face.inks[letter]) if bold else face.inks[letter]
            bottom = 40 - face.bottoms[letter]
            line[bottom - len(ink) : bottom, x : x + ink.shape[1]] |= ink
            x += ink.shape[1] - (overlap and ink.shape[1] > 3)
        return crop(line)

    def _scenery(self) -> Mask:
        """Draw something that is not a letter, and mostly keep one connected piece of it, as the reader would."""
        draw = self._random.choices(
            [self._blob, self._figure, self._pattern, self._remnant, self._symbol, self._icon], [5, 2.5, 1, 2, 1, 2]
        )[0]
        ink = crop(draw())
        if draw not in (self._symbol, self._icon) and self._chance(0.85):
            _, labels, stats, _ = cv2.connectedComponentsWithStats(np.ascontiguousarray(ink).view(np.uint8))
            ink = crop(labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax())
        return ink if max(ink.shape) > 3 else self._scenery()  # a speck is punctuation if it is anything

    def _icon(self) -> Mask:
        """Draw what a status bar has: a heart, or a disc or a block that is solid, or has a letter or a mark in it."""
        height = self._random.choice([5, 6, 7, 7, 7, 8, 8, 9, 11, 14])
        width = height + self._random.choice([0, 0, 0, 1])
        y, x = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
        if self._chance(0.25):
            lobes = np.hypot(abs(x) - 0.5, y + 0.45) < self._random.uniform(0.55, 0.72)
            ink = lobes | ((y > -0.4) & (abs(x) < (1 - y) * self._random.uniform(0.7, 1) + 0.15))
            ink[0, (width - 1) // 2 : width // 2 + 1] = False
        else:
            power = self._random.choice([1, 2, 2, 2, 4, 9])
            ink = (abs(x) ** power + abs(y) ** power) ** (1 / power) <= self._random.uniform(1.05, 1.25)
        inner = self._glyph(self._random.choice("ABABABLRXYS?!+123"))
        top, left = (height - len(inner)) // 2, (width - inner.shape[1]) // 2
        if min(top, left) >= 1 and self._chance(0.8):
            ink[top : top + len(inner), left : left + inner.shape[1]] &= ~inner
        elif self._chance(0.5):  # a glint
            ink[1 : self._random.randint(2, 3), self._random.randint(1, 2) : 3] = False
        return np.asarray(ink)

    def _blob(self) -> Mask:
        """Draw smoothed noise, which may be mirrored like a sprite or be only a rim like an outline."""
        height, width = (self._random.choice([4, 5, 6, 7, 8, 8, 8, 10, 12, 14, 16, 18]) for _ in range(2))
        field = self._noise.standard_normal((height, width + 6 * self._chance(0.2)), np.float32)
        field = np.asarray(cv2.GaussianBlur(field, (0, 0), self._random.uniform(0.4, 1.8)), np.float32)
        if self._chance(0.35):
            field = field + field[:, ::-1]
        field = (field - field.mean()) / field.std()
        return np.asarray(abs(field) < 0.45 if self._chance(0.25) else field > self._random.uniform(-0.8, 0.4))

    def _figure(self) -> Mask:
        """Draw a few boxes, lines and ellipses, as buildings and borders have."""
        height, width = self._random.randint(4, MAX_HEIGHT), self._random.randint(3, MAX_WIDTH)
        canvas = np.zeros((height, width), np.uint8)
        for count in range(self._random.randint(1, 4)):
            one, other = ((self._random.randint(-2, width), self._random.randint(-2, height)) for _ in range(2))
            colour, thickness = int(count == 0 or self._chance(0.7)), self._random.choice([-1, 1, 1, 2])
            if self._chance(0.5):
                cv2.rectangle(canvas, one, other, colour, thickness)
            elif self._chance(0.5):
                cv2.line(canvas, one, other, colour, abs(thickness))
            else:
                radii = self._random.randint(2, 8), self._random.randint(2, 8)
                cv2.ellipse(canvas, (width // 2, height // 2), radii, 0, 0, 360, colour, thickness)
        return canvas.view(bool)

    def _pattern(self) -> Mask:
        """Repeat a small random tile, as dithering, bricks and fences do."""
        tile = self._noise.random((self._random.choice([2, 2, 3, 4, 8]), self._random.choice([2, 2, 3, 4, 8]))) < 0.55
        return np.tile(tile, (9, 12))[: self._random.randint(4, MAX_HEIGHT), : self._random.randint(4, MAX_WIDTH)]

    def _remnant(self) -> Mask:
        """Draw what a letter leaves in another colour: its shadow, its outline, or the tile around it."""
        ink = _padded(self._restyled(self._glyph(self._random.choice(_FREQUENT))), 1)
        if self._chance(0.35):
            return np.roll(ink, (1, self._random.randint(0, 1)), (0, 1)) & ~ink
        if self._chance(0.5):
            return np.asarray(cv2.dilate(ink.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) & ~ink)
        return ~ink if self._chance(0.5) else ~crop(ink)

    def _symbol(self) -> Mask:
        """Draw a glyph that is not Latin, or a letter on its side."""
        if self._foreign and self._chance(0.7):
            return self._restyled(self._random.choice(self._foreign))
        return self._restyled(self._glyph(self._random.choice("AFGJKPQRYaefghkty2457"))).T


def _padded(ink: Mask, margin: int) -> Mask:
    """Return the ink with a blank margin. It is several times as fast as np.pad."""
    padded = np.zeros((len(ink) + 2 * margin, ink.shape[1] + 2 * margin), bool)
    padded[margin:-margin, margin:-margin] = ink
    return padded
