"""How well any game's true colours are recovered with no pack, and at what cost.

    python benchmarks/true_colour.py GAME.gbc...

Each game is played blindly from power-on, and watched through the bench's rigs. A pixel is wrong if it has another
value than most pixels of its colour, or the value of a clearly different colour. It is unsteady if its colour's value
has changed since the last look. Blended looks count for the cost only. The cost is in decodes of a colour 1080p JPEG.
"""

import io
import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import click
import cv2
import numpy as np
from numpy.typing import NDArray
from pyboy import PyBoy

from benchmarks.decode_unit import decode_seconds
from calibration.live import LiveCalibration
from hal.bench.rigs import RIGS, RigScaler
from hal.frame import Frame, Pixels
from hal.pi.video import Mode

DIFFERENT = 16  # in some channel: colours closer than this may merge
BURSTS, LOOKS, FRAMES_PER_LOOK, FRAMES_BETWEEN = 8, 6, 2, 180
BUTTONS = "start", "a", "a", "right", "down"


def played(rom: Path, *, cgb: bool) -> Iterator[tuple[int, Pixels, Pixels]]:
    """Yield short bursts of looks at a game: the frame's number, its picture, and the picture before it."""
    luck, console = random.Random(0), PyBoy(io.BytesIO(rom.read_bytes()), window="null", cgb=cgb, log_level="ERROR")
    console.set_emulation_speed(0)
    for _ in range(BURSTS):
        console.tick(FRAMES_BETWEEN, render=False)
        console.button(luck.choice(BUTTONS), 8)
        for _ in range(LOOKS):
            console.tick(FRAMES_PER_LOOK - 1)
            before = console.screen.ndarray[..., 2::-1].copy()
            console.tick()
            yield console.frame_count, console.screen.ndarray[..., 2::-1].copy(), before
    console.stop(save=False)


def compare(native: Pixels, recovered: Pixels, last_values: dict[bytes, bytes]) -> tuple[float, float]:
    """Return the shares of wrong and of unsteady pixels. `last_values` is updated to each colour's usual value."""
    (colours, truth), (values, given) = _labelled(native), _labelled(recovered)
    counts = np.bincount(truth * len(values) + given, minlength=len(colours) * len(values)).reshape(len(colours), -1)
    usual, owner = counts.argmax(1), counts.argmax(0)
    merged = abs(colours.astype(int) - colours[owner[usual]]).max(1) > DIFFERENT
    now = {colour.tobytes(): value.tobytes() for colour, value in zip(colours, values[usual], strict=True)}
    unsteady = np.array([last_values.get(colour, value) != value for colour, value in now.items()])
    last_values.clear()
    last_values.update(now)
    return 1 - counts.max(1)[~merged].sum() / truth.size, counts[unsteady].sum() / truth.size


def _labelled(picture: Pixels) -> tuple[Pixels, NDArray[np.intp]]:
    codes, labels = np.unique(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA).view(np.uint32).ravel(), return_inverse=True)
    return codes.view(np.uint8).reshape(-1, 4)[:, :3], labels


def watch(name: str, looks: list[tuple[int, Pixels, Pixels]]) -> tuple[list[tuple[float, float]], list[float]]:
    """Watch one game through a rig. Return the errors of each look that has detail, and the CPU time of each."""
    rig, calibration, last_values = RIGS[name], LiveCalibration(), dict[bytes, bytes]()
    scaler, mode = RigScaler(rig), Mode(rig.format, *rig.size, rig.fps)
    errors, seconds = [], []
    for number, native, before in looks:
        shown = cast(Pixels, cv2.addWeighted(native, 0.5, before, 0.5, 0)) if rig.blends else native
        frame = Frame(cast(Pixels, mode.unpack(scaler.capture(shown, number))), mode.encoding, number, number)
        began = time.thread_time()
        screen = calibration.recover(frame)
        seconds.append(time.thread_time() - began)
        if np.array_equal(shown, native) and (native != native[0, 0]).any():
            errors.append(compare(native, screen.colours, last_values) if screen else (1.0, 0.0))
    return errors, seconds


@click.command(help=__doc__)
@click.argument("roms", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--rig", "rigs", multiple=True, type=click.Choice(list(RIGS)), help="The default is all that show colour."
)
def main(roms: tuple[Path, ...], rigs: tuple[str, ...]) -> None:
    cv2.setNumThreads(1)
    games = [list(played(rom, cgb=True)) for rom in roms]
    unit = float(np.mean([decode_seconds(looks[-1][1]) for looks in games]))
    for name in rigs or [name for name, rig in RIGS.items() if "cgb" in rig.models]:
        results = [watch(name, looks) for looks in games]
        wrong, unsteady = np.concatenate([errors for errors, _ in results if errors]).T
        cost = np.concatenate([seconds for _, seconds in results]) / unit
        click.echo(
            f"{name:18} exact looks {np.mean(wrong == 0):.0%}, wrong pixels {wrong.mean():.2%}, unsteady "
            f"{unsteady.mean():.2%}; cost mean {cost.mean():.2f}, median {np.median(cost):.2f}, worst {cost.max():.1f}"
        )


if __name__ == "__main__":
    main()
