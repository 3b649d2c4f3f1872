"""Runs a record's buttons again, on an emulator of its own that can also go back."""

import bisect
import io
import re
import zlib
from pathlib import Path
from typing import NamedTuple, cast

import cv2

from hal.buttons import Button
from hal.cartridge import Cartridge, read_battery
from hal.errors import BadInput
from hal.frame import Pixels
from hal.sim.console import change_buttons, power_on

INPUTS_FILE = "inputs.txt"
LONGEST_RECORD_FRAMES = 200_000_000  # over a month
FEWEST_FRAMES_BETWEEN_MARKS, MOST_MARKS = 600, 2000
LINE = re.compile(rf"([0-9]{{1,12}})((?:\s+(?:{'|'.join(Button)}))*)")


class Change(NamedTuple):
    frame: int
    held: frozenset[Button]


class Rerun:
    """For one thread at a time. It writes no file."""

    def __init__(self, folder: Path, cartridge: Cartridge) -> None:
        self._changes = _read_inputs(folder / INPUTS_FILE)
        self.last_frame = self._changes[-1].frame
        save = folder / "start.sav"
        battery = read_battery(save, cartridge) if save.exists() else None
        self._pyboy = power_on(cartridge, battery or b"", "cgb" if (folder / "cgb").exists() else "dmg")
        self._frame, self._held = 0, frozenset[Button]()
        self._spacing = max(FEWEST_FRAMES_BETWEEN_MARKS, self.last_frame // MOST_MARKS)
        self._marks = [self._mark()]  # the emulator's state at each multiple of the spacing reached so far

    def held_at(self, frame: int) -> frozenset[Button]:
        """What was held while the last of that many frames ran."""
        return self._changes[self._following(max(frame - 1, 0)) - 1].held

    def picture_at(self, frame: int) -> Pixels:
        """The picture once that many frames have run."""
        frame = max(1, min(frame, self.last_frame))
        if not self._frame and frame > 1:
            self._run_until(frame - 1)  # PyBoy draws the window a line too high in the first frame that it draws
        if frame != self._frame:
            nearest = min((frame - 1) // self._spacing, len(self._marks) - 1)
            if not nearest * self._spacing <= self._frame < frame:
                state, self._held = self._marks[nearest]
                self._pyboy.load_state(io.BytesIO(zlib.decompress(state)))
                self._frame = nearest * self._spacing
            self._run_until(frame)
        return cast("Pixels", cv2.cvtColor(self._pyboy.screen.ndarray, cv2.COLOR_RGBA2BGR))

    def close(self) -> None:
        self._pyboy.stop(save=False)

    def _run_until(self, end: int) -> None:
        while self._frame < end:
            held, next_mark = self.held_at(self._frame + 1), len(self._marks) * self._spacing
            change_buttons(self._pyboy, self._held, held)
            index = self._following(self._frame)
            stop = min(end, next_mark, *(change.frame for change in self._changes[index : index + 1]))
            self._pyboy.tick(stop - self._frame, stop == end, False)
            self._frame, self._held = stop, held
            if stop == next_mark:
                self._marks.append(self._mark())

    def _following(self, frame: int) -> int:
        return bisect.bisect_right(self._changes, frame, key=lambda change: change.frame)

    def _mark(self) -> tuple[bytes, frozenset[Button]]:
        state = io.BytesIO()
        self._pyboy.save_state(state)
        return zlib.compress(state.getvalue(), 1), self._held


def _read_inputs(path: Path) -> list[Change]:
    changes = [Change(0, frozenset())]
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            found = LINE.fullmatch(line.strip())
            if not found or not changes[-1].frame <= int(found[1]) <= LONGEST_RECORD_FRAMES:
                raise BadInput(
                    f"{path}, line {number}: expected a frame and the buttons held, "
                    f"with the frames in order and at most {LONGEST_RECORD_FRAMES:,}."
                )
            changes.append(Change(int(found[1]), frozenset(map(Button, found[2].split()))))
    return changes
