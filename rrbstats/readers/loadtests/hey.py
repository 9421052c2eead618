"""hey's text report, alone or several in a log. Times are seconds with four decimals."""

import re
from collections import Counter
from dataclasses import dataclass, field

from rrbstats.model import Caveat, InputError, Run

from ..pasted import clean_lines
from ..source import Source
from .outcome import (
    NUMBER,
    RATE_MISMATCH,
    bad_statuses,
    failure_kind,
    in_sequence,
    load_test_run,
    printed_times,
)

RESOLUTION = 1e-4
_KEPT_RESPONSES = 1_000_000
_SUMMARY = re.compile(
    rf"(Total|Slowest|Fastest|Average): ({NUMBER}) secs|(Requests/sec): ({NUMBER})"
)
_PERCENTILE = re.compile(rf"([1-9]\d)%+ in ({NUMBER}) secs")
_STATUS = re.compile(r"\[(\d{3})\] (\d{1,15}) responses")
_ERROR = re.compile(r"\[(\d{1,15})\] (.+)")
_SECTIONS = ("Latency distribution:", "Status code distribution:", "Error distribution:")

_CAPPED = Caveat(
    "estimated",
    "hey keeps only the first 1,000,000 responses, so the latencies and statuses are theirs "
    "alone. Make fewer requests in each run.",
)


@dataclass
class _Report:
    summary: dict[str, float] = field(default_factory=dict)
    percentiles: dict[str, float] = field(default_factory=dict)
    statuses: Counter[int] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    sections: list[str] = field(default_factory=list)

    def take(self, text: str) -> None:
        section = self.sections[-1] if self.sections else None
        if text in _SECTIONS:
            self.sections.append(text)
        elif section is None and (found := _SUMMARY.fullmatch(text)):
            self.summary[found[1] or found[3]] = float(found[2] or found[4])
        elif section == _SECTIONS[0] and (found := _PERCENTILE.fullmatch(text)):
            self.percentiles[f"p{found[1]}"] = float(found[2])
        elif section == _SECTIONS[1] and (found := _STATUS.match(text)):
            self.statuses[int(found[1])] += int(found[2])
        elif section == _SECTIONS[2] and (found := _ERROR.fullmatch(text)):
            self.errors[failure_kind(found[2])] += int(found[1])
        elif section == _SECTIONS[2] and self.errors:
            # What follows the list of errors is the rest of the log.
            self.sections.append("")


def recognises(source: Source) -> bool:
    # oha's text is laid out like hey's, and starts with a success rate.
    return all(map(source.mentions, ("Slowest:", "Summary:", "secs"))) and not source.mentions(
        "Success rate:"
    )


def read(source: Source) -> list[Run]:
    reports: dict[int, _Report] = {}
    report = None
    previous = ""
    for number, line in clean_lines(source):
        text = " ".join(line.split())
        if previous.endswith("Summary:") and re.match(r"Total: \S+ secs", text):
            report = reports[number - 1] = _Report()
        if report:
            report.take(text)
        previous = text or previous
    return in_sequence({line: _run(each, line) for line, each in reports.items()})


def _run(report: _Report, line: int) -> Run:
    summary, responses = report.summary, report.statuses.total()
    attempts = responses + report.errors.total()
    rate = summary.get("Requests/sec")
    if rate is None or "Total" not in summary or not attempts:
        raise InputError(
            f"line {line}: the report is cut short, so failures may be hidden; "
            "keep all of it, down to the status codes and errors"
        )
    implied = rate * summary["Total"]
    rounding = RESOLUTION * (rate + summary["Total"]) + 0.5
    figures = {"p0": summary.get("Fastest"), **report.percentiles, "p100": summary.get("Slowest")}
    warnings = []
    if implied - attempts <= rounding:
        figures["mean"] = summary.get("Average")
        # Early versions left failures out of the rate.
        warnings += [RATE_MISMATCH] * (responses - implied > rounding)
    elif responses == _KEPT_RESPONSES:
        # The average is then the sum of all latencies over the number kept, so it is left out.
        attempts = round(implied)
        warnings.append(_CAPPED)
    else:
        raise InputError(
            f"line {line}: the report accounts for {attempts:,} of about {implied:,.0f} requests, "
            "so it is damaged or cut short"
        )
    latency = printed_times(figures, "s", count=responses, resolution=RESOLUTION)
    errors = {**report.errors, "status": bad_statuses(report.statuses)}
    return load_test_run(rate, latency, errors, attempts, warnings)
