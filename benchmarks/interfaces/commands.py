"""Times whole commands on the practice cartridge. The time is CPU time, with Python's start."""

import json
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.interfaces import floors
from gbrig.api import open_rig
from gen1.rom.practice import SHIPPED_ROM
from hal.bench.rigs import RIGS, RigScaler

PICTURES = 200
PLAN = 'goal = "{goal}"\nseeds = {seeds}\narms = [{{ name = "vision", perception = "vision" }}]\n'
BOOT_FRAMES = 120
FRAMES_A_MINUTE = 3600


def measure(scratch: Path) -> Iterator[tuple[str, str, float]]:
    """Time each command, and yield it and its input with its cost as a multiple of the least that the work needs."""

    def gbrig(*words: object) -> tuple[float, bytes]:
        return _run("-m", "gbrig", *words)

    def emulating(frames: int) -> float:
        return _run(floors.__file__, "frames", SHIPPED_ROM, frames)[0]

    state = "--state-dir", scratch / "state"
    yield "token", "", gbrig("token")[0] / _run("-c", "")[0]
    yield "serve", "start and stop", gbrig("serve", "--speed", 0, *state)[0] / emulating(BOOT_FRAMES)
    yield "learn", "32 KB ROM", gbrig("learn", SHIPPED_ROM, "--out", scratch / "pack")[0] / emulating(1)
    pictures = _pictures(scratch)
    for some in (pictures[:1], pictures):
        yield "read", f"{len(some)} of 1080p", gbrig("read", *some)[0] / _run(floors.__file__, "pictures", *some)[0]
    for goal, seeds in (("first-pal", [1]), ("lamp-badge", [1, 2, 3])):
        seconds, line = gbrig("simulate", "--goal", goal, "--json", "--record", scratch / goal)
        run = json.loads(line)
        yield "simulate", goal, seconds / emulating(run["frames"])
        yield (
            "replay --out",
            goal,
            gbrig("replay", run["record"], "--out", scratch / f"{goal}.mp4")[0] / emulating(run["frames"]),
        )
        (plan := scratch / "plan.toml").write_text(PLAN.format(goal=goal, seeds=seeds))
        seconds = gbrig("study", plan, "--jobs", 1, "--out", scratch / f"study-{goal}")[0]
        yield "study", f"{len(seeds)} to {goal}", seconds / emulating(len(seeds) * run["frames"])
    yield "demo", "--headless", gbrig("demo", "--headless")[0] / emulating(run["frames"])
    for command in ("doctor", "calibrate"):
        yield (
            command,
            "the bench",
            gbrig(command, "--hal", "bench", "--speed", 0, *state)[0] / emulating(FRAMES_A_MINUTE),
        )


def _run(*words: object) -> tuple[float, bytes]:
    """Run Python with these arguments, and return its CPU seconds and its output."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    ended = subprocess.run([sys.executable, *map(str, words)], input=b"", check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, ended.stdout


def _pictures(scratch: Path) -> list[Path]:
    """Write picture files of a walk in the game, as a 1080p capture device would give them."""
    scaler, files = RigScaler(RIGS["gbahd-1080p-mjpeg"]), [scratch / f"{number}.jpg" for number in range(PICTURES)]
    with open_rig(speed=0, state_dir=scratch / "walk") as rig:
        rig.call("choose", option="NEW GAME")
        for number, file in enumerate(files):
            rig.call("press_button_fast", button=("left", "down", "right", "up")[number // 5 % 4])
            file.write_bytes(scaler.capture(rig.screenshot()).tobytes())
    return files
