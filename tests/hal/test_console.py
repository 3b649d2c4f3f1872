"""The cartridge's checks, the battery file and the record."""

import errno
import io
import random
import subprocess
import sys

import pytest

from common.errors import BadInput
from hal.bench import BenchHal, Faults
from hal.buttons import Button
from hal.cartridge import read_cartridge
from hal.sim import SimHal
from hal.sim.battery import LOOK_EVERY_FRAMES, QUIET_FRAMES
from hal.sim.record import InputRecord

SAVE_BYTES, BANK = 0x8000, 0x2000
BOOT_FRAMES = 90


def hold(hal, buttons, frames):
    hal.pad.hold(buttons)
    hal.clock.wait_until(hal.clock.frame + frames)


def booted(rom, save, **options):
    hal = SimHal(rom, save, **options)
    hal.clock.wait_until(BOOT_FRAMES)
    return hal


def replayed(rom, folder):
    """Work RAM after repeating the record on plain PyBoy."""
    from pyboy import PyBoy

    start = folder / "start.sav"
    battery = io.BytesIO(start.read_bytes() if start.exists() else bytes(SAVE_BYTES))
    pyboy = PyBoy(str(rom), ram_file=battery, window="null", cgb=(folder / "cgb").exists(), sound_emulated=False)
    pyboy.set_emulation_speed(0)
    *changes, last = [line.split() for line in (folder / "inputs.txt").read_text().splitlines()]
    assert len(last) == 1
    held = set()
    for frame, *buttons in [*changes, last]:
        pyboy.tick(int(frame) - pyboy.frame_count, False, False)
        for button in sorted(held - set(buttons)):
            pyboy.button_release(button)
        for button in sorted(set(buttons) - held):
            pyboy.button_press(button)
        held = set(buttons)
    return bytes(pyboy.memory[0xC000:0xE000])


def test_the_header_is_read(pad_rom):
    cartridge = read_cartridge(pad_rom)
    assert (cartridge.title, cartridge.battery_bytes) == ("PADTEST", SAVE_BYTES)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda rom: b"", "not a Game Boy ROM"),
        (lambda rom: bytes(len(rom)), "not a Game Boy ROM"),
        (lambda rom: b"PK\3\4" + rom, "archive"),
        (lambda rom: rom[:BANK], "header says 32,768"),
        (lambda rom: rom * 300, "larger than any cartridge"),
    ],
)
def test_a_file_that_is_no_rom_is_refused_with_the_cause(pad_rom, tmp_path, spoil, complaint):
    (tmp_path / "game.gb").write_bytes(spoil(pad_rom.read_bytes()))
    with pytest.raises(BadInput, match=complaint):
        SimHal(tmp_path / "game.gb")


@pytest.mark.parametrize("size", [512, SAVE_BYTES + 1, 3 * SAVE_BYTES])
def test_a_save_of_the_wrong_size_is_refused_and_left_alone(pad_rom, tmp_path, size):
    save = tmp_path / "game.sav"
    save.write_bytes(b"x" * size)
    with pytest.raises(BadInput, match="wrong size"):
        SimHal(pad_rom, save)
    assert save.read_bytes() == b"x" * size


def test_the_battery_is_written_soon_after_a_save_and_never_during_one(pad_rom, tmp_path):
    save = tmp_path / "game.sav"
    hal = booted(pad_rom, save)
    for _ in range(40):
        hold(hal, [Button.START], 10)
        hal.flush()
        assert not save.exists()
    hold(hal, [], LOOK_EVERY_FRAMES + QUIET_FRAMES)
    assert len(save.read_bytes()[BANK:].rstrip(b"\0")) == 400
    hal.close()


def test_closing_writes_a_save_that_has_only_just_been_made_and_keeps_the_rest(pad_rom, tmp_path):
    save, old = tmp_path / "game.sav", random.Random(1).randbytes(SAVE_BYTES)
    save.write_bytes(old)
    hal = booted(pad_rom, save)
    hold(hal, [Button.START], 5)
    hal.close()
    new = save.read_bytes()
    assert new[BANK : BANK + 5] != old[BANK : BANK + 5]
    assert (new[:BANK], new[BANK + 6 :]) == (old[:BANK], old[BANK + 6 :])


