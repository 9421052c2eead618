"""Rails Ruby Bench's JSON: unversioned, 2 and 3. A run is one file."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from rrbstats.model import (
    LOAD_TEST_METRICS,
    Distribution,
    Floats,
    InputError,
    Measure,
    Run,
    Scalar,
    Series,
)

from ..documents import amounts, as_floats, shaped
from ..source import Source
from .labels import ruby_labels
from .records import check_version, is_record

_OWN_SETTING = re.compile(r'"(?:worker_iterations|startup_iters)"\s*:')


class _Threads(msgspec.Struct):
    times: list[list[float]]


class _Startup(msgspec.Struct):
    times: list[float]


class _Rss(msgspec.Struct):
    # Ruby writes a BigDecimal as text.
    loaded_rss: float | str | None = None
    final_rss: float | str | None = None


class _Memory(msgspec.Struct):
    master_puma_process: _Rss | None = None


class _Record(msgspec.Struct):
    requests: _Threads
    version: Any = None
    settings: dict[str, Any] = {}
    environment: dict[str, Any] = {}
    startup: _Startup | None = None
    warmup: _Threads | None = None
    memory: _Memory | None = None


def recognises(source: Source) -> bool:
    return is_record(source, requests_key="times", own_setting=_OWN_SETTING)


def read(source: Source) -> Iterator[Run]:
    check_version(source, "RRB", (None, 2, 3))
    record = shaped(source, _Record)
    cumulative = record.version is None
    measures: dict[str, Measure] = {}
    threads = _durations(record.requests, "requests.times", cumulative=cumulative)
    if count := sum(map(len, threads)):
        latency, run_times = _merged(threads)
        if run_times.max() < 1e-9:
            raise InputError(f"requests.times add up to {run_times.max():g} s")
        measures["throughput"] = Scalar(count / float(run_times.max()), unit="req/s")
        measures["latency"] = latency
        measures["run_time"] = Distribution.from_samples(run_times, unit="s")
    warmup = _durations(record.warmup, "warmup.times", cumulative=cumulative)
    if any(map(len, warmup)):
        measures["warmup_latency"], _ = _merged(warmup)
    if record.startup and record.startup.times:
        measures["startup"] = Series(amounts(record.startup.times, "startup.times"), unit="s")
    if not count and "startup" not in measures:
        raise InputError("has neither requests.times nor startup.times; measure again")
    if record.memory and (memory := _memory(record.memory.master_puma_process)):
        measures["memory"] = memory
    yield Run(
        measures,
        ruby_labels(record.settings, record.environment),
        attempts=count or None,
        default_metrics=LOAD_TEST_METRICS if count else ("startup",),
    )


def _durations(block: _Threads | None, place: str, *, cumulative: bool) -> list[Floats]:
    """Give each thread's request durations."""
    lists = block.times if block else []
    threads = [as_floats(each) for each in lists]
    flat = np.concatenate([np.zeros(1), *threads])
    if not 0 <= flat.min() <= flat.max() < np.inf:
        for index, thread in enumerate(threads):
            amounts(thread, f"{place}[{index}]")
    if not cumulative:
        return threads
    threads = [np.diff(thread, prepend=0.0) for thread in threads]
    for index, thread in enumerate(threads):
        if (falls := np.flatnonzero(thread < 0)).size:
            raise InputError(
                f"{place}[{index}][{falls[0]}] is below the time before it, but a file with no "
                'version holds cumulative times; if these are durations, add "version": 2'
            )
    return threads


def _merged(threads: list[Floats]) -> tuple[Series, Floats]:
    """Give all requests in the order in which they completed, and each thread's total."""
    with np.errstate(all="ignore"):
        ends = [thread.cumsum() for thread in threads]
        totals = np.array([each[-1] if len(each) else 0.0 for each in ends])
        # Ticks of 1/65,535 of the run sort in linear time. Within a tick, threads keep their order.
        ticks = (np.concatenate(ends) * (65535 / totals.max())).astype(np.uint16)
    order = ticks.argsort(kind="stable")
    # The completion times are not kept: they would double the memory that a study takes.
    return Series(np.concatenate(threads)[order], unit="s"), totals


def _memory(rss: _Rss | None) -> Series | None:
    # Without the final figure, the one after loading would pass for it.
    if rss is None or rss.final_rss is None:
        return None
    place = "memory.master_puma_process"
    try:
        sizes = [float(each) for each in (rss.loaded_rss, rss.final_rss) if each is not None]
    except ValueError as error:
        raise InputError(f"{place} holds something other than numbers") from error
    # A process that could not be measured reads as 0.
    return Series(amounts(sizes, place), unit="B") if all(sizes) else None
