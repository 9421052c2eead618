"""ruby-bench's (once yjit-bench's) JSON. A run is one executable's process for one benchmark."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from rrbstats.model import Caveat, Design, InputError, Measure, NotAResultError, Run

from ..documents import amounts, has_keys, shaped
from ..source import Source
from .common import described_ruby, failed_run, opens_with_keys, scalar, series

_DESCRIPTION = r"(?:truffle|j)?ruby \d"
_METADATA = re.compile(rf'"metadata"\s*:\s*\{{\s*"[^"]*"\s*:\s*"{_DESCRIPTION}')
_TABLE_TITLE = re.compile(rf'\A[^\n:,]+[:,] ?"?{_DESCRIPTION}')
_TABLE_HEADER = re.compile(r"^bench[ ,]+[^\n]+ \(ms\)", re.MULTILINE)
_DEFAULT_WARMUP = 15
_WARMUP_ASSUMED = Caveat(
    "estimated",
    "This older yjit-bench file does not say how many iterations were warm-up, so the first "
    f"{_DEFAULT_WARMUP} (the default) were dropped where there were more. Keep the .csv of the "
    "same name beside it, which settles the number.",
)


class _Process(msgspec.Struct):
    bench: list[float] = []
    warmup: list[float] = []
    rss: float | None = None
    maxrss: float | None = None


class _Report(msgspec.Struct):
    metadata: dict[str, Any]
    raw_data: dict[str, dict[str, _Process]]


_Measures = dict[str, Measure]
_Outcome = tuple[_Measures, tuple[Caveat, ...]]


def recognises(source: Source) -> bool:
    if opens_with_keys(source, "metadata", "raw_data", "bench"):
        return source.json is None or has_keys(source.json, "metadata", "raw_data")
    if opens_with_keys(source, "metadata"):
        return bool(_METADATA.search(source.head))
    return _is_table(source)


def _is_table(source: Source) -> bool:
    return bool(_TABLE_TITLE.match(source.head) and _TABLE_HEADER.search(source.head))


def read(source: Source) -> Iterator[Run]:
    if _is_table(source):
        raise NotAResultError("is ruby-bench's rounded summary; give the .json of the same name")
    descriptions = shaped(source, dict[str, Any]).get("metadata")
    if not isinstance(descriptions, dict):
        raise InputError("has no metadata that names the executables")
    outcomes = _outcomes(source) if "raw_data" in source.json else _older_outcomes(source)
    design = Design("executable", tuple(outcomes)) if len(outcomes) > 1 else None
    benchmarks = dict.fromkeys(name for each in outcomes.values() for name in each)
    for executable, found in outcomes.items():
        shared = described_ruby(descriptions.get(executable))
        for name in benchmarks:
            facts: dict[str, Any] = {
                "labels": {"executable": executable, "benchmark": name, **shared},
                "place": f"{executable}/{name}",
                "default_metrics": ("time",),
                "design": design,
            }
            # Every executable is given every benchmark, and one that fails is left out.
            if name in found:
                measures, warnings = found[name]
                yield Run(measures, attempts=1, warnings=warnings, **facts)
            else:
                yield failed_run(**facts)


def companions(source: Source) -> Iterator[Path]:
    """Give the summaries that were written with this file."""
    for suffix in (".txt", ".csv"):
        if summary := _summary(source, suffix):
            yield summary


def _summary(source: Source, suffix: str) -> Path | None:
    path = source.path and source.path.with_name(source.path.name.split(".json")[0] + suffix)
    try:
        return path if path and path.is_file() and _is_table(Source(path.name, path)) else None
    except InputError:
        return None


def _outcomes(source: Source) -> dict[str, dict[str, _Outcome]]:
    return {
        executable: {
            name: (_measures(process, f"raw_data.{executable}.{name}"), ())
            for name, process in processes.items()
        }
        for executable, processes in shaped(source, _Report).raw_data.items()
    }


def _measures(process: _Process, place: str) -> _Measures:
    measures: _Measures = {"time": series(process.bench, "s", f"{place}.bench")}
    if process.warmup:
        measures["warmup_time"] = series(process.warmup, "s", f"{place}.warmup")
    for name, key, size in [
        ("memory", "rss", process.rss),
        ("peak_memory", "maxrss", process.maxrss),
    ]:
        if size:
            measures[name] = scalar(size, "B", f"{place}.{key}")
    return measures


def _older_outcomes(source: Source) -> dict[str, dict[str, _Outcome]]:
    """Until April 2023 a benchmark was one list of milliseconds, its warm-up included."""
    document = shaped(source, dict[str, dict[str, list[float] | str]])
    means = _printed_means(source)
    outcomes: dict[str, dict[str, _Outcome]] = {}
    for executable in document["metadata"]:
        outcomes[executable] = {}
        for name, times in document.get(executable, {}).items():
            place = f"{executable}.{name}"
            if isinstance(times, str):
                raise InputError(f"{place} is not a list of times")
            outcomes[executable][name] = _without_warmup(
                times, means.get((executable, name)), place
            )
    return outcomes


def _without_warmup(times: list[float], mean: float | None, place: str) -> _Outcome:
    """The warm-up is what must be dropped to leave the mean that the harness printed."""
    values = amounts(times, place)
    tail_means = np.cumsum(values[::-1])[::-1] / np.arange(len(values), 0, -1)
    fitting = np.flatnonzero(np.isclose(tail_means, mean or np.nan, rtol=1e-12, atol=0))
    assumed = _DEFAULT_WARMUP if len(values) > _DEFAULT_WARMUP else 0
    warmup = fitting[0] if fitting.size else assumed
    measures: _Measures = {"time": series(values[warmup:], "ms", place)}
    if warmup:
        measures["warmup_time"] = series(values[:warmup], "ms", place)
    return measures, () if fitting.size else (_WARMUP_ASSUMED,)


def _printed_means(source: Source) -> dict[tuple[str, str], float]:
    """Give the means in the CSV beside the file, by executable and benchmark."""
    if not (path := _summary(source, ".csv")):
        return {}
    means = {}
    header: list[str] = []
    try:
        for row in csv.reader(Source(path.name, path).lines()):
            for title, cell in zip(header, row, strict=False):
                if title.endswith(" (ms)") and re.fullmatch(r"\d+\.\d+", cell):
                    means[title.removesuffix(" (ms)"), row[0]] = float(cell)
            header = header or (row if row[:1] == ["bench"] else [])
    except csv.Error:
        return {}
    return means
