"""Makes up pixel fonts from the letters' strokes. Free fonts have few of the heavy, blocky kind that games favour."""

from itertools import pairwise
from random import Random

import cv2
import numpy as np

from calibration.screen import Mask
from vision.text.training.faces import Face, crop

# The ways to draw each character, with | between ways and a comma between strokes. A point is a column from 0 to 4 and
# a row: t, m and b are a capital's top, middle and bottom, and u and l lie between them. x and n are a small letter's
# top and middle, and d is the end of a tail. A point with * is a corner that may be rounded.
STROKES = {
    "A": "0b 0t* 4t* 4b,0m 4m|0b 0m 2t 4m 4b,0l 4l|0b 0t* 4t* 4b,0l 4l|0b 2t 4b,1l 3l|0b 0m 2t 4t 4b,0l 4l",
    "B": "0m 4m* 4b* 0b 0t 4t* 4m* 0m|0m 4m* 4b* 0b 0t 3t* 3m",
    "C": "4t 0t* 0b* 4b|4u 4t* 0t* 0b* 4b* 4l",
    "D": "0b 0t 4t* 4b* 0b|0b 0t 2t 4u 4l 2b 0b|0t 4t* 4b* 0b,1t 1b|0b 0t 2t 4m 4b 0b",
    "E": "4t 0t 0b 4b,0m 3m|4t 0t* 0b* 4b,0m 3m|4t 0t 0b 4b,0m 4m",
    "F": "4t 0t 0b,0m 3m|4t 0t* 0b,0m 3m",
    "G": "4t 0t* 0b* 4b 4m 2m|4u 4t* 0t* 0b* 4b* 4m 2m|3t 0t* 0b* 4b 4m|4t 0t* 0b* 4b* 4m 3m",
    "H": "0t 0b,4t 4b,0m 4m",
    "I": "0t 4t,2t 2b,0b 4b|1t 3t,2t 2b,1b 3b|2t 2b",
    "J": "4t 4b* 0b* 0l|1t 4t 4b* 0b* 0l|0t 4t,3t 3b* 0b* 0l|4t 4b* 0b|0t 4t,2t 2b* 0b",
    "K": "0t 0b,4t 1m 4b,0m 1m|0t 0b,4t 4u 2m 4l 4b,0m 2m|0t 0b,4t 0m 4b|0t 0b,0m 4m* 4b,4t 2m",
    "L": "0t 0b 4b|0t 0b* 4b|0t 0b 4b 4l",
    "M": "0b 0t 2m 4t 4b|0b 0t 2l 4t 4b|0b 0t 4t* 4b,2t 2b|0b 0t* 4t* 4b,2t 2m|0b 0t 2u 4t 4b",
    "N": "0b 0t 4b 4t|0b 0t,0u 4l,4t 4b|0b 0t 4t* 4b|0b 0t 4l,4t 4b",
    "O": "2t 4t* 4b* 0b* 0t* 2t",
    "P": "0b 0t 4t* 4m* 0m|0b 0t 4t* 4l* 0l",
    "Q": "2t 4t* 4b* 0b* 0t* 2t,2l 4b|2t 4t* 4l 2b 0b* 0t* 2t,2m 4b|2t 4t* 4b* 0b* 0t* 2t,2l 4d",
    "R": "0b 0t 4t* 4m* 0m,1m 4b|0b 0t 4t* 4m* 0m 4m* 4b|0b 0t 4t* 4l* 0l,2l 4b",
    "S": "4t 0t* 0m* 4m* 4b* 0b|4u 4t* 0t* 0m* 4m* 4b* 0b* 0l|4t 0t* 0u 4l 4b* 0b",
    "T": "0t 4t,2t 2b",
    "U": "0t 0b* 4b* 4t|0t 0b* 4b 4t",
    "V": "0t 0m 2b 4m 4t|0t 2b 4t|0t 0l 2b 4l 4t|0t 0b 1b 4m 4t",
    "W": "0t 0b 2m 4b 4t|0t 0b* 4b* 4t,2u 2b|0t 0l 1b 2m 3b 4l 4t|0t 0b 4b* 4t,2t 2b|0t 0b 2l 4b 4t",
    "X": "0t 4b,4t 0b|0t 0u 4l 4b,4t 4u 0l 0b",
    "Y": "0t 2m 4t,2m 2b|0t 0m* 4m* 4t,2m 2b|0t 0u 2m 4u 4t,2m 2b|0t 0m* 4m,4t 4b* 0b",
    "Z": "0t 4t 0b 4b|0t 4t 4u 0l 0b 4b",
    "0": "2t 4t* 4b* 0b* 0t* 2t|2t 4t* 4b* 0b* 0t* 2t,4u 0l|2t 4t* 4b* 0b* 0t* 2t,2m 2m|2t 4t* 4b* 0b* 0t* 2t,0u 4l",
    "1": "1u 2t 2b|1u 2t 2b,1b 3b|0u 2t 2b,0b 4b|1t 2t 2b|0t 2t 2b,0b 4b",
    "2": "0t 4t* 4m* 0m* 0b 4b|0u 0t* 4t* 4u 0b 4b|0u 0t* 4t* 4m* 0m* 0b 4b|0u 0t* 4t* 4m 0l 0b 4b",
    "3": "0t 4t* 4m* 1m 4m* 4b* 0b|0u 0t* 4t* 4m* 2m 4m* 4b* 0b* 0l|0t 4t 2m 4m* 4b* 0b* 0l|0t 4t* 4b* 0b,1m 4m",
    "4": "3b 3t 0l 4l|0t 0m* 4m,4t 4b|0t 0l 4l,3u 3b|3b 3t 2t 0m 0l 4l|1t 0l 4l,3m 3b|0t 0l 4l,3t 3b",
    "5": "4t 0t 0m 4m* 4b* 0b|4t 0t 0m 4m* 4b* 0b* 0l",
    "6": "3t 0t* 0b* 4b* 4m* 0m|3t 2t 0m 0b* 4b* 4m* 0m|4t 0t* 0b* 4b* 4m* 0m|0t 0b* 4b* 4m* 0m",
    "7": "0t 4t 1b|0u 0t 4t 4u 2l 2b|0t 4t 4b|0t 4t 4u 2m 2b|0u 0t 4t 4b",
    "8": "2m 0m* 0t* 4t* 4m* 2m 0m* 0b* 4b* 4m* 2m|2t 4t* 4b* 0b* 0t* 2t,0m 4m|1m 1t 3t 3m,2m 0m* 0b* 4b* 4m* 2m",
    "9": "1b 4b* 4t* 0t* 0m* 4m|1b 2b 4m 4t* 0t* 0m* 4m|4b 4t* 0t* 0m* 4m|0b 4b* 4t* 0t* 0m* 4m",
    "a": "1x 4x* 4b 0b* 0n* 4n|4b 4x 0x* 0b* 4b|3b 3x 0x* 0b* 4b",
    "b": "0t 0b 4b* 4x* 0x",
    "c": "4x 0x* 0b* 4b",
    "d": "4t 4b 0b* 0x* 4x",
    "e": "0n 4n 4x* 0x* 0b* 3b|0n 4n* 4x* 0x* 0b* 4b",
    "f": "4t 1t* 1b,0x 3x|4t 2t* 2b,0m 4m|3t 0t* 0b,0x 2x|3t 1t* 1b,0m 3m",
    "g": "4b 0b* 0x* 4x 4d* 0d|4n 0n* 0x* 4x 4b* 0b|4l 0l* 0x* 4x 4d* 1d",
    "h": "0t 0b,0x 4x* 4b",
    "k": "0t 0b,4x 1n 4b,0n 1n|0t 0b,3x 0n 3b",
    "m": "0b 0x 4x* 4b,2x 2b|0b 0x 4x* 4b,2x 2n",
    "n": "0b 0x 4x* 4b",
    "o": "2x 4x* 4b* 0b* 0x* 2x",
    "p": "0d 0x 4x* 4b* 0b|0d 0x 4x* 4l* 0l",
    "q": "4d 4x 0x* 0b* 4b",
    "r": "0b 0x,0n 2x 4x|0b 0x 4x* 4n|0b 0x* 3x",
    "s": "4x 0x* 0n* 4n* 4b* 0b",
    "t": "1t 1b* 4b,0x 3x|2t 2b,0x 4x|0t 0b* 3b,0x 2x|2u 2b* 4b,0x 4x",
    "u": "0x 0b* 4b 4x|0x 0b* 4b* 4x",
    "v": "0x 0n 2b 4n 4x|0x 2b 4x",
    "w": "0x 0b* 4b* 4x,2x 2b|0x 0n 1b 2n 3b 4n 4x|0x 0b* 4b 4x,2n 2b",
    "x": "0x 4b,4x 0b",
    "y": "0x 0b* 4b,4x 4d* 0d|0x 2b,4x 1d 0d|0x 0n* 4n,4x 4b* 0b",
    "z": "0x 4x 0b 4b",
}
# These need a lighter pen than the rest, to leave ground between their strokes.
THREE_BARS, THREE_STEMS = set("BEGS235689aes"), set("MWmw")


