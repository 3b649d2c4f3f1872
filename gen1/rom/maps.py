"""Reads maps from a ROM: their blocks, neighbours, warps and sprites."""

from collections.abc import Iterator
from dataclasses import replace

from gen1.rom import scripted
from gen1.rom.image import Rom
from gen1.rom.tables import item_names
from gen1.rom.tilesets import FACINGS, read_tileset
from pokemon.facts import Connection, Floor, GameFacts, GameMap, MapObject, ObjectKind, Slide, Swap, Tileset, Warp
from pokemon.release import Sprites
from pokemon.terrain import Terrain
from vision.observation import STEPS, Direction

_SIDES: dict[Direction, int] = {"up": 8, "down": 4, "left": 2, "right": 1}
_PAD_BITS: dict[int, Direction] = {0x10: "right", 0x20: "left", 0x40: "up", 0x80: "down"}
_CONNECTION_BYTES = 11
_SPRITE_ORIGIN = 4
_TRAINER_FLAG, _ITEM_FLAG = 0x40, 0x80
_FIRST_TRAINER_CLASS = 200  # below it, the opponent is a lone Pokémon
_WANDERS, _FIRST_FACING, _HIDDEN = 0xFE, 0xD0, 0x11


def read_world(rom: Rom, language: str) -> tuple[dict[int, GameMap], dict[int, Tileset]]:
    """Return all the maps and all the tilesets, each by id."""
    maps = {map_id: _read_map(rom, map_id, language) for map_id in rom.map_names}
    tilesets = {
        number: read_tileset(rom, number, _blocks_used(maps, number)) for number in range(len(rom.tileset_names))
    }
    world = GameFacts(rom.game, language, maps, tilesets)
    return {map_id: _with_ground_rules(rom, Terrain(world, map_id)) for map_id in maps}, tilesets


def _blocks_used(maps: dict[int, GameMap], tileset: int) -> int:
    """Count a tileset's blocks from the highest one that its maps use, since the ROM does not store the count."""
    own = [game_map for game_map in maps.values() if game_map.tileset == tileset]
    swapped = [block for game_map in own for swap in game_map.swaps for block in (swap.open, swap.closed)]
    return 1 + max(swapped + [max(*game_map.blocks, game_map.border) for game_map in own])


def _read_map(rom: Rom, map_id: int, language: str) -> GameMap:
    name = rom.map_names[map_id]
    header = rom.pointer(rom.byte(rom.at("MapHeaderBanks") + map_id), rom.at("MapHeaderPointers") + 2 * map_id)
    tileset, block_rows, block_columns = rom.read(header, 3)
    blocks = bytearray(rom.read(rom.near(header + 3), block_rows * block_columns))
    for swap in scripted.SWAPS.get(name, ()):
        place = swap.block_y * block_columns + swap.block_x
        if blocks[place] != swap.open:  # one room holds a third block, which its script always replaces
            blocks[place] = swap.closed
    sides = [side for side, bit in _SIDES.items() if rom.byte(header + 9) & bit]
    links = header + 10
    events = iter(rom.data[rom.near(links + len(sides) * _CONNECTION_BYTES) :])

    def rows(width: int) -> list[list[int]]:
        return [[next(events) for _ in range(width)] for _ in range(next(events))]

    border = next(events)
    warps = tuple(Warp(x, y, to_map, to_warp) for y, x, to_warp, to_map in rows(4))
    signs = tuple((x, y) for y, x, _ in rows(3))
    hidden, sprites = _toggles(rom, map_id), rom.record.sprites
    objects = tuple(_object(events, hidden.get(number + 1), sprites) for number in range(next(events)))
    fallen = {slide.boulder for slides in scripted.SLIDES.values() for slide in slides if slide.to_map == map_id}
    objects = tuple(replace(thing, hidden=True) if (thing.x, thing.y) in fallen else thing for thing in objects)
    barriers = tuple(
        Swap(x, y, blocks[y * block_columns + x], opened, "boulder", switch)
        for x, y, opened, switch in scripted.BARRIERS.get(name, ())
    )
    heals = name.endswith(("POKECENTER", "PLATEAU_LOBBY"))
    return GameMap(
        id=map_id,
        name=name,
        tileset=tileset,
        width=2 * block_columns,
        height=2 * block_rows,
        blocks=bytes(blocks),
        border=border,
        connections=tuple(_connection(rom, side, links + n * _CONNECTION_BYTES) for n, side in enumerate(sides)),
        warps=warps,
        signs=signs,
        objects=objects,
        swaps=scripted.SWAPS.get(name, ()) + barriers,
        slides=scripted.SLIDES.get(name, ()) + tuple(_spinners(rom, map_id)),
        checkpoints=scripted.CHECKPOINTS.get(name, ()),
        statues=scripted.STATUES.get(name, ()),
        floors=_floors(rom, name, language),
        nurse=next(((thing.x, thing.y) for thing in objects if heals and thing.sprite == sprites.nurse), None),
        dark=name in scripted.DARK,
        slope=name in scripted.SLOPES,
    )


