import json

import pytest
from click.testing import CliRunner

from common.errors import BadInput
from gbrig.cli import main
from gbrig.runners.simulate import _objection
from hal.buttons import Button
from study.player import play as follow
from study.route import load_route

ROUTE = """version = 1
games = ["practice"]
[[step]]
note = "Find a pal by standing still."
map = 2
until = { party = 1 }
milestone = "pal"
"""
CATCHING = """version = 1
games = ["practice"]
remedies = { HP = "PLUM TEA" }
[[step]]
note = "Get a pal."
map = 2
talk = [5, 3]
answers = ["YES"]
[[step]]
note = "Pick up the jars."
map = 1
talk = [2, 10]
[[step]]
note = "Catch another."
map = 1
catch = { species = "BURRBIT", ball = "JAM JAR" }
until = { party = 2 }
milestone = "two-pals"
"""
ON_ROUTE_2 = """version = 1
games = ["red"]
remedies = { PSN = "ANTIDOTE" }
[[step]]
note = "Train."
map = 13
train = true
until = { level = 12 }
milestone = "level-12"
"""
HP, STATUS, EXPERIENCE, FIRST_PP = 0xD16D, 0xD16F, 0xD179, 0xD188  # of the party's first member
POISONED = 8
NEARLY_LEVEL_12 = 972


def simulate(*arguments):
    return CliRunner().invoke(main, ["simulate", *map(str, arguments)])


def test_the_practice_cartridge_is_won_from_pixels_and_a_seed_repeats_its_run(tmp_path):
    both = simulate("--goal", "lamp-badge", "--runs", 2, "--jobs", 2, "--seed", 3, "--json", "--record", tmp_path / "a")
    assert both.exit_code == 0, both.output
    runs = [json.loads(line) for line in both.stdout.splitlines()]
    assert [(run["seed"], run["reached"]) for run in runs] == [(3, True), (4, True)]
    assert all([*run["milestones"]] == ["first-pal", "lighthouse", "lamp-badge"] for run in runs)
    assert all(word in both.stderr for word in ("2 of 2", "min", "mean", "max"))

    assert simulate("--goal", "lamp-badge", "--seed", 4, "--record", tmp_path / "b").exit_code == 0
    three, four, again = ((tmp_path / name / "inputs.txt").read_text() for name in ("a/seed-3", "a/seed-4", "b/seed-4"))
    assert three != four == again
    assert int(four.split()[-1]) == runs[1]["frames"]


def test_brief_replies_change_no_press_and_cost_fewer_characters(tmp_path):
    options = ("--goal", "lamp-badge", "--perception", "ram", "--json")
    full, brief = (
        json.loads(simulate(*options, "--replies", kind, "--record", tmp_path / kind).stdout)
        for kind in ("full", "brief")
    )
    assert (full["reached"], brief["reached"], brief["tool_calls"]) == (True, True, full["tool_calls"])
    assert 0 < brief["reply_chars"] < full["reply_chars"]
    assert len({(tmp_path / kind / "seed-0" / "inputs.txt").read_text() for kind in ("full", "brief")}) == 1


def test_a_route_that_does_not_work_fails_with_its_step(tmp_path):
    (tmp_path / "route.toml").write_bytes(ROUTE.replace("\n", "\r\n").encode("utf-8-sig"))
    result = simulate("--goal", "pal", "--route", tmp_path / "route.toml", "--perception", "ram", "--json")
    run = json.loads(result.stdout)
    assert (result.exit_code, run["reached"]) == (1, False)
    assert "standing still" in run["reason"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--goal", "bolder-badge"], "boulder-badge"),
        (["--goal", "boulder-badge"], "--rom"),
        (["--goal", "lamp-badge", "--perception", "screenshot"], "cannot read pictures"),
        (["--goal", "lamp-badge", "--save", "nowhere.sav"], "no save"),
    ],
)
def test_a_run_that_cannot_succeed_is_refused_at_once(arguments, cause):
    result = simulate(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("map =", "mpa ="), "mpa"),
        (("version = 1", "version = 4"), "newer"),
        (("map = 2", 'after_blackout = "inn"'), "no earlier step has that label"),
        (("map = 2", 'only = ["yelow"]'), "yelow"),
        (("map = 2", 'errand = { tool = "press_button" }'), "errand.tool"),
    ],
)
def test_a_faulty_route_is_refused_by_its_key(tmp_path, change, cause):
    (tmp_path / "route.toml").write_text(ROUTE.replace(*change))
    with pytest.raises(BadInput, match=cause):
        load_route("pal", tmp_path / "route.toml")


@pytest.mark.anyio
async def test_a_saved_game_goes_on_from_its_last_milestone(play, rom, save):
    async with play(rom=rom("red"), save=save("pewter"), perception="ram", seed=0) as agent:
        outcome = await follow(agent.client, load_route("boulder-badge"))
        assert outcome.reached, outcome.reason
        assert (await agent("get_game_state"))["badges"] == ["BOULDER"]


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("jars", "reason"), [("talk = [2, 10]", None), ("", "Catch another. There is no JAM JAR left.")]
)
async def test_a_route_can_catch_a_wild_creature(play, tmp_path, jars, reason):
    (tmp_path / "route.toml").write_text(CATCHING.replace("talk = [2, 10]", jars))
    async with play(perception="ram", seed=0) as agent:
        outcome = await follow(agent.client, load_route("two-pals", tmp_path / "route.toml"))
        assert (outcome.reached, outcome.reason) == (not reason, reason)
        assert len((await agent("get_game_state"))["party"]) == (1 if reason else 2)


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("mishap", "signs"),
    [
        ({FIRST_PP: 0}, {"healed"}),
        ({STATUS: POISONED}, set()),
        ({STATUS: POISONED, HP: 1}, {"blacked out"}),
    ],
    ids=["no-pp", "poison", "blackout"],
)
async def test_the_player_recovers_from_a_mishap(play, rom, save, tmp_path, mishap, signs):
    (tmp_path / "route.toml").write_text(ON_ROUTE_2)
    async with play(rom=rom("red"), save=save("pewter"), seed=0) as agent:
        await agent("choose", option="CONTINUE")
        await agent("choose", option="1")
        memory, calls = agent.host.game.hal.memory._pyboy.memory, []
        for address, value in (mishap | dict(enumerate(NEARLY_LEVEL_12.to_bytes(3), EXPERIENCE))).items():
            memory[address] = value
        agent.host.on_call.append(calls.append)
        outcome = await follow(agent.client, load_route("level-12", tmp_path / "route.toml"))
    assert outcome.reached, outcome.reason
    events = {event for call in calls for event in call.content.get("events", ())}
    assert signs <= events
    assert "status" not in calls[-1].content["party"][0]


@pytest.mark.anyio
async def test_a_goal_is_not_judged_between_two_screens(play, rom, save):
    async with play(rom=rom("red"), save=save("outside-mt-moon"), perception="ram") as agent:
        await agent("choose", option="CONTINUE")
        await agent("choose", option="1")
        await agent("press_button", button="start")
        game = agent.host.game
        game.session.hold(Button.A)
        assert game.session.wait_until(lambda seen: seen.scene == "transition", 60)
        assert _objection(game, load_route("boulder-badge")) is None
        assert "says not" in _objection(game, load_route("cascade-badge"))
