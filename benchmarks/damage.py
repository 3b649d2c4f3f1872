"""Applies seeded damage to pictures, of the kinds that other people's screenshots and captures have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from hal.frame import HEIGHT, WIDTH, Frame, Pixels

SOFT_SCALERS = (cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_LANCZOS4)
SCALERS = (cv2.INTER_NEAREST_EXACT, cv2.INTER_AREA, *SOFT_SCALERS)
Canvas = NDArray[Any]
Step = Callable[[Canvas, Random], Canvas]


def _resized(picture: Canvas, across: float, down: float, scaler: int) -> Canvas:
    size = round(picture.shape[1] * across), round(picture.shape[0] * down)
    return cv2.resize(picture, size, interpolation=scaler)


def enlarge(picture: Canvas, luck: Random) -> Canvas:
    scale = luck.choice([2, 3, luck.uniform(2, 4.5)])
    return _resized(picture, scale, scale, luck.choice(SCALERS))


def enlarge_a_little(picture: Canvas, luck: Random) -> Canvas:
    scale = luck.uniform(1.3, 2)
    return _resized(picture, scale, scale, luck.choice(SCALERS))


def enlarge_softly(picture: Canvas, luck: Random) -> Canvas:
    scale = luck.choice([2, luck.uniform(2, 4.5)])
    large = _resized(picture, scale, scale, luck.choice(SOFT_SCALERS))
    return cv2.GaussianBlur(large, (0, 0), scale * luck.uniform(0.05, 0.3))


def enlarge_unevenly(picture: Canvas, luck: Random) -> Canvas:
    """Enlarge a picture twice by random factors: as an emulator's window does, and then as a viewer does.

    The first leaves pixels of two widths, and the second is a soft scaling.
    """
    first, second = luck.uniform(2, 3.6), luck.uniform(0.8, 1.5)
    return _resized(_resized(picture, first, first, cv2.INTER_NEAREST_EXACT), second, second, luck.choice(SOFT_SCALERS))


def stretch(picture: Canvas, luck: Random) -> Canvas:
    scale = luck.uniform(2, 3.5)
    return _resized(picture, scale * luck.uniform(0.8, 1.6), scale, luck.choice(SCALERS))


def light_unevenly(picture: Canvas, luck: Random) -> Canvas:
    """Return the picture under random uneven light: a gradient over all or part of it, a vignette, or glare."""
    down, across = (np.linspace(-0.5, 0.5, side, dtype=np.float32) for side in picture.shape[:2])
    angle, depth = luck.uniform(0, 2 * np.pi), luck.uniform(0.15, 0.5)
    slope = np.add.outer(down * np.sin(angle), across * np.cos(angle))
    spot = np.add.outer((down - luck.uniform(-0.2, 0.2)) ** 2, (across - luck.uniform(-0.2, 0.2)) ** 2)
    shape = luck.choice([slope, np.maximum(slope, luck.uniform(-0.2, 0.1)), spot, glare := np.exp(-8 * spot)])
    amount = depth * ((shape - shape.min()) / np.ptp(shape))[..., None]
    return _as_bytes(picture + (255 - picture) * 0.6 * amount if shape is glare else picture * (1 - amount))


def put_in_a_window(picture: Canvas, luck: Random) -> Canvas:
    def colour() -> list[int]:
        return luck.choice([[255] * 3, [0] * 3, [luck.randrange(256)] * 3, [luck.randrange(256) for _ in range(3)]])

    side, bar = luck.randrange(6), luck.randrange(18, 56)
    window = cv2.copyMakeBorder(picture, bar, side, side, side, cv2.BORDER_CONSTANT, value=colour())
    cv2.putText(window, "File  Options  Help", (8, bar - 6), cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour(), 1, cv2.LINE_AA)
    cv2.circle(window, (window.shape[1] - 12, 9), 6, colour(), cv2.FILLED, cv2.LINE_AA)
    margins = [luck.randrange(90) for _ in range(4)] if luck.random() < 0.6 else [0] * 4
    return cv2.copyMakeBorder(
        window, margins[0], margins[1], margins[2], margins[3], cv2.BORDER_CONSTANT, value=colour()
    )


def crop(picture: Canvas, luck: Random) -> Canvas:
    most = luck.choice([0.02, 0.06, 0.12])
    top, bottom, left, right = (int(side * luck.uniform(0, most)) for side in np.repeat(picture.shape[:2], 2))
    return picture[top : len(picture) - bottom, left : picture.shape[1] - right]


def cover(picture: Canvas, luck: Random) -> Canvas:
    """Draw a few random blobs over a picture, like stickers, pointers or watermarks, each one to three letters wide."""
    covered, tile = picture.copy(), picture.shape[1] / 20
    for _ in range(luck.randint(2, 6)):
        middle = luck.randrange(picture.shape[1]), luck.randrange(picture.shape[0])
        axes = round(tile * luck.uniform(0.5, 1.6)), round(tile * luck.uniform(0.4, 0.9))
        cv2.ellipse(covered, middle, axes, 0, 0, 360, [luck.randrange(60, 180) for _ in range(3)], cv2.FILLED)
    return covered


def shake(picture: Canvas, luck: Random) -> Canvas:
    """Shift the picture right or down by up to a whole tile, as an attack's animation does."""
    by = luck.choice([8, 8, luck.randint(1, 7)])
    top, left = luck.choice([(by, 0), (0, by)])
    paper = picture.reshape(-1, 3)[picture.sum(axis=2).argmax()].tolist()
    return cv2.copyMakeBorder(picture, top, 0, left, 0, cv2.BORDER_CONSTANT, value=paper)[:HEIGHT, :WIDTH]


def add_noise(picture: Canvas, luck: Random) -> Canvas:
    grain = np.random.default_rng(luck.getrandbits(32)).standard_normal(picture.shape, np.float32)
    return _as_bytes(picture + luck.uniform(3, 12) * grain)


def mix(picture: Canvas, luck: Random) -> Canvas:
    scaled = luck.choice([enlarge, enlarge_a_little, enlarge_softly, enlarge_unevenly, stretch])(picture, luck)
    for step in (light_unevenly, luck.choice([crop, put_in_a_window]), add_noise):
        scaled = step(scaled, luck) if luck.random() < 0.5 else scaled
    return scaled


def _as_bytes(picture: Canvas) -> Canvas:
    return picture.round().clip(0, 255).astype(np.uint8)


@dataclass(frozen=True)
class Damage:
    steps: Sequence[Step]
    qualities: Sequence[int | None] = (None, None, 85, 92)  # of a JPEG; None for a PNG

    def __call__(self, native: Pixels, luck: Random) -> Frame:
        picture: Canvas = native
        for step in self.steps:
            picture = step(picture, luck)
        quality = luck.choice(self.qualities)
        _, data = (
            cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
            if quality
            else cv2.imencode(".png", picture)
        )
        return Frame(cast(Pixels, data).ravel(), "compressed")


KINDS = {
    "uneven light": Damage([enlarge, light_unevenly]),
    "soft": Damage([enlarge_softly]),
    "uneven scaling": Damage([enlarge_unevenly]),
    "stretched": Damage([stretch]),
    "small": Damage([enlarge_a_little]),
    "window": Damage([enlarge, put_in_a_window]),
    "cropped": Damage([enlarge, crop]),
    "covered": Damage([enlarge, cover]),
    "heavy JPEG": Damage([enlarge], range(35, 70)),
    "shaken": Damage([shake, enlarge]),  # of battles only
    "mixed": Damage([mix], (None, 75, 85, 92)),
}
