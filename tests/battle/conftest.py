"""Stages battles on the real game by writing to its memory, which only a test may do."""

from contextlib import ExitStack

import pytest

from gbrig.assembly import open_host
from gen1.charmap import decode_name
from pokemon.battle.autoplay import finish_battle
from pokemon.battle.turn import take_turn
from pokemon.dialogue.speech import read_speech
from pokemon.memory.recall import Recall
from pokemon.menus.choosing import choose

ADDRESSES = {  # English, Japanese
    "tile_map": (0xC3A0, 0xC3A0),
    "opponent": (0xD059, 0xD036),
    "battle_type": (0xD05A, 0xD037),
    "trainer_number": (0xD05D, 0xD03A),
    "enemy_level": (0xD127, 0xD0EC),
    "enemy_hp": (0xCFE6, 0xCFCD),
    "enemy_status": (0xCFE9, 0xCFD0),
    "enemy_moves": (0xCFED, 0xCFD4),
    "enemy_speed": (0xCFFA, 0xCFE1),
    "enemy_max_hp": (0xCFF4, 0xCFDB),
    "enemy_stats": (0xCFF6, 0xCFDD),
    "own_stats": (0xD025, 0xD00C),
    "own_hp": (0xD015, 0xCFFC),
    "own_status": (0xD018, 0xCFFF),
    "disabled": (0xD06D, 0xD04A),
    "party_count": (0xD163, 0xD123),
    "party": (0xD16B, 0xD12B),
    "nicknames": (0xD2B5, 0xD257),
    "bag": (0xD31D, 0xD2A1),
    "options": (0xD355, 0xD2D4),
    "badges": (0xD356, 0xD2D5),
    "player_id": (0xD359, 0xD2D8),
    "map": (0xD35E, 0xD2DD),
    "safari_balls": (0xDA47, 0xD983),
}
MEMBER_BYTES = 44
FAST_AND_PLAIN = 0x81
FIRST_TRAINER_CLASS = 200


