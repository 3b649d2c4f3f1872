"""Calls every tool at every level and perception, in each kind of scene, and looks for what a higher level has."""

import json
import re
from itertools import product

import pytest

from autopilot.assist import LEVELS
from autopilot.nopack.game import NoPackGame
from gbrig.games import all_tools, offered_tools
from gbrig.settings import Settings
from gen1.rom.practice import SHIPPED_ROM
from mcp_server.state_resource import STATE_URI
from study.replies import fields_of, text_of

pytestmark = pytest.mark.anyio

EVERY_TOOL = all_tools().keys() | NoPackGame.tools().keys()
BASIC = {"do_action", "choose", "type_name", "battle", "get_collision_map", "get_wide_map", "navigate_to", "talk_to"}
FULL_ARGUMENTS = r"on_battle|target_map_id|shortcuts|pick_up|\bauto\b|\bflee\b|\bwho\b(?=[=\"])"
ADVICE_KEYS = {"advice", "hint", "here", "passed", "story", "could_be", "teaches"}
UNSEEN = r"LIGHTHOUSE|LAMP_ROOM|[Kk]eeper"  # beyond the part of the practice cartridge that is played here
SEEN = r"COTTAGE|TALLOW|CLOVER|Gran\b|BURRBIT|DRIPLET|FIGHT|NEW GAME|overworld"
SPEECH_KEYS = ("heard", "dialogue", "read", "lines", "hud")  # the game itself may name anything
PICTURE_KEYS = {"scene", "outcome", "reason", "cause", "stuck_warning", "steps", "still_changing"}
OWN_KEYS = {"objectives", "notes", "topics", "policy", "played_ms", "shots"}  # what the agent itself sent

# Calls that reach more of a tool than its required arguments do. Some are of a higher level, and some are wrong.
CALLS = {
    "press_button": [{"button": "select", "include_image": True}],
    "play_script": [{"script": "wait:20 shot"}],
    "objectives": [{"action": "add", "kind": "explore", "text": "Go.", "target": "LIGHTHOSE"}, {}],
    "do_action": [{"action": "walk", "direction": "up"}, {"action": "walk"}, {"action": "text"}],
    "navigate_to": [{"target_x": 13, "target_y": 0}, {"target_x": 0, "target_y": 4}, {"target_map_id": "LAMP"}],
    "navigate_smart": [{"target_type": "transition", "direction": "up"}, {"direction": "up", "hold": "b"}],
    "talk_to": [{"x": 0, "y": 0}, {"who": "keper"}],
    "battle": [{"action": "look"}, {"action": "move", "name": "x"}, {"action": "item", "name": "x"}],
    "get_wide_map": [{}, {"map_id": "LIGHTHOSE"}, {"map_id": 3}],
}
SHORT_BUDGET_FRAMES = 48  # for the errands and explorations that would take minutes of game time
LAST = ("load_rom", "quit_emulator")
SAMPLES = {"string": "x", "integer": 2, "number": 0, "boolean": False}


def least_arguments(schema):
    """The required arguments, each with the first value that its schema allows, and no waiting."""

    def sample(field):
        field = field.get("anyOf", [field])[0]
        if field.get("type") == "array":
            return [sample(field["items"])]
        if choices := field.get("enum"):
            return "select" if "select" in choices else choices[0]  # that button leaves the scene as it is
        return SAMPLES[field["type"]]

    fields = schema.get("properties", {})
    no_waiting = {name: 0 for name in ("timeout_s", "wait_frames", "seconds") if name in fields}
    return {name: sample(fields[name]) for name in schema.get("required", ())} | no_waiting


def higher_things(text, offered, level):
    """The tools that are not offered, and below full the arguments and unseen names of full, that a text has."""
    names = [rf"\b{name}\b" if "_" in name else rf"`{name}`|\b{name}\(" for name in EVERY_TOOL - offered]
    return re.findall("|".join([*names, *([FULL_ARGUMENTS, UNSEEN] if level != "full" else ["$^."])]), text)


def keys_in(value):
    if isinstance(value, dict):
        return {key for name, inner in value.items() for key in (name, *keys_in(inner))}
    return {key for inner in value for key in keys_in(inner)} if isinstance(value, list) else set()


