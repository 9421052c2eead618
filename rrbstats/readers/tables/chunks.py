"""Large tables, streamed through pandas' parser."""

import re
import warnings
from collections.abc import Iterator
from typing import IO, Any, cast

import numpy as np
import pandas as pd

from rrbstats.model import InputError

from ..source import Source
from .cells import Column, Table, cleaned
from .headings import reserved_name
from .layout import Layout
from .notation import decimal_marks
from .roles import role_by_name

CHUNK_ROWS = 2**20

_PLAIN_NUMBER = re.compile(r"([-+]?[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?)?")


class _Counting:
    """Counts separators as they pass, since pandas pads a short row without a word."""

    def __init__(self, stream: IO[str], delimiter: str) -> None:
        self._stream, self._delimiter = stream, ord(delimiter)
        self.separators = 0

    def read(self, size: int = -1) -> bytes:
        data = self._stream.read(size).encode()
        self.separators += int(np.count_nonzero(np.frombuffer(data, np.uint8) == self._delimiter))
        return data

    def __iter__(self) -> Iterator[str]:
        return iter(self._stream)


def read_in_chunks(source: Source, layout: Layout) -> Table | None:
    """Read a regular table, or give None: the reader of rows then copes, or names the fault."""
    if layout.delimiter not in ",;\t":
        return None
    numeric, mark = _numeric_columns(layout)
    try:
        with source.open_text() as stream, warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)
            for _ in range(layout.last_header_line):
                stream.readline()
            counting = _Counting(stream, layout.delimiter)
            columns = _columns(_chunks(counting, layout, numeric, mark), layout.headers, numeric)
    except InputError:
        raise
    except (ValueError, pd.errors.ParserWarning):
        return None
    first = layout.last_header_line + 1
    table = Table(columns, np.arange(first, first + len(columns[0].cells)), layout.delimiter)
    table = _without_blank_rows(table)
    texts = [column for column in columns if column.spellings is not None]
    quoted = sum(
        int(np.array([text.count(layout.delimiter) for text in column.texts])[column.codes].sum())
        for column in texts
        if any(layout.delimiter in text for text in column.texts)
    )
    whole = counting.separators - quoted == len(table) * (len(columns) - 1)
    header_again = any(column.header and column.header in column.texts for column in texts)
    return table if whole and not header_again else None


def _numeric_columns(layout: Layout) -> tuple[set[int], str]:
    """Choose the columns that can never be labels and hold plain numbers, and the decimal mark."""
    names = [reserved_name(header) for header in layout.headers]
    cells = {
        index: [row[index] for row in layout.rows if row[index:]]
        for index, header in enumerate(layout.headers)
        if names[index] in ("value", "request", "sample", "timestamp")
        or ("metric" not in names and role_by_name(header) == "metric")
    }
    plain = {i: texts for i, texts in cells.items() if all(map(_PLAIN_NUMBER.fullmatch, texts))}
    marks = decimal_marks(text for texts in plain.values() for text in texts)
    if len(marks) == 1 or (not marks and layout.delimiter == ","):
        return set(plain), min(marks, default=".")
    return {index for index in plain if names[index] not in (None, "value")}, "."


def _chunks(
    stream: _Counting, layout: Layout, numeric: set[int], mark: str
) -> Iterator[pd.DataFrame]:
    indices = range(len(layout.headers))
    options: dict[str, Any] = {
        # Not "category": pandas 3.1 turns such a column's 2.10 into 2.1.
        "dtype": {index: np.float64 if index in numeric else object for index in indices},
        "na_values": {index: ["", "NA", "n/a", "N/A"] for index in numeric},
        "keep_default_na": False,
        "skip_blank_lines": False,
        "skipinitialspace": True,
        "index_col": False,
        "low_memory": False,
    }
    with pd.read_csv(
        cast(IO[str], stream),
        sep=layout.delimiter,
        decimal=mark,
        names=list(indices),
        chunksize=CHUNK_ROWS,
        **options,
    ) as reader:
        yield from reader


def _columns(chunks: Iterator[pd.DataFrame], headers: list[str], numeric: set[int]) -> list[Column]:
    parts: list[list[Any]] = [[] for _ in headers]
    seen: list[dict[str, int]] = [{} for _ in headers]
    for chunk in chunks:
        for index, texts in enumerate(seen):
            if index in numeric:
                parts[index].append(chunk[index].to_numpy())
                continue
            codes, distinct = pd.factorize(chunk[index].to_numpy())
            spellings = [*distinct, *[""] * bool((codes < 0).any())]
            known = [texts.setdefault(text, len(texts)) for text in spellings]
            parts[index].append(np.array(known, dtype=np.min_scalar_type(len(texts)))[codes])
    return [
        Column(
            header, np.concatenate(parts.pop(0)), None if index in numeric else list(seen[index])
        )
        for index, header in enumerate(headers)
    ]


def _without_blank_rows(table: Table) -> Table:
    blank = np.ones(len(table), dtype=bool)
    for column in table.columns:
        numbers = column.numbers
        blank &= column.where(lambda t: not cleaned(t)) if numbers is None else np.isnan(numbers)
        if not blank.any():
            return table
    return table.take(~blank)
