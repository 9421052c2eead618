"""wrk's report, with or without `--latency` and the histogram dump. A run is one invocation."""

import re
from collections.abc import Iterator, Sequence

from rrbstats.model import LOAD_TEST_METRICS, Measure, Printed, Run, Scalar

from ..pasted import clean_line, clean_lines
from ..source import Source
from .histograms import TIMEOUTS, tally
from .plausibility import implausible
from .report import Report
from .scanning import CANNOT_CONNECT, reports_in

_SIGNS = re.compile(
    r"Running\s\d+[smh]\stest\s@|Thread\sStats\s+Avg\s|\srequests\sin\s[\d.]+[umsh]+,\s+\S+B\sread"
)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_PORT = re.compile(r"(\w+://(?:\[[^\]]*\]|[^/:?#]*)):(\d+)(?![^/?#])")
_CREDENTIALS = re.compile(r"(?<=://)[^/@]*@")
_TARGET_RATE = re.compile(r"(?:^|\s)(?:-R\s*|--rate[\s=]+)(\d{1,12})([kKM]?)\b")
_SCRIPT = re.compile(r"(?:^|\s)(?:-s\s*|--script[\s=]+)['\"]?([^\s'\"`]+)")
_MULTIPLES = {"": 1, "k": 1000, "K": 1000, "M": 10**6}
_SHORT_FILE = 1000


def recognises(source: Source) -> bool:
    head = source.head
    if _JSON.match(head):
        return False
    if _SIGNS.search(head):
        return True
    if len(head) < _SHORT_FILE:
        return any(CANNOT_CONNECT.match(clean_line(line)) for line in head.splitlines())
    return source.mentions("Req/Sec") and any(map(_SIGNS.search, source.lines()))


def read(source: Source) -> Iterator[Run]:
    reports = reports_in(clean_lines(source))
    several = len(reports) > 1
    for index, (report, labels) in enumerate(zip(reports, _labels(reports), strict=True)):
        started = report.rate is not None
        errors, attempts = tally(report.requests, report.errors)
        yield Run(
            _measures(report) if started else {},
            labels,
            errors=errors,
            attempts=attempts,
            place=f"line {report.line}" if several else "",
            sequence=index if several else None,
            format="wrk2" if report.is_wrk2 else "wrk",
            default_metrics=_default_metrics(report),
            warnings=(*implausible(report), *([TIMEOUTS] if errors["timeout"] else [])),
        )


def _default_metrics(report: Report) -> tuple[str, ...]:
    if not report.is_wrk2:
        return LOAD_TEST_METRICS
    # wrk2 holds the rate fixed, so its throughput only shows overload.
    return (*(LOAD_TEST_METRICS[1:] if report.tables else ["latency.mean"]), "throughput")


def _measures(report: Report) -> dict[str, Measure]:
    measures: dict[str, Measure] = {"throughput": Scalar(report.rate or 0.0, unit="req/s")}
    tables = dict(zip(("latency", "latency_uncorrected"), report.tables, strict=False))
    tables["latency"] = tables.get("latency", {}) | report.latency
    for name, printed in tables.items():
        # 0.00us means that there was nothing to measure.
        if figures := {key: value for key, value in printed.items() if value}:
            if printed.get("stddev") == 0:
                figures["stddev"] = 0.0
            measures[name] = Printed(figures, _latency_count(report), unit="s")
    if report.dump:
        measures |= report.dump.measures(_nominal_seconds(report))
    return measures


def _latency_count(report: Report) -> int | None:
    if report.is_wrk2:
        return report.recorded
    return max(0, report.requests - report.errors.get("timeout", 0)) or None


def _nominal_seconds(report: Report) -> float | None:
    if report.nominal and report.nominal.step == 1:
        return report.nominal.seconds
    # The title rounds longer runs to whole minutes.
    return round(report.requests / report.rate) if report.rate else None


def _labels(reports: Sequence[Report]) -> list[dict[str, str]]:
    """Label each report by its target and settings.

    A port is usually an accident, so it is kept out of `url`. A script is known only if the
    command was saved too. Both are settings, though, where one file holds reports that differ in
    them: two servers side by side must not be pooled.
    """
    targets = [_split_port(report.url) for report in reports]
    scripts = [found[1] if (found := _SCRIPT.search(each.command)) else "" for each in reports]
    several_ports = len({port for url, port in targets if url}) > 1
    several_scripts = len(set(scripts)) > 1
    labelled = []
    for report, (url, port), script in zip(reports, targets, scripts, strict=True):
        rate = _TARGET_RATE.search(report.command)
        labels = {
            "url": _CREDENTIALS.sub("", report.url) if several_ports else url,
            "port": port,
            "duration": report.nominal and report.nominal.text,
            "load_threads": report.threads,
            "connections": report.connections,
            "target_rate": rate and int(rate[1]) * _MULTIPLES[rate[2]],
            "script": several_scripts and script,
        }
        labelled.append({name: str(value) for name, value in labels.items() if value})
    return labelled


def _split_port(url: str) -> tuple[str, str]:
    url = _CREDENTIALS.sub("", url)
    found = _PORT.match(url)
    return (found[1] + url[found.end() :], found[2]) if found else (url, "")
