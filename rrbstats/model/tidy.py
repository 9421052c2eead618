"""The tidy layout of runs: one row per run and metric. The table reader reads it back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .measures import Distribution, Measure, Printed, Series
from .metrics import LOAD_TEST_METRICS, Metric, usual_direction
from .run import STOPPING, Run

# A table's columns that are never labels.
RESERVED_COLUMNS = (
    *("source", "run", "round", "timestamp", "request", "sample"),
    *("metric", "statistic", "unit", "better", "value", "n", "default_metric"),
)
# Rows whose metric is `errors.KIND` or `errors.attempts` hold a run's error counts.
ERRORS_PREFIX = "errors."
ATTEMPTS_METRIC = "errors.attempts"
# A label that is named like a reserved column is written with this before its name.
LABEL_PREFIX = "label."

_MOST_DEFAULTS = 6


def is_export(columns: Sequence[str]) -> bool:
    """Say whether a table's columns lie as `tidy_records` puts them."""
    reserved = [name for name in columns if name in RESERVED_COLUMNS]
    in_order = reserved == [name for name in RESERVED_COLUMNS if name in reserved]
    identified = "run" in reserved or "statistic" in reserved
    return in_order and identified and {"source", "metric", "unit", "value"} <= set(reserved)


def usual_defaults(measures: Mapping[str, Measure]) -> tuple[str, ...]:
    """Choose what to compare in a table that marks no `default_metric`."""
    side_figures = ("warmup_", "histogram_")
    names = [name for name in measures if not name.startswith(side_figures)] or list(measures)
    metrics = [metric for name in names for metric in _headlines(name, measures[name])]
    usual = [metric for metric in LOAD_TEST_METRICS if metric in metrics]
    return tuple(usual if usual and len(metrics) > _MOST_DEFAULTS else metrics)


def _headlines(name: str, measure: Measure) -> list[str]:
    offered = [each for each in measure.statistics() if each not in ("stddev", "variance")]
    if not measure.statistics() or "value" in offered:
        return [name]
    if len(offered) > 3:
        if name == "memory" and "max" in offered:
            offered = ["max"]
        elif name in ("latency", "rtt") and {"p50", "p99"} & set(offered):
            offered = [each for each in ("p50", "p99") if each in offered]
        elif isinstance(measure, Distribution | Series):
            return [name]
        else:
            offered = [next((each for each in ("mean", "p50") if each in offered), offered[0])]
    central = [each for each in offered if each not in ("min", "max")]
    return [f"{name}.{each}" for each in central or offered or measure.statistics()]


def tidy_records(runs: Sequence[Run], metrics: Iterable[str] | None) -> list[dict[str, Any]]:
    """Lay out runs as rows that share their keys, leaving out the columns that none fills."""
    wanted = None if metrics is None else list(metrics)
    # The stopping rule decides which test is valid, so it must not be lost with the manifest.
    runs = [
        replace(run, labels={**run.labels, STOPPING: "sequential"}) if run.sequential else run
        for run in runs
    ]
    labels = list(dict.fromkeys(name for run in runs for name in run.labels))
    columns = [LABEL_PREFIX + name if name.lower() in RESERVED_COLUMNS else name for name in labels]
    rows = []
    for run, identity in zip(runs, _identities(runs), strict=True):
        shared = {column: run.label(name) for column, name in zip(columns, labels, strict=True)}
        shared_facts = {
            # Aggregates have no `run`, so their place is all that tells two of them apart.
            "source": (run.name if run.aggregate else run.source) or run.format or "values",
            "run": None if run.aggregate else identity,
            "round": run.round,
            "timestamp": run.timestamp,
        }
        rows += [shared | shared_facts | figure for figure in _figures(run, wanted)]
    if all(_has_usual_defaults(run) for run in runs):
        rows = [row | {"default_metric": None} for row in rows]
    filled = [key for key in RESERVED_COLUMNS if any(row.get(key) is not None for row in rows)]
    return [{key: row.get(key) for key in columns + filled} for row in rows]


def _has_usual_defaults(run: Run) -> bool:
    plain = not any(measure.statistics() for measure in run.measures.values())
    return run.aggregate or (plain and run.default_metrics == usual_defaults(run.measures))


def _identities(runs: Sequence[Run]) -> list[float | str]:
    # A number in the `run` column claims a time order, so runs that have none get a name.
    places = Counter(map(_slot, runs))
    return [
        _plainly(run.sequence)
        if run.sequence is not None and places[_slot(run)] == 1
        else f"r{index}"
        for index, run in enumerate(runs, 1)
    ]


def _slot(run: Run) -> tuple[object, ...]:
    # A label that a run lacks is written as an empty one.
    return run.source, run.sequence, *sorted(item for item in run.labels.items() if item[1])


def _plainly(number: float) -> float:
    return int(number) if number == int(number) else number


def _figures(run: Run, wanted: list[str] | None) -> Iterator[dict[str, Any]]:
    defaults = () if run.aggregate or wanted is not None else run.default_metrics
    for name in dict.fromkeys([*defaults, *run.metrics()] if wanted is None else wanted):
        metric = Metric.parse(name)
        if (value := run.value(metric)) is None:
            continue
        measure = run.measures[metric.measure]
        unusual = measure.direction != usual_direction(metric.measure, measure.unit)
        squared = metric.statistic == "variance" and measure.unit
        row = {
            "metric": name,
            "unit": f"({measure.unit})^2" if squared else measure.unit,
            "better": measure.direction if unusual else None,
            "value": value,
            "n": getattr(measure, "count", None),
            "default_metric": "yes" if name in defaults else None,
        }
        if run.aggregate:
            plain = not isinstance(measure, Printed) or "value" in measure.figures
            statistic = metric.statistic or ("value" if plain else "mean")
            row |= {"metric": metric.measure, "statistic": statistic}
        yield row
    if failures := {ERRORS_PREFIX + kind: count for kind, count in run.errors.items() if count}:
        attempts = {} if run.attempts is None else {ATTEMPTS_METRIC: run.attempts}
        for name, count in (failures | attempts).items():
            yield {"metric": name, "unit": "count", "value": count}
