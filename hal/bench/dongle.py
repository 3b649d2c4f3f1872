"""Simulates a USB capture device: a stand-in for cv2.VideoCapture, with nodes in a temporary /dev."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import cv2

from hal.frame import Pixels
from hal.interface import Clock
from hal.pi.settings import CaptureSettings
from hal.pi.video import FOURCC, STABLE_NAMES, Mode

READ_TIMEOUT_FRAMES = 60


class Dongle:
    """A simulated USB capture device with one mode. Once unplugged, it comes back under another number."""

    def __init__(self, mode: Mode, clock: Clock, next_frame: Callable[[], Pixels | None]) -> None:
        self.mode, self.clock, self.next_frame = mode, clock, next_frame
        self.node: Path | None = None
        self._devices = tempfile.TemporaryDirectory(prefix="gbrig-bench-")
        self._stable_name = Path(self._devices.name) / STABLE_NAMES / "usb-bench-video-index0"
        self._stable_name.parent.mkdir(parents=True)
        self._next_number = 0
        self.plug_in()

    def settings(self) -> CaptureSettings:
        """Return capture settings that name this device by its number, as a user might."""
        mode = self.mode
        return CaptureSettings.model_validate(
            {"device": self.node, "format": mode.format, "width": mode.width, "height": mode.height, "fps": mode.fps}
        )

    def plug_in(self) -> None:
        if not self.node:
            node = Path(self._devices.name) / f"video{self._next_number}"
            node.touch()
            self._stable_name.hardlink_to(node)  # udev makes a symbolic link, which Windows would not allow
            self.node, self._next_number = node, self._next_number + 2

    def pull_out(self) -> None:
        if self.node:
            self._stable_name.unlink()
            self.node.unlink()
            self.node = None

    def open(self, path: Path) -> "Stream":
        return Stream(self, self.node if path in (self.node, self._stable_name) else None)

    def close(self) -> None:
        self._devices.cleanup()


class Stream:
    """An open handle on the dongle, like a cv2.VideoCapture. It fails for good once the dongle is unplugged."""

    def __init__(self, dongle: Dongle, node: Path | None) -> None:
        self._dongle, self._node = dongle, node

    def isOpened(self) -> bool:
        return self._node is not None

    def set(self, prop: int, value: float) -> bool:
        if isinstance(value, bool):
            raise TypeError("Argument 'value' must be double, not bool")
        return self._node is not None  # as OpenCV says, even when the device keeps to another mode

    def get(self, prop: int) -> float:
        mode = self._dongle.mode
        return {
            cv2.CAP_PROP_FOURCC: int.from_bytes(FOURCC[mode.format].encode(), "little"),
            cv2.CAP_PROP_FRAME_WIDTH: mode.width,
            cv2.CAP_PROP_FRAME_HEIGHT: mode.height,
            cv2.CAP_PROP_FPS: mode.fps,
        }[prop]

    def read(self) -> tuple[bool, Pixels | None]:
        """Return (True, the next frame) or (False, None). In real time it waits up to a second for a frame."""
        clock = self._dongle.clock
        give_up = clock.frame + READ_TIMEOUT_FRAMES
        while self._node and self._node == self._dongle.node:
            now = clock.frame
            if (buffer := self._dongle.next_frame()) is not None:
                return True, buffer
            if not clock.real_time or now >= give_up:
                break
            clock.wait_until(now + 1)
        return False, None

    def release(self) -> None:
        self._node = None
