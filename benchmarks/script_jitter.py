"""How far a script's presses fall from their due times, in real time, on the Pi's pad driver and mock pins.

The bench runs beside it at full load: emulator, capture model and vision. For comparison, the same presses are then
made by a plain loop of sleeps.
"""

import tempfile
import time
from collections.abc import Callable
from typing import Any, cast
from unittest import mock

import click
import numpy as np

from autopilot.profiles.script import FRAME_MS, Timetable, parse_script
from gbrig.assembly import open_game
from gbrig.settings import Settings
from hal.bench import BenchHal
from hal.buttons import Button
from hal.interface import FRAMES_PER_SECOND
from mcp_server.anygame import playback
from mcp_server.running import RunningGame


def as_script(game: RunningGame, timetable: Timetable) -> None:
    with game.session.acting(timetable.frames):
        playback.play(game.session, timetable)


def by_sleeping(game: RunningGame, timetable: Timetable) -> None:
    last = 0
    for frame, held in timetable.changes.items():
        time.sleep((frame - last) / FRAMES_PER_SECOND)
        game.hal.pad.hold(held)
        last = frame


def errors_ms(game: RunningGame, timetable: Timetable, play: Callable[[RunningGame, Timetable], None]) -> Any:
    """Play a timetable of presses, and return how many ms late each change on the button's pin was.

    The median lateness is taken as the script's start, and so as zero.
    """
    pin = cast(BenchHal, game.hal).pi.pad._lines[Button.B].pin
    change_state, edges_s = pin._change_state, []

    def stamped(high: bool) -> Any:
        edges_s.append(time.monotonic())
        return change_state(high)

    with mock.patch.object(pin, "_change_state", stamped):
        play(game, timetable)
    late = 1000 * np.array(edges_s) - np.array(list(timetable.changes)) * FRAME_MS
    return late - np.median(late)


@click.command(help=__doc__)
@click.option("--seconds", default=60, type=click.IntRange(5, 120))
def main(seconds: int) -> None:
    timetable = parse_script("hold:b:100 wait:100 " * (5 * seconds))
    with (
        tempfile.TemporaryDirectory() as state,
        open_game(Settings.model_validate({"hal": "bench", "lag_ms": 100, "state_dir": state})) as game,
    ):
        game.session.wait(300)
        for play in (as_script, by_sleeping):
            errors = errors_ms(game, timetable, play)
            median, p99, worst = np.percentile(abs(errors), [50, 99, 100])
            tenth = len(errors) // 10
            drift = np.median(errors[-tenth:]) - np.median(errors[:tenth])
            click.echo(
                f"{play.__name__}: {len(errors)} edges; error median {median:.2f} ms, 99th percentile {p99:.2f} ms, "
                f"worst {worst:.2f} ms; drift {drift:+.2f} ms"
            )


if __name__ == "__main__":
    main()
