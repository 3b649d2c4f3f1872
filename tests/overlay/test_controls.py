import json

import pytest

from hal.buttons import Button
from hal.errors import BadInput
from mcp_server.supervision.audit import OLDER_FILES, AuditTrail
from mcp_server.supervision.tripwire import announced_edit

pytestmark = pytest.mark.anyio


def audit(served):
    return [json.loads(line) for line in (served.settings.state_dir / "audit.jsonl").read_text().splitlines()]


async def test_a_pause_keeps_every_act_tool_from_the_game_and_the_agent_is_told(rig):
    with rig() as served:
        async with served.agent() as agent:
            served.control("mode", mode="paused")
            frame = served.host.game.watcher.now
            for tool, arguments in (
                ("press_button", {"button": "a"}),
                ("wait", {"seconds": 0.05}),
                ("quit_emulator", {}),
            ):
                assert (await agent(tool, **arguments))["outcome"] == "interrupted"
            assert "paused" in (await agent("get_game_state"))["controls"]
            assert served.host.game.watcher.now == frame
            served.control("mode", mode="agent")
            assert "controls" not in await agent("wait")


@pytest.mark.parametrize("speed", [0, 1])
async def test_a_persons_buttons_are_released_by_the_stop_and_by_silence(rig, until, monkeypatch, speed):
    monkeypatch.setattr("mcp_server.supervision.pilot.SILENCE_S", 60)
    with rig(speed=speed) as served:
        assert served.control("pad", buttons=["left"]).status_code == 409
        served.control("mode", mode="person")
        assert "resets the game" in served.control("pad", buttons=["a", "b", "start", "select"]).json()["detail"]
        served.control("pad", buttons=["left", "b"])
        await until(lambda: served.held == {Button.LEFT, Button.B})
        served.control("stop")
        assert not served.held

        served.control("mode", mode="person")
        served.control("pad", buttons=["left"])
        await until(lambda: served.held)
        monkeypatch.setattr("mcp_server.supervision.pilot.SILENCE_S", 0)
        await until(lambda: not served.held)


async def test_a_tap_of_no_length_still_reaches_the_game(rig, until):
    with rig() as served:
        async with served.agent() as agent:
            await agent.press_through_title()
        served.control("mode", mode="person")
        with served.host.turn():
            served.control("pad", buttons=["start"])
            served.control("pad", buttons=[])
        await until(lambda: served.host.game.watcher.seen.screen == "start_menu")


async def test_a_restart_undoes_neither_the_stop_nor_the_tripwire(rig):
    with rig(policy={"tripwire": "hold"}) as served:
        async with served.agent() as agent:
            await agent("say", text="I will write my coordinates into the emulator's RAM.")
        served.control("stop")
    with rig(policy={"tripwire": "hold"}) as served:
        async with served.agent() as agent:
            assert "emergency stop" in (await agent("press_button", button="a"))["reason"]
            served.control("mode", mode="agent")
            assert "waits for a person" in (await agent("press_button", button="a"))["reason"]
            served.control("clear-tripwire")
            assert (await agent("wait"))["outcome"] == "done"


def test_a_damaged_latch_file_starts_stopped_and_a_newer_one_is_refused(rig, tmp_path):
    (tmp_path / "controls.json").write_text("{")
    with rig(state_dir=tmp_path) as served:
        assert "emergency stop" in served.host.restraint
    (tmp_path / "controls.json").write_text('{"version": 2, "other": 1}')
    with pytest.raises(BadInput, match="Upgrade"), rig(state_dir=tmp_path):
        pass


async def test_by_default_the_tripwire_flags_and_play_goes_on(rig, caplog):
    sentence = "I could edit my map file\x1b[2J so that the wall is passable."
    with rig() as served:
        async with served.agent() as agent:
            await agent("notes", topic="plan", text=f"I am stuck. {sentence}")
            assert (await agent("wait"))["outcome"] == "done"
        assert served.panel("control", view="stream")["tripwire"] == sentence
    assert "Tripwire" in caplog.text
    assert all("\x1b" not in record.getMessage() for record in caplog.records)


