"""Simulates a capture device's stream: delayed, and with dropped, repeated, torn or no-signal frames.

Each frame's faults depend only on the seed and the time, so how often the feed is read changes nothing.
"""

import random
from collections import OrderedDict
from typing import cast

import cv2
import numpy as np

from hal.bench.faults import Faults, Outage
from hal.bench.machine import Machine
from hal.bench.rigs import BARS, NOISE_OFFSETS, RigModel, RigScaler
from hal.frame import HEIGHT, Pixels
from hal.interface import FRAMES_PER_SECOND

JITTER_PERIOD_FRAMES = 16  # lag wanders; it does not change with every frame
MAX_GAP_FRAMES = 8  # a frame older than this is no longer in the device's queue
USB_PACKET_BYTES = 3060
CACHED_PICTURES = 12  # enough for a blinking cursor or a short looping animation


def to_frames(milliseconds: float) -> int:
    return round(milliseconds / 1000 * FRAMES_PER_SECOND)


def capture_fps(rig: RigModel, faults: Faults) -> int:
    return min(rig.fps, faults.capture_fps)


def history_needed(rig: RigModel, lag_ms: float, faults: Faults) -> int:
    """Return how many of the console's recent pictures must be kept to simulate this lag and these faults."""
    irregular = faults.dropped or faults.repeated or faults.torn or capture_fps(rig, faults) < 60
    return to_frames(lag_ms) + to_frames(faults.jitter_ms) + (MAX_GAP_FRAMES + 4 if irregular else 1) + rig.blends


class CaptureFeed:
    """Produces the encoded frames that a capture device with this lag and these faults would send."""

    def __init__(self, machine: Machine, scaler: RigScaler, lag_ms: float, faults: Faults, seed: int) -> None:
        self._machine, self._scaler, self._faults, self._seed = machine, scaler, faults, seed
        self._lag, self._jitter = to_frames(lag_ms), to_frames(faults.jitter_ms)
        self._period = round(60 / capture_fps(scaler.rig, faults))
        self._sent_at = -1
        self._sent: Pixels | None = None
        self._encoded: OrderedDict[bytes, Pixels] = OrderedDict()
        self._cards: dict[Outage, Pixels] = {}

    def newest(self, now: int, outage: Outage | None) -> Pixels | None:
        """Return the newest whole frame that has not been sent, or else a damaged one, or else None."""
        unsent = range(now - now % self._period, max(self._sent_at, now - MAX_GAP_FRAMES), -self._period)
        damaged = None
        for time in unsent:
            rng = random.Random(f"{self._seed} {time}")
            if rng.random() < self._faults.dropped:
                continue
            if rng.random() >= self._faults.torn / 2:
                self._sent_at = time
                return self._frame(time, outage, rng)
            damaged = damaged or (time, rng)
        if not damaged:
            return None
        self._sent_at, rng = damaged
        whole = self._frame(self._sent_at, outage, rng)
        return None if whole is None else _with_data_lost(whole.reshape(1, -1), rng)

    def _frame(self, time: int, outage: Outage | None, rng: random.Random) -> Pixels | None:
        if outage in (Outage.STALL, Outage.UNPLUGGED):
            return None
        if outage in (Outage.BARS, Outage.BLACK, Outage.POWER_OFF):
            if outage not in self._cards:
                self._cards[outage] = self._scaler.test_card(((0, 0, 0),) if outage == Outage.BLACK else BARS)
            return self._cards[outage]
        if outage == Outage.FROZEN and self._sent is not None:
            return self._sent
        roll, faults = rng.random(), self._faults
        picture = self._shown_at(time - self._period if roll < faults.repeated else time)
        if faults.repeated <= roll < faults.repeated + faults.torn / 2:
            row = rng.randrange(1, HEIGHT)
            picture = np.vstack([picture[:row], self._shown_at(time - self._period)[row:]])
        self._sent = self._encode(picture, rng)
        return self._sent

    def _shown_at(self, time: int) -> Pixels:
        """Return the console's picture as delayed by lag and jitter. When the lag grows it pauses, never rewinds."""
        recent_periods = range(time, time - self._jitter - JITTER_PERIOD_FRAMES, -JITTER_PERIOD_FRAMES)
        ends = (
            [time, *(moment - moment % JITTER_PERIOD_FRAMES - 1 for moment in recent_periods)] if self._jitter else []
        )
        drawn_at = max((end - self._extra_lag(end) for end in ends), default=time) - self._lag
        picture = self._machine.picture_at(drawn_at)
        if not self._scaler.rig.blends:
            return picture
        return cast("Pixels", cv2.addWeighted(picture, 0.5, self._machine.picture_at(drawn_at - 1), 0.5, 0))

    def _extra_lag(self, time: int) -> int:
        return random.Random(f"{self._seed} jitter {time // JITTER_PERIOD_FRAMES}").randint(0, self._jitter)

    def _encode(self, picture: Pixels, rng: random.Random) -> Pixels:
        if self._scaler.rig.noise:
            return self._scaler.capture(picture, rng.randrange(NOISE_OFFSETS))
        key = picture.tobytes()
        if key not in self._encoded:
            self._encoded[key] = self._scaler.capture(picture)
            if len(self._encoded) > CACHED_PICTURES:
                self._encoded.popitem(last=False)
        self._encoded.move_to_end(key)
        return self._encoded[key]


def _with_data_lost(whole: Pixels, rng: random.Random) -> Pixels:
    """Return the frame with its end missing, or with one USB packet missing from its middle."""
    start = rng.randrange(1, whole.size - 2)
    end = start + USB_PACKET_BYTES
    return np.hstack([whole[:, :start], whole[:, end:]]) if rng.random() < 0.5 else whole[:, :start]
