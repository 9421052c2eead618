"""Where a series of times settles, from the changes in its mean."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .results import Floats

Shape = Literal["flat", "warmup", "slowdown", "no-steady-state"]

_MOST_BLOCKS = 250
_FEWEST_SAMPLES = 8
# The share of a series that must be steady, at its end, for it to have a steady state.
_STEADY_SHARE = 0.25
# Requests are quick while a load test's clients are still joining or already leaving. These
# shares of a long series, at its start and its end, are excused for that.
_RAMP_UP, _WIND_DOWN, _LONG = 0.02, 0.05, 100


@dataclass(frozen=True)
class SteadyState:
    """How a series settles.

    Attributes
    ----------
    shape
        `flat` throughout; `warmup` or `slowdown` if it was slower or faster before it settled;
        or `no-steady-state`.
    start
        The index of the first steady sample, or None if there is no steady state.
    change_points
        The indexes at which the level changes.
    """

    shape: Shape
    start: int | None
    change_points: tuple[int, ...] = ()


def steady_state(
    series: ArrayLike, *, tolerance: float = 0.05, higher_is_better: bool = False
) -> SteadyState:
    """Classify a series by comparing its segments with the last one.

    Segments whose level is within `tolerance` of the last, or within the noise, count as steady.
    A long series is first cut into 250 blocks, so `start` is as fine as one block, and its last
    5% is passed over. Fewer than 8 samples are always `flat`.

    References
    ----------
    The classes are those of Barrett et al., "Virtual Machine Warmup Blows Hot and Cold" (2017).

    Examples
    --------
    >>> steady_state([9, 7, 5] + [2.0, 2.01, 1.99] * 6)
    SteadyState(shape='warmup', start=3, change_points=(1, 2, 3))
    """
    values = np.asarray(series, dtype=np.float64)
    if values.size < _FEWEST_SAMPLES:
        return SteadyState("flat", 0)
    if values.size >= _LONG:
        values = values[: -int(_WIND_DOWN * values.size)]
    starts = np.unique(np.linspace(0, values.size, _MOST_BLOCKS, endpoint=False).astype(int))
    levels = np.add.reduceat(values, starts) / np.diff(starts, append=values.size)
    logged = levels.min() > 0
    levels = np.log(levels) if logged else levels / (abs(levels.mean()) or 1)
    levels = _without_spikes(levels)
    noise = _noise(levels)
    cuts = _change_points(levels, penalty=4 * math.log(levels.size) * noise**2)
    segments = list(pairwise([0, *cuts, levels.size]))
    final = levels[segments[-1][0] :]
    sign = -1 if higher_is_better else 1
    slower_by = [
        (end, sign * float(levels[begin:end].mean() - final.mean()), 1 / (end - begin))
        for begin, end in segments
    ]
    unsteady = [
        (end, gap)
        for end, gap, scarcity in slower_by
        if abs(gap) > max(math.log1p(tolerance), 3 * noise * math.sqrt(scarcity + 1 / final.size))
        and (gap > 0 or end > _RAMP_UP * levels.size)
    ]
    points = tuple(int(starts[cut]) for cut in cuts)
    if not unsteady:
        return SteadyState("flat", 0, points)
    start = int(starts[unsteady[-1][0]])
    if start > (1 - _STEADY_SHARE) * values.size:
        return SteadyState("no-steady-state", None, points)
    faster_before = any(gap < 0 for _, gap in unsteady)
    return SteadyState("slowdown" if faster_before else "warmup", start, points)


def _without_spikes(levels: Floats) -> Floats:
    """Pull in lone pauses, which are no change of level. The start is left as it is."""
    padded = np.concatenate([levels[:1], levels[:1], levels, levels[-3:-5:-1]])
    local = np.sort(np.lib.stride_tricks.sliding_window_view(padded, 5), axis=1)[:, 2]
    reach = 2.5 * _noise(levels)
    return np.clip(levels, local - reach, local + reach)


def _noise(levels: Floats) -> float:
    """Estimate the scatter from near differences, which few changes of level can disturb."""
    lags = [lag for lag in (1, 2, 4) if 4 * lag <= levels.size]
    gaps = [np.sort(np.abs(levels[lag:] - levels[:-lag])) for lag in lags]
    # Two thirds of the gaps between normal values are within 1.37 standard deviations.
    return max(1e-4, *(float(each[2 * each.size // 3]) / 1.37 for each in gaps))


def _change_points(levels: Floats, *, penalty: float) -> list[int]:
    """Split wherever that cuts the squared error by more than `penalty` (binary segmentation)."""
    cuts = []
    pending = [(0, levels.size)]
    for begin, end in pending:
        n = end - begin
        if n < 2:
            continue
        sizes = np.arange(1, n)
        running = np.cumsum(levels[begin:end] - levels[begin:end].mean())[:-1]
        gains = running**2 * n / (sizes * (n - sizes))
        if gains.max() > penalty:
            cut = begin + int(gains.argmax()) + 1
            cuts.append(cut)
            pending += [(begin, cut), (cut, end)]
    return sorted(cuts)
