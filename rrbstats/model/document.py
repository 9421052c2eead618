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


@dataclass(frozen=True)
class Document:
    """The parts in reading order. All of it is plain text, which each output must escape."""

    headline: str = ""
    method: str = ""
    tables: tuple[Table, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[Caveat, ...] = ()
    closing: str = ""
