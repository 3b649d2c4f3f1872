"""Times a step and a reset of the Gymnasium environment, beside the same presses on bare PyBoy.

    python -m benchmarks.gym_step [--task red/NAME --rom red.gb]

Bare PyBoy draws only each step's last frame, and copies it. The two take turns, and CPU time is compared.
"""

import tempfile
import time
from pathlib import Path

import click
import gymnasium
import numpy as np

from gbrig.backends import cartridge_of
from gbrig.gym import ACTIONS
from gbrig.runners.task_starts import prepare_start
from gbrig.settings import Settings
from hal.buttons import Button
from hal.sim.snapshot import Snapshot
from study.tasks.task import load_task

PRESS_FRAMES, FREE_FRAMES = 8, 16
EPISODES, STEPS = 6, 150  # the first episode only warms the caches
PLAYED = [ACTIONS.index(button) for button in Button if button not in (Button.START, Button.SELECT)]


def _bare_seconds(start: Snapshot, settings: Settings, actions: list[int]) -> float:
    pyboy = start.emulator(cartridge_of(settings))
    began = time.process_time()
    for action in actions:
        pyboy.button_press(str(ACTIONS[action]))
        pyboy.tick(PRESS_FRAMES, False, False)
        pyboy.button_release(str(ACTIONS[action]))
        pyboy.tick(FREE_FRAMES, True, False)
        pyboy.screen.ndarray.copy()
    seconds = time.process_time() - began
    pyboy.stop(save=False)
    return seconds


@click.command(help=__doc__)
@click.option("--task", default="practice/quiet-grass")
@click.option("--rom", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(task: str, rom: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(rom=rom, state_dir=Path(folder), speed=0)
        start = Snapshot.load(prepare_start(load_task(task), settings))
        for perception in ("screenshot", "ram", "vision"):
            luck, rows = np.random.default_rng(0), []
            options = {"task": task, "rom": rom, "perception": perception, "state_dir": folder}
            with gymnasium.make("gbrig/Task-v0", **options) as env:  # type: ignore[arg-type]
                for seed in range(EPISODES):
                    began, taken = time.process_time(), []
                    env.reset(seed=seed)
                    was_reset = time.process_time()
                    for action in luck.choice(PLAYED, STEPS).tolist():
                        taken.append(action)
                        if any(env.step(action)[2:4]):
                            break
                    ended = time.process_time()
                    rows.append(
                        (was_reset - began, ended - was_reset, _bare_seconds(start, settings, taken), len(taken))
                    )
            resets, steps, bare, count = np.sum(rows[1:], axis=0)
            reset_steps = resets / (EPISODES - 1) / (bare / count)
            click.echo(f"{perception}: a step is {steps / bare:.2f} bare steps, and a reset {reset_steps:.0f}")


if __name__ == "__main__":
    main()
