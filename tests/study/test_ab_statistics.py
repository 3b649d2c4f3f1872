import csv
import io

import pytest
from scipy import stats

from study.ab.findings import Findings
from study.ab.report import as_csv
from study.ab.row import Cost, Row
from study.ab.statistics import mean, paired_proportion_difference, proportion


def row(arm, seed, calls=None, note=""):
    passed = {"goal": Cost(calls=calls)} if calls else {}
    return Row(arm=arm, seed=seed, ending="goal" if calls else "crashed", milestones=passed, note=note)


def test_ten_of_ten_is_not_certainty():
    estimate = proportion([True] * 10)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((1, 10 / (10 + 1.96**2), 1), abs=1e-4)


def test_one_run_has_no_interval_and_none_has_no_mean():
    assert (mean([3]).value, mean([3]).low, mean([])) == (3, None, None)


def test_a_few_equal_differences_are_not_called_clear():
    samples = [[3], [3, 3], [3] * 6, [3, 4, 5], [-3, -4, -5], [-3, 4, 5]]
    assert [mean(values).excludes_zero for values in samples] == [False, False, True, True, True, False]


def test_a_paired_success_difference_counts_only_the_pairs_that_differ():
    pairs = [(True, True)] * 5 + [(True, False)] * 4 + [(False, True)]
    estimate = paired_proportion_difference(pairs)
    # With half a pair added to each of the four outcomes, 12 differences: 4.5 of +1 and 1.5 of -1.
    margin = 1.96 * ((6 / 12 - 0.25**2) / 12) ** 0.5
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((0.3, 0.25 - margin, 0.25 + margin), abs=1e-3)


def test_costs_are_paired_by_seed_and_a_crash_is_a_failure():
    rows = [row("a", 1, 10), row("a", 2, 20), row("a", 3, 30), row("a", 4, 40)]
    rows += [row("b", 4, 44), row("b", 3), row("b", 2, 23), row("b", 1, 11)]
    findings = Findings(rows, ["a", "b"], ["goal"])
    difference = findings.cost_difference("b", "a", "calls")
    assert (difference.low, difference.high) == pytest.approx(
        stats.ttest_rel([11, 23, 44], [10, 20, 40]).confidence_interval()
    )
    assert (findings.success("b", "goal").value, findings.success_difference("b", "a").value) == (0.75, -0.25)


@pytest.mark.parametrize("note", ["=1+1", "\t@SUM(A1)", "-2+3", " +cmd"])
def test_an_agents_words_stay_text_in_a_spreadsheet(note):
    (record,) = csv.DictReader(io.StringIO(as_csv([row("a", 1, note=note)], ["goal"])))
    assert record["note"] == "'" + note.strip()
