"""Measures the slowest reading of a frame in play, in colour decodes of a 1080p JPEG, and play's share of a core.

    python -m tests.fake_pi --rom red.gb -- python -m benchmarks.play_loop [--minutes 10] [--goal NAME]

The reference player plays on the Pi's drivers in real time; on a real rig, leave out the fake Pi. A look is timed by
its thread's CPU time, with everything that listens to it. The exit status is 1 if one costs over 10.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import anyio
import click
import numpy as np

from benchmarks.decode_unit import decode_seconds
from benchmarks.real_time import play_for
from gbrig.assembly import open_host
from gbrig.options import with_settings
from gbrig.process import start_quickly
from gbrig.settings import Settings
from pokemon.observation import Observation

MAX_DECODES = 10
UNIT_EVERY_S = 20


class Look(NamedTuple):
    seconds: float
    at: float
    shown: str


@click.command()
@click.option("--minutes", type=float, default=10)
@click.option("--goal", default="boulder-badge")
@with_settings("seed", hal="pi")
def main(settings: Settings, minutes: float, goal: str) -> None:
    start_quickly()
    looks, units, units_cpu_s = list[Look](), list[tuple[float, float]](), 0.0
    with tempfile.TemporaryDirectory() as state:
        settings = settings.model_copy(update={"state_dir": Path(state)})
        with open_host(settings) as host:
            game_state, look = host.game.state, host.game.state.look

            def timed(frame: int, *, frozen: bool = False) -> Observation:
                began = time.thread_time()
                seen: Observation = look(frame, frozen=frozen)
                looks.append(Look(time.thread_time() - began, time.monotonic(), f"{seen.scene} {seen.map or ''}"))
                return seen

            async def measure_the_unit() -> None:
                """Time a JPEG decode, the unit of cost, now and then, since a shared machine's speed drifts."""
                nonlocal units_cpu_s
                while True:
                    if screen := await anyio.to_thread.run_sync(game_state.screen):
                        before = time.thread_time()
                        units.append((time.monotonic(), decode_seconds(screen.picture)))
                        units_cpu_s += time.thread_time() - before
                    await anyio.sleep(UNIT_EVERY_S)

            async def play_and_measure() -> str:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(measure_the_unit)
                    ending = await play_for(minutes * 60, host, settings, goal)
                    tasks.cancel_scope.cancel()
                return ending

            began, cpu_began = time.monotonic(), time.process_time()
            with patch.object(game_state, "look", timed):
                ending = anyio.run(play_and_measure)
            share = (time.process_time() - cpu_began - units_cpu_s) / (time.monotonic() - began)
    unit = np.interp([each.at for each in looks], *np.array(units).T)
    costs = np.array([each.seconds for each in looks]) / unit
    print(f"The player {ending}. {len(looks):,} looks, beside a decode of {1000 * np.median(unit):.1f} ms.")
    print(
        f"A look costs {costs.mean():.2f} decodes on average, and {np.quantile(costs, 0.999):.1f} once in a thousand."
    )
    print(*(f"  {costs[index]:.1f}: {looks[index].shown}" for index in np.argsort(-costs)[:3]), sep="\n")
    print(f"Play took {share:.0%} of one core, which is {share / np.median(unit):.0f} decodes a second.")
    sys.exit(bool(costs.max() > MAX_DECODES))


if __name__ == "__main__":
    main()
