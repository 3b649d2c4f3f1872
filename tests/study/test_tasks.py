"""Tasks on an emulator: their starts, their records, and the proof of each shipped one."""

import itertools
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from autopilot.assist import LEVELS
from common.errors import BadInput
from gbrig.api import GbrigError, Rig
from gbrig.cli import main
from gbrig.runners import task_starts
from gbrig.runners.task_proof import play_mindlessly, play_solution, prove
from gbrig.runners.task_starts import prepare_start
from gbrig.runners.tasks import open_task
from gbrig.settings import Settings
from gen1.rom.practice import SHIPPED_ROM
from hal.cartridge import read_cartridge
from hal.sim.rerun import Rerun
from hal.sim.snapshot import Snapshot
from study.tasks.task import Task, TaskBudget, find_tasks, load_task

PRACTICE = find_tasks(["practice"])
LEAVE = load_task("practice/leave-the-cove")


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    """Its state folder is shared, so that each start is made once."""
    return Settings(speed=0, seed=0, perception="ram", state_dir=tmp_path_factory.mktemp("tasks"))


def changed(task, **keys):
    return Task.model_validate(task.model_dump() | keys)


@pytest.mark.parametrize(
    ("task", "level"), [pytest.param(*pair, id=pair[0].name) for pair in zip(PRACTICE, itertools.cycle(LEVELS))]
)
def test_a_practice_task_is_passed_by_its_solution_and_not_by_doing_nothing(settings, task, level):
    assert play_solution(task, settings, level).ending == "goal"
    idle, _ = play_mindlessly(task, settings, TaskBudget(calls=1, game_minutes=0.2))
    assert idle.ending == "out_of_game_time"


@pytest.mark.parametrize("task", find_tasks(), ids=lambda task: task.name)
def test_a_shipped_task_is_proved_in_full(settings, rom, task):
    """The practice tasks' whole proof is too slow for every run, so it goes with Red's."""
    dump = rom("red" if task.game == "practice" else task.game)
    attempts = prove(task, settings.model_copy(update={"rom": dump, "perception": "vision"}))
    assert [attempt for attempt in attempts if not attempt.is_as_it_should_be] == []


def test_a_run_from_a_start_replays_from_power_on(settings, tmp_path):
    with open_task(LEAVE, settings.model_copy(update={"record": tmp_path, "seed": 5})) as run:
        rig = Rig(run.host, run.server)
        rig.press("down", "down", "start")
        ram, picture, frame = run.host.game.console.work_ram(), rig.screenshot(), run.host.now
    cartridge = read_cartridge(SHIPPED_ROM)
    record = Snapshot.load(tmp_path)
    assert record.state is None
    assert bytes(record.emulator(cartridge).memory[0xC000:0xE000]) == ram
    assert (Rerun(tmp_path, cartridge).picture_at(frame) == picture).all()


def test_a_start_is_played_once_and_each_run_begins_with_no_memory(settings, monkeypatch):
    folder = prepare_start(LEAVE, settings)
    monkeypatch.setattr(task_starts, "play_start", None)
    for _ in range(2):
        with open_task(LEAVE, settings.model_copy(update={"perception": "vision"})) as run:
            rig = Rig(run.host, run.server)
            assert (run.settings.start, run.referee.spent.frames) == (folder, 0)
            assert "party" not in rig.call("get_game_state")
            assert "left over" not in json.dumps(rig.call("notes"))
            rig.call("notes", topic="left over", text="left over")
            with pytest.raises(GbrigError, match="Unknown tool"):
                rig.call("load_rom", rom_path=str(SHIPPED_ROM))


@pytest.mark.parametrize("has_state", [True, False])
def test_rewinding_gives_the_same_game_as_opening(settings, has_state):
    with open_task(LEAVE, settings.model_copy(update={"seed": 3})) as run:
        console, rig = run.host.game.console, Rig(run.host, run.server)
        run.snapshot = run.snapshot if has_state else replace(run.snapshot, state=None)
        first = console.work_ram()
        rig.call("navigate_to", target_map_id="CLOVER_PATH")
        assert run.referee.ending == "goal"
        run.rewind(3)
        assert (console.work_ram(), run.referee.ending, run.referee.spent.calls) == (first, None, 0)
        assert rig.press("up")["outcome"] == "done"


