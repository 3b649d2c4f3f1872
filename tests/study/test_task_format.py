"""A task's file, its tests and its rules, with no emulator."""

import threading
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import BadInput
from pokemon.packs import load_facts
from study.ab.referee import Referee
from study.tasks.cache import made_once
from study.tasks.conditions import Condition, every, some
from study.tasks.facts import ObservedFacts, RamFacts
from study.tasks.rules import TaskRules
from study.tasks.task import Task, find_tasks, load_task
from study.tasks.trunk import legs_before

FAMILIES = {"way", "reading", "menus", "battle", "puzzles", "recovery"}
HEAD = 'version = 1\ngame = "practice"\ninstruction = "Go."\nbudget = { calls = 3, game_minutes = 1 }\n'
PAL = {"name": "WICKIT", "species": "WICKIT", "level": 6, "hp": 25, "max_hp": 25}


@pytest.fixture
def written(tmp_path):
    def write(body, head=HEAD):
        (tmp_path / "mine.toml").write_text(head + body, encoding="utf-8")
        return load_task(tmp_path / "mine.toml")

    return write


def verdict(test, now, start=None):
    return Condition.model_validate(test).verdict(ObservedFacts(now), ObservedFacts(start or {}))


@pytest.mark.parametrize(("game", "least"), [("practice", 8), ("red", 40)])
def test_shipped_tasks_cover_every_family_and_name_only_what_the_game_has(game, least):
    tasks = find_tasks([game])
    assert len(tasks) >= least
    assert set(Counter(task.family for task in tasks)) == FAMILIES
    for task in tasks:
        task.check_names(load_facts(game))
        assert "full" in task.solution
        assert Task.model_validate_json(task.model_dump_json()) == task
    for label in {task.start.before for task in tasks} - {None}:
        assert legs_before(game, label)


