import json
import shutil
import signal
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta

import anyio
import pytest

from common.errors import BadInput, DeviceError
from gbrig.assembly import open_host
from gen1.battery import read_trainer
from gen1.rom.practice import SHIPPED_ROM
from hal.buttons import Button
from hal.cartridge import read_cartridge
from hal.sim.backups import RECENT_KEPT, Backups
from tests.gbrig.test_serve import HELLO, SERVE, send
from tests.saves.conftest import every_file, go_on

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("locked", [lambda sav: sav, lambda sav: sav.parent], ids=["file", "folder"])
def test_a_read_only_save_is_refused_at_the_start(lock_step, sav, locked):
    locked(sav).chmod(0o555)
    with pytest.raises(BadInput, match=r"game\.sav cannot be written .* read-only"), open_host(lock_step(save=sav)):
        pass


def test_a_save_that_cannot_be_backed_up_is_not_played_on(lock_step, sav, full_disk, tmp_path):
    with full_disk(tmp_path / "state"), pytest.raises(BadInput, match="No copy"), open_host(lock_step(save=sav)):
        pass


async def test_a_failed_write_is_told_keeps_the_power_on_and_is_retried_with_no_call(play, sav, full_disk, caplog):
    old = sav.read_bytes()
    async with play(save=sav, perception="ram") as agent:
        await go_on(agent)
        with full_disk(sav.parent):
            state = await agent("save_game")
            assert (state["outcome"], "No space left" in state["reason"]) == ("interrupted", True)
            assert "NOT saved" in agent.host.notices.current["unsaved"]
            assert "NOT saved" in (await agent("wait", seconds=5))["notices"][0]
            assert "NOT saved" in await agent.refusal("quit_emulator")
            assert sav.read_bytes() == old
        with anyio.fail_after(60):
            while agent.host.notices.current:
                await anyio.sleep(0.05)
        assert sav.read_bytes() == agent.host.game.battery.saved != old
    assert caplog.text.count("NOT saved") == 1


def call(server, tool, **arguments):
    send(server, id=2, method="tools/call", params={"name": tool, "arguments": arguments})
    return next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)["result"]


def started(*flags, program=SERVE):
    command = [sys.executable, *program, "--speed", "0", "--perception", "ram", *flags]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    send(server, id=1, method="initialize", params=HELLO)
    server.stdout.readline()
    send(server, method="notifications/initialized")
    return server


LEAVING = {"stdin closes": lambda server: server.stdin.close(), "SIGTERM": lambda s: s.send_signal(signal.SIGTERM)}


@pytest.mark.parametrize("leave", LEAVING.values(), ids=LEAVING)
def test_a_save_that_was_never_written_fails_the_exit_status_and_has_a_copy(sav, tmp_path, leave, capfd):
    with started("--save", sav, "--state-dir", tmp_path / "state") as server:
        for _ in range(2):
            call(server, "choose", option="CONTINUE")
        sav.chmod(0o444)
        call(server, "save_game")
        leave(server)
        assert server.wait() == 1
    (copy,) = (tmp_path / "state").rglob("*-saved.sav")
    assert str(copy) in capfd.readouterr().err.splitlines()[-1]
    assert read_trainer(copy.read_bytes(), "practice")


def test_a_second_server_on_one_save_is_refused_by_whatever_name(lock_step, sav, tmp_path, monkeypatch):
    monkeypatch.setattr("gbrig.assembly.LOCK_TIMEOUT_S", 0)
    (tmp_path / "link.sav").symlink_to(sav)
    second = lock_step(save=tmp_path / "link.sav", state_dir=tmp_path / "other")
    with open_host(lock_step(save=sav)), pytest.raises(BadInput, match="Another gbrig"), open_host(second):
        pass
    with open_host(second) as host:
        assert host.running


