"""Finding wrk's reports among the other lines of a log or a note."""

import re
from collections.abc import Iterable

from rrbstats.model import InputError

from .report import DUMP, DUMPED_ERRORS, LINES, RATE, TABLES, TITLE, TOTALS, Line, Report

CANNOT_CONNECT = re.compile(r"\s*unable to connect to \S+:\w+ \w")

# Spares the other lines of a long log from being tried against every form.
_MAY_MATTER = re.compile(r"Running|Thread|Latenc|Req|Total|Socket|Non-|Final|Summ|conn|req|wrk|%")
_COMMAND = re.compile(r"(?:^|[\s/`])wrk2?\s+(?=-|['\"]?https?://)")
# RSB's script ends without a newline, so whatever is saved next shares its last line.
_END_OF_DUMP = re.compile(r"(Summary Errors: \S+timeout:\d+)")
_REMEDY = "save wrk's whole output, or remove this report"
_OUTSIDE = -1


class _Scanner:
    """Follows a report through its stages. A line from an earlier stage starts the next one."""

    def __init__(self) -> None:
        self.reports: list[Report] = []
        self.quoted_rates: dict[float, int] = {}
        self._stage = _OUTSIDE
        self._command = ""
        # One line like wrk's, with no title above it, may be the note's own words.
        self._tentative = False

    @property
    def _inside(self) -> bool:
        return self._stage not in (_OUTSIDE, RATE, DUMPED_ERRORS)

    def feed(self, number: int, text: str) -> None:
        if command := _COMMAND.search(text):
            self._command = text[command.end() :]
        if CANNOT_CONNECT.match(text) and not self._inside:
            self.reports.append(Report(number, self._command))
            self._stage = _OUTSIDE
            return
        for line in LINES:
            if found := line.form.search(text):
                self._meet(number, line, found)
                return
        if self._inside and any(self._is_garbled(text, line) for line in LINES):
            raise InputError(f"line {number}: {text.strip()[:60]!r} is cut short or garbled")

    def _is_garbled(self, text: str, line: Line) -> bool:
        # Only where the line is due: a server's log may be mixed in, and use the same words.
        is_due = self._stage == line.stage - 1 or TOTALS <= self._stage < line.stage
        return bool(line.clue) and is_due and line.clue in text

    def _meet(self, number: int, line: Line, found: re.Match[str]) -> None:
        is_row = line.stage == TABLES and not found[0].startswith("Latency")
        if (is_row and self._stage != TABLES) or (line.repeats and not self._inside):
            return
        if line.stage == RATE and not self._inside:
            self.quoted_rates[float(found[1])] = number
            return
        follows = line.stage > self._stage or (line.repeats and line.stage == self._stage)
        if follows and self._stage != _OUTSIDE:
            self._tentative = False
        else:
            self.close(f"line {number}")
            self.reports.append(Report(number, self._command))
            self._tentative = line.stage != TITLE
        try:
            self._take(self.reports[-1], line, found)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error

    def _take(self, report: Report, line: Line, found: re.Match[str]) -> None:
        if line.stage >= RATE and report.elapsed is None:
            raise InputError(f"the report has no 'N requests in' line above this; {_REMEDY}")
        if line.stage > RATE and report.rate is None:
            raise InputError(f"the report has no Requests/sec above this; {_REMEDY}")
        self._stage = line.stage
        if line.take:
            line.take(report, found)

    def close(self, place: str) -> None:
        if self._tentative:
            self.reports.pop()
        elif self._inside:
            fault = "dump ends" if self._stage >= DUMP else "report has no Requests/sec"
            raise InputError(
                f"line {self.reports[-1].line}: this run is cut short: its {fault} before "
                f"{place}; {_REMEDY}"
            )
        self._stage, self._tentative = _OUTSIDE, False


def reports_in(lines: Iterable[tuple[int, str]]) -> list[Report]:
    """Give every report, or refuse them all if one is cut short or garbled."""
    scanner = _Scanner()
    for number, text in lines:
        if _MAY_MATTER.search(text):
            for part in _END_OF_DUMP.split(text, maxsplit=1):
                scanner.feed(number, part)
    scanner.close("the end of the file")
    # A script may repeat a report's rate. Any other is a run that would be lost.
    known = {report.rate for report in scanner.reports}
    for rate, number in scanner.quoted_rates.items():
        if rate not in known:
            raise InputError(f"line {number}: this Requests/sec belongs to no report; {_REMEDY}")
    return scanner.reports
