"""Reads tilesets from a ROM: their blocks, and what the collision id of each square does."""

from collections.abc import Iterator

from gen2.rom.image import Rom
from pokemon.facts import Ledge, Tileset
from vision.observation import Direction

_HEADER_BYTES, _BLOCK_BYTES, _SQUARES_IN_A_BLOCK = 15, 16, 4
_LAND, _WATER, _PERMISSION_BITS = 0, 1, 0x0F

# Collision ids. The game has their meanings in its code, not in tables.
WALL, CUT_TREE, TALL_GRASS, WHIRLPOOL = 0x07, 0x12, 0x18, 0x24
_LONG_GRASS, _ICE, _WATERFALL = 0x14, 0x23, 0x33
_EDGES: dict[int, Direction] = {0xB0: "right", 0xB1: "left", 0xB2: "up"}
CARPETS: dict[int, Direction] = {0x70: "down", 0x76: "left", 0x78: "up", 0x7E: "right"}
_DOORS = (0x71, 0x79, 0x7A, 0x7B)
_PITS, _WARP_PANEL, _COUNTERS = (0x60, 0x68), 0x7C, (0x90, 0x98)
_WARPS = tuple(collision for collision in range(0x70, 0x80) if collision not in (*CARPETS, *_DOORS))
_HOPS: dict[Direction, tuple[int, ...]] = {
    "right": (0xA0, 0xA4, 0xA6),
    "left": (0xA1, 0xA5, 0xA7),
    "up": (0xA2, 0xA6, 0xA7),
    "down": (0xA3, 0xA4, 0xA5),
}
_OUTDOORS = ("JOHTO", "JOHTO_MODERN", "KANTO", "BATTLE_TOWER_OUTSIDE")


def tileset_header(rom: Rom, number: int) -> int:
    """Return the file offset of a tileset's header."""
    return rom.at("Tilesets") + number * _HEADER_BYTES


def read_tileset(rom: Rom, number: int, block_count: int) -> Tileset:
    header, name = tileset_header(rom, number), rom.record.tilesets[number]
    blocks, table = rom.far(header + 3), rom.far(header + 6)
    collisions = [rom.read(table + block * _SQUARES_IN_A_BLOCK, _SQUARES_IN_A_BLOCK) for block in range(block_count)]
    collisions = [block.replace(bytes([_LONG_GRASS]), bytes([TALL_GRASS])) for block in collisions]  # they act alike
    collisions[0] = bytes([WALL] * _SQUARES_IN_A_BLOCK)  # the game never looks block 0 up
    used = sorted(set(b"".join(collisions)))
    permissions = rom.read(rom.at("CollisionPermissionTable"), 256)
    return Tileset(
        id=number,
        name=name,
        blocks=tuple(rom.read(blocks + block * _BLOCK_BYTES, _BLOCK_BYTES) for block in range(block_count)),
        collisions=tuple(collisions),
        walkable=tuple(each for each in used if permissions[each] & _PERMISSION_BITS == _LAND),
        water=tuple(each for each in used if permissions[each] & _PERMISSION_BITS == _WATER and each != WHIRLPOOL),
        grass=TALL_GRASS,
        tree=CUT_TREE,
        counters=_COUNTERS,
        doors=_DOORS,
        warp_tiles=_WARPS + _PITS,
        pads=(_WARP_PANEL,),
        holes=_PITS,
        ledges=tuple(Ledge(way, hop) for way, hops in _HOPS.items() for hop in hops if hop in used),
        edges=tuple(edge for edge in _EDGES.items() if edge[0] in used),
        ice=_ICE if _ICE in used else None,
        waterfall=_WATERFALL if _WATERFALL in used else None,
        outdoors=name in _OUTDOORS,
    )


def cleared_blocks(rom: Rom, label: str, tileset: int) -> Iterator[tuple[int, int]]:
    """Yield each block that a field move changes, with the block that replaces it. `label` names the move's table."""
    for row in rom.rows(rom.at(label), 3):
        if rom.byte(row) == tileset:
            yield from ((rom.byte(entry), rom.byte(entry + 1)) for entry in rom.rows(rom.near(row + 1), 3))
