"""How soon the server answers, and whether its memory stays flat through long seeded play. Linux only.

    python benchmarks/server_footprint.py [--frames N] [--save FILE.sav] [serve's options]

The exit status is 1 if the server holds over 300 MB, or grows by over 5% in the second half of the run.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import anyio
import click
from mcp import Client, StdioServerParameters

MAX_MB, MAX_GROWTH = 300, 1.05
STARTS, REPORTS = 15, 10
LIBRARIES = "import cv2, numpy, pyboy, mcp.server.mcpserver, time; print(time.process_time())"
BUTTONS = ("up", "down", "left", "right") * 3 + ("a", "a", "b", "b", "start")


def only_child() -> Path:
    (pid,) = (pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split())
    return Path("/proc", pid)


def cpu_seconds(process: Path) -> float:
    user, system = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def megabytes(process: Path, field: str) -> float:
    return int((process / "status").read_text().partition(f"{field}:")[2].split()[0]) / 1024


async def frames_run(client: Client) -> int:
    return int((await client.call_tool("get_emulator_info")).structured_content["frame"])


async def time_starts(command: StdioServerParameters) -> None:
    """Start the server several times, and print how long it takes to answer its first call.

    Each start is compared with a plain import of the libraries, since a machine's speed varies by the second.
    """
    waits, costs, ratios = [], [], []
    for _ in range(STARTS):
        began = time.monotonic()
        async with Client(command) as client:
            await client.call_tool("get_game_state")
            waits.append(time.monotonic() - began)
            costs.append(cpu_seconds(only_child()))
        imports = subprocess.run([sys.executable, "-c", LIBRARIES], check=True, capture_output=True)
        ratios.append(costs[-1] / float(imports.stdout))
    click.echo(f"ready after {median(waits):.2f} s ({min(waits):.2f} to {max(waits):.2f} in {STARTS} starts)")
    click.echo(f"{median(costs):.2f} s of CPU time, {median(ratios):.2f} × a plain import of its libraries")


async def stays_small(command: StdioServerParameters, frames: int) -> bool:
    luck, sizes = random.Random(1), []
    async with Client(command) as client:
        server = only_child()
        for report in range(1, REPORTS + 1):
            while (now := await frames_run(client)) < frames * report / REPORTS:
                for button in luck.choices(BUTTONS, k=20):
                    await client.call_tool("hold_button", {"button": button, "frames": 40, "wait_frames": 8})
            sizes.append(megabytes(server, "VmRSS"))
            click.echo(f"frame {now:>9,}: {sizes[-1]:.0f} MB, after {cpu_seconds(server):.0f} s of CPU time")
        peak = megabytes(server, "VmHWM")
    click.echo(f"peak {peak:.0f} MB")
    return peak <= MAX_MB and sizes[-1] <= MAX_GROWTH * sizes[REPORTS // 2 - 1]


@click.command(help=__doc__, context_settings={"ignore_unknown_options": True})
@click.option("--frames", default=1_000_000, show_default=True)
@click.option("--save", type=click.Path(exists=True), help="Play on a copy of this battery file.")
@click.argument("options", nargs=-1)
def main(frames: int, save: str | None, options: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        battery = ["--save", shutil.copyfile(save, f"{scratch}/copy.sav")] if save else []
        arguments = ["-m", "gbrig", "serve", "--speed", "0", "--state-dir", scratch, *battery, *options]
        command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        anyio.run(time_starts, command)
        sys.exit(not anyio.run(stays_small, command, frames))


if __name__ == "__main__":
    main()