def _connection(rom: Rom, side: Direction, start: int) -> Connection:
    shift = rom.read(start + (8 if side in ("up", "down") else 7), 1)  # added to x or y on crossing
    return Connection(side, rom.byte(start), -int.from_bytes(shift, signed=True))


def _toggles(rom: Rom, map_id: int) -> dict[int, bool]:
    """Return, for each sprite that the story shows or hides, whether it starts hidden. Sprites are numbered from 1."""
    rows = rom.table("ToggleableObjectStates", 3)
    return {number: state == _HIDDEN for owner, number, state in rows if owner == map_id}


def _object(events: Iterator[int], hidden: bool | None, sprites: Sprites) -> MapObject:
    """Read the next person or object from a map's event data."""
    sprite, y, x, movement, heading, flags = (next(events) for _ in range(6))
    things: dict[int, ObjectKind] = {sprites.ball: "ball", sprites.boulder: "boulder", sprites.snorlax: "snorlax"}
    kind = things.get(sprite, "thing" if sprite >= sprites.first_still else "person")
    item = None
    if flags & _TRAINER_FLAG:
        opponent, _ = next(events), next(events)
        if kind == "person":
            kind = "trainer" if opponent >= _FIRST_TRAINER_CLASS else "pokemon"
    elif flags & _ITEM_FLAG:
        item = next(events) or None
    return MapObject(
        x=x - _SPRITE_ORIGIN,
        y=y - _SPRITE_ORIGIN,
        sprite=sprite,
        kind=kind,
        wanders=movement == _WANDERS,
        facing=dict(enumerate(FACINGS, _FIRST_FACING)).get(heading),
        toggled=hidden is not None,
        hidden=bool(hidden),
        item=item,
    )


def _spinners(rom: Rom, map_id: int) -> Iterator[Slide]:
    """Yield each arrow tile of a map, with the square to which it carries the player."""
    table = scripted.SPINNER_TABLES.get(rom.map_names[map_id])
    for row in rom.rows(rom.at(table), 4) if table else ():
        y, x = to_y, to_x = rom.read(row, 2)
        for run in rom.rows(rom.near(row + 2), 2):
            (dx, dy), count = STEPS[_PAD_BITS[rom.byte(run)]], rom.byte(run + 1)
            to_x, to_y = to_x + dx * count, to_y + dy * count
        yield Slide(x, y, "spinner", map_id, to_x, to_y)


def _floors(rom: Rom, name: str, language: str) -> tuple[Floor, ...]:
    """Return the floors that a lift serves, or nothing if this map is not a lift."""
    if name not in scripted.LIFT_TABLES:
        return ()
    start = rom.at(scripted.LIFT_TABLES[name])
    entries, labels = rom.until(start + 1), item_names(rom, language)
    targets = rom.read(start + len(entries) + 2, 2 * len(entries))
    return tuple(Floor(labels[entry], targets[2 * n + 1], targets[2 * n]) for n, entry in enumerate(entries))


def _with_ground_rules(rom: Rom, ground: Terrain) -> GameMap:
    """Return the map with what depends on its tiles added: trees that can be cut, and the directions that trigger each
    warp.
    """
    game_map, tileset = ground.map, ground.tileset
    cut = {row[0]: row[1] for row in rom.table("CutTreeBlockSwaps", 2)}
    columns = game_map.width // 2
    trees = tuple(
        Swap(place % columns, place // columns, block, cut[block], "tree")
        for place, block in enumerate(game_map.blocks)
        if block in cut and tileset.tree is not None and tileset.tree in tileset.blocks[block]
    )
    warps = tuple(
        replace(warp, push=tuple(side for side in FACINGS if _warps_when_facing(rom, ground, warp, side)))
        for warp in game_map.warps
    )
    return replace(game_map, warps=warps, swaps=game_map.swaps + trees)


def _warps_when_facing(rom: Rom, ground: Terrain, warp: Warp, side: Direction) -> bool:
    """Return whether pressing towards `side`, while standing on the warp, triggers it."""
    name = ground.map.name
    x, y = warp.x + STEPS[side][0], warp.y + STEPS[side][1]
    if name in scripted.OWN_CARPETS:
        return ground.tile(x, y) == scripted.OWN_CARPETS[name]
    by_tileset = ground.tileset.name in scripted.CARPET_TILESETS and name not in scripted.MAPS_WITHOUT_CARPETS
    if by_tileset or name in scripted.CARPET_MAPS:
        return ground.tile(x, y) in rom.until(rom.near(rom.at("WarpTileListPointers") + 2 * FACINGS.index(side)))
    return not ground.contains(x, y)
