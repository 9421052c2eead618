"""Planning: how many runs a change needs, and what a design can detect.

`spread` is the standard deviation of the runs' logarithms, which is about their coefficient of
variation: 0.02 for runs that scatter by 2%. In a paired design it is that of the log-ratios.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import nctdtr, ndtri, stdtrit

from .student import Moments


def power_to_detect(
    change: float, spread: float, runs: int, *, alpha: float = 0.05, paired: bool = False
) -> float:
    """Give the chance that `runs` a side show a true `change` (0.02 is 2%) as significant."""
    if spread <= 0 or runs < 2:
        raise ValueError("power needs a spread above zero and at least 2 runs a side")
    sides = 1 if paired else 2
    df, shift = sides * (runs - 1), abs(math.log1p(change)) / spread * math.sqrt(runs / sides)
    missed = float(nctdtr(df, shift, -stdtrit(df, alpha / 2)))
    # nctdtr gives NaN where the chance of a miss underflows.
    return 1.0 if math.isnan(missed) else 1 - missed


def runs_needed(
    change: float, spread: float, *, alpha: float = 0.05, power: float = 0.8, paired: bool = False
) -> int:
    """Give the runs a side that detect `change` with this power: R's ``power.t.test``.

    Examples
    --------
    >>> runs_needed(0.02, 0.03)
    38
    """
    if not change:
        raise ValueError("no number of runs detects a change of zero")
    z = float(ndtri(power) - ndtri(alpha / 2))
    runs = max(2, math.ceil((1 if paired else 2) * (z * spread / math.log1p(change)) ** 2))
    # The normal approximation falls a few runs short, which matters only while they are few.
    while (
        runs < 10**5 and power_to_detect(change, spread, runs, alpha=alpha, paired=paired) < power
    ):
        runs += 1
    return runs


def detectable_change(
    runs: int, spread: float, *, alpha: float = 0.05, power: float = 0.8, paired: bool = False
) -> float:
    """Give the smallest change that `runs` a side detect with this power.

    Examples
    --------
    >>> round(detectable_change(10, 0.03), 3)
    0.041
    """
    low, high = 0.0, min(700.0, 1000 * spread)
    for _ in range(60):
        middle = (low + high) / 2
        found = power_to_detect(math.expm1(middle), spread, runs, alpha=alpha, paired=paired)
        low, high = (low, middle) if found >= power else (middle, high)
    return math.expm1(high)


@dataclass(frozen=True)
class VarianceSplit:
    """Where the variance of a run's mean comes from.

    Attributes
    ----------
    between
        The variance of the runs' true means.
    within
        The variance of the samples inside a run.
    samples_per_run
        The harmonic mean of the runs' sizes.
    """

    between: float
    within: float
    samples_per_run: float

    @property
    def between_share(self) -> float:
        """The share of a run mean's variance that lies between runs."""
        whole = self.between + self.within / self.samples_per_run
        return self.between / whole if whole else 0.0


def split_variance(runs: Sequence[Moments]) -> VarianceSplit:
    """Split variance between and within runs (a one-way random-effects model on run means)."""
    sizes, means, variances = (np.array(column, dtype=float) for column in zip(*runs, strict=True))
    if len(runs) < 2 or sizes.max() < 2:
        raise ValueError("splitting variance needs at least 2 runs, with several samples each")
    within = float(np.average(variances, weights=sizes - 1))
    typical = float(1 / np.mean(1 / sizes))
    return VarianceSplit(max(0.0, float(means.var(ddof=1)) - within / typical), within, typical)
