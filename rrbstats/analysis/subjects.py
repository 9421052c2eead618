"""Choosing metrics, and the runs that can speak for one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rrbstats.model import Direction, Metric, Results, Run, UsageError, unknown_choice
from rrbstats.model.metrics import usual_direction
from rrbstats.model.text import listing

# One figure quoted twice, at different precision, differs by less than this.
_SAME_FIGURE = 0.005


@dataclass(frozen=True)
class Subject:
    """A metric, with its unit and which way is better in the runs at hand."""

    metric: Metric
    unit: str
    direction: Direction | None
    exact: bool = False

    @property
    def sign(self) -> int:
        """1 if a rise is an improvement, otherwise -1."""
        return 1 if self.direction == "higher" else -1


def resolve_metric(runs: Sequence[Run], name: str, *, owner: str = "") -> Metric:
    """Parse a metric's name, in any letter case, or raise an error that lists those on offer."""
    results = Results(tuple(runs))
    metric, measures = Metric.parse(name), results.measures()
    if name in measures:
        metric = Metric(name, name)
    elif metric.measure not in measures:
        spelled = {measure.casefold(): measure for measure in measures}
        metric = replace(metric, measure=spelled.get(metric.measure.casefold(), metric.measure))
    if any(run.value(metric) is not None for run in runs):
        return metric
    related = [each for each in results.metrics() if Metric.parse(each).measure == metric.measure]
    error = unknown_choice("metric", name, related or results.metrics())
    raise UsageError(f"{owner}: {error}") if owner else error


def default_metrics(runs: Iterable[Run]) -> list[Metric]:
    """Give the formats' default metrics, as far as the runs have them."""
    found: dict[str, Metric] = {}
    for run in runs:
        for name in run.default_metrics or run.measures:
            if name not in found and run.value(name) is not None:
                found[name] = Metric.parse(name)
    return list(found.values())


def subject_of(runs: Iterable[Run], metric: Metric) -> Subject:
    """Find a metric's unit and direction, on which the runs that have it must agree."""
    holders = [
        (run, run.measures[metric.measure]) for run in runs if metric.measure in run.measures
    ]
    units = {measure.unit: run for run, measure in holders}
    if len(units) > 1:
        places = listing(f"{unit or 'no stated unit'} in {run.name}" for unit, run in units.items())
        remedy = "state it with --unit" if "" in units else "select one kind with --where"
        raise UsageError(f"{metric} comes in different units ({places}); {remedy}")
    unit = next(iter(units), "")
    stated = {measure.direction for _, measure in holders if measure.direction}
    if len(stated) > 1:
        raise UsageError(
            f"the files disagree on which way {metric} is better; "
            f"pass --better {metric.measure}=higher or =lower"
        )
    if metric.statistic in ("stddev", "variance"):
        squared = metric.statistic == "variance" and unit
        return Subject(metric, f"({unit})^2" if squared else unit, "lower")
    direction = stated.pop() if stated else usual_direction(metric.measure, unit)
    return Subject(metric, unit, direction, exact=any(measure.exact for _, measure in holders))


def metric_values(runs: Iterable[Run], metric: Metric) -> dict[Run, float]:
    """Give each run's value. Printed aggregates yield to raw runs, and then must be one figure."""
    values = {run: value for run in runs if (value := run.value(metric)) is not None}
    if raw := {run: value for run, value in values.items() if not run.aggregate}:
        return raw
    printed = Results(tuple(values))
    varying = [label for label in printed.varying_labels() if label != "folder"]
    low, high = min(values.values(), default=0), max(values.values(), default=0)
    if varying or not math.isclose(low, high, rel_tol=_SAME_FIGURE):
        apart = (
            listing(varying) or f"source ({listing(run.place or run.source for run in printed)})"
        )
        raise UsageError(
            f"{len(values)} printed figures of {metric} fall in one group, and printed figures "
            f"are never pooled; they differ in {apart}: select with --where, or group by that"
        )
    return dict(list(values.items())[:1])
