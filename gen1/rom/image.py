"""A cartridge dump: which release it is, and where that release keeps its tables."""

from collections.abc import Iterator

from gen1.rom.names import MAP_NAMES, TILESET_NAMES
from hal.errors import BadInput

BANK_BYTES = 0x4000
END = 0xFF
SPECIES_INDEXES, SPECIES_COUNT = 190, 151

_TITLE, _REGION, _REVISION, _CHECKSUM = slice(0x134, 0x143), 0x14A, 0x14C, slice(0x14E, 0x150)
_JAPAN, _ELSEWHERE = 0, 1
# Title, region and revision in the header, to the release and its size in banks.
_RELEASES = {
    ("POKEMON RED", _ELSEWHERE, 0): ("red", 64),
    ("POKEMON BLUE", _ELSEWHERE, 0): ("blue", 64),
    ("POKEMON RED", _JAPAN, 0): ("red-jp", 32),
    ("POKEMON RED", _JAPAN, 1): ("red-jp-11", 32),
    ("POKEMON GREEN", _JAPAN, 0): ("green-jp", 32),
}
_SUPPORTED = (
    "The games it knows are English Pokémon Red and Blue, Japanese Red and Green 1.0, and the practice cartridge."
)

# File offsets, under the labels of pret's disassembly, for each of these releases.
_COLUMNS = {"red": 0, "blue": 1, "red-jp": 2, "green-jp": 2, "red-jp-11": 3}
_OFFSETS = {
    "MapHeaderPointers": (0x001AE, 0x001AE, 0x01BCB, 0x01BB9),
    "MapHeaderBanks": (0x0C23D, 0x0C23D, 0x0C883, 0x0C883),
    "Tilesets": (0x0C7BE, 0x0C7BE, 0x0CDF7, 0x0CDF7),
    "DoorTileIDPointers": (0x1A62C, 0x1A62C, 0x1BEE4, 0x1BEE4),
    "WarpTileIDPointers": (0x0C4CC, 0x0C4CC, 0x0CB12, 0x0CB12),
    "LedgeTiles": (0x1A6CF, 0x1A6CF, 0x1BF87, 0x1BF87),
    "TilePairCollisionsLand": (0x00C7E, 0x00C7E, 0x0268F, 0x0267D),
    "TilePairCollisionsWater": (0x00CA0, 0x00CA0, 0x026B1, 0x0269F),
    "WaterTilesets": (0x0E8E0, 0x0E8E0, 0x0EBEB, 0x0EBEB),
    "WarpPadAndHoleData": (0x707A9, 0x707A9, 0x70CFA, 0x70CFA),
    "WarpTileListPointers": (0x0C477, 0x0C477, 0x0CABD, 0x0CABD),
    "CutTreeBlockSwaps": (0x0F100, 0x0F100, 0x0F432, 0x0F432),
    "BikeRidingTilesets": (0x009E2, 0x009E2, 0x023F9, 0x023E7),
    "ToggleableObjectStates": (0x0CAEA, 0x0CAEA, 0x0C27A, 0x0C27A),
    "BaseStats": (0x383DE, 0x383DE, 0x38000, 0x38000),
    "MewBaseStats": (0x0425B, 0x0425B, 0x04200, 0x04200),
    "MonsterNames": (0x1C21E, 0x1C21E, 0x39068, 0x39068),
    "PokedexOrder": (0x41024, 0x41024, 0x4279A, 0x4279A),
    "EvosMovesPointerTable": (0x3B05C, 0x3B05C, 0x3B427, 0x3B427),
    "Moves": (0x38000, 0x38000, 0x39658, 0x39658),
    "MoveNames": (0xB0000, 0xB0000, 0x10000, 0x10000),
    "ItemNames": (0x0472B, 0x0472B, 0x0433F, 0x0433F),
    "ItemPrices": (0x04608, 0x04608, 0x0421C, 0x0421C),
    "KeyItemFlags": (0x0E799, 0x0E799, 0x0EAA4, 0x0EAA4),
    "TechnicalMachines": (0x13773, 0x13773, 0x12276, 0x12276),
    "TechnicalMachinePrices": (0x7BFA7, 0x7BFA7, 0x7BFD3, 0x7BFD3),
    "TypeEffects": (0x3E474, 0x3E474, 0x3E756, 0x3E75D),
    "TypeNames": (0x27DAE, 0x27DAE, 0x27E3A, 0x27E14),
    "RocketHideout2ArrowTilePlayerMovement": (0x44E6D, 0x44E6D, 0x45646, 0x45646),
    "RocketHideout3ArrowTilePlayerMovement": (0x4526B, 0x4526B, 0x45A8C, 0x45A8C),
    "ViridianGymArrowTilePlayerMovement": (0x74916, 0x74917, 0x74144, 0x74144),
    "RocketHideoutElevatorFloors": (0x45754, 0x45754, 0x4619E, 0x4619E),
    "CeladonMartElevatorFloors": (0x48643, 0x48643, 0x48B87, 0x48B87),
    "SilphCoElevatorFloors": (0x45804, 0x45804, 0x4625A, 0x4625A),
}


