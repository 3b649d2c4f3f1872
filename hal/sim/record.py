"""Records a run's button presses, in a form that plain PyBoy can replay."""

import contextlib
import logging
from collections.abc import Sequence
from pathlib import Path

from common.files import write_atomically
from hal.buttons import Button
from hal.sim.keyframes import FRAMES_BETWEEN_KEYFRAMES, KEYFRAMES_FOLDER, InputHash, SaveState, packed_state

log = logging.getLogger(__name__)

RECORD_FILES = ("inputs.txt", "start.sav", "start.rtc", "cgb")  # all that a replay needs
FIRST_FRAME_FILE = "first_frame"  # the frame of inputs.txt at which the run's own clock read 0, if not the first


class InputRecord:
    """Writes a run's starting save, its button changes (inputs.txt) and its keyframes to a folder.

    inputs.txt is valid after every write: each one replaces the closing line, which holds the last frame's number.
    """

    def __init__(
        self,
        folder: Path,
        battery: bytes | None,
        *,
        cgb: bool,
        rtc: bytes | None = None,
        earlier: Sequence[tuple[int, frozenset[Button]]] = (),
    ) -> None:
        """Begin the record. `earlier` holds the presses from power-on to the frame that the run calls 0."""
        folder.mkdir(parents=True, exist_ok=True)
        self._first = earlier[-1][0] if earlier else 0
        files = {"start.sav": battery, "start.rtc": rtc, "cgb": b"" if cgb else None}
        for name, contents in (files | {FIRST_FRAME_FILE: b"%d\n" % self._first if earlier else None}).items():
            if contents is None:
                (folder / name).unlink(missing_ok=True)
            else:
                write_atomically(folder / name, contents)
        self._file = (folder / "inputs.txt").open("wb", buffering=0)
        self._closing_line_at = 0
        self._unwritten = b""
        self._failing = False
        self._keyframes, self._lineage = folder / KEYFRAMES_FOLDER, InputHash(battery, cgb=cgb)
        self._keyframe_at, self._held = 0, frozenset[Button]()
        for frame, held in earlier:
            self._note(frame, held)
        self.flush(0)

    def change(self, frame: int, held: frozenset[Button]) -> None:
        self._note(self._first + frame, held)
        self.flush(frame)

    def ran_to(self, frame: int, save_state: SaveState) -> None:
        """Save a keyframe if one is due. That takes a moment, so it is put off while a button is held."""
        if frame - self._keyframe_at >= FRAMES_BETWEEN_KEYFRAMES and not self._held:
            self._keyframe_at = frame
            with contextlib.suppress(OSError):  # a replay does without it
                self._keyframes.mkdir(exist_ok=True)
                (self._keyframes / self._lineage.file_name(self._first + frame)).write_bytes(packed_state(save_state))

    def flush(self, frame: int) -> None:
        """Write any pending changes, and end the file at `frame`. A failure is logged, and tried again next time."""
        try:
            self._write(self._unwritten + b"%d\n" % (self._first + frame))
        except OSError as error:
            if not self._failing:
                log.warning("The record cannot be written (%s). Play goes on, and it will be tried again.", error)
            self._failing = True
        else:
            self._closing_line_at += len(self._unwritten)
            self._unwritten, self._failing = b"", False

    def close(self, frame: int) -> None:
        self.flush(frame)
        self._file.close()

    def _note(self, frame: int, held: frozenset[Button]) -> None:
        self._unwritten += " ".join([str(frame), *sorted(held)]).encode() + b"\n"
        self._held = held
        self._lineage.change(frame, held)

    def _write(self, lines: bytes) -> None:
        self._file.seek(self._closing_line_at)
        if self._file.write(lines) != len(lines):
            self._file.truncate(self._closing_line_at)  # half a line would spoil the lines before it
            raise OSError("the disk is full")
