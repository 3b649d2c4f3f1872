"""Reads from a ROM which wild Pokémon appear on each map."""

from collections.abc import Iterator

from gen1.rom.image import Rom
from pokemon.facts import Encounter

_SLOT_SHARES = (51, 51, 39, 25, 25, 25, 13, 13, 11, 3)  # of 256
_ROD_SLOT_SHARES = (102, 76, 51, 27)  # in Yellow; elsewhere a rod's slots are equally likely


def read_wild(rom: Rom) -> dict[int, tuple[Encounter, ...]]:
    return {map_id: (*_on_land_and_water(rom, map_id), *_on_the_super_rod(rom, map_id)) for map_id in rom.map_names}


def _on_land_and_water(rom: Rom, map_id: int) -> Iterator[Encounter]:
    cursor = rom.near(rom.at("WildDataPointers") + 2 * map_id)
    for where in ("land", "water"):
        rate, cursor = rom.byte(cursor), cursor + 1
        for share in _SLOT_SHARES if rate else ():
            level, species = rom.read(cursor, 2)
            cursor += 2
            yield Encounter(where, species, level, share)


def _on_the_super_rod(rom: Rom, map_id: int) -> Iterator[Encounter]:
    if "SuperRodFishingSlots" in rom.record.rom:
        for row in rom.rows(rom.at("SuperRodFishingSlots"), 1 + 2 * len(_ROD_SLOT_SHARES)):
            for slot, share in enumerate(_ROD_SLOT_SHARES if rom.byte(row) == map_id else ()):
                species, level = rom.read(row + 1 + 2 * slot, 2)
                yield Encounter("super_rod", species, level, share)
        return
    for group in (rom.near(row + 1) for row in rom.rows(rom.at("SuperRodData"), 3) if rom.byte(row) == map_id):
        for slot in range(count := rom.byte(group)):
            level, species = rom.read(group + 1 + 2 * slot, 2)
            yield Encounter("super_rod", species, level, 256 // count)
