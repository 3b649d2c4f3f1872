"""Generation II's side of the table: a furnished save, and a Console that reads these games' RAM."""

import struct

from gen2.charmap import FIRST_FONT_CODE, FONT
from gen2.ram import records
from gen2.ram.addresses import ADDRESSES
from tests.matrix.console import Console

# Offsets in work RAM for Crystal, and for Gold and Silver, from pret's symbol files
MORE_ADDRESSES = {
    "map_music": (0x02C0, 0x01C0), "options": (0x0FCC, 0x1199), "trainer_id": (0x147B, 0x11A1),
    "status_flags": (0x184C, 0x1571), "pc_items": (0x18F1, 0x1616), "gear_flags": (0x1957, 0x167C),
    "registered": (0x195C, 0x1681), "route_27_scene": (0x1985, 0x16CA), "town_scene": (0x1986, 0x16CB),
    "house_scene": (0x1988, 0x16CD), "open_box": (0x1B72, 0x18BC), "bike_flags": (0x1BF5, 0x193F),
    "phone_list": (0x1C7C, 0x19C6), "towns_visited": (0x1CA5, 0x19EE), "rested_in": (0x1CB2, 0x19FB),
    "trainer_names": (0x1DFF, 0x1B4A),
}  # fmt: skip
SAVED_DATA, SAVED_DATA_ENDS, CHECKSUMS, BOXES = 0x2009, (0x2B83, 0x2D69), (0x2D0D, 0x2D69), (0x2D10, 0x2D6C)
HAS_POKEDEX, HAS_FLASH, ALL_CARDS, MOM = 0x01, 0x04, 0x8F, 1
GENE, NAME_BYTES, END_OF_LIST = 15, 11, 0xFF
# Species, item, moves, trainer, experience, genes, PP, friendship, level, HP, maximum HP and stats
MEMBER = struct.Struct(">BB4s2s3s10x2s4sB3xBxx7H")


def address(game, name):
    return MORE_ADDRESSES[name][game != "crystal"] if name in MORE_ADDRESSES else getattr(ADDRESSES[game], name)


def furnish(path, facts, *, party, bag, money, rested_in, badges=b"\xff\x00"):
    """Rewrite a save that was made in the bedroom. It gets the Pokédex, the Pokégear, badges and every town."""
    game, data = facts.game, bytearray(path.read_bytes())

    def put(name, content, offset=0):
        start = SAVED_DATA + address(game, name) - address(game, "trainer_id") + offset
        data[start : start + len(content)] = content

    species = [facts.species_named[member.species] for member in party]
    put("party_count", bytes([len(party), *(each.id for each in species), END_OF_LIST]))
    for slot, (member, kind) in enumerate(zip(party, species, strict=True)):
        nickname = bytes(FIRST_FONT_CODE + FONT.index(letter) for letter in kind.name).ljust(NAME_BYTES, b"\x50")
        put("party", _record(facts, member, kind, bytes(data[SAVED_DATA:][:2])), slot * MEMBER.size)
        put("trainer_names", data[SAVED_DATA + 2 :][:NAME_BYTES], slot * NAME_BYTES)
        put("nicknames", nickname, slot * NAME_BYTES)
    items = [facts.item_named[name] for name in bag]
    for pocket in ("items", "balls", "key_items"):
        entries = [[item.id, *[bag[item.name]] * (not item.key_item)] for item in items if item.pocket == pocket]
        put(pocket, bytes([len(entries), *(byte for entry in entries for byte in entry), END_OF_LIST]))
    put("machines", bytes(bag.get(item.name, 0) for _, item in sorted(facts.items.items()) if item.teaches))
    put("money", money.to_bytes(3))
    put("badges", badges)
    put("towns_visited", b"\xff" * 3 + b"\x03")
    put("rested_in", facts.map_named[rested_in].id.to_bytes(2))
    flags = {"status_flags": HAS_POKEDEX, "gear_flags": ALL_CARDS, "phone_list": MOM}
    for name, value in (flags | dict.fromkeys(("town_scene", "house_scene", "route_27_scene"), 1)).items():
        put(name, bytes([value]))
    checksum, end = CHECKSUMS[game != "crystal"], SAVED_DATA_ENDS[game != "crystal"]
    data[checksum : checksum + 2] = (sum(data[SAVED_DATA:end]) & 0xFFFF).to_bytes(2, "little")
    path.write_bytes(data)


def _record(facts, member, species, trainer_id):
    def stat(base):
        return (base + GENE) * 2 * member.level // 100 + 5

    moves = [facts.move_named[name] for name in member.moves]
    max_hp = stat(species.hp) + member.level + 5
    experience = (member.level + 1) ** 3 - 1 if member.about_to_grow else member.level**3
    bases = species.attack, species.defense, species.speed, species.special, species.special_defense
    return MEMBER.pack(
        species.id, 0, bytes(move.id for move in moves), trainer_id, experience.to_bytes(3), b"\xff\xff",
        bytes(move.pp for move in moves), 70, member.level, member.hp or max_hp, max_hp, *map(stat, bases),
    )  # fmt: skip


class JohtoConsole(Console):
    """A Console for Gold, Silver and Crystal."""

    @property
    def _at(self):
        return ADDRESSES[self.facts.game]

    def field(self, name, offset=0):
        return self.ram[address(self.facts.game, name) + offset]

    @property
    def place(self):
        map_id = self.field("map_id") << 8 | self.field("map_id", 1)
        return self.facts.maps[map_id].name, self.field("x"), self.field("y")

    @property
    def pc_items(self):
        pairs = [
            (self.field("pc_items", 1 + 2 * n), self.field("pc_items", 2 + 2 * n))
            for n in range(self.field("pc_items"))
        ]
        return {self.facts.items[number].key: count for number, count in pairs}

    @property
    def box(self):
        """The species in the open box, which is kept in the cartridge's RAM."""
        memory, start = self.host.game.hal.memory._pyboy.memory, 0x8000 + BOXES[self.facts.game != "crystal"]
        return [self.facts.species[memory[1, start + 1 + slot]].key for slot in range(memory[1, start])]

    @property
    def open_box(self):
        return self.field("open_box") + 1

    @property
    def start_menu_is_open(self):
        return self.reader.read(self.ram).screen == "start_menu"

    def battler(self, side):
        """`side` is battle_mon or enemy_mon."""
        whose = "own" if side == "battle_mon" else "enemy"
        record, name = (getattr(self._at, f"{whose}_{part}") for part in ("battler", "nickname"))
        return records.read_battler(self.ram, record, name, self.facts)
