"""Chooses which arms of a study to compare, tests each difference, and corrects for their number."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean
from typing import get_args

from study.ab.findings import Findings
from study.ab.plan import LISTED, Measure, Plan
from study.ab.row import FLOOR_NAME, Row
from study.ab.statistics import ALPHA, Estimate, corrected, paired_interval, paired_p_value

DIGITS = 9  # so that a tie stays a tie after floating-point sums


@dataclass(frozen=True)
class Contrast:
    """Two levels of one factor, with the pairs of arms that differ only in that."""

    factor: str
    level: str
    other: str
    pairs: tuple[tuple[str, str], ...]
    within: str = ""  # the other factors' levels, if it is for one pair alone


@dataclass(frozen=True)
class Comparison:
    """The difference that a contrast makes in one measure: `level` minus `other`."""

    contrast: Contrast
    measure: str
    difference: Estimate
    repeats: int  # seeds that only repeated another seed's runs, and were not counted
    p_value: float
    corrected_p: float = 1

    @property
    def holds(self) -> bool:
        return self.corrected_p <= ALPHA


@dataclass(frozen=True)
class Comparisons:
    """Every test of a report, in three families that are each corrected for their own size."""

    primary: list[Comparison]  # each factor, on the primary measure
    secondary: list[Comparison]  # each factor on the other measures, and each pair of arms on the primary one
    floor: list[Comparison]  # each arm's success against the random player's


def levels_of(plan: Plan) -> dict[str, dict[str, list[str]]]:
    """Return the arms at each level of each factor that has several. The arms at two levels match in order."""
    factors: dict[str, dict[str, list[str]]] = {}
    for arm, levels in plan.design:
        for factor, level in levels.items():
            factors.setdefault(factor, {}).setdefault(level, []).append(arm.name)
    return {factor: levels for factor, levels in factors.items() if len(levels) > 1}


def compare(findings: Findings) -> Comparisons:
    plan = findings.study.plan
    contrasts = [
        Contrast(factor, level, other, tuple(zip(arms[level], arms[other], strict=True)))
        for factor, arms in levels_of(plan).items()
        for other, level in itertools.combinations(arms, 2)
    ]
    others = [(contrast, measure) for contrast in contrasts for measure in get_args(Measure) if measure != plan.primary]
    by_pair = [(single, plan.primary) for contrast in contrasts for single in _by_pair(plan, contrast)]
    floor = [Contrast(LISTED, arm, FLOOR_NAME, ((arm, FLOOR_NAME),)) for arm in findings.arms if findings.floor]
    return Comparisons(
        _family(findings, [(contrast, plan.primary) for contrast in contrasts]),
        _family(findings, [*others, *by_pair]),
        _family(findings, [(contrast, "success") for contrast in floor]),
    )


def _by_pair(plan: Plan, contrast: Contrast) -> Iterator[Contrast]:
    """Split a contrast of several pairs of arms, since a factor may matter at only one level of another."""
    levels = {arm.name: levels for arm, levels in plan.design}
    for pair in contrast.pairs if len(contrast.pairs) > 1 else ():
        within = [f"{factor} {level}" for factor, level in levels[pair[0]].items() if factor != contrast.factor]
        yield replace(contrast, pairs=(pair,), within=", ".join(within))


def _family(findings: Findings, tests: list[tuple[Contrast, str]]) -> list[Comparison]:
    """Make each test for which all its arms have the measure, and correct the p-values together."""
    made = [
        _test(findings, contrast, measure)
        for contrast, measure in tests
        if all(findings.has(arm, measure) for pair in contrast.pairs for arm in pair)
    ]
    adjusted = corrected([comparison.p_value for comparison in made])
    return [replace(comparison, corrected_p=p) for comparison, p in zip(made, adjusted, strict=True)]


def _test(findings: Findings, contrast: Contrast, measure: str) -> Comparison:
    """Test a contrast on one mean difference for each observation, which is a task or a seed.

    Seeds on which the agents made just the same calls, with the same difference, are one observation: a deterministic
    script gains no evidence by being run again.
    """
    paired: dict[tuple[str, int | None], list[tuple[Row, Row]]] = defaultdict(list)
    for arm, other in contrast.pairs:
        theirs = {(row.task, row.seed): row for row in findings.runs(other)}
        for row in findings.runs(arm):
            paired[findings.unit_of(row)].append((row, theirs[row.task, row.seed]))
    differences, distinct = [], {}
    for (task, _), pairs in paired.items():
        gaps = [findings.score(row, measure) - findings.score(other, measure) for row, other in pairs]
        differences.append(difference := round(fmean(gaps), DIGITS))
        distinct[task, difference, *(row.trajectory for pair in pairs for row in pair)] = difference
    low, high = paired_interval([*distinct.values()])
    estimate = Estimate(fmean(differences), low, high, len(distinct))
    # Dropping repeats reweights the seeds, and a result must not point against the mean that is reported.
    agrees = fmean(distinct.values()) * estimate.value > 0
    p_value = paired_p_value([*distinct.values()]) if agrees else 1
    return Comparison(contrast, measure, estimate, len(differences) - len(distinct), p_value)
