"""Replays recorded presses on a separate emulator, which can seek to any frame."""

import bisect
import contextlib
import copy
import io
import itertools
import re
import threading
import zlib
from array import array
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, cast

import cv2

from common.errors import BadInput
from hal.buttons import Button
from hal.cartridge import Cartridge, read_battery
from hal.frame import Pixels
from hal.sim.console import change_buttons, power_on
from hal.sim.keyframes import FRAMES_BETWEEN_KEYFRAMES, KEYFRAMES_FOLDER, InputHash, packed_state
from hal.sim.record import FIRST_FRAME_FILE

INPUTS_FILE = "inputs.txt"
MAX_RECORD_FRAMES = 200_000_000  # over a month
MIN_FRAMES_BETWEEN_MARKS, MAX_MARKS = 600, 2000
NEAR_FRAMES = 2 * FRAMES_BETWEEN_KEYFRAMES  # a few seconds of emulating
LINE = re.compile(rf"([0-9]{{1,12}})((?:\s+(?:{'|'.join(Button)}))*)")


class InputChange(NamedTuple):
    """The buttons that are held from a frame onwards."""

    frame: int
    held: frozenset[Button]


class _Inputs:
    """Every change of the held buttons, in order. A month of play has millions, so each takes five bytes."""

    def __init__(self, path: Path) -> None:
        self._frames, self._held = array("I", [0]), bytearray(1)  # the second indexes `_sets`
        numbers = {frozenset[Button](): 0}
        for frame, held in read_inputs(path):
            self._frames.append(frame)
            self._held.append(numbers.setdefault(held, len(numbers)))
        self._sets = list(numbers)
        self.last_frame = self._frames[-1]

    def __iter__(self) -> Iterator[InputChange]:
        """Yield each recorded change of the held buttons, skipping the initial entry in which none is held."""
        changes = (InputChange(frame, self._sets[held]) for frame, held in zip(self._frames, self._held, strict=True))
        return itertools.islice(changes, 1, None)

    def held_after(self, frame: int) -> frozenset[Button]:
        return self._sets[self._held[bisect.bisect_right(self._frames, frame) - 1]]

    def next_change(self, frame: int) -> int:
        """Return the frame of the first change after that one, or one beyond any record."""
        index = bisect.bisect_right(self._frames, frame)
        return self._frames[index] if index < len(self._frames) else MAX_RECORD_FRAMES + 1


class _Checkpoints:
    """Compressed emulator states to seek from, by frame. Frame 0 has no state. Safe from any thread.

    A record's own keyframes stay in their files, since a long one has tens of thousands.
    """

    def __init__(self, states: dict[int, bytes | Path]) -> None:
        self._states, self._frames = states, [0, *sorted(states)]

    def add(self, frame: int, state: bytes) -> None:
        self._states[frame] = state
        bisect.insort(self._frames, frame)

    def latest(self, frame: int) -> int:
        """Return the frame of the last checkpoint at or before `frame`."""
        return self._frames[bisect.bisect_right(self._frames, frame) - 1]

    def state(self, frame: int) -> io.BytesIO:
        packed = self._states[frame]
        return io.BytesIO(zlib.decompress(packed.read_bytes() if isinstance(packed, Path) else packed))


