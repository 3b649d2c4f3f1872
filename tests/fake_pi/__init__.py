"""A Raspberry Pi 5 wired to a running console, made up at the level of the kernel's calls.

A command started with `FakePi.environment` gets the real lgpio, gpiozero and OpenCV. The console is mGBA, in real time.
It is a model, and proves nothing about electricity or USB.
"""

import collections
import ctypes
import mmap
import os
import random
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from hal.buttons import Button
from hal.interface import FRAMES_PER_SECOND
from hal.pi.settings import PinSettings

HERE = Path(__file__).parent
KEY_ORDER = tuple(map(Button, ("a", "b", "select", "start", "right", "left", "up", "down")))  # of mGBA's key bits
SEQUENCE, LENGTH, FLAGS, UNPLUGGED, LEVELS, FOURCC, WIDTH, HEIGHT = range(8)  # the words before the picture in kernel.c
HEADER_BYTES, SLOT_BYTES, USB_PACKET_BYTES, JPEG_HEADER_BYTES, BUFFER_ERROR = 32, 8 << 20, 3060, 700, 0x40
MAP_ID, Y, X, BADGES = 0xD35E, 0xD361, 0xD362, 0xD356  # in English Red and Blue, and the practice cartridge
SLICE_S = 0.002


def missing_tool():
    """Why it cannot run here, or None."""
    return None if Path("/usr/include/mgba/flags.h").exists() else "the fake Pi needs gcc and Debian's libmgba-dev"


def is_inside():
    return "FAKE_PI" in os.environ


def buttons_on_the_wires(folder=None):
    """What the header's pins hold down now, whoever set them."""
    with Path(folder or os.environ["FAKE_PI"], "wire").open("rb") as wire:
        return _buttons(np.frombuffer(wire.read(HEADER_BYTES), np.uint32)[LEVELS])


def _buttons(levels):
    pins = dict(PinSettings())
    return {button for button in Button if levels >> pins[button] & 1}


@dataclass(frozen=True)
class Rig:
    rom: Path
    save: Path | None = None
    model: str = "AGB"  # what a gbaHD holds; or DMG, CGB or SGB
    format: str = "MJPG"  # or YUYV
    size: tuple[int, int] = (1280, 720)
    scale: int = 4
    soft: bool = False
    lag_ms: int = 100
    damaged: float = 0  # the share of frames that lose a USB packet
    header_chip: int = 0


