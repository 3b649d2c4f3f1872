"""Replay a recorded run's buttons with vision in the shadow of RAM, and report each wrong position and fact.

    python -m benchmarks.replay_shadow ROM RUN_FOLDER --out FOLDER

Remembered facts are compared where each call in the run's calls.jsonl ended. The exit status is 1 if a position or a
remembered fact was wrong, or if the map was on screen for ten seconds and vision could not read it.
"""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from autopilot.session import LOOK_EVERY_FRAMES
from calibration.live import LiveCalibration
from hal.sim import SimHal
from hal.sim.rerun import INPUTS_FILE, InputChange, read_inputs
from hal.sim.snapshot import Snapshot
from pokemon.generation import identify
from pokemon.observation import Observation
from pokemon.observer import PokemonObserver
from pokemon.packs import load_facts
from pokemon.ram.perception import RamPerception
from pokemon.vision.reader import ScreenReader
from pokemon.vision.shadow import Shadow
from pokemon.vision.tracker import Tracker
from vision.live import CapturePerception
from vision.observation import UNREADABLE_SCENES

MAX_BLIND_FRAMES = 600  # longer than any fade, flight or wipe


def call_ends(run: Path) -> dict[int, str]:
    """Map the frame at which each recorded tool call ended to that call's line number and tool."""
    path = run / "calls.jsonl"
    calls = map(json.loads, path.read_text(encoding="utf-8").splitlines()) if path.exists() else ()
    ends: dict[int, str] = {}
    for number, call in enumerate(calls, 1):
        if call.get("last_frame") is not None:
            ends.setdefault(call["last_frame"], f"#{number} {call['tool']}")
    return ends


def play(hal: SimHal, changes: list[InputChange], looks: list[int]) -> Iterator[int]:
    """Press the recorded buttons, and yield each frame of `looks` once it is drawn."""
    waiting = deque(changes)
    for look in looks:
        while waiting and waiting[0].frame < look:
            change = waiting.popleft()
            hal.clock.wait_until(change.frame, picture=False)
            hal.pad.hold(change.held)
        hal.clock.wait_until(look)
        yield look


def replay(hal: SimHal, game: str, run: Path, shadow: Shadow, first: int, last: int | None) -> list[tuple[int, int]]:
    """Replay a recorded run from frame `first` to `last`, and have `shadow` compare vision with RAM on the way.

    Return the long stretches in which vision missed the map.
    """
    changes, ends = list(read_inputs(run / INPUTS_FILE)), call_ends(run)
    last = min(last or changes[-1].frame, changes[-1].frame)
    regular = range(first + LOOK_EVERY_FRAMES, last + 1, LOOK_EVERY_FRAMES)
    looks = sorted({*regular, *(frame for frame in ends if first < frame <= last)})
    tracker = Tracker(game)
    perception = CapturePerception(
        hal, hal, LiveCalibration(judge=ScreenReader([game]).judge), tracker.see, Observation
    )
    ram = RamPerception(hal.memory, load_facts(game), perception, privileged=False)
    observer = PokemonObserver(perception, tracker, run)
    blind: dict[int, int] = {}
    last_read = first
    for frame in play(hal, changes, looks):
        seen, truth = observer.look(frame), ram.look()
        shadow.compare(perception.look(), truth, perception.screen(), frame)
        if frame in ends:
            records = ram.records()
            shadow.compare_memory(seen, records, perception.screen(), frame, ends[frame])
            # In play an errand reads a forgotten bag again. Buttons alone cannot, and its upkeep would go untested.
            if seen.scene == "overworld" and seen.bag is None and records.bag is not None and observer.recall:
                observer.recall.learn_bag(records.bag)
        if truth.scene != "overworld" or seen.scene not in UNREADABLE_SCENES:
            last_read = frame
        elif frame - last_read > MAX_BLIND_FRAMES:
            blind[last_read] = frame
    return list(blind.items())


@click.command(help=__doc__)
@click.argument("rom", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("run", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="For the disagreements.")
@click.option("--first", default=0, help="The frame at which vision starts. Earlier ones are run without drawing.")
@click.option("--last", type=int, help="The frame at which to stop.")
def main(rom: Path, run: Path, out: Path, first: int, last: int | None) -> None:
    shadow = Shadow(out)
    start = replace(Snapshot.load(run), inputs=(), state=None)  # power-on, with the run's save and clock
    with closing(SimHal(rom, model="cgb" if start.cgb else "dmg", start=start)) as hal:
        blind = replay(hal, identify(rom.read_bytes()), run, shadow, first, last)
    verdict = shadow.verdict()
    print(json.dumps({**verdict, "blind_stretches": blind}))
    raise SystemExit(bool(verdict["wrong_positions"] or verdict["wrong_remembered_facts"] or blind))


if __name__ == "__main__":
    main()
