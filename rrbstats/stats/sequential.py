"""The anytime-valid t test, which stays right however often it is looked at."""

import math

from numpy.typing import ArrayLike

from .results import Outcome
from .student import Estimate, paired_estimate


def sequential_t(log_ratios: ArrayLike, alpha: float = 0.05) -> Outcome:
    """Test that paired log-ratios have a mean of zero, after any number of earlier looks.

    The p-value is one over a mixture likelihood ratio with a standard normal prior on the
    effect size. It needs the order of the sides to be shuffled afresh in each round. The
    interval is infinite until there are enough rounds to reach `alpha`.

    Examples
    --------
    >>> sequential_t([0.11, 0.09, 0.12, 0.10, 0.08, 0.11]).p_value < 0.05
    True
    """
    return sequential_test(paired_estimate(log_ratios), alpha)


def sequential_test(mean: Estimate, alpha: float) -> Outcome:
    """Apply `sequential_t` to the estimate of one sample's mean."""
    if not mean.error:
        return Outcome(None, None, mean.value)
    t, v, r = mean.value / mean.error, mean.df, 1 / (mean.df + 2)
    log_e = math.log(r) / 2 + (v + 1) / 2 * (math.log1p(t * t / v) - math.log1p(r * t * t / v))
    q = (r * alpha**2) ** (1 / (v + 1))
    reach = mean.error * math.sqrt(v * (1 - q) / (q - r)) if q > r else math.inf
    interval = (mean.value - reach, mean.value + reach)
    return Outcome(t, math.exp(min(0.0, -log_e)), mean.value, interval, v)