class FakePi:
    def __init__(self, rig):
        self.rig, self.counts = rig, collections.Counter()
        self._folder = tempfile.TemporaryDirectory(prefix="gbrig-fake-pi-")
        self.root = Path(self._folder.name)
        self._make_devices()
        self._header = np.frombuffer(self._wire, np.uint32, HEADER_BYTES // 4)
        self._header[FOURCC:] = int.from_bytes(rig.format.encode(), "little"), *rig.size
        self._switch_on()
        self.environment = {**os.environ, "FAKE_PI": str(self.root), "LD_PRELOAD": str(self._compile("kernel", "dl"))}
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._play, name="fake console", daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._thread.join()
        self._folder.cleanup()

    def run(self, command, slow=1, **options):
        """To its end. It runs for one part in `slow` of the time."""
        with subprocess.Popen(command, env=self.environment, text=True, **options) as process:
            if slow > 1:
                threading.Thread(target=_throttle, args=(process, slow), daemon=True).start()
            try:
                output, errors = process.communicate()
            finally:
                process.kill()
        return subprocess.CompletedProcess(command, process.returncode, output, errors)

    def plug(self, plugged_in):
        self._header[UNPLUGGED] = not plugged_in

    def report(self):
        """The console's own account."""
        place = {"map_id": self._peek(MAP_ID), "x": self._peek(X), "y": self._peek(Y)}
        held = sorted(_buttons(self._header[LEVELS]))
        return {"presses": 0, **self.counts, "held": held, **place, "badges": self._peek(BADGES).bit_count()}

    def _peek(self, address):
        return self._mgba.console_peek(self._console, address)

    def _compile(self, name, library):
        built = self.root / f"{name}.so"
        subprocess.run(["gcc", "-shared", "-fPIC", HERE / f"{name}.c", f"-l{library}", "-o", built], check=True)
        return built

    def _make_devices(self):
        names, tree = self.root / "dev/v4l/by-id", self.root / "proc/device-tree"
        names.mkdir(parents=True)
        (names / "usb-dongle-video-index0").symlink_to("../../video0")
        labels = dict.fromkeys(range(11, 15), "gpio-brcmstb") | {self.rig.header_chip: "pinctrl-rp1"}
        for number, label in labels.items():
            (self.root / f"dev/gpiochip{number}").write_text(label)
        (tree / "system").mkdir(parents=True)
        (tree / "system/linux,revision").write_bytes(bytes.fromhex("00c04170"))
        with (self.root / "dev/video0").open("wb") as buffers, (self.root / "wire").open("w+b") as wire:
            buffers.truncate(32 * SLOT_BYTES)
            wire.truncate(HEADER_BYTES + SLOT_BYTES)
            self._wire = mmap.mmap(wire.fileno(), 0)

    def _switch_on(self):
        rig, self._mgba = self.rig, ctypes.CDLL(str(self._compile("console", "mgba")))
        self._pixels, battery = np.zeros((224, 256, 4), np.uint8), rig.save.read_bytes() if rig.save else bytes(32768)
        self._mgba.console_open.restype = ctypes.c_void_p
        canvas = ctypes.c_void_p(self._pixels.ctypes.data)
        core = self._mgba.console_open(bytes(rig.rom), rig.model.encode(), battery, len(battery), canvas)
        assert core, f"mGBA cannot load {rig.rom}"
        self._console = ctypes.c_void_p(core)

    def _play(self):
        screen = self._pixels if self.rig.model == "SGB" else self._pixels[:144, :160]
        in_flight = collections.deque(maxlen=1 + round(self.rig.lag_ms / 1000 * FRAMES_PER_SECOND))
        luck, due, held, shown = random.Random(0), time.monotonic(), set(), None
        while not self._stopped.wait(due - time.monotonic()):
            before, held = held, _buttons(self._header[LEVELS])
            self.counts.update(frames=1, presses=len(held - before))
            self._mgba.console_run_frame(self._console, sum(1 << KEY_ORDER.index(button) for button in held))
            picture = cv2.cvtColor(screen, cv2.COLOR_RGBA2BGR)
            in_flight.append(in_flight[-1] if np.array_equal(picture, shown) else self._capture(picture))
            shown = picture
            self._send(in_flight[0], luck)
            due = max(due + 1 / FRAMES_PER_SECOND, time.monotonic())  # a console never races to catch up

    def _capture(self, picture):
        rig, picture = self.rig, cv2.convertScaleAbs(picture, alpha=219 / 255, beta=16)
        height, width = (side * rig.scale for side in picture.shape[:2])
        if rig.soft:
            picture = cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        picture = cv2.resize(
            picture, (width, height), interpolation=cv2.INTER_LINEAR if rig.soft else cv2.INTER_NEAREST
        )
        across, down = (rig.size[0] - width) // 2, (rig.size[1] - height) // 2
        picture = cv2.copyMakeBorder(picture, down, down, across, across, cv2.BORDER_CONSTANT, value=(16, 16, 16))
        if rig.format == "YUYV":
            return cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_YUY2).tobytes()
        return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()

    def _send(self, data, luck):
        flags = 0
        if luck.random() < self.rig.damaged:
            cut = luck.randrange(JPEG_HEADER_BYTES, len(data) - USB_PACKET_BYTES - 2)
            data, flags = data[:cut] + data[cut + USB_PACKET_BYTES :], BUFFER_ERROR
        self._header[SEQUENCE] += 1
        self._wire[HEADER_BYTES : HEADER_BYTES + len(data)] = data
        self._header[LENGTH], self._header[FLAGS] = len(data), flags
        self._header[SEQUENCE] += 1


def _throttle(process, slow):
    while process.poll() is None:
        time.sleep(SLICE_S)
        process.send_signal(signal.SIGSTOP)
        time.sleep(SLICE_S * (slow - 1))
        process.send_signal(signal.SIGCONT)
