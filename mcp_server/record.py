"""Writes a run's tool calls to its record. The HAL writes the button presses into the same folder."""

import itertools
import json
import logging
import threading
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import cv2

from common.files import write_atomically
from hal.sim.keyframes import KEYFRAMES_FOLDER
from hal.sim.record import FIRST_FRAME_FILE
from mcp_server.host import Call, Host

log = logging.getLogger(__name__)

RECORD_VERSION = 1
ABOUT_FILE, CALLS_FILE = "record.json", "calls.jsonl"
SCREENS_FOLDER = "screens"
STUDY_RECORD = "record"  # its folder, inside that of a study's run
EMULATOR_FILES = ("inputs.txt", "start.sav", "start.rtc", "cgb", FIRST_FRAME_FILE, KEYFRAMES_FOLDER)
RECORD_FILES = (ABOUT_FILE, CALLS_FILE, SCREENS_FOLDER, *EMULATOR_FILES)


def set_earlier_run_aside(folder: Path) -> None:
    """Move a record that is already in the folder to `earlier-N`, so that a restarted server does not lose it."""
    if not (folder / ABOUT_FILE).exists():
        return
    earlier = next(path for number in itertools.count(1) if not (path := folder / f"earlier-{number}").exists())
    earlier.mkdir()
    for name in RECORD_FILES:
        if (folder / name).exists():
            (folder / name).rename(earlier / name)


def begin_record(folder: Path, about: Mapping[str, object]) -> None:
    """Start a record: write its description, and an empty file of calls."""
    write_atomically(folder / ABOUT_FILE, json.dumps({"version": RECORD_VERSION, **about}, indent=2).encode())
    write_atomically(folder / CALLS_FILE, b"")


class CallRecorder:
    """Appends each finished call to the record. One that cannot be written is left out, and play goes on."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._failing = False

    def __call__(self, call: Call) -> None:
        with self._lock:
            try:
                self._write(call)
            except OSError as error:
                if not self._failing:
                    log.warning("The record in %s cannot be written (%s). Play goes on.", self._folder, error)
                self._failing = True
            else:
                self._failing = False

    def _write(self, call: Call) -> None:
        fields = {key: value for key, value in asdict(call).items() if value is not None}
        line = json.dumps(fields, ensure_ascii=False).encode(errors="replace") + b"\n"
        with (self._folder / CALLS_FILE).open("ab", buffering=0) as file:
            end = file.tell()
            if file.write(line) != len(line):
                file.truncate(end)
                raise OSError("the disk is full")


class ScreenRecorder(CallRecorder):
    """Records each call with a picture of the screen on which it ended, since a console's run cannot be rerun."""

    def __init__(self, folder: Path, host: Host) -> None:
        super().__init__(folder)
        self._host = host

    def _write(self, call: Call) -> None:
        super()._write(call)
        if (game := self._host.running) and (screen := game.state.screen()):
            picture = cv2.imencode(".png", screen.picture)[1].tobytes()
            write_atomically(self._folder / SCREENS_FOLDER / f"{call.last_frame}.png", picture)
