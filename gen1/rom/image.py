"""Identifies a cartridge dump's release, and reads bytes, pointers and tables from it."""

import zlib
from collections.abc import Iterator

import numpy as np

from common.errors import BadInput
from gen1.releases import GAMES, RELEASES
from gen1.releases.record import Gen1Release, Header
from hal.frame import Pixels

BANK_BYTES = 0x4000
END = 0xFF
SPECIES_INDEXES, SPECIES_COUNT = 190, 151

TITLE, _REGION, _REVISION, _CHECKSUM = slice(0x134, 0x143), 0x14A, 0x14C, slice(0x14E, 0x150)
_ROM_SIZE, _JAPAN = 0x148, 0
_NAMES_CHECKED, _TILESET_HEADER_BYTES = 64, 12
_SUPPORTED = f"The games it knows are {', '.join(sorted(GAMES))}."
_HACK = "This {} is a translation or a hack, which gbrig cannot read. " + _SUPPORTED


class Rom:
    """A cartridge dump of a known release. Any other dump raises BadInput, naming the game."""

    move_count = 165
    item_count = 97  # the last of them are the floors in a lift's menu

    def __init__(self, data: bytes) -> None:
        if len(data) < 2 * BANK_BYTES:
            raise BadInput(f"This file has {len(data)} bytes, too few for a Game Boy ROM. Dump the cartridge again.")
        self.data = data
        title = "".join(chr(code) for code in data[TITLE] if 32 <= code < 127).strip()
        named = f'"{title}" ({"Japanese" if data[_REGION] == _JAPAN else "international"})'
        header = Header(title, data[_REGION] == _JAPAN, data[_REVISION])
        alike = [release for release in RELEASES if release.header == header and release.rom]
        if not alike:
            raise BadInput(f"gbrig cannot read the game {named}. {_SUPPORTED}")
        if len(data) != (size := alike[0].banks * BANK_BYTES):
            if len(data) == 2 * BANK_BYTES << data[_ROM_SIZE]:  # it is whole by its own header
                raise BadInput(_HACK.format(named))
            raise BadInput(f"This dump of {named} has {len(data)} bytes, not {size}. Dump it again.")
        # Translations and hacks keep the header, and move or rewrite the tables.
        record = next(filter(self._has_tables_of, alike), None)
        if record is None:
            raise BadInput(_HACK.format(named))
        self.record, self.map_names, self.tileset_names = record, record.maps, record.tilesets

    def _has_tables_of(self, release: Gen1Release) -> bool:
        """Return whether the Pokédex order and the item names are where this release has them."""
        order = self.read(release.rom["PokedexOrder"], SPECIES_INDEXES)
        names = self.read(release.rom["ItemNames"], _NAMES_CHECKED)
        return set(order) == set(range(SPECIES_COUNT + 1)) and zlib.crc32(names) == release.item_names_crc

    @property
    def game(self) -> str:
        """The name of the game's pack, which its revisions share."""
        return self.record.game

    @property
    def intact(self) -> bool:
        """Whether the dump matches the checksum in its header."""
        stored = self.data[_CHECKSUM]
        return (sum(self.data) - sum(stored)) & 0xFFFF == int.from_bytes(stored, "big")

    def at(self, label: str) -> int:
        """Return the file offset of a label from the game's disassembly."""
        return self.record.rom[label]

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

    def tileset_header(self, number: int) -> int:
        """Return the file offset of a tileset's header."""
        return self.at("Tilesets") + number * _TILESET_HEADER_BYTES
