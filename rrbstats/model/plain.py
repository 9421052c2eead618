"""A document as plain text that fits 80 columns."""

from collections.abc import Callable
from typing import Literal

from .document import Document, Table
from .text import printable

WIDTH = 80

Part = Literal["headline", "quiet", "title", "verdict", "warning"]
Paint = Callable[[str, Part], str]


def plain_text(document: Document, paint: Paint = lambda text, _: text) -> str:
    """Lay out a document. `paint` may colour its parts, after they are measured."""
    opening = [paint(line, "headline") for line in _wrap(document.headline)]
    opening += [paint(line, "quiet") for line in _wrap(document.method)]
    blocks = [opening, *(_table(table, paint) for table in document.tables)]
    blocks.append([line for note in document.notes for line in _wrap(note, hang=2)])
    for warning in document.warnings:
        first, *rest = _wrap(f"! {warning.code}: {warning.message}", hang=2)
        mark = len(warning.code) + 3
        blocks.append([paint(first[:mark], "warning") + first[mark:], *rest])
    blocks.append([paint(line, "headline") for line in _wrap(document.closing)])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrap(text: str, *, indent: int = 0, hang: int = 0) -> list[str]:
    """Wrap by terminal cells, which textwrap does not count, and never at a flag's hyphen."""
    lines: list[str] = []
    margin = " " * (indent + hang)
    for word in printable(text).split(" ") if text else []:
        if lines and _cells(f"{lines[-1]} {word}") <= WIDTH:
            lines[-1] += f" {word}"
            continue
        lines.append(margin if lines else " " * indent)
        for character in word:
            if _cells(lines[-1] + character) > WIDTH:
                lines.append(margin)
            lines[-1] += character
    return lines


def _table(table: Table, paint: Paint) -> list[str]:
    rows = [[printable(cell) for cell in row] for row in (table.columns, *table.rows)]
    widths = [max(_cells(row[column]) for row in rows) for column in range(len(table.columns))]
    lines = [paint(line, "title") for line in _wrap(table.title)]
    if len(widths) == 2 and table.words:
        hang = min(widths[0], 24) + 2
        for name, words in rows:
            lines += _wrap(f"{_pad(name, hang - 2)}  {words}", indent=2, hang=hang)
        return lines
    gap = 2 if 2 + sum(widths) + 2 * (len(widths) - 1) <= WIDTH else 1
    for columns in _folds(widths, gap):
        # A name too long for the room that is left gets a line of its own.
        room = min(widths[0], WIDTH - 2 - sum(widths[column] + gap for column in columns))
        for index, row in enumerate(rows):
            name = row[0]
            if _cells(name) > room:
                lines += _wrap(name, indent=2) if index else []
                name = ""
            line = "  " + _pad(name, room)
            for column in columns:
                cell, spare = row[column], " " * (widths[column] - _cells(row[column]))
                if index and cell and table.columns[column] == "verdict":
                    cell = paint(cell, "verdict")
                line += " " * gap + (spare + cell if table.is_numeric(column) else cell + spare)
            lines.append(line.rstrip() if index else paint(line.rstrip(), "quiet"))
    return lines


def _folds(widths: list[int], gap: int) -> list[list[int]]:
    """Share the columns among as few tables as fit the width."""
    folds: list[list[int]] = [[]]
    room = WIDTH - 2
    if sum(widths[1:]) + gap * (len(widths) - 1) > room:
        room -= min(widths[0], 20)
    for column in range(1, len(widths)):
        if folds[-1] and sum(widths[each] + gap for each in [*folds[-1], column]) > room:
            folds.append([])
        folds[-1].append(column)
    return folds


def _pad(text: str, width: int) -> str:
    return text + " " * (width - _cells(text))
