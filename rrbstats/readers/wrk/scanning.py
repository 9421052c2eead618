"""Finding wrk's reports among the other lines of a log or a note."""

import re
from collections.abc import Iterable, Iterator

from rrbstats.model import InputError

from .report import DUMP, DUMPED_ERRORS, LINES, RATE, TABLES, TOTALS, Line, Report

CANNOT_CONNECT = re.compile(r"^[ \t]*unable to connect to \S+:\w+ \w", re.MULTILINE)

_COMMAND = re.compile(r"(?:^|[\s/`])wrk2?\s+(?=-|['\"]?https?://)")
_REMEDY = "save wrk's whole output, or remove this report"
_NOTHING_YET = -1


class _Scanner:
    """Follows a report through its stages. A line from an earlier stage starts the next one."""

    def __init__(self) -> None:
        self.reports: list[Report] = []
        self._stage = _NOTHING_YET
        self._command = ""

    @property
    def _inside(self) -> bool:
        return self._stage not in (_NOTHING_YET, RATE, DUMPED_ERRORS)

    def feed(self, number: int, text: str) -> None:
        if command := _COMMAND.search(text):
            self._command = text[command.end() :]
        if CANNOT_CONNECT.match(text) and not self._inside:
            self.reports.append(Report(number, self._command))
            self._stage = _NOTHING_YET
            return
        for line in LINES:
            if found := line.form.search(text):
                return self._take(number, line, found)
        # Only where the line is due: a server's log may be mixed in, and use the same words.
        if self._inside and any(_is_damaged(text, line, self._stage) for line in LINES):
            raise InputError(f"line {number}: wrk prints no line like {text.strip()[:60]!r}")

    def _take(self, number: int, line: Line, found: re.Match[str]) -> None:
        follows = line.stage > self._stage or (line.repeats and line.stage == self._stage)
        if self._stage == _NOTHING_YET or not follows:
            if self._is_aside(line, found):
                return
            self.finish(f"line {number}")
            self.reports.append(Report(number, self._command))
        report = self.reports[-1]
        if line.stage >= RATE and (report.elapsed is None or self._stage < RATE < line.stage):
            lacks = "'N requests in' line" if report.elapsed is None else "Requests/sec"
            raise InputError(f"line {number}: the report has no {lacks} above this; {_REMEDY}")
        self._stage = line.stage
        try:
            if line.take:
                line.take(report, found)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error

    def _is_aside(self, line: Line, found: re.Match[str]) -> bool:
        """Say whether a line outside any report only quotes or resembles one."""
        if self._inside:
            return False
        if line.stage == RATE:
            return any(report.rate == float(found[1]) for report in self.reports)
        return line.stage == TABLES and not found[0].startswith("Latency")

    def finish(self, place: str) -> None:
        if self._inside:
            part, lacks = (
                ("dump", "its three whole lines") if self._stage >= DUMP else ("report", "a result")
            )
            raise InputError(
                f"line {self.reports[-1].line}: this run's {part} is cut short, reaching {place} "
                f"without {lacks}; {_REMEDY}"
            )


def _is_damaged(text: str, line: Line, stage: int) -> bool:
    is_due = stage == line.stage - 1 or TOTALS <= stage < line.stage
    return bool(line.clue) and is_due and line.clue in text


def reports_in(lines: Iterable[tuple[int, str]]) -> Iterator[Report]:
    """Give every report, or refuse them all if one is cut short or garbled."""
    scanner = _Scanner()
    for number, text in lines:
        scanner.feed(number, text)
    scanner.finish("the end of the file")
    return iter(scanner.reports)
