import json
import unicodedata
from types import SimpleNamespace

import numpy as np
import pytest

from gen1.ram import RamReader
from gen1.releases import GAMES
from pokemon.packs import load_facts
from pokemon.ram.live import LiveRamReader

CERULEAN_MART = 67
WORK_RAM = 0xC000
SPRITES, TILE_MAP = 0xC100 - WORK_RAM, 0xC3A0 - WORK_RAM
REAL_GAMES = sorted(set(GAMES) - {"practice"})
# The disassemblies' addresses, in English Red and Blue, Yellow, the European releases and the Japanese ones.
# The tests write through these, so that a mistake in a release's record cannot cancel itself out.
SYMBOLS = {
    "joy_ignore": (0xCD6B, 0xCD6B, 0xCD6B, 0xCD66),
    "font_loaded": (0xCFC4, 0xCFC3, 0xCFC9, 0xCFAB),
    "walk_counter": (0xCFC5, 0xCFC4, 0xCFCA, 0xCFAC),
    "enemy_mon": (0xCFE5, 0xCFE4, 0xCFEA, 0xCFCC),
    "battle_mon": (0xD014, 0xD013, 0xD019, 0xCFFB),
    "is_in_battle": (0xD057, 0xD056, 0xD05C, 0xD034),
    "cur_opponent": (0xD059, 0xD058, 0xD05E, 0xD036),
    "battle_type": (0xD05A, 0xD059, 0xD05F, 0xD037),
    "player_disabled_move": (0xD06D, 0xD06C, 0xD072, 0xD04A),
    "player_name": (0xD158, 0xD157, 0xD15D, 0xD11D),
    "party_count": (0xD163, 0xD162, 0xD168, 0xD123),
    "party_mons": (0xD16B, 0xD16A, 0xD170, 0xD12B),
    "party_mon_nicks": (0xD2B5, 0xD2B4, 0xD2BA, 0xD257),
    "num_bag_items": (0xD31D, 0xD31C, 0xD322, 0xD2A1),
    "player_money": (0xD347, 0xD346, 0xD34C, 0xD2CB),
    "obtained_badges": (0xD356, 0xD355, 0xD35B, 0xD2D5),
    "map_pal_offset": (0xD35D, 0xD35C, 0xD362, 0xD2DC),
    "cur_map": (0xD35E, 0xD35D, 0xD363, 0xD2DD),
    "y_coord": (0xD361, 0xD360, 0xD366, 0xD2E0),
    "x_coord": (0xD362, 0xD361, 0xD367, 0xD2E1),
    "cur_map_tileset": (0xD367, 0xD366, 0xD36C, 0xD2E6),
    "number_of_warps": (0xD3AE, 0xD3AD, 0xD3B3, 0xD32D),
    "num_hall_of_fame_teams": (0xD5A2, 0xD5A1, 0xD5A7, 0xD521),
    "walk_bike_surf_state": (0xD700, 0xD6FF, 0xD705, 0xD67F),
    "status_flags_5": (0xD730, 0xD72F, 0xD735, 0xD6AF),
}


def addresses(game):
    column = {"red": 0, "blue": 0, "yellow": 1, "de": 2, "fr": 2, "es": 2, "jp": 3}[game.rpartition("-")[2]]
    return SimpleNamespace(**{name: row[column] - WORK_RAM for name, row in SYMBOLS.items()})


@pytest.mark.parametrize("game", REAL_GAMES)
def test_each_releases_record_has_the_disassemblys_addresses(game):
    assert {name: getattr(GAMES[game].ram, name) for name in SYMBOLS} == vars(addresses(game))


def made_up_ram(game, map_id=CERULEAN_MART):
    facts = load_facts(game)
    wram, at, game_map = bytearray(0x2000), addresses(game), facts.maps[map_id]
    wram[at.cur_map], wram[at.x_coord], wram[at.y_coord] = map_id, 3, 6
    wram[at.cur_map_tileset : at.cur_map_tileset + 3] = game_map.tileset, game_map.height // 2, game_map.width // 2
    return wram, at, RamReader(facts)


def with_member(wram, at, species_index):
    record = bytearray(44)
    record[0], record[2], record[4], record[8], record[29], record[33], record[35] = (
        species_index,
        9,
        8,
        33,
        0xC5,
        7,
        21,
    )
    wram[at.party_count], wram[at.party_mon_nicks : at.party_mon_nicks + 2] = 1, b"\x80\x50"
    wram[at.party_mons : at.party_mons + 44] = record
    return bytes(wram)


@pytest.mark.parametrize("game", ["red", "yellow", "red-jp"])
def test_all_151_species_are_told_apart_by_their_internal_index(game):
    wram, at, reader = made_up_ram(game)
    parties = {index: reader.read(with_member(wram, at, index)).party for index in range(256)}
    dex = {index: load_facts(game).species_named[party[0].species].dex for index, party in parties.items() if party}
    assert sorted(dex.values()) == list(range(1, 152))
    assert (dex[0x01], dex[0x15], dex[0x54], dex[0x99], dex[0xBE]) == (112, 151, 25, 1, 71)