class Arena:
    def __init__(self, host):
        self.host, self.session = host, host.game.session
        hal = host.game.hal
        self._memory = hal.memory._pyboy.memory
        self.facts = self.session.facts
        self._japanese = self.facts.language == "ja"
        self._names = {species.dex: species for species in self.facts.species.values()}

    def write(self, name, data, offset=0):
        for index, value in enumerate(data):
            self._memory[ADDRESSES[name][self._japanese] + offset + index] = value

    def read(self, name, size=1, offset=0):
        start = ADDRESSES[name][self._japanese] + offset
        return int.from_bytes(bytes(self._memory[start : start + size]))

    def party(self, *members):
        """Each is (Pokédex number, level, English names of moves) and perhaps a dict of hp, pp and experience."""
        self.write("party_count", [len(members), *(self._names[member[0]].id for member in members), 0xFF])
        for slot, (dex, level, moves, *extra) in enumerate(members):
            self._member(slot, self._names[dex], level, [self.facts.move_named[move] for move in moves], *extra)
        self._forget()

    def bag(self, **counts):
        items = {item.key.upper().replace(" ", "_").replace("É", "E"): item.id for item in self.facts.items.values()}
        self.write(
            "bag", [len(counts), *(byte for name, count in counts.items() for byte in (items[name], count)), 0xFF]
        )
        self._forget()

    def _forget(self):
        """The screen showed nothing of what was written."""
        self.session.state.recall = Recall(self.facts)
        self.session.step()

    def wild(self, dex, level, as_if_on_map=None):
        self.write("enemy_level", [level])
        self._begin(self._names[dex].id, as_if_on_map)

    def trainer(self, trainer_class, number):
        self.write("trainer_number", [number])
        self._begin(FIRST_TRAINER_CLASS + trainer_class)

    def enemy_knows(self, move):
        self.write("enemy_moves", [self.facts.move_named[move].id, 0, 0, 0])

    def act(self, action, *arguments):
        return self.host.act(action.__name__, {}, lambda session: action(session, *arguments), lambda: None).content

    def turn(self, *arguments):
        return self.act(take_turn, *arguments)

    def choose(self, option):
        return self.act(choose, option)

    def fight(self, flee=False):
        """Fight as battle(auto) or battle(flee) does, and repeat the call past each warning."""
        while (report := self.act(finish_battle, flee)).get("cause") in ("low_hp", "outmatched", "new_move"):
            pass
        return report

    def name(self, dex):
        return self._names[dex].name

    @property
    def field(self):
        return self.session.adviser.field

    def _begin(self, opponent, as_if_on_map=None):
        real_map = self.read("map")
        self.write("opponent", [opponent])
        self.session.wait(8)
        self.write("map", [as_if_on_map or real_map])
        assert self.session.wait_until(lambda seen: seen.scene == "battle" and (seen.dialogue or not as_if_on_map), 900)
        self.write("map", [real_map])

    def _member(self, slot, species, level, moves, extra=None):
        extra = extra or {}
        gene = 8
        stats = [
            2 * (getattr(species, stat) + gene) * level // 100 + 5 for stat in ("attack", "defense", "speed", "special")
        ]
        max_hp = 2 * species.hp * level // 100 + level + 10  # even genes make the HP gene 0
        type_ids = {name: number for number, name in self.facts.types.items()}
        record = bytes([species.id]) + extra.get("hp", max_hp).to_bytes(2) + bytes([level, 0])
        record += bytes([type_ids[species.types[0]], type_ids[species.types[-1]], 0])
        record += bytes(move.id for move in moves).ljust(4, b"\0") + self.read("player_id", 2).to_bytes(2)
        record += (
            extra.get("experience", _experience(species.dex, level)).to_bytes(3) + bytes(10) + bytes([gene * 0x11] * 2)
        )
        record += bytes(extra.get("pp", [move.pp for move in moves])).ljust(4, b"\0") + bytes([level])
        self.write("party", record + b"".join(stat.to_bytes(2) for stat in (max_hp, *stats)), slot * MEMBER_BYTES)
        codes = {decode_name(bytes([code]), self.facts.language): code for code in range(0xFF, 0x04, -1)}
        codes |= {decode_name(bytes([code]), self.facts.language): code for code in range(0xFF, 0x7F, -1)}
        name_bytes = 6 if self._japanese else 11
        name = bytes(codes[letter] for letter in species.name)
        self.write("nicknames", name.ljust(name_bytes, b"\x50"), slot * name_bytes)


def _experience(dex, level):
    """The least for that level, for the species whose level matters here."""
    if dex <= 9 or 16 <= dex <= 18:
        return 6 * level**3 // 5 - 15 * level**2 + 100 * level - 140
    return 5 * level**3 // 4 if dex == 129 else level**3


def start_play(session):
    read_speech(session)
    while session.seen.scene != "overworld":
        choose(session, 1 if session.seen.screen == "name_choice" else 0)
    return read_speech(session)


@pytest.fixture
def open_arena(rom, save, lock_step):
    with ExitStack() as stack:

        def open_one(game="red", **settings):
            battery = None if game == "red-jp" else save("pewter")
            chosen = lock_step(**{"rom": rom(game), "save": battery, "perception": "ram", "seed": 1, **settings})
            arena = Arena(stack.enter_context(open_host(chosen)))
            assert arena.act(start_play)["scene"] == "overworld"
            arena.write("options", [FAST_AND_PLAIN])
            return arena

        yield open_one


RIGS = {
    "ram": {},
    "lagging-vision": {"perception": "vision", "hal": "bench", "rig": "native", "lag_ms": 500},
    "japanese": {"game": "red-jp", "perception": "vision"},
}


@pytest.fixture(params=RIGS)
def arena(request, open_arena):
    return open_arena(**RIGS[request.param])
