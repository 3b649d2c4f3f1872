"""Measures whether the bench (a simulated rig) keeps up with its frames while a scripted player plays in real time.

    python benchmarks/real_time.py --rom red.gb [--minutes 10] [--rig NAME] [--lag-ms N]

One process runs the console, the capture device's encoder, the drivers, vision and the player. The exit status is 1
if the capture delivers under 95% of the clock's frames, if over 1% of looks come late, or if the signal is ever lost.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import anyio
import click
import numpy as np
from mcp import Client

from autopilot.session import LOOK_EVERY_FRAMES
from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gbrig.options import with_settings
from gbrig.settings import Settings
from hal.interface import FRAMES_PER_SECOND
from mcp_server.host import Host
from mcp_server.server import build_server
from pokemon.observation import Observation
from study.player import play
from study.route import load_route

LATE_FRAMES = 2 * LOOK_EVERY_FRAMES  # half a step
MIN_CAPTURED, MAX_LATE = 0.95, 0.01


async def play_for(seconds: float, host: Host, settings: Settings, goal: str) -> str:
    async with Client(build_server(host, offered_tools(settings))) as client:
        with anyio.move_on_after(seconds):
            return (await play(client, load_route(goal))).reason or "reached its goal"
    return "was still playing"


@click.command()
@click.option("--minutes", type=float, default=10)
@click.option("--goal", default="boulder-badge")
@with_settings("rom", "model", "rig", "lag_ms", "seed", hal="bench", lag_ms=100)
def main(settings: Settings, minutes: float, goal: str) -> None:
    looks: list[tuple[int, float, bool]] = []
    with tempfile.TemporaryDirectory() as state:
        settings = settings.model_copy(update={"state_dir": Path(state), "speed": 1, "save": None})
        with open_host(settings) as host:
            hal, game_state = host.game.hal, host.game.state
            maps: dict[str, None] = {}

            def note(seen: Observation) -> None:
                looks.append((game_state.now, time.process_time(), seen.scene == "no_signal"))
                if seen.map:
                    maps[seen.map] = None

            game_state.on_look.append(note)
            cpu_began = time.process_time()
            ending = anyio.run(play_for, minutes * 60, host, settings, goal)
            frames, newest, cpu_s = hal.clock.frame, hal.capture.latest(), time.process_time() - cpu_began
    looked_at, cpu_at, is_lost = np.array(looks).T
    seconds, gaps, lost = frames / FRAMES_PER_SECOND, np.diff(looked_at), int(is_lost.sum())
    captured, late = (newest.number if newest else 0) / frames, float((gaps > LATE_FRAMES).mean())
    print(f"{seconds:.0f} s, {frames:,} frames. The player {ending}, having seen {', '.join(maps)}.")
    print(f"Captured {captured:.1%} of the frames. {len(looks) / seconds:.0f} looks a second, {lost} with no signal.")
    print(f"{late:.2%} of looks came over {LATE_FRAMES} frames after the last.")
    print(f"The longest gap was {gaps.max():.0f} frames, and the most CPU time in one {np.diff(cpu_at).max():.2f} s.")
    print(f"{cpu_s / seconds:.0%} of one core, with a load of {os.getloadavg()[2]:.1f} on {os.cpu_count()} cores.")
    sys.exit(captured < MIN_CAPTURED or late > MAX_LATE or lost > 0)


if __name__ == "__main__":
    main()
