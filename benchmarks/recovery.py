"""How exactly calibration gives back native frames from harsh, made-up rigs.

    python benchmarks/recovery.py FRAMES/*.png

The frames are 160×144 screenshots of one game that has a pack, on one console. For each rig it counts the frames in
which every visible pixel is rightly paper, ink or a middle tone, when they are calibrated together and each alone.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import click
import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.profile import RigProfile
from calibration.recovery import recover
from calibration.search import calibrate
from calibration.shading import PAPER_TONE_OR_INK, native_screen
from hal.frame import Frame, Pixels
from pokemon.vision.reader import ScreenReader

Canvas = NDArray[Any]


def chat(canvas: Canvas, luck: random.Random) -> None:
    for y in range(24, len(canvas), 22):
        line = f"viewer{luck.randrange(99)} {luck.choice(['up', 'left', 'start'])}"
        cv2.putText(canvas, line, (canvas.shape[1] - 330, y), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (240, 240, 240), 2)


def touch_pad(canvas: Canvas, luck: random.Random) -> None:
    cv2.putText(canvas, f"12:{luck.randrange(60):02}", (20, 45), cv2.FONT_HERSHEY_SIMPLEX, 1, (255, 255, 255), 2)
    for centre in ((150, 1050), (520, 1100), (640, 1000)):
        cv2.circle(canvas, centre, 70, (90, 40, 160), -1)


def wallpaper(canvas: Canvas, luck: random.Random) -> None:
    blotches = np.random.default_rng(0).integers(0, 255, (20, 30, 3), np.uint8)
    canvas[:] = cv2.resize(blotches, canvas.shape[1::-1], interpolation=cv2.INTER_CUBIC)


@dataclass(frozen=True)
class Rig:
    size: tuple[int, int]
    box: tuple[int, int, int, int]  # left, top, width, height: it may reach past the capture's sides
    scaler: int = cv2.INTER_AREA
    quality: int | None = 80  # of a JPEG with 4:2:0 chroma; None for a PNG
    surround: int = 0
    decor: Callable[[Canvas, random.Random], None] | None = None
    levels: tuple[int, int] = (0, 255)
    gamma: float = 1
    noise: float = 0
    dim: tuple[slice, slice] | None = None  # the rows or columns that scanlines or an LCD grid darken
    border: bool = False  # a Super Game Boy's, in a made-up pattern
    scanlines: float = 0  # how much the last quarter of each of the game's rows is darkened

    def capture(self, native: Pixels, seed: int) -> Frame:
        if self.border:
            tile = np.random.default_rng(1).choice(np.array([(40, 60, 200), (220, 200, 90), (30, 30, 30)]), (8, 8))
            native, game = np.tile(tile, (28, 32, 1)).astype(np.uint8), native
            native[40:184, 48:208] = game
        rows = len(native)
        if self.scaler == cv2.INTER_AREA:
            native = native.repeat(8, 0).repeat(8, 1)
        left, top, width, height = self.box
        scaled = cv2.resize(native, (width, height), interpolation=self.scaler).astype(np.float32)
        for foot in np.linspace(0, height, rows + 1)[1:]:
            scaled[int(foot - height / rows / 4 + 0.5) : int(foot + 0.5)] *= 1 - self.scanlines
        if self.dim:
            scaled[self.dim[0]] *= 0.55
            scaled[:, self.dim[1]] *= 0.55
        canvas: Canvas = np.full((*self.size[::-1], 3), self.surround, np.uint8)
        if self.decor:
            self.decor(canvas, random.Random(seed))
        shown = canvas[max(top, 0) : top + height, max(left, 0) : left + width]
        shown[:] = scaled[max(-top, 0) :, max(-left, 0) :][: shown.shape[0], : shown.shape[1]]
        low, high = self.levels
        canvas = cast(
            Canvas, cv2.LUT(canvas, (low + (np.arange(256) / 255) ** self.gamma * (high - low)).astype(np.float32))
        )
        if self.noise:
            canvas += np.random.default_rng(seed).standard_normal(canvas.shape, np.float32) * self.noise
        pixels = canvas.round().clip(0, 255).astype(np.uint8)
        options = [cv2.IMWRITE_JPEG_QUALITY, self.quality] if self.quality else []
        return Frame(cast(Pixels, cv2.imencode(".jpg" if self.quality else ".png", pixels, options)[1]), "compressed")


NONE = slice(0)
RIGS = {
    "2x nearest": Rig((400, 300), (33, 7, 320, 288), cv2.INTER_NEAREST, 92),
    "2.3x nearest": Rig((368, 331), (0, 0, 368, 331), cv2.INTER_NEAREST_EXACT, None),
    "2x bilinear": Rig((320, 288), (0, 0, 320, 288), cv2.INTER_LINEAR, None),
    "2.5x bicubic": Rig((640, 360), (120, 0, 400, 360), cv2.INTER_CUBIC, 90),
    "3.3x bilinear": Rig((854, 480), (160, 0, 533, 480), cv2.INTER_LINEAR, levels=(16, 235)),
    "4.2x Lanczos, light": Rig((900, 700), (71, 40, 672, 605), cv2.INTER_LANCZOS4, surround=255),
    "stretched, gamma": Rig((960, 540), (0, 0, 960, 540), levels=(30, 218), gamma=1.5, quality=60),
    "noise": Rig((800, 600), (80, 12, 640, 576), noise=14, quality=70, surround=60),
    "scanlines": Rig((1024, 720), (112, 0, 800, 720), dim=(slice(0, None, 2), NONE)),
    "3.3x scanlines": Rig((720, 480), (93, 0, 533, 480), scanlines=0.5),
    "2.2x scanlines": Rig((480, 320), (62, 0, 356, 320), scanlines=0.5, quality=90),
    "LCD grid": Rig((800, 600), (80, 12, 640, 576), dim=(slice(3, None, 4), slice(3, None, 4))),
    "chat column": Rig((960, 540), (12, 30, 555, 500), decor=chat, quality=75),
    "bicubic beside chat": Rig((1040, 600), (20, 16, 649, 568), cv2.INTER_CUBIC, decor=chat, quality=85),
    "wallpaper": Rig((960, 540), (401, 60, 480, 432), decor=wallpaper),
    "phone": Rig((750, 1334), (0, 88, 750, 675), cv2.INTER_LINEAR, decor=touch_pad, surround=24),
    "cropped": Rig((610, 530), (-13, -29, 640, 576), cv2.INTER_CUBIC, None),
    "border": Rig((854, 480), (134, 0, 586, 480), border=True, quality=90),
    "border, overscan": Rig((800, 620), (-38, -26, 876, 672), border=True),
    "unscaled in a window": Rig((300, 240), (50, 61, 160, 144), quality=None, surround=200),
}


def is_exact(native: Pixels, frame: Frame, profile: RigProfile) -> bool:
    screen = recover(frame, profile)
    if screen is None:
        return False
    same = PAPER_TONE_OR_INK.take(screen.shades) == PAPER_TONE_OR_INK.take(native_screen(native).shades)
    return bool(same.all() if screen.visible is None else same[screen.visible].all())


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--most", default=12, show_default=True, help="Frames for each rig.")
def main(files: tuple[Path, ...], most: int) -> None:
    judge = ScreenReader().judge
    for name, rig in RIGS.items():
        chosen = random.Random(name).sample(files, min(most, len(files)))
        natives = [cast(Pixels, cv2.imread(str(file))) for file in chosen]
        pairs = [(native, rig.capture(native, seed)) for seed, native in enumerate(natives)]
        profile = calibrate((frame for _, frame in pairs), judge)
        together = sum(is_exact(native, frame, profile) for native, frame in pairs)
        alone = sum(is_exact(native, frame, calibrate([frame], judge)) for native, frame in pairs)
        click.echo(f"{name:22} together {together}/{len(pairs)}, alone {alone}/{len(pairs)}")


if __name__ == "__main__":
    main()
