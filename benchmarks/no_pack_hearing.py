"""Replay a recorded run of a Pokémon game, and compare what is heard with no pack with what the pack hears.

    gbrig simulate --rom RED.gb --goal boulder-badge --seed 1 --record RUN_FOLDER
    python -m benchmarks.no_pack_hearing RED.gb RUN_FOLDER [--show]

Both read the same pictures, and no font is known at the start. Words count only if they come in the same order. The
exit status is 1 if under 99% of the pack's words are heard.
"""

import json
import re
import tempfile
from collections.abc import Sequence
from contextlib import closing
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import click

from autopilot.nopack.game import NoPackGame
from autopilot.nopack.observation import NoPackObservation
from autopilot.nopack.observer import NoPackObserver
from autopilot.observer import Observer
from autopilot.session import LOOK_EVERY_FRAMES
from benchmarks.replay_shadow import play
from calibration.live import LiveCalibration
from gen1.rom import identify
from hal.sim import SimHal
from hal.sim.rerun import INPUTS_FILE, read_inputs
from pokemon.observation import Observation
from pokemon.observer import PokemonObserver
from pokemon.vision.tracker import Tracker
from vision.live import CapturePerception

MIN_SHARE = 0.99


def hear_both_ways(rom: Path, run: Path) -> tuple[list[str], list[str]]:
    """Replay a run that began with no save, and return the messages that the pack hears, and those heard without."""
    changes, tracker = list(read_inputs(run / INPUTS_FILE)), Tracker(identify(rom.read_bytes()))
    heard: tuple[list[str], list[str]] = [], []
    with tempfile.TemporaryDirectory() as folder, closing(SimHal(rom, None)) as hal:
        with_pack = CapturePerception(hal, hal, LiveCalibration(), tracker.see, Observation)
        without = CapturePerception(hal, hal, LiveCalibration(), NoPackGame("").read, NoPackObservation)
        observers: list[Observer[Any]] = [
            PokemonObserver(with_pack, tracker, Path(folder)),
            NoPackObserver(without, Path(folder)),
        ]
        for frame in play(hal, changes, list(range(LOOK_EVERY_FRAMES, changes[-1].frame, LOOK_EVERY_FRAMES))):
            for observer, messages in zip(observers, heard, strict=True):
                observer.look(frame)
                messages += observer.recent_messages
                observer.recent_messages.clear()
    return heard


def compare(wanted: Sequence[str], given: Sequence[str], *, show: bool = False) -> dict[str, float]:
    """Count the words of the `wanted` messages that the `given` ones have in order, and the words that they add."""
    ours, theirs = (re.findall(r"(?:[^\W\d_]|�)+|[\d�]+", " ".join(some).casefold()) for some in (wanted, given))
    found = 0
    for kind, first, last, given_first, given_last in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if kind == "equal":
            found += last - first
        elif show:
            print(*ours[max(first - 3, 0) : first], ours[first:last], "->", theirs[given_first:given_last])
    return {"words": len(ours), "heard": found, "share": round(found / len(ours), 4), "added": len(theirs) - found}


@click.command(help=__doc__)
@click.argument("rom", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("run", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--show", is_flag=True, help="Print each difference.")
def main(rom: Path, run: Path, show: bool) -> None:
    result = compare(*hear_both_ways(rom, run), show=show)
    print(json.dumps(result))
    raise SystemExit(result["share"] < MIN_SHARE)


if __name__ == "__main__":
    main()
