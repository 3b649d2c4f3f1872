"""Reads maps from a ROM: their blocks, neighbours, warps and sprites."""

from collections.abc import Iterator
from dataclasses import replace

from gen2.names import map_id
from gen2.rom.image import Rom
from gen2.rom.tilesets import CARPETS, CUT_TREE, WHIRLPOOL, cleared_blocks, read_tileset
from pokemon.dump import END
from pokemon.facts import OUTSIDE, Connection, GameFacts, GameMap, MapObject, ObjectKind, Swap, SwapKind, Tileset, Warp
from pokemon.facts import TimeOfDay as Time
from pokemon.terrain import Terrain
from vision.observation import Direction

_HEADER_BYTES, _ATTRIBUTE_BYTES, _CONNECTION_BYTES = 9, 12, 12
_EVENT_BYTES = (5, 8, 5, 13)  # of a warp, a trigger, a sign and a sprite
_ENVIRONMENTS = {1: "town", 2: "route", 3: "indoor", 4: "cave", 5: "indoor", 6: "gate", 7: "dungeon"}
_SIDES: dict[Direction, int] = {"up": 8, "down": 4, "left": 2, "right": 1}
_TIMES: dict[Time, int] = {"morning": 1, "day": 2, "night": 4}
_FACINGS: dict[int, Direction] = {6: "down", 7: "up", 8: "left", 9: "right"}  # by the kind of movement
_WANDERING = (0x02, 0x04, 0x05, 0x24)
_KINDS_BY_MOVEMENT: dict[int, ObjectKind] = {0x16: "pokemon", 0x17: "pokemon", 0x18: "rock", 0x19: "boulder"}
_STILL, _FRUIT_TREE = 0x01, 0x5D
_ITEM_BALL, _TRAINER = 1, 2
_HIDDEN_ITEM, _DARK, _NO_FLAG, _SPRITE_ORIGIN = 7, 4, 0xFFFF, 4
_CLEARED: dict[SwapKind, tuple[str, int]] = {
    "tree": ("CutTreeBlockPointers", CUT_TREE),
    "whirlpool": ("WhirlpoolBlockPointers", WHIRLPOOL),
}


def map_header(rom: Rom, number: int) -> int:
    """Return the file offset of the header of the map with this id."""
    group, place = divmod(number, 256)
    return rom.near(rom.at("MapGroupPointers") + 2 * (group - 1)) + (place - 1) * _HEADER_BYTES


def read_world(rom: Rom) -> tuple[dict[int, GameMap], dict[int, Tileset]]:
    """Return all the maps and all the tilesets that they use, each by id."""
    maps = {number: _read_map(rom, number) for number in rom.record.maps}
    used = sorted({game_map.tileset for game_map in maps.values()})
    tilesets = {number: read_tileset(rom, number, _blocks_used(rom, maps, number)) for number in used}
    world = GameFacts(rom.game, "en", maps, tilesets)
    return {number: _with_ground_rules(rom, Terrain(world, number)) for number in maps}, tilesets


def _blocks_used(rom: Rom, maps: dict[int, GameMap], tileset: int) -> int:
    """Count a tileset's blocks from the highest one that its maps use, since the ROM does not store the count."""
    own = [game_map for game_map in maps.values() if game_map.tileset == tileset]
    cleared = [block for label, _ in _CLEARED.values() for _, block in cleared_blocks(rom, label, tileset)]
    swapped = [block for game_map in own for swap in game_map.swaps for block in (swap.open, swap.closed)]
    return 1 + max(cleared + swapped + [max(*game_map.blocks, game_map.border) for game_map in own])


