"""Reads the game's own records of Pokémon and of the pack from RAM."""

import struct
from dataclasses import replace
from functools import lru_cache

from gen2.charmap import decode_name
from gen2.ram.addresses import Addresses
from pokemon.facts import GameFacts
from pokemon.observation import PARTY_SIZE, Item, Pokemon, Stats
from pokemon.ram.records import decode_moves, decode_status
from pokemon.symbols import END_OF_TEXT

# species, held item, moves, PP, level, status, HP, maximum HP, and the five stats
PARTY_MON, BATTLE_MON = struct.Struct(">BB4s17x4s4xBBx7H"), struct.Struct(">BB4s2x4sxBBx7H")
NAME_BYTES = 11
_GENES, _SHINY_MASK, _SHINY_GENES = 6, 0x2FFF, 0x2AAA  # in a battler: one bit of Attack, and 10 in the other three
PACK_BYTES = 152  # from the first TM's count to the end of the balls
_EGG = 0xFD  # in the list of species, while the record names what will hatch
_UNTYPED = (0xEB, 0xF2)  # the keyboard keeps its blanks in the nickname itself
_MAX_ITEMS, _MAX_KEY_ITEMS, _MAX_BALLS = 20, 25, 12


@lru_cache(maxsize=64)
def _pokemon(layout: struct.Struct, record: bytes, nickname: bytes, facts: GameFacts) -> Pokemon | None:
    """Decode a party or battle record, or return None if it is not filled in."""
    number, item, move_ids, pps, level, ailments, hp, max_hp, *stats = layout.unpack(record)
    if not (species := facts.species.get(number)) or not max_hp:
        return None
    is_being_typed = any(code in nickname.partition(bytes([END_OF_TEXT]))[0] for code in _UNTYPED)
    return Pokemon(
        None if is_being_typed else decode_name(nickname) or None,
        species.name,
        level,
        hp,
        max_hp,
        status=decode_status(ailments, hp),
        moves=decode_moves(move_ids, pps, facts),
        stats=Stats(*stats),
        held_item=facts.items[item].name if item in facts.items else None,
    )


def read_party(wram: bytes, at: Addresses, facts: GameFacts) -> tuple[Pokemon, ...] | None:
    """Return the party, or None while a member is half written. An egg keeps its secret."""
    party = []
    for slot in range(min(wram[at.party_count], PARTY_SIZE)):
        record, name = at.party + slot * PARTY_MON.size, at.nicknames + slot * NAME_BYTES
        member = _pokemon(PARTY_MON, wram[record : record + PARTY_MON.size], wram[name : name + NAME_BYTES], facts)
        if not member:
            return None
        party.append(Pokemon("EGG", egg=True) if wram[at.party_species + slot] == _EGG else member)
    return tuple(party)


def read_battler(wram: bytes, record: int, name: int, facts: GameFacts) -> Pokemon | None:
    """Return the Pokémon in battle whose record and name begin at these offsets."""
    battler = _pokemon(BATTLE_MON, wram[record : record + BATTLE_MON.size], wram[name : name + NAME_BYTES], facts)
    genes = int.from_bytes(wram[record + _GENES : record + _GENES + 2])
    return replace(battler, shiny=True) if battler and genes & _SHINY_MASK == _SHINY_GENES else battler


def read_pack(wram: bytes, at: Addresses, facts: GameFacts) -> tuple[Item, ...]:
    """Return the four pockets' entries, in the order of the pack."""
    items = wram[at.items + 1 : at.items + 1 + 2 * min(wram[at.items], _MAX_ITEMS)]
    balls = wram[at.balls + 1 : at.balls + 1 + 2 * min(wram[at.balls], _MAX_BALLS)]
    key_items = wram[at.key_items + 1 : at.key_items + 1 + min(wram[at.key_items], _MAX_KEY_ITEMS)]
    return _pack(items + balls, key_items, wram[at.machines : at.items], facts)


@lru_cache(maxsize=8)
def _pack(pairs: bytes, key_items: bytes, machine_counts: bytes, facts: GameFacts) -> tuple[Item, ...]:
    machines = sorted(item.id for item in facts.items.values() if item.teaches)
    entries = (
        *zip(pairs[::2], pairs[1::2], strict=True),
        *((number, 1) for number in key_items),
        *zip(machines, machine_counts, strict=True),
    )
    known = ((facts.items.get(number), count) for number, count in entries if count)
    return tuple(Item(item.name, None if item.key_item else count, pocket=item.pocket) for item, count in known if item)
