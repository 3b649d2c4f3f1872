"""Draws screens in the practice cartridge's font and in Pillow's, neither of which the classifier was trained on."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from calibration.shading import native_screen
from firmware.practice.art import read_sheet
from vision.text.lines import rows
from vision.text.reader import TextReader

WHITE, BLACK, GREY, BLUE, YELLOW = (255, 255, 255), (0, 0, 0), (150, 150, 150), (160, 40, 20), (40, 220, 250)


def sheet(name):
    return {key: np.array([list(row) for row in rows]) != "." for key, rows in read_sheet(name).items()}


FONT = sheet("font") | {" ": np.zeros((8, 8), bool)}


def blank(colour=WHITE):
    return np.full((144, 160, 3), colour, np.uint8)


def fixed(text, font=FONT):
    return np.hstack([font[character] for character in text])


def proportional(text, gap=1):
    def narrow(character):
        columns = np.flatnonzero(FONT[character].any(0))
        return FONT[character][:, columns[0] : columns[-1] + 1] if len(columns) else np.zeros((8, 3), bool)

    return np.hstack([np.pad(narrow(character), ((0, 0), (0, gap))) for character in text])


def sans(text, size=12):
    image = Image.new("1", (150, 16))
    ImageDraw.Draw(image).text((0, 0), text, fill=1, font=ImageFont.load_default(size))
    return np.array(image)


def paint(picture, ink, x=8, y=64, colour=BLACK):
    picture[y : y + len(ink), x : x + ink.shape[1]][ink] = colour
    return picture


def outlined(picture, ink, x, y, colour, outline):
    rim = cv2.dilate(np.pad(ink, 1).astype(np.uint8), np.ones((3, 3), np.uint8)).astype(bool)
    return paint(paint(picture, rim, x - 1, y - 1, outline), ink, x, y, colour)


def page(*lines, font=FONT):
    picture = blank()
    for number, line in enumerate(lines):
        paint(picture, fixed(line, font), 8, 16 + 16 * number)
    return picture


def scenery(name="outdoors", seed=0):
    """A screen of one of the practice cartridge's sheets of art, in runs as a map has them."""
    random, picture = np.random.default_rng(seed), blank()
    arts = [art for art in read_sheet(name).values() if len(art) == len(art[0]) and len(art) in (8, 16)]
    for y in range(0, 144, 16):
        for x in range(0, 160, 16):
            if x == 0 or random.random() < 0.4:
                art = np.array(
                    [[255 - 85 * ".o+#".index(shade) for shade in row] for row in arts[random.integers(len(arts))]]
                )
            picture[y : y + 16, x : x + 16] = np.tile(art, (2, 2))[:16, :16, None]
    return picture


def read(picture, reader=None):
    return rows((reader or TextReader()).read(native_screen(picture)))
