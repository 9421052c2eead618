"""Dependence in time order: trends, steps and autocorrelation among runs."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, stdtr

from .results import Floats
from .student import Moments

# A short series understates its own autocorrelation, and slow drift hides in its mean, so the
# estimate is multiplied. The floor spares most independent series, and the cap keeps large changes
# findable. benchmarks/calibration.py measures what these buy and cost.
_BOOST = 3.0
_FLOOR_IN_ERRORS = 0.3
_CAP = 0.7


def _varied(series: Sequence[Floats]) -> list[tuple[Floats, float]]:
    """Give the series that can show dependence, each with its sum of squares."""
    squares = ((each, Moments.of(each).variance * (each.size - 1)) for each in series)
    return [(each, total) for each, total in squares if each.size >= 3 and total]


def autocorrelation(series: Sequence[Floats]) -> tuple[float, float]:
    """Give the lag-1 autocorrelation that series share, and its standard error by chance.

    It is one minus half of von Neumann's ratio, which has no bias on independent values.
    """
    usable = _varied(series)
    whole = sum(squares for _, squares in usable)
    if not whole:
        return 0.0, math.inf
    steps = sum(math.dist(each[1:].tolist(), each[:-1].tolist()) ** 2 for each, _ in usable)
    # One series may hold most of the variance, and then the others add little evidence.
    variance = sum(
        (squares / whole) ** 2 * (each.size - 2) / (each.size**2 - 1) for each, squares in usable
    )
    return 1 - steps / whole / 2, math.sqrt(variance)


def drift_widening(series: Sequence[Floats]) -> float:
    """Give the factor (1 to 2.4) for the standard error of sides that ran one after the other."""
    correlation, error = autocorrelation(series)
    if correlation <= _FLOOR_IN_ERRORS * error:
        return 1.0
    assumed = min(_CAP, _BOOST * correlation)
    return math.sqrt((1 + assumed) / (1 - assumed))


def drift_p_value(series: Sequence[Floats]) -> float:
    """Test that series, each in time order, have no trend and no autocorrelation."""
    correlation, error = autocorrelation(series)
    trends = [_trend_p(each, squares) for each, squares in _varied(series) if each.size >= 5]
    return min(1.0, (1 + len(trends)) * min([float(ndtr(-correlation / error)), *trends]))


def _trend_p(values: Floats, squares: float) -> float:
    position = np.arange(values.size) - (values.size - 1) / 2
    explained = float((position @ values) ** 2 / (position @ position)) / squares
    df = values.size - 2
    return 2 * float(stdtr(df, -math.sqrt(df * explained / max(1 - explained, 1e-300))))
