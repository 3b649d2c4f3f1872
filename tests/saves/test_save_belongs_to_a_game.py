"""A save is refused at the start, and left as it is, unless it is this ROM's."""

import shutil
from contextlib import closing

import pytest
from click.testing import CliRunner

from calibration.shading import native_screen
from common.errors import BadInput
from gbrig.backends import open_hal, why_no_pack
from gbrig.cli import main
from gbrig.settings import load_settings
from gen1.battery import other_game
from gen1.ram import RamReader
from gen1.releases import GAMES
from gen1.rom.practice import SHIPPED_ROM
from hal.buttons import Button
from hal.cartridge import read_cartridge
from hal.sim import SimHal
from pokemon.packs import load_facts
from pokemon.vision.reader import ScreenReader
from tests.saves.conftest import go_on

pytestmark = pytest.mark.anyio

WITHOUT_PACK = ("gold", "silver", "crystal", "pinball", "zelda-dx", "kirby", "yellow-legacy")
MAP_HEADER, TILESET_HEADER = bytes.fromhex("06 0407 1141 2242 3343 00"), bytes.fromhex("1a 4444 5545 6617")
OBJECTS = b"\x77\x47"


def made_up_rom(path, title, contents=b"", banks=2):
    """A ROM that does nothing, with a battery of 32 KB."""
    rom = bytearray(banks * 0x4000)
    rom[0x100:0x102], rom[0x134 : 0x134 + len(title)] = b"\x18\xfe", title
    rom[0x147:0x14B] = 0x1B, banks.bit_length() - 2, 3, 1
    rom[0x14D] = -sum(byte + 1 for byte in rom[0x134:0x14D]) & 0xFF
    rom[0x4000 : 0x4000 + len(contents)] = contents
    path.write_bytes(rom)
    return path


def made_up_save(checksum_at=0x3523, party_at=0x2F2C, header_at=0x2613):
    """A Generation I save with a name, an empty party, made-up pointers and its checksum."""
    battery = bytearray(0x8000)
    battery[0x2598:0x259A], battery[party_at + 1] = b"\x80\x50", 0xFF
    for offset, data in {0: MAP_HEADER, 0x42: OBJECTS, 0x1BD: b"\x08\x0e", 0x1C4: TILESET_HEADER}.items():
        battery[header_at + offset : header_at + offset + len(data)] = data
    battery[checksum_at] = ~sum(battery[0x2598:checksum_at]) & 0xFF
    return bytes(battery)


def refusal(settings):
    """Why the start was refused, or None. The file is unchanged either way."""
    before = settings.save.read_bytes()
    try:
        open_hal(settings).close()
    except BadInput as error:
        return str(error)
    finally:
        assert settings.save.read_bytes() == before
    return None


@pytest.mark.parametrize("header_at", [0x2613, 0x2661], ids=["as released", "moved by a hack"])
def test_with_no_pack_a_pokemon_save_plays_only_on_a_rom_that_its_pointers_fit(lock_step, sav, tmp_path, header_at):
    sav.write_bytes(made_up_save(header_at=header_at))
    fitting = MAP_HEADER + OBJECTS + TILESET_HEADER
    own = made_up_rom(tmp_path / "own.gb", b"POKEMON BLUE", fitting)
    for moved in (fitting.replace(b"\x44\x44", b"\x54\x44"), fitting.replace(b"\x33\x43", b"\x34\x43"), b""):
        why = refusal(lock_step(rom=made_up_rom(tmp_path / "other.gb", b"POKEMON BLUE", moved), save=sav))
        assert "international Pokémon Red, Green or Blue" in why
        assert "such as own.gb," in why
    assert refusal(lock_step(rom=own, save=sav)) is None


def test_a_rom_of_the_same_title_is_checked_even_against_a_save_that_gbrig_wrote(lock_step, sav, tmp_path):
    own = made_up_rom(tmp_path / "own.gb", b"POKEMON BLUE", MAP_HEADER + OBJECTS + TILESET_HEADER)
    sav.unlink()
    with closing(open_hal(lock_step(rom=own, save=sav))) as hal:
        hal.memory.battery.write(made_up_save())
        hal.memory.battery.look = lambda frame: True  # this ROM never wrote it, so its RAM is not to be stored
    assert "another release" in refusal(lock_step(rom=made_up_rom(tmp_path / "hack.gb", b"POKEMON BLUE"), save=sav))


