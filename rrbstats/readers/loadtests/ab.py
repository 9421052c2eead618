"""ApacheBench's report: whole or in part, alone or several in a log."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from rrbstats.model import Caveat, InputError, Printed, Run

from ..pasted import clean_lines
from ..source import Source
from .forms import lesser_forms
from .outcome import NUMBER, RATE_MISMATCH, failed_run, in_sequence, load_test_run, printed_times
from .rows import refuse_cut_end

_COUNT = r"(\d{1,15})"
# How each line starts and what must follow, in the order in which they are printed.
_FIELDS = {
    "Server Software:": r"(.*)",
    "Server Hostname:": r"(.*)",
    "Server Port:": r"(.*)",
    "SSL/TLS Protocol:": r"(.*)",
    "Document Path:": r"(.*)",
    "Concurrency Level:": _COUNT,
    "Time taken for tests:": rf"({NUMBER}) seconds",
    "Complete requests:": _COUNT,
    "Failed requests:": _COUNT,
    "(Connect:": r"(.*)\)",
    "Write errors:": _COUNT,
    "Non-2xx responses:": _COUNT,
    "Keep-Alive requests:": _COUNT,
    "Total transferred:": rf"{_COUNT} bytes",
    "Requests per second:": rf"({NUMBER}) \[#/sec\].*",
    "Time per request:": rf"({NUMBER}) \[ms\] \(mean\).*",
    "Connection Times": r"(.*)",
    "Total:": rf"({NUMBER}(?: {NUMBER}){{2}}(?:(?: {NUMBER}){{2}})?)",
    "Percentage of the requests": r"(.*)",
}
_ORDER = list(_FIELDS)
_START = re.compile("|".join(map(re.escape, _FIELDS)))
_BEGINNING = re.compile(r"Benchmarking \S+ (?:\[through \S+ )?\(be patient\)")
_PERCENTILE = re.compile(r"(\d{2,3})% (\d{1,15})( \(longest request\))?")
_FAILURE_KINDS = {"Connect": "connect", "Receive": "read", "Length": "length"}

_LENGTHS = Caveat(
    "estimated",
    "ApacheBench counts a response as failed if its length differs from the first one's, whether "
    "the connection broke or the page just varies. If it varies, measure with ab -l.",
)


@dataclass
class _Report:
    line: int
    fields: dict[str, str] = field(default_factory=dict)
    percentiles: dict[str, float] = field(default_factory=dict)

    def number(self, name: str) -> float | None:
        return float(self.fields[name]) if name in self.fields else None

    def count(self, name: str) -> int:
        return int(self.fields.get(name, 0))

    def is_past(self, name: str) -> bool:
        return bool(self.fields) and _ORDER.index(name) <= _ORDER.index(list(self.fields)[-1])


def recognises(source: Source) -> bool:
    signs = ("This is ApacheBench", "[#/sec] (mean)", "[#/sec]\xa0(mean)", "Time taken for tests:")
    return any(map(source.mentions, signs))


def read(source: Source) -> list[Run]:
    reports = list(_reports(source))
    # A port is usually an accident, but two in one log are two servers, and must not be pooled.
    several_ports = len({report.fields.get("Server Port:") for report in reports} - {None}) > 1
    return in_sequence(
        {each.line: replace(_run(each), labels=_labels(each, several_ports)) for each in reports}
    )


def companions(source: Source) -> list[Path]:
    return lesser_forms(source, "ab", read)


def _reports(source: Source) -> Iterator[_Report]:
    report = None
    for number, line in clean_lines(source):
        text = " ".join(line.split())
        if _BEGINNING.search(text):
            yield from filter(None, [report])
            report = _Report(number)
        elif name := _field_name(text, report):
            if report is None or report.is_past(name):
                yield from filter(None, [report])
                report = _Report(number)
            value = re.fullmatch(_FIELDS[name], text.removeprefix(name).strip(" `"))
            if not value:
                raise InputError(f"line {number}: {text[:80]!r} is damaged or cut short")
            if name == "Total:":
                refuse_cut_end(source, number)
            report.fields[name] = value[1]
        elif report and "Percentage of the requests" in report.fields:
            row = _PERCENTILE.match(text)
            if row and "p100" not in report.percentiles and (row[1] != "100" or row[3]):
                report.percentiles[f"p{int(row[1])}"] = float(row[2])
    yield from filter(None, [report])


def _field_name(text: str, report: _Report | None) -> str | None:
    start = _START.match(text)
    # The second "Time per request" is the inverse of the throughput, not a latency.
    if not start or "across all" in text:
        return None
    # Other programs in the log may print a total too.
    if start[0] == "Total:" and not (report and list(report.fields)[-1:] == ["Connection Times"]):
        return None
    return start[0]


def _run(report: _Report) -> Run:
    # ab gives up at the first broken connection, and says why on standard error only.
    if not report.fields:
        return failed_run()
    attempts = report.count("Complete requests:") if "Complete requests:" in report.fields else None
    if attempts == 0 or report.fields.get("Total transferred:") == "0":
        return failed_run(attempts)
    throughput = report.number("Requests per second:")
    table_is_cut = (
        "Percentage of the requests" in report.fields and "p100" not in report.percentiles
    )
    if throughput is None or table_is_cut:
        lack = "the end of its percentile table" if table_is_cut else "'Requests per second'"
        raise InputError(f"line {report.line}: the report is cut short: it lacks {lack}")
    errors = _errors(report)
    warnings = [_LENGTHS] if errors.get("length") else []
    seconds = report.number("Time taken for tests:")
    # The time is printed to a millisecond, and the rate to two decimals.
    if attempts and seconds is not None:
        rounding = 0.001 * throughput + 0.01 * seconds
        if abs(throughput * seconds - attempts) > rounding + 0.01 * attempts:
            warnings.append(RATE_MISMATCH)
    latency = _latency(report, attempts)
    return load_test_run(throughput, latency, errors, attempts, warnings, answered=True)


def _latency(report: _Report, count: int | None) -> Printed | None:
    in_whole_ms: dict[str, float] = {}
    if total := [float(cell) for cell in report.fields.get("Total:", "").split()]:
        in_whole_ms = {"p0": total[0], "p100": total[-1]}
        if len(total) == 5:
            in_whole_ms["p50"] = total[3]
    in_whole_ms |= report.percentiles
    figures = {"mean": report.number("Time per request:"), **in_whole_ms}
    return printed_times(figures, "ms", count=count, resolution=1 if in_whole_ms else None)


def _errors(report: _Report) -> dict[str, int]:
    causes = re.findall(rf"(\w+): {_COUNT}", "Connect: " + report.fields.get("(Connect:", ""))
    errors = {_FAILURE_KINDS[name]: int(count) for name, count in causes if name in _FAILURE_KINDS}
    errors["failed"] = max(0, report.count("Failed requests:") - sum(errors.values()))
    errors["status"] = report.count("Non-2xx responses:")
    # An error page has another length too, and must not count twice.
    overlapping = "length" if causes else "failed"
    errors[overlapping] = max(0, errors.get(overlapping, 0) - errors["status"])
    return errors


def _labels(report: _Report, port_in_url: bool) -> dict[str, str]:
    fields = report.fields
    url = fields.get("Document Path:", "")
    port = fields.get("Server Port:")
    if host := fields.get("Server Hostname:"):
        scheme = "https" if "SSL/TLS Protocol:" in fields else "http"
        address = f"{host}:{port}" if port and port_in_url else host
        url = f"{scheme}://{address}{url}"
    labels = {
        "url": url,
        "port": port,
        "server": fields.get("Server Software:"),
        "connections": fields.get("Concurrency Level:"),
    }
    if "Total transferred:" in fields:
        labels["keep_alive"] = "true" if "Keep-Alive requests:" in fields else "false"
    return {name: value for name, value in labels.items() if value}
