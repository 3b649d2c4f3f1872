"""The figures of a study, worked out from its rows."""

import itertools
from collections import Counter
from dataclasses import dataclass, replace

from study.ab.row import Agreement, Row
from study.ab.statistics import Estimate, mean, paired_proportion_difference, proportion

MEASURES = {
    "game_s": "Game time (s)",
    "wall_s": "Wall time (s)",
    "calls": "Tool calls",
    "observation_chars": "Observation size (characters)",
}
MODEL_MEASURES = {"tokens": "Tokens", "usd": "Cost (US$)"}
STYLES = {"observation_chars": ",.0f", "tokens": ",.0f", "usd": ",.3f"}  # the rest have one decimal


def measures_of(rows: list[Row]) -> dict[str, str]:
    """Return the measures of cost to report, with their labels. Tokens and dollars are included only if known."""
    known = [name for name in MODEL_MEASURES if any(getattr(row.total, name) is not None for row in rows)]
    return MEASURES | {name: MODEL_MEASURES[name] for name in known}


@dataclass(frozen=True)
class Findings:
    """Computes success rates, costs and differences between arms from a study's results."""

    rows: list[Row]
    arms: list[str]
    milestones: list[str]  # the last is the goal

    def runs(self, arm: str) -> list[Row]:
        return [row for row in self.rows if row.arm == arm]

    def success(self, arm: str, milestone: str) -> Estimate:
        return proportion([milestone in row.milestones for row in self.runs(arm)])

    def costs(self, arm: str, milestone: str, measure: str) -> dict[int, float]:
        """Return an arm's cost of reaching a milestone, by seed, for the runs that reached it."""
        reached = [row for row in self.runs(arm) if milestone in row.milestones]
        costs = {row.seed: getattr(row.milestones[milestone], measure) for row in reached}
        return {seed: cost for seed, cost in costs.items() if cost is not None}

    def cost(self, arm: str, milestone: str, measure: str) -> Estimate | None:
        """Return an arm's mean cost of reaching a milestone, with the confidence interval cut off at zero."""
        estimate = mean([*self.costs(arm, milestone, measure).values()])
        return replace(estimate, low=max(estimate.low, 0)) if estimate and estimate.low else estimate

    def comparisons(self) -> list[tuple[str, str]]:
        """Return every pair of arms to compare, as (later, earlier) in the plan's order."""
        return [(later, earlier) for earlier, later in itertools.combinations(self.arms, 2)]

    def success_difference(self, arm: str, other: str) -> Estimate:
        """Return `arm`'s rate of success minus `other`'s, paired by seed."""
        others = {row.seed: row.reached for row in self.runs(other)}
        return paired_proportion_difference([(row.reached, others[row.seed]) for row in self.runs(arm)])

    def cost_difference(self, arm: str, other: str, measure: str) -> Estimate | None:
        """Return the mean of `arm`'s cost minus `other`'s, over the seeds with which both reached the goal."""
        ours, theirs = (self.costs(name, self.milestones[-1], measure) for name in (arm, other))
        return mean([ours[seed] - theirs[seed] for seed in ours if seed in theirs])

    def pairs(self, arm: str, other: str) -> int:
        """Return the number of seeds with which both arms reached the goal."""
        difference = self.cost_difference(arm, other, "calls")
        return difference.count if difference else 0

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
