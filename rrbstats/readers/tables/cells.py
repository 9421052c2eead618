"""A table held by columns, whether it came from text or from a DataFrame."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rrbstats.model import Floats, InputError

Indices = NDArray[np.integer[Any]]

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def cleaned(cell: str) -> str:
    """Drop what cannot be seen, so that cells that look alike are alike."""
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    return unicodedata.normalize("NFC", _COLOUR.sub("", cell)).strip().strip("\0\ufeff\u200b")


@dataclass(frozen=True, eq=False)
class Column:
    """Cells as codes into their distinct texts, or as numbers (NaN if blank) already parsed."""

    header: str
    cells: NDArray[Any]
    spellings: Sequence[str] | None = None

    @classmethod
    def of(cls, header: str, cells: Iterable[str]) -> Self:
        seen: dict[str, int] = {}
        codes = [seen.setdefault(cell, len(seen)) for cell in cells]
        return cls(header, np.array(codes, dtype=np.int32), list(seen))

    @cached_property
    def _coded(self) -> tuple[Sequence[str], Indices]:
        if self.spellings is not None:
            return self.spellings, self.cells
        distinct, codes = np.unique(self.cells, return_inverse=True)
        return ["" if np.isnan(each) else str(each) for each in distinct], codes

    @property
    def texts(self) -> Sequence[str]:
        """The distinct cells."""
        return self._coded[0]

    @property
    def codes(self) -> Indices:
        """Each row's index into `texts`."""
        return self._coded[1]

    @cached_property
    def numbers(self) -> Floats | None:
        """The cells, if they came as numbers."""
        return np.asarray(self.cells, dtype=np.float64) if self.spellings is None else None

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def first_row(self, text: str) -> int:
        return int(np.argmax(self.codes == self.texts.index(text)))

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """Test each row's text."""
        passed = np.array([bool(test(text)) for text in self.texts], dtype=bool)
        if passed.all() or not passed.any():
            return np.full(len(self.cells), passed.all())
        return passed[self.codes]

    def mapped(self, change: Callable[[str], str]) -> Self:
        """Change each text, merging those that become equal."""
        changed = self.of(self.header, map(change, self.texts))
        merged = len(changed.texts) < len(self.texts)
        return replace(changed, cells=changed.cells[self.codes] if merged else self.codes)

    def take(self, rows: NDArray[Any]) -> Self:
        if self.spellings is None:
            return replace(self, cells=self.cells[rows])
        used, codes = _renumbered(self.cells[rows], len(self.spellings))
        return replace(self, cells=codes, spellings=[self.spellings[code] for code in used])


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length. `lines` numbers the rows as the user sees them."""

    columns: Sequence[Column]
    lines: Indices
    delimiter: str = ","
    noun: str = "line"

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.noun} {self.lines[row]}"

    def fault(self, row: int, column: Column, complaint: str) -> InputError:
        """Build the error for a cell. The complaint follows the cell's text."""
        cell = column[row] if column.numbers is None else f"{column.numbers[row]:g}"
        where = f", column {column.header!r}" if column.header else ""
        return InputError(f"{self.place(row)}{where}: {cell[:60]!r} {complaint}")

    def take(self, rows: NDArray[Any]) -> Self:
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows])


def _renumbered(codes: Indices, size: int) -> tuple[Indices, Indices]:
    if size > 4 * len(codes):
        return np.unique(codes, return_inverse=True)
    used = np.zeros(size, dtype=bool)
    used[codes] = True
    return np.flatnonzero(used), (np.cumsum(used) - 1)[codes]


def group_numbers(keys: Iterable[Indices], length: int) -> Indices:
    """Number the groups of rows that agree in every key, in order of first appearance."""
    keys = [key for key in keys if key.any()]
    # Rows of a run mostly lie together, so only the first of each stretch need be looked at.
    changes = np.zeros(length, dtype=bool)
    changes[:1] = True
    for key in keys:
        changes[1:] |= key[1:] != key[:-1]
    starts = np.flatnonzero(changes)
    groups: Indices = np.zeros(len(starts), dtype=np.int64)
    for key in keys:
        size = int(key.max()) + 1
        _, groups = _renumbered(groups * size + key[starts], (int(groups.max()) + 1) * size)
    first = np.full(int(groups.max(initial=0)) + 1, length)
    np.minimum.at(first, groups, starts)
    ranks = np.argsort(np.argsort(first)).astype(np.min_scalar_type(len(first)))
    return np.repeat(ranks[groups], np.diff(starts, append=length))


def rows_by_group(groups: Indices) -> list[Indices]:
    """List the rows of each group that `group_numbers` found."""
    if (groups[1:] >= groups[:-1]).all():
        order: Indices = np.arange(len(groups))
    else:
        order = np.argsort(groups, kind="stable")
        groups = groups[order]
    return np.split(order, np.flatnonzero(groups[1:] != groups[:-1]) + 1)