def test_scratch_writes_are_no_save_and_nothing_appears_beside_the_rom_or_on_stdout(pad_rom, tmp_path, capfd):
    hal = booted(pad_rom, tmp_path / "game.sav", scratch=[range(16)])
    hold(hal, [Button.SELECT], 5)
    hal.close()
    assert not list(tmp_path.iterdir())
    assert list(pad_rom.parent.iterdir()) == [pad_rom]
    assert capfd.readouterr().out == ""


def test_a_full_disk_keeps_the_old_save_and_the_new_one_follows_when_there_is_room(pad_rom, tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save = tmp_path / "game.sav"
    save.write_bytes(bytes(SAVE_BYTES))
    hal = booted(pad_rom, save)
    with monkeypatch.context() as disk:
        disk.setattr("os.fsync", no_space)
        hold(hal, [Button.START], 5)
        hold(hal, [], 2 * LOOK_EVERY_FRAMES)
    assert (list(tmp_path.iterdir()), save.read_bytes()) == ([save], bytes(SAVE_BYTES))
    hold(hal, [], LOOK_EVERY_FRAMES)
    assert any(save.read_bytes())
    hal.close()


@pytest.mark.parametrize("speed", [0, 10])
@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize("backend", ["sim", "bench"])
def test_the_record_replays_to_the_same_memory(pad_rom, tmp_path, backend, model, speed):
    options = {"model": model, "speed": speed, "record": tmp_path}
    fast = Faults(console_speed=1.024)
    hal = SimHal(pad_rom, **options) if backend == "sim" else BenchHal(pad_rom, rig="native", faults=fast, **options)
    luck = random.Random(2)
    for _ in range(40):
        hold(hal, luck.sample([Button.A, Button.B, Button.LEFT, Button.UP], luck.randrange(3)), luck.randrange(12))
    hal.close()
    assert hal.memory.work_ram()[2]
    assert replayed(pad_rom, tmp_path) == hal.memory.work_ram()


def test_a_record_of_the_real_game_replays_to_the_same_memory(rom, save, tmp_path):
    hal = BenchHal(rom("red"), save("pewter"), model="cgb", record=tmp_path / "run", lag_ms=100)
    for button in [Button.A] * 22 + [Button.B, Button.LEFT, Button.DOWN]:
        hold(hal, [button], 30)
        hold(hal, [], 60)
    hal.flush()
    assert replayed(rom("red"), tmp_path / "run") == hal.memory.work_ram()
    hal.close()


def test_the_record_is_whole_when_the_process_is_killed(pad_rom, tmp_path):
    script = """if True:
        import os, pathlib, sys, hal.sim
        sim = hal.sim.SimHal(pathlib.Path(sys.argv[1]), record=pathlib.Path(sys.argv[2]))
        for buttons, frame in ([], 9), ([hal.buttons.Button.A], 99), ([], 1234):
            sim.pad.hold(buttons)
            sim.clock.wait_until(frame)
        sim.flush()
        os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", script, pad_rom, tmp_path], timeout=60).returncode == -9
    assert (tmp_path / "inputs.txt").read_text() == "9 a\n99\n1234\n"


def test_a_new_record_keeps_nothing_of_the_last_in_its_folder(tmp_path):
    InputRecord(tmp_path, b"battery", cgb=True).close(500)
    InputRecord(tmp_path, None, cgb=False).close(7)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"inputs.txt": "7\n"}


def test_the_viewer_shows_pictures_until_they_end(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    picture = bytes(160 * 144 * 3)
    shown = subprocess.run([sys.executable, "-m", "hal.sim.viewer"], input=picture * 3, capture_output=True, timeout=60)
    assert (shown.returncode, shown.stderr) == (0, b"")
