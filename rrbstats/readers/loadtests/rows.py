"""Streaming a tool's own CSV, as it was written or as a spreadsheet saved it again."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from rrbstats.model import InputError

from ..source import Source
from .outcome import LARGEST

_DELIMITERS = ",;\t|"
_TITLE_LINES = 20


def column_key(name: str) -> str:
    """Spell a column's name one way, whatever its letter case, quotes and word breaks."""
    return re.sub(r'[\s"\ufeff_-]', "", name.lower())


def _names(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(column_key, cells))


# Asked of every row of some long logs, whose first column has few values.
_first_key = lru_cache(maxsize=256)(column_key)


@dataclass(frozen=True)
class Layout:
    """A file's columns, by `column_key`, and how many lines come before its rows."""

    names: tuple[str, ...]
    delimiter: str
    lines_before: int

    def column(self, name: str) -> int:
        if (index := self.optional(name)) is None:
            raise InputError(f"line {self.lines_before}: there is no {name!r} column")
        return index

    def optional(self, name: str) -> int | None:
        key = column_key(name)
        return self.names.index(key) if key in self.names else None

    def rows(self, source: Source) -> Iterator[tuple[int, list[str]]]:
        """Stream the rows that are not blank, with their line numbers."""
        lines = islice(source.lines(), self.lines_before, None)
        reader = csv.reader(lines, delimiter=self.delimiter, strict=True, skipinitialspace=True)
        width = len(self.names)
        try:
            for cells in reader:
                line = self.lines_before + reader.line_num
                if len(cells) == width and cells[0][:1].isdigit():
                    yield line, cells
                elif "".join(cells).strip(" \t`"):
                    self._check(line, cells)
                    yield line, cells
        except csv.Error as error:
            line = self.lines_before + reader.line_num
            raise InputError(f"line {line}: is damaged or cut short: {error}") from error

    def _check(self, line: int, cells: list[str]) -> None:
        if len(cells) != len(self.names):
            raise InputError(
                f"line {line}: has {len(cells)} fields, not {len(self.names)}, "
                "so it is damaged or cut short"
            )
        if _first_key(cells[0]) == self.names[0] and _names(cells) == self.names:
            raise InputError(f"line {line}: a second header; keep each run in its own file")

    def amount(self, cell: str, line: int) -> float:
        """Read a number that cannot be negative."""
        try:
            value = float(cell.replace(",", ".") if self.delimiter == ";" else cell)
        except ValueError:
            value = -1
        if not 0 <= value <= LARGEST:
            raise InputError(f"line {line}: {cell[:40]!r} is not a number of zero or more")
        return value


def whole(cell: str, line: int) -> int:
    """Read a count or a whole number of milliseconds, where `1.250` could mean anything."""
    digits = cell.strip().removesuffix(".0")
    if not (digits.isdecimal() and len(digits) < 20):
        raise InputError(f"line {line}: {cell[:40]!r} is not a whole number")
    return int(digits)


def find_layout(source: Source, *wanted: str) -> Layout | None:
    """Find the header that has all these columns, in the first lines."""
    keys = _names(wanted)
    for number, line in enumerate(source.head.split("\n", _TITLE_LINES)[:_TITLE_LINES], 1):
        if keys[0] in column_key(line[:2000]):
            for delimiter in _DELIMITERS:
                names = _names(line.split(delimiter))
                if set(keys) <= set(names):
                    return Layout(names, delimiter, number)
    return None


def layout_of(source: Source, *wanted: str) -> Layout:
    """Like `find_layout`, for a file that must have the header."""
    layout = find_layout(source, *wanted)
    if layout is None:
        raise InputError(f"has no header with the columns {', '.join(wanted)}")
    return layout


def refuse_cut_end(source: Source, line: int) -> None:
    """Refuse a small file whose last line, which ends in a figure, may have lost digits."""
    if source.text.count("\n") < line:
        raise InputError(
            f"line {line}: the file stops in this line, so its last figure may be cut short; "
            "if it is whole, end the line"
        )
