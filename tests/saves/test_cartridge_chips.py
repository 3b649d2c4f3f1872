"""A cartridge's clock and an MBC2's half bytes, in the files that other emulators write."""

import io
import os
import struct
import time

import pytest

from common.errors import BadInput
from common.files import write_atomically
from hal.buttons import Button
from hal.cartridge import read_battery, read_cartridge
from hal.sim import SimHal
from hal.sim.cartridge_clock import CartridgeClock
from hal.sim.rerun import Rerun

RAM, DAY_S = bytes(0x8000), 86400
EACH_FRAME = "f044 fe90 28fa  f044 fe90 20fa  3e10 e000 f000 f000 47"  # and the buttons go to B
# Copies the clock's five registers to 0xC000, and shows the seconds as the palette. Start saves, and A sets hour 20.
CLOCK_PROGRAM = f"""
f3 3e0a ea0000 3e91 e040 {EACH_FRAME}
af ea0060 3c ea0060  2100c0 0e08  79 ea0040 fa00a0 22 0c 79 fe0d 20f2  fa00c0 e047
cb40 200a 3e0a ea0040 3e14 ea00a0
cb58 2008 af ea0040 2100a0 34
c35a01
"""
# Copies the first two cells to 0xC000. Start puts 5 in the second.
MBC2_PROGRAM = f"f3 3e0a ea0000 3e91 e040 {EACH_FRAME} fa00a0 ea00c0 fa01a0 ea01c0 cb58 2005 3e05 ea01a0 c35a01"


def build(path, kind, ram_size, program):
    rom, code = bytearray(0x8000), bytes.fromhex(program)
    rom[0x100:0x104], rom[0x134:0x138], rom[0x147], rom[0x149] = bytes.fromhex("00 c35001"), b"CHIP", kind, ram_size
    rom[0x14D] = -sum(byte + 1 for byte in rom[0x134:0x14D]) & 0xFF
    rom[0x150 : 0x150 + len(code)] = code
    path.write_bytes(rom)
    return path


@pytest.fixture
def clock_rom(tmp_path):
    return build(tmp_path / "clock.gb", 0x10, 3, CLOCK_PROGRAM)


def footer(second, minute, hour, day, written_at, flags=0, stamp="Q"):
    registers = second, minute, hour, day & 0xFF, day >> 8 | flags
    return struct.pack(f"<10I{stamp}", *registers, *registers, int(written_at))


def run(rom, save, *holds, **options):
    """Hold each button for so many frames after the boot, and return the five bytes that the program copied."""
    hal = SimHal(rom, save, **options)
    for button, frames in [(None, 90), *holds]:
        hal.pad.hold([button] if button else [])
        hal.clock.wait_until(hal.clock.frame + frames)
    shown = tuple(hal.memory.read(0xC000, 5))
    hal.close()
    return shown


@pytest.mark.parametrize("stamp", "QI", ids=["48 bytes", "44 bytes"])
def test_in_lock_step_the_clock_goes_on_from_the_footer_by_game_time_and_is_written_back(clock_rom, tmp_path, stamp):
    save = tmp_path / "game.sav"
    save.write_bytes(old := RAM + footer(10, 20, 13, 300, time.time() - 9 * DAY_S, stamp=stamp))
    assert run(clock_rom, save, (None, 600), (Button.START, 2)) == (21, 20, 13, 300 - 256, 1)
    new = save.read_bytes()
    *registers, written_at = struct.unpack(f"<10I{stamp}", new[len(RAM) :])
    assert (len(new), registers, abs(time.time() - written_at) < 600) == (len(old), [21, 20, 13, 44, 1] * 2, True)
    assert run(clock_rom, save) == (22, 20, 13, 44, 1)


def test_in_real_time_the_clock_has_run_on_since_the_save(clock_rom, tmp_path):
    (tmp_path / "game.sav").write_bytes(RAM + footer(0, 0, 13, 3, time.time() - 2 * DAY_S - 3600))
    assert run(clock_rom, tmp_path / "game.sav", speed=20)[2:] == (14, 5, 0)