class Rom:
    """Raises BadInput, naming the game, unless the dump is of a known release."""

    map_names = MAP_NAMES
    tileset_names = TILESET_NAMES
    move_count = 165
    item_count = 97  # the last of them are the floors in a lift's menu

    def __init__(self, data: bytes) -> None:
        if len(data) < 2 * BANK_BYTES:
            raise BadInput(f"This file has {len(data)} bytes, too few for a Game Boy ROM. Dump the cartridge again.")
        self.data = data
        title = "".join(chr(code) for code in data[_TITLE] if 32 <= code < 127).strip()
        named = f'"{title}" ({"Japanese" if data[_REGION] == _JAPAN else "international"})'
        known = _RELEASES.get((title, data[_REGION], data[_REVISION]))
        if known is None:
            raise BadInput(f"gbrig cannot read the game {named}. {_SUPPORTED}")
        self.release, banks = known
        self._column = _COLUMNS[self.release]
        if len(data) != banks * BANK_BYTES:
            raise BadInput(f"This dump of {named} has {len(data)} bytes, not {banks * BANK_BYTES}. Dump it again.")
        # Translations and hacks keep the header and move the tables.
        if set(self.read(self.at("PokedexOrder"), SPECIES_INDEXES)) != set(range(SPECIES_COUNT + 1)):
            raise BadInput(f"This {named} is a translation or a hack, which gbrig cannot read. {_SUPPORTED}")

    @property
    def game(self) -> str:
        """The pack's name, which revisions share."""
        return self.release.removesuffix("-11")

    @property
    def intact(self) -> bool:
        stored = self.data[_CHECKSUM]
        return (sum(self.data) - sum(stored)) & 0xFFFF == int.from_bytes(stored, "big")

    def at(self, label: str) -> int:
        return _OFFSETS[label][self._column]

    def byte(self, offset: int) -> int:
        return self.data[offset]

    def word(self, offset: int) -> int:
        return int.from_bytes(self.read(offset, 2), "little")

    def read(self, offset: int, count: int) -> bytes:
        return self.data[offset : offset + count]

    def pointer(self, bank: int, offset: int) -> int:
        """The file offset that the address stored at `offset` means while `bank` is switched in."""
        address = self.word(offset)
        return address if address < BANK_BYTES else bank * BANK_BYTES + address % BANK_BYTES

    def near(self, offset: int) -> int:
        """Follow a pointer into its own bank."""
        return self.pointer(offset // BANK_BYTES, offset)

    def until(self, offset: int, end: int = END) -> bytes:
        return self.data[offset : self.data.index(end, offset)]

    def rows(self, offset: int, width: int, end: int = END) -> Iterator[int]:
        """The offset of each row of a table, up to the one that starts with `end`."""
        while self.data[offset] != end:
            yield offset
            offset += width
