"""The verdict on the rig."""

import pytest

from autopilot.follower import Follower
from hal.buttons import Button
from mcp_server.overlay.health import verdict
from study.player import play
from study.route import load_route

pytestmark = pytest.mark.anyio

WELL = {
    "hal": "pi",
    "real_time": True,
    "signal": "good",
    "answering_buttons": ["a"],
    "silent_buttons": [],
    "unanswered_buttons": [],
    "wires": {"a": "works"},
    "wire_faults": [],
    "capture_mode_fps": 60,
    "arriving_fps": 59,
    "damaged_percent": 0,
    "doubtful_percent": 0,
    "capture_reopened": 0,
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


def test_a_clean_verdict_says_what_it_does_not_cover():
    assert verdict(WELL)["verdict"] == "No fault seen"
    lock_step = WELL | {"real_time": False, "game_fps": 900, "wires": {"a": "works", "b": "not known yet"}}
    assert verdict(lock_step)["verdict"] == "No fault seen. Not checked: capture, B"
    assert verdict(WELL | {"answering_buttons": []})["verdict"] == "Not known yet"


def watch_for_blame(served):
    """The set of all wires that are ever judged faulty."""
    blamed, game = set(), served.host.game
    verdicts = game.session.keypad.wires.verdicts
    game.state.on_action.append(lambda _: blamed.update(line for line, each in verdicts().items() if each.is_fault))
    listening = Follower()
    listening.on_message = lambda _: blamed.update(line for line, each in verdicts().items() if each.is_fault)
    game.state.followers = *game.state.followers, listening
    return blamed


@pytest.mark.parametrize(
    ("game", "goal", "perception"), [("practice", "lamp-badge", "ram"), ("red", "boulder-badge", "vision")]
)
async def test_sound_wires_are_never_blamed_though_scenes_take_the_pad(rig, rom, game, goal, perception):
    cartridge = {"rom": rom(game)} if game == "red" else {}
    with rig(hal="bench", rig="native", lag_ms=200, perception=perception, **cartridge) as served:
        blamed = watch_for_blame(served)
        async with served.agent() as agent:
            assert (await play(agent.client, load_route(goal))).reached
        found = served.panel("rig")
    assert (found["level"], blamed) == ("good", set())
    assert {"a", "start", "up"} <= set(found["answering_buttons"])


async def test_a_dead_direction_is_noticed_on_the_map(rig):
    with rig(hal="bench", rig="native", perception="ram", faults={"dead": ["left"]}) as served:
        async with served.agent() as agent:
            await agent.press_through_title()
            for button in ("left", "up", "left", "down", "left", "right"):
                await agent("press_button", button=button, wait_frames=100)
        assert served.panel("rig")["silent_buttons"] == ["left"]


@pytest.mark.parametrize("kind", ["dead", "stuck"])
@pytest.mark.parametrize("line", list(Button))
async def test_the_panel_names_a_faulty_wire_or_says_that_it_does_not_know(rig, rom, save, kind, line):
    with rig(
        hal="bench", rig="native", lag_ms=100, rom=rom("red"), save=save("pewter"), faults={kind: [line]}
    ) as served:
        blamed = watch_for_blame(served)
        async with served.agent() as agent:
            if line is Button.A:  # nothing goes past the first menu
                while "menu" not in await agent("press_button", button="start"):
                    pass
            else:
                await agent("continue_game")
            walk = ["left", "up", "right", "down"] * 4
            menus = ["start", "down", "down", "down", "up", "up", "up", "b", "b", "b"]
            for button in ["a"] * 4 if line is Button.A else [*walk, *menus, *["start"] * 20]:
                await agent("press_button", button=button, wait_frames=90)
        found = served.panel("rig")
    if line is Button.SELECT:  # ordinary play never depends on it
        assert (blamed, found["wires"][line], "SELECT" in found["verdict"]) == (set(), "not known yet", True)
    else:
        assert (blamed, found["silent_buttons"], found["level"]) == ({line}, [line], "fault")
        assert found["steps"][0].startswith(f"{line.name} is ")


async def test_a_stuck_b_is_named_by_continuing_alone_and_no_scaler_is_blamed(rig, rom, save):
    with rig(hal="bench", rig="native", rom=rom("red"), save=save("pewter"), faults={"stuck": ["b"]}) as served:
        async with served.agent() as agent:
            await agent("continue_game")
        assert [step.split(":")[0] for step in served.panel("rig")["steps"][:-1]] == ["B is stuck"]


async def test_a_person_who_plays_with_down_stuck_is_told_so_and_up_is_not_blamed(rig, rom, save, until):
    with rig(hal="bench", rig="native", rom=rom("red"), save=save("pewter"), faults={"stuck": ["down"]}) as served:
        async with served.agent() as agent:
            await agent("continue_game")
        session = served.host.game.session
        served.control("mode", mode="person")
        for _ in range(8):
            served.control("pad", buttons=["up"])
            served.control("pad", buttons=[])
            await until(lambda end=session.now + 70: session.now > end)
        assert served.panel("rig")["silent_buttons"] == ["down"]


async def test_a_persons_presses_measure_the_lag(rig, until):
    with rig(hal="bench", rig="native", lag_ms=200) as served:
        async with served.agent() as agent:
            await agent.press_through_title()
            await agent("press_button", button="start")
        session = served.host.game.session
        session.lag.__init__()  # in place, since the keypad holds the same meter
        served.control("mode", mode="person")
        for button in ("down", "up", "down"):
            await until(lambda: session.screen.still_frames > 30)
            cursor = session.seen.menu.cursor
            served.control("pad", buttons=[button])
            served.control("pad", buttons=[])
            await until(lambda cursor=cursor: session.seen.menu.cursor != cursor)
        assert 200 <= served.panel("rig", lambda rig: rig["lag_ms"])["lag_ms"] <= 350
