"""Pooling one group's measures, without passing printed statistics off as samples."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rrbstats.model import Distribution, Metric, Printed, Results, Run, Scalar
from rrbstats.model.metrics import percentile_name

from .sample_level import has_samples, pooled_samples
from .subjects import metric_values, subject_of


@dataclass(frozen=True)
class MeasureSummary:
    """One measure of one group. What the files cannot give is None.

    `over` says what was summarised: the runs' pooled `samples`, one value from each of the
    `runs`, or nothing, because the figures are as `printed`.
    """

    unit: str
    over: Literal["samples", "runs", "printed"]
    count: int | None
    mean: float | None
    variance: float | None
    percentiles: Mapping[float, float | None]

    @property
    def stddev(self) -> float | None:
        return None if self.variance is None else math.sqrt(abs(self.variance))

    def to_dict(self) -> dict[str, Any]:
        names = ("unit", "over", "count", "mean", "variance", "stddev")
        ranks = {percentile_name(rank)[1:]: value for rank, value in self.percentiles.items()}
        return {name: getattr(self, name) for name in names} | {"percentiles": ranks}


def summarize_measures(
    runs: Results, wanted: Sequence[str], ranks: Sequence[float]
) -> dict[str, MeasureSummary]:
    """Summarise the measures or metrics named, or else every measure."""
    found: dict[str, MeasureSummary] = {}
    for name in wanted or runs.measures():
        metric = Metric(name, name) if name in runs.measures() else Metric.parse(name)
        holders = [run for run in runs if metric.measure in run.measures]
        holders = [run for run in holders if not run.aggregate] or holders
        if holders and metric.statistic:
            found |= _across_runs(holders, [metric], ranks)
        elif holders:
            found |= _whole_measure(holders, metric, ranks)
    return found


def _whole_measure(
    runs: list[Run], metric: Metric, ranks: Sequence[float]
) -> dict[str, MeasureSummary]:
    name, unit = metric.measure, subject_of(runs, metric).unit
    measures = [run.measures[name] for run in runs]
    if has_samples(runs, metric):
        return {name: _of(pooled_samples(runs, name), unit, "samples", ranks)}
    if all(isinstance(measure, Scalar) for measure in measures):
        return _across_runs(runs, [metric], ranks)
    if len(runs) == 1 or runs[0].aggregate:
        return {name: _as_printed(runs, name, unit, ranks)}
    statistics = dict.fromkeys(
        each
        for measure in measures
        if isinstance(measure, Printed)
        for each in measure.statistics()
    )
    metrics = [Metric.parse(f"{name}.{each}") for each in statistics]
    blank = MeasureSummary(unit, "printed", None, None, None, dict.fromkeys(ranks))
    plain = [metric] if any(isinstance(measure, Scalar) for measure in measures) else []
    return {name: blank} | _across_runs(runs, [*plain, *metrics], ranks)


def _across_runs(
    runs: list[Run], metrics: list[Metric], ranks: Sequence[float]
) -> dict[str, MeasureSummary]:
    found = {}
    for metric in metrics:
        if values := list(metric_values(runs, metric).values()):
            unit = subject_of(runs, metric).unit
            found[metric.name] = (
                MeasureSummary(unit, "printed", None, values[0], None, dict.fromkeys(ranks))
                if runs[0].aggregate
                else _of(Distribution.from_samples(values), unit, "runs", ranks)
            )
    return found


def _of(
    pool: Distribution, unit: str, over: Literal["samples", "runs"], ranks: Sequence[float]
) -> MeasureSummary:
    percentiles = dict(zip(ranks, pool.percentiles(ranks).tolist(), strict=True))
    return MeasureSummary(unit, over, pool.count, pool.mean, pool.variance, percentiles)


def _as_printed(runs: list[Run], name: str, unit: str, ranks: Sequence[float]) -> MeasureSummary:
    def figure(statistic: str | None) -> float | None:
        metric = Metric(f"{name}.{statistic}" if statistic else name, name, statistic)
        return next(iter(metric_values(runs, metric).values()), None)

    variance, stddev = figure("variance"), figure("stddev")
    return MeasureSummary(
        unit,
        "printed",
        getattr(runs[0].measures[name], "count", None),
        figure(None),
        stddev**2 if variance is None and stddev is not None else variance,
        {rank: figure(percentile_name(rank)) for rank in ranks},
    )
