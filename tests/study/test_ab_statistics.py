"""What a report concludes from made-up rows."""

import csv
import io
import random

import numpy as np
import pytest
from scipy import stats

from study.ab.comparisons import compare
from study.ab.conclusions import conclusions
from study.ab.findings import Findings
from study.ab.plan import Budget, Plan
from study.ab.row import Cost
from study.ab.rows_files import as_csv
from study.ab.statistics import mean, paired_interval, paired_p_value, proportion
from study.ab.study import Problem, Study
from study.tasks.task import load_task

TASK = load_task("practice/first-pal")
BUDGET = 100
TWO_ARMS = {"assist": ["basic", "full"]}


def findings_of(outcome, *, tasks=1, seeds=1, cross=TWO_ARMS, **keys):
    """`outcome(trial)` gives a run's calls, or its ending and calls. Each run's trajectory differs, unless scripted."""
    is_script = keys.pop("is_script", False)
    plan = Plan(tasks=[TASK.name], seeds=range(seeds), cross=cross, **{"primary": "calls"} | keys)
    problem = {"instruction": "", "milestones": ["goal"], "budget": Budget(calls=BUDGET), "task": TASK}
    problems = [Problem(name=str(number), **problem) for number in range(tasks)]
    study, rows = Study.of(plan).model_copy(update={"problems": problems}), []
    for trial in study.trials():
        result = ("out_of_calls", BUDGET) if trial.is_floor else outcome(trial)
        ending, calls = result if isinstance(result, tuple) else ("goal", result)
        rows.append(trial.row(ending=ending, total=Cost(calls=calls), trajectory="" if is_script else str(trial.seed)))
    return Findings(study, rows)


def is_full(trial):
    return trial.arm.assist == "full"


def test_a_rate_has_scipys_exact_interval_and_equal_values_have_none():
    for passed in (0, 3, 10):
        estimate = proportion(passed / 10, 10)
        assert (estimate.low, estimate.high) == pytest.approx(stats.binomtest(passed, 10).proportion_ci())
    assert (mean([3]).low, mean([3, 3]).low, mean([])) == (None, None, None)


def test_a_failure_is_charged_its_budget_so_that_giving_up_is_not_cheap():
    runs = {"basic": [10, 20, 30, 40], "full": [11, 23, ("agent_stopped", 1), 44]}
    (test,) = compare(findings_of(lambda trial: runs[trial.arm.name][trial.seed], seeds=4)).primary
    assert (test.difference.value, test.p_value) == (19.5, 2 / 2**4)


@pytest.mark.parametrize("count", [6, 9])
def test_a_differences_interval_ends_where_its_test_begins_to_reject(count):
    differences = np.random.default_rng(count).lognormal(size=count)
    low, high = paired_interval(differences)
    centres = (low - 1e-6, low + 1e-6, high - 1e-6, high + 1e-6)
    assert [paired_p_value(differences - centre) <= 0.05 for centre in centres] == [True, False, False, True]
    assert paired_interval(differences[:5]) == (None, None)


def test_a_run_that_ran_out_is_censored_and_one_that_gave_up_never_succeeds():
    def shares(second):
        runs = [10, (second, 20), 30, 40]
        curve = findings_of(lambda trial: runs[trial.seed], seeds=4).curve(["full"], "calls")
        return [*curve.shares], curve.ran_out

    assert shares("out_of_game_time") == ([0, 0.25, 0.25, 0.625, 1], [20])
    assert shares("agent_stopped") == ([0, 0.25, 0.25, 0.5, 0.75], [])


def test_a_task_that_is_never_solved_does_not_borrow_the_success_of_another():
    findings = findings_of(lambda trial: 50 if trial.problem.name == "0" else ("out_of_calls", 20), tasks=2, seeds=3)
    assert findings.curve(["full"], "calls").shares[-1] == 0.5


@pytest.mark.parametrize(("tasks", "unit"), [(1, "task"), (3, "task"), (3, "seed")])
def test_repeats_of_a_script_do_not_make_a_difference_hold(tasks, unit):
    findings = findings_of(lambda trial: 30 - 20 * is_full(trial), tasks=tasks, seeds=30, unit=unit, is_script=True)
    tests = compare(findings)
    assert [(test.difference.value, test.difference.count) for test in tests.primary] == [(-20, tasks)]
    assert not any(test.holds for test in (*tests.primary, *tests.secondary, *tests.floor))


def test_the_same_difference_holds_on_enough_tasks_or_on_runs_that_differ():
    for size in ({"tasks": 6, "is_script": True}, {"seeds": 6}):
        findings = findings_of(lambda trial: 30 - 20 * is_full(trial), **size)
        assert (
            "against basic, full took 20.0 fewer tool calls (p = 0.031)" in conclusions(findings, compare(findings))[1]
        )
    findings = findings_of(lambda trial: 30 - 20 * is_full(trial), tasks=5, seeds=9)
    assert conclusions(findings, compare(findings))[1].startswith("No difference can hold on 5 tasks")


def test_a_cross_finds_the_factor_that_matters_and_corrects_for_the_others():
    cross = TWO_ARMS | {"perception": ["ram", "vision"]}
    for tasks, holds in ((6, False), (7, True)):
        tests = compare(findings_of(lambda trial: 30 - 20 * is_full(trial), tasks=tasks, cross=cross))
        assert [(test.contrast.factor, test.holds) for test in tests.primary] == [
            ("assist", holds),
            ("perception", False),
        ]
        assert tests.primary[0].corrected_p == pytest.approx(2 * 2 / 2**tasks)


def test_arms_that_differ_in_two_settings_are_called_confounded():
    findings = findings_of(lambda _: 5, cross={"perception": ["ram", "screenshot"]})
    assert "ram and screenshot differ in assist and perception" in conclusions(findings, compare(findings))[-1]


def test_few_studies_find_a_difference_where_there_is_none():
    """Each arm is better at some tasks and worse at others. Taking runs as independent often finds a difference."""
    dice, studies, false_findings, naive = random.Random(0), 80, 0, 0
    for _ in range(studies):
        knack = {}

        def outcome(trial, knack=knack):
            usual = knack.setdefault((trial.arm.name, trial.problem.name), dice.lognormvariate(3.5, 0.8))
            calls = 1 + round(usual * dice.uniform(0.9, 1.1))
            return calls if calls <= BUDGET else ("out_of_calls", BUDGET)

        findings = findings_of(outcome, tasks=7, seeds=4, cross={"assist": ["buttons", "basic", "full"]})
        findings.floor = []
        false_findings += any(test.holds for test in compare(findings).primary)
        calls = np.array([[row.total.calls for row in findings.runs(arm)] for arm in findings.arms])
        naive += (stats.ttest_rel(calls, np.roll(calls, 1, axis=0), axis=1).pvalue < 0.05).any()
    assert false_findings <= 0.05 * studies < 0.4 * studies < naive


@pytest.mark.parametrize("note", ["=1+1", "\t@SUM(A1)", "-2+3", " +cmd"])
def test_an_agents_words_stay_text_in_a_spreadsheet(note):
    findings = findings_of(lambda _: 1)
    (record,) = csv.DictReader(
        io.StringIO(as_csv(findings.study, [findings.rows[0].model_copy(update={"note": note})]))
    )
    assert (record["note"], record["assist"]) == ("'" + note.strip(), "basic")
