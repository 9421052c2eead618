"""Runs as a tidy table that any output format can write."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rrbstats.model import Caveat, Results
from rrbstats.model.document import Document, Table
from rrbstats.model.labels import label_names
from rrbstats.model.tabular import Presentable

from .checks.findings import from_readers, merge
from .subjects import resolve_metric


@dataclass(frozen=True, repr=False, eq=False)
class Export(Presentable):
    """One row per run and metric."""

    records: list[dict[str, Any]]
    warnings: tuple[Caveat, ...]

    def to_records(self) -> list[dict[str, Any]]:
        return self.records

    def to_dict(self) -> dict[str, Any]:
        warnings = [warning.to_dict() for warning in self.warnings]
        return {"schema": 1, "rows": self.records, "warnings": warnings}

    def to_document(self) -> Document:
        def varies(column: str) -> bool:
            return len({record[column] for record in self.records}) > 1

        def cell(value: object) -> str:
            return (
                "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)
            )

        # People need only the columns that tell the rows apart.
        always = ("run", "metric", "unit", "value")
        columns = tuple(c for c in next(iter(self.records), ()) if c in always or varies(c))
        rows = tuple(tuple(cell(record[column]) for column in columns) for record in self.records)
        words = tuple(column for column in columns if column != "value")
        tables = (Table("Runs", columns, rows, words),) if rows else ()
        return Document(tables=tables, warnings=self.warnings)


def export(runs: Results, *, by: Iterable[str] = (), metric: Iterable[str] = ()) -> Export:
    """Lay out the runs, sorted by some labels, with all their metrics or those named."""
    metrics = [resolve_metric(runs, name).name for name in label_names(metric)]
    ordered = runs.having(run for group in runs.group_by(by).values() for run in group)
    return Export(ordered.to_records(metrics or None), merge(from_readers(runs), runs.warnings))
