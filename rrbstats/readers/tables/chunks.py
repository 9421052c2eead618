"""Large tables, streamed through pandas' parser."""

import io
import os
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rrbstats.model import InputError

from ..source import Source
from .cells import Column, Indices, Table, cleaned
from .headings import reserved_name
from .layout import Layout
from .notation import decimal_marks
from .roles import role_by_name

CHUNK_CHARACTERS = 2**22

_SAFE_CATEGORY = re.compile(r"0|[1-9][0-9]*|(?!true|false)[^\W\d].*", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"([-+]?[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?)?")


class _Chunk(NamedTuple):
    """Some rows by column, and how many separators they had: pandas pads a short row unasked."""

    columns: list[Column]
    separators: int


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
            chunks = list(_in_parallel(partial(_parse, layout, numeric, mark), _blocks(stream)))
    except InputError:
        raise
    except (ValueError, pd.errors.ParserWarning):
        return None
    if not chunks:
        return None
    columns = [_joined([c.columns.pop(0) for c in chunks]) for _ in layout.headers]
    first = layout.last_header_line + 1
    table = Table(
        columns, np.arange(first, first + len(columns[0].cells), dtype=np.uint32), layout.delimiter
    )
    table = _without_blank_rows(table)
    texts = [column for column in columns if column.spellings is not None]
    quoted = sum(
        int(np.array([text.count(layout.delimiter) for text in column.texts])[column.codes].sum())
        for column in texts
        if any(layout.delimiter in text for text in column.texts)
    )
    whole = sum(chunk.separators for chunk in chunks) - quoted == len(table) * (len(columns) - 1)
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


def _blocks(stream: IO[str]) -> Iterator[bytes]:
    # A block that ends inside a quoted cell fails to parse, and so is never misread.
    while block := stream.read(CHUNK_CHARACTERS):
        block += stream.readline(CHUNK_CHARACTERS)
        if not block.endswith("\n") and stream.read(1):
            raise ValueError("a line is too long")
        yield block.encode()


def _in_parallel(parse: Callable[[bytes], _Chunk], blocks: Iterator[bytes]) -> Iterator[_Chunk]:
    """The parser releases the interpreter's lock. Few blocks wait, so that memory stays low."""
    workers = min(os.cpu_count() or 1, 4)
    waiting: deque[Future[_Chunk]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for block in blocks:
            waiting.append(pool.submit(parse, block))
            if len(waiting) > workers + 1:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


def _parse(layout: Layout, numeric: set[int], mark: str, block: bytes) -> _Chunk:
    indices = range(len(layout.headers))
    options: dict[str, Any] = {
        "dtype": {index: _text_type(layout, index) for index in indices if index not in numeric},
        "na_values": {index: ["", "NA", "n/a", "N/A"] for index in numeric},
        "keep_default_na": False,
        "skip_blank_lines": False,
        "skipinitialspace": True,
        "index_col": False,
        "low_memory": False,
    }
    frame = pd.read_csv(
        io.BytesIO(block), sep=layout.delimiter, decimal=mark, names=list(indices), **options
    )
    columns = [
        Column(header, _numbers(frame[i])) if i in numeric else Column(header, *_coded(frame[i]))
        for i, header in enumerate(layout.headers)
    ]
    separators = np.count_nonzero(np.frombuffer(block, np.uint8) == ord(layout.delimiter))
    return _Chunk(columns, int(separators))


def _joined(parts: list[Column]) -> Column:
    if parts[0].spellings is None:
        return Column(parts[0].header, np.concatenate([part.cells for part in parts]))
    seen: dict[str, int] = {}
    renumberings = [[seen.setdefault(text, len(seen)) for text in part.texts] for part in parts]
    codes = [
        np.array(numbers, dtype=np.min_scalar_type(len(seen))).take(part.codes)
        for numbers, part in zip(renumberings, parts, strict=True)
    ]
    return Column(parts[0].header, np.concatenate(codes), list(seen))


def _text_type(layout: Layout, index: int) -> str:
    # Categories are the quicker, but pandas 3.1 turns their 2.10 into 2.1.
    cells = (row[index] for row in layout.rows if row[index:])
    return "category" if all(map(_SAFE_CATEGORY.fullmatch, cells)) else "object"


def _numbers(cells: "pd.Series[Any]") -> NDArray[Any]:
    if cells.dtype.kind not in "if":
        raise ValueError("a cell is no plain number")
    return cells.to_numpy()


def _coded(cells: "pd.Series[Any]") -> tuple[Indices, list[str]]:
    if cells.dtype == "category":
        codes, distinct = cells.cat.codes.to_numpy(), cells.cat.categories
    else:
        codes, distinct = pd.factorize(cells)
    if distinct.dtype.kind not in "OiU":
        raise ValueError("a label has lost its spelling")
    return codes, [*map(str, distinct), *[""] * bool((codes < 0).any())]


def _without_blank_rows(table: Table) -> Table:
    blank = np.ones(len(table), dtype=bool)
    for column in table.columns:
        is_text = column.spellings is not None
        blank &= column.where(lambda t: not cleaned(t)) if is_text else np.isnan(column.cells)
        if not blank.any():
            return table
    return table.take(~blank)
