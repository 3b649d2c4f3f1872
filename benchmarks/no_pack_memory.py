"""Whether memory stays flat over a long random walk through a game with no pack.

    python -m benchmarks.no_pack_memory [ROM] [--model cgb] [--opening SCRIPT]... [--frames 1000000]

It plays through the tools, so text, motion and the map are all at work. The exit status is 1 if the process has grown
by much more than the stored map since the first tenth of the walk.
"""

import tempfile
from pathlib import Path

import click
import cv2
import psutil

from benchmarks.no_pack_look import PRACTICE_OPENING, wander
from gbrig.api import Rig
from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gbrig.settings import Settings
from mcp_server.server import build_server

REPORTS = 10
MAX_GROWTH_BYTES = 4 << 20  # beyond the map's own: the allocator's slack


@click.command(help=__doc__)
@click.argument("rom", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", type=click.Choice(["dmg", "cgb"]), default="cgb")
@click.option("--opening", multiple=True, default=[PRACTICE_OPENING], help="The scripts that get past the title.")
@click.option("--frames", type=click.IntRange(REPORTS), default=1_000_000)
def main(rom: Path | None, model: str, opening: tuple[str, ...], frames: int) -> None:
    cv2.setNumThreads(1)
    overheads = []
    click.echo(" frames  areas  stored KB  process MB  player seen")
    with tempfile.TemporaryDirectory() as folder:
        chosen = {"rom": rom, "model": model, "state_dir": folder, "game": "none", "speed": 0}
        settings = Settings.model_validate(chosen)
        with open_host(settings) as host:
            rig = Rig(host, build_server(host, offered_tools(settings)))
            for script in opening:
                rig.call("play_script", script=script)
            replies, areas = wander(rig), set()
            for report in range(1, REPORTS + 1):
                calls = placed = 0
                while not calls or host.now < frames * report // REPORTS:
                    reply = next(replies)
                    calls, placed = calls + 1, placed + ("avatar" in reply)
                    areas |= {reply["area"]} if "area" in reply else set()
                stored = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
                memory = psutil.Process().memory_info().rss
                overheads.append(memory - stored)
                click.echo(
                    f"{host.now:7} {len(areas):6} {stored // 1000:10} {memory / 1e6:11.1f} {placed / calls:12.0%}"
                )
    raise SystemExit(overheads[-1] - overheads[0] > MAX_GROWTH_BYTES)


if __name__ == "__main__":
    main()