def _read_map(rom: Rom, number: int) -> GameMap:
    header, name = map_header(rom, number), rom.record.maps[number]
    bank, tileset, environment = rom.read(header, 3)
    attributes = rom.pointer(bank, header + 3)
    border, block_rows, block_columns = rom.read(attributes, 3)
    blocks = rom.read(rom.far(attributes + 3), block_rows * block_columns)
    sides = [side for side, bit in _SIDES.items() if rom.byte(attributes + 11) & bit]
    links = range(attributes + _ATTRIBUTE_BYTES, len(rom.data), _CONNECTION_BYTES)
    warps, _, signs, sprites = _events(rom, rom.pointer(rom.byte(attributes + 6), attributes + 9))
    objects = tuple(_object(rom, start) for start in sprites)
    hidden = [start for start in signs if rom.byte(start + 2) == _HIDDEN_ITEM]
    heals = "POKECENTER" in name and not name.endswith("2F_BETA")
    return GameMap(
        id=number,
        name=name,
        tileset=tileset,
        width=2 * block_columns,
        height=2 * block_rows,
        blocks=blocks,
        border=border,
        connections=tuple(_connection(rom, side, start) for side, start in zip(sides, links, strict=False)),
        warps=tuple(_warp(*rom.read(start, 5)) for start in warps),
        signs=tuple((rom.byte(start + 1), rom.byte(start)) for start in signs if start not in hidden),
        hidden_items=tuple((rom.byte(at + 1), rom.byte(at), rom.byte(rom.near(at + 3) + 2)) for at in hidden),
        objects=objects,
        nurse=next(((each.x, each.y) for each in objects if heals and each.sprite == rom.record.sprites.nurse), None),
        dark=rom.byte(header + 7) & 0x0F == _DARK,
        environment=_ENVIRONMENTS[environment],
    )


def _events(rom: Rom, start: int) -> Iterator[range]:
    """Yield the file offsets of a map's warps, triggers, signs and sprites, as four ranges."""
    cursor = start + 2
    for width in _EVENT_BYTES:
        rows = range(cursor + 1, cursor + 1 + rom.byte(cursor) * width, width)
        cursor = rows.stop
        yield rows


def _connection(rom: Rom, side: Direction, start: int) -> Connection:
    shift = rom.read(start + (9 if side in ("up", "down") else 8), 1)  # added to x or y on crossing
    return Connection(side, map_id(*rom.read(start, 2)), -int.from_bytes(shift, signed=True))


def _warp(y: int, x: int, to_warp: int, group: int, number: int) -> Warp:
    """Make a warp from its stored bytes. One numbered -1 leads back to wherever the player came from."""
    return Warp(x, y, OUTSIDE, 0) if to_warp == END else Warp(x, y, map_id(group, number), to_warp - 1)


def _object(rom: Rom, start: int) -> MapObject:
    sprite, y, x, movement, _, first_hour, times, looks, sight = rom.read(start, 9)
    role, flag, sprites = looks & 0x0F, rom.word(start + 11), rom.record.sprites
    things: dict[int, ObjectKind] = {
        sprites.ball: "ball",
        sprites.snorlax: "snorlax",
        _FRUIT_TREE: "fruit_tree",
    }
    plain: ObjectKind = "trainer" if role == _TRAINER else "thing" if movement == _STILL else "person"
    return MapObject(
        x=x - _SPRITE_ORIGIN,
        y=y - _SPRITE_ORIGIN,
        sprite=sprite,
        kind=things.get(sprite) or _KINDS_BY_MOVEMENT.get(movement, plain),
        wanders=movement in _WANDERING,
        facing=_FACINGS.get(movement),
        toggled=flag != _NO_FLAG or times != END,
        item=rom.byte(rom.near(start + 9)) if role == _ITEM_BALL else None,
        flag=None if flag == _NO_FLAG else flag,
        times=tuple(time for time, bit in _TIMES.items() if times & bit) if first_hour == END != times else (),
        sight=sight if role == _TRAINER else 0,
    )


def _with_ground_rules(rom: Rom, ground: Terrain) -> GameMap:
    """Return the map with what depends on its collisions added: trees, whirlpools, and the way off each exit mat."""
    game_map, tileset = ground.map, ground.tileset
    columns = game_map.width // 2
    swaps = tuple(
        Swap(place % columns, place // columns, block, cleared, kind)
        for kind, (label, collision) in _CLEARED.items()
        for block, cleared in cleared_blocks(rom, label, tileset.id)
        for place, found in enumerate(game_map.blocks)
        if found == block and collision in tileset.collisions[block]
    )
    warps = tuple(
        replace(warp, push=(way,)) if (way := CARPETS.get(ground.tile(warp.x, warp.y))) else warp
        for warp in game_map.warps
    )
    return replace(game_map, warps=warps, swaps=game_map.swaps + swaps)
