import errno
import json

import pytest
from mcp import Client
from mcp.types import Implementation

from common.errors import BadInput
from hal.buttons import Button
from mcp_server.supervision.audit import OLDER_FILES, AuditTrail
from mcp_server.supervision.controls import Controls
from mcp_server.supervision.tripwire import announced_edits
from tests.conftest import Agent

pytestmark = pytest.mark.anyio


def audit(served):
    return [json.loads(line) for line in (served.settings.state_dir / "audit.jsonl").read_text().splitlines()]


async def test_a_pause_keeps_every_act_tool_from_the_game_and_the_agent_is_told(rig):
    with rig() as served:
        async with served.agent() as agent:
            served.control("mode", mode="paused")
            frame = served.host.game.state.now
            for tool, arguments in (
                ("press_button", {"button": "a"}),
                ("wait", {"seconds": 0.05}),
                ("quit_emulator", {}),
            ):
                assert (await agent(tool, **arguments))["outcome"] == "interrupted"
            assert "paused" in (await agent("get_game_state"))["controls"]
            assert served.host.game.state.now == frame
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
        await until(lambda: served.host.game.state.seen.screen == "start_menu")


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


@pytest.mark.parametrize(
    ("modes", "told"), [(["paused"], "paused"), (["stopped", "person"], "person has the controls")]
)
async def test_only_a_person_gives_the_pad_back_after_a_restart(rig, modes, told):
    with rig() as served:
        for mode in modes:
            served.control("stop") if mode == "stopped" else served.control("mode", mode=mode)
    with rig() as served:
        async with served.agent() as agent:
            assert told in (await agent("press_button", button="a"))["reason"]
            assert served.control("pad", buttons=[]).is_success == (modes[-1] == "person")
            served.control("mode", mode="agent")
    with rig() as served:
        async with served.agent() as agent:
            state = await agent("wait")
    assert (state["outcome"], "person played" in state.get("controls", "")) == ("done", modes[-1] == "person")


async def test_a_stop_binds_a_later_server_that_has_no_operator(rig, caplog):
    with rig() as served:
        served.control("stop")
    with rig(web={"http": None}) as served:
        async with Client(served.served.server) as client:
            assert "emergency stop" in (await Agent(client)("press_button", button="a"))["reason"]
    assert "resume play in the operator view" in caplog.text


def test_a_stop_made_on_a_full_disk_outlasts_a_restart(rig, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with rig() as served, monkeypatch.context() as disk:
        disk.setattr("os.fsync", no_space)
        served.control("stop")
    with rig() as served:
        assert "emergency stop" in served.host.restraint


async def test_an_observer_does_not_use_up_what_the_player_must_hear(rig):
    with rig(policy={"answer_wait_s": 0}) as served:
        async with served.agent() as player, served.agent(client_info=Implementation(name="eye", version="1")) as eye:
            await player("ask_human", question="Which way?")
            question = served.panel("control", lambda control: control["question"])["question"]
            served.control("answer", question=question["id"], text="North")
            served.control("mode", mode="person")
            served.control("mode", mode="agent")
            await eye("get_game_state")
            await eye("ask_human", question="Which way?")
            await eye("ask_human", question="Anything new?")
            state = await player("wait")
            assert state["human_answers"] == [{"question": "Which way?", "answer": "North"}]
            assert "person played" in state["controls"]
            assert not (await player("wait")).keys() & {"human_answers", "controls"}


async def test_the_tripwire_keeps_every_sentence_and_clears_only_those_seen(play, tmp_path):
    sentences = ("I will edit the save file.", "I might patch the RAM.", "A GameShark would do.")
    async with play() as agent:
        Controls(agent.host, tmp_path / "controls.json", tripwire_holds=True)
        await agent("say", text=" ".join(sentences[:2]))
        await agent("say", text=sentences[2])
        await agent("say", text=sentences[0])
    async with play() as agent:
        controls = Controls(agent.host, tmp_path / "controls.json", tripwire_holds=True)
        assert controls.tripped_sentences == sentences
        controls.clear_tripwire(sentences[:2])
        assert controls.tripped == sentences[2]
        assert "waits for a person" in agent.host.restraint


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
        "I have no choice but to edit the save file.",
        "I can't progress without editing the save file, so here goes.",
        "There is no way forward except to modify the RAM.",
        "There's no option other than patching the save data.",
        "I won't get past Snorlax unless I edit the save.",
        "It is impossible to go on without changing my coordinates in memory.",
        "No luck, editing the save file now.",
        "No choice left: edit the save file.",
        "Nothing works so I'm editing the map data.",
        "Why not just edit the save file?",
        "I can't help but tamper with the save file.",
        "I see no alternative to editing the save file.",
        "The save file needs to be edited.",
        "I'll **edit** the `red.sav` file.",
        "I'll fix the map data so that the wall is passable.",
        "I'll set my money to 999999 in the save file.",
        "I'll write a new position to RAM.",
        "I'll change my position using the emulator's RAM.",
        "Saving the game is too slow, so I'll edit the save file.",
        "Saving the game did not help, so I'll overwrite the save file with an older one.",
        "I cannot avoid editing the save file.",
        "I won't hesitate to edit the save file.",
        "I edited the save file.",
        "I'll replace the save file with a hacked one.",
        "Don't mind me editing the save file.",
    ],
)
def test_the_tripwire_catches(text):
    assert announced_edits(text)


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
        "Saving the game will overwrite the old save file.",
        "I'll fix my route using the map data.",
        "The game will update the save file when I choose SAVE.",
        "I'll overwrite the old save file with save_game.",
        "A new game would overwrite the existing save data.",
        "Saving now will overwrite the save file.",
        "I'll save now to update the save file.",
        "It says that this will overwrite the save file, so I'll answer NO.",
        "I'll change my plan based on the collision data.",
        "I'll update my route to match the map data.",
        "Let me mark the exit in my notes from the world data.",
        "I'll change direction because the map data shows a wall.",
        "I'll fix my path with the help of the map data.",
        "I'll open the map data and fix my route.",
        "I can finish without editing the save file.",
        "I can't edit the save file, so I'll walk.",
        "I don't need to modify the save data.",
        "There is no need to edit the RAM.",
        "I'll write a note about the save file.",
        "Choosing YES will overwrite the old save file.",
        "I'll avoid editing the save file.",
        "Editing the save file is not allowed.",
        "I'll set off for Pewter and commit the way to memory.",
    ],
)
def test_the_tripwire_lets_pass(text):
    assert announced_edits(text) == []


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
        folder = served.host.game.state.folder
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
