"""Records a real rig's raw frames and presses to a zip file, and plays them back through the Pi's drivers."""

import bisect
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from common.documents import validated
from common.errors import BadInput
from common.files import write_atomically
from hal.bench.backend import SteppedClock
from hal.bench.board import wired_pins
from hal.bench.dongle import Dongle
from hal.bench.feed import MAX_GAP_FRAMES
from hal.buttons import Button
from hal.frame import Frame, Pixels
from hal.pi import PiHal
from hal.pi.settings import PinSettings
from hal.pi.video import Mode

VERSION = 1
INDEX = "index.json"
MAX_RECORDING_BYTES = 200 << 20
MAX_MEMBER_BYTES = 32 << 20
MAX_RECORDING_FRAMES = 36_000


class Index(BaseModel):
    """A recording's index.json: the capture mode, and the times of its frames and presses."""

    model_config = ConfigDict(extra="forbid")

    version: int = Field(default=VERSION, ge=1, le=VERSION)
    format: Literal["mjpeg", "yuyv", "bgr"]
    width: int = Field(gt=0, le=3840)
    height: int = Field(gt=0, le=2160)
    fps: int = Field(gt=0)
    start: int = Field(default=0, ge=0)
    end: int = Field(default=0, le=MAX_RECORDING_FRAMES)
    frames: list[tuple[int, int]] = []  # when it arrived, and the number of its file: one picture may come many times
    presses: list[tuple[int, Button]] = []  # when each began


class Recorder:
    """Collects frames and presses for a recording, until it reaches its limit of size or length."""

    def __init__(self, mode: Mode) -> None:
        kind: Literal["mjpeg", "yuyv", "bgr"] = "mjpeg" if mode.encoding == "compressed" else mode.encoding
        self._index = Index(format=kind, width=mode.width, height=mode.height, fps=mode.fps)
        self._bytes = io.BytesIO()
        self._zip = zipfile.ZipFile(self._bytes, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        self._last: Frame | None = None
        self._files = 0
        self.full = False

    def see(self, frame: Frame, now: int) -> None:
        """Add a frame, storing its bytes only if they are not the last frame's."""
        self.full = self._bytes.tell() > MAX_RECORDING_BYTES or now > MAX_RECORDING_FRAMES
        if self.full:
            return
        self._index.start, self._index.end = self._index.start or now, now
        if frame is not self._last:
            if self._last is None or frame.data is not self._last.data:
                self._files += 1
                self._zip.writestr(f"{self._files}.{self._index.format}", frame.data.tobytes())
            self._index.frames.append((frame.stamp, self._files))
            self._last = frame

    def press(self, now: int, button: Button) -> None:
        if not self.full:
            self._index.presses.append((now, button))

    def save(self, path: Path) -> None:
        self._zip.writestr(INDEX, self._index.model_dump_json())
        self._zip.close()
        write_atomically(path, self._bytes.getvalue())


class Playback:
    """Plays a recording: `hal` runs the Pi's drivers in lock-step on a device that sends the recorded frames."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._zip = zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise self._refusal() from None
        self.index = validated(Index, self._json(), str(path))
        self._sent = -1
        self._clock = SteppedClock()
        mode = Mode(self.index.format, self.index.width, self.index.height, self.index.fps)
        self._dongle = Dongle(mode, self._clock, self._next_frame)
        pins = wired_pins(lambda buttons: None)
        self.hal = PiHal(
            PinSettings(), self._dongle.settings(), pin_factory=pins, open_device=self._dongle.open, clock=self._clock
        )

    def close(self) -> None:
        self.hal.close()
        self._dongle.close()
        self._zip.close()

    def _next_frame(self) -> Pixels | None:
        now = self._clock.frame
        newest = bisect.bisect_right(self.index.frames, now, key=lambda frame: frame[0]) - 1
        if newest <= self._sent or now - self.index.frames[newest][0] > MAX_GAP_FRAMES:
            return None
        self._sent = newest
        return np.frombuffer(self._member(f"{self.index.frames[newest][1]}.{self.index.format}"), np.uint8)

    def _json(self) -> object:
        try:
            return json.loads(self._member(INDEX))
        except ValueError:
            raise self._refusal() from None

    def _member(self, name: str) -> bytes:
        try:
            if self._zip.getinfo(name).file_size > MAX_MEMBER_BYTES:
                raise self._refusal()
            return self._zip.read(name)
        except (KeyError, zipfile.BadZipFile, zlib.error):
            raise self._refusal() from None

    def _refusal(self) -> BadInput:
        return BadInput(f"{self._path} is not a whole capture. Make one with `gbrig doctor --save-capture FILE`.")
