"""What seeing costs, beside a bare colour decode of the same 1080p MJPEG bytes, on one thread, in CPU time.

    python benchmarks/vision_speed.py [--rom RED.gb --save FILE.sav] [--stills FOLDER]...

It records a seeded walk, by default in the practice cartridge. The exit status is 1 if a ratio is over its target.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, cast

import click
import cv2
import numpy as np

from calibration.live import LiveCalibration
from gen1.rom.practice import SHIPPED_ROM
from hal.bench.rigs import RIGS, RigScaler
from hal.buttons import Button
from hal.frame import Frame, Pixels
from hal.sim import SimHal
from pokemon.generation import identify
from pokemon.vision.reader import ScreenReader
from pokemon.vision.tracker import Tracker
from vision.observation import STEPS

PICTURES, WARM_UP, ROUNDS = 300, 20, 3
MAX_FRAMES = 20000
ONE_THREAD = {"OPENCV_FOR_THREADS_NUM": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1"}
Row = tuple[str, float, float, float | None]  # what, its seconds, the decode's seconds, the target ratio


def walk(rom: Path, save: Path | None, model: Literal["dmg", "cgb"], scratch: Path) -> list[Frame]:
    """Play a seeded walk, opening the start menu now and then, and return each new picture."""
    battery = Path(shutil.copyfile(save, scratch / "walk.sav")) if save else None
    luck, reader = random.Random(1), ScreenReader([identify(rom.read_bytes())])
    calibration, frames, last = LiveCalibration(), list[Frame](), None
    with closing(SimHal(rom, battery, model=model)) as hal:
        for now in range(2, MAX_FRAMES, 2):
            hal.clock.wait_until(now)
            frame = hal.capture.latest()
            screen = calibration.recover(frame) if frame else None
            if frame is None or screen is None:
                continue
            if now % 32 == 0:
                in_the_open = reader.read(screen).scene == "overworld"
                way = Button.START if luck.random() < 0.08 else Button(luck.choice(list(STEPS)))
                hal.pad.hold([way] if in_the_open else [Button.B if frames else Button.A] if now % 64 else [])
            if screen is not last and (frames or (now % 32 == 0 and in_the_open)):
                frames.append(Frame(frame.data, "bgr", now, now))
            last = screen
            if len(frames) == PICTURES:
                return frames
    raise click.ClickException("The walk did not get under way. Name a save in which the player can move.")


def captured(frames: Sequence[Frame]) -> list[Frame]:
    """Return the pictures as a 1080p MJPEG capture shows them."""
    scaler = RigScaler(RIGS["gbahd-1080p-mjpeg"])
    return [Frame(scaler.capture(one.data).ravel(), "compressed", one.number, one.stamp) for one in frames]


def beside_decode(frames: Sequence[Frame], start: Callable[[], Callable[[Frame], object]]) -> tuple[float, float]:
    """Return the CPU seconds a frame for the function that `start` makes, and for a plain decode.

    The two are timed in turns, so that both meet the same load.
    """
    rounds = []
    for _ in range(ROUNDS):
        work, seconds = start(), np.zeros(2)
        for number, frame in enumerate(frames):
            marks = [time.thread_time()]
            for step in (work, Frame.bgr):
                step(frame)
                marks.append(time.thread_time())
            seconds += np.diff(marks) * (number >= WARM_UP)
        rounds.append(seconds / (len(frames) - WARM_UP))
    work_s, decode_s = np.median(rounds, axis=0)
    return float(work_s), float(decode_s)


def player(game: str | None = None) -> Callable[[Frame], object]:
    calibration, tracker = LiveCalibration(judge=ScreenReader([game] if game else None).judge), Tracker(game)
    return lambda frame: (screen := calibration.recover(frame)) and tracker.see(screen, frame.stamp)


def standing_still(frame: Frame, *, noisy: bool) -> list[Frame]:
    """Return many frames of one picture: identical in bytes or, if `noisy`, differing as over a noisy cable."""
    picture, luck = cast(Pixels, frame.bgr()), np.random.default_rng(0)
    takes = [frame.data.copy() for _ in range(4)]
    if noisy:
        shaken = (cv2.add(picture, luck.integers(0, 3, picture.shape, np.uint8)) for _ in takes)
        options = [cv2.IMWRITE_JPEG_QUALITY, 70, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422]
        takes = [cast(Pixels, cv2.imencode(".jpg", take, options)[1]) for take in shaken]
    return [Frame(takes[now % len(takes)], "compressed", now, now) for now in range(PICTURES // 3)]


def command_seconds(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True, env=os.environ | ONE_THREAD)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def one_more_picture(files: Sequence[Path]) -> tuple[float, float]:
    """Return the seconds that each further file adds to `gbrig read`, and the seconds to decode one file."""
    frames = [Frame(np.fromfile(file, np.uint8), "compressed") for file in files]
    few, many, decodes = [], [], []
    for _ in range(ROUNDS):
        few.append(command_seconds(sys.executable, "-m", "gbrig", "read", files[0]))
        many.append(command_seconds(sys.executable, "-m", "gbrig", "read", *files))
        began = time.thread_time()
        for frame in frames:
            frame.bgr()
        decodes.append(time.thread_time() - began)
    return (min(many) - min(few)) / (len(files) - 1), min(decodes) / len(files)


def measure(rom: Path, save: Path | None, stills: Sequence[Path], scratch: Path) -> Iterator[Row]:
    for look, target in (("grey", 0.45), ("colour", 0.7)):
        frames = captured(walk(rom, save, "dmg" if look == "grey" else "cgb", scratch))
        yield f"play, {look}", *beside_decode(frames, player), target
        yield f"unchanged bytes, {look}", *beside_decode(standing_still(frames[0], noisy=False), player), 0.1
        yield f"unchanged but noisy, {look}", *beside_decode(standing_still(frames[0], noisy=True), player), 1.0
        files = [scratch / f"{frame.number}.jpg" for frame in frames]
        for frame, file in zip(frames, files, strict=True):
            frame.data.tofile(file)
        read_s, decode_s = one_more_picture(files)
        yield f"gbrig read, {look}", read_s, decode_s, 2.0
    for folder in stills:
        yield f"gbrig read, {folder.name}", *one_more_picture(sorted(folder.glob("*.jpg"))), 2.0
    if shutil.which("tesseract"):
        yield (
            "Tesseract",
            float(np.mean([command_seconds("tesseract", file, "-") for file in files[::60]])),
            decode_s,
            None,
        )


@click.command(help=__doc__)
@click.option("--rom", type=click.Path(exists=True, path_type=Path), default=SHIPPED_ROM)
@click.option("--save", type=click.Path(exists=True, path_type=Path))
@click.option("--stills", type=click.Path(exists=True, path_type=Path), multiple=True, help="JPEGs from one rig.")
def main(rom: Path, save: Path | None, stills: tuple[Path, ...]) -> None:
    cv2.setNumThreads(1)
    over = False
    with tempfile.TemporaryDirectory() as scratch:
        for what, seconds, decode_s, target in measure(rom, save, stills, Path(scratch)):
            ratio = seconds / decode_s
            over |= target is not None and ratio > target
            aim = f" (target {target})" if target else ""
            click.echo(f"{what:32}{seconds * 1000:7.2f} ms = {ratio:5.2f} × {decode_s * 1000:.2f} ms{aim}")
    sys.exit(over)


if __name__ == "__main__":
    main()
