"""The result of a comparison."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from rrbstats.model import Caveat, Results, UsageError
from rrbstats.model.document import Document
from rrbstats.model.tabular import Presentable, aligned
from rrbstats.model.text import listing

from .gate import Gate
from .layout import comparison_tables
from .options import Options
from .ranking import Ranking
from .rows import ComparisonRow
from .wording import footnotes, headline, method


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Presentable):
    """Each candidate against the baseline, on each metric.

    Attributes
    ----------
    rows
        The changes and their verdicts.
    warnings
        What may make them misleading.
    differences
        The labels that tell the sides apart, with each side's value: the treatment.
    hints
        Assumptions made, and ways to a sharper answer.
    rankings
        With `baseline="best"`, the sides in order for each metric.
    gate
        With `fail_on`, the pass or fail.
    sides, by
        The runs that were compared, by side; and the labels that they were split on.
    options
        The options in force.
    """

    rows: tuple[ComparisonRow, ...]
    warnings: tuple[Caveat, ...]
    differences: Mapping[str, Mapping[str, str]]
    hints: tuple[str, ...]
    rankings: tuple[Ranking, ...]
    gate: Gate | None
    sides: Mapping[str, Results]
    options: Options
    by: tuple[str, ...] = ()

    @property
    def headline(self) -> str:
        """The verdicts in a sentence or two."""
        return headline(self.rows, self.rankings, self.warnings, list(self.sides), self.by)

    def row(
        self, candidate: str | None = None, metric: str | None = None, **labels: object
    ) -> ComparisonRow:
        """Give the one row that has this candidate, metric and labels, as far as they are given."""
        found = [
            row
            for row in self.rows
            if candidate in (None, row.candidate)
            and metric in (None, row.metric)
            and all(row.labels.get(name) == str(value) for name, value in labels.items())
        ]
        if len(found) != 1:
            names = listing((row.name for row in found or self.rows), most=12)
            raise UsageError(f"{len(found)} rows match, not one; name one of {names}")
        return found[0]

    def to_records(self) -> list[dict[str, Any]]:
        codes: dict[str, dict[str, None]] = {}
        for warning in self.warnings:
            for name in warning.rows or [row.name for row in self.rows]:
                codes.setdefault(name, {})[warning.code] = None
        return aligned(
            row.to_record() | {"warnings": " ".join(codes.get(row.name, ()))} for row in self.rows
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": 1,
            "alpha": self.options.alpha,
            "threshold": self.options.threshold,
            "headline": self.headline,
            "comparisons": [row.to_dict() for row in self.rows],
            "differences": {label: dict(values) for label, values in self.differences.items()},
            "rankings": [asdict(ranking) for ranking in self.rankings],
            "gate": self.gate and asdict(self.gate),
            "hints": list(self.hints),
            "warnings": [warning.to_dict() for warning in self.warnings],
        }

    def to_document(self) -> Document:
        differs = [f"The sides differ in: {listing(self.differences, most=8)}."]
        return Document(
            headline=self.headline,
            method=method(self.rows, self.options, ranked=bool(self.rankings)),
            tables=comparison_tables(self.rows, self.options.alpha, ranked=bool(self.rankings)),
            notes=(
                *footnotes(self.rows, self.options, ranked=bool(self.rankings)),
                *(differs if self.differences else []),
                *self.hints,
            ),
            warnings=self.warnings,
            closing=self.gate.message if self.gate else "",
        )
