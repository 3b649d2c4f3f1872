"""Reads the practice cartridge. Its tables have Red's formats, and a directory in the ROM says where they are."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from common.errors import BadInput
from common.versions import check_version
from gen1.charmap import character_map, decode_name
from gen1.releases.names import TYPE_NAMES
from gen1.releases.practice import PRACTICE
from gen1.rom import tables
from gen1.rom.image import TITLE, Rom
from gen1.rom.maps import read_world
from pokemon import symbols
from pokemon.dump import BANK_BYTES
from pokemon.facts import GameFacts
from pokemon.vision.art import Art, Role, SpriteSheet, sprite_frames

GAME = PRACTICE.game
SHIPPED_ROM = Path(__file__).parents[1] / "packs_data" / GAME / "practice.gb"

_DIRECTORY_AT, _DIRECTORY_VERSION = 0x150, 1
_DIRECTORY = (  # as in firmware/practice/src/boot.s
    "Counts", "MapNames", "EmptyList", "Zeros",
    "MapHeaderPointers", "MapHeaderBanks", "Tilesets", "WarpTileIDPointers", "DoorTileIDPointers",
    "WarpTileListPointers", "LedgeTiles",
    "BaseStats", "PokedexOrder", "MonsterNames", "EvosMovesPointerTable",
    "Moves", "MoveNames", "TypeNames", "TypeEffects", "ItemNames", "ItemPrices",
    "Font", "Panels", "SpriteSheets", "Badge", "Logo",
)  # fmt: skip
_ALL_ZEROS = ("KeyItemFlags", "TechnicalMachines", "TechnicalMachinePrices")
_HEALER_MAP = "COTTAGE"
_SPRITE_ROLES: tuple[Role, ...] = ("player", "person", "person", "person", "ball")
_GLYPHS = character_map("en", "font", "font_battle_extra", "battle_hud_1", "battle_hud_2", "battle_hud_3")
_NUMERO = 0x72  # where it waits until a summary page needs it


class _PracticeRom(Rom):
    """A dump of the practice cartridge, whose tables are found through its directory."""

    def __init__(self, data: bytes) -> None:
        self.data, self.record, self.tileset_names = data, PRACTICE, PRACTICE.tilesets
        if len(data) != PRACTICE.banks * BANK_BYTES or not self.intact:
            raise BadInput("This copy of the practice cartridge is damaged. Use the one that gbrig ships.")
        check_version({"version": data[_DIRECTORY_AT]}, _DIRECTORY_VERSION, "This practice cartridge")
        map_count, self.move_count, self.item_count = self.read(self.at("Counts"), 3)
        names = data[self.at("MapNames") :].split(bytes([symbols.END_OF_TEXT]))[:map_count]
        self.map_names = dict(enumerate(decode_name(name, "en").replace(" ", "_") for name in names))

    def at(self, label: str) -> int:
        """Return the offset of a table. One of Red's that this game does not have reads as empty."""
        if label not in _DIRECTORY:
            label = "Zeros" if label in _ALL_ZEROS else "EmptyList"
        return self.word(_DIRECTORY_AT + 1 + 2 * _DIRECTORY.index(label))

    def near(self, offset: int) -> int:
        """Return the address stored at `offset`. Both banks are always mapped, so it is also the file offset."""
        return self.word(offset)


def recognises(data: bytes) -> bool:
    return data.startswith(PRACTICE.header.title.encode(), TITLE.start)


def read_facts(data: bytes) -> GameFacts:
    rom = _PracticeRom(data)
    maps, tilesets = read_world(rom, "en")
    home = next(game_map for game_map in maps.values() if game_map.name == _HEALER_MAP)
    labels = {name: label for name, label in tables.read_type_labels(rom, "en").items() if name == label}
    items = tables.read_items(rom, "en")
    return GameFacts(
        game=GAME,
        language="en",
        maps=maps | {home.id: replace(home, nurse=(home.objects[0].x, home.objects[0].y))},
        tilesets=tilesets,
        species=tables.read_species(rom, "en"),
        moves={number: replace(move, key=move.name) for number, move in tables.read_moves(rom, "en").items()},
        items={number: replace(items[number], key=items[number].name) for number in range(1, rom.item_count + 1)},
        types={number: name for number, name in TYPE_NAMES.items() if name in labels},
        type_labels=labels,
        type_chart=tables.read_type_chart(rom),
        badges=("LAMP",),
    )


def read_art(data: bytes) -> Art:
    rom = _PracticeRom(data)
    tiles = dict(enumerate(rom.tiles(rom.at("Font"), 128, bits_per_pixel=1), 0x80))
    tiles |= dict(enumerate(rom.tiles(rom.at("Panels"), 32), 0x60))
    glyphs = [(symbol, tiles[code]) for code, symbol in (_GLYPHS | {_NUMERO: "№"}).items()]
    glyphs += zip(symbols.LEADER_FACE * 4 + symbols.BADGE * 4, rom.tiles(rom.at("Badge"), 8), strict=True)
    headers = map(rom.tileset_header, range(len(rom.tileset_names)))
    scenery = {n: list(rom.tiles(rom.word(header + 3), 96)[:, np.newaxis]) for n, header in enumerate(headers)}
    sprites = [_sprite_sheet(rom, number, role) for number, role in enumerate(_SPRITE_ROLES)]
    return Art(glyphs, scenery, sprites, title=rom.tiles(rom.at("Logo"), 32))


def _sprite_sheet(rom: _PracticeRom, number: int, role: Role) -> SpriteSheet:
    frames = 1 if role == "ball" else 6
    return SpriteSheet(role, sprite_frames(rom.tiles(rom.word(rom.at("SpriteSheets") + 4 * number), 4 * frames)))
