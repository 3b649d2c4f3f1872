"""Simulates how several kinds of rig scale and encode the picture, from their documented geometry."""

from dataclasses import dataclass
from typing import Literal, cast

import cv2
import numpy as np

from common.errors import BadInput
from hal.frame import HEIGHT, WIDTH, Pixels

Colour = tuple[int, int, int]  # blue, green, red
BARS: tuple[Colour, ...] = (
    *((255, 255, 255), (0, 255, 255), (255, 255, 0), (0, 255, 0)),
    *((255, 0, 255), (0, 0, 255), (255, 0, 0), (0, 0, 0)),
)
NOISE_OFFSETS = 1 << 16


@dataclass(frozen=True, slots=True)
class RigModel:
    """How one kind of rig places, scales, tints and encodes the Game Boy's picture."""

    format: Literal["mjpeg", "yuyv", "bgr"]
    size: tuple[int, int]
    corner: tuple[int, int] = (0, 0)
    scale: tuple[float, float] = (1, 1)
    quality: int = 0  # of the JPEG
    soft: bool = False  # the scaler blurs the edges of pixels
    levels: tuple[int, int] = (0, 255)
    gamma: float = 1
    black: Colour = (0, 0, 0)
    white: Colour = (255, 255, 255)
    surround: int = 0
    noise: float = 0  # its standard deviation, in levels
    models: tuple[str, ...] = ("dmg", "cgb")  # the consoles that it can be fitted to
    blends: bool = False  # each frame is an even mix of the console's last two
    correction: tuple[Colour, Colour, Colour] | None = None  # the blue, green and red in each channel, in sixteenths
    fps: int = 60


VIDEO_LEVELS = (16, 235)
RIGS = {
    "native": RigModel("bgr", (WIDTH, HEIGHT)),
    "gbahd-720p-mjpeg": RigModel("mjpeg", (1280, 720), (320, 72), (4, 4), 75, levels=VIDEO_LEVELS),
    "gbahd-1080p-mjpeg": RigModel("mjpeg", (1920, 1080), (480, 108), (6, 6), 70),
    "gbhd-720p-yuyv": RigModel("yuyv", (1280, 720), (240, 0), (5, 5), levels=VIDEO_LEVELS),
    "dmg-vga-noisy": RigModel(
        "mjpeg",
        (640, 480),
        (0, 24),
        (4, 3),
        85,
        soft=True,
        black=(20, 40, 30),
        white=(130, 200, 190),
        noise=4,
        models=("dmg",),
    ),
    "cheap-dongle": RigModel(
        "mjpeg", (800, 600), (99, 31), (3.75, 3.75), 50, soft=True, levels=(30, 218), gamma=1.15, surround=110
    ),
    # ModRetro/chromatic_fpga: vid_system_top.sv blends and corrects, and usbuvcuart_top.v averages each pair's chroma
    "chromatic": RigModel("yuyv", (WIDTH, HEIGHT), blends=True, correction=((11, 2, 3), (4, 12, 0), (1, 2, 13))),
    # Filling the height, into a USB 2 dongle. The scale is unconfirmed.
    "pocket-dock": RigModel("mjpeg", (1920, 1080), (360, 0), (7.5, 7.5), 75, levels=VIDEO_LEVELS, fps=30),
    # Staacks/gbinterceptor, firmware/jpeg: one flat JPEG block to a pixel, in steps of 32, and no colour palettes
    "gb-interceptor": RigModel(
        "mjpeg", (1280, 1152), scale=(8, 8), quality=90, levels=(32, 224), models=("dmg",), blends=True, fps=30
    ),
    "gb-player": RigModel("yuyv", (720, 480), (200, 96), (2, 2), levels=VIDEO_LEVELS),  # with Game Boy Interface
}


def rig_named(name: str) -> RigModel:
    if name.lower() not in RIGS:
        raise BadInput(f"The bench has no rig called {name[:40]!r}. Use one of: {', '.join(RIGS)}.")
    return RIGS[name.lower()]


class RigScaler:
    """Turns the console's picture into the bytes that the rig's capture device would send."""

    def __init__(self, rig: RigModel, seed: int = 0) -> None:
        self.rig = rig
        black, white = np.array(rig.black), np.array(rig.white)
        self._table = self._levels(black + np.linspace(0, 1, 256)[:, None] * (white - black)).reshape(1, 256, 3)
        self._canvas = np.full((*rig.size[::-1], 3), self._levels(np.array(rig.surround)), np.uint8)
        self._box_size = round(WIDTH * rig.scale[0]), round(HEIGHT * rig.scale[1])
        self._rows = np.arange(self._box_size[1]) * HEIGHT // self._box_size[1]
        left, top = rig.corner
        self._box = self._canvas[top : top + self._box_size[1], left : left + self._box_size[0]]
        samples = self._canvas.size + NOISE_OFFSETS if rig.noise else 0
        self._noise = np.random.default_rng(abs(seed)).normal(0, rig.noise, samples).round().astype(np.int8)

    def capture(self, picture: Pixels, noise_offset: int = 0) -> Pixels:
        if self.rig.correction:
            picture = cast("Pixels", cv2.transform(picture, np.array(self.rig.correction) / 16))
        if self.rig.soft:
            doubled = cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
            self._box[:] = cv2.LUT(cv2.resize(doubled, self._box_size, interpolation=cv2.INTER_LINEAR), self._table)
        else:
            wide = cv2.resize(
                cv2.LUT(picture, self._table), (self._box_size[0], HEIGHT), interpolation=cv2.INTER_NEAREST
            )
            self._box[:] = wide[self._rows]
        if not self.rig.noise:
            return self._encode(self._canvas)
        noise = self._noise[noise_offset : noise_offset + self._canvas.size].reshape(self._canvas.shape)
        return self._encode(cast("Pixels", cv2.add(self._canvas, noise, dtype=cv2.CV_8U)))

    def test_card(self, colours: tuple[Colour, ...]) -> Pixels:
        """Return an encoded frame of vertical bars in these colours, as a dongle sends when it has no signal."""
        bars = cv2.resize(np.array([colours], np.uint8), self.rig.size, interpolation=cv2.INTER_NEAREST)
        return self._encode(cast("Pixels", bars))

    def _levels(self, values: np.ndarray) -> Pixels:
        low, high = self.rig.levels
        return np.asarray(np.round(low + (high - low) * (values / 255) ** self.rig.gamma), np.uint8)

    def _encode(self, canvas: Pixels) -> Pixels:
        """Encode a picture in the rig's format. JPEG and YUYV are one row of bytes, as cv2.VideoCapture gives them."""
        if self.rig.format == "bgr":
            return canvas.copy()
        if self.rig.format == "yuyv":
            return cast("Pixels", cv2.cvtColor(canvas, cv2.COLOR_BGR2YUV_YUY2).reshape(1, -1))
        sampling = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422]
        return cv2.imencode(".jpg", canvas, [cv2.IMWRITE_JPEG_QUALITY, self.rig.quality, *sampling])[1].reshape(1, -1)
