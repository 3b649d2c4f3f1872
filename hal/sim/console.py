"""An emulated Game Boy with its cartridge, battery file and record. The sim and the bench both run on it."""

import contextlib
import io
import sys
import threading
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

import cv2
import numpy as np

from common.errors import BadInput
from common.notices import Notices
from hal.buttons import Button
from hal.cartridge import RAM_BANK_BYTES, Cartridge, read_battery, read_cartridge
from hal.frame import HEIGHT, WIDTH, Pixels
from hal.sim.backups import Backups
from hal.sim.battery import QUIET_FRAMES, BatteryWriter
from hal.sim.battery_file import BatteryFile
from hal.sim.battery_layout import BatteryLayout
from hal.sim.cartridge_clock import CartridgeClock
from hal.sim.hang_watch import HangWatchdog
from hal.sim.record import InputRecord
from hal.sim.window import Window

if TYPE_CHECKING:
    from hal.sim.snapshot import Snapshot

Model = Literal["dmg", "cgb"]
CARTRIDGE_RAM, WORK_RAM, BANKED_RAM, RAM_END, BANK_REGISTER = 0xA000, 0xC000, 0xD000, 0xE000, 0xFF70
MAX_SAVE_FRAMES = 600
_DIVERTING_STDOUT = threading.Lock()  # two threads that overlapped would leave it diverted for good
HUNG = (
    "The emulator has hung, as it does when a game crashes on a damaged save or ROM. All since the last save is lost, "
    "and the battery file is left alone. Power on again with load_rom, or restart the server."
)