def made_up_faces(count: int) -> list[Face]:
    """Return about this many faces, each of its own size, weight and roundness. They are the same every time."""
    random = Random(0)
    return [face for face in (_face(random) for _ in range(count)) if "H" in face.inks]


def _face(random: Random) -> Face:
    height = random.choice([5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 8, 8, 10, 12, 14])
    stem = random.choice([1, 1, 2, 2, 2, 3] if height < 10 else [1, 2, 2, 3, 4])
    bar = random.choice([1, 1, 1, 2] if 6 < height < 10 else [1] if height < 10 else [1, 2, 2, 3])
    bar = min(bar, stem + 1)
    width = random.randint(2 * stem + 1 + (stem == 1), max(2 * stem + 2, 7 if height < 10 else height))
    cut = random.choice([0, 1, 1, 1] if min(width - stem, height - bar) < 6 else [0, 1, 1, 2])
    small = height - random.choice([1, 2, 2] if height < 10 else [3, 4])
    tail = random.choice([1, 1, 2] if height < 10 else [2, 3])
    inks, bottoms = {}, {}
    for character, ways in STROKES.items():
        own_bar = bar
        while character in THREE_BARS and 3 * own_bar + 2 > (small if character.islower() else height) and own_bar > 1:
            own_bar -= 1
        own_stem = stem if character not in THREE_STEMS else max(min(stem, (max(width, 8) - 2) // 3), 1)
        own_width = max(width, 3 * own_stem + 2) if character in THREE_STEMS else width
        bottom, top = height - own_bar, height - small
        middle = (bottom + random.choice([0, 0, 1])) // 2
        rows = {"t": 0, "u": max(middle // 2, 1), "m": middle, "l": (middle + bottom + random.choice([0, 1])) // 2}
        rows |= {"b": bottom, "x": top, "n": (top + bottom) // 2, "d": bottom + tail + own_bar - 1}
        ink = _draw(random.choice(ways.split("|")), own_width - own_stem, rows, cut, (own_bar, own_stem))
        if _keeps_its_holes(ink, character):
            inks[character], bottoms[character] = crop(ink), height - 1 - int(np.flatnonzero(ink.any(1))[-1])
    return Face("made up", inks, bottoms, is_outline=False)


def _draw(way: str, span: int, rows: dict[str, int], cut: int, pen: tuple[int, int]) -> Mask:
    """Draw strokes over `span` + 1 columns, with a rectangular pen of this height and width."""
    canvas = np.zeros((24, 24), np.uint8)
    for stroke in way.split(","):
        names = stroke.split()
        points = [np.array([round(int(name[0]) * span / 4), rows[name[1]]]) for name in names]
        path = []
        for index, (name, point) in enumerate(zip(names, points, strict=True)):
            sides = (points[index - 1], points[index + 1]) if name.endswith("*") else (point,)
            path += [point + np.clip(side - point, -cut, cut) for side in sides]
        for start, stop in pairwise(path):
            cv2.line(canvas, start.tolist(), stop.tolist(), 1)
    return np.asarray(cv2.dilate(canvas, np.ones(pen, np.uint8), anchor=(pen[1] - 1, pen[0] - 1)) > 0)


def _keeps_its_holes(ink: Mask, character: str) -> bool:
    """Say whether a heavy pen has left the character legible: no loop filled in, and no gap closed."""
    holes = cv2.connectedComponents(np.pad(~ink, 1, constant_values=True).view(np.uint8), connectivity=4)[0] - 2
    if character in "0Q":  # a slash or a tail may make another
        return holes > 0
    wanted = 2 if character in "B8" else int(character in "ADOPR69abdegopq")
    return (holes == wanted or character == "4") and (character in "I1" or crop(ink).mean() < 0.9)
