"""Reads species, moves, items and types from a ROM."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from gen2.charmap import FIRST_FONT_CODE, decode_name
from gen2.names import TYPE_NAMES
from gen2.rom.image import Rom
from pokemon.dump import END
from pokemon.facts import ItemFacts, Matchup, MoveFacts, Pocket, Species
from pokemon.observation import MOVE_SLOTS
from pokemon.symbols import END_OF_TEXT

SPECIES_COUNT = MOVE_COUNT = 251
TM_COUNT, HM_COUNT = 50, 7
_LAST_ITEM = 0xF9
_UNUSED_ITEM = "TERU-SAMA"
_STATS_BYTES, _NAME_BYTES, _MOVE_BYTES, _ITEM_BYTES = 32, 10, 7, 7
_EVOLVES_BY_STATS = 5
_FORESIGHT_MARK = 0xFE  # a lone byte in the type chart, before the rows that Foresight lifts
_POCKETS: dict[int, Pocket] = {1: "items", 2: "key_items", 3: "balls", 4: "machines"}
_CANNOT_BE_TOSSED = 0x80


def _machine_moves(rom: Rom) -> bytes:
    """Return the move id that each TM teaches, and then each HM."""
    return rom.read(rom.at("TMHMMoves"), TM_COUNT + HM_COUNT)


def read_species(rom: Rom) -> dict[int, Species]:
    taught: dict[int, dict[int, dict[int, None]]] = defaultdict(lambda: defaultdict(dict))
    for dex, level, moves in _taught_moves(rom):
        taught[dex][level] |= dict.fromkeys(filter(None, moves))
    return {
        dex: replace(
            _species(rom, dex), trainer_moves=tuple((level, tuple(moves)) for level, moves in taught[dex].items())
        )
        for dex in range(1, SPECIES_COUNT + 1)
    }


def _taught_moves(rom: Rom) -> Iterator[tuple[int, int, bytes]]:
    """Yield the Pokédex number, level and moves of each trainer's Pokémon that has other moves than a wild one."""
    cursor = rom.near(rom.at("TrainerGroups"))
    while rom.byte(cursor) >= FIRST_FONT_CODE:  # a trainer's name
        cursor += len(rom.until(cursor, END_OF_TEXT)) + 2
        has_item, has_moves = divmod(rom.byte(cursor - 1), 2)
        width = 2 + has_item + MOVE_SLOTS * has_moves
        while rom.byte(cursor) != END:
            if has_moves:
                yield rom.byte(cursor + 1), rom.byte(cursor), rom.read(cursor + 2 + has_item, MOVE_SLOTS)
            cursor += width
        cursor += 1


def _species(rom: Rom, dex: int) -> Species:
    row = rom.read(rom.at("BaseData") + (dex - 1) * _STATS_BYTES, _STATS_BYTES)
    hp, attack, defense, speed, special_attack, special_defense = row[1:7]
    machines = int.from_bytes(row[24:], "little")
    cursor = rom.near(rom.at("EvosAttacksPointers") + 2 * (dex - 1))
    evolutions = []
    while method := rom.byte(cursor):
        cursor += 4 if method == _EVOLVES_BY_STATS else 3
        evolutions.append(rom.byte(cursor - 1))
    learnset = [(rom.byte(entry), rom.byte(entry + 1)) for entry in rom.rows(cursor + 1, 2, end=0)]
    name = decode_name(rom.read(rom.at("PokemonNames") + (dex - 1) * _NAME_BYTES, _NAME_BYTES))
    return Species(
        id=dex,
        dex=dex,
        name=name,
        key=name,
        types=tuple(TYPE_NAMES[number] for number in dict.fromkeys(row[7:9])),
        hp=hp,
        attack=attack,
        defense=defense,
        speed=speed,
        special=special_attack,
        special_defense=special_defense,
        catch_rate=row[9],
        start_moves=tuple(move for level, move in learnset if level == 1),
        learnset=tuple((level, move) for level, move in learnset if level > 1),
        machine_moves=tuple(move for bit, move in enumerate(_machine_moves(rom)) if machines >> bit & 1),
        evolves_to=tuple(evolutions),
    )


def read_moves(rom: Rom) -> dict[int, MoveFacts]:
    moves = {}
    for number, stored in rom.strings("MoveNames", MOVE_COUNT).items():
        start = rom.at("Moves") + (number - 1) * _MOVE_BYTES
        _, effect, power, kind, accuracy, pp, chance = rom.read(start, _MOVE_BYTES)
        name = decode_name(stored)
        moves[number] = MoveFacts(number, name, TYPE_NAMES[kind], power, accuracy, pp, effect, name, chance)
    return moves


def read_items(rom: Rom) -> dict[int, ItemFacts]:
    names = {number: decode_name(stored) for number, stored in rom.strings("ItemNames", _LAST_ITEM).items()}
    return {number: _item(rom, number, name) for number, name in names.items() if name != _UNUSED_ITEM}


def _item(rom: Rom, number: int, name: str) -> ItemFacts:
    start = rom.at("ItemAttributes") + (number - 1) * _ITEM_BYTES
    effect, parameter, limits, pocket = rom.read(start + 2, 4)
    machine = re.fullmatch(r"([TH])M(\d\d)", name)
    return ItemFacts(
        id=number,
        name=name,
        key=name,
        price=rom.word(start),
        key_item=bool(limits & _CANNOT_BE_TOSSED),
        teaches=_machine_moves(rom)[int(machine[2]) - 1 + TM_COUNT * (machine[1] == "H")] if machine else None,
        pocket=_POCKETS[pocket],
        held_effect=(effect, parameter) if effect else None,
    )


def read_type_labels(rom: Rom) -> dict[str, str]:
    """Map each type's English name to the name that the game shows."""
    return {
        name: decode_name(rom.until(rom.near(rom.at("TypeNames") + 2 * number), END_OF_TEXT))
        for number, name in TYPE_NAMES.items()
    }


def read_type_chart(rom: Rom) -> tuple[Matchup, ...]:
    table = rom.until(rom.at("TypeMatchups"), END).replace(bytes([_FORESIGHT_MARK]), b"")
    rows = zip(table[::3], table[1::3], table[2::3], strict=True)
    return tuple(Matchup(TYPE_NAMES[attacker], TYPE_NAMES[defender], tenths) for attacker, defender, tenths in rows)
