"""The figures of a study, worked out from its rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from study.ab.row import FLOOR_NAME, MODEL_COSTS, Agreement, Row, costs_of
from study.ab.statistics import Estimate, mean, proportion, success_by
from study.ab.study import Study

STYLES = {"success": ".0%", "observation_chars": ",.0f", "tokens": ",.0f", "usd": ",.3f"}  # the rest have one decimal


@dataclass(frozen=True)
class Curve:
    """The share of runs that succeed within each budget, as steps, and the budgets at which runs ran out."""

    budgets: NDArray[np.float64]
    shares: NDArray[np.float64]
    ran_out: list[float]


class Findings:
    """Computes each arm's success and costs. The random player counts as an arm, named FLOOR_NAME."""

    def __init__(self, study: Study, rows: list[Row]) -> None:
        self.study, self.rows = study, rows
        self.arms = [arm.name for arm in study.plan.all_arms]
        self.floor = [FLOOR_NAME] if any(row.arm == FLOOR_NAME for row in rows) else []
        self.measures = costs_of(rows)
        self._problems = {problem.task_name: problem for problem in study.problems}
        self._runs: dict[str, list[Row]] = defaultdict(list)
        self._most_spent: dict[tuple[str, str], float] = defaultdict(float)
        for row in rows:
            self._runs[row.arm].append(row)
            for measure in self.measures if row.arm != FLOOR_NAME else ():
                key = row.task, measure
                self._most_spent[key] = max(self._most_spent[key], getattr(row.total, measure) or 0)

    def runs(self, arm: str, tasks: Iterable[str] | None = None) -> list[Row]:
        return self._runs[arm] if tasks is None else [row for row in self._runs[arm] if row.task in tasks]

    def has(self, arm: str, measure: str) -> bool:
        """Say whether an arm has this measure. Only a language model has tokens, and only a priced one dollars."""
        return measure not in MODEL_COSTS or any(getattr(row.total, measure) is not None for row in self.runs(arm))

    def unit_of(self, row: Row) -> tuple[str, int | None]:
        """Return the observation that a run belongs to: its task, or its task and seed."""
        return row.task, None if self.study.unit == "task" else row.seed

    def score(self, row: Row, measure: str) -> float:
        """Return 1 or 0 for success, or else what it cost a run to succeed.

        A run that failed is charged its whole budget, so that giving up is never cheap. Where a measure has no budget,
        it is charged the most that any arm's run of that task spent.
        """
        if measure == "success":
            return float(row.reached)
        spent: float = getattr(row.total, measure) or 0
        if row.reached:
            return spent
        budget = self._problems[row.task].budget
        limits = {"calls": budget.calls, "game_s": budget.game_minutes * 60, "tokens": budget.tokens, "usd": budget.usd}
        return max(spent, limits.get(measure) or self._most_spent[row.task, measure])

    def success(self, arm: str, milestone: str | None = None) -> Estimate:
        """Return the share of an arm's runs that succeeded, or that reached a milestone."""
        runs = self.runs(arm)
        passed = [milestone in row.milestones if milestone else row.reached for row in runs]
        return proportion(fmean(passed), len({self.unit_of(row) for row in runs}))

    def cost(self, arm: str, measure: str) -> Estimate | None:
        """Return an arm's mean cost of success, with each failure charged as in `score`."""
        scores = defaultdict(list)
        for row in self.runs(arm) if self.has(arm, measure) else ():
            scores[self.unit_of(row)].append(self.score(row, measure))
        return _not_below_zero(mean([*map(fmean, scores.values())]))

    def milestone_cost(self, arm: str, milestone: str, measure: str) -> Estimate | None:
        """Return an arm's mean cost of reaching a milestone, over the runs that reached it."""
        costs = [getattr(row.milestones[milestone], measure) for row in self.runs(arm) if milestone in row.milestones]
        return _not_below_zero(mean([cost for cost in costs if cost is not None]))

    def spent(self, arm: str, measure: str) -> float | None:
        """Return what an arm's runs really spent, in all."""
        return sum(getattr(row.total, measure) or 0 for row in self.runs(arm)) if self.has(arm, measure) else None

    def curve(self, arms: list[str], measure: str) -> Curve:
        """Return the success of these arms against a budget in one measure.

        Each arm on each task is estimated alone, and the estimates are averaged. Pooled, a run that ran out on a hard
        task would be taken to go on as the runs of an easy one did.
        """

        def spent(row: Row) -> float:
            return getattr(row.total, measure) or 0

        strata = defaultdict(list)
        for row in (rows := [row for arm in arms for row in self.runs(arm)]):
            strata[row.arm, row.task].append(row)
        budgets, shares = np.unique(np.array([0, *map(spent, rows)], dtype=np.float64)), []
        for runs in strata.values():
            # A run that failed, gave up or crashed would not have succeeded with more, so it is there to the end.
            stopped = [spent(row) if row.ran_out else float(budgets[-1]) for row in runs if not row.reached]
            shares.append(success_by(budgets, [spent(row) for row in runs if row.reached], stopped))
        return Curve(budgets, np.mean(shares, axis=0), sorted({spent(row) for row in rows if row.ran_out}))

    def endings(self, arm: str) -> Counter[str]:
        return Counter(row.ending for row in self.runs(arm))

    def stuck_episodes(self, arm: str) -> int:
        return sum(row.stuck_episodes for row in self.runs(arm))

    def runs_misread(self, arm: str, field: str) -> int:
        """Return in how many runs vision was ever wrong about this field."""
        return sum(field in row.agreement and row.agreement[field].disagreed > 0 for row in self.runs(arm))

    def agreement(self, arm: str) -> dict[str, Agreement]:
        """Return how often vision agreed with RAM about each field, summed over an arm's runs."""
        totals: dict[str, Counter[str]] = {}
        for row in self.runs(arm):
            for field, tally in row.agreement.items():
                totals.setdefault(field, Counter()).update(tally.model_dump())
        return {field: Agreement(**totals[field]) for field in sorted(totals)}


def _not_below_zero(estimate: Estimate | None) -> Estimate | None:
    return replace(estimate, low=max(estimate.low, 0)) if estimate and estimate.low else estimate
