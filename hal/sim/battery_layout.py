"""How a battery file holds a cartridge's RAM: packed or plain, with any padding and footer."""

import time

from hal.cartridge import FOOTER_BYTES, PACKED_MBC2_BYTES, Cartridge
from hal.sim.cartridge_clock import CartridgeClock


class BatteryLayout:
    """Splits a battery file into RAM, padding and footer, and writes later saves in the same layout.

    `found` is the file's contents, or None if there is no file yet.
    """

    def __init__(self, found: bytes | None, cartridge: Cartridge) -> None:
        found, size = found or b"", cartridge.battery_bytes
        self._packed = cartridge.is_mbc2 and 0 < len(found) < size
        if self._packed:  # mGBA keeps two of the chip's four-bit cells in each byte, the first in the low half
            size = PACKED_MBC2_BYTES
        body, rest = found[:size], found[size:]
        self.ram = bytes(byte >> shift | 0xF0 for byte in body for shift in (0, 4)) if self._packed else body
        footer_bytes = len(rest) % 256 if len(rest) % 256 in FOOTER_BYTES else 0
        self._padding, self._footer = rest[: len(rest) - footer_bytes], rest[len(rest) - footer_bytes :]

    def clock(self, *, real_time: bool) -> CartridgeClock | None:
        """Return the clock in the footer, if any. With `real_time`, the time since it was written is added."""
        return CartridgeClock.from_footer(self._footer, time.time() if real_time else None)

    def file_for(self, ram: bytes, clock: CartridgeClock | None) -> bytes:
        """Return the file's contents for this RAM and clock."""
        if self._packed:
            ram = bytes(low & 0xF | (high & 0xF) << 4 for low, high in zip(ram[::2], ram[1::2], strict=True))
        return ram + self._padding + (clock.footer(time.time(), len(self._footer)) if clock else self._footer)