async def test_a_save_copied_over_the_file_in_play_survives_with_the_games_own(play, sav, batteries, tmp_path):
    async with play(save=sav, perception="ram") as agent:
        await go_on(agent)
        sav.write_bytes(batteries[1])
        state = await agent("save_game")
        assert (state["outcome"], sav.read_bytes()) == ("done", agent.host.game.battery.saved)
        assert "replaced from outside" in state["notices"][0] == agent.host.notices.current["save_file"]
    assert every_file(tmp_path / "state") == {batteries[0], batteries[1], sav.read_bytes()}


def test_a_burst_of_saves_is_bounded_and_spares_the_first_each_trainers_last_and_each_runs_start(tmp_path):
    backups = Backups(tmp_path, owner_of=lambda battery: battery[:3])
    backups.keep_start(b"Ann's childhood")
    for trainer in (b"Ann", b"Bob"):
        for number in range(30):
            backups.keep_saved(b"%s %d" % (trainer, number))
            if number == 15:
                backups.keep_start(b"%s %d" % (trainer, number))
    backups.keep_start(b"Cat's own")
    for number in range(70):
        backups.keep_found(b"Cat %d" % number)
    assert every_file(tmp_path) >= {b"Ann's childhood", b"Ann 15", b"Ann 29", b"Bob 15", b"Bob 29", b"Cat's own"}
    assert len(every_file(tmp_path)) <= 6 + sum(RECENT_KEPT.values()) + 3  # the test may span three minutes


