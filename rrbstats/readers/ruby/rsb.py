"""Rails Simpler Bench's JSON: "wrk:2", and the ApacheBench-based 1. A run is one file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

import msgspec

from rrbstats.model import LOAD_TEST_METRICS, Caveat, Distribution, InputError, Measure, Run, Scalar

from ..documents import amounts, shaped
from ..source import Source
from ..wrk.histograms import TIMEOUTS, Histograms, from_pairs, tally
from ..wrk.padding import TOLERANCE, Load, recover
from .labels import ruby_labels
from .records import check_version, is_record

_OWN_SETTING = re.compile(r'"(?:wrk_connections|benchmark_seconds|benchmark_iters)"\s*:')

_DOUBTFUL = Caveat(
    "estimated",
    "RSB does not store wrk's request count or exact run time, and what was recovered from the "
    f"padded histogram may be more than {TOLERANCE:.1%} off. For throughput, use wrk's own text "
    "output or longer runs.",
)
_NO_CONNECTIONS = Caveat(
    "estimated",
    "Without settings.wrk_connections wrk's padding cannot be undone, so throughput may be too "
    "high. Add the setting, or use wrk's own text output.",
)
_WHOLE_SECONDS = Caveat(
    "coarse",
    "The run's length is known only in whole seconds, so its throughput may be more than "
    f"{TOLERANCE:.1%} off. Measure with more requests.",
)
_NO_LENGTH = Caveat(
    "coarse",
    "All requests started within one second of the clock, so there is no throughput. Measure "
    "with more requests.",
)

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**60)]
_Positive = Annotated[int, msgspec.Meta(ge=1, le=2**30)]


class _Errors(msgspec.Struct):
    connect: _Count = 0
    read: _Count = 0
    write: _Count = 0
    status: _Count = 0
    timeout: _Count = 0


class _Benchmark(msgspec.Struct):
    latencies: list[float]
    errors: _Errors
    req_per_sec: list[float] = []


class _Warmup(msgspec.Struct):
    latencies: list[float] = []


class _WrkRequests(msgspec.Struct):
    benchmark: _Benchmark
    warmup: _Warmup | None = None


class _WrkSettings(msgspec.Struct):
    benchmark_seconds: Annotated[float, msgspec.Meta(ge=1e-3, le=1e9)]
    wrk_connections: _Positive | None = None
    wrk_concurrency: _Positive | None = None
    # Their names in early files.
    connections: _Positive | None = None
    concurrency: _Positive | None = None


class _WrkRecord(msgspec.Struct):
    settings: _WrkSettings
    requests: _WrkRequests


class _AbRequests(msgspec.Struct):
    benchmark: list[float]
    min_starttime: _Count
    max_starttime: _Count


class _AbRecord(msgspec.Struct):
    requests: _AbRequests


class _Context(msgspec.Struct):
    version: Any
    settings: dict[str, Any] = {}
    environment: dict[str, Any] = {}


def recognises(source: Source) -> bool:
    return is_record(source, requests_key="benchmark", own_setting=_OWN_SETTING)


def read(source: Source) -> Iterator[Run]:
    check_version(source, "RSB", ("wrk:2", 1))
    context = shaped(source, _Context)
    if context.version == 1:
        run = _from_apache_bench(shaped(source, _AbRecord).requests)
    else:
        run = _from_wrk(shaped(source, _WrkRecord))
    timestamp = context.settings.get("timestamp")
    is_epoch = isinstance(timestamp, int | float) and 1 < timestamp < 1e11
    yield replace(
        run,
        labels=ruby_labels(context.settings, context.environment),
        timestamp=timestamp if is_epoch else run.timestamp,
        default_metrics=LOAD_TEST_METRICS,
    )


def _from_wrk(record: _WrkRecord) -> Run:
    settings, benchmark = record.settings, record.requests.benchmark
    histograms = Histograms(
        from_pairs(benchmark.latencies, "requests.benchmark.latencies"),
        from_pairs(benchmark.req_per_sec, "requests.benchmark.req_per_sec"),
    )
    seconds, timeouts = settings.benchmark_seconds, benchmark.errors.timeout
    warnings = [TIMEOUTS] if timeouts else []
    if connections := settings.wrk_connections or settings.connections:
        load = Load(seconds, connections, settings.wrk_concurrency or settings.concurrency or 1)
        requests, elapsed, trusted = recover(histograms.latencies, histograms.rates, timeouts, load)
        warnings += [] if trusted else [_DOUBTFUL]
    else:
        requests = timeouts + (histograms.latencies.count if histograms.latencies else 0)
        elapsed = seconds
        warnings.append(_NO_CONNECTIONS)
    measures = {"throughput": Scalar(requests / elapsed, unit="req/s")} | histograms.measures(
        seconds
    )
    warmup = record.requests.warmup
    if warmup and (warm := from_pairs(warmup.latencies, "requests.warmup.latencies")):
        measures["warmup_latency"] = warm.stated_in("us")
    errors, attempts = tally(requests, msgspec.structs.asdict(benchmark.errors))
    return Run(measures, errors=errors, attempts=attempts, warnings=tuple(warnings))


def _from_apache_bench(requests: _AbRequests) -> Run:
    times = amounts(requests.benchmark, "requests.benchmark")
    seconds = requests.max_starttime - requests.min_starttime
    if not times.size:
        raise InputError("requests.benchmark is empty; measure again")
    if seconds < 0:
        raise InputError("requests.max_starttime is before requests.min_starttime")
    measures: dict[str, Measure] = {}
    if seconds:
        measures["throughput"] = Scalar(times.size / seconds, unit="req/s")
    measures["latency"] = Distribution.from_samples(times, resolution=1).stated_in("ms")
    coarse = (_WHOLE_SECONDS if seconds else _NO_LENGTH,) if seconds * TOLERANCE < 1 else ()
    return Run(measures, attempts=times.size, timestamp=requests.min_starttime, warnings=coarse)
