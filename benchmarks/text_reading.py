"""What reading text costs: for a new font beside RapidOCR, and for each look in play.

    OPENBLAS_NUM_THREADS=1 uv run --with rapidocr-onnxruntime \\
        python -m benchmarks.text_reading --stills FOLDER [ROM...]

The stills are 160×144 screenshots, and each is read as if its font had never been seen. Each ROM is played with random
buttons, and looked at as often as the play loop does. A session may begin on any of those pictures, so the dearest
first look of a sample is given too. All is CPU time on one thread.
"""

import gc
import importlib
import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from typing import TypeVar, cast

import click
import cv2
import numpy as np
from pyboy import PyBoy

from autopilot.nopack.observation import NoPackObservation, Picture
from autopilot.nopack.writing import WritingReader
from autopilot.session import LOOK_EVERY_FRAMES
from benchmarks.decode_unit import decode_seconds
from calibration.shading import native_screen
from hal.frame import Pixels
from vision.text.reader import TextReader

PEER_SCALE = 4  # RapidOCR reads best at this enlargement
PEER_STILLS = 12
BUTTONS = ("a", "a", "start", "up", "down", "left", "right", "right")
PRESS_LOOKS = 10
START_EVERY_LOOKS, FIRST_LOOKS = 50, 8  # enough looks to finish a first reading
CGB_FLAG = 0x143  # in a cartridge's header

Given = TypeVar("Given")


def seconds_each(read: Callable[[Given], object], pictures: Sequence[Given]) -> list[float]:
    times = []
    for picture in pictures:
        began = time.process_time()
        read(picture)
        times.append(time.process_time() - began)
    return times


def new_session_seconds(pictures: Sequence[Picture]) -> list[float]:
    """Return the time of each look of a reader that has seen nothing yet."""
    return seconds_each(partial(WritingReader(TextReader()).read, NoPackObservation("unknown")), pictures)


def rapid_ocr() -> Callable[[Pixels], object] | None:
    try:
        engine = importlib.import_module("rapidocr_onnxruntime").RapidOCR(intra_op_num_threads=1)
    except ImportError:
        return None
    return lambda picture: engine(picture.repeat(PEER_SCALE, 0).repeat(PEER_SCALE, 1))


def play(rom: Path, looks: int) -> Iterator[Picture]:
    """Yield the pictures of a game that is played at random, from after its logos."""
    is_colour, buttons = bool(rom.read_bytes()[CGB_FLAG] & 0x80), random.Random(0)
    game = PyBoy(str(rom), window="null", sound_emulated=False, cgb=is_colour, log_level="CRITICAL")
    game.tick(600, False, False)
    screen = None
    for look in range(looks):
        if look % PRESS_LOOKS == 0:
            game.button(buttons.choice(BUTTONS), LOOK_EVERY_FRAMES * PRESS_LOOKS - 8)
        game.tick(LOOK_EVERY_FRAMES, True, False)
        pixels = np.ascontiguousarray(game.screen.ndarray[:, :, 2::-1])
        if screen is None or not np.array_equal(
            pixels, screen.colours
        ):  # as in play, an unchanged picture is the same Screen
            screen = native_screen(pixels)
        yield Picture(screen, look * LOOK_EVERY_FRAMES)
    game.stop(save=False)


@click.command(help=__doc__)
@click.option("--stills", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
@click.option("--looks", default=750, show_default=True)
@click.argument("roms", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(stills: Path, looks: int, roms: tuple[Path, ...]) -> None:
    cv2.setNumThreads(1)
    pictures = [cast(Pixels, cv2.imread(str(file))) for file in sorted(stills.glob("*.png"))]
    screens = [native_screen(picture) for picture in pictures]
    TextReader().read(screens[0])  # loads the model
    ours, theirs, stride = [], [], max(1, len(pictures) // PEER_STILLS)
    if peer := rapid_ocr():
        peer(pictures[0])
    for start in range(0, len(pictures), stride):  # by turns, so that both meet the same load on the machine
        ours += seconds_each(lambda screen: TextReader().read(screen), screens[start : start + stride])
        theirs += seconds_each(peer, [pictures[start]]) if peer else []
    click.echo(f"A new font: {mean(ours) * 1000:.1f} ms a picture")
    if theirs:
        ratio = mean(theirs) / mean(ours)
        click.echo(f"RapidOCR: {mean(theirs) * 1000:.0f} ms, which is {ratio:.0f} times as much (target 20)")
    for rom in roms:
        played = list(play(rom, looks))
        gc.freeze()  # as gbrig does once it has started, so that no look pays for scanning what was imported
        unit = decode_seconds(played[-1].screen.colours)
        costs = np.array(new_session_seconds(played)) / unit
        first = max(max(new_session_seconds([start] * FIRST_LOOKS)) for start in played[::START_EVERY_LOOKS]) / unit
        click.echo(f"{rom.stem:32}{costs.mean():5.2f} decodes a look, {costs.max():4.1f} at worst, {first:4.1f} first")


if __name__ == "__main__":
    main()
