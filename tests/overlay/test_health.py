"""The verdict on the rig."""

import pytest

from autopilot.timing.lag import LagMeter
from mcp_server.overlay.health import verdict
from mcp_server.overlay.wires import WireWatch
from study.player import play
from study.route import load_route

pytestmark = pytest.mark.anyio

WELL = {
    "hal": "pi",
    "real_time": True,
    "signal": "good",
    "answering_buttons": ["a"],
    "silent_buttons": [],
    "capture_mode_fps": 60,
    "arriving_fps": 59,
    "damaged_percent": 0,
    "doubtful_percent": 0,
    "reopened_lately": False,
    "lag_ms": 150,
    "looks_per_s": 30,
}


@pytest.mark.parametrize(
    ("changes", "level", "step"),
    [
        ({"arriving_fps": 50}, "check", "Frames are being lost"),
        ({"arriving_fps": 42}, "fault", "Frames are being lost"),
        ({"damaged_percent": 1}, "check", "shorter USB cable"),
        ({"doubtful_percent": 20}, "fault", "gbrig calibrate"),
        ({"reopened_lately": True}, "check", "dropped out"),
        ({"lag_ms": 700}, "fault", "Presses show late"),
        ({"looks_per_s": 6}, "check", "not keeping up"),
        ({"signal": "lost", "looks_per_s": 6}, "fault", "There is no picture"),
    ],
)
def test_each_gauge_out_of_its_range_has_a_next_step(changes, level, step):
    found = verdict(WELL | changes)
    assert (found["level"], step in found["steps"][0], "gbrig doctor" in found["steps"][-1]) == (level, True, True)


def test_a_slower_mode_and_what_is_not_measured_yet_are_no_fault():
    assert verdict(WELL | {"capture_mode_fps": 30, "arriving_fps": 30, "lag_ms": None})["steps"] == []


@pytest.mark.parametrize(("game", "goal"), [("practice", "lamp-badge"), ("red", "viridian-mart")])
async def test_sound_wires_are_never_blamed_though_scenes_take_the_pad(rig, rom, game, goal):
    blamed, cartridge = set(), {"rom": rom(game)} if game == "red" else {}
    with rig(hal="bench", rig="native", lag_ms=200, perception="ram", **cartridge) as served:
        wires = WireWatch(served.host.game)
        served.host.game.watcher.on_look.append(lambda _: blamed.update(wires.silent))
        async with served.agent() as agent:
            assert (await play(agent.client, load_route(goal))).reached
        found = served.panel("rig")
    assert (found["level"], blamed) == ("good", set())
    assert {"a", "start", "up"} <= set(found["answering_buttons"])


async def test_a_dead_direction_is_noticed_on_the_map(rig):
    with rig(hal="bench", rig="native", perception="ram", faults={"dead": ["left"]}) as served:
        async with served.agent() as agent:
            await agent.press_through_title()
            for _ in range(3):
                await agent("press_button", button="left", wait_frames=500)
        assert served.panel("rig")["silent_buttons"] == ["left"]


async def test_a_persons_presses_measure_the_lag(rig, until):
    with rig(hal="bench", rig="native", lag_ms=200) as served:
        async with served.agent() as agent:
            await agent.press_through_title()
            await agent("press_button", button="start")
        session = served.host.game.session
        session.lag = LagMeter()
        served.control("mode", mode="person")
        for button in ("down", "up", "down"):
            await until(lambda: session.still_frames > 30)
            cursor = session.seen.menu.cursor
            served.control("pad", buttons=[button])
            served.control("pad", buttons=[])
            await until(lambda cursor=cursor: session.seen.menu.cursor != cursor)
        assert 200 <= served.panel("rig", lambda rig: rig["lag_ms"])["lag_ms"] <= 350
