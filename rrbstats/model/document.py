"""A result as people read it, before it is set as text, Markdown, LaTeX or HTML."""

from dataclasses import dataclass

from .caveats import Caveat


@dataclass(frozen=True)
class Table:
    """Cells of plain text. The first column names the row; `words` lists other text columns."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    words: tuple[str, ...] = ()

    def is_numeric(self, column: int) -> bool:
        return column > 0 and self.columns[column] not in self.words

    def without_empty_columns(self) -> "Table":
        """Drop the columns that hold only blanks and dashes."""
        count = len(self.columns)
        kept = [
            n for n in range(count) if not n or any(row[n] not in ("", "-") for row in self.rows)
        ]
        rows = tuple(tuple(row[n] for n in kept) for row in self.rows)
        return Table(self.title, tuple(self.columns[n] for n in kept), rows, self.words)


@dataclass(frozen=True)
class Document:
    """The parts in reading order. All of it is plain text, which each output must escape."""

    headline: str = ""
    method: str = ""
    tables: tuple[Table, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[Caveat, ...] = ()
    closing: str = ""
