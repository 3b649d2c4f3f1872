"""How much `gbrig read` makes of damaged pictures, each read alone, and whether any of it is wrong.

    python -m benchmarks.damaged_reading FRAMES/*.png [--count 5500] [--seed 0] [--kind soft] [--keep FOLDER]

The frames are 160×144 screenshots. What is read from the clean frame is taken as the truth. The exit status is 1 if
a damaged one gives a fact that its clean frame does not.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, cast

import click
import cv2

from benchmarks.damage import KINDS
from calibration.shading import native_screen
from hal.frame import Pixels
from pokemon.observation import Observation
from pokemon.symbols import UNREAD
from pokemon.vision.reader import ScreenReader
from pokemon.vision.stills import read_still
from vision.observation import UNREADABLE_SCENES
from vision.serialise import as_dict

GRADES = ("whole", "in part", "unread", "wrong")
_MAX_DRAWS = 200
_GENERAL_SCREENS = ("list", "choice")  # true of any menu, and given when what is behind it does not say more


def wrong_facts(seen: Observation, truth: Observation) -> list[str]:
    """List the facts in `seen` that contradict `truth`. It may omit any, but a list that it gives must be whole."""
    said, true = as_dict(seen), as_dict(truth)
    if seen.scene in UNREADABLE_SCENES:
        del said["scene"]
    if seen.screen in _GENERAL_SCREENS and truth.menu:
        del said["screen"]
    for key in ("text", "walkable", "places"):
        said.pop(key, None)
    wrong = list(_differences(said, true, ""))
    wrong += [
        f"text {got!r}, not {row!r}" for got, row in zip(seen.text, truth.text, strict=False) if not _is_in(got, row)
    ]
    if seen.walkable and not re.fullmatch("".join(seen.walkable).replace("?", "."), "".join(truth.walkable or ())):
        wrong.append("walkable")
    if seen.places and (squares := _squares(truth)) and not squares <= _squares(seen):
        wrong.append("places")
    return wrong


def _differences(said: Any, true: Any, path: str) -> Iterator[str]:
    if isinstance(said, dict) and isinstance(true, dict):
        for key, value in said.items():
            yield from _differences(value, true.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(said, list) and isinstance(true, list) and len(said) == len(true):
        for pair in zip(said, true, strict=True):
            yield from _differences(pair[0], pair[1], path)
    elif said not in (true, UNREAD):
        yield f"{path} {said!r}, not {true!r}"


def _is_in(got: str, row: str) -> bool:
    """Return whether each word read in `got` is a whole word of the true `row`. Unread marks match any letters."""
    words = (re.sub(f"{UNREAD}+", ".*", re.escape(word)) for word in got.split())
    return all(re.search(rf"(?<!\w){word}(?!\w)", row) for word in words)


def _squares(seen: Observation) -> set[tuple[int | None, ...]]:
    if seen.map_id is not None and seen.player and not seen.places:
        return {(seen.map_id, seen.player.x, seen.player.y)}
    return {(place.map_id, place.x, place.y) for place in seen.places}


def grade(seen: Observation, truth: Observation) -> str:
    if wrong_facts(seen, truth):
        return "wrong"
    if seen.scene in UNREADABLE_SCENES:
        return "unread"
    return "whole" if as_dict(seen) | {"game": None} == as_dict(truth) | {"game": None} else "in part"


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=5500, show_default=True, help="Pictures in all.")
@click.option("--seed", default=0, show_default=True)
@click.option("--kind", "kinds", multiple=True, default=list(KINDS), type=click.Choice(list(KINDS)))
@click.option("--keep", type=click.Path(file_okay=False, exists=True, path_type=Path), help="For those not read whole.")
def main(files: Sequence[Path], count: int, seed: int, kinds: Sequence[str], keep: Path | None) -> None:
    cv2.setNumThreads(1)
    reader, grades = ScreenReader(), Counter[tuple[str, str]]()

    @cache
    def truth_of(file: Path) -> Observation:
        return reader.read(native_screen(cast(Pixels, cv2.imread(str(file)))))

    for number in range(count // len(kinds)):
        for kind in kinds:
            luck = Random(f"{seed} {kind} {number}")
            suitable = (file for file in luck.choices(files, k=_MAX_DRAWS) if _suits(truth_of(file), kind))
            if (file := next(suitable, None)) is None:
                raise click.ClickException(f"No frame suits {kind}: name some that can be read, and a battle.")
            frame = KINDS[kind](cast(Pixels, cv2.imread(str(file))), luck)
            seen = read_still(cast(Pixels, frame.bgr()), reader).seen
            grades[kind, (result := grade(seen, truth_of(file)))] += 1
            name = f"{result}-{kind}-{number}-{file.stem}".replace(" ", "_")
            if result == "wrong":
                click.echo(f"{name}: {'; '.join(wrong_facts(seen, truth_of(file)))}")
            if keep and result != "whole":
                frame.data.tofile(keep / f"{name}.{'jpg' if frame.data[0] == 0xFF else 'png'}")
    for kind in kinds:
        shares = (f"{name} {grades[kind, name] / (count // len(kinds)):6.1%}" for name in GRADES)
        click.echo(f"{kind:16}{'   '.join(shares)}")
    sys.exit(any(grades[kind, "wrong"] for kind in kinds))


def _suits(truth: Observation, kind: str) -> bool:
    return truth.scene == "battle" if kind == "shaken" else truth.scene not in UNREADABLE_SCENES


if __name__ == "__main__":
    main()
