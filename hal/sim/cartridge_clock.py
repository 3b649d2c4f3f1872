"""Converts an MBC3 cartridge's real-time clock between a save file's footer and PyBoy's format."""

import io
import struct
import time
from typing import Any, NamedTuple, Self

from common.errors import DeviceError

# The usual footer, as in mGBA's src/gb/mbc.c: five registers, their latched copies, and the Unix time of writing.
FOOTER, SHORT_FOOTER = struct.Struct("<10IQ"), struct.Struct("<10II")
# PyBoy's rtc_file: its time zero, halt, carry, five registers, halt, carry, cycles, and the Unix time of writing.
PYBOY_CLOCK = struct.Struct("=d9BQd")
FAR_FUTURE = 1e12  # PyBoy adds the time since the stamp, unless the stamp is yet to come
HALT_BIT, CARRY_BIT = 6, 7  # of the register that holds the day counter's ninth bit
DAY_S, COUNTER_DAYS = 86400, 512


class CartridgeClock(NamedTuple):
    """The state of an MBC3 cartridge's real-time clock."""

    seconds: int = 0  # since day 0
    halted: bool = False
    overflowed: bool = False  # the day counter has wrapped

    @classmethod
    def from_footer(cls, footer: bytes, now: float | None) -> Self | None:
        """Read a save's footer, and add the time from its writing until `now`. None if it holds no clock."""
        layout = next((layout for layout in (FOOTER, SHORT_FOOTER) if layout.size == len(footer)), None)
        if layout is None:
            return None
        second, minute, hour, day_low, flags, *_, written_at = layout.unpack(footer)
        if max(second, minute) >= 64 or hour >= 32 or max(day_low, flags) > 0xFF:  # wider than the registers
            return None
        seconds, halted = _seconds(second, minute, hour, day_low, flags & 1), bool(flags >> HALT_BIT & 1)
        if now is not None and written_at and not halted:
            seconds += max(0, int(now) - written_at)
        wraps, seconds = divmod(seconds, COUNTER_DAYS * DAY_S)
        return cls(seconds, halted, bool(wraps or flags >> CARRY_BIT))

    @classmethod
    def from_emulator(cls, pyboy: Any) -> Self:
        """Read a running emulator's clock, as of the game's last look at it, without disturbing the game.

        PyBoy writes an rtc_file only as it stops, but a saved state has the same record, which ends with the time.
        """
        buffer, before = io.BytesIO(), time.time()
        pyboy.save_state(buffer)
        state, after = buffer.getvalue(), time.time()
        for stamp_end in {struct.pack("=d", moment)[-3:] for moment in (before, after)}:
            end = len(state)
            while (end := state.rfind(stamp_end, 0, end)) >= PYBOY_CLOCK.size:
                record = PYBOY_CLOCK.unpack_from(state, end + len(stamp_end) - PYBOY_CLOCK.size)
                *registers, halt, carry, _, written_at = record[3:]
                if abs(written_at - after) <= abs(after - before) + 1:
                    return cls(_seconds(*registers), bool(halt), bool(carry))
        raise DeviceError("This version of PyBoy keeps a cartridge's clock in a form that gbrig cannot read.")

    def footer(self, now: float, size: int) -> bytes:
        """Encode the clock as a save's footer stamped `now`, in the 44-byte form if the old footer had that `size`."""
        *registers, day_high = self._registers()
        registers.append(day_high | self.halted << HALT_BIT | self.overflowed << CARRY_BIT)
        return (SHORT_FOOTER if size == SHORT_FOOTER.size else FOOTER).pack(*registers, *registers, int(now))

    def rtc_file(self) -> bytes:
        """Encode the clock for PyBoy's `rtc_file`, such that it loads with the same time on any later day."""
        flags = self.halted, self.overflowed
        return PYBOY_CLOCK.pack(FAR_FUTURE - self.seconds, *flags, *self._registers(), *flags, 0, FAR_FUTURE)

    def _registers(self) -> tuple[int, ...]:
        days = self.seconds // DAY_S
        return self.seconds % 60, self.seconds // 60 % 60, self.seconds // 3600 % 24, days & 0xFF, days >> 8 & 1


def _seconds(second: int, minute: int, hour: int, day_low: int, day_high: int) -> int:
    return second + 60 * minute + 3600 * hour + DAY_S * (day_high << 8 | day_low)