def test_a_clock_that_the_game_set_gets_a_footer_and_outlasts_a_power_cycle(clock_rom, tmp_path):
    run(clock_rom, tmp_path / "game.sav", (Button.A, 2), (Button.START, 2))
    assert (tmp_path / "game.sav").stat().st_size == len(RAM) + 48
    hal = SimHal(clock_rom, tmp_path / "game.sav")
    hal.memory.power_cycle()
    hal.clock.wait_until(90)
    assert hal.memory.read(0xC002, 1)[0] == 20
    hal.close()


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (footer(5, 0, 0, 0, 1000, flags=0x40), CartridgeClock(5, halted=True)),
        (footer(0, 0, 0, 511, 1000), CartridgeClock(DAY_S, overflowed=True)),
        (footer(5, 0, 0, 0, 9 * DAY_S), CartridgeClock(5)),
        (footer(5, 0, 0, 0, 0), CartridgeClock(5)),
        (b"\xff" * 48, None),
    ],
    ids=["halted", "past 511 days", "written in the future", "with no time", "filler"],
)
def test_a_footer_two_days_later(stored, expected):
    assert CartridgeClock.from_footer(stored, now=1000 + 2 * DAY_S) == expected


def test_a_record_replays_the_same_clock_on_a_later_day(clock_rom, tmp_path, monkeypatch):
    from pyboy import PyBoy

    save, record = tmp_path / "game.sav", tmp_path / "run"
    save.write_bytes(RAM + footer(1, 2, 3, 4, time.time() - DAY_S))
    shown = run(clock_rom, save, (None, 700), record=record)
    monkeypatch.setattr("time.time", lambda now=time.time: now() + 3 * DAY_S + 2)
    files = {f"{kind}_file": io.BytesIO((record / name).read_bytes()) for kind, name in STARTS.items()}
    pyboy = PyBoy(io.BytesIO(clock_rom.read_bytes()), window="null", cgb=False, sound_emulated=False, **files)
    pyboy.tick(790, True, False)
    assert tuple(pyboy.memory[0xC000:0xC005]) == shown == (14, 2, 3, 4, 0)
    rerun = Rerun(record, read_cartridge(clock_rom))
    for frame in (790, 10, 790):
        picture = rerun.picture_at(frame)
    assert (picture == pyboy.screen.ndarray[..., 2::-1]).all()


STARTS = {"ram": "start.sav", "rtc": "start.rtc"}


def test_an_mbc2_save_of_256_bytes_loads_and_stays_packed(tmp_path):
    rom, save = build(tmp_path / "mbc2.gb", 0x06, 0, MBC2_PROGRAM), tmp_path / "game.sav"
    save.write_bytes(b"\x21" + bytes(range(1, 256)))
    assert run(rom, save, record=tmp_path / "run")[:2] == (0xF1, 0xF2)
    assert (tmp_path / "run" / "start.sav").read_bytes()[:4] == b"\xf1\xf2\xf1\xf0"
    run(rom, save, (Button.START, 2))
    assert save.read_bytes() == b"\x51" + bytes(range(1, 256))


def test_a_save_of_an_odd_size_is_taken_only_if_the_rest_is_filler(clock_rom, tmp_path):
    save, cartridge = tmp_path / "game.sav", read_cartridge(clock_rom)
    save.write_bytes(RAM + b"\xff" * 0xA000)
    assert len(read_battery(save, cartridge)) == 73728
    save.write_bytes(RAM + bytes(range(256)) * 0xA0)
    with pytest.raises(BadInput, match="wrong size"):
        read_battery(save, cartridge)


@pytest.mark.parametrize(("umask", "mode"), [(0o077, 0o600), (0o002, 0o664)])
def test_a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(tmp_path, umask, mode):
    new, old, private = tmp_path / "new", tmp_path / "old", tmp_path / "private"
    old.touch()
    old.chmod(0o640)
    before = os.umask(umask)
    try:
        write_atomically(new, b"")
        write_atomically(old, b"")
        write_atomically(private, b"", private=True)
    finally:
        os.umask(before)
    assert [path.stat().st_mode & 0o777 for path in (new, old, private)] == [mode, 0o640, 0o600]
