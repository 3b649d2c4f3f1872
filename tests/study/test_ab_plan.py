"""How a plan becomes arms and runs, and what it may cost."""

import json
import re
from pathlib import Path

import pytest

import study
from common.errors import BadInput
from study.ab.folder import StudyFolder
from study.ab.plan import load_plan
from study.ab.spending_bound import bound_spending
from study.ab.study import Study
from study.llm.spending import Limits, Usage

TASK = 'tasks = ["practice/first-pal"]\nseeds = [1, 2]\n'
PROXIED = 'agent = { llm = "openai:a", base_url = "http://127.0.0.1/v1", prices = { input = 1, output = 5 } }\n'


@pytest.fixture
def plan_of(tmp_path):
    def load(text):
        (tmp_path / "plan.toml").write_text(text)
        return load_plan(tmp_path / "plan.toml")

    return load


def test_listed_arms_are_crossed_and_take_the_rest_from_the_agent(plan_of):
    text = 'agent = { llm = "local:a", temperature = 1 }\ncross.assist = ["buttons", "full"]\n'
    text += 'arms = [{ name = "pack" }, { name = "bare", game = "none", temperature = 0 }, '
    text += '{ name = "script", player = "reference" }]'
    arms = plan_of(TASK + text).all_arms
    assert [(arm.name, arm.llm, arm.temperature, arm.assist, arm.replies) for arm in arms[1:5]] == [
        ("pack-full", "local:a", 1, "full", "brief"),
        ("bare-buttons", "local:a", 0, "buttons", "brief"),
        ("bare-full", "local:a", 0, "full", "brief"),
        ("script-buttons", None, None, "buttons", "full"),
    ]


def test_one_models_prices_and_address_do_not_pass_to_another(plan_of):
    arms = plan_of(TASK + PROXIED + 'cross.llm = ["openai:a", "openai:b", "claude:c"]').all_arms
    assert [(arm.name, bool(arm.prices), bool(arm.base_url)) for arm in arms] == [
        ("openai_a", True, True),
        ("openai_b", False, True),
        ("anthropic_c", False, False),
    ]


def test_tasks_are_chosen_by_family_name_or_file_and_keep_their_own_budgets(plan_of, tmp_path):
    (tmp_path / "mine.toml").write_text((Path(study.__file__).parent / "tasks/practice/first-pal.toml").read_text())
    text = 'tasks = ["practice/way", "practice/back-out", "mine.toml"]\nseeds = [1]\nbudget.game_minutes = 7\n'
    problems = Study.of(plan_of(text + 'arms = [{ name = "a" }]')).problems
    assert [each.name for each in problems[-2:]] == ["practice/back-out", "mine"]
    assert {each.task.family for each in problems[:-2]} == {"way"}
    assert all((each.budget.calls, each.budget.game_minutes) == (each.task.budget.calls, 7) for each in problems)


def test_a_study_takes_more_tasks_and_remembers_its_first_primary_measure(plan_of, tmp_path):
    folder, first = StudyFolder(tmp_path / "out"), TASK + 'cross.assist = ["basic", "full"]\n'
    with folder.claimed(Study.of(plan_of(first))):
        (folder.path / "runs").mkdir()
    more = first.replace('"]\nseeds', '", "practice/menus"]\nseeds') + 'primary = "calls"\n'
    with folder.claimed(Study.of(plan_of(more))) as continued:
        assert (continued.first_analysis, continued) == (("success", "task"), folder.study())
    for other in (first, more + "budget.calls = 3"):
        with pytest.raises(BadInput, match="another study"):
            folder.continued(Study.of(plan_of(other)))


def test_a_models_arm_with_full_replies_keeps_them_when_version_1_is_migrated(plan_of, tmp_path):
    stored = {"goal": "first-pal", "agent": {"llm": "local:a"}, "arms": [{"name": "a", "perception": "ram"}]}
    (tmp_path / "study.json").write_text(json.dumps({"version": 1, "plan": stored}))
    text = 'goal = "first-pal"\nseeds = [1]\nagent.llm = "local:a"\n'
    text += '[[arms]]\nname = "a"\nperception = "ram"\nmodel = "dmg"\n'
    earlier = StudyFolder(tmp_path).study()
    assert Study.of(plan_of(text + 'replies = "full"')).continues(earlier)
    assert not Study.of(plan_of(text)).continues(earlier)


@pytest.mark.parametrize(
    ("text", "total", "local", "bound"),
    [
        ("budget.usd = 3", {}, True, "$12.00."),
        ("budget.usd = 3", {}, False, "$12.00."),
        ("budget.usd = 3", {"usd": 5}, True, "$3.00."),
        ("budget.tokens = 1000001", {}, False, "$20.01."),
        ("budget.usd = 3", {"tokens": 1_000_000}, True, "$4.50."),
        ("", {}, True, "$18.00."),
        ('budget.tokens = 1000\ncross.llm = ["openai:a", "local:b"]', {}, True, "$0.02, and 4,000 tokens of local:b,"),
    ],
)
def test_the_bound_is_the_least_that_the_limits_allow_after_what_is_spent(plan_of, tmp_path, text, total, local, bound):
    study = Study.of(plan_of(f'{TASK}{PROXIED}cross.assist = ["basic", "full"]\n{text}'))
    spent = Usage(requests=1, input_tokens=100_000, usd=2).model_dump()
    (tmp_path / "spending.json").write_text(json.dumps({"version": 1, "spent": spent}))
    assert f"at most {bound}" in bound_spending(study, study.trials(), tmp_path, Limits(**total), local=local).words


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (
            'arms = [{ name = "a", model = "openai:a" }]',
            "this is the console, dmg or cgb. Name a language model with llm",
        ),
        ("cross.temperature = [0, 1]", "arm t0: temperature has no effect without llm"),
        ('agent.temperature = 1\ncross.assist = ["full"]', "temperature has no effect without llm"),
        ('cross.prompt = { a = "A", b = "B" }', "prompt has no effect on a scripted player"),
        ('cross.assist = ["full", "full"]', "assist has a value twice"),
        ('arms = [{ name = "a", assist = "full" }]\ncross.assist = ["basic"]', "sets assist, and so does [cross]"),
        ('arms = [{ name = "a", ram_scope = "full" }]', "ram_scope has no effect"),
        ('agent.prices = { input = 0, output = 0 }\ncross.llm = ["openai:a"]', "agent.prices may not be for openai:a"),
        ('primary = "usd"\ncross.assist = ["full"]', "only an arm with llm"),
        ('goal = "first-pal"\ncross.assist = ["full"]', "either tasks or a goal"),
        ("", "needs [[arms]], or a [cross]"),
    ],
)
def test_a_plan_that_would_mislead_is_refused(plan_of, text, named):
    with pytest.raises(BadInput, match=re.escape(named)):
        plan_of(TASK + text)
