"""oha's JSON report. Times are seconds."""

from collections import Counter

import msgspec

from rrbstats.model import Run
from rrbstats.model.metrics import parse_statistic

from ..documents import shaped
from ..source import Source
from .outcome import (
    RATE_MISMATCH,
    Amount,
    Count,
    Status,
    bad_statuses,
    failure_kind,
    load_test_run,
    printed_times,
)

# The requests in flight when a timed test ends.
_DEADLINE = "aborted due to deadline"


class _Summary(msgspec.Struct, rename="camel"):
    total: Amount
    requests_per_sec: Amount
    average: Amount | None
    fastest: Amount | None
    slowest: Amount | None


class _Report(msgspec.Struct, rename="camel"):
    summary: _Summary
    latency_percentiles: dict[str, Amount | None]
    status_code_distribution: dict[Status, Count]
    error_distribution: dict[str, Count]


def recognises(source: Source) -> bool:
    head = source.head
    return head.lstrip().startswith("{") and '"successRate"' in head and '"requestsPerSec"' in head


def read(source: Source) -> list[Run]:
    report = shaped(source, _Report)
    summary = report.summary
    responses = sum(report.status_code_distribution.values())
    errors: Counter[str] = Counter()
    for message, count in report.error_distribution.items():
        if message != _DEADLINE or not responses:
            errors[failure_kind(message)] += count
    attempts = responses + errors.total()
    errors["status"] = bad_statuses(
        {int(status): count for status, count in report.status_code_distribution.items()}
    )
    figures = {"mean": summary.average, "p0": summary.fastest, "p100": summary.slowest}
    for name, value in report.latency_percentiles.items():
        if statistic := parse_statistic(name):
            figures[statistic] = value
    started = responses + sum(report.error_distribution.values())
    agrees = 0.99 * responses <= summary.requests_per_sec * summary.total <= 1.01 * started
    latency = printed_times(figures, "s", count=responses)
    warnings = [] if agrees else [RATE_MISMATCH]
    return [load_test_run(summary.requests_per_sec, latency, errors, attempts, warnings)]
