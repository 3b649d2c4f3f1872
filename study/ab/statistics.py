"""Estimates with 95% confidence intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
MIN_EQUAL_SAMPLES = 6  # the fewest that are significant at 95% by the sign test


@dataclass(frozen=True)
class Estimate:
    """A value estimated from `count` samples, with its confidence interval."""

    value: float
    low: float | None  # None where one sample gives no interval
    high: float | None
    count: int

    @property
    def excludes_zero(self) -> bool:
        """Whether the confidence interval lies wholly above or below zero.

        It is False for a few equal samples: their interval has no width, but proves nothing.
        """
        if self.low is None or self.high is None or (self.low == self.high and self.count < MIN_EQUAL_SAMPLES):
            return False
        return self.low > 0 or self.high < 0


def proportion(successes: Sequence[bool]) -> Estimate:
    """Return the rate of success with Wilson's confidence interval, which is valid at 0% and 100% too."""
    test = stats.binomtest(sum(successes), len(successes))
    low, high = test.proportion_ci(CONFIDENCE, method="wilson")
    return Estimate(float(test.statistic), float(low), float(high), len(successes))


def mean(values: Sequence[float]) -> Estimate | None:
    """Return the mean with Student's t confidence interval, or None if there are no values."""
    if not values:
        return None
    centre = float(np.mean(values))
    if len(values) == 1:
        return Estimate(centre, None, None, 1)
    margin = float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1) * np.std(values, ddof=1) / math.sqrt(len(values)))
    return Estimate(centre, centre - margin, centre + margin, len(values))


def paired_proportion_difference(pairs: Sequence[tuple[bool, bool]]) -> Estimate:
    """Return the first rate of success minus the second, from paired outcomes.

    The confidence interval is Agresti and Min's, which adds half a pair to each of the four outcomes.
    """
    only_first, only_second = pairs.count((True, False)), pairs.count((False, True))
    size = len(pairs) + 2
    centre = (only_first - only_second) / size
    error = math.sqrt(only_first + only_second + 1 - size * centre**2) / size
    margin = float(stats.norm.ppf((1 + CONFIDENCE) / 2)) * error
    return Estimate(
        (only_first - only_second) / len(pairs), max(-1, centre - margin), min(1, centre + margin), len(pairs)
    )
