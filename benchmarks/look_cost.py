"""What a look costs in Crystal, beside one in Yellow in colour, on one thread, in CPU time.

    python -m benchmarks.look_cost YELLOW.gbc YELLOW.sav CRYSTAL.gbc CRYSTAL.sav

Each game takes a seeded walk from its save, which is read as the emulator draws it and as a 1080p MJPEG capture. The
exit status is 1 if a ratio is over the target.
"""

import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.vision_speed import ROUNDS, WARM_UP, captured, player, walk
from hal.frame import Frame
from pokemon.generation import identify

TARGET = 1.3
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def seconds_a_look(games: Sequence[str], walks: Sequence[Sequence[Frame]]) -> list[float]:
    """Return each game's CPU seconds a look. The games are timed in turns, so that all meet the same load."""
    seconds = np.zeros((ROUNDS, len(games)))
    for spent in seconds:
        players = [player(game) for game in games]
        for number, frames in enumerate(zip(*walks, strict=True)):
            for turn, (look, frame) in enumerate(zip(players, frames, strict=True)):
                began = time.thread_time()
                look(Frame(frame.data, frame.encoding, frame.number, frame.stamp))
                spent[turn] += (time.thread_time() - began) * (number >= WARM_UP)
    return list(np.median(seconds, axis=0) / (len(walks[0]) - WARM_UP))


@click.command(help=__doc__)
@click.argument("yellow", type=_FILE, nargs=2)
@click.argument("crystal", type=_FILE, nargs=2)
def main(yellow: tuple[Path, Path], crystal: tuple[Path, Path]) -> None:
    cv2.setNumThreads(1)
    games = [identify(rom.read_bytes()) for rom, _ in (yellow, crystal)]
    with tempfile.TemporaryDirectory() as scratch:
        drawn = [walk(rom, save, "cgb", Path(scratch)) for rom, save in (yellow, crystal)]
    over = False
    for source, walks in (("emulator", drawn), ("1080p MJPEG", list(map(captured, drawn)))):
        first, second = seconds_a_look(games, walks)
        over |= second > TARGET * first
        times = f"{games[1]} {second * 1000:.2f} ms = {second / first:.2f} × {games[0]} {first * 1000:.2f} ms"
        click.echo(f"{source:14}{times} (target {TARGET})")
    sys.exit(over)


if __name__ == "__main__":
    main()
