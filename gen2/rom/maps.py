"""Reads maps from a ROM: their blocks, neighbours, warps and sprites."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

import numpy as np

from gen2.names import map_id
from gen2.rom import scripted
from gen2.rom.image import Rom
from gen2.rom.tilesets import CARPETS, CUT_TREE, WHIRLPOOL, cleared_blocks, read_tileset
from pokemon.dump import END
from pokemon.facts import (
    OUTSIDE,
    Checkpoint,
    Connection,
    Floor,
    GameFacts,
    GameMap,
    MapObject,
    ObjectKind,
    Slide,
    Swap,
    SwapKind,
    Tileset,
    Warp,
)
from pokemon.facts import TimeOfDay as Time
from pokemon.terrain import MARGIN, Terrain
from vision.observation import Direction

_HEADER_BYTES, _ATTRIBUTE_BYTES, _CONNECTION_BYTES = 9, 12, 12
_EVENT_BYTES = (5, 8, 5, 13)  # of a warp, a trigger, a sign and a sprite
_ENVIRONMENTS = {1: "town", 2: "route", 3: "indoor", 4: "cave", 5: "indoor", 6: "gate", 7: "dungeon"}
_SIDES: dict[Direction, int] = {"up": 8, "down": 4, "left": 2, "right": 1}
_TIMES: dict[Time, int] = {"morning": 1, "day": 2, "night": 4}
_FACINGS: dict[int, Direction] = {6: "down", 7: "up", 8: "left", 9: "right"}  # by the kind of movement
_WANDERING = (0x02, 0x04, 0x05, 0x24)
_KINDS_BY_MOVEMENT: dict[int, ObjectKind] = {0x16: "pokemon", 0x17: "pokemon", 0x18: "rock"}
_STILL, _WIDE, _FRUIT_TREE = 0x01, 0x15, 0x5D
_SET_EVENT, _SET_FLAG, _COMMAND_BYTES = 0x33, 0x36, 3  # of the script that begins a new game
_SET_SPRITE = (0x6C, 0x6D)  # in Gold and in Crystal
_FLOOR_LABELS = ("B4F", "B3F", "B2F", "B1F", "1F", "2F", "3F", "4F", "5F", "6F")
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
    hiding = _flags_at_start(rom)
    maps = {number: _read_map(rom, number, hiding) for number in rom.record.maps}
    used = sorted({game_map.tileset for game_map in maps.values()})
    tilesets = {number: read_tileset(rom, number, _blocks_used(rom, maps, number)) for number in used}
    world = GameFacts(rom.game, "en", maps, tilesets)
    return {number: _with_ground_rules(rom, world, maps[number]) for number in maps}, tilesets


def _blocks_used(rom: Rom, maps: dict[int, GameMap], tileset: int) -> int:
    """Count a tileset's blocks from the highest one that its maps use, since the ROM does not store the count."""
    own = [game_map for game_map in maps.values() if game_map.tileset == tileset]
    cleared = [block for label, _ in _CLEARED.values() for _, block in cleared_blocks(rom, label, tileset)]
    swapped = [block for game_map in own for swap in game_map.swaps for block in (swap.open, swap.closed)]
    return 1 + max(cleared + swapped + [max(*game_map.blocks, game_map.border) for game_map in own])


def _flags_at_start(rom: Rom) -> set[int]:
    """Return the event flags that are set in a new game. Its script's commands are all of one length."""
    commands = count(rom.at("InitializeEventsScript"), _COMMAND_BYTES)
    setting = takewhile(lambda at: rom.byte(at) in (_SET_EVENT, _SET_FLAG, *_SET_SPRITE), commands)
    return {rom.word(at + 1) for at in setting if rom.byte(at) == _SET_EVENT}


def _read_map(rom: Rom, number: int, hiding: set[int]) -> GameMap:
    header, name = map_header(rom, number), rom.record.maps[number]
    bank, tileset, environment = rom.read(header, 3)
    attributes = rom.pointer(bank, header + 3)
    border, block_rows, block_columns = rom.read(attributes, 3)
    blocks = rom.read(rom.far(attributes + 3), block_rows * block_columns)
    sides = [side for side, bit in _SIDES.items() if rom.byte(attributes + 11) & bit]
    links = range(attributes + _ATTRIBUTE_BYTES, len(rom.data), _CONNECTION_BYTES)
    warps, triggers, signs, sprites = _events(rom, rom.pointer(rom.byte(attributes + 6), attributes + 9))
    objects = tuple(_object(rom, start, name, hiding) for start in sprites)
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
        triggers=tuple(dict.fromkeys((rom.byte(start + 2), rom.byte(start + 1)) for start in triggers)),
        swaps=tuple(_changed_blocks(rom, name, blocks, block_columns)),
        floors=tuple(_lift_floors(rom, scripted.LIFTS[name])) if name in scripted.LIFTS else (),
        region="kanto" if rom.byte(header + 5) >= _first_kanto_landmark(rom) else "johto",
        slope=name == scripted.SLOPE,
    )


