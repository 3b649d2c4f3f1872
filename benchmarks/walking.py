"""Frames of game time per step of `navigate_to`, on the bench, from pixels.

    python benchmarks/walking.py ROM SAVE... [--lag-ms 100]

It walks to seeded squares of the save's map. A walk counts every frame of its tool call, and only the steps of the
shortest path, so waiting for people and going round them count against it. Walks that meet a battle are left out.
"""

import random
import shutil
import statistics
import tempfile
from collections import deque
from pathlib import Path
from typing import Any

import anyio
import click
from mcp import Client

from gbrig.assembly import open_server
from gbrig.settings import Settings
from pokemon.facts import GameFacts
from pokemon.observation import Place
from pokemon.packs import load_facts
from pokemon.world.chart import chart

MIN_PATH_STEPS = 20


def distances(facts: GameFacts, start: Place) -> dict[Place, int]:
    there = chart(facts, start.map_id)
    shut = {*there.gates, *((thing.x, thing.y) for thing in there.map.objects if not thing.wanders)}
    shut.update(square for checkpoint in there.map.checkpoints for square in checkpoint.squares)
    steps, queue = {start: 0}, deque([start])
    while queue:
        for move in there.moves(queue.popleft()):
            walked = move.kind in ("step", "jump") and move.end.map_id == start.map_id
            if walked and move.end not in steps and move.end.square not in shut:
                steps[move.end] = steps[move.start] + (2 if move.kind == "jump" else 1)
                queue.append(move.end)
    return steps


async def measure(settings: Settings, walks: int) -> list[tuple[int, int]]:
    """Walk to random squares with navigate_to, and return each walk's frames and the steps of its shortest path."""
    luck, results = random.Random(0), []
    with open_server(settings) as server:
        async with Client(server) as client:

            async def call(tool: str, **arguments: object) -> Any:
                return (await client.call_tool(tool, arguments)).structured_content

            while (state := await call("press_button", button="a"))["scene"] != "overworld":
                pass
            state = await call("navigate_smart", target_type="explore")  # the first view may not say where this is
            facts = load_facts((await call("get_emulator_info"))["game"])
            for _ in range(walks):
                steps = distances(facts, Place(state["map_id"], state["player"]["x"], state["player"]["y"]))
                target = luck.choice([spot for spot, count in steps.items() if count >= MIN_PATH_STEPS])
                began = (await call("get_emulator_info"))["frame"]
                state = await call(
                    "navigate_to", target_x=target.x, target_y=target.y, on_battle="run", shortcuts="none"
                )
                if state["outcome"] == "done" and not state.get("heard"):
                    results.append(((await call("get_emulator_info"))["frame"] - began, steps[target]))
    return results


@click.command(help=__doc__)
@click.argument("rom", type=Path)
@click.argument("saves", type=Path, nargs=-1, required=True)
@click.option("--lag-ms", default=100)
@click.option("--rig", default="gbahd-720p-mjpeg")
@click.option("--walks", default=10)
def main(rom: Path, saves: tuple[Path, ...], lag_ms: int, rig: str, walks: int) -> None:
    for save in saves:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copyfile(save, Path(scratch) / "game.sav"))
            settings = Settings(hal="bench", rig=rig, lag_ms=lag_ms, speed=0, rom=rom, save=copy, state_dir=copy.parent)
            results = anyio.run(measure, settings, walks)
        frames, steps = map(sum, zip(*results, strict=True))
        each = [walk_frames / walk_steps for walk_frames, walk_steps in results]
        click.echo(
            f"{save.stem}: {frames / steps:.1f} frames a step over {len(results)} walks of {steps} steps "
            f"(median {statistics.median(each):.1f}, worst {max(each):.1f})"
        )


if __name__ == "__main__":
    main()