def test_the_wrong_means_fail_a_run(settings):
    with open_task(load_task("practice/take-the-shortcut"), settings) as run:
        reply = Rig(run.host, run.server).call("do_action", action="walk", direction="down", count=10)
        assert (run.referee.ending, run.referee.failure) == ("failed", "You stepped into tall grass")
        assert reply["cause"] == "restrained"


def test_a_start_can_be_a_point_of_the_route_or_a_save(settings, tmp_path):
    at_the_stairs = {"map": "LIGHTHOUSE", "pokemon": {"level": {"min": 7}}}
    saved = prepare_start(changed(LEAVE, start={"before": "keeper", "expect": at_the_stairs}), settings) / "start.sav"
    before = saved.read_bytes()
    own = {"save": saved, "script": [{"tool": "continue_game"}, {"tool": "save_game"}], "expect": at_the_stairs}
    with open_task(changed(LEAVE, start=own), settings) as run:
        assert Rig(run.host, run.server).observe().map == "LIGHTHOUSE"
    assert saved.read_bytes() == before


def test_a_cartridge_with_no_pack_has_tasks_on_ram(settings, tmp_path):
    data = bytearray(SHIPPED_ROM.read_bytes())
    data[0x134:0x143] = b"HOMEBREW".ljust(15, b"\0")
    data[0x14D] = -sum(byte + 1 for byte in data[0x134:0x14D]) & 0xFF
    (tmp_path / "homebrew.gb").write_bytes(data)
    settings = settings.model_copy(update={"rom": tmp_path / "homebrew.gb", "perception": "screenshot"})
    start = {"script": [{"tool": "play_script", "script": "wait:3000 tap:a wait:1000"}]}
    test, solution = {"ram": {"address": 0xCC26, "value": 1}}, {"buttons": [{"tool": "press_button", "button": "down"}]}
    task = changed(LEAVE, game="Homebrew", start=start, test=test, solution=solution)
    assert play_solution(task, settings, "buttons").ending == "goal"
    with pytest.raises(BadInput, match="is for red, and the cartridge is 'HOMEBREW'"):
        prepare_start(changed(task, game="red"), settings)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"script": [{"tool": "fly_away"}]}, "could not be played. fly_away"),
        ({"expect": {"money": 5}}, "start.expect does not hold"),
        ({"save": "none.sav"}, "no save at"),
    ],
)
def test_a_start_that_goes_wrong_is_refused_every_time(settings, start, message):
    for _ in range(2):
        with pytest.raises(BadInput, match=message):
            prepare_start(changed(LEAVE, start=start), settings)


@pytest.mark.parametrize(
    ("name", "perception", "message"),
    [("quiet-grass", "vision", "its tests need RAM"), ("back-out", "screenshot", "vision switched off")],
)
def test_a_console_refuses_what_vision_cannot_judge_before_a_pin_is_touched(lock_step, name, perception, message):
    with (
        pytest.raises(BadInput, match=message),
        open_task(load_task(f"practice/{name}"), lock_step(hal="pi", perception=perception)),
    ):
        pass


def test_the_command_fails_a_task_that_needs_no_play(tmp_path):
    (tmp_path / "free.toml").write_text(
        'version = 1\ngame = "practice"\ninstruction = "Wait."\nbudget = { calls = 2, game_minutes = 0.01 }\n'
        'test.ram = { address = 0xC000, value = { min = 0 } }\nsolution.buttons = [{ tool = "wait", seconds = 0 }]'
    )
    result = CliRunner().invoke(main, ["tasks", "prove", str(tmp_path)])
    assert result.exit_code == 1
    assert "free: NOT PROVED" in result.output
    assert "idle: goal" in result.output
    assert "practice/back-out (recovery; 30 calls" in CliRunner().invoke(main, ["tasks", "list", "practice"]).output
