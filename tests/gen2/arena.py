"""Stages Generation II battles on the real game by writing to its memory, which only a test may do."""

import struct
from contextlib import contextmanager
from pathlib import Path

from gbrig.api import open_rig
from gen2.charmap import FIRST_FONT_CODE, FONT
from gen2.ram.addresses import ADDRESSES
from gen2.rom.image import Rom
from pokemon.battle.party import moves_at_level
from pokemon.memory.recall import Recall

MORE_ADDRESSES = {  # Crystal; Gold and Silver
    "options": (0x0FCC, 0x1199),
    "script_mode": (0x1437, 0x115E),
    "battle_type": (0x1230, 0x1119),
    "catch_rate": (0x11EA, 0x10D3),
    "player_id": (0x147B, 0x11A1),
    "pc_items": (0x18F2, 0x1617),
    "trainer_names": (0x1DFF, 0x1B4A),
    "park_balls": (0x1C79, 0x19C3),
}
MOVES, GENES, PP, STATUS, HP, MAX_HP, STATS = 2, 6, 8, 14, 16, 18, 20  # offsets in a battler's record
TUTORIAL, FISH, CONTEST, SHINY, TRAP = 3, 4, 6, 7, 9  # types of battle
FAST_AND_PLAIN = 0x81
POISONED = 8
GENE = 8
WARNINGS = ("low_hp", "outmatched", "new_move")


class Arena:
    def __init__(self, rig, rom):
        self._rom = Rom(Path(rom).read_bytes())
        self.call, self.rig, self.session = rig.call, rig, rig._host.game.session
        self.memory = rig._host.game.hal.memory._pyboy.memory
        self.facts = self.session.facts
        self._is_gold = self.facts.game != "crystal"

    @property
    def field(self):
        return self.session.adviser.field

    def _place(self, name, offset):
        start = MORE_ADDRESSES[name][self._is_gold] if name in MORE_ADDRESSES else None
        return 0xC000 + offset + (start or getattr(ADDRESSES[self.facts.game], name))

    def banked(self, address):
        """Crystal switches the upper half of its work RAM."""
        return (1, address) if 0xD000 <= address < 0xE000 and not self._is_gold else address

    def write(self, name, data, offset=0):
        for index, value in enumerate(data):
            self.memory[self.banked(self._place(name, offset + index))] = value

    def read(self, name, size=1, offset=0):
        return int.from_bytes(
            bytes(self.memory[self.banked(self._place(name, offset + index))] for index in range(size))
        )

    def party(self, *members):
        """Each is (species, level) and perhaps a list of moves and a dict of `_member`'s extras, such as hp."""
        numbers = [self._member(slot, *member) for slot, member in enumerate(members)]
        self.write("party_count", [len(members), *numbers, 0xFF])
        self.forget()

    def _member(self, slot, name, level, moves=None, extra=None):
        species, extra = self.facts.species_named[name], extra or {}
        moves = [self.facts.move_named[move] for move in moves] if moves else moves_at_level(self.facts, species, level)
        bases = species.attack, species.defense, species.speed, species.special, species.special_defense
        max_hp = 2 * species.hp * level // 100 + level + 10  # even genes make the HP gene 0
        record = struct.pack(
            ">BB4sH3s10x2B4sB3xBBx7H",
            species.id, self.facts.item_named[extra["held"]].id if "held" in extra else 0,
            bytes(move.id for move in moves), self.read("player_id", 2),
            self._experience(species, level, extra).to_bytes(3), GENE * 0x11, GENE * 0x11,
            bytes(extra.get("pp", [move.pp for move in moves])), extra.get("friendship", 120), level,
            POISONED if "poisoned" in extra else 0,
            0 if "egg" in extra else extra.get("hp", max_hp), max_hp,
            *(2 * (base + GENE) * level // 100 + 5 for base in bases),
        )  # fmt: skip
        self.write("party", record, slot * len(record))
        letters = bytes(FIRST_FONT_CODE + FONT.index(letter) for letter in ("EGG" if "egg" in extra else name))
        self.write("nicknames", letters.ljust(11, b"\x50"), slot * 11)
        self.write("trainer_names", self.read("player_id", 11, 2).to_bytes(11), slot * 11)
        return 0xFD if "egg" in extra else species.id

    def _experience(self, species, level, extra):
        """The least for the level or, with `grows`, one short of the next."""
        level += "grows" in extra
        curve = self._rom.byte(self._rom.at("BaseData") + 32 * (species.dex - 1) + 22)
        cube = level**3
        least = {0: cube, 3: 6 * cube // 5 - 15 * level**2 + 100 * level - 140, 4: 4 * cube // 5, 5: 5 * cube // 4}
        return least[curve] - ("grows" in extra)

    def pack(self, counts):
        for pocket in ("items", "balls"):
            held = [item for name in counts if (item := self.facts.item_named[name]).pocket == pocket]
            self.write(pocket, [len(held), *(byte for item in held for byte in (item.id, counts[item.name])), 0xFF])
        self.forget()

    def forget(self):
        """The screen showed nothing of what was written."""
        self.session.state.recall = Recall(self.facts)
        self.session.step()

    def wild(self, name, level, kind=0):
        self.write("battle_type", [kind])
        self._run([0x5D - self._is_gold, self.facts.species_named[name].id, level])

    def trainer(self, trainer_class, number=1):
        self.write("pc_items", [0x00, 0x80, 0x58], 16)  # a speech of one letter
        speech = self._place("pc_items", 16).to_bytes(2, "little")
        self._run([0x64 - self._is_gold, *speech, *speech, 0x5E - self._is_gold, trainer_class, number])

    def lesson(self):
        self._run([0x5D - self._is_gold, self.facts.species_named["RATTATA"].id, 5, 0x61 - self._is_gold, TUTORIAL], ())

    def _run(self, script, commands=(0x5F, 0x60)):
        """Have the game run a script of its own kind that sets a battle up, fights it and returns to the map."""
        self.write("pc_items", [*script, *(command - self._is_gold for command in (*commands, 0x91))])
        self.write("script_mode", [1, 0xFF, 1, *self._place("pc_items", 0).to_bytes(2, "little")])
        assert self.session.wait_until(lambda seen: seen.scene == "battle", 900)

    def enemy_knows(self, *moves):
        self.write("enemy_battler", bytes(self.facts.move_named[move].id for move in moves).ljust(4, b"\0"), MOVES)
        self.write("enemy_battler", bytes([30] * len(moves)).ljust(4, b"\0"), PP)

    def turn(self, action, name=None, **more):
        return self.call("battle", action=action, **({"name": name} if name else {}), **more)

    def fight(self, action="auto", name=None):
        """Play the battle out, and repeat the call past each warning."""
        while (reply := self.turn(action, name)).get("cause") in WARNINGS:
            pass
        return reply


@contextmanager
def open_arena(rom, state_dir, **settings):
    """Yield an Arena in the bedroom of a new game."""
    settings = {"perception": "ram", "speed": 0, "seed": 1, "window": False} | settings
    with open_rig(rom=rom, state_dir=state_dir, **settings) as rig:
        reply = rig.call("choose", option="NEW GAME")
        while reply["scene"] != "overworld":
            menu = rig.observe().menu
            reply = rig.call("choose", option=menu.options[reply["screen"] == "name_choice"])
        arena = Arena(rig, rom)
        arena.write("options", [FAST_AND_PLAIN])
        yield arena