def test_saves_are_named_by_their_layout_or_their_marks(lock_step, sav, tmp_path, batteries):
    other = made_up_rom(tmp_path / "other.gb", b"OTHER")
    assert "the practice cartridge" in refusal(lock_step(rom=other, save=sav))
    sav.write_bytes(made_up_save(0x3594, 0x2ED5, 0x2609))
    assert "another release: Japanese Pokémon" in refusal(lock_step(save=sav))
    gold = bytearray(0x8000)
    gold[0x2008], gold[0x2D6B] = 99, 127
    sav.write_bytes(gold)
    assert all("Gold or Silver" in refusal(lock_step(rom=rom, save=sav)) for rom in (other, SHIPPED_ROM))
    assert refusal(lock_step(rom=made_up_rom(tmp_path / "gold.gb", b"POKEMON_GLD"), save=sav)) is None


def test_a_damaged_save_is_refused_and_a_blank_one_is_not(lock_step, sav, batteries):
    sav.write_bytes(batteries[0][:0x2100] + b"\x77" + batteries[0][0x2101:])
    assert "damaged, or of a game other than practice" in refusal(lock_step(save=sav))
    sav.write_bytes(b"\xff" * 0x8000)
    assert refusal(lock_step(save=sav)) is None


def test_a_save_that_shows_nothing_stays_with_the_game_that_it_was_played_with(lock_step, sav, tmp_path):
    sav.write_bytes(b"high score".ljust(0x8000, b"\0"))
    assert refusal(lock_step(rom=made_up_rom(tmp_path / "one.gb", b"ONE"), save=sav)) is None
    assert refusal(lock_step(rom=made_up_rom(tmp_path / "rebuilt.gb", b"ONE", b"mended"), save=sav)) is None
    second = lock_step(rom=made_up_rom(tmp_path / "two.gb", b"TWO"), save=sav)
    assert "belongs to rebuilt.gb (ONE)" in (why := refusal(second))
    (note,) = (tmp_path / "state").rglob("played-with.json")
    assert f"delete {note}" in why
    note.unlink()
    assert refusal(second) is None


def test_the_save_in_the_settings_goes_only_with_the_rom_beside_it(tmp_path):
    one, two = (made_up_rom(tmp_path / f"{name}.gb", name.encode()) for name in ("one", "two"))
    (file := tmp_path / "settings.toml").write_text('rom = "one.gb"\nsave = "one.sav"\nplaythrough = "Kim"')
    for flags in ({}, {"rom": one}, {"rom": shutil.copy(one, tmp_path / "copy.gb")}):
        assert load_settings(file, flags).save == tmp_path / "one.sav"
    other = load_settings(file, {"rom": two})
    assert (other.rom, other.save, other.playthrough) == (two, None, None)
    assert load_settings(file, {"rom": two, "save": tmp_path / "two.sav"}).save == tmp_path / "two.sav"


@pytest.mark.parametrize("key", ["rom", "save", "record", "state_dir", "rom_folders", "profile_folders"])
def test_a_path_in_the_home_of_nobody_is_refused_by_name(tmp_path, key):
    path, several = "~nobody-here/red.gb", key.endswith("folders")
    (tmp_path / "settings.toml").write_text(f"{key} = {[path] if several else path!r}")
    with pytest.raises(BadInput, match=f"{key}.*no home folder"):
        load_settings(tmp_path / "settings.toml", {})
    ended = CliRunner().invoke(main, ["serve", f"--{key.replace('_', '-').removesuffix('s')}", path])
    assert (ended.exit_code, "no home folder" in ended.output) == (2, True)


def test_the_owner_of_a_larger_hack_is_not_told_to_dump_it_again(tmp_path):
    why = why_no_pack(read_cartridge(made_up_rom(tmp_path / "hack.gb", b"POKEMON YELLOW", banks=128)))
    assert ("a translation or a hack" in why, "again" in why) == (True, False)


@pytest.mark.parametrize(
    ("name", "game", "named"),
    [
        ("saves/pewter", "yellow", "Red, Green or Blue"),
        ("saves/mansion", "red-de", "with English names"),
        ("saves/rock-tunnel", "red-de", "with English names"),  # its pointers fit
        ("saves/celadon", "gold", "Red, Green or Blue"),
        ("odd/red-in-center", "blue", "Red, Green or Blue"),
        ("odd/italian-blue", "blue", "Red, Green or Blue"),
        ("odd/german-yellow", "yellow", "Yellow, with German names"),
        ("odd/french-yellow-73728", "yellow", "Pokémon Yellow"),
        ("odd/yellow-pc", "yellow-legacy", "Pokémon Yellow"),
    ],
)
def test_real_saves_that_cannot_work_are_refused_by_name(lock_step, rom, shared, sav, name, game, named):
    shutil.copyfile(shared / f"{name}.sav", sav)
    assert named in refusal(lock_step(rom=rom(game), save=sav, model="cgb"))