class Console:
    """A PyBoy emulator that keeps its battery file and input record up to date. Safe from any thread."""

    def __init__(
        self,
        rom: Path,
        save: Path | None = None,
        *,
        model: Model = "dmg",
        window: bool = False,
        record: Path | None = None,
        scratch: Sequence[range] = (),
        backups: Backups | None = None,
        notices: Notices | None = None,
        real_time: bool = False,
        start: "Snapshot | None" = None,
    ) -> None:
        """Power on. With `real_time`, a cartridge's clock is advanced by the time since its save was written.

        With `start`, the game begins at that moment, and its record begins with the presses that led there.
        """
        self.cartridge, self.model = read_cartridge(rom), model
        if self.cartridge.colour_only and model != "cgb":
            raise BadInput(f"{rom.name} runs only on a Game Boy Color. Use --model cgb.")
        if start and start.cgb != (model == "cgb"):
            raise BadInput(f"This start was not made for model {model}. Prepare it again with that model.")
        if save and record and save.resolve() == (record / "start.sav").resolve():
            raise BadInput(f"{save} belongs to the record, and playing would change it. Copy it elsewhere first.")
        battery = read_battery(save, self.cartridge) if save else None
        file = BatteryFile(save, backups, notices) if save else None
        if file:
            file.take_over(battery)
        self.frame = 0
        self.picture: Pixels = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)  # the same object until it changes
        self._drawn = b""
        self._held: frozenset[Button] = frozenset()
        self._lock = threading.RLock()
        self._closed = False
        self._layout = BatteryLayout(battery, self.cartridge)
        clock = self._layout.clock(real_time=real_time) or CartridgeClock()
        rtc = clock.rtc_file() if self.cartridge.has_clock else None
        ram = self._layout.ram
        self._pyboy = start.emulator(self.cartridge) if start else power_on(self.cartridge, ram, model, rtc)
        self.battery = BatteryWriter(file, self._cartridge_ram, self._file_for, scratch) if file else None
        if battery and len(battery) < RAM_BANK_BYTES:
            battery = self._layout.ram.ljust(RAM_BANK_BYTES, b"\0")  # plain PyBoy replays only from whole banks
        if start:
            battery, rtc = start.battery, start.rtc
        earlier = start.inputs if start else ()
        self._record = InputRecord(record, battery, cgb=model == "cgb", rtc=rtc, earlier=earlier) if record else None
        self._window = Window(self.picture) if window else None
        self._watch = HangWatchdog(lambda: (notices or Notices()).begin("hung", HUNG))

    @property
    def hung(self) -> bool:
        """Whether the emulator has hung. Frames are then still counted, but nothing is drawn or saved."""
        return self._watch.hung

    def run(self, frames: int, held: frozenset[Button], *, draw: bool) -> None:
        """Run with these buttons held. With `draw`, the last frame becomes `picture`."""
        with self._lock:
            end = self.frame + frames
            if self._closed:
                self.frame = end  # time goes on, so that nobody waits for ever
            elif frames > 0:
                self._hold(held)
                self._run_until(end, draw=draw or self._window is not None)
                # PyBoy moves a cartridge's clock when it loads a state, so such a cartridge gets no keyframes.
                if self._record and not self.hung and not self.cartridge.has_clock:
                    self._record.ran_to(self.frame, self._pyboy.save_state)

    def work_ram(self) -> bytes:
        return self.read(WORK_RAM, RAM_END - WORK_RAM)

    def read(self, address: int, count: int) -> bytes:
        return self.read_spans([slice(address, address + count)])

    def read_spans(self, spans: Iterable[slice]) -> bytes:
        with self._lock:
            memory = self._pyboy.memory
            if self.model != "cgb" or memory[BANK_REGISTER] & 0b111 <= 1:
                return b"".join([bytearray(memory[span]) for span in spans])
            ram = bytes(WORK_RAM) + bytearray(memory[WORK_RAM:BANKED_RAM]) + self._bank(1, BANKED_RAM, RAM_END)
            return b"".join(
                ram[span] if WORK_RAM <= span.start < RAM_END else bytearray(memory[span]) for span in spans
            )

    def power_cycle(self) -> None:
        """Switch the console off and on. This ends the input record, whose format cannot express a restart."""
        with self._lock:
            self._end_record()
            battery, clock = self._cartridge_ram(), self._clock()
            self._pyboy.stop(save=False)
            self._pyboy = power_on(self.cartridge, battery, self.model, clock.rtc_file() if clock else None)
            self._held = frozenset()

    def restore(self, start: "Snapshot") -> None:
        """Put the game back to a snapshot, for a harness between two runs. This ends the input record."""
        with self._lock:
            self._end_record()
            self._hold(frozenset())
            self._watch.tick(self._pyboy, 1, draw=False)  # PyBoy queues a release until the next frame
            self._pyboy = start.emulator(self.cartridge, self._pyboy)

    def flush(self) -> None:
        with self._lock:
            if self._record:
                self._record.flush(self.frame)
            if self.battery and not self._closed and not self.hung:
                self.battery.look(self.frame)
                self.battery.check()

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
            self._end_record()
            self._hold(frozenset())
            if self.battery:
                self._finish_saving(self.battery)
                self.battery.retry()
                self.battery.check()
            self._watch.close()
            if self._window:
                self._window.close()
            self._pyboy.stop(save=False)

    def _hold(self, held: frozenset[Button]) -> None:
        if held == self._held:
            return
        change_buttons(self._pyboy, self._held, held)
        self._held = held
        if self._record:
            self._record.change(self.frame, held)

    def _run_until(self, end: int, *, draw: bool) -> None:
        while self.frame < end:
            stop = min(end, self.battery.next_look) if self.battery else end
            self._watch.tick(self._pyboy, stop - self.frame, draw=draw and stop == end)
            if self.hung:
                self._end_record()  # before the frame that never ends, so that it can be replayed
                self.frame = end
                return
            self.frame = stop
            if self.battery and stop == self.battery.next_look:
                self.battery.look(stop)
        if draw and (drawn := self._pyboy.screen.ndarray.tobytes()) != self._drawn:
            self._drawn = drawn
            self.picture = cast("Pixels", cv2.cvtColor(self._pyboy.screen.ndarray, cv2.COLOR_RGBA2BGR))
            if self._window:
                self._window.picture = self.picture

    def _cartridge_ram(self) -> bytes:
        size = self.cartridge.battery_bytes
        banks = range(-(-size // RAM_BANK_BYTES))
        return b"".join(self._bank(bank, CARTRIDGE_RAM, WORK_RAM) for bank in banks)[:size]

    def _bank(self, bank: int, start: int, end: int) -> bytearray:
        memory, last = self._pyboy.memory, end - 1  # PyBoy refuses a slice that includes a bank's last byte
        return bytearray(memory[bank, start:last]) + bytes([memory[bank, last]])

    def _clock(self) -> CartridgeClock | None:
        return CartridgeClock.from_emulator(self._pyboy) if self.cartridge.has_clock else None

    def _file_for(self, ram: bytes) -> bytes:
        return self._layout.file_for(ram, self._clock())

    def _finish_saving(self, keeper: BatteryWriter) -> None:
        """Run the game, without recording it, until any save that is under way has finished."""
        for frame in range(self.frame, self.frame + MAX_SAVE_FRAMES, QUIET_FRAMES):
            if self.hung or keeper.look(frame):
                return
            self._watch.tick(self._pyboy, QUIET_FRAMES, draw=False)
        if not self.hung:
            keeper.write(self._cartridge_ram())  # this game never rests, so now is as good as any time

    def _end_record(self) -> None:
        if self._record:
            self._record.close(self.frame)
            self._record = None


def power_on(cartridge: Cartridge, battery: bytes, model: Model, rtc: bytes | None = None) -> Any:
    """Start PyBoy. `rtc` is its `rtc_file`; with none, a cartridge's clock starts at zero."""
    with warnings.catch_warnings(action="ignore"):  # its SDL binding announces itself
        from pyboy import PyBoy
        from pyboy.utils import PyBoyException

    # File objects, so that PyBoy neither reads nor writes beside the ROM.
    rom, ram = io.BytesIO(cartridge.data), io.BytesIO(battery.ljust(16 * RAM_BANK_BYTES, b"\0"))
    options = {"window": "null", "sound_emulated": False, "no_input": True, "log_level": "CRITICAL"}
    try:
        with _DIVERTING_STDOUT, contextlib.redirect_stdout(sys.stderr):  # it logs with print
            pyboy = PyBoy(rom, ram_file=ram, rtc_file=io.BytesIO(rtc) if rtc else None, cgb=model == "cgb", **options)
    except PyBoyException as error:
        raise BadInput(f"The emulator cannot run {cartridge.path} ({error}). Try another game.") from error
    pyboy.set_emulation_speed(0)
    return pyboy


def change_buttons(pyboy: Any, before: frozenset[Button], held: frozenset[Button]) -> None:
    """Release and press PyBoy's buttons, to go from `before` to `held`."""
    for button in sorted(before - held):
        pyboy.button_release(button.value)
    for button in sorted(held - before):
        pyboy.button_press(button.value)