class Audit:
    """Calls tools as a client, and collects whatever a reply should not have at this level and perception."""

    def __init__(self, agent, listed, level, pictures_only):
        self.agent, self.level, self.pictures_only = agent, level, pictures_only
        self.schemas = {tool.name: tool.input_schema for tool in listed}
        self.called, self.leaks = set(), []

    def read(self, source, fields, sent=()):
        text = json.dumps({key: value for key, value in fields.items() if key not in SPEECH_KEYS})
        for echo in sent:
            text = text.replace(str(echo), "") if len(str(echo)) > 2 else text
        found = higher_things(text, self.schemas.keys(), self.level)
        found += keys_in(fields) & ADVICE_KEYS if self.level != "full" else ()
        if self.pictures_only:
            found += re.findall(SEEN, json.dumps(fields))
            found += [] if source == "get_emulator_info" else fields.keys() - PICTURE_KEYS - OWN_KEYS - {"error"}
        self.leaks += [(source, leak, fields) for leak in found]

    async def call(self, name, arguments):
        result = await self.agent.client.call_tool(name, arguments)
        fields = {"error": text_of(result)} if result.is_error else fields_of(result)
        self.read(name, fields, sent=(*arguments, *arguments.values()))
        if f"{name} takes " not in fields.get("error", ""):  # else the arguments never reached the tool
            self.called.add(name)

    async def call_all(self):
        for name, schema in self.schemas.items():
            for arguments in () if name in LAST else CALLS.get(name, [least_arguments(schema)]):
                await self.call(name, arguments)
        self.read(STATE_URI, json.loads((await self.agent.client.read_resource(STATE_URI)).contents[0].text))

    async def call_the_rest(self, toolbox):
        for name in EVERY_TOOL - toolbox.keys() - toolbox.no_pack.keys():
            assert await self.agent.refusal(name) == f"Unknown tool: {name}"
        await self.call("load_rom", {"rom_path": str(SHIPPED_ROM)})
        await self.call("quit_emulator", {})
        assert self.called == self.schemas.keys()


def scenes(host):
    """Play the practice cartridge behind the agent's back, and pause in a battle and then on the map."""

    def play(name, **arguments):
        tool = all_tools()[name].at("basic") or all_tools()[name]
        return host.act(name, arguments, lambda session: tool.run(session, **arguments), lambda: None)

    state = host.game.state
    play("choose", option="NEW GAME")
    while state.seen.scene != "overworld":
        play("choose", option="2")
    play("talk_to", x=5, y=3)
    play("choose", option="YES")
    play("navigate_to", target_x=2, target_y=7)
    play("do_action", action="walk", direction="down")
    assert state.seen.map == "TALLOW_COVE"
    for x, y in ((7, 5), (8, 2)):
        play("navigate_to", target_x=x, target_y=y)
    play("do_action", action="walk", direction="up", count=5)
    play("navigate_to", target_x=9, target_y=12)
    for y in (10, 8) * 30:
        if state.seen.scene != "battle":
            play("navigate_to", target_x=9, target_y=y)
    assert state.seen.screen == "battle_menu"
    yield
    play("close_menus")
    while state.seen.scene == "battle":
        play("battle", action="run")
    yield


async def audit(play, level, perception, **settings):
    async with play(assist=level, perception=perception, policy={"answer_wait_s": 0}, **settings) as agent:
        listed = (await agent.client.list_tools()).tools
        found = Audit(agent, listed, level, perception == "screenshot")
        offers = json.dumps([(tool.description, tool.input_schema) for tool in listed])
        found.leaks += higher_things(f"{offers} {agent.client.instructions}", found.schemas.keys(), level)
        is_read = "game" not in settings and (level, perception) != ("buttons", "screenshot")
        for _ in scenes(agent.host) if is_read else [None]:
            with pytest.MonkeyPatch.context() as patch:
                if level == "full" or not is_read:
                    patch.setattr("mcp_server.host.LOCK_STEP_BUDGET_FRAMES", SHORT_BUDGET_FRAMES)
                await found.call_all()
        assert (await agent("get_emulator_info"))["assist"] == level
        await found.call_the_rest(offered_tools(Settings(assist=level, perception=perception)))
    return found


# Vision and RAM share every tool and reply, so the slower of them is tried at one level.
@pytest.mark.parametrize(("level", "perception"), [*product(LEVELS, ("ram", "screenshot")), ("basic", "vision")])
async def test_no_tool_gives_anything_of_a_higher_level_or_of_another_perception(play, level, perception):
    assert (await audit(play, level, perception, replies="brief" if perception == "ram" else "full")).leaks == []


@pytest.mark.parametrize(("level", "perception"), [("buttons", "vision"), ("basic", "vision"), ("full", "screenshot")])
async def test_nor_does_a_tool_for_a_game_with_no_pack(play, level, perception):
    assert (await audit(play, level, perception, game="none")).leaks == []


async def test_the_audit_finds_what_full_assistance_tells(play):
    async with play(perception="ram") as agent:
        listed = [tool for tool in (await agent.client.list_tools()).tools if tool.name in BASIC]
        found = Audit(agent, listed, "basic", pictures_only=True)
        for _ in scenes(agent.host):
            await found.call_all()
    assert {leak for _, leak, _ in found.leaks} >= {"advice", "LIGHTHOUSE", "on_battle", "CLOVER"}


@pytest.mark.parametrize("perception", ["vision", "ram", "screenshot"])
def test_each_level_adds_its_own_tools_to_those_below(lock_step, perception):
    buttons, basic, full = (offered_tools(lock_step(assist=level, perception=perception)) for level in LEVELS)
    maps = {"get_collision_map", "get_wide_map"} if perception == "screenshot" else set()
    assert {"press_button", "play_script", "wait", "notes", "objectives", "say", "ask_human"} <= buttons.keys()
    assert buttons.keys() < basic.keys() < full.keys()
    assert basic.keys() - buttons.keys() == BASIC - maps
    assert buttons.no_pack.keys() <= basic.no_pack.keys() <= full.no_pack.keys()
    assert basic.no_pack.keys() - buttons.no_pack.keys() <= BASIC | {"navigate_smart"}  # within one area
