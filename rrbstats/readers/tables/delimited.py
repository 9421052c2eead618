"""Long and wide tables as text: CSV, TSV, or a Markdown table."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from rrbstats.model import InputError, Run

from ..source import Source
from .cells import Column, Table, cleaned
from .headings import reserved_name
from .layout import Layout, Row, find_layout, split_rows
from .notation import is_numeric
from .roles import role_by_name
from .runs import runs_in

_MOST_TITLE_ROWS = 8
_ESCAPED_FORMULA = re.compile(r"'(?='*[=+\-@\t\r])")


def recognises(source: Source) -> bool:
    if source.head.lstrip().startswith(("{", "<")) or not (layout := find_layout(source.head)):
        return False
    # What `summary --format csv` writes looks like a wide table, but its rows are no runs.
    if {"group", "runs", "measure", "over"} <= set(layout.headers):
        return False
    if {"metric", "value"} <= set(map(reserved_name, layout.headers)):
        return source.named or not _is_document(source, layout)
    roles = [
        "metric" if reserved_name(header) == "value" else role_by_name(header)
        for index, header in enumerate(layout.headers)
        if not layout.rows or any(is_numeric(row[index]) for row in layout.rows if row[index:])
    ]
    if source.named:
        return "metric" in roles or (None in roles and layout.above <= _MOST_TITLE_ROWS)
    # Among other files, only a table that is mostly understood is taken for results.
    understood = "metric" in roles and 2 * roles.count(None) <= len(roles)
    return understood and not _is_document(source, layout)


def _is_document(source: Source, layout: Layout) -> bool:
    """A table inside notes or code most likely repeats results, or is an example."""
    name = source.path.name.lower() if source.path else ""
    is_code = name.endswith((".py", ".rb", ".sh", ".r", ".js", ".log"))
    return layout.above > _MOST_TITLE_ROWS or is_code or name.startswith(("readme", "notes"))


def read(source: Source) -> Iterable[Run]:
    layout = find_layout(source.head)
    if layout is None:
        raise InputError("has no header with rows of figures below it; name each column")
    table = None
    if source.is_large:
        # On a small file, importing pandas takes longer than its parser saves.
        from .chunks import read_in_chunks

        table = read_in_chunks(source, layout)
    table = table or _read_by_row(source, layout)
    columns = [
        column.mapped(_as_typed) if column.spellings else column
        for column in table.columns
        if column.header or column.spellings is None or any(map(cleaned, column.texts))
    ]
    renamed = [replace(column, header=_as_typed(column.header)) for column in columns]
    return runs_in(replace(table, columns=renamed))


def _as_typed(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from running text as a formula."""
    return cleaned(cell[1:] if _ESCAPED_FORMULA.match(cell) else cell)


def _read_by_row(source: Source, layout: Layout) -> Table:
    seen: list[dict[str, int]] = [{} for _ in layout.headers]
    codes, lines = array("i"), array("q")
    rows = split_rows((line + "\n" for line in source.lines()), layout.delimiter)
    for line, cells in _data_rows(rows, layout):
        lines.append(line)
        codes.extend(
            [texts.setdefault(c, len(texts)) for texts, c in zip(seen, cells, strict=False)]
        )
    grid = np.array(codes, dtype=np.int32).reshape(len(lines), len(seen))
    columns = [Column(name, grid[:, i], list(seen[i])) for i, name in enumerate(layout.headers)]
    return Table(columns, np.array(lines, dtype=np.int64), layout.delimiter)


def _data_rows(rows: Iterator[Row], layout: Layout) -> Iterator[Row]:
    width = len(layout.names)
    needed = max(index for index, name in enumerate(layout.names, 1) if name)
    for line, cells in rows:
        if line <= layout.last_header_line:
            continue
        if "\n" in cells[-1] and cells[-1].endswith("\n") and cells[-1].count(layout.delimiter):
            raise InputError(f"line {line}: a quote is never closed; close or remove it")
        if len(cells) == width:
            # Files that were joined repeat their header.
            if cleaned(cells[-1]) != layout.names[-1] or list(map(cleaned, cells)) != layout.names:
                yield line, cells
        elif len(cells) >= needed and not "".join(cells[width:]).strip():
            yield line, cells + [""] * (width - len(cells))
        elif not (cells[0].startswith("#") or (layout.delimiter == "|" and len(cells) == 1)):
            remedy = "complete or remove the row"
            if len(cells) > width:
                remedy = f"put quotes around a cell that holds {layout.delimiter!r}"
            raise InputError(
                f"line {line}: has {len(cells)} of the header's {width} cells; {remedy}"
            )
