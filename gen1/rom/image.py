"""Identifies a cartridge dump's release, and reads bytes, pointers and tables from it."""

import zlib

from common.errors import BadInput
from gen1.releases import GAMES, RELEASES
from gen1.releases.record import Gen1Release, Header
from pokemon.dump import BANK_BYTES, Dump

SPECIES_INDEXES, SPECIES_COUNT = 190, 151

TITLE, _REGION, _REVISION = slice(0x134, 0x143), 0x14A, 0x14C
_ROM_SIZE, _JAPAN = 0x148, 0
_NAMES_CHECKED, _TILESET_HEADER_BYTES = 64, 12
_SUPPORTED = f"The games it knows are {', '.join(sorted(GAMES))}."
_HACK = "This {} is a translation or a hack, which gbrig cannot read. " + _SUPPORTED


class Rom(Dump):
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
        super().__init__(data, record.rom)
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

    def tileset_header(self, number: int) -> int:
        """Return the file offset of a tileset's header."""
        return self.at("Tilesets") + number * _TILESET_HEADER_BYTES
