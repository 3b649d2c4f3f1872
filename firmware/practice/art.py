"""Pictures drawn as text, and their encoding as Game Boy tiles."""

import re
from pathlib import Path

Picture = tuple[str, ...]  # rows of SHADES

SHADES = ".o+#"
BLANK: Picture = ("." * 8,) * 8


def read_sheet(name: str) -> dict[str, Picture]:
    """Read art/NAME.txt into pictures by name. Each paragraph has pictures side by side, under their names."""
    text = (Path(__file__).parent / "art" / f"{name}.txt").read_text(encoding="utf-8")
    pictures: dict[str, Picture] = {}
    for paragraph in re.sub(r"(?m)^;.*\n", "", text).strip().split("\n\n"):
        names, *rows = (line.split() for line in paragraph.splitlines())
        pictures.update(zip(names, zip(*rows, strict=True), strict=True))
    return pictures


def scaled(picture: Picture, across: int, down: int) -> Picture:
    return tuple("".join(pixel * across for pixel in row) for row in picture for _ in range(down))


def framed(picture: Picture, size: int, left: int, top: int) -> Picture:
    """Return the picture placed on a blank square of side `size`."""
    rows = [""] * top + ["." * left + row for row in picture]
    return tuple(row.ljust(size, ".") for row in rows + [""] * (size - len(rows)))


def inverted(picture: Picture) -> Picture:
    return tuple(row.translate(str.maketrans(SHADES, SHADES[::-1])) for row in picture)


def walking(picture: Picture) -> Picture:
    """Return a sprite's mid-step pose: a pixel lower, with one foot off the ground."""
    return ("." * 16, *picture[:14], picture[15][:8] + "." * 8)


def inked(pixels: tuple[str, ...]) -> bool:
    return "#" in pixels


def logo(title: str, font: dict[str, Picture]) -> Picture:
    """Draw the title in double-size letters, 16 tiles wide, lighter towards the bottom."""
    columns = [column for letter in title for column in [*filter(inked, zip(*font[letter], strict=True)), "." * 8]]
    rows = [row.center(128, ".") for row in scaled(tuple(map("".join, zip(*columns, strict=True))), 2, 2)[:-1]]
    embers = ("#" if y < 7 else "+#"[y % 2] if y < 12 else "+" for y in range(len(rows)))
    return (*(row.replace("#", shade) for row, shade in zip(rows, embers, strict=True)), "o" * 128)


def tiles(picture: Picture) -> list[Picture]:
    """Cut a picture into 8×8 tiles, in reading order."""
    return [
        tuple(row[left : left + 8] for row in picture[top : top + 8])
        for top in range(0, len(picture), 8)
        for left in range(0, len(picture[0]), 8)
    ]


def two_bits(*pictures: Picture) -> bytes:
    """Encode pictures as Game Boy tiles: for each row, a byte of low bits and then a byte of high bits."""
    return bytes(
        sum((SHADES.index(pixel) >> plane & 1) << (7 - x) for x, pixel in enumerate(row))
        for picture in pictures
        for tile in tiles(picture)
        for row in tile
        for plane in (0, 1)
    )