class Rerun:
    """Replays a record to show the picture at any frame. It writes no file, and is for one thread at a time.

    Its public methods count frames as the run did, which may have begun at a task's start, long after power-on.
    """

    def __init__(self, folder: Path, cartridge: Cartridge) -> None:
        self._inputs = _Inputs(folder / INPUTS_FILE)
        self._first = int(first.read_bytes()) if (first := folder / FIRST_FRAME_FILE).exists() else 0
        self.last_frame = self._inputs.last_frame - self._first
        save, cgb = folder / "start.sav", (folder / "cgb").exists()
        battery = read_battery(save, cartridge) if save.exists() else None
        rtc = (folder / "start.rtc").read_bytes() if (folder / "start.rtc").exists() else None
        self._power_on = partial(power_on, cartridge, battery or b"", "cgb" if cgb else "dmg", rtc)
        self._can_seek = not cartridge.has_clock  # PyBoy moves a cartridge's clock when it loads a state
        self._pyboy = self._power_on()
        self._frame, self._held, self._drawn = 0, frozenset[Button](), False
        self._spacing = max(MIN_FRAMES_BETWEEN_MARKS, self.last_frame // MAX_MARKS)
        lineage = InputHash(battery, cgb=cgb)
        kept = _read_keyframes(folder / KEYFRAMES_FOLDER, lineage, self._inputs) if self._can_seek else {}
        self._checkpoints = _Checkpoints(kept)

    def held_at(self, frame: int) -> frozenset[Button]:
        """Return the buttons that were held during the `frame`th frame, counting from 1."""
        return self._inputs.held_after(max(self._first + frame - 1, 0))

    def picture_at(self, frame: int) -> Pixels:
        """Return the picture after `frame` frames have run."""
        frame = self._first + max(1, min(frame, self.last_frame))
        if frame != self._frame:
            nearest = self._checkpoints.latest(max(frame - 2, 0))
            if not nearest <= self._frame < frame:
                self._load_checkpoint(nearest)
            if not self._drawn:
                self._run_until(frame - 1)  # PyBoy draws the window a line too high in the first frame that it draws
            self._run_until(frame)
            self._drawn = True
        return cast("Pixels", cv2.cvtColor(self._pyboy.screen.ndarray, cv2.COLOR_RGBA2BGR))

    def frames_to_run(self, frame: int) -> int:
        """Return how many frames must still be emulated before seeking to `frame` is quick. Safe from any thread."""
        if not self._can_seek:
            return 0  # running ahead would leave nothing to wait for
        frame += self._first
        return max(0, frame - self._checkpoints.latest(frame) - max(NEAR_FRAMES, self._spacing))

    def run_ahead(self, stop: threading.Event) -> None:
        """Save states wherever the record lacks keyframes, to make seeking quick.

        It uses an emulator of its own, so any thread may call it.
        """
        runner = copy.copy(self)  # it shares the inputs and the marks
        runner._pyboy = self._power_on()
        with contextlib.closing(runner):
            for frame in [*range(0, self.last_frame, self._spacing), self.last_frame]:
                if self.frames_to_run(frame):
                    runner._load_checkpoint(self._checkpoints.latest(self._first + frame))
                    runner._run_until(self._first + frame)
                if stop.is_set():
                    return

    def close(self) -> None:
        self._pyboy.stop(save=False)

    def _load_checkpoint(self, frame: int) -> None:
        if frame:
            self._pyboy.load_state(self._checkpoints.state(frame))
        else:  # once a Game Boy Color has booted an older game, PyBoy refuses a state from before the boot
            self.close()
            self._pyboy = self._power_on()
        self._frame, self._drawn = frame, False
        self._held = self._inputs.held_after(frame - 1) if frame else frozenset()

    def _run_until(self, end: int) -> None:
        while self._frame < end:
            held, next_save = self._inputs.held_after(self._frame), (self._frame // self._spacing + 1) * self._spacing
            change_buttons(self._pyboy, self._held, held)
            stop = min(end, next_save, self._inputs.next_change(self._frame))
            self._pyboy.tick(stop - self._frame, stop == end, False)
            self._frame, self._held = stop, held
            if self._can_seek and stop == next_save and self._checkpoints.latest(stop) != stop:
                self._checkpoints.add(stop, packed_state(self._pyboy.save_state))


def _read_keyframes(folder: Path, lineage: InputHash, inputs: _Inputs) -> dict[int, bytes | Path]:
    """Return the files of the undamaged keyframes that belong to these inputs, by frame."""
    frames = {int(found[1]) for path in folder.glob("*.state") if (found := re.match(r"([0-9]{1,12})-", path.name))}
    files: dict[int, bytes | Path] = {}
    changes = iter(inputs)
    waiting = next(changes, None)
    for frame in sorted(frame for frame in frames if 0 < frame <= inputs.last_frame):
        while waiting and waiting.frame < frame:
            lineage.change(*waiting)
            waiting = next(changes, None)
        with contextlib.suppress(OSError, zlib.error):
            zlib.decompress((file := folder / lineage.file_name(frame)).read_bytes())
            files[frame] = file
    return files


def read_inputs(path: Path) -> Iterator[InputChange]:
    last_frame = 0
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            found = LINE.fullmatch(line.strip())
            if not found or not last_frame <= int(found[1]) <= MAX_RECORD_FRAMES:
                raise BadInput(
                    f"{path}, line {number}: expected a frame and the buttons held, "
                    f"with the frames in order and at most {MAX_RECORD_FRAMES:,}."
                )
            last_frame = int(found[1])
            yield InputChange(last_frame, _buttons(found[2]))


@lru_cache(maxsize=256)
def _buttons(names: str) -> frozenset[Button]:
    return frozenset(map(Button, names.split()))
