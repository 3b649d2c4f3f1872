"""Identifies a cartridge dump's release."""

from common.errors import BadInput
from gen2.releases import GAMES, Gen2Release
from gen2.rom.compression import decompress
from hal.frame import Pixels
from pokemon.dump import BANK_BYTES, Dump

_TITLE, _CHECKSUM = 0x134, 0x14E
_ROM_BYTES, _TILE_BYTES = 128 * BANK_BYTES, 16


def _release_named_in(rom: bytes) -> Gen2Release | None:
    return next((release for release in GAMES.values() if rom.startswith(release.title, _TITLE)), None)


def recognises_rom(rom: bytes) -> bool:
    """Return whether the dump's header has the title of English Gold, Silver or Crystal."""
    return _release_named_in(rom) is not None


class Rom(Dump):
    """A cartridge dump of a known release. Any other dump raises BadInput."""

    def __init__(self, data: bytes) -> None:
        record = _release_named_in(data)
        if record is None:
            raise BadInput(f"This dump is not of English {', '.join(GAMES)}.")
        if len(data) != _ROM_BYTES:
            raise BadInput(f"This dump of {record.game} has {len(data)} bytes, not {_ROM_BYTES}. Dump it again.")
        super().__init__(data, record.rom)
        if int.from_bytes(self.read(_CHECKSUM, 2)) not in record.checksums:
            raise BadInput(f"This {record.game} is a hack or a revision that gbrig cannot read.")
        self.record, self.game = record, record.game

    def packed_tiles(self, offset: int) -> Pixels:
        """Unpack and decode the compressed tiles at `offset`."""
        data = decompress(self.data, offset)
        return Dump(data, {}).tiles(0, len(data) // _TILE_BYTES)

    def far(self, offset: int) -> int:
        """Read the bank and address stored at `offset`, and return the file offset that they refer to."""
        return self.pointer(self.byte(offset), offset + 1)
