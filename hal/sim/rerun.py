"""Runs a record's buttons again, on an emulator of its own that can also go back."""

import bisect
import contextlib
import io
import re
import threading
import zlib
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

import cv2

from hal.buttons import Button
from hal.cartridge import Cartridge, read_battery
from hal.errors import BadInput
from hal.frame import Pixels
from hal.sim.console import change_buttons, power_on
from hal.sim.keyframes import FRAMES_BETWEEN_KEYFRAMES, KEYFRAMES_FOLDER, Lineage, packed_state

INPUTS_FILE = "inputs.txt"
LONGEST_RECORD_FRAMES = 200_000_000  # over a month
FEWEST_FRAMES_BETWEEN_MARKS, MOST_MARKS = 600, 2000
NEAR_FRAMES = 2 * FRAMES_BETWEEN_KEYFRAMES  # a few seconds of emulating
LINE = re.compile(rf"([0-9]{{1,12}})((?:\s+(?:{'|'.join(Button)}))*)")


class InputChange(NamedTuple):
    frame: int
    held: frozenset[Button]


class _Marks:
    """The emulator's packed state at some frames. Frame 0 is a mark with no state. Safe from any thread."""

    def __init__(self, states: dict[int, bytes]) -> None:
        self._states, self._frames = states, [0, *sorted(states)]

    def add(self, frame: int, state: bytes) -> None:
        self._states[frame] = state
        bisect.insort(self._frames, frame)

    def latest(self, frame: int) -> int:
        """The frame of the last mark that is not after that one."""
        return self._frames[bisect.bisect_right(self._frames, frame) - 1]

    def state(self, frame: int) -> io.BytesIO:
        return io.BytesIO(zlib.decompress(self._states[frame]))


class Rerun:
    """For one thread at a time. It writes no file."""

    def __init__(self, folder: Path, cartridge: Cartridge) -> None:
        self._folder, self._cartridge = folder, cartridge
        self._changes = _read_inputs(folder / INPUTS_FILE)
        self.last_frame = self._changes[-1].frame
        save, cgb = folder / "start.sav", (folder / "cgb").exists()
        battery = read_battery(save, cartridge) if save.exists() else None
        self._power_on = partial(power_on, cartridge, battery or b"", "cgb" if cgb else "dmg")
        self._pyboy = self._power_on()
        self._frame, self._held, self._drawn = 0, frozenset[Button](), False
        self._spacing = max(FEWEST_FRAMES_BETWEEN_MARKS, self.last_frame // MOST_MARKS)
        kept = _read_keyframes(folder / KEYFRAMES_FOLDER, Lineage(battery, cgb=cgb), self._changes)
        self._marks = _Marks(kept)

    def held_at(self, frame: int) -> frozenset[Button]:
        """What was held while the last of that many frames ran."""
        return self._changes[self._following(max(frame - 1, 0)) - 1].held

    def picture_at(self, frame: int) -> Pixels:
        """The picture once that many frames have run."""
        frame = max(1, min(frame, self.last_frame))
        if frame != self._frame:
            nearest = self._marks.latest(max(frame - 2, 0))
            if not nearest <= self._frame < frame:
                self._go_to_mark(nearest)
            if not self._drawn:
                self._run_until(frame - 1)  # PyBoy draws the window a line too high in the first frame that it draws
            self._run_until(frame)
            self._drawn = True
        return cast("Pixels", cv2.cvtColor(self._pyboy.screen.ndarray, cv2.COLOR_RGBA2BGR))

    def frames_to_run(self, frame: int) -> int:
        """How many frames must be run before that frame can be shown quickly. Safe from any thread."""
        return max(0, frame - self._marks.latest(frame) - max(NEAR_FRAMES, self._spacing))

    def run_ahead(self, stop: threading.Event) -> None:
        """Leaves marks wherever keyframes are lacking. It has an emulator of its own, so any thread may call it."""
        with contextlib.closing(Rerun(self._folder, self._cartridge)) as runner:
            runner._marks = self._marks
            for frame in [*range(0, self.last_frame, self._spacing), self.last_frame]:
                if self.frames_to_run(frame):
                    runner._go_to_mark(self._marks.latest(frame))
                    runner._run_until(frame)
                if stop.is_set():
                    return

    def close(self) -> None:
        self._pyboy.stop(save=False)

    def _go_to_mark(self, frame: int) -> None:
        if frame:
            self._pyboy.load_state(self._marks.state(frame))
        else:  # once a Game Boy Color has booted an older game, PyBoy refuses a state from before the boot
            self.close()
            self._pyboy = self._power_on()
        self._frame, self._held, self._drawn = frame, self.held_at(frame) if frame else frozenset(), False

    def _run_until(self, end: int) -> None:
        while self._frame < end:
            held, next_mark = self.held_at(self._frame + 1), (self._frame // self._spacing + 1) * self._spacing
            change_buttons(self._pyboy, self._held, held)
            index = self._following(self._frame)
            stop = min(end, next_mark, *(change.frame for change in self._changes[index : index + 1]))
            self._pyboy.tick(stop - self._frame, stop == end, False)
            self._frame, self._held = stop, held
            if stop == next_mark and self._marks.latest(stop) != stop:
                self._marks.add(stop, packed_state(self._pyboy.save_state))

    def _following(self, frame: int) -> int:
        return bisect.bisect_right(self._changes, frame, key=lambda change: change.frame)


def _read_keyframes(folder: Path, lineage: Lineage, changes: list[InputChange]) -> dict[int, bytes]:
    """Only those that are whole, and that these very presses led to."""
    frames = {int(found[1]) for path in folder.glob("*.state") if (found := re.match(r"([0-9]{1,12})-", path.name))}
    states, waiting = {}, changes[:0:-1]
    for frame in sorted(frame for frame in frames if 0 < frame <= changes[-1].frame):
        while waiting[-1:] and waiting[-1].frame < frame:
            lineage.change(*waiting.pop())
        with contextlib.suppress(OSError, zlib.error):
            zlib.decompress(state := (folder / lineage.file_name(frame)).read_bytes())
            states[frame] = state
    return states


def _read_inputs(path: Path) -> list[InputChange]:
    changes = [InputChange(0, frozenset())]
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
            changes.append(InputChange(int(found[1]), frozenset(map(Button, found[2].split()))))
    return changes
