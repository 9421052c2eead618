"""Google Benchmark's JSON. Each repetition is a run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

import msgspec

from rrbstats.model import InputError, Measure, Printed, Run, Scalar

from ..documents import has_keys, shaped
from ..source import Source
from .common import epoch_seconds, failed_run, known_labels, numbered, opens_with_keys, scalar

_AGGREGATE_SUFFIX = re.compile(r"(.*)_(mean|median|stddev|cv|BigO|RMS)", re.DOTALL)
_STATISTICS = {"mean": "mean", "median": "p50", "stddev": "stddev"}
_COUNTERS = {
    "items_per_second": ("throughput", "items/s"),
    "bytes_per_second": ("bandwidth", "B/s"),
    "allocs_per_iter": ("allocations", "allocs/op"),
    "max_bytes_used": ("memory", "B"),
}
_CONTEXT_LABELS = {"host_name": "host", "num_cpus": "cpu_count"}
_NOT_LABELS = {"date", "executable", "mhz_per_cpu", "caches", "load_avg", "json_schema_version"}


class _Row(msgspec.Struct):
    """A row's own keys. Any other number in it is a counter."""

    name: str
    run_name: str | None = None
    run_type: Literal["iteration", "aggregate"] | None = None
    aggregate_name: str = ""
    family_index: int = 0
    per_family_instance_index: int = 0
    repetitions: int = 0
    repetition_index: int = 0
    threads: int = 1
    iterations: float = 0
    real_time: float | None = None
    cpu_time: float | None = None
    time_unit: Literal["ns", "us", "ms", "s"] = "ns"
    error_occurred: bool = False
    skipped: bool = False

    def identity(self) -> tuple[str, str]:
        """Give the benchmark's name, and the aggregate's ("" for a repetition)."""
        if self.run_type == "iteration":
            return self.run_name or self.name, ""
        # Older files mark an aggregate only by its name.
        suffixed = _AGGREGATE_SUFFIX.fullmatch(self.name)
        name, suffix = suffixed.groups() if suffixed else (self.name, "")
        return self.run_name or name, self.aggregate_name or suffix or self.run_type or ""


class _Report(msgspec.Struct):
    context: dict[str, Any]
    benchmarks: list[_Row]


def recognises(source: Source) -> bool:
    if not opens_with_keys(source, "benchmarks", "real_time", "cpu_time"):
        return False
    return source.json is None or has_keys(source.json, "context", "benchmarks")


def read(source: Source) -> Iterator[Run]:
    report = shaped(source, _Report)
    context = {
        _CONTEXT_LABELS.get(key, key): value
        for key, value in report.context.items()
        if key not in _NOT_LABELS
    }
    shared = known_labels(context)
    # One name can be registered twice.
    benchmarks: dict[tuple[str, int, int], list[int]] = {}
    for index, row in enumerate(report.benchmarks):
        name, aggregate = row.identity()
        if not row.skipped and (not aggregate or aggregate in _STATISTICS):
            key = (name, row.family_index, row.per_family_instance_index)
            benchmarks.setdefault(key, []).append(index)
    names = numbered(name for name, _, _ in benchmarks)
    for name, indices in zip(names, benchmarks.values(), strict=True):
        template = Run(
            {},
            {**shared, "benchmark": name},
            place=name,
            timestamp=epoch_seconds(report.context.get("date")),
            default_metrics=("time",),
        )
        rows = {index: report.benchmarks[index] for index in indices}
        yield from _runs(template, rows, source.json["benchmarks"])


def _runs(template: Run, rows: dict[int, _Row], raw: list[dict[str, Any]]) -> Iterator[Run]:
    repetitions = [index for index, row in rows.items() if not row.identity()[1]]
    if not repetitions:
        yield replace(template, measures=_from_aggregates(rows, raw))
    for number, index in enumerate(repetitions, 1):
        row = rows[index]
        place = f"{template.place} repetition {number}"
        if row.error_occurred:
            yield failed_run(labels=template.labels, place=place, timestamp=template.timestamp)
        else:
            measures = _measures(row, raw[index], f"benchmarks[{index}]")
            yield replace(template, measures=measures, attempts=1, place=place, sequence=number)


def _measures(row: _Row, raw: dict[str, Any], place: str) -> dict[str, Scalar]:
    if row.real_time is None or row.cpu_time is None:
        raise InputError(f"{place} lacks a real_time or a cpu_time")
    measures = {
        "time": scalar(row.real_time, row.time_unit, f"{place}.real_time"),
        "cpu_time": scalar(row.cpu_time, row.time_unit, f"{place}.cpu_time"),
    }
    for key, value in raw.items():
        is_finite = type(value) in (int, float) and abs(value) < 1e300
        if key in _Row.__struct_fields__ or not is_finite:
            continue
        if key in _COUNTERS:
            name, unit = _COUNTERS[key]
            measures[name] = scalar(float(value), unit, f"{place}.{key}")
        else:
            measures.setdefault(key, Scalar(float(value)))
    return measures


def _from_aggregates(rows: dict[int, _Row], raw: list[dict[str, Any]]) -> dict[str, Measure]:
    """Without its repetitions, the process is the run and its mean is its figure."""
    by_statistic = {
        _STATISTICS[row.identity()[1]]: _measures(row, raw[index], f"benchmarks[{index}]")
        for index, row in rows.items()
    }
    index, first = next(iter(rows.items()))
    if "mean" not in by_statistic:
        raise InputError(f"benchmarks[{index}] has neither repetitions nor their mean")
    return {
        name: Printed(
            {key: each[name].value for key, each in by_statistic.items() if name in each},
            first.repetitions if 0 < first.repetitions < 2**62 else None,
            unit=mean.unit,
        )
        for name, mean in by_statistic["mean"].items()
    }
