"""vegeta's `encode -to json`: one line per request. Latencies are nanoseconds."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from rrbstats.model import Run

from ..source import Source
from .forms import lesser_forms, read_once
from .json_lines import first_record_has, records
from .outcome import Count
from .request_log import RequestLog, epoch_seconds
from .vegeta import status_failure


class _Result(msgspec.Struct):
    timestamp: str
    code: Count
    latency: Count


def recognises(source: Source) -> bool:
    return first_record_has(source, "code", "timestamp", "latency", "bytes_out")


@read_once
def read(source: Source) -> list[Run]:
    results = records(source, _Result)
    return [attack((1e9 * epoch_seconds(r.timestamp, n), r.code, r.latency) for n, r in results)]


def companions(source: Source) -> list[Path]:
    return lesser_forms(source, "vegeta-jsonl", read)


def attack(results: Iterable[tuple[float, int, int]]) -> Run:
    """Make a run of each request's start, status and latency, with times in ns."""
    log = RequestLog("ns")
    for start, status, latency in results:
        log.add(latency, status_failure(status))
        log.cover(start, start + latency)
    # As in vegeta's own report, only successes count in the throughput.
    return log.run(log.rate(log.count - log.errors.total()), *log.pause_warnings)
