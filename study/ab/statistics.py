"""Estimates with 95% confidence intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
MIN_EQUAL_SAMPLES = 6  # that the sign test would accept


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None  # None where one sample gives no interval
    high: float | None
    count: int

    @property
    def excludes_zero(self) -> bool:
        """A few samples that happen to be equal give an interval of no width, which proves nothing."""
        if self.low is None or self.high is None or (self.low == self.high and self.count < MIN_EQUAL_SAMPLES):
            return False
        return self.low > 0 or self.high < 0


def proportion(successes: Sequence[bool]) -> Estimate:
    """With Wilson's interval, which stays honest at none and at all."""
    test = stats.binomtest(sum(successes), len(successes))
    low, high = test.proportion_ci(CONFIDENCE, method="wilson")
    return Estimate(float(test.statistic), float(low), float(high), len(successes))


def mean(values: Sequence[float]) -> Estimate | None:
    """With Student's interval. Given paired differences, this is the paired t interval."""
    if not values:
        return None
    centre = float(np.mean(values))
    if len(values) == 1:
        return Estimate(centre, None, None, 1)
    margin = float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1) * np.std(values, ddof=1) / math.sqrt(len(values)))
    return Estimate(centre, centre - margin, centre + margin, len(values))


def paired_proportion_difference(pairs: Sequence[tuple[bool, bool]]) -> Estimate:
    """The first's rate less the second's, with Agresti and Min's interval: half a pair is added to each outcome."""
    only_first, only_second = pairs.count((True, False)), pairs.count((False, True))
    size = len(pairs) + 2
    centre = (only_first - only_second) / size
    error = math.sqrt(only_first + only_second + 1 - size * centre**2) / size
    margin = float(stats.norm.ppf((1 + CONFIDENCE) / 2)) * error
    return Estimate(
        (only_first - only_second) / len(pairs), max(-1, centre - margin), min(1, centre + margin), len(pairs)
    )
