"""Draws font files as small one-bit glyphs."""

import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from calibration.screen import Mask
from vision.text.model import CHARACTERS, MAX_HEIGHT, MAX_WIDTH

SUFFIXES = (".ttf", ".otf", ".woff", ".otb", ".bdf", ".pcf", ".pcf.gz")
OUTLINE_SIZES = (8, 9, 10, 11, 12, 13, 14, 15, 16, 17)
FOREIGN = "あいうえおかきさしすせそたちなにぬねはふまみむもやゆよらるれわをんアウオカキサシセタチツテネホマミムヤラルワ"
FOREIGN += "♥♦♣♠♪♫★☆☺☻☼♂♀●■◆░▒╔╗╚╝╬☞☜☝☛✓✔✚❤⌚⌛♨☀☁☂☎✈✂⚑☠⚔⚡♔♕♖♘♚♛♜♞♟"


@dataclass(frozen=True)
class Face:
    """One font at one size."""

    name: str
    inks: dict[str, Mask]
    bottoms: dict[str, int]  # how far each glyph's lowest row is above the baseline
    is_outline: bool  # drawn from curves, so less like a game's font than one that was made in pixels

    @property
    def capitals(self) -> int:
        """The height of the capitals."""
        return len(self.inks["H"])


def load_faces(folders: Sequence[Path]) -> list[Face]:
    """Return every distinct face in these folders that has the Latin alphabet at a size that a game might use."""
    files = sorted(file for folder in folders for file in folder.rglob("*") if file.name.lower().endswith(SUFFIXES))
    faces: dict[bytes, Face] = {}
    for file in files:
        for font, is_outline in _sizes(file):
            if face := _draw_face(file.name, font, is_outline):
                faces.setdefault(b"".join(face.inks[letter].tobytes() for letter in string.ascii_uppercase), face)
    return list(faces.values())


def crop(ink: Mask) -> Mask:
    """Return the ink without its blank margins, or one pixel if there is none."""
    rows, columns = np.flatnonzero(ink.any(1)), np.flatnonzero(ink.any(0))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else np.ones((1, 1), bool)


def _sizes(file: Path) -> Iterator[tuple[ImageFont.FreeTypeFont, bool]]:
    """Yield a pixel font at its own size, which is the first that draws no grey, or an outline font at several."""
    fonts = {}
    for size in range(5, 33):
        try:
            fonts[size] = font = ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
        except OSError:  # a bitmap font opens only at its own size
            continue
        greys = np.array(font.getmask("SAGWsag2", "L"))
        if greys.any() and np.mean((greys > 48) & (greys < 208)) < 0.01:
            yield font, False
            return
    yield from ((fonts[size], True) for size in OUTLINE_SIZES if size in fonts)


def _draw_face(name: str, font: ImageFont.FreeTypeFont, is_outline: bool) -> Face | None:
    def draw(character: str) -> Mask:
        # Odd sizes are drawn with smooth edges and then cut at a level, as the reader cuts smoothed lettering.
        image = Image.new("L" if is_outline and font.size % 2 else "1", (64, 64))
        ImageDraw.Draw(image).text((16, 40), character, fill=255, font=font, anchor="ls")
        return np.array(image.convert("L")) > 110

    missing = draw("\u0dff")  # unassigned, so it draws the font's sign for a missing glyph
    drawn = {character: draw(character) for character in CHARACTERS + FOREIGN}
    drawn = {character: ink for character, ink in drawn.items() if ink.any() and not np.array_equal(ink, missing)}
    if len({drawn[letter].tobytes() for letter in string.ascii_uppercase if letter in drawn}) < 26:
        return None
    if "é" not in drawn or "e" not in drawn or (drawn["é"] < drawn["e"]).sum() > drawn["e"].sum() / 2:
        drawn = {character: ink for character, ink in drawn.items() if character.isascii()}  # not Latin-1 above that
    if "a" in drawn and "e" in drawn and not _has_lower_case(drawn):
        drawn = {character: ink for character, ink in drawn.items() if not character.islower()}
    lowest = {character: int(np.flatnonzero(ink.any(1))[-1]) for character, ink in drawn.items()}
    inks = {character: crop(ink) for character, ink in drawn.items()}
    inks = {character: ink for character, ink in inks.items() if len(ink) <= MAX_HEIGHT and ink.shape[1] <= MAX_WIDTH}
    if not (inks.keys() >= set(string.ascii_uppercase) and 5 <= len(inks["H"]) <= 14):
        return None
    return Face(name, inks, {character: lowest["H"] - lowest[character] for character in inks}, is_outline)


def _has_lower_case(drawn: dict[str, Mask]) -> bool:
    """Say whether the small letters are true ones, whose h is taller than their n, and not capitals again."""
    return "h" in drawn and "n" in drawn and len(crop(drawn["h"])) > len(crop(drawn["n"]))