def _first_kanto_landmark(rom: Rom) -> int:
    pallet = next(number for number, name in rom.record.maps.items() if name == "PALLET_TOWN")
    return rom.byte(map_header(rom, pallet) + 5)


def _changed_blocks(rom: Rom, name: str, blocks: bytes, block_columns: int) -> Iterator[Swap]:
    """Yield the swaps that a map's scripts make."""
    changes = scripted.CRYSTAL_CHANGED_BLOCKS if rom.game == "crystal" else scripted.CHANGED_BLOCKS
    for x, y, closed, opened in changes.get(name, ()):
        own = blocks[y // 2 * block_columns + x // 2]
        swap = Swap(x // 2, y // 2, closed or own, opened or own, "story")
        yield replace(swap, kind="boulder", switch=(x, y + 1)) if name == scripted.BRIDGED_MAP else swap


def _lift_floors(rom: Rom, label: str) -> Iterator[Floor]:
    for row in rom.rows(rom.at(label) + 1, 4):
        floor, warp, group, number = rom.read(row, 4)
        yield Floor(_FLOOR_LABELS[floor], map_id(group, number), warp - 1)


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


def _object(rom: Rom, start: int, map_name: str, hiding: set[int]) -> MapObject:
    sprite, y, x, movement, _, first_hour, times, looks, sight = rom.read(start, 9)
    role, flag, sprites = looks & 0x0F, rom.word(start + 11), rom.record.sprites
    things: dict[int, ObjectKind] = {
        sprites.ball: "ball",
        sprites.boulder: "boulder",
        sprites.snorlax: "snorlax",
        _FRUIT_TREE: "fruit_tree",
    }
    plain: ObjectKind = "trainer" if role == _TRAINER else "thing" if movement == _STILL else "person"
    x, y, script = x - _SPRITE_ORIGIN, y - _SPRITE_ORIGIN, rom.near(start + 9)
    weekdays = scripted.WEEKDAYS.get((map_name, x, y), ()) if flag != _NO_FLAG else ()
    return MapObject(
        x=x,
        y=y,
        sprite=sprite,
        kind=things.get(sprite) or _KINDS_BY_MOVEMENT.get(movement, plain),
        wanders=movement in _WANDERING,
        facing=_FACINGS.get(movement),
        toggled=flag != _NO_FLAG or times != END,
        hidden=flag in hiding or bool(weekdays),
        item=rom.byte(script) if role == _ITEM_BALL else None,
        flag=None if flag == _NO_FLAG else flag,
        times=tuple(time for time, bit in _TIMES.items() if times & bit) if first_hour == END != times else (),
        sight=sight if role == _TRAINER else 0,
        weekdays=weekdays,
        fruit=rom.byte(rom.at("FruitTreeItems") + rom.byte(script + 1) - 1) if sprite == _FRUIT_TREE else None,
        wide=movement == _WIDE,
    )


def _with_ground_rules(rom: Rom, world: GameFacts, game_map: GameMap) -> GameMap:
    """Return the map with what depends on its collisions or on other maps added, such as trees and exit mats."""
    ground = Terrain(world, game_map.id, {(swap.block_x, swap.block_y): swap.open for swap in game_map.swaps})
    tileset, columns = ground.tileset, game_map.width // 2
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
    if game_map.name == scripted.SHARED_FLOOR:
        game_map = replace(game_map, floors=tuple(_ways_back(world, game_map)))
    if game_map.name in scripted.CYCLISTS_ONLY:
        game_map = replace(game_map, checkpoints=(Checkpoint(game_map.triggers, item="BICYCLE"),))
    slides = (*_waterfalls(ground), *_boulder_holes(world, game_map))
    return replace(game_map, warps=warps, swaps=game_map.swaps + swaps, slides=slides)


def _ways_back(world: GameFacts, shared: GameMap) -> Iterator[Floor]:
    """Yield each stairway that leads up to the floor that all the Pokémon Centers share."""
    for below in world.maps.values():
        for index, warp in enumerate(below.warps):
            if (warp.to_map, warp.to_warp) == (shared.id, 0):
                yield Floor("", below.id, index)


def _waterfalls(ground: Terrain) -> Iterator[Slide]:
    """Yield each square of falling water as a current to the square below it."""
    for y, x in np.argwhere(ground.squares[MARGIN:-MARGIN, MARGIN:-MARGIN] == ground.tileset.waterfall).tolist():
        yield Slide(x, y, "current", ground.map.id, x, y + 1)


def _boulder_holes(world: GameFacts, game_map: GameMap) -> Iterator[Slide]:
    for hole, fits, lands in scripted.BOULDER_HOLES.get(game_map.name, ()):
        pit = next(warp for warp in game_map.warps if (warp.x, warp.y) == hole)
        below = world.maps[pit.to_map].warps[pit.to_warp]
        yield Slide(*hole, "hole", pit.to_map, below.x, below.y, boulder=lands, fits=fits)
