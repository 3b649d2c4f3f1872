"""Assembles a release's facts from the tables in its ROM."""

from common.errors import BadInput
from gen2.names import BADGES, FIELD_BADGES, TYPE_NAMES
from gen2.rom import tables
from gen2.rom.image import Rom
from gen2.rom.maps import read_world
from gen2.rom.wild import read_wild
from pokemon.facts import GameFacts, GameMap, Tileset


def read_facts(data: bytes) -> GameFacts:
    """Return all the facts of a Generation II game. Raise BadInput if the dump is damaged or altered."""
    rom = Rom(data)
    if not rom.intact:
        raise BadInput(f"This dump of {rom.game} fails its own checksum. Clean the contacts and dump it again.")
    maps, tilesets = read_world(rom)
    wet = {number for number, game_map in maps.items() if _has_water(game_map, tilesets[game_map.tileset])}
    return GameFacts(
        game=rom.game,
        language="en",
        maps=maps,
        tilesets=tilesets,
        species=tables.read_species(rom),
        moves=tables.read_moves(rom),
        items=tables.read_items(rom),
        types=TYPE_NAMES,
        type_labels=tables.read_type_labels(rom),
        type_chart=tables.read_type_chart(rom),
        badges=BADGES,
        field_badges=FIELD_BADGES,
        wild={
            number: tuple(each for each in met if each.where == "land" or number in wet)
            for number, met in read_wild(rom).items()
        },
    )


def _has_water(game_map: GameMap, tileset: Tileset) -> bool:
    return any(each in tileset.water for block in set(game_map.blocks) for each in tileset.collisions[block])
