"""One figure for each group, as `compare` estimates it, and the words that say so."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rrbstats.analysis.subjects import metric_values
from rrbstats.model import Metric, Run, Scalar, UsageError
from rrbstats.stats.student import Moments, mean_estimate

from .grid import SPOILT, Cell, Grid
from .lettering import figures


@dataclass(frozen=True)
class Level:
    """A group's estimate, its interval if there can be one, and each run's value."""

    value: float
    interval: tuple[float, float] | None
    values: tuple[float, ...]
    method: Literal["geometric mean", "mean", "printed"]

    @property
    def ends(self) -> tuple[float, float]:
        return self.interval or (self.value, self.value)


def level_of(
    runs: Iterable[Run], metric: Metric, alpha: float = 0.05, *, logged: bool = True
) -> Level | None:
    """Give the geometric mean with a t interval on the logs; the mean, if a value has no log."""
    found = metric_values(runs, metric)
    values = tuple(found.values())
    if not values:
        return None
    if next(iter(found)).aggregate:
        return Level(values[0], None, (), "printed")
    # Of a figure that each run has once, `.mean` can only ask for the mean over the runs.
    plain = metric.statistic == "mean" and all(
        isinstance(r.measures[metric.measure], Scalar) for r in found
    )
    logged = logged and not plain and min(values) > 0
    method: Literal["geometric mean", "mean"] = "geometric mean" if logged else "mean"
    if min(values) == max(values):
        return Level(values[0], None, values, method)
    estimate = mean_estimate(Moments.of(np.log(values) if logged else values))
    ends = estimate.test(alpha).interval

    def held(number: float) -> float:
        return math.exp(min(number, 300)) if logged else number

    return Level(held(estimate.value), ends and (held(ends[0]), held(ends[1])), values, method)


def levels_of(grid: Grid) -> dict[Cell, Level]:
    """Estimate every cell that has a figure. One metric's cells all use the same kind of mean."""
    unlogged = {
        cell.subject
        for cell in grid.cells
        if any(value <= 0 for value in metric_values(cell.runs, cell.subject.metric).values())
    }
    found = {
        cell: level_of(
            cell.runs, cell.subject.metric, grid.alpha, logged=cell.subject not in unlogged
        )
        for cell in grid.cells
    }
    if not any(found.values()):
        metric = grid.cells[0].subject.metric
        raise UsageError(f"only runs with errors have {metric}; --error-tolerance 1 draws them")
    return {cell: level for cell, level in found.items() if level}


def value_labels(
    cells: Iterable[Cell], values: Mapping[Cell, float], divisor: float
) -> dict[Cell, str]:
    """Write each cell's value, or why it has none."""
    written = figures(value / divisor for value in values.values())
    return {
        cell: written[values[cell] / divisor] + SPOILT * cell.spoilt
        if cell in values
        else ("failed" if cell.spoilt else "no data")
        for cell in cells
    }


def count_range(counts: Collection[int]) -> str:
    """`5`, or `5–12`."""
    low, high = min(counts), max(counts)
    return f"{low:,}" if low == high else f"{low:,}–{high:,}"


def overrun_note(levels: Mapping[Cell, Level], extents: Mapping[Cell, Sequence[float]]) -> str:
    """Say so if the axis, which spans `extents`, cuts an interval short."""
    spanned = [value for values in extents.values() for value in values]
    low, high = min(spanned), max(spanned)
    cut = any(level.ends[0] < low or level.ends[1] > high for level in levels.values())
    return "Some intervals run past the axis." * cut


def describe_levels(levels: Collection[Level], alpha: float | None) -> str:
    """Say what the figures are. With no `alpha`, the chart draws no intervals."""
    raw = [level for level in levels if level.values]
    if not raw:
        return "Figures as printed in the source, with no interval."
    counts = [len(level.values) for level in raw]
    methods = " or ".join(dict.fromkeys(level.method for level in raw)).capitalize()
    words = "One value each" if max(counts) == 1 else f"{methods} of {count_range(counts)} runs"
    bare = sum(level.interval is None for level in raw)
    if alpha is not None and bare < len(raw):
        words += f", with {100 * (1 - alpha):.6g}% interval"
        words += " where runs differ" if bare else ""
    elif alpha is not None:
        words += ", so no interval" if max(counts) == 1 else " that show no spread"
    if printed := len(levels) - len(raw):
        words += f"; {printed} as printed in the source, with no interval"
    return words + "."
