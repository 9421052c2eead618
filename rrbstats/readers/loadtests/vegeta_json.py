"""vegeta's `report -type=json`. Durations are nanoseconds."""

from dataclasses import replace
from pathlib import Path

import msgspec

from rrbstats.model import Run
from rrbstats.model.metrics import parse_statistic

from ..documents import shaped
from ..source import Source
from .forms import lesser_forms
from .outcome import Amount, Count, Status, load_test_run, printed_times
from .request_log import epoch_seconds
from .vegeta import errors_among


class _Report(msgspec.Struct):
    latencies: dict[str, Amount]
    requests: Count
    status_codes: dict[Status, Count]
    earliest: str
    throughput: Amount | None = None


def recognises(source: Source) -> bool:
    head = source.head
    return head.lstrip().startswith("{") and '"latencies"' in head and '"99th"' in head


def read(source: Source) -> list[Run]:
    report = shaped(source, _Report)
    statuses = {int(status): count for status, count in report.status_codes.items()}
    errors = errors_among(statuses, report.requests)
    figures = {
        statistic: value
        for name, value in report.latencies.items()
        if (statistic := parse_statistic(f"p{name[:-2]}" if name.endswith("th") else name))
    }
    latency = printed_times(figures, "ns", count=report.requests)
    run = load_test_run(report.throughput, latency, errors, report.requests)
    return [replace(run, timestamp=epoch_seconds(report.earliest) if report.requests else None)]


def companions(source: Source) -> list[Path]:
    return lesser_forms(source, "vegeta-json", read)
