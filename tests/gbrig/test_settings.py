import pytest
from click.testing import CliRunner

from common.errors import BadInput
from gbrig.api import open_rig
from gbrig.cli import main
from gbrig.settings import default_settings_file, load_settings
from gen1.rom.practice import SHIPPED_ROM
from hal.cartridge import CHECKSUM, COLOUR_FLAG, COLOUR_ONLY

CLEAN = 'version = 1\nhal = "bench"\nlag_ms = 100\nrom = "roms/pokémon.gb"\n\n[faults]\ndropped = 0.1\n'


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "settings.toml").write_bytes(text.encode(encoding))
        return tmp_path / "settings.toml"

    return write


def test_flags_outrank_the_file_which_outranks_a_commands_defaults(written):
    settings = load_settings(written(CLEAN), {"lag_ms": 200}, {"hal": "sim", "speed": 0})
    assert (settings.hal, settings.lag_ms, settings.speed, settings.faults.dropped) == ("bench", 200, 0, 0.1)


def test_a_relative_path_starts_at_the_files_folder(written, tmp_path):
    assert load_settings(written(CLEAN), {}).rom == tmp_path / "roms" / "pokémon.gb"


def test_the_file_in_the_configuration_folder_is_read_unasked():
    default_settings_file().parent.mkdir(parents=True)
    default_settings_file().write_text('model = "cgb"')
    assert load_settings(None, {}).model == "cgb"


def test_a_file_saved_by_windows_reads_as_a_clean_one(written):
    clean = load_settings(written(CLEAN), {})
    assert load_settings(written(CLEAN.replace("\n", "\r\n"), "utf-8-sig"), {}) == clean


def test_a_flag_can_mend_a_combination_that_the_file_leaves_impossible(written):
    assert load_settings(written('hal = "pi"\nperception = "ram"'), {"hal": "sim"}).perception == "ram"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("lag_sm = 5", "unknown key 'lag_sm' (did you mean 'lag_ms'?)"),
        ("[faults]\ndroped = 0.1", "faults.droped"),
        ("version = 2\nnew_thing = 1", "version is newer"),
        ("lag_ms = 9000", "lag_ms"),
        ('rig = "vhs"', "rig 'vhs'"),
        ('hal = "pi"\nperception = "ram"', "RAM cannot be read"),
        ("[pins]\na = 17\nb = 17", "17"),
        ("[pins]\nstart = 4", "start"),
        ('rom = "C:\\Users\\red.gb"', "single quotes"),
    ],
)
def test_a_fault_in_the_file_is_named(written, text, named):
    with pytest.raises(BadInput) as refusal:
        load_settings(written(text), {})
    assert named in str(refusal.value)


def test_utf16_is_refused_with_the_remedy(written):
    with pytest.raises(BadInput, match="UTF-8"):
        load_settings(written(CLEAN, "utf-16"), {})


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--rom", "notes.txt"], "not a Game Boy ROM"),
        (["--rom", "absent.gb"], "no ROM file"),
        (["--save", "notes.txt"], "wrong size"),
        (["--shadow", "--perception", "ram"], "needs perception vision"),
        (["--settings", "absent.toml"], "no file at"),
        (["--state-dir", "notes.txt/state"], "notes.txt"),
    ],
)
def test_serve_refuses_bad_input_in_a_sentence_and_harms_no_file(flags, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("keep me")
    result = CliRunner().invoke(main, ["serve", *flags])
    assert (result.exit_code, type(result.exception), result.stdout) == (1, SystemExit, "")
    assert named in result.stderr
    assert (tmp_path / "notes.txt").read_text() == "keep me"


@pytest.mark.parametrize(
    ("flags", "level", "uses_vision"),
    [
        ({}, "full", True),
        ({"perception": "screenshot"}, "buttons", False),
        ({"perception": "screenshot", "assist": "basic"}, "basic", True),
        ({"perception": "ram", "assist": "buttons"}, "buttons", False),
    ],
)
def test_assistance_is_full_unless_it_is_chosen_or_the_agent_gets_pictures(flags, level, uses_vision):
    settings = load_settings(None, flags)
    assert (settings.assist_level, settings.uses_vision) == (level, uses_vision)


@pytest.mark.parametrize(
    ("colour_flag", "chosen", "used"),
    [(0xC0, None, "cgb"), (0x80, None, "dmg"), (0x80, "cgb", "cgb"), (0, None, "dmg")],
)
def test_the_model_is_what_the_cartridge_needs_unless_one_is_chosen(tmp_path, colour_flag, chosen, used):
    data = bytearray(SHIPPED_ROM.read_bytes())
    data[CHECKSUM] = (data[CHECKSUM] + data[COLOUR_FLAG] - colour_flag) & 0xFF
    data[COLOUR_FLAG] = colour_flag
    (rom := tmp_path / "game.gbc").write_bytes(data)
    with open_rig(rom=rom, model=chosen, perception="screenshot", speed=0, record=tmp_path / "run") as rig:
        assert rig.call("get_emulator_info")["model"] == used
    assert (tmp_path / "run" / "cgb").exists() == (used == "cgb")
    if colour_flag == COLOUR_ONLY:
        with pytest.raises(BadInput, match="only on a Game Boy Color"), open_rig(rom=rom, model="dmg"):
            pass
