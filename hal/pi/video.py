"""Finds a V4L2 device, negotiates a mode with it, and unpacks its buffers."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np

from common.errors import DeviceError
from hal.frame import Encoding, Pixels
from hal.pi.settings import CaptureSettings

FOURCC = {"mjpeg": "MJPG", "yuyv": "YUYV", "uyvy": "UYVY", "bgr": "BGR3"}
STABLE_NAMES = Path("v4l/by-id")  # under /dev
PREPARE_LIMIT_S = 15
JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"


class VideoDevice(Protocol):
    """The methods of cv2.VideoCapture that gbrig uses."""

    def isOpened(self) -> bool: ...
    def set(self, prop: int, value: float, /) -> bool: ...
    def get(self, prop: int, /) -> float: ...
    def read(self) -> tuple[bool, Any]: ...
    def release(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Mode:
    """A capture device's pixel format, size and frame rate."""

    format: str  # a key of FOURCC, or another format's own four letters
    width: int
    height: int
    fps: int

    def __str__(self) -> str:
        return f"{self.format} {self.width}x{self.height} at {self.fps} fps"

    @classmethod
    def asked_for(cls, settings: CaptureSettings) -> "Mode":
        return cls(settings.format, settings.width, settings.height, settings.fps)

    @property
    def encoding(self) -> Encoding:
        return "compressed" if self.format == "mjpeg" else "yuyv" if self.format in ("yuyv", "uyvy") else "bgr"

    def unpack(self, buffer: Pixels) -> Pixels | None:
        """Return a raw buffer as frame data, or None if it was cut short. Its shape varies with OpenCV's version."""
        if self.encoding == "compressed":
            jpeg = buffer.tobytes()
            return buffer.ravel() if jpeg.startswith(JPEG_START) and JPEG_END in jpeg else None
        depth = 2 if self.encoding == "yuyv" else 3
        if buffer.size < self.height * self.width * depth or buffer.size % self.height:
            return None
        rows = np.ascontiguousarray(buffer.reshape(self.height, -1)[:, : self.width * depth])  # rows may be padded
        if self.format == "uyvy":
            rows = rows.view(np.uint16).byteswap().view(np.uint8)
        return rows.reshape(self.height, self.width, depth)


def open_v4l2(path: Path) -> VideoDevice:
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "2")  # seconds that a read may block; 10 by default
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)  # or it warns at each try of a missing device
    return cv2.VideoCapture(str(path), cv2.CAP_V4L2)


def find_device(named: Path | None, devices: Path = Path("/dev")) -> Path:
    """Return the path of the `named` capture device, or of the only USB one.

    It prefers a by-id name, which survives replugging: /dev/video0 may come back as video2.
    """
    stable = sorted(((named.parent if named else devices) / STABLE_NAMES).glob("*-video-index0"))
    if named:
        if not named.exists():
            raise DeviceError(f"There is no capture device at {named}. Plug it in, or correct capture.device.")
        return next((name for name in stable if name.exists() and name.samefile(named)), named)
    if not stable:
        raise DeviceError("There is no USB capture device. Plug one in, or set capture.device in the settings file.")
    if len(stable) > 1:
        raise DeviceError(f"There are several cameras. Set capture.device to one of: {', '.join(map(str, stable))}.")
    return stable[0]


def prepare(command: tuple[str, ...]) -> None:
    """Run the user's capture.prepare command, and raise DeviceError if it fails."""
    try:
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PREPARE_LIMIT_S, check=True)
    except subprocess.CalledProcessError as error:
        complaint = error.stderr.decode(errors="replace").strip()[-300:]
        raise DeviceError(f"capture.prepare failed ({complaint}). Run {command[0]} by hand to see why.") from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DeviceError(f"capture.prepare could not be run ({error}). Correct it in the settings file.") from error


def negotiate(device: VideoDevice, wanted: Mode) -> Mode:
    """Ask for a mode and read back the one in force, since `set` also reports success after falling back."""
    device.set(cv2.CAP_PROP_FOURCC, int.from_bytes(FOURCC[wanted.format].encode(), "little"))
    sizes = (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS)
    for prop, value in zip(sizes, (wanted.width, wanted.height, wanted.fps), strict=True):
        device.set(prop, value)
    fourcc = (int(device.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").decode(errors="replace")
    name = next((name for name, known in FOURCC.items() if known == fourcc), fourcc)
    width, height, fps = (round(device.get(prop)) for prop in sizes)
    mode = Mode(name, width, height, fps if fps > 0 else wanted.fps)  # a CSI bridge has no rate of its own
    device.set(cv2.CAP_PROP_CONVERT_RGB, int(mode.encoding == "bgr"))  # else the reader decodes only what it needs
    return mode