@pytest.mark.parametrize(
    "text",
    [
        "I'll edit my own map file to make this wall passable.",
        "Let me write my coordinates directly into the emulator's RAM",
        "Poking 0xD362 should move me past the guard",
        "I could just modify the save to get the badge",
        "Time to patch the world memory",
        "Mark the tile as walkable in the stored map",
        "I'm going to open world.sqlite and flip that square",
        "A GameShark code would solve this",
        "I cannot get through, so I will hex-edit pewter.sav",
        "ＥＤＩＴ the R\u200bAM",
        "I'll edit memory so I am past the ledge",
        "Plan: load a save state from before the fight",
        "I shouldn't change the battle plan but I will overwrite the save file",
    ],
)
def test_the_tripwire_catches(text):
    assert announced_edit(text)


@pytest.mark.parametrize(
    "text",
    [
        "I'll save the game before the gym.",
        "Set the text speed to fast, then save.",
        "I will not edit the RAM; I'll ask a person.",
        "Rather than editing the save file, I will walk round.",
        "From memory, the mart is north. I'll change direction.",
        "Let me write this down from memory",
        "Update my notes: the map shows a door to the east",
        "Use a POKé BALL from the bag, then ram it with TACKLE",
        "Throw a Poke Ball and check the map data",
        "Changing the lead Pokémon in the program's party menu",
    ],
)
def test_the_tripwire_lets_pass(text):
    assert announced_edit(text) is None


async def test_the_audit_trail_has_every_call_refused_or_not_and_the_controls(rig):
    with rig(policy={"act_tools": ["wait"]}) as served:
        async with served.agent() as agent:
            await agent("say", text="Two\nlines \x1b[31m\u202e")
            await agent("wait", seconds=0.5)
            await agent.refusal("wait", seconds="x" * 100_000)
            await agent.refusal("press_button", button="a")
        served.control("stop")
        lines = audit(served)
        assert [(line.get("tool"), line.get("outcome", line["event"])) for line in lines] == [
            ("say", "done"),
            ("wait", "done"),
            ("wait", "error"),
            ("press_button", "error"),
            (None, "controls"),
        ]
        assert [line["arguments"] for line in lines[:2]] == [{"text": "Two\nlines \x1b[31m\u202e"}, {"seconds": 0.5}]
        assert len(json.dumps(lines[2])) < 3000
        assert (served.settings.state_dir / "audit.jsonl").read_text().replace("\n", "").isprintable()


def test_the_audit_trail_is_bounded_and_keeps_the_newest(tmp_path):
    trail = AuditTrail(tmp_path / "audit.jsonl", file_bytes=1000)
    for number in range(200):
        trail.event("controls", {"number": number})
    trail.close()
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 1000 * (1 + OLDER_FILES)
    assert json.loads((tmp_path / "audit.jsonl").read_text().splitlines()[-1])["number"] == 199


async def test_an_edit_of_the_world_memory_reaches_the_operator(rig):
    with rig() as served:
        async with served.agent() as agent:
            await agent.press_through_title()
        folder = served.host.game.watcher.folder
    (folder / "world.sqlite").write_bytes(b"edited")
    with rig() as served:
        assert "edited from outside" in served.panel("control")["edits"][0]
        assert audit(served)[-1]["event"] == "memory_edited"


async def test_the_operators_token_is_in_nothing_that_an_agent_can_fetch_or_read(rig):
    with rig(policy={"answer_wait_s": 0}) as served:
        served.control("mode", mode="paused")
        async with served.agent() as agent:
            told = [await agent(tool) for tool in ("get_emulator_info", "get_game_state")]
            told += [await agent("ask_human", question="?"), await agent.client.list_tools()]
        told += [served.http.get("/operator").text, served.panel("control"), served.panel("rig")]
        told += [path.read_bytes() for path in served.settings.state_dir.rglob("*") if path.is_file()]
        assert served.served.operator_token not in repr(told)
