"""Dependence in time order: trends, steps and autocorrelation among runs."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, stdtr

from .results import Floats

# A short series understates its own autocorrelation, and slow drift hides in its mean, so the
# estimate is multiplied. The floor spares most independent series, and the cap keeps large changes
# findable. benchmarks/calibration.py measures what these buy and cost.
_BOOST = 3.0
_FLOOR_IN_ERRORS = 0.3
_CAP = 0.7


def _varied(series: Sequence[Floats]) -> list[Floats]:
    return [each for each in series if each.size >= 3 and each.max() > each.min()]


def autocorrelation(series: Sequence[Floats]) -> tuple[float, float]:
    """Give the lag-1 autocorrelation that series share, and its standard error by chance.

    It is one minus half of von Neumann's ratio, which has no bias on independent values.
    """
    usable = _varied(series)
    squares = sum(float(each.var()) * each.size for each in usable)
    if not squares:
        return 0.0, math.inf
    steps = sum(float((np.diff(each) ** 2).sum()) for each in usable)
    # One series may hold most of the variance, and then the others add little evidence.
    variance = sum(
        (float(each.var()) * each.size / squares) ** 2 * (each.size - 2) / (each.size**2 - 1)
        for each in usable
    )
    return 1 - steps / squares / 2, math.sqrt(variance)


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
    trends = [_trend_p(each) for each in _varied(series) if each.size >= 5]
    return min(1.0, (1 + len(trends)) * min([float(ndtr(-correlation / error)), *trends]))


def _trend_p(values: Floats) -> float:
    position, centred = np.arange(values.size) - (values.size - 1) / 2, values - values.mean()
    explained = float((position @ centred) ** 2 / (position @ position) / (centred @ centred))
    df = values.size - 2
    return 2 * float(stdtr(df, -math.sqrt(df * explained / max(1 - explained, 1e-300))))
