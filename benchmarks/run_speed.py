"""What a whole run costs beside the emulator's own limit, and what a second worker adds.

    python benchmarks/run_speed.py RED.gb REPLAY.py

REPLAY.py takes a ROM and a record, and repeats the record on plain PyBoy. Each time is that of a whole command,
start-up included. The exit status is 1 if a ratio misses its target.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

MAX_OVER_REPLAY = {"ram": 1.8, "vision": 3.5}
MIN_GAIN_FROM_TWO_WORKERS = 1.7
GBRIG = (sys.executable, "-m", "gbrig")


def cpu_seconds(*command: str | Path) -> tuple[float, bytes]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.run(command, check=True, capture_output=True).stdout
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, output


def over_replay(rom: Path, replay: Path, goal: str, perception: str, scratch: Path) -> float:
    options = ("--goal", goal, "--perception", perception, "--seed", "1", "--json")
    run_s, output = cpu_seconds(*GBRIG, "simulate", "--rom", rom, "--record", scratch / perception, *options)
    run = json.loads(output)
    replay_s, _ = cpu_seconds(sys.executable, replay, rom, run["record"])
    click.echo(f"{perception}: {run['frames']:,} frames, {run_s:.1f} s of CPU; replayed in {replay_s:.1f} s")
    return run_s / replay_s


def study_seconds(rom: Path, goal: str, jobs: int, scratch: Path) -> float:
    plan = scratch / "plan.toml"
    arms = '[[arms]]\nname = "ram"\nperception = "ram"\n'
    plan.write_text(f"goal = {json.dumps(goal)}\nrom = {json.dumps(str(rom.resolve()))}\nseeds = [1, 2, 3, 4]\n{arms}")
    began = time.monotonic()
    cpu_seconds(*GBRIG, "study", plan, "--out", scratch / f"jobs-{jobs}", "--jobs", str(jobs))
    wall_s = time.monotonic() - began
    click.echo(f"a study of four runs with --jobs {jobs}: {wall_s:.1f} s of wall time")
    return wall_s


@click.command(help=__doc__)
@click.argument("rom", type=click.Path(exists=True, path_type=Path))
@click.argument("replay", type=click.Path(exists=True, path_type=Path))
@click.option("--goal", default="boulder-badge", show_default=True)
def main(rom: Path, replay: Path, goal: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ratios = {name: over_replay(rom, replay, goal, name, Path(scratch)) for name in MAX_OVER_REPLAY}
        gain = study_seconds(rom, goal, 1, Path(scratch)) / study_seconds(rom, goal, 2, Path(scratch))
    for name, ratio in ratios.items():
        click.echo(f"{name}: {ratio:.2f}× the replay (at most {MAX_OVER_REPLAY[name]})")
    click.echo(f"two workers: {gain:.2f}× the throughput of one (at least {MIN_GAIN_FROM_TWO_WORKERS})")
    sys.exit(gain < MIN_GAIN_FROM_TWO_WORKERS or any(ratios[name] > most for name, most in MAX_OVER_REPLAY.items()))


if __name__ == "__main__":
    main()
