"""What a look costs in a game with no pack, in decodes of a colour 1080p JPEG, on one thread, in CPU time.

    python -m benchmarks.no_pack_look [ROM] [--model cgb] [--opening SCRIPT]... [--calls N]

It plays on the bench's 1080p MJPEG rig: the opening, and then a seeded walk that talks and reads what is said. A look
is all that is done with a whole captured frame: decoding, colour recovery, text, layout, motion and the map. The font
is unknown at the start. Looks during the opening, which include finding the picture, are not counted. The exit status
is 1 if the mean or the worst look is over its target.

The unit is the quickest of several decodes in a row, which meet neither the looks' cold caches nor a busy host. So the
looks are also given beside a decode of each frame itself, which is steadier from run to run, and lower.
"""

import json
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

from autopilot.nopack.state import NoPackState
from autopilot.session import Session
from benchmarks.decode_unit import decode_seconds
from gbrig.api import Rig
from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gbrig.settings import Settings
from hal.frame import Frame
from mcp_server.server import build_server
from vision.observation import STEPS

MAX_MEAN, MAX_WORST = 1.5, 10
PRACTICE_OPENING = "wait:1500 repeat:8 tap:a wait:500 end"
Times = dict[str, list[float]]


def timed(function: Callable[..., Any], seconds: list[float]) -> Callable[..., Any]:
    """Return the function, with the CPU time of each call added to a list."""

    def timing(*arguments: Any, **options: Any) -> Any:
        began = time.thread_time()
        result = function(*arguments, **options)
        seconds.append(time.thread_time() - began)
        return result

    return timing


def time_looks(session: Session[Any], latest: Callable[[], Frame | None]) -> Times:
    """Have each look of a session timed from now on, and each of its readers. `latest` makes the bench's frame."""
    times: Times = defaultdict(list)
    state, look = session.state, timed(session.screen.look, times["look"])
    assert isinstance(state, NoPackState)
    names = (read.__qualname__.partition(".")[0] for read in state.readers)
    state.readers = [timed(read, times[name]) for read, name in zip(state.readers, names, strict=True)]

    def look_at_a_ready_frame(frame: int) -> bool:
        picture, has_changed = latest(), bool(look(frame))
        if picture:
            timed(picture.bgr, times["decode"])()
        return has_changed

    session.screen.look = look_at_a_ready_frame  # type: ignore[method-assign]
    return times


def wander(rig: Rig) -> Iterator[dict[str, Any]]:
    """Walk about and press A, reading any speech and taking the first choice. Yield each call's reply."""
    luck, reply = random.Random(1), dict[str, Any]()
    while True:
        if "menu" in reply:
            reply = rig.call("choose", option="1")
        elif "dialogue" in reply:
            reply = rig.call("do_action", action="text")
        else:
            button = luck.choice([*STEPS, "a"])
            reply = rig.call("hold_button", button=button, frames=luck.randint(12, 48), wait_frames=12)
        yield reply


@click.command(help=__doc__)
@click.argument("rom", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", type=click.Choice(["dmg", "cgb"]), default="cgb")
@click.option("--opening", multiple=True, default=[PRACTICE_OPENING], help="The scripts that get past the title.")
@click.option("--calls", default=30)
def main(rom: Path | None, model: str, opening: tuple[str, ...], calls: int) -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        chosen = {"rom": rom, "model": model, "state_dir": folder, "hal": "bench", "rig": "gbahd-1080p-mjpeg"}
        settings = Settings.model_validate(chosen | {"game": "none", "speed": 0})
        with open_host(settings) as host:
            rig = Rig(host, build_server(host, offered_tools(settings)))
            for script in opening:
                rig.call("play_script", script=script)
            decode_seconds(rig.screenshot())  # after which no decode pays for page faults
            times = time_looks(host.game.session, host.game.hal.capture.latest)
            list(islice(wander(rig), calls))
            unit = decode_seconds(rig.screenshot())
    beside = np.array(times["look"]) / np.mean(times.pop("decode"))
    costs = {name: np.array(seconds) / unit for name, seconds in times.items()}
    for name, cost in costs.items():
        figures = {"mean": cost.mean(), "p99": np.percentile(cost, 99), "worst": cost.max()}
        print(name, json.dumps({"looks": len(cost)} | {key: round(float(one), 2) for key, one in figures.items()}))
    print(f"A decode takes {unit * 1000:.1f} ms. Side by side: mean {beside.mean():.2f}, worst {beside.max():.1f}.")
    raise SystemExit(bool(costs["look"].mean() > MAX_MEAN or costs["look"].max() > MAX_WORST))


if __name__ == "__main__":
    main()
