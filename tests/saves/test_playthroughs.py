import hashlib
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from common.errors import BadInput
from gbrig.assembly import open_host
from gbrig.playthroughs import current_folder
from gbrig.settings import load_settings
from gbrig.supervision import supervised
from gen1.rom.practice import SHIPPED_ROM
from pokemon.progress.playthroughs import Playthroughs, SaveSummary
from tests.saves.conftest import go_on

pytestmark = pytest.mark.anyio

COVE = 0


async def notes(agent):
    return (await agent("notes"))["notes"]


async def knows_the_cove(agent):
    return set("".join((await agent("get_wide_map", map_id=COVE))["rows"])) != {"?"}


async def test_a_new_game_starts_afresh_and_the_old_one_comes_back_with_its_save(play, sav):
    async with play(save=sav, perception="ram") as agent:
        await go_on(agent)
        await agent("objectives", action="add", kind="explore", text="See the cove", target=COVE)
        await agent("navigate_to", target_map_id=COVE)
        await agent("save_game")
        old = sav.read_bytes()
        await agent("load_rom", rom_path=SHIPPED_ROM.name)
        assert "another playthrough" in (await agent("choose", option="NEW GAME"))["notices"][0]
        assert ((await agent("objectives"))["objectives"], await knows_the_cove(agent)) == ([], False)

        await agent("load_rom", rom_path=SHIPPED_ROM.name)  # with the new game unsaved
        assert await knows_the_cove(agent)
        await agent("choose", option="NEW GAME")
        await agent("notes", topic="game", text="new")
        await agent("save_game", overwrite=True)
    async with play(save=sav, perception="ram") as agent:
        assert (await notes(agent), await knows_the_cove(agent)) == ({"game": "new"}, False)
    sav.write_bytes(old)
    async with play(save=sav, perception="ram") as agent:
        assert ((await agent("objectives"))["objectives"][0]["done"], await knows_the_cove(agent)) == (True, True)


async def test_two_new_games_that_got_the_same_id_are_kept_apart(play, tmp_path):
    for name in ("one", "two"):
        async with play(save=tmp_path / f"{name}.sav", perception="ram") as agent:
            await agent("choose", option="NEW GAME")
            await agent("notes", topic="game", text=name)
            await agent("wait", seconds=len(name) + ord(name[0]) % 2)
            await agent("save_game")
    for name in ("one", "two"):
        async with play(save=(tmp_path / f"{name}.sav").rename(tmp_path / f"{name}-2.sav"), perception="ram") as agent:
            assert await notes(agent) == {"game": name}


async def test_memory_follows_the_trainer_and_not_the_files_name(play, lock_step, sav, batteries):
    async with play(save=sav, perception="ram") as agent:
        await agent("notes", topic="whose", text="first")
        folder = agent.host.game.state.folder
    renamed = sav.rename(sav.with_name("renamed.sav"))
    assert current_folder(lock_step(save=renamed)) == folder
    async with play(save=renamed, perception="ram") as agent:
        assert await notes(agent) == {"whose": "first"}
    for other in (batteries[1], b""):
        renamed.write_bytes(other)
        async with play(save=renamed, perception="ram") as agent:
            assert await notes(agent) == {}


async def test_a_name_from_the_owner_outranks_the_game(play, sav):
    for name, expected in (("Léa's run", {}), ("2", {}), ("Léa's run", {"by": "Léa's run"})):
        async with play(save=sav, playthrough=name, perception="ram") as agent:
            await agent("choose", option="NEW GAME")
            assert (await notes(agent), (await agent("get_emulator_info"))["playthrough"]) == (expected, name)
            await agent("notes", topic="by", text=name)


@pytest.mark.parametrize("name", ["", "..", "../saves", "a/b", "x" * 61])
def test_a_name_that_is_no_folders_is_refused(name):
    with pytest.raises(BadInput, match="playthrough"):
        load_settings(None, {"playthrough": name})


@pytest.fixture
def released(tmp_path):
    """A state folder that release 0f6ad22 wrote. Gives its playthrough's folder the name that it would have here."""
    state = tmp_path / "state"
    with zipfile.ZipFile(Path(__file__).with_name("state-0f6ad22.zip")) as archive:
        archive.extractall(state)
    (save,), (folder,) = state.glob("saves/*"), state.glob("playthroughs/*")

    def filed_as(name=None):
        folder.rename(folder.with_name(name or f"practice-{hashlib.sha256(bytes(save)).hexdigest()[:12]}"))
        return save

    return filed_as


async def assert_is_the_released_playthrough(agent):
    assert await notes(agent) == {"Gran": "Gives tea"}
    assert [one.get("done") for one in (await agent("objectives"))["objectives"]] == [None, True]
    assert (await agent("get_wide_map", map_id=COVE))["read"][0]["text"] == "TALLOW COVE. Mind the puddles."


async def test_what_the_release_stored_is_found_and_then_follows_its_save(play, released, tmp_path):
    save = released()
    async with play(perception="ram") as agent:
        assert "notices" not in await go_on(agent)
        await assert_is_the_released_playthrough(agent)
    async with play(save=shutil.copy(save, tmp_path / "moved.sav"), perception="ram") as agent:
        await assert_is_the_released_playthrough(agent)


async def test_what_release_a6987e8_stored_opens_whole(play, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("state-a6987e8.zip")) as archive:
        archive.extractall(tmp_path / "state")
    async with play(perception="ram") as agent:
        assert "notices" not in await go_on(agent)
        await assert_is_the_released_playthrough(agent)
        assert (await agent("set_battle_policy"))["policy"]["heal_below"] == 37


