"""Keeps the newest picture of a capture device, and opens the device again when it falls silent."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from common.errors import DeviceError
from hal.frame import Frame, Pixels
from hal.interface import Clock
from hal.pad import JOIN_LIMIT_S
from hal.pi.jpeg import JpegCheck
from hal.pi.settings import CaptureSettings
from hal.pi.video import Mode, VideoDevice, find_device, negotiate, prepare

REOPEN_AFTER_FRAMES = 60
RETRY_S = 0.05  # an unplugged device fails every read at once

log = logging.getLogger(__name__)


class V4l2Capture:
    """Reads a V4L2 device and keeps its newest whole frame.

    In real time a thread reads constantly, or the device's queue would hold old frames. In lock-step `latest` reads.
    """

    def __init__(self, settings: CaptureSettings, clock: Clock, open_device: Callable[[Path], VideoDevice]) -> None:
        self.path = find_device(settings.device)
        self.wanted = self.mode = Mode.asked_for(settings)
        self.damaged = self.reopened = 0
        self._prepare, self._clock, self._open_device = settings.prepare, clock, open_device
        self._latest: Frame | None = None
        self._buffer: Pixels | None = None
        self._jpeg_check = JpegCheck()
        self._device: VideoDevice | None = self._open()
        self._heard_at = clock.frame
        self._lost = False
        self._reading = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._drain, name="capture", daemon=True)
        if self.mode != self.wanted:
            log.warning("The capture device gives %s, not the %s asked for.", self.mode, self.wanted)
        if clock.real_time:
            self._thread.start()

    def latest(self) -> Frame | None:
        if not self._clock.real_time:
            with self._reading:
                self._read_or_reopen()
        return self._latest

    def close(self) -> None:
        self._closed.set()
        if self._clock.real_time:
            self._thread.join(JOIN_LIMIT_S)  # it releases the device itself: doing so during a read is unsafe
        else:
            self._release()

    def _drain(self) -> None:
        while not self._closed.is_set():
            damaged = self.damaged
            if not self._read_or_reopen() and self.damaged == damaged:
                self._closed.wait(RETRY_S)
        self._release()

    def _read_or_reopen(self) -> bool:
        if self._read():
            return True
        if self._closed.is_set() or self._clock.frame - self._heard_at < REOPEN_AFTER_FRAMES:
            return False
        if not self._lost:
            log.warning("The capture device has fallen silent. It will be opened again until it answers.")
        self._lost = True
        self._release()
        try:
            self._device = self._open()
            self.reopened += 1
        except DeviceError as error:
            log.debug("%s", error)
        self._heard_at = self._clock.frame
        return self._read()

    def _read(self) -> bool:
        try:
            arrived, buffer = self._device.read() if self._device else (False, None)
        except cv2.error:  # an empty buffer can raise
            return False
        if not arrived or buffer is None:
            return False
        data = self._unpack(buffer)
        if data is None:
            self.damaged += 1
            return False
        self._buffer, self._heard_at, self._lost = buffer, self._clock.frame, False
        self._latest = Frame(data, self.mode.encoding, self._latest.number + 1 if self._latest else 1, self._heard_at)
        return True

    def _unpack(self, buffer: Pixels) -> Pixels | None:
        """Return a buffer's frame data, or None if it is damaged.

        An unchanged picture is returned as the same array, so that a reader can skip it.
        """
        known = self._buffer
        if self._latest and known is not None and (buffer is known or np.array_equal(buffer, known)):
            return self._latest.data
        data = self.mode.unpack(buffer)
        return self._jpeg_check.whole(data) if data is not None and self.mode.encoding == "compressed" else data

    def _open(self) -> VideoDevice:
        if not self.path.exists():
            raise DeviceError(f"The capture device {self.path} is gone. Plug it in again.")
        if not os.access(self.path, os.R_OK | os.W_OK):
            raise DeviceError(f"{self.path} may not be opened. Run `sudo adduser $USER video`, and log in again.")
        if self._prepare:
            prepare(self._prepare)
        device = self._open_device(self.path)
        if not device.isOpened():
            raise DeviceError(
                f"{self.path} is busy, or captures no video. Close other programs that use it, and check "
                "capture.device against `v4l2-ctl --list-devices`."
            )
        self.mode = negotiate(device, self.wanted)
        return device

    def _release(self) -> None:
        if self._device:
            self._device.release()
        self._device = None
