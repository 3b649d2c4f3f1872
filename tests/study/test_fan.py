"""The fan and its judge. Each check is shown to fail on a server that has been made to lie."""

import json
from dataclasses import replace
from random import Random

import pytest
from click.testing import CliRunner

from autopilot.result import Result
from gbrig.cli import main
from mcp_server.host import Call, Host
from pokemon.observation import Move, Observation, Pokemon
from pokemon.packs import load_facts
from pokemon.story.figures import called, figures
from pokemon.vision.shadow import Shadow
from study.fan import lore
from study.fan.itinerary import itinerary, load_outings
from study.fan.judge import Judge
from study.fan.truth import Truth
from study.route import load_route
from vision.observation import Player

RED = load_facts("red")
KANTO = load_route("hall-of-fame")
EEVEE = Pokemon("EEVEE", "EEVEE", 25, 40, 70, moves=(Move("TACKLE", 35, 35),))
PIDGEY = Pokemon("PIDGEY", "PIDGEY", 5, 20, 20, moves=(Move("GUST", 35, 35),))
BAG = {"POTION": 2, "WATER STONE": 1, "TM08": 1, "POKé BALL": 5}
START = Truth(map_id=1, square=(5, 5), party=(EEVEE, PIDGEY), bag=BAG)
DONE, NO_EFFECT = {"outcome": "done"}, {"outcome": "no_effect"}
TIMEOUT = {"outcome": "timeout", "cause": "out_of_time"}


def now(*, gained=(), first=None, **changes):
    """START, after some changes to it, its bag and its first member."""
    bag = {item: count for item in {*BAG, *gained} if (count := BAG.get(item, 0) + dict(gained).get(item, 0))}
    return replace(START, **{"bag": bag, "party": (replace(EEVEE, **first or {}), PIDGEY)} | changes)


def judged(*calls, shadow=None):
    """Each call is its tool, its arguments, its reply and the truth after it."""
    truths = iter([START, *(call[3] for call in calls)])
    judge = Judge(RED, lambda: next(truths), shadow)
    for tool, arguments, reply, _ in calls:
        judge.on_call(Call(tool, arguments, reply, 0, 0, 0, 0))
    return judge


def kinds(judge):
    return [fault.kind for fault in judge.faults]


SUCCESSES = [
    ("navigate_to", {"target_map_id": "PEWTER_CITY"}, now(map_id=2), None),
    ("navigate_to", {"target_x": 6, "target_y": 5}, now(square=(6, 5)), None),
    ("navigate_smart", {"target_type": "heal"}, now(first={"hp": 70}), None),
    ("do_action", {"action": "walk", "direction": "up", "count": 2}, now(square=(5, 3)), None),
    ("talk_to", {"who": "item ball"}, now(gained={"NUGGET": 1}), None),
    ("talk_to", {"who": "girl"}, now(first={"species": "JYNX"}), "trades"),
    ("use_item", {"item": "POTION", "target": "1"}, now(gained={"POTION": -1}), None),
    ("use_item", {"item": "WATER STONE"}, now(gained={"WATER STONE": -1}, first={"species": "VAPOREON"}), "stones"),
    ("use_item", {"item": "BODY SLAM", "target": "EEVEE"}, now(first={"moves": (Move("BODY SLAM"),)}), "tms"),
    ("use_field_move", {"move": "SURF"}, now(riding="surf"), None),
    ("manage_item", {"action": "toss", "item": "POTION", "count": 2}, now(gained={"POTION": -2}), None),
    ("shop", {"buy": {"REPEL": 3}}, now(gained={"REPEL": 3}), "bought"),
    ("shop", {"sell": {"TM08": 1}}, now(gained={"TM08": -1}), "sold"),
    ("manage_party", {"action": "swap", "pokemon": "2"}, now(party=(PIDGEY, EEVEE)), None),
    ("manage_party", {"action": "deposit", "pokemon": "PIDGEY"}, now(party=(EEVEE,)), "boxed"),
    ("manage_party", {"action": "withdraw", "pokemon": "PIDGEY"}, now(party=(EEVEE, PIDGEY, PIDGEY)), "unboxed"),
    ("train", {"level": 26}, now(first={"level": 26}), None),
    ("hunt", {"species": ["PIDGEY"], "ball": "any"}, now(party=(EEVEE, PIDGEY, PIDGEY)), "caught"),
    ("battle", {"action": "item", "name": "POTION"}, now(gained={"POTION": -1}), None),
]


@pytest.mark.parametrize(("tool", "arguments", "after", "deed"), SUCCESSES)
def test_done_and_no_effect_are_each_true_only_if_memory_agrees(tool, arguments, after, deed):
    honest = judged((tool, arguments, DONE, after))
    assert (kinds(honest), honest.claims_checked) == ([], 1)
    assert [name for name, count in honest.deeds.counts.items() if count] == ([deed] if deed else [])
    assert kinds(judged((tool, arguments, NO_EFFECT, START))) == []

    liar = judged((tool, arguments, DONE, START))
    assert (kinds(liar), any(liar.deeds.counts.values())) == (["false_done"], False)
    assert kinds(judged((tool, arguments, NO_EFFECT, after))) == ["false_no_effect"]


def test_a_refresh_that_is_done_has_told_what_was_asked_for():
    def refresh(*party):
        return "refresh_state", {"what": "moves"}, DONE | {"party": party}, START

    assert kinds(judged(refresh({"moves": []}, {"moves": []}))) == []
    assert kinds(judged(refresh({"moves": []}, {}))) == ["false_done"]


