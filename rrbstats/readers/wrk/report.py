"""The lines of wrk's and wrk2's report, and the figures in each."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rrbstats.model import InputError
from rrbstats.model.metrics import percentile_name

from .histograms import ERROR_KINDS, Histograms, from_pairs

_SECONDS = {"us": 1e-6, "ms": 1e-3, "s": 1.0, "m": 60.0, "h": 3600.0}
_COUNT = r"\d{1,18}(?![\d.]|,\d)"
_TIME = r"\d{1,12}(?:\.\d{1,9})?(?:us|ms|s|m|h)"
_TIME_OR_NAN = rf"(?:{_TIME}|-?nan(?:us)?)"


class Time(NamedTuple):
    """A printed time in seconds, and the step of its last digit."""

    seconds: float
    step: float
    text: str

    @classmethod
    def parse(cls, text: str) -> "Time":
        number = text.rstrip("umsh")
        factor = _SECONDS[text[len(number) :]]
        return cls(float(number) * factor, factor / 10 ** len(number.partition(".")[2]), text)


@dataclass
class Report:
    """One invocation's output. Times are in seconds."""

    line: int
    command: str = ""
    url: str = ""
    nominal: Time | None = None
    threads: int | None = None
    connections: int | None = None
    is_wrk2: bool = False
    latency: dict[str, float] = field(default_factory=dict)
    # One table of percentiles; wrk2's --u_latency adds a second.
    tables: list[dict[str, float]] = field(default_factory=list)
    recorded: int | None = None
    requests: int = 0
    elapsed: Time | None = None
    errors: dict[str, int] = field(default_factory=dict)
    # None if wrk could not connect, and so never started.
    rate: float | None = None
    dump: Histograms | None = None


def _title(report: Report, found: re.Match[str]) -> None:
    report.nominal, report.url = Time.parse(found[1]), found[2]


def _load(report: Report, found: re.Match[str]) -> None:
    report.threads, report.connections = int(found[1]), int(found[2])


def _wrk2(report: Report, _: re.Match[str]) -> None:
    report.is_wrk2 = True


def _latency(report: Report, found: re.Match[str]) -> None:
    printed = zip(("mean", "stddev", "p100"), found.groups(), strict=True)
    report.latency = {name: Time.parse(text).seconds for name, text in printed if "nan" not in text}


def _table(report: Report, found: re.Match[str]) -> None:
    report.is_wrk2 |= bool(found[1])
    report.tables.append({})


def _percentile(report: Report, found: re.Match[str]) -> None:
    if report.tables and float(found[1]) <= 100:
        report.tables[-1][percentile_name(float(found[1]))] = Time.parse(found[2]).seconds


def _recorded(report: Report, found: re.Match[str]) -> None:
    report.recorded = report.recorded or int(found[1])


def _totals(report: Report, found: re.Match[str]) -> None:
    report.requests, report.elapsed = int(found[1]), Time.parse(found[2])


def _errors(report: Report, found: re.Match[str]) -> None:
    report.errors |= {kind: int(count) for kind, count in found.groupdict().items()}


def _rate(report: Report, found: re.Match[str]) -> None:
    report.rate = float(found[1])


def _latencies(report: Report, found: re.Match[str]) -> None:
    report.dump = Histograms(from_pairs(_numbers(found[1]), "Latencies"), None)


def _rates(report: Report, found: re.Match[str]) -> None:
    if report.dump is None:
        raise InputError("the dump has no Latencies line")
    rates = from_pairs(_numbers(found[1]), "Per-Thread ReqsPerSec")
    report.dump = Histograms(report.dump.latencies, rates)


def _dumped_errors(report: Report, found: re.Match[str]) -> None:
    if report.dump is None:
        raise InputError("the dump has no Latencies line")
    if any(int(found[kind]) != report.errors.get(kind, 0) for kind in ERROR_KINDS):
        raise InputError("the dump's error counts differ from the report's")


def _numbers(text: str) -> list[float]:
    try:
        return [float(item) for item in text.replace(",", " ").split()]
    except ValueError as error:
        raise InputError("the list holds something other than numbers") from error


class Line(NamedTuple):
    """A kind of line. One that has its `clue` but not its `form` is damaged."""

    stage: int
    clue: str
    form: re.Pattern[str]
    take: Callable[[Report, re.Match[str]], None] | None = None
    repeats: bool = False


def _form(pattern: str) -> re.Pattern[str]:
    # Searched for, not anchored, so that an unforeseen log prefix does no harm.
    return re.compile(r"(?<![\w.,-])" + pattern.replace(" ", r"\s+"), re.ASCII)


def _counts(kinds: Iterable[str], between: str) -> str:
    return r",\s*".join(f"{kind}{between}(?P<{kind}>{_COUNT})" for kind in kinds)


# The parts of a report, in the order in which they are printed.
TITLE, LOAD, HEADING, LATENCY, TABLES, TOTALS, SOCKET, STATUS, RATE = range(9)
DUMP, DUMPED_LATENCIES, DUMPED_RATES, DUMPED_ERRORS = range(9, 13)

_SOCKET_KINDS = ("connect", "read", "write", "timeout")
LINES = (
    Line(TITLE, "", _form(rf"Running ({_TIME}) test @ <?([^\s>`]+)"), _title),
    Line(LOAD, "", _form(rf"({_COUNT}) threads and ({_COUNT}) connections"), _load),
    Line(LOAD, "", _form("Thread calibration:"), _wrk2, repeats=True),
    Line(HEADING, "", _form("Thread Stats Avg")),
    Line(LATENCY, "Latency ", _form("Latency" + rf" ({_TIME_OR_NAN})" * 3 + r"\b"), _latency),
    Line(LATENCY, "", _form("Req/Sec -?nan "), _wrk2, repeats=True),
    Line(TABLES, "", _form(r"Latency Distribution( \(HdrHistogram)?"), _table, repeats=True),
    Line(TABLES, "", _form(rf"(\d+(?:\.\d+)?)% ({_TIME})\W*$"), _percentile, repeats=True),
    Line(TABLES, "", _form(rf"Total count = ({_COUNT})"), _recorded, repeats=True),
    Line(TOTALS, "", _form(rf"({_COUNT}) requests in ({_TIME}), \S+ read"), _totals),
    Line(SOCKET, "Socket errors", _form("errors: " + _counts(_SOCKET_KINDS, " ")), _errors),
    Line(STATUS, "Non-2xx", _form(rf"or 3xx responses: (?P<status>{_COUNT})"), _errors),
    Line(RATE, "Requests/sec:", _form(r"Requests/sec:[\s*]*(\d{1,15}\.\d\d)(?![\w.])"), _rate),
    Line(DUMP, "", _form("-- Final Report")),
    Line(DUMPED_LATENCIES, "", _form(r"Latencies: \[([^\]]*)\]"), _latencies),
    Line(DUMPED_RATES, "", _form(r"Per-Thread ReqsPerSec: \[([^\]]*)\]"), _rates),
    Line(DUMPED_ERRORS, "", _form("Errors: " + _counts(ERROR_KINDS, ":")), _dumped_errors),
)
