"""Gives a battery file that a test has just made a party, a bag and badges, so that every tool has something to do."""

import struct
from dataclasses import dataclass

from pokemon.observation import MOVE_SLOTS, PARTY_SIZE
from pokemon.symbols import END_OF_TEXT

# Distances in work RAM from wObtainedBadges. pret's disassemblies give the same ones for every release.
OPTIONS, TRAINER_ID, PC_ITEMS, OPEN_BOX = -1, 3, 0x1E4, 0x24A
TOWNS_VISITED, BLACKOUT_MAP, STATUS_FLAGS_1, EVENTS = 0x3B5, 0x3C3, 0x3D2, 0x3F1
BOX_COUNT = {"ja": 0x6DD}  # the others have longer names
BOX_COUNT_ELSEWHERE = 0x72A
FOLLOWED_OAK, GOT_POKEDEX = 0x00, 0x25
END_OF_LIST = 0xFF
GENE = 15
# Species, HP, level, status, types, catch rate, moves, trainer, experience, training, genes, PP, level and stats
MEMBER = struct.Struct(">BHBB2sB4s2s3s10x2s4sB5H")


@dataclass
class Member:
    """A party member. Its species must grow at the medium-fast rate, where a level takes its cube in experience."""

    species: str
    level: int
    moves: tuple[str, ...]
    hp: int | None = None
    about_to_grow: bool = False


def furnish(path, rom, facts, *, party, bag, money, rested_in):
    """Rewrite a save that was made in the bedroom. It gets the Pokédex, every badge, and every town to fly to."""
    release, data = facts.release, bytearray(path.read_bytes())
    layout, ram = release.save, release.ram
    badges = layout.trainer_id - TRAINER_ID

    def put(offset, content):
        data[offset : offset + len(content)] = content

    def name_of(species):
        width = release.language.species_name_bytes
        start = release.rom["MonsterNames"] + (species.id - 1) * width
        return rom[start : start + width].ljust(layout.name_bytes, bytes([END_OF_TEXT]))

    trainer_name, trainer_id = data[layout.data][: layout.name_bytes], data[layout.trainer_id : layout.trainer_id + 2]
    species = [next(each for each in facts.species.values() if each.key == member.species) for member in party]
    put(layout.party, bytes([len(party), *(each.id for each in species), END_OF_LIST]))
    for slot, (member, kind) in enumerate(zip(party, species, strict=True)):
        nickname = layout.party + ram.party_mon_nicks - ram.party_count + slot * layout.name_bytes
        record = _record(facts, member, kind, bytes(trainer_id))
        put(layout.party + ram.party_mons - ram.party_count + slot * MEMBER.size, record)
        put(nickname - PARTY_SIZE * layout.name_bytes, trainer_name)
        put(nickname, name_of(kind))
    pairs = [byte for name, count in bag.items() for byte in (facts.item_named[name].id, count)]
    put(badges + ram.num_bag_items - ram.obtained_badges, bytes([len(bag), *pairs, END_OF_LIST]))
    put(badges + ram.player_money - ram.obtained_badges, bytes.fromhex(f"{money:06}"))
    put(badges, b"\xff")
    put(badges + TOWNS_VISITED, b"\xff\x07")
    put(badges + BLACKOUT_MAP, bytes([facts.map_named[rested_in].id]))
    for event in (FOLLOWED_OAK, GOT_POKEDEX):
        data[badges + EVENTS + event // 8] |= 1 << event % 8
    data[layout.checksum] = ~sum(data[layout.data]) & 0xFF
    path.write_bytes(data)


def _record(facts, member, species, trainer_id):
    def stat(base):
        return (base + GENE) * 2 * member.level // 100 + 5

    type_ids = {name: number for number, name in facts.types.items()}
    moves = [facts.move_named[name] for name in member.moves]
    max_hp = stat(species.hp) + member.level + 5
    experience = (member.level + 1) ** 3 - 1 if member.about_to_grow else member.level**3
    return MEMBER.pack(
        species.id, member.hp or max_hp, member.level, 0, bytes(type_ids[species.types[end]] for end in (0, -1)),
        species.catch_rate, bytes(move.id for move in moves).ljust(MOVE_SLOTS, b"\0"), trainer_id,
        experience.to_bytes(3, "big"), b"\xff\xff", bytes(move.pp for move in moves).ljust(MOVE_SLOTS, b"\0"),
        member.level, max_hp, *map(stat, (species.attack, species.defense, species.speed, species.special)),
    )  # fmt: skip
