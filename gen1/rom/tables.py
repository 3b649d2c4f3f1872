"""Reads species, moves, items and types from a ROM."""

from gen1.charmap import decode_name
from gen1.languages import LANGUAGES
from gen1.releases.names import TYPE_NAMES
from gen1.rom.image import SPECIES_COUNT, SPECIES_INDEXES, Rom
from pokemon.facts import ItemFacts, Matchup, MoveFacts, Species
from pokemon.symbols import END_OF_TEXT

FIRST_HM, FIRST_TM, HM_COUNT, TM_COUNT = 0xC4, 0xC9, 5, 50

_KEY_FLAG_COUNT = 83
_STATS_BYTES, _MOVE_BYTES = 28, 6
_EVOLVES_BY_ITEM = 2


def _names(rom: Rom, label: str, count: int, language: str) -> dict[int, str]:
    """Read `count` terminated strings from a label, numbered from 1."""
    return {number: decode_name(string, language) for number, string in rom.strings(label, count).items()}


def _machine_moves(rom: Rom) -> bytes:
    """Return the move id that each TM teaches, and then each HM."""
    return rom.read(rom.at("TechnicalMachines"), TM_COUNT + HM_COUNT)


def read_species(rom: Rom, language: str) -> dict[int, Species]:
    order = rom.read(rom.at("PokedexOrder"), SPECIES_INDEXES)
    return {index: _species(rom, index, dex, language) for index, dex in enumerate(order, 1) if dex}


def _species(rom: Rom, index: int, dex: int, language: str) -> Species:
    start = rom.at("MewBaseStats") if dex == SPECIES_COUNT else rom.at("BaseStats") + (dex - 1) * _STATS_BYTES
    row = rom.read(start, _STATS_BYTES)
    hp, attack, defense, speed, special = row[1:6]
    width = LANGUAGES[language].species_name_bytes
    machines = int.from_bytes(row[20:27], "little")

    cursor = rom.near(rom.at("EvosMovesPointerTable") + 2 * (index - 1))
    evolutions = []
    while method := rom.byte(cursor):
        cursor += 4 if method == _EVOLVES_BY_ITEM else 3
        evolutions.append(rom.byte(cursor - 1))
    return Species(
        id=index,
        dex=dex,
        name=decode_name(rom.read(rom.at("MonsterNames") + (index - 1) * width, width), language),
        types=tuple(TYPE_NAMES[number] for number in dict.fromkeys(row[6:8])),
        hp=hp,
        attack=attack,
        defense=defense,
        speed=speed,
        special=special,
        catch_rate=row[8],
        start_moves=tuple(move for move in row[15:19] if move),
        learnset=tuple((rom.byte(entry), rom.byte(entry + 1)) for entry in rom.rows(cursor + 1, 2, end=0)),
        machine_moves=tuple(move for bit, move in enumerate(_machine_moves(rom)) if machines >> bit & 1),
        evolves_to=tuple(evolutions),
    )


def read_moves(rom: Rom, language: str) -> dict[int, MoveFacts]:
    moves = {}
    for number, name in _names(rom, "MoveNames", rom.move_count, language).items():
        _, effect, power, kind, accuracy, pp = rom.read(rom.at("Moves") + (number - 1) * _MOVE_BYTES, _MOVE_BYTES)
        moves[number] = MoveFacts(number, name, TYPE_NAMES[kind], power, accuracy, pp, effect)
    return moves


def item_names(rom: Rom, language: str) -> dict[int, str]:
    return _names(rom, "ItemNames", rom.item_count, language)


def read_items(rom: Rom, language: str) -> dict[int, ItemFacts]:
    key_flags = int.from_bytes(rom.read(rom.at("KeyItemFlags"), (_KEY_FLAG_COUNT + 7) // 8), "little")
    items = {}
    for number, name in item_names(rom, language).items():
        price = int(rom.read(rom.at("ItemPrices") + 3 * (number - 1), 3).hex())  # stored as decimal digits
        items[number] = ItemFacts(number, name, price, number > _KEY_FLAG_COUNT or bool(key_flags >> (number - 1) & 1))
    hidden, technical = LANGUAGES[language].hm_prefix, LANGUAGES[language].tm_prefix
    moves = _machine_moves(rom)
    for place, move in enumerate(moves[TM_COUNT:]):
        items[FIRST_HM + place] = ItemFacts(FIRST_HM + place, f"{hidden}{place + 1:02}", key_item=True, teaches=move)
    for place, thousands in enumerate(rom.read(rom.at("TechnicalMachinePrices"), TM_COUNT // 2).hex()):
        name = f"{technical}{place + 1:02}"
        items[FIRST_TM + place] = ItemFacts(FIRST_TM + place, name, int(thousands) * 1000, teaches=moves[place])
    return items


def read_type_labels(rom: Rom, language: str) -> dict[str, str]:
    """Map each type's English name to the name that this game shows."""
    return {
        name: decode_name(rom.until(rom.near(rom.at("TypeNames") + 2 * number), END_OF_TEXT), language)
        for number, name in TYPE_NAMES.items()
    }


def read_type_chart(rom: Rom) -> tuple[Matchup, ...]:
    rows = rom.table("TypeEffects", 3)
    return tuple(Matchup(TYPE_NAMES[attacker], TYPE_NAMES[defender], tenths) for attacker, defender, tenths in rows)
