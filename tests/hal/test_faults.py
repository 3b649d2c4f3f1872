"""Each kind of fault, injected on the bench under the real server, which plays the practice cartridge from pixels."""

import os
import random
import resource
import runpy
import sqlite3
import sys
import threading
from contextlib import asynccontextmanager, closing

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client

from benchmarks import release
from calibration.profile import RigProfile
from common.errors import BadInput
from gbrig.assembly import open_host
from gbrig.records import open_record
from gbrig.runners import soak as soaking
from hal.bench import Faults, Outage
from hal.buttons import Button
from pokemon.observation import Observation
from pokemon.timing import PokemonTiming
from tests.conftest import Agent
from vision.observation import Menu

pytestmark = pytest.mark.anyio
TWO_SECONDS = 119


@pytest.fixture
def in_play(play, tmp_path):
    """An agent who stands in the first room. `agent.presses()` is each press that has reached the console."""

    def presses():
        lines = [line.split() for line in (tmp_path / "run" / "inputs.txt").read_text().splitlines()]
        return [(int(frame), *held) for frame, *held in lines if held]

    @asynccontextmanager
    async def start(**changes):
        async with play(
            **{"hal": "bench", "rig": "native", "lag_ms": 100, "record": tmp_path / "run", **changes}
        ) as agent:
            await agent.press_through_title()
            agent.bench, agent.presses = agent.host.game.hal, presses
            yield agent

    return start


async def test_no_press_is_lost_or_doubled_at_the_worst_lag_with_every_bad_frame(lock_step):
    tally = await soaking.soak(lock_step(rig="native"), 500, 30, 50, lambda done: None)
    assert tally.presses > 20 and tally.steps > 5
    assert tally.mishaps == []


async def test_the_soak_notices_lost_presses(lock_step, monkeypatch):
    monkeypatch.setattr(soaking, "ROUGH", Faults(dead={Button.DOWN}))
    assert (await soaking.soak(lock_step(rig="native"), 0, 60, 10, lambda done: None)).lost


@pytest.mark.parametrize("outage", [Outage.BARS, Outage.STALL, Outage.UNPLUGGED])
async def test_a_lost_signal_is_told_within_two_seconds_stops_all_presses_and_passes(in_play, outage):
    async with in_play() as agent:
        began = agent.bench.clock.frame
        agent.bench.inject(outage, 900)
        assert (await agent("wait", seconds=1.9))["scene"] == "no_signal"
        state = await agent("press_button", button="a")
        assert (state["outcome"], state["scene"]) == ("interrupted", "no_signal")
        for _ in range(3):
            state = await agent("navigate_to", target_x=3, target_y=4)
        assert (state["outcome"], state["player"]["x"]) == ("done", 3)
        assert not [frame for frame, _ in agent.presses() if began <= frame < began + 900]
        assert (await agent("press_button", button="start"))["screen"] == "start_menu"


@pytest.mark.parametrize("outage", [Outage.BARS, Outage.STALL])
async def test_a_signal_lost_in_mid_hold_lets_go(in_play, outage):
    async with in_play() as agent:
        began = agent.bench.clock.frame
        agent.bench.inject(outage, 900, after=30)
        assert (await agent("hold_button", button="b", frames=600))["outcome"] == "interrupted"
        assert agent.bench.clock.frame - began < 30 + TWO_SECONDS
        assert not agent.bench.at_console


@pytest.mark.parametrize(("screen", "first"), [("menu", "down"), ("menu", "a"), ("overworld", "down")])
async def test_a_frozen_picture_is_noticed_after_one_probe_and_play_resumes(in_play, screen, first):
    async with in_play() as agent:
        if screen == "menu":
            await agent("press_button", button="start")
        await agent("wait", seconds=1)
        before = len(agent.presses())
        agent.bench.inject(Outage.FROZEN, 3000)
        for button in (first, "a", "a"):
            state = await agent("press_button", button=button)
        assert (state["scene"], state["outcome"]) == ("no_signal", "interrupted")
        pressed = [held for _, held in agent.presses()[before:]]
        assert pressed[0] == first
        assert len(pressed) <= 2 and "a" not in pressed[1:]
        assert (await agent("wait", seconds=50))["scene"] != "no_signal"


async def test_a_frozen_picture_leaves_a_screenshot_and_any_single_press_but_a_blind_a(in_play):
    async with in_play() as agent:
        await agent("press_button", button="start")
        agent.bench.inject(Outage.FROZEN, 30_000)
        await agent("press_button", button="down")
        before = len(agent.presses())
        for button in ("a", "b", "a", "a"):
            state = await agent("press_button", button=button)
            assert (state["outcome"], state["screen"]) == ("interrupted", "frozen")
        assert [held for _, held in agent.presses()[before:]] == ["b", "a"]
        assert "press_button" in state["reason"]
        assert (await agent.client.call_tool("get_screenshot", {})).content[-1].type == "image"


