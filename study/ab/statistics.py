"""The estimates and tests of a study's report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

ALPHA = 0.05
RESAMPLES = 9999  # so the test is exact for up to 13 differences


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% confidence interval, from `count` independent observations."""

    value: float
    low: float | None  # None where the observations give no interval
    high: float | None
    count: int


def proportion(share: float, count: int) -> Estimate:
    """Return a rate of success with Clopper and Pearson's interval, which is valid at 0% and 100% too.

    An observation may be a share between 0 and 1, such as a task's over its seeds. That varies less than a yes or no
    does, so the interval errs on the wide side.
    """
    passed, failed = share * count, (1 - share) * count
    low = stats.beta.ppf(ALPHA / 2, passed, failed + 1) if passed else 0
    high = stats.beta.ppf(1 - ALPHA / 2, passed + 1, failed) if failed else 1
    return Estimate(share, float(low), float(high), count)


def mean(values: Sequence[float]) -> Estimate | None:
    """Return the mean with Student's interval, or None if there are no values.

    Equal values give no interval, since one of no width would claim certainty.
    """
    if not values:
        return None
    centre, count = float(np.mean(values)), len(values)
    if count == 1 or math.isclose(min(values), max(values)):
        return Estimate(centre, None, None, count)
    low, high = stats.t.interval(1 - ALPHA, count - 1, centre, float(np.std(values, ddof=1)) / math.sqrt(count))
    return Estimate(centre, float(low), float(high), count)


def paired_p_value(differences: Sequence[float]) -> float:
    """Return the two-sided p-value of a paired permutation test that the differences are centred on zero."""
    signed = np.array([difference for difference in differences if difference])  # a zero is the same with either sign
    if len(signed) < 2:
        return 1
    test = stats.permutation_test(
        (signed,), np.mean, permutation_type="samples", vectorized=True, n_resamples=RESAMPLES, batch=1000, rng=0
    )
    return float(test.pvalue)


def paired_interval(differences: Sequence[float]) -> tuple[float, float] | tuple[None, None]:
    """Return the 95% interval that agrees with `paired_p_value`: every centre that the test would not reject.

    Its ends are quantiles of the means of all subsets of the differences (Hartigan's typical values). Under six
    differences give no interval, and nor do equal ones.
    """
    count = len(differences)
    if 2**count <= RESAMPLES:
        subsets = np.arange(2**count)[:, None] >> np.arange(count) & 1
    else:
        subsets = np.random.default_rng(0).integers(2, size=(RESAMPLES + 1, count), dtype=np.int8)
    if not (tail := int(len(subsets) * ALPHA / 2)) or min(differences) == max(differences):
        return None, None
    subsets = subsets[subsets.any(axis=1)]
    means = np.sort(subsets @ np.array(differences) / subsets.sum(axis=1))
    return float(means[tail - 1]), float(means[-tail])


def corrected(p_values: Sequence[float]) -> list[float]:
    """Return the p-values of a family of tests, adjusted by Benjamini and Hochberg's method."""
    return [*map(float, stats.false_discovery_control(np.array(p_values, dtype=float)).flat)] if p_values else []


def success_by(budgets: NDArray[np.float64], solved: Sequence[float], censored: Sequence[float]) -> NDArray[np.float64]:
    """Return Kaplan and Meier's estimate of the share of runs that succeed within each budget.

    `solved` has what each success cost, and `censored` what each other run had spent when it was stopped.
    """
    return stats.ecdf(stats.CensoredData(uncensored=solved, right=censored)).cdf.evaluate(budgets)
