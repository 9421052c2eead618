"""Bare numbers, one run a line. Columns with blanks between them are sides, as in ministat."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from rrbstats.model import Design, InputError, Run, Scalar
from rrbstats.model.units import kind_of

from ..limits import MOST_RUNS
from ..source import Source
from .cells import Column, Table, cleaned
from .layout import Row
from .notation import is_missing, is_numeric, is_unit, read_amounts

_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)")
_NOT_MEASUREMENTS = re.compile(
    r".*\.(pid|port|lock|rc)|(.*[-_.])?(pid|port|version|seed|status|exit(_?code)?)(\.txt)?"
)


def recognises(source: Source) -> bool:
    if not source.named and source.path and _NOT_MEASUREMENTS.fullmatch(source.path.name.lower()):
        return False
    rows = [cells for _, cells in _rows(source.head.split("\n")[:200])]
    fitting = [all(map(_fills_a_column, row)) for row in rows]
    has_numbers = any(is_numeric(row[0]) for row in rows)
    return has_numbers and fitting[0] and 3 * sum(fitting) >= 2 * len(rows)


def _fills_a_column(cell: str) -> bool:
    return is_numeric(cell) or is_missing(cell) or cell.startswith("#")


def _content(line: str) -> str:
    """Drop comments, and what a spreadsheet puts around its only column."""
    text = cleaned(line)
    if not _SPREADSHEET_ERROR.match(text):
        text = text.partition("#")[0]
    return "" if text.startswith(("```", "sep=")) else text.rstrip(",; \t").strip('"')


def _rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        cells: list[str] = []
        for word in re.findall(r"[^ \t]+", _content(line)):
            if cells and not word[0].isdigit() and is_unit(word):
                cells[-1] += f" {word}"
            else:
                cells.append(word)
        if cells:
            yield number, cells


def read(source: Source) -> Iterable[Run]:
    table = _table(source)
    _refuse_other_readings(table, is_csv=".csv" in source.name.lower())
    sides = tuple(str(number) for number in range(1, len(table.columns) + 1))
    design = Design("column", sides) if len(sides) > 1 else None
    for side, column in zip(sides, table.columns, strict=True):
        values, units = read_amounts(table, column, table.columns)
        for row in map(int, np.flatnonzero(~np.isnan(values))):
            if units and not units[row]:
                raise table.fault(row, column, "has no unit, unlike other lines; add one")
            scalar = Scalar(float(values[row])).stated_in(units[row] if units else "")
            if not kind_of(scalar.unit):
                scalar = replace(scalar, direction="lower")
            elif scalar.value < 0:
                raise table.fault(row, column, "cannot be negative; correct or remove it")
            yield Run(
                {"value": scalar},
                labels={"column": side} if design else {},
                place=table.place(row) + (f", column {side}" if design else ""),
                default_metrics=("value",),
                design=design,
            )


def _table(source: Source) -> Table:
    lines, rows = [], []
    for line, cells in _rows(source.lines()):
        lines.append(line)
        rows.append(cells)
        if len(cells) != len(rows[0]):
            raise InputError(
                f"line {line}: {' '.join(cells)[:60]!r} is not {len(rows[0])} number(s) like line "
                f"{lines[0]}; write - for a missing one, and no blanks inside a number"
            )
        if len(rows) * len(cells) > MOST_RUNS:
            raise InputError(
                f"has over {MOST_RUNS:,} numbers, and each would be a run; "
                "if they are requests, make it a table with a run column"
            )
    columns = [Column.of("", cells) for cells in zip(*rows, strict=True)]
    return Table(columns, np.array(lines, dtype=np.int64), delimiter=" ")


def _refuse_other_readings(table: Table, *, is_csv: bool) -> None:
    if not table.columns:
        return
    first, *rest = table.columns
    if len(table) == 1 and len(rest) > 1:
        raise InputError(f"{table.place(0)}: holds all the numbers; put each run on its own line")
    leading = [first[row].split(",")[0] for row in range(len(table))]
    counts_lines = len(table) > 2 and leading in (
        [str(row + start) for row in range(len(table))] for start in (0, 1)
    )
    paired = all(re.fullmatch(r"\d+,\d+", text) for text in first.texts)
    if (rest and counts_lines) or (paired and (counts_lines or is_csv)):
        complaint = "could be one figure or part of a table; add a header that names each column"
        raise table.fault(0, first, complaint)
    groups = rest and all(re.fullmatch(r"\d{3}([.,]\d+)?", text) for text in rest[0].texts)
    if groups and all(re.fullmatch(r"[1-9]\d?", text) for text in first.texts):
        raise InputError(
            f"{table.place(0)}: '{first[0]} {rest[0][0]}' could be one number or two; "
            f"remove the blank, or write {first[0]}.0"
        )