def test_pp_ups_status_bag_money_and_badges_are_decoded():
    wram, at, reader = made_up_ram("red")
    wram[at.num_bag_items : at.num_bag_items + 5] = 2, 0x14, 12, 0x06, 1
    wram[at.player_money : at.player_money + 3], wram[at.obtained_badges] = b"\x01\x23\x45", 0b101
    seen = reader.read(with_member(wram, at, 0x54))
    member = seen.party[0]
    assert (member.name, member.level, member.hp, member.max_hp, member.status) == ("A", 7, 9, 21, "PSN")
    assert [(move.name, move.pp, move.max_pp) for move in member.moves] == [("TACKLE", 5, 56)]
    assert [(item.name, item.count) for item in seen.bag] == [("POTION", 12), ("BICYCLE", None)]
    assert (seen.money, seen.badges) == (12345, ("BOULDER", "THUNDER"))


def test_unprivileged_it_tells_nothing_that_is_off_screen():
    wram, at, _ = made_up_ram("red")
    seen = RamReader(load_facts("red"), privileged=False).read(with_member(wram, at, 0x54))
    assert (seen.map_id, seen.party, seen.bag, seen.money, seen.badges) == (CERULEAN_MART, None, None, None, None)


def test_a_warps_new_map_is_not_paired_with_the_old_coordinates():
    wram, at, reader = made_up_ram("red")
    wram[at.cur_map] = 3
    seen = reader.read(bytes(wram))
    assert (seen.scene, seen.map_id) == ("transition", None)


def test_a_step_under_way_is_a_stride():
    wram, at, reader = made_up_ram("red")
    wram[at.walk_counter], wram[SPRITES + 5] = 5, 0xFF
    stride = reader.read(bytes(wram)).player.stride
    assert (stride.direction, stride.pixels) == ("left", 6)


def test_a_battles_wipe_is_not_read_as_digits():
    wram, _, reader = made_up_ram("red")
    wram[TILE_MAP : TILE_MAP + 100] = b"\xff" * 100
    seen = reader.read(bytes(wram))
    assert (seen.scene, any(seen.text)) == ("transition", False)


def plain(text):
    return " ".join(unicodedata.normalize("NFKC", str(text)).translate(str.maketrans("リヘベペ", "りへべぺ")).split())


def disagreements(label, seen):
    told = {"scene": seen.scene, "dialogue": seen.dialogue}
    if label.get("scene") == "overworld":
        told |= {"map_id": seen.map_id, "x": seen.player.x, "y": seen.player.y, "facing": seen.player.facing}
        told |= {"walkable": list(seen.walkable), "npcs": [[npc.dx, npc.dy] for npc in seen.npcs]}
    yield from (key for key, value in told.items() if key in label and plain(value) != plain(label[key]))
    yield from (phrase for row, phrase in label["phrases"] if plain(phrase) not in plain(seen.text[row]))
    if label.get("selected") and not plain(seen.menu.selected).startswith(plain(label["selected"])):
        yield "selected"
    for side, panel in label.get("battle", {}).items():
        shown = getattr(seen.battle, side)
        yield from (key for key, value in panel.items() if plain(getattr(shown, key)) != plain(value))


@pytest.mark.parametrize("privileged", [True, False])
def test_it_agrees_with_every_label_of_the_corpus(shared, privileged):
    lines = (shared / "corpus" / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    labels = {label["id"]: label for label in map(json.loads, lines)}
    wrong, count = {}, 0
    for snapshots in map(np.load, (shared / "corpus").glob("wram-*.npz")):
        for name, wram in zip(snapshots["ids"], snapshots["wram"], strict=True):
            seen = RamReader(load_facts(labels[name]["game"]), privileged).read(wram.tobytes())
            count += 1
            if found := list(disagreements(labels[name], seen)):
                wrong[name] = found
    assert (wrong, count > 1000) == ({}, True)


class Snapshot:
    wram = b""

    def read_spans(self, spans):
        return b"".join(self.wram[span.start - 0xC000 : span.stop - 0xC000] for span in spans)


def test_the_parts_that_are_fetched_in_play_tell_all_that_the_whole_does(shared):
    lines = (shared / "corpus" / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    games, memory = {label["id"]: label["game"] for label in map(json.loads, lines)}, Snapshot()
    live = {game: LiveRamReader(memory, load_facts(game)) for game in set(games.values())}
    exact_hp = 0
    for snapshots in map(np.load, (shared / "corpus").glob("wram-*.npz")):
        for name, wram in zip(snapshots["ids"], snapshots["wram"], strict=True):
            memory.wram = wram.tobytes()
            seen = live[games[name]].read()
            assert seen == RamReader(load_facts(games[name])).read(memory.wram), name
            exact_hp += bool(seen.battle and seen.battle.enemy and seen.battle.enemy.max_hp)
    assert exact_hp > 50


@pytest.mark.anyio
@pytest.mark.parametrize("game", ["red", "yellow", "red-jp"])
async def test_the_title_is_passed_from_ram(play, rom, game):
    async with play(rom=rom(game), perception="ram") as agent:
        assert (await agent("do_action", action="text"))["screen"] == "main_menu"
