"""HdrHistogram's percentile table, plain or as CSV. A run is one table.

Its rows are points on a cumulative curve, not samples, so only the percentiles that it prints
are offered.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rrbstats.model import InputError, Printed, Run
from rrbstats.model.metrics import percentile_name

from ..pasted import clean_line, clean_lines
from ..source import Source

_GAP = r'[\s,;"]+'
_HEADER = re.compile(rf"\bValue(?: ?\((\w+)\))?{_GAP}Percentile{_GAP}TotalCount\b", re.IGNORECASE)
_NUMBER = r"\d{1,18}(?:[.,]\d{1,18})?(?:[eE][+-]?\d\d?)?"
# The fourth column only restates the second.
_ROW = re.compile(rf"({_NUMBER}) ({_NUMBER}) (\d{{1,18}})(?:[.,]0+)?(?: .*)?", re.ASCII)
_LIKE_A_ROW = re.compile(r"^\d|\d \d")
_MEAN = re.compile(rf"#\[Mean = ({_NUMBER}|-?nan|NaN),? StdDeviation = ({_NUMBER}|-?nan|NaN)\]")
_MAX = re.compile(rf"#\[Max = ({_NUMBER}),? Total count = (\d{{1,18}})\]")
# The usual five rows for each halving of the tail step over 99% and land here.
_TAILS = ("p99", "p99.0625", "p90")
_LONGEST_ROW = 1000


@dataclass
class _Table:
    line: int
    unit: str
    # Where commas do not separate the columns, they are decimal.
    commas: bool
    figures: dict[str, float] = field(default_factory=dict)
    last: tuple[float, float, int] = (0.0, 0.0, 0)

    @property
    def is_whole(self) -> bool:
        return self.last[1] == 1

    def take(self, text: str) -> None:
        if row := _ROW.fullmatch(text):
            self._add_row(_number(row[1]), _number(row[2]), int(row[3]))
        elif mean := _MEAN.match(text):
            if self.figures and "n" not in (mean[1] + mean[2]).lower():
                self.figures |= {"mean": _number(mean[1]), "stddev": _number(mean[2])}
        elif total := _MAX.match(text):
            if int(total[2]) != self.last[2]:
                raise InputError("the total count is not that of the last row")
            if self.figures:
                # The last row gives the upper edge of this value's bucket.
                self.figures["p100"] = _number(total[1])
            else:
                self.last = (0.0, 1.0, 0)
        elif text.startswith("#[M") or (_LIKE_A_ROW.search(text) and not self.is_whole):
            raise InputError(f"{text[:60]!r} is cut short or garbled")

    def _add_row(self, value: float, fraction: float, count: int) -> None:
        row = (value, fraction, count)
        if fraction > 1 or any(now < before for now, before in zip(row, self.last, strict=True)):
            raise InputError("the rows must rise, up to a percentile of 1")
        self.last = row
        # Writers differ in how many digits they print.
        self.figures[percentile_name(round(fraction * 100, 4))] = value


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _spaced(text: str, *, commas: bool) -> str:
    """Separate a line's fields by one blank."""
    is_csv = commas and not text.lstrip().startswith("#[")
    fields = next(csv.reader([text], skipinitialspace=True), []) if is_csv else text.split(";")
    return " ".join(" ".join(fields).replace('"', "").split())


def recognises(source: Source) -> bool:
    head = source.head
    if "totalcount" not in head.lower() or head.lstrip().startswith("{"):
        return False
    return any(_HEADER.search(clean_line(line)) for line in head.splitlines())


def read(source: Source) -> Iterator[Run]:
    tables: list[_Table] = []
    unit = ""
    for number, text in clean_lines(source):
        if "Detailed Percentile spectrum" in text:
            unit = "ms"  # wrk2's heading
        elif header := _HEADER.search(text):
            tables.append(_Table(number, header[1] or unit, "," in header[0]))
        elif tables:
            try:
                tables[-1].take(_spaced(text[:_LONGEST_ROW], commas=tables[-1].commas))
            except InputError as error:
                raise InputError(f"line {number}: {error}") from error
    for table in tables:
        yield _run(table, f"line {table.line}" if len(tables) > 1 else "")


def _run(table: _Table, place: str) -> Run:
    if not table.is_whole:
        raise InputError(
            f"line {table.line}: the table is cut short of its last row, at percentile 1; "
            "save the whole of it"
        )
    count = table.last[2]
    tail = next((name for name in _TAILS if name in table.figures), "p99")
    defaults = ("latency.p50", f"latency.{tail}")
    if not count:
        return Run({}, errors={"failed": 1}, attempts=1, place=place, default_metrics=defaults)
    latency = Printed(table.figures, count).stated_in(table.unit)
    return Run({"latency": latency}, attempts=count, place=place, default_metrics=defaults)
