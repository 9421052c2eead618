"""k6's end-of-test summary, from `--summary-export` or `handleSummary`. Times are ms."""

import re
from typing import Any

import msgspec

from rrbstats.model import InputError, Run
from rrbstats.model.metrics import parse_statistic

from ..documents import shaped
from ..source import Source
from .outcome import LARGEST, load_test_run, printed_times

NO_REQUESTS = "has no http_req_duration, so the test made no HTTP request; only those are read"
_SIGN = re.compile(r'"(root_group|http_req_duration)"\s*:\s*\{')


class _Summary(msgspec.Struct):
    metrics: dict[str, dict[str, Any]]

    def figures(self, metric: str) -> dict[str, float]:
        held = self.metrics.get(metric, {})
        # handleSummary puts them one level down.
        values = held["values"] if isinstance(held.get("values"), dict) else held
        figures = {name: value for name, value in values.items() if name != "thresholds"}
        for name, value in figures.items():
            if not isinstance(value, int | float) or not 0 <= value <= LARGEST:
                raise InputError(f"{name} of {metric} is not a number of zero or more")
        return figures


def recognises(source: Source) -> bool:
    head = source.head
    return head.lstrip().startswith("{") and '"metrics"' in head and bool(_SIGN.search(head))


def read(source: Source) -> list[Run]:
    summary = shaped(source, _Summary)
    durations, requests = summary.figures("http_req_duration"), summary.figures("http_reqs")
    if not durations or "count" not in requests:
        raise InputError(NO_REQUESTS)
    attempts = int(requests["count"])
    figures = {
        statistic: value
        for name, value in durations.items()
        if (statistic := parse_statistic("p50" if name == "med" else re.sub("[()]", "", name)))
    }
    # A request "passes" http_req_failed by failing.
    failed = int(summary.figures("http_req_failed").get("passes", 0))
    # A refused connection takes 0 ms. Versions before 0.31 have no other sign of it.
    silent = failed >= attempts and not summary.figures("data_received").get("count")
    answered = any(figures.values()) and not silent
    errors = {"failed": failed if answered else attempts}
    latency = printed_times(figures, "ms", count=attempts)
    return [load_test_run(requests.get("rate"), latency, errors, attempts, answered=answered)]
