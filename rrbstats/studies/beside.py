"""A published result beside the same question measured again."""

from dataclasses import dataclass
from typing import Any

from rrbstats.analysis import ComparisonRow
from rrbstats.analysis.layout import describe_change
from rrbstats.model import Caveat
from rrbstats.model.document import Document, Table
from rrbstats.model.tabular import Presentable

_COLUMNS = ("question", "published", "measured again")


@dataclass(frozen=True, repr=False, eq=False)
class SideBySide(Presentable):
    """The result of `side_by_side`."""

    rows: tuple[tuple[str, str, str], ...]
    warnings: tuple[Caveat, ...] = ()

    def to_records(self) -> list[dict[str, Any]]:
        return [dict(zip(_COLUMNS, row, strict=True)) for row in self.rows]

    def to_dict(self) -> dict[str, Any]:
        return {"schema": 1, "rows": self.to_records()}

    def to_document(self) -> Document:
        table = Table("Then and now", ("", *_COLUMNS[1:]), self.rows, words=_COLUMNS)
        return Document(tables=(table,))


def side_by_side(*rows: tuple[str, str, str | ComparisonRow]) -> SideBySide:
    """Tabulate (question, published, measured again) triples.

    The last may be a comparison's row, which is shown with its interval and verdict.
    """

    def words(found: str | ComparisonRow) -> str:
        if isinstance(found, str):
            return found
        change, interval = describe_change(found)
        return f"{change} ({interval}), {found.verdict}"

    return SideBySide(tuple((asked, then, words(now)) for asked, then, now in rows))
