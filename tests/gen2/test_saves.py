"""Generation II's battery files are told from each other and from Generation I's, and menus do not count as saves."""

import shutil
from contextlib import closing

import pytest

from gbrig.backends import open_hal
from gen2 import battery
from hal.buttons import Button
from pokemon.packs import load_facts
from pokemon.ram.reader import ram_reader
from tests.saves.conftest import left_on as left_on
from tests.saves.conftest import serve as serve
from tests.saves.test_other_playthroughs import notes
from tests.saves.test_save_belongs_to_a_game import made_up_rom, press, refusal

SCRIPT = bytes.fromhex("3455ffff")
CRYSTAL_COPIES = ((0x2009, 0x2D0D), (0x1209, 0x1F0D))  # where each starts, and its checksum


def made_up_crystal():
    """A save of trainer 258, called A, after an hour's play on a map with one person."""
    data = bytearray(0xB7A)
    data[:4], data[0x4A], data[0x2B4], data[0x2BD:0x2C1] = b"\x01\x02\x80\x50", 1, 1, SCRIPT
    file = bytearray(0x8000)
    for start, checksum in CRYSTAL_COPIES:
        file[start - 1 : start + len(data)] = b"\x63" + data
        file[checksum : checksum + 3] = sum(data).to_bytes(2, "little") + b"\x7f"
    return file


def test_the_second_copy_is_read_when_the_first_is_damaged():
    file = made_up_crystal()
    file[0x200B] = 0x81
    assert (battery.read_trainer(file, "crystal"), battery.read_play_frames(file, "crystal")) == (("A", 258), 216000)
    assert battery.read_trainer(file, "gold") is None
    file[0x120B] = 0x81
    assert not battery.holds_save(file)


def test_a_save_plays_only_on_a_rom_that_has_its_maps_scripts(lock_step, tmp_path):
    (save := tmp_path / "game.sav").write_bytes(made_up_crystal())

    def refused_by(title, contents):
        return refusal(lock_step(rom=made_up_rom(tmp_path / "game.gb", title, contents), save=save))

    assert "another release: Pokémon Crystal." in refused_by(b"POKEMON_GLD", SCRIPT)
    assert "Crystal in another language" in refused_by(b"PM_CRYSTAL", b"")
    assert refused_by(b"PM_CRYSTAL", SCRIPT) is None


def new_game(settings, *, saving, idle_frames=0):
    """Begin a game and open its menu. Return how many saves the emulator counted."""
    with closing(open_hal(settings)) as hal:
        hal.clock.wait_until(400 + idle_frames, picture=False)
        press(hal, [Button.A] * 300 + [Button.B] * 20 + [Button.START, Button.DOWN, Button.DOWN])
        press(hal, [Button.A] * 15 * saving + [Button.B] * 4 + [Button.START, Button.B] * 6)
        return hal.memory.battery.saves


@pytest.mark.parametrize("game", ["gold", "crystal"])
def test_playing_without_saving_writes_no_file(lock_step, rom, tmp_path, game):
    assert new_game(lock_step(rom=rom(game), save=tmp_path / "game.sav", model="cgb"), saving=False) == 0
    assert not (tmp_path / "game.sav").exists()


@pytest.mark.parametrize(
    ("game", "named", "others"),
    [("gold", "Gold or Silver", ["crystal", "red"]), ("crystal", "Crystal", ["gold", "silver", "yellow"])],
)
def test_a_real_save_is_refused_by_other_games_and_survives_damage(lock_step, rom, tmp_path, game, named, others):
    save, copy = tmp_path / "game.sav", tmp_path / "copy.sav"
    assert new_game(lock_step(rom=rom(game), save=save, model="cgb"), saving=True) > 0
    shutil.copyfile(save, copy)
    for other in others:
        assert f"another release: Pokémon {named}." in refusal(lock_step(rom=rom(other), save=copy))
    if game == "gold":
        assert "belongs to" in refusal(lock_step(rom=rom("silver"), save=save))
    whole = save.read_bytes()
    copy.write_bytes(damaged := whole[:0x200B] + b"\x99\x99" + whole[0x200D:])
    assert battery.read_trainer(damaged, game) == battery.read_trainer(whole, game) is not None
    assert refusal(lock_step(rom=rom(game), save=copy)) is None


def test_crystals_records_are_read_while_another_bank_of_work_ram_is_mapped(lock_step, rom, tmp_path):
    with closing(open_hal(lock_step(rom=rom("crystal"), save=tmp_path / "game.sav"))) as hal:
        press(hal, [Button.A] * 300 + [Button.B] * 20)
        reader, money, banks = ram_reader(load_facts("crystal")), set(), set()
        for frame in range(200):
            hal.pad.hold([Button.START] * (frame % 40 < 10))
            hal.clock.wait_until(hal.clock.frame + 1, picture=False)
            money.add(reader.money(hal.memory.work_ram()))
            banks.add(hal.memory.read(0xFF70, 1)[0] & 7)
    assert (money, max(banks) > 1) == ({3000}, True)


@pytest.mark.anyio
async def test_a_console_tells_two_trainers_of_one_name_apart_and_play_keeps_their_saves(
    left_on, lock_step, rom, tmp_path
):
    saves = [tmp_path / "one.sav", tmp_path / "two.sav"]
    for seed, save in enumerate(saves):
        new_game(lock_step(rom=rom("gold"), save=save, model="cgb"), saving=True, idle_frames=7 * seed)
    one, two = (battery.read_trainer(save.read_bytes(), "gold") for save in saves)
    assert (one.name == two.name, one.id == two.id) == (True, False)
    for save, note, kept in ((saves[0], "a", "a"), (saves[1], "b", "b"), (saves[0], "c", "ac")):
        before = save.read_bytes()
        with left_on(save, rom("gold")) as server:
            async with server(unattended=True, game="gold") as agent:
                await agent("continue_game")
                await agent("refresh_state", what="card")
                await agent("notes", topic=note, text="seen")
                assert set(await notes(agent)) == set(kept)
                assert (await agent("save_game"))["cause"] == "protected_save"
                await agent("close_menus")
                await agent("press_button", button="start")
                assert (await agent("choose", option="SAVE"))["cause"] == "protected_save"
        assert save.read_bytes()[0x2000:0x2D6C] == before[0x2000:0x2D6C]  # the rest has work space