def test_older_saves_are_thinned_by_age_and_outlast_a_burst(tmp_path, monkeypatch):
    backups, now = Backups(tmp_path), datetime(2026, 1, 1)
    monkeypatch.setattr("time.strftime", lambda form: now.isoformat().replace("-", "").replace(":", ""))
    monkeypatch.setattr("os.fsync", lambda _: None)
    for hour in range(0, 24 * 10, 4):
        backups.keep_saved(b"hour %d" % hour)
        now += timedelta(hours=4)
    for number in range(40):
        backups.keep_saved(b"burst %d" % number)
        now += timedelta(seconds=1)
    hours = sorted(int(name.split()[1]) for name in every_file(tmp_path) if name.startswith(b"hour"))
    assert {hour // 24 for hour in hours} == set(range(10))
    assert hours[-11:] == list(range(196, 240, 4))
    assert len(hours) <= 21
    assert len(every_file(tmp_path)) - len(hours) == RECENT_KEPT["saved"] + 1


@pytest.mark.parametrize(
    "tail", [b"c" * 16, b"c" * 44, b"c" * 48, b"\xff" * 0x8000, b"\xff" * 0xA000, bytes(0x18000) + b"c" * 48], ids=len
)
async def test_a_save_with_a_footer_or_padding_loads_and_keeps_its_shape(play, sav, batteries, tail):
    sav.write_bytes(batteries[0] + tail)
    async with play(save=sav, perception="ram") as agent:
        await go_on(agent)
        await agent("save_game")
    assert sav.read_bytes()[0x8000:] == tail
    assert sav.read_bytes()[:0x8000] != batteries[0]


async def test_an_empty_file_is_a_new_game(play, sav):
    sav.write_bytes(b"")
    async with play(save=sav, perception="ram") as agent:
        await agent("choose", option="NEW GAME")
        await agent("save_game")
    assert read_trainer(sav.read_bytes(), "practice").name == "PIP"


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("excess", [lambda rom: rom * 3, lambda rom: b"\xff" * len(rom), lambda rom: b"\0" * 100])
async def test_an_overdump_in_a_zip_plays_as_the_game_with_the_same_default_save(play, tmp_path, excess):
    rom = SHIPPED_ROM.read_bytes()
    files = {"readme.txt": "", "__MACOSX/a/._Game.GB": "", "a/Game.GB": rom + excess(rom)}
    for path in (SHIPPED_ROM, zipped(tmp_path / "game.zip", files)):
        async with play(rom=path, perception="ram") as agent:
            await agent("load_rom", rom_path=path.name)
            await agent.press_through_title()
            await agent("save_game")
    assert len(list((tmp_path / "state" / "saves").glob("*.sav"))) == 1


def test_red_overdumped_is_red(rom, tmp_path):
    (tmp_path / "red.gb").write_bytes(rom("red").read_bytes() * 2)
    assert read_cartridge(tmp_path / "red.gb").data == rom("red").read_bytes()


@pytest.mark.parametrize(
    ("files", "cause"),
    [({"a.txt": ""}, "with 0 "), ({"a.gb": "", "b.gbc": ""}, "with 2 "), ({"a.gb": bytes(9 << 20)}, "larger than any")],
    ids=["none", "two", "huge"],
)
def test_a_zip_without_exactly_one_rom_is_refused(tmp_path, files, cause):
    with pytest.raises(BadInput, match=cause):
        read_cartridge(zipped(tmp_path / "game.zip", files))


@pytest.fixture
def crashing_rom(tmp_path):
    """When any button is pressed, it spoils its battery and runs an opcode that does not exist."""
    rom = bytearray(SHIPPED_ROM.read_bytes())
    program = bytes.fromhex("3e10 e000 f000 2f e60f 28f5  3e0a ea0000 ea00a0 d3")
    rom[0x100:0x104], rom[0x150 : 0x150 + len(program)] = bytes.fromhex("00 c35001"), program
    (tmp_path / "crash.gb").write_bytes(rom)
    shutil.copy(SHIPPED_ROM, tmp_path)
    return tmp_path / "crash.gb"


@pytest.mark.parametrize("speed", [0, 1])
@pytest.mark.parametrize("hal", ["sim", "bench"])
async def test_a_hung_emulator_fails_its_calls_spares_the_save_and_can_be_restarted(
    play, crashing_rom, sav, batteries, monkeypatch, hal, speed
):
    monkeypatch.setattr("hal.sim.hang_watch.POLL_S", 0.1)
    async with play(rom=crashing_rom, save=sav, hal=hal, rig="native", speed=speed) as agent:
        agent.host.game.hal.pad.hold([Button.A])
        assert "has hung" in await agent.refusal("wait", seconds=30)
        assert "has hung" in await agent.refusal("wait")
        assert (await agent("get_game_state"))["notices"] == [agent.host.notices.current["hung"]]
        monkeypatch.undo()
        await agent("load_rom", rom_path=SHIPPED_ROM.name)
        assert not agent.host.notices.current
        assert (await agent("wait", seconds=0.1))["outcome"] == "done"
    assert sav.read_bytes() == batteries[0]


async def test_a_rom_that_hangs_at_power_on_does_not_spoil_the_next(play, crashing_rom, monkeypatch):
    crashing_rom.write_bytes(crashing_rom.read_bytes().replace(bytes.fromhex("3e10e000f0002f"), b"\xd3" * 7, 1))
    async with play(rom_folders=[crashing_rom.parent], perception="ram") as agent:
        with monkeypatch.context() as quickly:
            quickly.setattr("hal.sim.hang_watch.POLL_S", 0.05)
            assert "has hung" in await agent.refusal("load_rom", rom_path=str(crashing_rom))
        await agent("load_rom", rom_path=SHIPPED_ROM.name)
        assert "notices" not in await agent("wait")


@pytest.mark.parametrize("leave", LEAVING.values(), ids=LEAVING)
def test_even_an_emulator_that_cannot_be_freed_fails_the_call_and_lets_the_server_end(crashing_rom, leave):
    stuck = "import hal.sim.hang_watch as w, gbrig.cli; w._park = id; w.POLL_S = 0.1; gbrig.cli.main()"
    with started("--rom", crashing_rom, program=["-c", stuck, "serve"]) as server:
        try:
            assert "has hung" in call(server, "hold_button", button="a")["content"][0]["text"]
            leave(server)
            assert server.wait(60) == 1
        finally:
            server.kill()


def test_closing_says_what_was_lost_each_time(lock_step, sav):
    with pytest.raises(DeviceError, match="NOT saved"), open_host(lock_step(save=sav)) as host:
        sav.chmod(0o444)
        host.game.battery.write(bytes(0x8000))
        with pytest.raises(DeviceError, match="NOT saved"):
            host.close()
