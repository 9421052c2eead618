"""The tidy layout of runs: one row per run and metric. The table reader reads it back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .measures import Printed
from .metrics import Metric, usual_direction
from .run import Run

# A table's columns that are never labels.
RESERVED_COLUMNS = (
    *("source", "run", "round", "timestamp", "request", "sample"),
    *("metric", "statistic", "unit", "better", "value", "n"),
)
# Rows whose metric is `errors.KIND` or `errors.attempts` hold a run's error counts.
ERRORS_PREFIX = "errors."
ATTEMPTS_METRIC = "errors.attempts"
# A label that is named like a reserved column is written with this before its name.
LABEL_PREFIX = "label."


def tidy_records(runs: Sequence[Run], metrics: Iterable[str] | None) -> list[dict[str, Any]]:
    """Lay out runs as rows that share their keys, leaving out the columns that none fills."""
    wanted = None if metrics is None else list(metrics)
    labels = list(dict.fromkeys(name for run in runs for name in run.labels))
    columns = [LABEL_PREFIX + name if name.lower() in RESERVED_COLUMNS else name for name in labels]
    rows = []
    for run, identity in zip(runs, _identities(runs), strict=True):
        shared = {column: run.label(name) for column, name in zip(columns, labels, strict=True)}
        shared_facts = {
            "source": run.source or None,
            "run": None if run.aggregate else identity,
            "round": run.round,
            "timestamp": run.timestamp,
        }
        rows += [shared | shared_facts | figure for figure in _figures(run, wanted)]
    filled = [key for key in RESERVED_COLUMNS if any(row.get(key) is not None for row in rows)]
    return [{key: row.get(key) for key in columns + filled} for row in rows]


def _identities(runs: Sequence[Run]) -> list[float | str]:
    # A number in the `run` column claims a time order, so runs that have none get a name.
    places = Counter((run.sequence, *sorted(run.labels.items())) for run in runs)
    return [
        run.sequence
        if run.sequence is not None and places[(run.sequence, *sorted(run.labels.items()))] == 1
        else f"r{index}"
        for index, run in enumerate(runs, 1)
    ]


def _figures(run: Run, wanted: list[str] | None) -> Iterator[dict[str, Any]]:
    for name in dict.fromkeys([*run.default_metrics, *run.metrics()]) if wanted is None else wanted:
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
        }
        if run.aggregate and isinstance(measure, Printed):
            if metric.statistic is None and "value" not in measure.figures:
                continue
            statistic = metric.statistic or "value"
            row |= {"metric": metric.measure, "statistic": statistic, "n": measure.count}
        yield row
    if failures := {ERRORS_PREFIX + kind: count for kind, count in run.errors.items() if count}:
        attempts = {} if run.attempts is None else {ATTEMPTS_METRIC: run.attempts}
        for name, count in (failures | attempts).items():
            yield {"metric": name, "unit": "count", "value": count}
