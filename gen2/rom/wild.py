"""Reads from a ROM which wild Pokémon appear on each map, and when."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, get_args

from gen2.names import map_id
from gen2.rom.image import Rom
from gen2.rom.maps import map_header
from pokemon.facts import Encounter, TimeOfDay

_TIMES: tuple[TimeOfDay, ...] = get_args(TimeOfDay)
_LAND_SHARES, _WATER_SHARES = (77, 77, 51, 26, 13, 10, 2), (154, 77, 25)  # of 256; the game counts in hundredths
_LAND_BYTES, _WATER_BYTES, _FISH_GROUP_BYTES = 47, 9, 7
_CONTEST_MAP = "NATIONAL_PARK_BUG_CONTEST"
_RODS: tuple[Literal["old_rod", "good_rod", "super_rod"], ...] = ("old_rod", "good_rod", "super_rod")


def read_wild(rom: Rom) -> dict[int, tuple[Encounter, ...]]:
    wild: dict[int, list[Encounter]] = defaultdict(list)
    for region in ("Johto", "Kanto"):
        for row in rom.table(f"{region}GrassWildMons", _LAND_BYTES):
            slots = zip([(time, share) for time in _TIMES for share in _LAND_SHARES], row[5::2], row[6::2], strict=True)
            wild[map_id(*row[:2])] += [
                Encounter("land", who, level, share, time) for (time, share), level, who in slots
            ]
        for row in rom.table(f"{region}WaterWildMons", _WATER_BYTES):
            swimmers = zip(_WATER_SHARES, row[3::2], row[4::2], strict=True)
            wild[map_id(*row[:2])] += [Encounter("water", who, level, share) for share, level, who in swimmers]
    contest = next(number for number, name in rom.record.maps.items() if name == _CONTEST_MAP)
    wild[contest] = [
        Encounter("land", who, level, percent * 256 // 100) for percent, who, level, _ in rom.table("ContestMons", 4)
    ]
    return {number: (*wild[number], *_on_rods(rom, number)) for number in rom.record.maps}


def _on_rods(rom: Rom, number: int) -> Iterator[Encounter]:
    """Yield what the rods would catch on a map. Most dry maps name a group of fish too."""
    group = rom.byte(map_header(rom, number) + 8)
    for place, rod in enumerate(_RODS if group else ()):
        cursor, before = rom.near(rom.at("FishGroups") + (group - 1) * _FISH_GROUP_BYTES + 1 + 2 * place), -1
        while before < 0xFF:
            up_to, species, level = rom.read(cursor, 3)
            if species:
                yield Encounter(rod, species, level, up_to - before)
            else:  # the level's place holds a row of the table of fish that go by the time of day
                by_day, day_level, by_night, night_level = rom.read(rom.at("TimeFishGroups") + 4 * level, 4)
                for time in _TIMES:
                    catch = (by_night, night_level) if time == "night" else (by_day, day_level)
                    yield Encounter(rod, *catch, up_to - before, time)
            cursor, before = cursor + 3, up_to
