"""The calls of a recorded run. The HAL writes the button presses into the same folder."""

import itertools
import json
import threading
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import cv2

from hal.files import write_atomically
from mcp_server.host import Call, Host

RECORD_VERSION = 1
ABOUT_FILE, CALLS_FILE = "record.json", "calls.jsonl"
SCREENS_FOLDER = "screens"
RECORD_FILES = (ABOUT_FILE, CALLS_FILE, SCREENS_FOLDER, "inputs.txt", "start.sav", "cgb")


def set_earlier_run_aside(folder: Path) -> None:
    """A client that restarts its server names the same folder again, and must not lose the run that was there."""
    if not (folder / ABOUT_FILE).exists():
        return
    earlier = next(path for number in itertools.count(1) if not (path := folder / f"earlier-{number}").exists())
    earlier.mkdir()
    for name in RECORD_FILES:
        if (folder / name).exists():
            (folder / name).rename(earlier / name)


def begin_record(folder: Path, about: Mapping[str, object]) -> None:
    write_atomically(folder / ABOUT_FILE, json.dumps({"version": RECORD_VERSION, **about}, indent=2).encode())
    write_atomically(folder / CALLS_FILE, b"")


class CallRecorder:
    def __init__(self, folder: Path) -> None:
        self._path = folder / CALLS_FILE
        self._lock = threading.Lock()

    def __call__(self, call: Call) -> None:
        with self._lock, self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(asdict(call), ensure_ascii=False) + "\n")


class ScreenRecorder:
    """Keeps the screen on which each call ended, named by its frame: a real console's run cannot be run again."""

    def __init__(self, folder: Path, host: Host) -> None:
        self._folder, self._host = folder / SCREENS_FOLDER, host

    def __call__(self, call: Call) -> None:
        if (game := self._host.running) and (screen := game.watcher.screen()):
            write_atomically(self._folder / f"{call.last_frame}.png", cv2.imencode(".png", screen.colours)[1].tobytes())
