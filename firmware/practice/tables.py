"""Lays out world.toml and art/ as assembler data, in the formats of Pokémon Red's own tables.

The same formats let gbrig read both games with the same code. src/data.h describes them to the game.
"""

import string
from collections.abc import Iterable
from typing import Any

import art

Table = dict[str, Any]  # a table of world.toml

BANK = 1  # the ROM is 32 KB, so this bank is always mapped
END_OF_TEXT, END_OF_LIST = 0x50, 0xFF
CODES = {
    character: code
    for first, run in {
        0x79: "┌─┐│└┘ " + string.ascii_uppercase + "():",
        0xA0: string.ascii_lowercase,
        0xE0: "'",
        0xE3: "-",
        0xE6: "?!.",
        0xEC: "▷▶▼",
        0xF0: "¥×",
        0xF3: "/,",
        0xF6: string.digits,
    }.items()
    for code, character in enumerate(run, first)
}
PANEL_CODES = CODES | {f"bar{pixels}": 0x63 + pixels for pixels in range(9)}
PANEL_CODES |= {"bar_open": 0x62, "bar_end": 0x6C, "end_post": 0x6D, "level": 0x6E, "tip_l": 0x6F, "hp": 0x71}
PANEL_CODES |= {"numero": 0x72, "upright": 0x73, "bend_l": 0x74, "rule": 0x76, "bend_r": 0x77, "tip_r": 0x78}
SPRITES = {"player": 1, "child": 2, "gran": 3, "keeper": 4, "parcel": 0x3D}
TILES_PER_SET = 0x60
STAYS, WANDERS = 0xFF, 0xFE
FACINGS = {"down": 0xD0, "up": 0xD1, "left": 0xD2, "right": 0xD3}
CONNECTION_BITS = {"north": 8, "south": 4}
WILD_SLOTS, SPECIES_INDEXES, TYPE_NUMBERS = 10, 190, 27


class Assembly:
    """Builds assembler source. In its data, a number is a byte and a string is the address of that label."""

    def __init__(self) -> None:
        self.lines = [".area _CODE"]

    def add(self, label: str, data: Iterable[int | str]) -> str:
        self.lines.append(f"_{label}::")
        self.lines += [f".dw _{value}" if isinstance(value, str) else f".db {value}" for value in data]
        return label


def encode(name: str) -> list[int]:
    """Encode a name in the game's character set, with its terminator."""
    return [*(CODES[character] for character in name), END_OF_TEXT]