async def test_a_save_that_red_has_written_is_not_moved_to_blue(play, lock_step, rom, save):
    pewter = save("pewter")
    assert refusal(lock_step(rom=rom("blue"), save=pewter)) is None
    async with play(rom=rom("red"), save=pewter, perception="ram") as agent:
        await go_on(agent)
        await agent("save_game")
    assert "belongs to red.gb" in refusal(lock_step(rom=rom("blue"), save=pewter))


@pytest.mark.parametrize("game", [game for game in GAMES if game != "practice"])
async def test_each_releases_own_save_is_taken_where_nothing_is_known_of_it(play, rom, sav, game):
    sav.unlink()
    async with play(rom=rom(game), save=sav, perception="ram") as agent:
        state = await agent("choose", option="NEW GAME")
        while state.get("screen") == "name_choice":
            state = await agent("choose", option="2")
        assert (await agent("save_game"))["outcome"] == "done"
    assert other_game(sav.read_bytes(), rom(game).read_bytes(), game) is None


@pytest.mark.parametrize(
    ("game", "rows_to_save", "named"),
    [
        ("yellow-legacy", 3, "Yellow"),
        ("zelda-dx", 0, "Link's Awakening"),
    ],
)
def test_a_game_with_no_pack_takes_its_own_save_and_red_names_it(lock_step, rom, tmp_path, game, rows_to_save, named):
    save = tmp_path / "game.sav"
    with closing(SimHal(rom(game), save, model="cgb")) as hal:
        press(hal, [Button.A] * 300 + [Button.B] * 20 + [Button.START] + [Button.DOWN] * rows_to_save + [Button.A] * 15)
    assert named in refusal(lock_step(rom=rom("red"), save=save))
    assert refusal(lock_step(rom=rom(game), save=save, model="cgb")) is None


def press(hal, buttons, until=lambda: False):
    for button in buttons:
        for held in ([button], []):
            hal.pad.hold(held)
            hal.clock.wait_until(hal.clock.frame + (8 if held else 32), picture=False)
        if until():
            return


@pytest.mark.parametrize("game", [*GAMES, *WITHOUT_PACK])
def test_every_shared_save_plays_or_is_refused_unchanged(lock_step, rom, shared, tmp_path, game):
    """A save that plays must come up on its own map and square, drawn as the pack has it, and let the player act."""
    path, played = SHIPPED_ROM if game == "practice" else rom(game), []
    originals = sorted([*shared.glob("saves/*.sav"), *shared.glob("odd/*.sav")])
    for original in originals:
        save, battery = tmp_path / original.name, original.read_bytes()
        save.write_bytes(battery)
        settings = lock_step(rom=path, save=save, model="cgb")
        if refusal(settings) is None:
            assert_comes_up_whole(settings, game, battery)
            played.append(original.stem)
        assert save.read_bytes() == battery
    print(f"{game}: {len(played)} played, {len(originals) - len(played)} refused")
    assert game != "red" or {path.stem for path in shared.glob("saves/*.sav")} <= set(played)


def assert_comes_up_whole(settings, game, battery):
    reader, place = RamReader(load_facts(game)), (battery[0x260A], battery[0x260E], battery[0x260D])
    with closing(open_hal(settings)) as hal:

        def seen():
            return reader.read(hal.memory.work_ram())

        press(hal, [Button.A] * 100, until=lambda: seen().screen == "continue")
        hal.clock.wait_until(hal.clock.frame + 60)  # the card is drawn before the game reads a button
        press(hal, [Button.A])
        hal.clock.wait_until(hal.clock.frame + 120)
        picture = hal.capture.latest().bgr()
        assert (seen().scene, seen().map_id, seen().player.x, seen().player.y) == ("overworld", *place)
        hal.pad.hold([Button.START])
        hal.clock.wait_until(hal.clock.frame + 60)
        assert seen().screen == "start_menu"
    shown = ScreenReader([game]).read(native_screen(picture))
    assert place in {(shown.map_id, shown.player.x, shown.player.y), *((at.map_id, at.x, at.y) for at in shown.places)}
