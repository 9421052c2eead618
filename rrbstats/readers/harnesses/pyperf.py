"""pyperf's JSON, which pyperformance writes too. Each worker process is a run."""

from collections.abc import Iterator
from typing import Any

import msgspec

from rrbstats.model import InputError, Measure, Run

from ..documents import has_keys, shaped
from ..source import Source
from .common import epoch_seconds, first_item, known_labels, opens_with_keys, scalar, series

# pyperf's unit: our measure and unit.
_MEASURES = {"second": ("time", "s"), "byte": ("memory", "B"), "integer": ("value", "")}
_LABELS = {
    "benchmark": "name",
    "host": "hostname",
    "cpu": "cpu_model_name",
    "cpu_count": "cpu_count",
    "os": "platform",
    "python": "python_version",
    "python_implementation": "python_implementation",
}


class _Process(msgspec.Struct):
    metadata: dict[str, Any] = {}
    values: list[float] = []
    samples: list[float] = []  # the name before 0.9.6
    warmups: list[tuple[float, float]] = []  # loops, value


class _Benchmark(msgspec.Struct):
    runs: list[_Process]
    metadata: dict[str, Any] = {}
    common_metadata: dict[str, Any] = {}  # the name before 0.9.6


class _Suite(msgspec.Struct):
    version: str | int
    benchmarks: list[_Benchmark]
    metadata: dict[str, Any] | None = None


def recognises(source: Source) -> bool:
    if not opens_with_keys(source, "benchmarks", "runs"):
        return False
    document = source.json
    return document is None or (
        has_keys(document, "version", "benchmarks")
        and has_keys(first_item(document["benchmarks"]), "runs")
    )


def read(source: Source) -> Iterator[Run]:
    suite = shaped(source, _Suite)
    for position, benchmark in enumerate(suite.benchmarks):
        shared = (suite.metadata or {}) | benchmark.common_metadata | benchmark.metadata
        for index, process in enumerate(benchmark.runs):
            # A process without values only calibrated the number of loops.
            if not (process.values or process.samples):
                continue
            metadata = shared | process.metadata
            place = f"benchmarks[{position}].runs[{index}]"
            if not metadata.get("name"):
                raise InputError(f"{place} has no name in its metadata")
            # Older files hold warm-ups as totals over their loops.
            measures = _measures(process, metadata, place, with_warmups=suite.version == "1.0")
            yield Run(
                measures,
                known_labels({label: metadata.get(key) for label, key in _LABELS.items()}),
                place=f"{metadata['name']} run {index + 1}",
                timestamp=epoch_seconds(metadata.get("date")),
                sequence=index + 1,
                default_metrics=(next(iter(measures)),),
            )


def _measures(
    process: _Process, metadata: dict[str, Any], place: str, *, with_warmups: bool
) -> dict[str, Measure]:
    stated = str(metadata.get("unit", "second"))
    if stated not in _MEASURES:
        raise InputError(f"{place} has the unit {stated!r}, not one of {', '.join(_MEASURES)}")
    name, unit = _MEASURES[stated]
    values = process.values or process.samples
    measures: dict[str, Measure] = {name: series(values, unit, f"{place}.values")}
    if name == "time":
        if process.warmups and with_warmups:
            warmups = [value for _, value in process.warmups]
            measures["warmup_time"] = series(warmups, unit, f"{place}.warmups")
        # Under `pyperf command` the worker only starts the program that is measured.
        peak = metadata.get("command_max_rss" if "command" in metadata else "mem_max_rss")
        if isinstance(peak, int) and 0 < peak < 2**63:
            measures["memory"] = scalar(peak, "B", place)
    return measures