@pytest.mark.parametrize(("dead", "way_out"), [("start", "right"), ("down", "b")])
async def test_a_dead_wire_that_passes_for_a_frozen_picture_does_not_lock_the_agent_out(in_play, dead, way_out):
    async with in_play(faults=Faults(dead={dead})) as agent:
        if dead == "down":
            await agent("press_button", button="start")
        for _ in range(2):
            state = await agent("press_button", button=dead)
        assert "wire" in state["reason"]
        state = await agent("press_button", button=way_out)
        assert (state["outcome"], state["scene"] != "no_signal") == ("done", True)


async def test_a_dead_a_is_blamed_on_its_wire(play):
    async with play(hal="bench", rig="native", faults=Faults(dead={Button.A})) as agent:
        while "menu" not in (state := await agent("press_button", button="start")):
            pass
        for state in [await agent("choose", option="1"), await agent("press_button", button="a")]:
            assert (state["outcome"], state["scene"]) == ("no_effect", "menu")
            assert "The wire of A is dead or stuck" in state["reason"]


async def test_the_continue_card_is_not_taken_for_a_frozen_picture(play, rom, save):
    async with play(hal="bench", rig="native", rom=rom("red"), save=save("pewter")) as agent:
        await agent("do_action", action="text")
        states = [await agent("choose", option="CONTINUE") for _ in range(2)]
        assert [(state["outcome"], state["scene"]) for state in states] == [("done", "menu"), ("done", "overworld")]


def test_the_continue_card_which_ignores_the_probe_is_never_probed():
    menu = Menu(("GO ON", "BEGIN"), "GO ON", 0)
    assert PokemonTiming().expectation(Observation("menu", screen="main_menu", menu=menu), Button.A)
    assert not PokemonTiming().expectation(Observation("menu", screen="continue", menu=menu), Button.A)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("press_button", {"button": "right"}), ("do_action", {"action": "walk", "direction": "right"})],
)
async def test_a_look_that_outlasts_a_step_does_not_lengthen_it(play, tool, arguments):
    async with play(speed=2) as agent:
        await agent.press_through_title()
        hal = agent.host.game.hal

        def stall_until_the_pad_is_let_go(seen):
            give_up = hal.clock.frame + 60
            while hal.pad.held and hal.clock.frame < give_up:
                hal.clock.wait_until(hal.clock.frame + 1)
            still_held.append(bool(hal.pad.held))

        still_held = []
        agent.host.game.state.on_look.append(stall_until_the_pad_is_let_go)
        assert (await agent(tool, **arguments))["outcome"] == "done"
        assert still_held and not any(still_held)


@pytest.mark.parametrize("outage", [Outage.RESET, Outage.POWER_OFF])
async def test_a_restarted_console_is_noticed_and_the_position_dropped(in_play, outage):
    async with in_play() as agent:
        assert (await agent("do_action", action="walk", direction="right"))["player"]["x"] == 3
        agent.bench.inject(outage, 60 if outage == Outage.POWER_OFF else 0)
        state = await agent("wait", seconds=5)
        assert (state["scene"], state["outcome"]) == ("title", "interrupted")
        assert "restarted" in state["reason"]
        assert not {"player", "map_id"} & state.keys()
        assert (await agent.press_through_title())["player"]["x"] == 2


async def test_a_reset_in_mid_speech_ends_the_reading_before_it_presses_through_the_title(in_play):
    async with in_play() as agent:
        await agent("navigate_to", target_x=5, target_y=2)
        await agent("press_buttons", buttons=["down", "a"])
        agent.bench.inject(Outage.RESET, after=10)
        state = await agent("do_action", action="text")
        assert (state["scene"], state["outcome"]) == ("title", "interrupted")


async def test_an_exception_in_a_tool_releases_the_button_at_once(in_play):
    async with in_play() as agent:
        failed_at = []

        def fail_once_held(seen):
            if agent.bench.at_console:
                failed_at.append(agent.bench.clock.frame)
                raise ZeroDivisionError

        agent.host.game.state.on_look.append(fail_once_held)
        await agent.refusal("hold_button", button="b", frames=600)
        assert not agent.bench.at_console
        assert agent.bench.clock.frame - failed_at[0] <= 2


async def test_a_cancelled_call_releases_the_button(play):
    async with play(hal="bench", rig="native", speed=1) as agent:
        bench = agent.host.game.hal
        async with anyio.create_task_group() as calls:
            calls.start_soon(lambda: agent("hold_button", button="b", frames=600))
            await until(lambda: bench.at_console)
            pressed_at = bench.clock.frame
            calls.cancel_scope.cancel()
        await until(lambda: not bench.at_console)
        assert bench.clock.frame - pressed_at < 500


async def test_a_hung_tool_loses_its_button_at_the_hold_limit(play, monkeypatch):
    monkeypatch.setattr("hal.pi.backend.HOLD_LIMIT_S", 0.3)
    async with play(hal="bench", rig="native", speed=1) as agent:
        bench, hung, freed = agent.host.game.hal, threading.Event(), threading.Event()

        def hold_and_hang(buttons, hold=bench.pad.hold):
            hold(buttons)
            if bench.at_console:
                hung.set()
                freed.wait(60)

        monkeypatch.setattr(bench.pad, "hold", hold_and_hang)
        async with anyio.create_task_group() as calls:
            calls.start_soon(lambda: agent("hold_button", button="b", frames=20, wait_frames=0))
            await until(hung.is_set)
            await until(lambda: not bench.at_console)
            freed.set()


