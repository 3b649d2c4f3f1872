"""Measures the rig over the last few seconds, for the operator's gauges."""

import statistics
import time
from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from autopilot.wires.judgement import WireState
from autopilot.wires.watch import WireWatch
from calibration.screen import Screen
from hal.frame import Frame
from hal.interface import FRAMES_PER_SECOND
from mcp_server.running import RunningGame
from vision.observation import Observation

RATE_WINDOW_S = 3
# Faults are counted in the game's time, so that they stay in view while a game in lock-step waits.
FAULT_WINDOW_FRAMES, MIN_FRAMES = 600, 120
DOUBTFUL = 128  # a pixel's doubt, out of 255, above which its shade counts as unclear


class _Count(NamedTuple):
    """A snapshot of the running totals of frames, observations and capture faults, from which rates are computed."""

    time: float
    game_frames: int
    captured: int
    looks: int
    damaged: int
    reopened: int
    doubtful_percent: float


class Meters:
    """Turns a game's running totals of frames, looks and faults into recent rates."""

    def __init__(self, game: RunningGame) -> None:
        self._game, self._looks = game, 0
        about = game.hal.describe()
        first = self._count(about, game.hal.capture.latest(), None)
        self._by_time, self._by_frame = deque([first]), deque([first])
        game.state.on_look.append(self._count_look)

    def read(
        self, about: Mapping[str, Any], seen: Observation, frame: Frame | None, screen: Screen | None
    ) -> dict[str, object]:
        """Sample the running totals, and return the recent rates and fault figures that `health.verdict` judges."""
        now, lag, wires = self._count(about, frame, screen), self._game.session.lag, self._game.session.keypad.wires
        return {
            "signal": (seen.screen or "lost") if seen.scene == "no_signal" else "good" if screen else "searching",
            "lag_ms": round(lag.frames * 1000 / FRAMES_PER_SECOND) if lag.measured else None,
            **_wire_figures(wires),
            **self._rates(now),
            **self._faults(now),
        }

    def _rates(self, now: _Count) -> dict[str, object]:
        """Return the frames run, frames captured and looks per second, over the last RATE_WINDOW_S."""
        counts = self._by_time
        counts.append(now)
        while now.time - counts[0].time > RATE_WINDOW_S:
            counts.popleft()
        done = _since(counts[0], now)
        rates = {"game_fps": done.game_frames, "capture_fps": done.captured, "looks_per_s": done.looks}
        return {name: round(count / done.time) if done.time >= 1 else None for name, count in rates.items()}

    def _faults(self, now: _Count) -> dict[str, object]:
        """Return the figures on lost, damaged and unclear frames, over the last FAULT_WINDOW_FRAMES."""
        counts = self._by_frame
        if now.game_frames > counts[-1].game_frames:
            counts.append(now)
        while len(counts) > 2 and now.game_frames - counts[1].game_frames > FAULT_WINDOW_FRAMES:
            counts.popleft()
        done = _since(counts[0], now)
        enough, arrived = done.game_frames >= MIN_FRAMES, done.captured + done.damaged
        return {
            "arriving_fps": round(done.captured * FRAMES_PER_SECOND / done.game_frames) if enough else None,
            "damaged_percent": round(100 * done.damaged / arrived, 1) if enough and arrived else None,
            "doubtful_percent": statistics.median_high(count.doubtful_percent for count in counts),
            "reopened_lately": done.reopened > 0,
        }

    def _count(self, about: Mapping[str, Any], frame: Frame | None, screen: Screen | None) -> _Count:
        """Return a snapshot of the running totals of frames, observations and capture faults."""
        doubt = screen.doubt if screen else None
        return _Count(
            time.monotonic(),
            self._game.hal.clock.frame,
            frame.number if frame else 0,
            self._looks,
            about.get("damaged_frames", 0),
            about.get("capture_reopened", 0),
            0 if doubt is None else round(100 * float((doubt > DOUBTFUL).mean()), 1),
        )

    def _count_look(self, _: Observation) -> None:
        self._looks += 1


def _wire_figures(wires: WireWatch | None) -> dict[str, object]:
    """Return each wire's state, and the buttons grouped by whether they work."""
    verdicts = wires.verdicts() if wires else {}
    faulty = {line: verdict for line, verdict in verdicts.items() if verdict.is_fault}
    unknown = [line for line, verdict in verdicts.items() if verdict.state is WireState.UNKNOWN]
    return {
        "wires": {line: verdict.state for line, verdict in verdicts.items()},
        "wire_faults": [f"{line.name} is {verdict.describe()}" for line, verdict in faulty.items()],
        "answering_buttons": [line for line, verdict in verdicts.items() if verdict.state is WireState.WORKS],
        "silent_buttons": list(faulty),
        "unanswered_buttons": [line for line in unknown if wires and wires.misses(line)],
    }


def _since(first: _Count, last: _Count) -> _Count:
    """Return how much each total has grown between two snapshots."""
    return _Count._make(max(after - before, 0) for before, after in zip(first, last, strict=True))