class Tileset:
    """Builds a tileset for the practice cartridge, numbering each distinct tile and block as the maps use it."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.tiles: list[art.Picture] = []
        self.blocks: list[tuple[int, ...]] = []
        self.squares = {name: self._cut(picture) for name, picture in art.read_sheet(table["name"]).items()}
        solid = set(self.squares) - set(table["walkable"])
        if clash := [name for name in solid if self.foot(name) in map(self.foot, table["walkable"])]:
            raise ValueError(f"{clash} would be walkable: redraw the lower left tile, which decides that")

    def _cut(self, picture: art.Picture) -> list[int]:
        corners = art.tiles(picture) if len(picture) == 16 else [picture] * 4
        return [number(self.tiles, tile) for tile in corners]

    def foot(self, square: str) -> int:
        """Return the number of a map square's lower left tile, which decides what kind of ground it is."""
        return self.squares[square][2]

    def feet(self, kind: str) -> list[int]:
        """Return the lower left tiles of all the squares listed under `kind`, such as "walkable"."""
        return sorted({self.foot(square) for square in self.table[kind]})

    def block(self, upper: str, lower: str) -> int:
        """Return the number of the block of 2×2 squares whose rows have these layout letters."""
        squares = [[self.squares[self.table["squares"][letter]] for letter in pair] for pair in (upper, lower)]
        tiles = (squares[y // 2][x // 2][y % 2 * 2 + x % 2] for y in range(4) for x in range(4))
        return number(self.blocks, tuple(tiles))


def number(known: list[Any], thing: object) -> int:
    """Return the index of `thing` in `known`, appending it if it is new."""
    if thing not in known:
        known.append(thing)
    return known.index(thing)


def add_maps(out: Assembly, maps: list[Table], tilesets: dict[str, Tileset]) -> None:
    ids = {table["name"]: place for place, table in enumerate(maps)}
    for table in maps:
        name, tileset, rows = table["name"], tilesets[table["tileset"]], table["layout"].split()
        blocks = [
            tileset.block(rows[y][x : x + 2], rows[y + 1][x : x + 2])
            for y in range(0, len(rows), 2)
            for x in range(0, len(rows[0]), 2)
        ]
        header: list[int | str] = [list(tilesets).index(table["tileset"]), len(rows) // 2, len(rows[0]) // 2]
        header.append(out.add(f"{name}_blocks", blocks))
        scripts = [thing["script"] for thing in table.get("people", []) + table.get("signs", [])]
        header += [out.add(f"{name}_scripts", scripts), 0, 0]
        header.append(sum(bit for side, bit in CONNECTION_BITS.items() if side in table))
        for side in CONNECTION_BITS:
            if side in table:
                header += connection(side, ids[table[side]], maps[ids[table[side]]])
        border = tileset.block(*[table["border"] * 2] * 2)
        header.append(out.add(f"{name}_objects", [border, *objects(table, ids)]))
        out.add(f"{name}_header", header)
        wild = table.get("wild", {"rate": 0})
        slots = (wild.get("creatures", []) * WILD_SLOTS)[:WILD_SLOTS]
        out.add(f"{name}_wild", [wild["rate"], *(value for slot in slots for value in slot), 0])
    out.add("map_headers", [f"{name}_header" for name in ids])
    out.add("map_banks", [BANK] * len(ids))
    out.add("map_names", [code for name in ids for code in encode(name.replace("_", " "))])
    out.add("wild_tables", [f"{name}_wild" for name in ids])


def connection(side: str, map_id: int, other: Table) -> list[int | str]:
    """Return a map header's record for the neighbouring map on `side`.

    Connected maps are equally wide and line up. The zeros are Red's addresses for drawing, which go unused.
    """
    rows = other["layout"].split()
    width = len(rows[0]) // 2
    arrival_y = len(rows) - 1 if side == "north" else 0
    return [map_id, f"{other['name']}_blocks", 0, 0, width, width, arrival_y, 0, 0, 0]


def objects(table: Table, ids: dict[str, int]) -> list[int]:
    """Return a map's warps, signs and people as bytes."""
    warps, signs, people = (table.get(kind, []) for kind in ("warps", "signs", "people"))
    data = [len(warps)]
    for warp in warps:
        data += [*reversed(warp["at"]), warp["warp"], ids[warp["to"]]]
    data.append(len(signs))
    for script, sign in enumerate(signs, len(people) + 1):
        data += [*reversed(sign["at"]), script]
    data.append(len(people))
    for script, person in enumerate(people, 1):
        x, y = person["at"]
        habit = [WANDERS, 0] if person.get("wanders") else [STAYS, FACINGS.get(person.get("facing"), STAYS)]
        data += [SPRITES[person["sprite"]], y + 4, x + 4, *habit, script]
    return data


def add_tilesets(out: Assembly, tilesets: dict[str, Tileset]) -> None:
    headers: list[int | str] = []
    doors: list[int | str] = []
    for place, (name, tileset) in enumerate(tilesets.items()):
        padding = [art.BLANK] * (TILES_PER_SET - len(tileset.tiles))
        headers += [BANK, out.add(f"{name}_blocks", [tile for block in tileset.blocks for tile in block])]
        headers.append(out.add(f"{name}_art", art.two_bits(*tileset.tiles, *padding)))
        headers.append(out.add(f"{name}_walkable", [*tileset.feet("walkable"), END_OF_LIST]))
        no_counters, no_animation = [END_OF_LIST] * 3, 0
        headers += [*no_counters, tileset.foot("grass") if "grass" in tileset.squares else END_OF_LIST, no_animation]
        out.add(f"{name}_warps", [*tileset.feet("warps"), END_OF_LIST])
        doors += [place, out.add(f"{name}_doors", [*tileset.feet("doors"), 0])]
    out.add("tilesets", headers)
    out.add("warp_tiles", [f"{name}_warps" for name in tilesets])
    out.add("carpet_tiles", ["empty_list"] * len(FACINGS))
    out.add("door_tiles", [*doors, END_OF_LIST])
    outdoors, facing_down, pad_down = tilesets["outdoors"], 0, 0x80
    jumps = [(facing_down, outdoors.foot(ground), outdoors.foot("ledge"), pad_down) for ground in ("lawn", "path")]
    out.add("ledges", [*(value for jump in jumps for value in jump), END_OF_LIST])


def add_creatures(out: Assembly, world: Table) -> None:
    types, moves, drawings = world["types"], list(world["moves"]), art.read_sheet("creatures")
    stats: list[int | str] = []
    for dex, (name, creature) in enumerate(world["creatures"].items(), 1):
        portrait = out.add(f"{name}_art", art.two_bits(art.scaled(drawings[name], 3, 3)))
        known = [moves.index(move) + 1 for move in creature["moves"]]
        catch_rate, experience, six_tiles_square = 190, 60, 0x66
        stats += [dex, *creature["stats"], *[types[creature["type"]]] * 2, catch_rate, experience, six_tiles_square]
        stats += [portrait, portrait, *known, *[0] * (4 - len(known)), *bytes(9)]
    out.add("base_stats", stats)
    out.add("dex_numbers", bytes(range(1, len(world["creatures"]) + 1)).ljust(SPECIES_INDEXES, b"\0"))
    out.add("creature_names", [code for name in world["creatures"] for code in (encode(name) + [END_OF_TEXT] * 9)[:10]])
    out.add("learnsets", [out.add("nothing_to_learn", [0, 0])] * len(world["creatures"]))


def add_rules(out: Assembly, world: Table) -> None:
    """Add the tables of moves, types and items."""
    types, no_effect, never_misses = world["types"], 0, 255
    rows = [
        (move_id, no_effect, move["power"], types[move["type"]], never_misses, move["pp"])
        for move_id, move in enumerate(world["moves"].values(), 1)
    ]
    out.add("moves", [value for row in rows for value in row])
    out.add("move_names", [code for name in world["moves"] for code in encode(name)])
    labels = {type_id: out.add(f"type_{name}", encode(name)) for name, type_id in types.items()}
    out.add("type_names", [labels.get(type_id, labels[0]) for type_id in range(TYPE_NUMBERS)])
    out.add("type_chart", [*(types.get(value, value) for row in world["chart"]["rows"] for value in row), END_OF_LIST])
    out.add("item_names", [code for name in world["items"] for code in encode(name)])
    out.add("item_prices", b"".join(bytes.fromhex(f"{price:06}") for price in world["items"].values()))


def add_art(out: Assembly) -> None:
    font = {CODES[character]: glyph for character, glyph in art.read_sheet("font").items()}
    out.add("font_art", art.two_bits(*(font.get(code, art.BLANK) for code in range(0x80, 0x100)))[::2])
    panels = {PANEL_CODES[name]: tile for name, tile in art.read_sheet("panels").items()}
    out.add("panel_art", art.two_bits(*(panels.get(code, art.BLANK) for code in range(0x60, 0x80))))
    out.add("ascii_codes", [CODES.get(chr(code), CODES[" "]) for code in range(128)])
    out.add("extra_art", art.two_bits(*art.read_sheet("extras").values()))
    out.add("badge_art", art.two_bits(*art.read_sheet("badge").values()))
    glyphs = [art.framed(art.scaled(glyph, 2, 1), 8, 1, 1) for glyph in art.read_sheet("firefly_font").values()]
    out.add("firefly_font_art", art.two_bits(*map(art.inverted, glyphs))[::2])
    out.add("logo_art", art.two_bits(art.logo("WICKLIGHT", art.read_sheet("font"))))


def add_sprites(out: Assembly) -> None:
    people = art.read_sheet("people")
    sheets: list[int | str] = []
    for name in SPRITES:
        standing = [people[f"{name}_{side}"] for side in ("down", "up", "left") if name not in people]
        pictures = [*standing, *map(art.walking, standing)] or [people[name]]
        sheets += [out.add(f"{name}_art", art.two_bits(*pictures)), 64 * (len(standing) or 1), BANK]
    out.add("sprite_sheets", sheets)
    out.add("shadow_art", art.two_bits(people["shadow"]))


def assemble(world: Table) -> str:
    """Return the assembler source of all the game's data."""
    out = Assembly()
    tilesets = {table["name"]: Tileset(table) for table in world["tilesets"]}
    species = list(world["creatures"])
    for table in world["maps"]:
        for slot in table.get("wild", {}).get("creatures", []):
            slot[1] = species.index(slot[1]) + 1
    add_maps(out, world["maps"], tilesets)
    add_tilesets(out, tilesets)
    add_creatures(out, world)
    add_rules(out, world)
    add_art(out)
    add_sprites(out)
    out.add("counts", [len(world[kind]) for kind in ("maps", "moves", "items")])
    out.add("empty_list", [END_OF_LIST])  # these two stand for the tables of Red's that this game has no use for
    out.add("zeros", bytes(64))
    return "\n".join(out.lines) + "\n"
