"""t tests: Welch's, paired, across strata, and the OptCarrot check."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from .results import Outcome

# Spread below this share of the values is floating-point rounding, not measurement.
_ROUNDING = 1e-13


class Moments(NamedTuple):
    """A sample's size, mean and variance (divided by n - 1; zero for one value)."""

    size: int
    mean: float
    variance: float

    @classmethod
    def of(cls, values: ArrayLike, counts: ArrayLike | None = None) -> "Moments":
        data = np.asarray(values, dtype=np.float64)
        if not data.size:
            raise ValueError("a sample needs at least one value")
        if counts is None:
            # For a handful of runs, plain floats are several times quicker than arrays.
            size, plain = data.size, data.tolist()
            mean = math.fsum(plain) / size
            squares = math.dist(plain, [mean] * size) ** 2
        else:
            weights = np.asarray(counts, dtype=np.float64)
            size = round(weights.sum())
            mean = float((data * weights).sum() / size)
            squares = float((weights * (data - mean) ** 2).sum())
        variance = squares / max(size - 1, 1)
        return cls(size, mean, variance if variance > (_ROUNDING * mean) ** 2 else 0.0)


@dataclass(frozen=True)
class Estimate:
    """A difference with its standard error. The error is zero where it cannot be estimated."""

    value: float
    error: float = 0.0
    df: float = 0.0

    def test(self, alpha: float = 0.05) -> Outcome:
        if not self.error:
            return Outcome(None, None, self.value)
        t = self.value / self.error
        reach = -float(stdtrit(self.df, alpha / 2)) * self.error
        p_value = 2 * float(stdtr(self.df, -abs(t)))
        return Outcome(t, p_value, self.value, (self.value - reach, self.value + reach), self.df)

    def scaled(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, self.error * abs(factor), self.df)


def mean_estimate(sample: Moments) -> Estimate:
    """Estimate one sample's mean."""
    return Estimate(sample.mean, math.sqrt(sample.variance / sample.size), sample.size - 1)


def total(parts: Sequence[Estimate]) -> Estimate:
    """Add independent estimates, with Satterthwaite's degrees of freedom."""
    value = math.fsum(part.value for part in parts)
    error = math.hypot(*(part.error for part in parts))
    if not error:
        return Estimate(value)
    shares = sum((part.error / error) ** 4 / part.df for part in parts if part.error)
    return Estimate(value, error, 1 / shares)


def welch_estimate(baseline: Moments, candidate: Moments) -> Estimate:
    """Estimate the difference of two means, without taking the spreads to be equal."""
    if min(baseline.size, candidate.size) < 2:
        return Estimate(candidate.mean - baseline.mean)
    return total([mean_estimate(candidate), mean_estimate(baseline).scaled(-1)])


def paired_estimate(differences: ArrayLike, magnitude: float = 0.0) -> Estimate:
    """Estimate the mean of differences between values of about `magnitude`."""
    estimate = mean_estimate(Moments.of(differences))
    return estimate if estimate.error > _ROUNDING * magnitude else Estimate(estimate.value)


def welch_t(baseline: ArrayLike, candidate: ArrayLike, *, alpha: float = 0.05) -> Outcome:
    """Welch's t test of candidate minus baseline: R's ``t.test(candidate, baseline)``."""
    return welch_estimate(Moments.of(baseline), Moments.of(candidate)).test(alpha)


def paired_t(differences: ArrayLike, *, alpha: float = 0.05) -> Outcome:
    """The t test that paired differences have a mean of zero."""
    return paired_estimate(differences).test(alpha)


def optcarrot(baseline: ArrayLike, candidate: ArrayLike) -> Outcome:
    """The OptCarrot check: Welch's test on the raw values, significant at p < 0.05.

    References
    ----------
    ``tools/statistic-test.rb`` in Yusuke Endoh's OptCarrot.

    Examples
    --------
    >>> optcarrot([29.1, 29.4, 28.9, 29.2], [30.3, 30.1, 30.6, 30.2]).p_value < 0.05
    True
    """
    return welch_t(baseline, candidate)
