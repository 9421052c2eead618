"""pytest-benchmark's JSON. The pytest process is the run, and its rounds are iterations."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec

from rrbstats.model import InputError, Measure, Printed, Run

from ..documents import amounts, has_keys, shaped
from ..source import Source
from .common import epoch_seconds, known_labels, numbered, opens_with_keys, series


class _Stats(msgspec.Struct):
    mean: float
    stddev: float
    min: float
    q1: float
    median: float
    q3: float
    max: float
    rounds: Annotated[int, msgspec.Meta(ge=1, le=2**62)]
    data: list[float] | None = None


class _Benchmark(msgspec.Struct):
    fullname: str
    stats: _Stats
    group: Any = None


class _Report(msgspec.Struct):
    machine_info: dict[str, Any]
    benchmarks: list[_Benchmark]
    commit_info: dict[str, Any] = {}
    datetime: str | None = None


def recognises(source: Source) -> bool:
    # With sorted keys, the benchmarks come first and may fill the head.
    if not (opens_with_keys(source, "machine_info") or opens_with_keys(source, "fullname")):
        return False
    return source.json is None or has_keys(source.json, "machine_info", "benchmarks")


def read(source: Source) -> Iterator[Run]:
    report = shaped(source, _Report)
    shared = _shared_labels(report)
    names = numbered(benchmark.fullname for benchmark in report.benchmarks)
    for index, (name, benchmark) in enumerate(zip(names, report.benchmarks, strict=True)):
        yield Run(
            {"time": _time(benchmark.stats, f"benchmarks[{index}].stats")},
            {"benchmark": name, **known_labels({"group": benchmark.group}), **shared},
            place=name,
            timestamp=epoch_seconds(report.datetime),
            default_metrics=("time",),
        )


def _shared_labels(report: _Report) -> dict[str, str]:
    machine = report.machine_info
    cpu = machine["cpu"] if isinstance(machine.get("cpu"), dict) else {}
    commit = report.commit_info.get("id")
    return known_labels(
        {
            "host": machine.get("node"),
            "cpu": cpu.get("brand_raw", cpu.get("brand")),
            "cpu_count": cpu.get("count"),
            "arch": machine.get("machine"),
            "os": machine.get("system"),
            "kernel": machine.get("release"),
            "python": machine.get("python_version"),
            "python_implementation": machine.get("python_implementation"),
            "commit": None if commit in ("unversioned", "unknown") else commit,
        }
    )


def _time(stats: _Stats, place: str) -> Measure:
    if stats.data is not None:
        if len(stats.data) != stats.rounds:
            raise InputError(f"{place} has {stats.rounds} rounds but {len(stats.data)} values")
        return series(stats.data, "s", f"{place}.data")
    figures = {"mean": stats.mean, "stddev": stats.stddev, "p0": stats.min, "p25": stats.q1}
    figures |= {"p50": stats.median, "p75": stats.q3, "p100": stats.max}
    for value in figures.values():
        amounts(value, f"a figure in {place}")
    if stats.rounds == 1:
        del figures["stddev"]  # written as 0
    return Printed(figures, stats.rounds, unit="s")
