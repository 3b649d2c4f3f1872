"""Measure the memory that the replay page's server takes for a very long record. Linux only.

    python benchmarks/long_record.py RECORD [--frames N]

The record is made by repeating a short emulated one, with a keyframe every two minutes.
"""

import json
import resource
import shutil
import tempfile
import time
from contextlib import closing
from pathlib import Path

import click
from fastapi import FastAPI
from fastapi.testclient import TestClient

from gbrig.records import open_record
from hal.buttons import Button
from hal.sim.keyframes import FRAMES_BETWEEN_KEYFRAMES, KEYFRAMES_FOLDER, InputHash
from hal.sim.rerun import INPUTS_FILE
from mcp_server.record import ABOUT_FILE, CALLS_FILE
from mcp_server.replay.routes import replay_routes


def repeat_record(source: Path, folder: Path, frames: int) -> None:
    *changes, (length,) = (line.split() for line in (source / INPUTS_FILE).read_text().splitlines())
    calls = [json.loads(line) for line in (source / CALLS_FILE).read_text().splitlines()]
    shutil.copy(source / ABOUT_FILE, folder)
    (folder / KEYFRAMES_FOLDER).mkdir()
    state = Path(shutil.copy(next((source / KEYFRAMES_FOLDER).iterdir()), folder / "state"))
    lineage, keyframe = InputHash(None, cgb=False), FRAMES_BETWEEN_KEYFRAMES
    with (folder / INPUTS_FILE).open("w") as inputs, (folder / CALLS_FILE).open("w") as log:
        for start in range(0, frames, int(length)):
            for at, *held in changes:
                while keyframe <= start + int(at):
                    (folder / KEYFRAMES_FOLDER / lineage.file_name(keyframe)).hardlink_to(state)
                    keyframe += FRAMES_BETWEEN_KEYFRAMES
                print(start + int(at), *held, file=inputs)
                lineage.change(start + int(at), frozenset(map(Button, held)))
            for call in calls:
                print(json.dumps(call | {key: start + call[key] for key in ("first_frame", "last_frame")}), file=log)


@click.command()
@click.argument("record", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--frames", default=165_000_000)
def main(record: Path, frames: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        repeat_record(record, Path(folder), frames)
        began = time.process_time()
        with closing(open_record(Path(folder))) as run:
            opening_s, app = time.process_time() - began, FastAPI()
            app.include_router(replay_routes(run))
            for path in ("/run", "/search?words=badge", f"/film?start={run.film.last_frame}"):
                TestClient(app).get(path).raise_for_status()
            peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            click.echo(f"{len(run.calls):,} calls: opened in {opening_s:.0f} CPU s, and took {peak_mb} MB at most")


if __name__ == "__main__":
    main()
