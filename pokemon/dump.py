"""Reads bytes, pointers, tables and tiles from a cartridge dump, in any generation."""

from collections.abc import Iterator, Mapping

import numpy as np

from hal.frame import Pixels
from pokemon.symbols import END_OF_TEXT

BANK_BYTES = 0x4000
END = 0xFF
_CHECKSUM = slice(0x14E, 0x150)


class Dump:
    """A ROM's bytes. `labels` gives the file offset of each table, by its name in the game's disassembly."""

    def __init__(self, data: bytes, labels: Mapping[str, int]) -> None:
        self.data, self._labels = data, labels

    @property
    def intact(self) -> bool:
        """Whether the dump matches the checksum in its header."""
        stored = self.data[_CHECKSUM]
        return (sum(self.data) - sum(stored)) & 0xFFFF == int.from_bytes(stored, "big")

    def at(self, label: str) -> int:
        """Return the file offset of a label from the game's disassembly."""
        return self._labels[label]

    def byte(self, offset: int) -> int:
        return self.data[offset]

    def word(self, offset: int) -> int:
        return int.from_bytes(self.read(offset, 2), "little")

    def read(self, offset: int, count: int) -> bytes:
        return self.data[offset : offset + count]

    def pointer(self, bank: int, offset: int) -> int:
        """Read the address stored at `offset`, and return the file offset that it refers to in `bank`."""
        address = self.word(offset)
        return address if address < BANK_BYTES else bank * BANK_BYTES + address % BANK_BYTES

    def near(self, offset: int) -> int:
        """Read the address stored at `offset`, and return the file offset that it refers to in the same bank."""
        return self.pointer(offset // BANK_BYTES, offset)

    def until(self, offset: int, end: int = END) -> bytes:
        """Return the bytes from `offset` up to the next `end` byte."""
        return self.data[offset : self.data.index(end, offset)]

    def rows(self, offset: int, width: int, end: int = END) -> Iterator[int]:
        """Yield the offset of each row of a table, up to the one that starts with `end`."""
        while self.data[offset] != end:
            yield offset
            offset += width

    def table(self, label: str, width: int) -> list[bytes]:
        """Return the rows of the table at a label."""
        return [self.read(row, width) for row in self.rows(self.at(label), width)]

    def tiles(self, offset: int, count: int, bits_per_pixel: int = 2) -> Pixels:
        """Decode tiles as n × 8 × 8 colour numbers. One-bit tiles are drawn in colours 0 and 3."""
        data = np.frombuffer(self.read(offset, count * 8 * bits_per_pixel), np.uint8)
        planes = np.unpackbits(data).reshape(-1, 8, bits_per_pixel, 8)
        return (planes[:, :, 0] + 2 * planes[:, :, -1]).astype(np.uint8)

    def strings(self, label: str, count: int) -> dict[int, bytes]:
        """Return `count` terminated strings from a label, numbered from 1."""
        return dict(enumerate(self.data[self.at(label) :].split(bytes([END_OF_TEXT]), count)[:count], 1))
