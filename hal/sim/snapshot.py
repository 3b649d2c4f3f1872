"""The moment at which a recorded run ended, for another run to begin at. No tool can load one."""

import hashlib
import io
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from common.files import write_atomically
from hal.buttons import Button
from hal.cartridge import Cartridge
from hal.sim.console import change_buttons, power_on
from hal.sim.keyframes import packed_state
from hal.sim.rerun import INPUTS_FILE, InputChange, read_inputs

STATE_FILE = "end.state"


@dataclass(frozen=True, slots=True)
class Snapshot:
    """An emulator's state, with the battery and the presses that lead to it from power-on."""

    battery: bytes | None
    rtc: bytes | None
    cgb: bool
    inputs: tuple[InputChange, ...]  # the last releases every button
    state: bytes | None  # with None, the presses are played again

    @classmethod
    def load(cls, record: Path) -> Self:
        """Read a record's folder, with the state that `store_state` left there."""
        files = (record / name for name in ("start.sav", "start.rtc", STATE_FILE))
        battery, rtc, state = (file.read_bytes() if file.exists() else None for file in files)
        inputs = tuple(read_inputs(record / INPUTS_FILE))
        return cls(battery, rtc, (record / "cgb").exists(), inputs, state and zlib.decompress(state))

    @property
    def frames(self) -> int:
        return self.inputs[-1].frame

    @property
    def digest(self) -> str:
        """A short hash, which is the same for two snapshots only if the same save and presses made them."""
        presses = ";".join(f"{frame} {' '.join(sorted(held))}" for frame, held in self.inputs)
        return hashlib.sha256(f"{self.cgb} {presses}".encode() + (self.battery or b"")).hexdigest()[:16]

    def emulator(self, cartridge: Cartridge, running: Any = None) -> Any:
        """Return a PyBoy that is at this moment. It is the `running` one if that can load the state."""
        if running and not self.state:
            running.stop(save=False)
            running = None
        pyboy = running or power_on(cartridge, self.battery or b"", "cgb" if self.cgb else "dmg", self.rtc)
        if self.state:
            pyboy.load_state(io.BytesIO(self.state))
            return pyboy
        now, before = 0, frozenset[Button]()
        for frame, held in self.inputs:
            if frame > now:
                pyboy.tick(frame - now, False, False)
            change_buttons(pyboy, before, held)
            now, before = frame, held
        return pyboy


def store_state(record: Path, cartridge: Cartridge) -> None:
    """Replay a record, and keep the state in which it ends beside it.

    None is kept for a cartridge with a clock, which PyBoy moves when it loads a state.
    """
    if not cartridge.has_clock:
        pyboy = Snapshot.load(record).emulator(cartridge)
        write_atomically(record / STATE_FILE, packed_state(pyboy.save_state))
        pyboy.stop(save=False)