def test_tasks_are_chosen_by_family_name_or_folder(written, tmp_path):
    written("test = { money = 1 }")
    chosen = find_tasks(["practice/puzzles", "practice/back-out", "practice/back-out", str(tmp_path)])
    assert [task.name for task in chosen] == ["practice/fetch-the-parcel", "practice/back-out", "mine"]
    with pytest.raises(BadInput, match="Did you mean 'practice/back-out'"):
        find_tasks(["practice/backout"])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("test = {}", "tests nothing"),
        ("test = { pokemon = {} }", "tests nothing"),
        ("test = { mony = 1 }", "did you mean 'money'"),
        ("test = { money = { min = 2, max = 1 } }", "no number is"),
        ("test = { money = true }", "valid integer"),
        ("test = { ram = { address = 0x4000, value = 1 } }", "0x4000 is not in"),
        ("test = { ram = { address = 0xDFFF, size = 2, value = 1 } }", "is not in"),
        ("test = { money = 1 }\nmilestone = { goal = { money = 2 } }", "the test's own"),
        ('test = { money = 1 }\nstart = { save = "a.sav", before = "keeper" }', "Leave one out"),
        ("test = { money = 1 }\nstart = { script = [{ repeat = 2 }] }", "either tool or steps"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(written, body, message):
    with pytest.raises(BadInput, match=message):
        written(body)


def test_a_file_needs_a_version_that_is_known(written):
    with pytest.raises(BadInput, match="newer"):
        written("test = { money = 1 }", HEAD.replace("1", "2", 1))
    with pytest.raises(BadInput, match="lacks its version"):
        written("test = { money = 1 }", HEAD.removeprefix("version = 1\n"))


def test_a_name_that_could_never_match_is_refused(written):
    task = written('test = { money = 1 }\nfail = { lost = { none_of = { items = { "PLUM TEE" = 2 } } } }')
    with pytest.raises(BadInput, match=r"no item 'PLUM TEE'\. Did you mean 'PLUM TEA'"):
        task.check_names(load_facts("practice"))
    with pytest.raises(BadInput, match="only ram"):
        task.check_names(None)


@given(st.lists(st.sampled_from([True, False, None]), max_size=4))
def test_an_unknown_decides_only_what_either_value_would(verdicts):
    for ours, plain in ((every, all), (some, any)):
        outcomes = {plain(guess if each is None else each for each in verdicts) for guess in (True, False)}
        assert ours(verdicts) == (outcomes.pop() if len(outcomes) == 1 else None)


@pytest.mark.parametrize(
    "test",
    [
        {"map": "COTTAGE"},
        {"items": {"JAM JAR": 0}},
        {"none_of": {"badges": "LAMP"}},
        {"healthy": False},
        {"blacked_out": False},
        {"in_battle": False},
        {"ram": {"address": 0xC000, "value": 0}},
    ],
)
def test_what_vision_does_not_know_is_neither_true_nor_false(test):
    assert verdict(test, {"scene": "transition"}) is None


def test_changes_are_from_the_start():
    start = {"money": 100, "bag": [{"name": "JAM JAR", "count": 3}], "party": [PAL]}
    now = {"money": 70, "bag": [], "party": [{"name": "BURRBIT", "level": 2}, PAL | {"level": 7}]}
    assert verdict({"money": {"change": -30}, "items": {"JAM JAR": {"max_change": -3}}}, now, start)
    assert verdict({"pokemon": {"place": 2, "level": {"min_change": 1}}}, now, start)
    assert verdict({"money": {"min_change": -29}}, now, start) is False
    assert verdict({"money": {"change": -30}}, now) is None


@pytest.mark.parametrize(
    ("keys", "value"),
    [({}, 0x12), ({"size": 2}, 0x3412), ({"size": 2, "order": "big", "bcd": True}, 1234), ({"mask": 0xF0}, 0x10)],
)
def test_a_number_is_read_from_ram(keys, value):
    facts = RamFacts(lambda address, count: b"\x12\x34"[address - 0xC000 :][:count], None)
    for wanted in (value, value + 1):
        test = Condition.model_validate({"ram": {"address": 0xC000, "value": wanted, **keys}})
        assert test.verdict(facts, facts) is (wanted == value)


@pytest.mark.parametrize(
    ("moneys", "ending", "passed"),
    [
        ([1, 2], "goal", ["first", "goal"]),
        ([2, 2, 2], "out_of_calls", []),
        ([1, 9, 2], "failed", ["first"]),
        ([1, 2, 9], "goal", ["first", "goal"]),
    ],
)
def test_milestones_count_in_order_and_the_first_result_stands(written, moneys, ending, passed):
    task = written("milestone.first.money = 1\ntest.money.min = 2\nfail.rich.money = 9")
    state, stops = {}, []
    rules = TaskRules(task, lambda: ObservedFacts(state), ObservedFacts({}))
    referee = Referee(rules, task.budget, stops.append, first_frame=1000)
    for step, state["money"] in enumerate(moneys, 1):
        referee.on_step(1000 + step)
    assert (referee.ending, [*referee.passed], len(stops)) == (ending, passed, 1)
    assert referee.failure == ("rich" if ending == "failed" else None)
    assert referee.spent.frames == referee.spent.calls


def test_a_failure_in_the_middle_of_a_call_stops_it_and_is_not_undone(written):
    task = written("test.money = 2\nfail.rich.money = 9")
    state, stops = {"money": 9}, []
    referee = Referee(TaskRules(task, lambda: ObservedFacts(state), ObservedFacts({})), task.budget, stops.append)
    referee.on_look(8)
    assert stops
    state["money"] = 2
    referee.on_step(20)
    assert referee.ending == "failed"


def test_a_folder_is_made_once_by_racing_workers_and_never_left_half_made(tmp_path):
    def fail(folder):
        (folder / "half").touch()
        raise BadInput("no")

    with pytest.raises(BadInput):
        made_once(tmp_path / "start", fail)
    made, together = [], threading.Barrier(4)

    def work():
        together.wait()
        made_once(tmp_path / "start", lambda folder: made.append((folder / "whole").touch()))

    workers = [threading.Thread(target=work) for _ in range(4)]
    [worker.start() for worker in workers]
    [worker.join() for worker in workers]
    assert len(made) == 1
    assert [path.name for path in (tmp_path / "start").iterdir()] == ["whole"]


def test_legs_cover_the_route_once_and_do_not_break_inside_the_mansion():
    legs = legs_before("red", "league")
    assert [first for _, first in legs] == [0, *(len(route.steps) for route, _ in legs[:-1])]
    assert not any(legs[-1][0].steps[first].no_break for _, first in legs)
    with pytest.raises(BadInput, match="There are: keeper"):
        legs_before("practice", "brock")
