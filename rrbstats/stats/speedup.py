"""Speed-up arithmetic. Every figure is a fraction: 0.1 is 10%."""

import math
from collections.abc import Iterable


def rate_gain(time_cut: float) -> float:
    """Turn a cut in time into the gain in rate.

    >>> round(rate_gain(0.1125), 3)
    0.127
    """
    if time_cut >= 1:
        raise ValueError("a time cannot be cut by 100% or more")
    return time_cut / (1 - time_cut)


def time_cut(rate_gain: float) -> float:
    """Turn a gain in rate into the cut in time.

    >>> time_cut(1.0)
    0.5
    """
    if rate_gain <= -1:
        raise ValueError("a rate cannot fall by 100% or more")
    return rate_gain / (1 + rate_gain)


def compound(changes: Iterable[float]) -> float:
    """Give the total of signed changes to one metric, each applied to the result of the last.

    >>> round(compound([-0.1, -0.1]), 2)
    -0.19
    """
    steps = list(changes)
    if any(step < -1 for step in steps):
        raise ValueError("a value cannot fall by more than 100%")
    return math.prod(1 + step for step in steps) - 1


def chain(*legs: tuple[float, float]) -> float:
    """Give the change from first to last through bridge versions.

    Each leg is (older, newer), measured on one set-up; a leg's newer version is the next leg's
    older one. Only ratios cross from one set-up to another.

    >>> round(chain((100, 150), (30, 33)), 2)
    0.65
    """
    if not legs or any(value <= 0 for leg in legs for value in leg):
        raise ValueError("each leg needs two values above zero")
    return compound(newer / older - 1 for older, newer in legs)


def overhead(rate_with: float, rate_without: float) -> float:
    """Give the seconds that a layer adds to each request, from rates at a concurrency of one.

    >>> round(overhead(1000, 5000), 4)
    0.0008
    """
    if min(rate_with, rate_without) <= 0:
        raise ValueError("rates must be above zero")
    return 1 / rate_with - 1 / rate_without
