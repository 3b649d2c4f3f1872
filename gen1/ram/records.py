"""Reads the game's own records of Pokémon, bag, money and badges from RAM."""

import struct
from functools import lru_cache

from gen1.charmap import decode_name
from gen1.releases.record import Addresses
from pokemon.facts import GameFacts
from pokemon.observation import BAG_KINDS, PARTY_SIZE, Item, Pokemon, Stats
from pokemon.ram.records import decode_moves, decode_status

# species, HP, status, moves, then PP and level in either order, then maximum HP and the four stats
_PARTY_MON = struct.Struct(">BHxB3x4s17x4sB5H")
_BATTLE_MON = struct.Struct(">BHxB3x4s2xB5H4s")
PARTY_MON_BYTES, BATTLE_MON_BYTES, BATTLER_NAME_BYTES = _PARTY_MON.size, _BATTLE_MON.size, 11


@lru_cache(maxsize=64)
def _pokemon(record: bytes, nickname: bytes, facts: GameFacts) -> Pokemon | None:
    """Decode a party or battle record, or return None if it is not filled in."""
    if len(record) == _PARTY_MON.size:
        index, hp, ailments, move_ids, pps, level, max_hp, *stats = _PARTY_MON.unpack(record)
    else:
        index, hp, ailments, move_ids, level, max_hp, *stats, pps = _BATTLE_MON.unpack(record)
    if not (species := facts.species.get(index)) or not max_hp:
        return None
    name = decode_name(nickname, facts.language)
    status, moves = decode_status(ailments, hp), decode_moves(move_ids, pps, facts)
    return Pokemon(name, species.name, level, hp, max_hp, status=status, moves=moves, stats=Stats(*stats))


def read_party(wram: bytes, at: Addresses, facts: GameFacts) -> tuple[Pokemon, ...] | None:
    """Return the party, or None while a member is half written, as when one is being named."""
    party = []
    for slot in range(min(wram[at.party_count], PARTY_SIZE)):
        record, name = at.party_mons + slot * _PARTY_MON.size, at.party_mon_nicks + slot * at.name_bytes
        member = _pokemon(wram[record : record + _PARTY_MON.size], wram[name : name + at.name_bytes], facts)
        if not member:
            return None
        party.append(member)
    return tuple(party)


def read_battler(wram: bytes, start: int, at: Addresses, facts: GameFacts) -> Pokemon | None:
    """Return the Pokémon in battle whose record begins at `start`. Its name is stored just before that."""
    name = start - BATTLER_NAME_BYTES
    return _pokemon(wram[start : start + _BATTLE_MON.size], wram[name : name + at.name_bytes], facts)


def read_bag(wram: bytes, at: Addresses, facts: GameFacts) -> tuple[Item, ...]:
    first = at.num_bag_items + 1
    return _items(wram[first : first + 2 * min(wram[at.num_bag_items], BAG_KINDS)], facts)


@lru_cache(maxsize=8)
def _items(pairs: bytes, facts: GameFacts) -> tuple[Item, ...]:
    known = ((facts.items.get(item_id), count) for item_id, count in zip(pairs[::2], pairs[1::2], strict=True))
    return tuple(Item(item.name, None if item.key_item else count) for item, count in known if item)


def read_money(wram: bytes, at: Addresses) -> int | None:
    digits = wram[at.player_money : at.player_money + 3].hex()  # binary-coded decimal
    return int(digits) if digits.isdecimal() else None


def read_badges(wram: bytes, at: Addresses, facts: GameFacts) -> tuple[str, ...]:
    return tuple(name for bit, name in enumerate(facts.badges) if wram[at.obtained_badges] >> bit & 1)
