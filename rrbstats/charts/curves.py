"""A group's distribution as values at percentiles, however little its files hold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rrbstats.analysis.subjects import metric_values
from rrbstats.model import Distribution, Metric, Printed, Run, Sampled, UsageError
from rrbstats.model.measures import Floats
from rrbstats.model.metrics import percentile_name
from rrbstats.model.text import listing

from .estimates import count_range, level_of
from .grid import Cell, Grid
from .styles import Ink

# The band holds the middle 80% of runs, so that one stall does not flood the chart.
_BAND = (10, 90)
_FEWEST_FOR_BAND = 3
_MOST_MARKED_RUNS = 60


@dataclass(frozen=True)
class Curve:
    """Values at ascending percentiles.

    Attributes
    ----------
    source
        `samples` pooled over runs; one value from each of the `runs`; `points` that each run
        printed; or points `printed` for the whole group.
    pool
        What any other percentile can be read from. Printed points have none.
    parts
        Each run's own samples.
    """

    ranks: Floats
    values: Floats
    source: Literal["samples", "runs", "points", "printed"]
    run_count: int
    pool: Distribution | None = None
    parts: Sequence[Distribution] = ()

    @property
    def marked(self) -> bool:
        """Whether the curve is a few points, which the chart must show as points."""
        return self.pool is None or (self.source == "runs" and self.run_count <= _MOST_MARKED_RUNS)

    def at(self, ranks: ArrayLike) -> Floats:
        """Give values at percentiles, with NaN for those that were not printed."""
        if self.pool is not None:
            return self.pool.percentiles(ranks)
        known = dict(zip(self.ranks, self.values, strict=True))
        return np.array([known.get(rank, np.nan) for rank in np.asarray(ranks)])

    def band(self, ranks: Floats) -> Floats | None:
        """Give the low and high edges of the runs' own curves."""
        if len(self.parts) < _FEWEST_FOR_BAND:
            return None
        return np.percentile([part.percentiles(ranks) for part in self.parts], _BAND, axis=0)

    def extent(self, ranks: Floats) -> list[float]:
        """Give the values at these percentiles, and how far the band reaches there."""
        band = self.band(ranks[[0, -1]]) if len(ranks) else None
        return [*self.at(ranks), *(() if band is None else band.ravel())]


def rank_grid(count: int, step: float) -> Floats:
    """Thin a distribution: even steps, then eight to each further nine, then the largest value."""
    tail = 100 - 10 ** np.arange(0.875, 2 - np.log10(count), -0.125)
    return np.unique(np.concatenate([np.arange(0, 100, step), [0.01, 0.1], tail, [100]]))


def curves_of(grid: Grid) -> dict[Cell, Curve]:
    """Give the curve of every cell that has one."""
    found = {cell: _curve(cell.runs, cell.subject.metric) for cell in grid.cells}
    if not any(found.values()):
        raise UsageError(
            f"{grid.cells[0].subject.metric} has no samples, runs or percentiles here, so it has "
            "no distribution to draw; try a bar chart"
        )
    return {cell: curve for cell, curve in found.items() if curve}


def _curve(runs: Sequence[Run], metric: Metric) -> Curve | None:
    runs = [run for run in runs if not run.aggregate] or runs
    measures = [] if metric.statistic else [run.measures[metric.measure] for run in runs]
    parts = [each.distribution() for each in measures if isinstance(each, Sampled)]
    if parts and len(parts) == len(measures):
        pool = Distribution.pooled(parts)
        ranks = rank_grid(pool.count, 0.5)
        return Curve(ranks, pool.percentiles(ranks), "samples", len(runs), pool, parts)
    printed = [set(each.percentiles()) for each in measures if isinstance(each, Printed)]
    if any(printed):
        aggregate = runs[0].aggregate
        shared = sorted(set.union(*printed) if aggregate else set.intersection(*printed))
        levels = [level_of(runs, _percentile(metric, rank)) for rank in shared]
        values = np.array([level.value for level in levels if level])
        source: Literal["printed", "points"] = "printed" if aggregate else "points"
        return Curve(np.array(shared), values, source, len(runs)) if shared else None
    own = [value for run, value in metric_values(runs, metric).items() if not run.aggregate]
    if not own:
        return None
    pool = Distribution.from_samples(own)
    few = len(own) <= _MOST_MARKED_RUNS
    ranks = np.linspace(0, 100, max(2, len(own))) if few else rank_grid(len(own), 0.5)
    return Curve(ranks, pool.percentiles(ranks), "runs", len(own), pool)


def _percentile(metric: Metric, rank: float) -> Metric:
    name = percentile_name(rank)
    return Metric(f"{metric.measure}.{name}", metric.measure, name)


def draw_curve(ax: Axes, x: Floats, y: Floats, ink: Ink, *, marked: bool, gid: str) -> None:
    """Draw a line, or points with only a faint line between them."""
    if marked:
        ax.plot(x, y, linewidth=0.8, alpha=0.6, **ink.line)
        ax.plot(x, y, color=ink.colour, marker=ink.marker, linestyle="", gid=gid)
    else:
        ax.plot(x, y, gid=gid, **ink.line)


def describe_curves(curves: Collection[Curve], *, lines: bool = True) -> list[str]:
    """Say what the distributions are of. With `lines`, explain bands and points too."""
    sentences = []
    for source in dict.fromkeys(curve.source for curve in curves):
        alike = [curve for curve in curves if curve.source == source]
        counts = [curve.run_count for curve in alike]
        runs = f"{count_range(counts)} run{'s' * (max(counts) > 1)}"
        samples = count_range([curve.pool.count if curve.pool else 0 for curve in alike])
        sentences.append(
            {
                "samples": f"{samples} samples from {runs} in each group.",
                "runs": f"One value from each of {runs}.",
                "points": f"Percentiles as the tool printed them: geometric mean of {runs}.",
                "printed": "Percentiles as printed in the source.",
            }[source]
        )
    if lines and any(len(curve.parts) >= _FEWEST_FOR_BAND for curve in curves):
        sentences.append(f"Bands hold the middle {_BAND[1] - _BAND[0]}% of runs.")
    if lines and any(curve.pool is None for curve in curves):
        sentences.append("Only the points are known; lines just join them.")
    return sentences


def describe_absences(grid: Grid, drawn: Collection[Cell]) -> str:
    """Name the groups that have nothing to draw."""
    names = [
        ", ".join(value for key in cell.keys.values() for value in key)
        for cell in grid.cells
        if cell not in drawn
    ]
    return f"Nothing to draw for {listing(names)}." if names else ""
