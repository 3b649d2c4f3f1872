"""Reads tilesets from a ROM: their blocks, and which tiles are ground, water, doors, ledges and so on."""

from gen1.rom.image import Rom
from pokemon.dump import END
from pokemon.facts import Ledge, Tileset
from vision.observation import Direction

FACINGS: tuple[Direction, ...] = ("down", "up", "left", "right")  # the game's order

_BLOCK_BYTES = 16
_PAD, _HOLE = 1, 2
# The game has these in its code, not in tables.
WATER, FLOWER, _SHORES = 0x14, 0x03, (0x32, 0x48)
_STAIRS = 0x15
_HAS_SHORES = ("OVERWORLD", "FOREST", "PLATEAU")  # elsewhere the same ids are furniture
_TREES = {"OVERWORLD": 0x3D, "GYM": 0x50}
_ARROWS = {"FACILITY": (0x20, 0x21, 0x30, 0x31), "GYM": (0x3C, 0x3D, 0x4C, 0x4D)}


def read_tileset(rom: Rom, number: int, block_count: int) -> Tileset:
    name = rom.tileset_names[number]
    header = rom.tileset_header(number)
    blocks = rom.pointer(rom.byte(header), header + 1)
    *counters, grass, animation = rom.read(header + 7, 5)
    doors = [rom.near(row + 1) for row in rom.rows(rom.at("DoorTileIDPointers"), 3) if rom.byte(row) == number]
    drops = _pairs(rom, "WarpPadAndHoleData", number)
    water = (WATER, *_SHORES) if name in _HAS_SHORES else (WATER,)
    has_water = number in rom.until(rom.at("WaterTilesets"))
    return Tileset(
        id=number,
        name=name,
        blocks=tuple(rom.read(blocks + block * _BLOCK_BYTES, _BLOCK_BYTES) for block in range(block_count)),
        walkable=tuple(rom.until(rom.word(header + 5))),
        grass=None if grass == END else grass,
        water=water if has_water else (),
        brinks=_SHORES if has_water and name not in (*_HAS_SHORES, "SHIP_PORT") else (),
        tree=_TREES.get(name),
        counters=tuple(tile for tile in counters if tile != END),
        doors=tuple(tile for start in doors for tile in rom.until(start, 0)),
        warp_tiles=tuple(rom.until(rom.near(rom.at("WarpTileIDPointers") + 2 * number))),
        pads=tuple(tile for tile, kind in drops if kind == _PAD),
        holes=tuple(tile for tile, kind in drops if kind == _HOLE),
        ledges=_ledges(rom) if name == "OVERWORLD" else (),
        land_pairs=_pairs(rom, "TilePairCollisionsLand", number),
        water_pairs=_pairs(rom, "TilePairCollisionsWater", number),
        stairs=_STAIRS if name == "CAVERN" else None,
        animated=(WATER, FLOWER)[:animation] + _ARROWS.get(name, ()),
        outdoors=name in ("OVERWORLD", "PLATEAU"),
        bicycle=number in rom.until(rom.at("BikeRidingTilesets")),
    )


def _pairs(rom: Rom, label: str, tileset: int) -> tuple[tuple[int, int], ...]:
    """Return this tileset's entries in a table whose rows are a tileset id and two values."""
    return tuple((first, second) for owner, first, second in rom.table(label, 3) if owner == tileset)


def _ledges(rom: Rom) -> tuple[Ledge, ...]:
    return tuple(Ledge(FACINGS[facing // 4], start, ledge) for facing, start, ledge, _ in rom.table("LedgeTiles", 4))
