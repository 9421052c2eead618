"""vegeta's text report, alone or several in a log."""

import re
from collections.abc import Mapping

from rrbstats.model import InputError, Run
from rrbstats.model.metrics import parse_statistic
from rrbstats.model.units import parse_unit

from ..pasted import clean_lines
from ..source import Source
from .outcome import NUMBER, in_sequence, load_test_run, printed_times

# Each row names its own columns, which differ between versions.
_ROW = re.compile(r"(Requests|Latencies|Status Codes) \[([^\]]+)\] ?(.*)")
_DURATION_PART = re.compile(rf"({NUMBER})(ns|[uµμ]s|ms|s|m|h)")

Rows = dict[str, dict[str, str]]


def recognises(source: Source) -> bool:
    return source.mentions("[total, rate")


def read(source: Source) -> list[Run]:
    reports: dict[int, Rows] = {}
    rows: Rows = {}
    for number, line in clean_lines(source):
        if row := _ROW.search(" ".join(line.split())):
            if row[1] == "Requests":
                rows = reports[number] = {}
            rows[row[1]] = dict(zip(row[2].split(", "), row[3].split(", "), strict=False))
    return in_sequence({line: _run(each, line) for line, each in reports.items()})


def status_failure(status: int) -> str | None:
    """Name the kind of failure. To vegeta 200-399 is success, and 0 is no response."""
    return None if 200 <= status < 400 else "status" if status else "failed"


def errors_among(statuses: Mapping[int, int], requests: int, place: str = "") -> dict[str, int]:
    """Count the failures, having checked that every request is accounted for."""
    if sum(statuses.values()) != requests:
        raise InputError(
            f"{place}the status codes do not add up to {requests:,} requests, "
            "so the report is damaged or cut short"
        )
    return {
        kind: sum(count for status, count in statuses.items() if status_failure(status) == kind)
        for kind in ("status", "failed")
    }


def _run(rows: Rows, line: int) -> Run:
    totals = rows["Requests"]
    if len(rows) < 3 or "total" not in totals or not all(map(_is_number, totals.values())):
        raise InputError(f"line {line}: the report is damaged or cut short")
    requests = int(float(totals["total"]))
    codes = re.findall(r"\b(\d{1,5}):(\d{1,15})\b", rows["Status Codes"].get("code:count", ""))
    errors = errors_among({int(code): int(n) for code, n in codes}, requests, f"line {line}: ")
    figures = {
        statistic: _seconds(duration, line)
        for name, duration in rows["Latencies"].items()
        if (statistic := parse_statistic(f"p{name}" if name.isdigit() else name))
    }
    # "rate" is what was sent. Early versions print nothing else.
    throughput = float(totals["throughput"]) if "throughput" in totals else None
    return load_test_run(throughput, printed_times(figures, "s", count=requests), errors, requests)


def _is_number(text: str) -> bool:
    return re.fullmatch(NUMBER, text) is not None


def _seconds(duration: str, line: int) -> float:
    """Read a duration as Go writes it: `850µs`, `1m2.5s`."""
    parts = _DURATION_PART.findall(duration)
    if not parts or "".join(map("".join, parts)) != duration:
        raise InputError(f"line {line}: the report's latency {duration[:40]!r} is not a duration")
    return sum(float(n) * (60 if unit == "m" else parse_unit(unit).factor) for n, unit in parts)
