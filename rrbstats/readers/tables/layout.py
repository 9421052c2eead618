"""Finding the table in a text: its separator, its header, and where its rows begin."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from rrbstats.model import InputError

from .cells import cleaned
from .notation import is_missing, is_numeric, is_unit
from .roles import role_by_name

_DELIMITERS = ",\t;|"
_MOST_ROWS_ABOVE = 30
_ROWS_SEEN = 20
_SEPARATOR_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_RULE = re.compile(r":?-+:?")
_FENCES = ("```", "~~~")

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    """Where a table lies.

    Attributes
    ----------
    names, headers
        The header row as written, and with the units of a units row.
    above
        How many rows of text stand above the header.
    last_header_line
        Rows begin after this line.
    rows
        The first few rows.
    """

    delimiter: str
    names: list[str]
    headers: list[str]
    above: int
    last_header_line: int
    rows: list[list[str]]

    @property
    def known_names(self) -> int:
        return _known(self.headers)


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Give each row that is not blank, with the number of its first line."""
    if delimiter == "|":
        yield from _pipe_rows(lines)
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if (text := "".join(cells).strip()) and not text.startswith(_FENCES):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number}: {error}; look for a quote that is not closed") from error


def _pipe_rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
        cells = [re.sub(r"^(\*\*|`)(.+)\1$", r"\2", c.strip()).replace("\\|", "|") for c in cells]
        if any(cells) and not all(map(_RULE.fullmatch, cells)) and not line.startswith(_FENCES):
            yield number, cells


def find_layout(head: str) -> Layout | None:
    """Find the header in the start of a text, or give None if nothing there is like a table."""
    lines = re.findall(r".*\n|.+", head)
    declared = _SEPARATOR_LINE.match(head)
    delimiters = declared[1] if declared and declared[1] != '"' else _DELIMITERS
    layouts: list[Layout] = []
    for delimiter in delimiters:
        try:
            found = islice(split_rows(lines, delimiter), _MOST_ROWS_ABOVE + _ROWS_SEEN)
            rows = [(number, [cleaned(cell) for cell in cells]) for number, cells in found]
        except InputError:
            continue
        layouts += _candidates(rows[bool(declared) :], delimiter)
    return max(layouts, key=_merit, default=None)


def _merit(layout: Layout) -> tuple[object, ...]:
    width = len(layout.names)
    fitting = sum(len(row) == width for row in layout.rows) / max(len(layout.rows), 1)
    # Of two rows of names, the lower is the header. A single column has no separator, and
    # is split at tabs so that a decimal comma stays in its cell.
    begins_with_figures = bool(layout.rows) and any(map(is_numeric, layout.rows[0]))
    single = width == 1 and layout.delimiter == "\t"
    return width > 1, layout.known_names, fitting > 0.8, begins_with_figures, single, -layout.above


def _candidates(rows: list[Row], delimiter: str) -> Iterator[Layout]:
    figures_above = 0
    for index, (line, names) in enumerate(rows[:_MOST_ROWS_ABOVE]):
        if any(map(is_numeric, names)):
            # A header under rows of figures would leave those rows unread.
            figures_above = figures_above + 1 if all(names) else 0
            continue
        below = rows[index + 1 : index + 1 + _ROWS_SEEN]
        headers = [re.sub(r"^# ", "", names[0]), *names[1:]]
        if below and _is_units_row(below[0][1], len(names)):
            (line, units), *below = below
            units = [unit.strip("()[]") for unit in units] + [""] * len(names)
            pairs = zip(headers, units, strict=False)
            headers = [f"{name} ({unit})" if is_unit(unit) else name for name, unit in pairs]
        cells = [row for _, row in below]
        layout = Layout(delimiter, names, headers, index, line, cells)
        under_rows = figures_above > 1 and len(rows[index - 1][1]) == len(names)
        if not under_rows and _is_header(layout):
            yield layout


def _is_units_row(cells: list[str], width: int) -> bool:
    filled = [cell.strip("()[]") for cell in cells if not is_missing(cell)]
    units = sum(map(is_unit, filled))
    named = units + (filled[:1] in (["unit"], ["Unit"], ["units"], ["Units"]))
    return len(cells) <= width and units > 0 and named + filled.count("count") == len(filled)


def _is_header(layout: Layout) -> bool:
    headers, rows = layout.headers, layout.rows
    if {"metric", "value"} <= {header.lower() for header in headers}:
        return True
    if any(len(header) > 80 or re.search(r"[={};\t]", header) for header in headers):
        return False
    if len(headers) == 1 and not layout.known_names and any(map(is_numeric, headers[0].split())):
        return False  # `about 1.5` is a bad figure, not a name.
    if not rows:
        return layout.above == 0 and layout.known_names > 1
    used = max(sum(map(bool, row[: len(headers)])) for row in rows)
    fitting = [row for row in rows if len(row) >= used and any(map(is_numeric, row))]
    named = sum(map(bool, headers))
    wide_enough = sum(not any(row[len(headers) :]) for row in fitting) * 2 >= len(fitting)
    enough = named >= max(used - 1, min(used, 2)) and (wide_enough or layout.known_names > 1)
    return enough and 2 * len(fitting) >= len(rows)


def _known(headers: list[str]) -> int:
    return sum(role_by_name(header) is not None for header in headers if header)