@pytest.mark.parametrize("ending", ["SIGTERM", "the client leaves"])
def test_a_server_that_is_ended_lets_go_without_waiting_for_the_hold(tmp_path, ending):
    """The benchmark times this. Here it is enough that the console saw the release, and long before the hold's end."""
    release.release_ms(release.ENDINGS[ending], tmp_path, rig="native")
    (pressed, button), (released,), _ = map(str.split, (tmp_path / "run" / "inputs.txt").read_text().splitlines())
    assert button == "b"
    assert int(released) - int(pressed) < release.HOLD_FRAMES - 60


async def until(condition):
    with anyio.fail_after(20):
        while not condition():
            await anyio.sleep(0.005)


@asynccontextmanager
async def server_process(folder):
    """An agent and its server's process id."""
    serve = ["-m", "gbrig", "serve", "--hal", "bench", "--rig", "native", "--speed", "0", "--state-dir", str(folder)]
    serve += ["--record", str(folder / "run")]
    tell_pid = ["-c", 'echo $$ > "$0"; exec "$@"', str(folder / "pid"), sys.executable]
    command = StdioServerParameters(command="sh", args=[*tell_pid, *serve], env=dict(os.environ))
    with open(os.devnull, "w") as quiet:  # noqa: PTH123
        async with Client(stdio_client(command, quiet)) as client:
            yield Agent(client), int((folder / "pid").read_text())


async def walk_and_save(agent):
    await agent("do_action", action="walk", direction="right")
    await agent("do_action", action="walk", direction="left")
    await agent("save_game", overwrite=True)


async def assert_everything_opens(play, folder):
    [profile], [memory] = folder.glob("rigs/*.json"), folder.glob("playthroughs/*/world.sqlite")
    assert RigProfile.load(profile).geometry
    with closing(sqlite3.connect(memory)) as database:
        assert database.execute("pragma integrity_check").fetchall() == [("ok",)]
    with closing(open_record(folder / "run")) as run:
        assert "save_game" in {call.tool for call in run.calls}
    async with play(hal="bench", rig="native", state_dir=folder) as agent:
        for _ in range(10):
            if menu := (await agent("press_button", button="a")).get("menu"):
                break
        assert menu["selected"] == "CONTINUE"  # the game offers it only for a save whose checksum is right
        await agent.press_through_title()
        assert (await agent("get_wide_map"))["rows"]


async def test_a_kill_leaves_the_save_the_profile_and_the_world_memory_whole(play, tmp_path):
    async with server_process(tmp_path) as (agent, pid):
        await agent.press_through_title()
        await walk_and_save(agent)
        threading.Timer(random.Random(1).uniform(0, 1), os.kill, [pid, 9]).start()
        with pytest.raises(MCPError):
            while True:
                await walk_and_save(agent)
    await assert_everything_opens(play, tmp_path)


async def test_a_full_disk_harms_nothing_and_play_goes_on(play, tmp_path):
    async with server_process(tmp_path) as (agent, pid):
        await agent.press_through_title()
        await walk_and_save(agent)
        room = (tmp_path / "run" / "calls.jsonl").stat().st_size + 10
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))  # every write past it fails
        await agent("wait")
        assert (tmp_path / "run" / "calls.jsonl").stat().st_size == room - 10
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
        assert (await agent("navigate_to", target_map_id=0))["outcome"] == "done"
        await walk_and_save(agent)
    await assert_everything_opens(play, tmp_path)


async def test_a_second_server_on_the_same_state_folder_is_refused_and_the_first_plays_on(
    in_play, lock_step, monkeypatch
):
    monkeypatch.setattr("gbrig.assembly.LOCK_TIMEOUT_S", 0)
    async with in_play() as agent:
        with (
            pytest.raises(BadInput, match="Another gbrig is using the state folder"),
            open_host(lock_step(hal="bench")),
        ):
            pass
        assert (await agent("press_button", button="start"))["outcome"] == "done"


async def test_a_tree_is_cut_on_the_way_to_vermilion_gym_through_a_cheap_slow_dongle(play, rom, save, shared, tmp_path):
    game = {"rom": rom("red"), "save": save("vermilion-with-cut"), "record": tmp_path / "run"}
    async with play(hal="bench", rig="cheap-dongle", lag_ms=450, **game) as agent:
        await agent.press_through_title()
        state = await agent("navigate_to", target_map_id=92)
    ending = runpy.run_path(str(shared / "check" / "replay.py"))["replay"](rom("red"), tmp_path / "run")
    assert (state["outcome"], state["map_id"]) == ("done", 92)
    assert (ending["map_id"], ending["x"], ending["y"]) == (92, state["player"]["x"], state["player"]["y"])
