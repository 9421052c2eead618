"""What k6's JSON and CSV logs share: a point for every metric of every request."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rrbstats.model import Caveat, InputError, Run

from .k6 import NO_REQUESTS
from .request_log import RequestLog

DURATION = "http_req_duration"
FAILED = "http_req_failed"

_SHORTEST_IN_WHOLE_SECONDS = 10
_WHOLE_SECONDS = Caveat(
    "estimated",
    "The log's times are whole seconds, so the throughput's time span may be a second off. "
    "Use k6's JSON output, or set K6_CSV_TIME_FORMAT=unix_micro.",
)


class Point(NamedTuple):
    metric: str
    end: float
    value: float
    group: str
    status: str


def tally(points: Iterable[Point]) -> list[Run]:
    """Give the test's run, and then that of setup() and teardown() if they made requests."""
    test, around = RequestLog("ms"), RequestLog("ms")
    verdicts: Counter[str] | None = None
    whole_seconds = True
    for metric, end, value, group, status in points:
        log = around if group.split("::", 2)[1:2] in (["setup"], ["teardown"]) else test
        if metric == DURATION:
            log.add(value, _kind(status) if status == "0" or status >= "400" else None)
            log.cover(1000 * end - value, 1000 * end)
            whole_seconds = whole_seconds and end.is_integer()
        elif log is test:
            verdicts = Counter() if verdicts is None else verdicts
            verdicts[_kind(status)] += value > 0
    if not test.count and not around.count:
        raise InputError(NO_REQUESTS)
    # A script can say which statuses it expects, so k6's verdict goes first where there is one.
    if verdicts is not None:
        test.errors = verdicts
    if not whole_seconds:
        run = test.run(test.rate())
    elif test.seconds >= _SHORTEST_IN_WHOLE_SECONDS:
        run = test.run(test.rate(), _WHOLE_SECONDS)
    else:
        run = test.run(None)
    return [run, around.run(None)] if around.count else [run]


def _kind(status: str) -> str:
    return "failed" if status in ("", "0") else "status"