async def test_the_releases_memory_of_a_save_that_has_moved_is_pointed_out(play, released):
    released("practice-0123456789ab")
    async with play(perception="ram") as agent:
        assert "--playthrough practice-0123456789ab" in (await agent("get_game_state"))["notices"][0]
    async with play(perception="ram", playthrough="practice-0123456789ab") as agent:
        await assert_is_the_released_playthrough(agent)


async def test_the_releases_save_and_memory_of_an_overdump_that_had_no_pack_are_found(play, released, tmp_path):
    dump = SHIPPED_ROM.read_bytes() * 2
    (tmp_path / "over.gb").write_bytes(dump)
    save = tmp_path / "state" / "saves" / f"game-{hashlib.sha256(dump).hexdigest()[:8]}.sav"
    released(f"sim-{hashlib.sha256(bytes(save)).hexdigest()[:12]}").rename(save)
    async with play(rom=tmp_path / "over.gb", perception="ram") as agent:
        assert (await go_on(agent))["map_id"] == COVE
        await assert_is_the_released_playthrough(agent)


def test_the_releases_stop_and_tripwire_still_hold(lock_step, released):
    settings = lock_step(web={"http": "0"}, policy={"tripwire": "hold"})
    with open_host(settings) as host, supervised(settings, host):
        assert "emergency stop" in host.restraint
        host.restrain("operator", None)
        assert "waits for a person" in host.restraint


async def test_on_a_console_the_releases_memory_is_kept_and_a_new_game_counts_once_it_is_saved(console, released):
    cartridge = released("pi-cartridge")
    for saves in (False, True):
        async with console(cartridge) as agent:
            await go_on(agent)
            await assert_is_the_released_playthrough(agent)
        async with console(cartridge) as agent:
            await agent("choose", option="NEW GAME")
            assert (await notes(agent), await knows_the_cove(agent)) == ({}, False)
            await agent("notes", topic="game", text="new")
            await agent("save_game", overwrite=True) if saves else None
    async with console(cartridge) as agent:
        await go_on(agent)
        assert await notes(agent) == {"game": "new"}


async def test_real_cartridges_are_told_apart_by_name_release_and_id_on_screen(console, rom, save):
    async def insert(name, game="red"):
        async with console(save(name), rom(game)) as agent:
            told = await agent("choose", option="CONTINUE")
            await agent("choose", option="CONTINUE")
            if "refresh_state" in str(told.get("notices")) or not await notes(agent):
                await agent("refresh_state", what="moves")
            found = await notes(agent)
            await agent("notes", topic="first", text=found.get("first", f"{game} {name}"))
            return found.get("first")

    # All but pewter are RED's, and fuchsia's has another ID.
    assert [await insert(name) for name in ("outside-mt-moon", "pewter", "fuchsia")] == [None] * 3
    assert await insert("pewter", "blue") is None
    assert [await insert(name) for name in ("bills-house", "pewter", "celadon")] == [
        "red outside-mt-moon",
        "red pewter",
        "red fuchsia",
    ]


def test_the_card_and_the_id_choose_among_a_consoles_playthroughs(tmp_path):
    def insert(name, progress, trainer_id=None, game="red"):
        playthroughs = Playthroughs(tmp_path, ["pi"], None)
        playthroughs.open(None, None, on_console=True)
        playthroughs.by_card(game, name, SaveSummary(*progress))
        if trainer_id:
            playthroughs.by_id(game, name, trainer_id)
            playthroughs.card_saved(name, SaveSummary(*progress))
        return playthroughs.current

    assert insert("RED", (2, 9, 300), 111) == "pi"
    assert insert("ASH", (2, 9, 300)) == "pi-2"
    assert insert("RED", (2, 9, 300), game="blue") == "pi-3"
    assert insert("RED", (0, 1, 20)) == "pi-4"  # less far on
    assert insert("RED", (2, 9, 301)) == "pi"
    assert insert("RED", (5, 30, 900), 222) == "pi-5"  # further on, but the ID tells
    assert insert("RED", (3, 9, 400)) == "pi-6"  # played on elsewhere, which only the ID can show
    assert insert("RED", (3, 9, 400), 111) == insert("RED", (3, 9, 400)) == "pi"
    assert insert("ASH", (3, 9, 400)) != "pi-2"  # nor does a name do where no ID was ever seen


def test_a_record_of_version_1_with_no_id_is_still_found_by_its_name(tmp_path):
    (tmp_path / "pi").mkdir()
    record = {"version": 1, "game": "red", "slot": "pi", "begun": True, "name": "ASH", "progress": [1, 2, 3]}
    (tmp_path / "pi" / "playthrough.json").write_text(json.dumps(record))
    playthroughs = Playthroughs(tmp_path, ["pi"], None)
    playthroughs.open(None, None, on_console=True)
    assert (playthroughs.by_name("red", "ASH"), playthroughs.current) == (True, "pi")


async def test_japanese_red_on_a_console_finds_each_saved_game_again(console, rom, tmp_path):
    for choice in ("2", "3"):
        async with console(tmp_path / f"{choice}.sav", rom("red-jp")) as agent:
            state = await agent("choose", option="NEW GAME")
            while state.get("screen") == "name_choice":
                state = await agent("choose", option=choice)
            await agent("notes", topic="name", text=choice)
            await agent("save_game")
            assert json.loads((agent.host.game.state.folder / "playthrough.json").read_text())["progress"]
    async with console(tmp_path / "2.sav", rom("red-jp")) as agent:
        await go_on(agent)
        assert await notes(agent) == {"name": "2"}
