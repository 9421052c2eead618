"""JMH's `-rf json`. Each fork is a run."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec

from rrbstats.model import Distribution, InputError, Measure, Printed, Run
from rrbstats.model.units import parse_unit

from ..documents import amounts, has_keys, shaped
from ..source import Source
from .common import first_item, known_labels, opens_with_keys, series

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
# Older versions put a dot before the names of profilers' results.
_ALLOCATED = ("gc.alloc.rate.norm", "·gc.alloc.rate.norm")


class _Score(msgspec.Struct, rename="camel"):
    score: float | str
    score_unit: str
    raw_data: list[list[float | str]] = []  # by fork and iteration; NaN is written as text
    raw_data_histogram: list[list[list[tuple[float, _Count]]]] = []


class _Result(msgspec.Struct, rename="camel"):
    benchmark: str
    mode: Literal["thrpt", "avgt", "sample", "ss"]
    primary_metric: _Score
    secondary_metrics: dict[str, _Score] = {}
    params: dict[str, Any] = {}
    threads: int | None = None
    jdk_version: str | None = None
    vm_name: str | None = None
    jvm_args: list[str] = []
    warmup_iterations: int | None = None
    measurement_iterations: int | None = None
    measurement_time: str | None = None
    measurement_batch_size: int | None = None


def recognises(source: Source) -> bool:
    if not opens_with_keys(source, "benchmark", "mode", "primaryMetric"):
        return False
    return source.json is None or has_keys(first_item(source.json), "primaryMetric")


def read(source: Source) -> Iterator[Run]:
    for position, result in enumerate(shaped(source, list[_Result])):
        place = f"[{position}].primaryMetric"
        score = result.primary_metric
        name, unit = ("throughput", "ops/s") if result.mode == "thrpt" else ("time", "s")
        if parse_unit(score.score_unit).unit != unit:
            raise InputError(f"{place}: {score.score_unit!r} is no unit for mode {result.mode}")
        labels = _labels(result)
        forks = _forks(score, place)
        if not forks:
            figures = {"mean": _numbers([score.score], f"{place}.score")[0]}
            overall = {name: Printed(figures).stated_in(score.score_unit)}
            title = labels["benchmark"]
            yield Run(overall, labels, place=title, aggregate=True, default_metrics=(name,))
        for index, measure in enumerate(forks):
            yield Run(
                {name: measure, **_allocated(result, index, len(forks))},
                labels,
                place=f"{labels['benchmark']} fork {index + 1}",
                sequence=index + 1,
                default_metrics=(name,),
            )


def _labels(result: _Result) -> dict[str, str]:
    params = {name: str(value) for name, value in sorted(result.params.items())}
    key = [result.benchmark, f"mode={result.mode}", *map("=".join, params.items())]
    settings = {
        "benchmark": " ".join(key),
        "mode": result.mode,
        "threads": result.threads,
        "jdk": result.jdk_version,
        "vm": result.vm_name,
        "jvm_args": " ".join(result.jvm_args),
        "warmup_iterations": result.warmup_iterations,
        "benchmark_iterations": result.measurement_iterations,
        "duration": result.measurement_time,
        "batch_size": result.measurement_batch_size,
    }
    return params | known_labels(settings)


def _numbers(values: list[float | str], place: str) -> list[float]:
    numbers = [float("nan") if isinstance(value, str) else value for value in values]
    amounts(numbers, place)
    return numbers


def _forks(score: _Score, place: str) -> list[Measure]:
    forks: list[Measure] = []
    for index, iterations in enumerate(score.raw_data_histogram):
        where = f"{place}.rawDataHistogram[{index}]"
        pairs = [pair for iteration in iterations for pair in iteration]
        if not any(count for _, count in pairs):
            raise InputError(f"{where} holds no samples")
        values, counts = zip(*pairs, strict=True)
        samples = Distribution.from_counts(amounts(values, where), counts)
        forks.append(samples.stated_in(score.score_unit))
    for index, scores in enumerate([] if forks else score.raw_data):
        where = f"{place}.rawData[{index}]"
        forks.append(series(_numbers(scores, where), score.score_unit, where))
    return forks


def _allocated(result: _Result, fork: int, forks: int) -> dict[str, Measure]:
    """Give what `-prof gc` measured in a fork, unless it missed an iteration or a fork."""
    for key in _ALLOCATED:
        score = result.secondary_metrics.get(key)
        if score and len(score.raw_data) == forks:
            values = score.raw_data[fork]
            if values and all(isinstance(value, float) and value >= 0 for value in values):
                return {"allocated": series(values, score.score_unit, key)}
    return {}
