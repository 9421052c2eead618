"""A measured change, before any verdict."""

import math
from dataclasses import dataclass

from rrbstats.stats import Outcome
from rrbstats.stats.results import Interval

NO_OUTCOME = Outcome(None, None)


@dataclass(frozen=True)
class Effect:
    """What the evidence says about one metric.

    Attributes
    ----------
    relative
        Whether all values are above zero, so that `deciding` is on their logarithms.
    deciding, raw
        The deciding test, and the same test on the raw values.
    standard_error
        That of the deciding t test.
    spread
        The runs' scatter (or the pairs'), on the scale of `deciding`.
    widening
        The factor by which the interval was widened for drift.
    """

    baseline_value: float | None = None
    candidate_value: float | None = None
    estimator: str = "geometric-mean"
    relative: bool = False
    deciding: Outcome = NO_OUTCOME
    raw: Outcome = NO_OUTCOME
    mann_whitney: Outcome = NO_OUTCOME
    optcarrot: Outcome = NO_OUTCOME
    test: str = "t"
    paired: bool = False
    standard_error: float = 0.0
    spread: float = 0.0
    widening: float = 1.0

    @property
    def change(self) -> float | None:
        estimate = self.deciding.estimate
        return _change(estimate) if self.relative and estimate is not None else None

    @property
    def interval(self) -> Interval | None:
        ends = bounded(self.deciding.interval) if self.relative else None
        return ends and (_change(ends[0]), _change(ends[1]))


def bounded(interval: Interval | None) -> Interval | None:
    """Give an interval only if both its ends are finite."""
    return interval if interval and all(map(math.isfinite, interval)) else None


def _change(log_ratio: float) -> float:
    # Two runs a side and a tiny alpha can reach past the largest float.
    return math.expm1(min(log_ratio, 700))