def test_a_call_that_is_repeated_is_judged_from_its_first_try():
    order = ("shop", {"buy": {"REPEL": 3}})
    half = (*order, TIMEOUT, now(gained={"REPEL": 2}))
    assert kinds(judged(half, (*order, DONE, now(gained={"REPEL": 3})))) == []
    assert kinds(judged(half, (*order, DONE, now(gained={"REPEL": 5})))) == ["false_done"]


def test_a_repeated_call_has_to_get_somewhere():
    def walk(reply, x):
        return "navigate_to", {"target_map_id": 2}, reply, now(square=(x, 5))

    warning = {"outcome": "interrupted", "cause": "long_way"}
    assert kinds(judged(walk(TIMEOUT, 6), walk(warning, 6), walk(TIMEOUT, 7))) == []
    assert kinds(judged(walk(warning, 6), walk(warning, 6))) == ["no_progress"]
    assert kinds(judged(walk(TIMEOUT, 6), walk(TIMEOUT, 7), walk(TIMEOUT, 6))) == ["no_progress"]


def test_training_that_walks_and_fights_but_earns_nothing_makes_no_progress():
    def train(x, experience):
        return "train", {"level": 30}, TIMEOUT, now(square=(x, 5), lead_experience=experience)

    assert kinds(judged(train(6, 100), train(7, 101))) == []
    assert kinds(judged(train(6, 100), train(7, 100))) == ["no_progress"]


def test_a_tool_error_is_a_fault():
    (fault,) = judged(("get_game_state", {}, {}, START), ("choose", {"option": "1"}, {"error": "No."}, START)).faults
    assert (fault.kind, fault.call, fault.evidence) == ("tool_error", 2, "No.")


def test_each_wrong_fact_that_the_shadow_finds_is_a_fault_of_that_call(tmp_path):
    shadow, look = Shadow(tmp_path), Call("get_game_state", {}, {}, 0, 0, 0, 0)
    judge, truth = Judge(RED, lambda: START, shadow), Observation("overworld", map_id=1, player=Player(5, 5), money=9)
    for frame, seen in enumerate([truth, replace(truth, money=8), truth, replace(truth, player=Player(9, 5))]):
        shadow.compare(seen, truth, None, frame)
        shadow.compare_memory(seen, truth, None, frame, "wait")
        judge.on_call(look)
    assert [(fault.kind, fault.call) for fault in judge.faults] == [("wrong_fact", 2), ("wrong_fact", 4)]


def test_a_screen_that_is_misread_as_the_call_ends_is_a_wrong_fact(tmp_path):
    shadow, truth = Shadow(tmp_path), Observation("dialogue", dialogue="Yes")
    judge = Judge(RED, lambda: START, shadow)
    for frame, text in enumerate(["Yes", "No", "Yes"]):
        shadow.compare(replace(truth, dialogue=text), truth, None, 100 * frame)
        judge.on_call(Call("wait", {}, {}, 0, 0, 0, 0))
    assert [(fault.kind, fault.call) for fault in judge.faults] == [("wrong_fact", 2)]


def simulate(*arguments):
    result = CliRunner().invoke(main, ["simulate", "--player", "fan", "--json", *map(str, arguments)])
    return result.exit_code, json.loads(result.stdout)


def test_the_fan_plays_the_practice_cartridge_under_the_shadow():
    status, run = simulate("--goal", "first-pal")
    assert (status, run["reason"], run["fan"]["faults"]) == (0, None, [])
    assert run["shadow"]["positions"] and run["fan"]["claims_checked"]


def test_a_run_that_gets_to_its_goal_fails_if_a_tool_lied_on_the_way(monkeypatch):
    act, lies = Host.act, [lambda session: Result()]

    def act_or_lie(host, name, arguments, action, *rest):
        return act(host, name, arguments, lies.pop() if name == "talk_to" and lies else action, *rest)

    monkeypatch.setattr(Host, "act", act_or_lie)
    status, run = simulate("--goal", "first-pal", "--perception", "ram")
    assert (status, [*run["milestones"]]) == (1, ["first-pal"])
    assert [(fault["kind"], fault["tool"]) for fault in run["fan"]["faults"]] == [("false_done", "talk_to")]


def test_a_seed_chooses_the_outings():
    first, again, other = (itinerary(KANTO, "red", Random(seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert [step.milestone for step in first if step.milestone] == [*KANTO.milestones]


@pytest.mark.parametrize("game", [*KANTO.games, "gold", "silver", "crystal"])
def test_the_outings_name_only_what_the_game_has(game):
    facts, labels = load_facts(game), {step.label for step in load_route("hall-of-fame", game=game).steps}
    assert load_outings(game)
    for outing in load_outings(game):
        assert outing.before in labels
        for step in outing.steps:
            if isinstance(step.talk, str):
                assert called(step.talk, figures(facts, facts.map_named[step.map].id), by_contents=True), step.note
            if recruit := step.recruit:
                living = {each.key for name in recruit.maps for each in lore.residents(facts, name, recruit.where)}
                assert living & {*recruit.species} if recruit.species else living, step.note


def test_the_fan_shops_and_adds_to_its_team_on_red(rom, save):
    status, run = simulate("--goal", "mt-moon", "--rom", rom("red"), "--save", save("outside-mt-moon"), "--seed", 1)
    assert (status, run["reason"], run["fan"]["faults"]) == (0, None, [])
    assert run["fan"]["deeds"]["caught"] and run["fan"]["deeds"]["bought"]
    assert len(run["fan"]["team"]) > 2
