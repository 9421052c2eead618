"""psrecord's log, plain or CSV: one process's memory and CPU use over time."""

import re
from collections.abc import Iterator

import numpy as np

from rrbstats.model import InputError, Measure, Run, Series

from ..pasted import clean_line, clean_lines
from ..source import Source
from .rows import Layout, find_layout, layout_of

_COLUMNS = ("elapsed_time", "cpu", "mem_real")
_PLAIN_HEADER = re.compile(r"\s*#\s*Elapsed time\s+CPU \(%\)\s+Real \(MB\)")
_DEFAULT_METRICS = ("memory.max", "cpu.mean")

Sample = tuple[int, list[float]]


def recognises(source: Source) -> bool:
    return _is_plain(source) or find_layout(source, *_COLUMNS) is not None


def read(source: Source) -> list[Run]:
    rows: list[list[float]] = []
    for line, row in _plain_rows(source) if _is_plain(source) else _csv_rows(source):
        if rows and row[0] < rows[-1][0]:
            raise InputError(f"line {line}: the time goes back; keep each log in its own file")
        rows.append(row)
    # A process that has exited, and has not been waited for, has no memory.
    while rows and rows[-1][2] == 0:
        rows.pop()
    if not rows:
        return [Run({}, errors={"failed": 1}, attempts=1, default_metrics=_DEFAULT_METRICS)]
    times, cpu, memory = np.array(rows).T
    measures: dict[str, Measure] = {"memory": Series(memory, times).stated_in("MiB")}
    # CPU use is measured since the row before, so the first row's 0 is no measurement.
    if len(rows) > 1:
        measures["cpu"] = Series(cpu, times, unit="%").after(1)
    return [Run(measures, default_metrics=_DEFAULT_METRICS)]


def _is_plain(source: Source) -> bool:
    return any(_PLAIN_HEADER.match(clean_line(line)) for line in source.head[:2000].splitlines())


def _csv_rows(source: Source) -> Iterator[Sample]:
    layout = layout_of(source, *_COLUMNS)
    columns = [layout.column(name) for name in _COLUMNS]
    for line, cells in layout.rows(source):
        yield line, [layout.amount(cells[column], line) for column in columns]


def _plain_rows(source: Source) -> Iterator[Sample]:
    amount = Layout(_COLUMNS, " ", 0).amount
    in_table = False
    for line, text in clean_lines(source):
        cells = text.split()
        if not cells or not in_table or cells[0].startswith(("#", "```")):
            in_table = in_table or _PLAIN_HEADER.match(text) is not None
        elif len(cells) < 4:
            raise InputError(f"line {line}: has under 4 fields, so it is damaged or cut short")
        else:
            yield line, [amount(cell, line) for cell in cells[:3]]
