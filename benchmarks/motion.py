"""What following a game with no pack costs in time and memory, over a long random walk.

    python benchmarks/motion.py [--rom GAME.gb] [--frames 1000000]

Time is CPU time on one thread, in colour decodes of a 1080p JPEG, for the motion tracker alone. The exit status is 1
if the process has grown by much more than the map since the first tenth of the walk.
"""

import random
import sys
import time
from contextlib import closing
from pathlib import Path

import click
import cv2
import psutil

from benchmarks.decode_unit import decode_seconds
from gen1.rom.practice import SHIPPED_ROM
from hal.buttons import Button
from hal.sim import SimHal
from vision.motion.atlas import Key
from vision.motion.tracker import MotionTracker
from vision.observation import STEPS

LOOK_FRAMES, PRESS_FRAMES = 8, 48
REPORTS = 10
MAX_GROWTH_BYTES = 4 << 20  # beyond the map's own: the allocator's slack


@click.command(help=__doc__)
@click.option("--rom", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=SHIPPED_ROM)
@click.option("--frames", type=click.IntRange(REPORTS * PRESS_FRAMES), default=1_000_000)
def main(rom: Path, frames: int) -> None:
    cv2.setNumThreads(1)
    luck, tracker, stored = random.Random(1), MotionTracker(), dict[Key, int]()
    overheads, now, unit = [], 0, 0.0
    click.echo("frames  areas  map KB  process MB  player seen  decodes a look: mean  worst")
    with closing(SimHal(rom, None)) as hal:
        for report in range(1, REPORTS + 1):
            looks, seen, total, worst = 0, 0, 0.0, 0.0
            while now < frames * report // REPORTS:
                if now % PRESS_FRAMES == 0:
                    is_lost = tracker.view.avatar is None and luck.random() < 0.7  # in a title, a speech or a battle
                    way = luck.choice(list(STEPS))
                    hal.pad.hold([luck.choice([Button.A, Button.A, Button.B]) if is_lost else Button(way)])
                    tracker.presses.hold(frozenset(() if is_lost else [way]), now)
                elif now % PRESS_FRAMES == PRESS_FRAMES - LOOK_FRAMES:
                    hal.pad.release_all()
                    tracker.presses.hold(frozenset(), now)
                now += LOOK_FRAMES
                hal.clock.wait_until(now)
                picture = hal.latest().data
                began = time.thread_time()
                view = tracker.look(picture, now)
                spent = time.thread_time() - began
                looks, seen, total, worst = looks + 1, seen + bool(view.avatar), total + spent, max(worst, spent)
            stored |= {key: len(data) for key, data in tracker.atlas.take_changes().items()}
            unit = unit or decode_seconds(picture)  # once, as its buffers would count as growth
            size, memory = sum(stored.values()), psutil.Process().memory_info().rss
            overheads.append(memory - size)
            click.echo(
                f"{now:7} {len(tracker.atlas.areas):5} {size / 1e3:7.0f} {memory / 1e6:11.1f} {seen / looks:12.0%}"
                f" {total / looks / unit:21.2f} {worst / unit:6.1f}"
            )
    sys.exit(overheads[-1] - overheads[0] > MAX_GROWTH_BYTES)


if __name__ == "__main__":
    main()
