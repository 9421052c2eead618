"""Single figures and tables of them, from runs or from printed aggregates alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from rrbstats.analysis.subjects import metric_values, subject_of
from rrbstats.model import Caveat, Distribution, Metric, Results, Scalar, UsageError, unknown_choice
from rrbstats.model.document import Document, Table
from rrbstats.model.labels import label_names
from rrbstats.model.tabular import Presentable
from rrbstats.model.text import listing, percent, significant
from rrbstats.model.units import display_scale


def value(runs: Results, metric: str, /, **labels: object) -> float:
    """Give one figure of the runs that have these labels, in its held unit (s, B, req/s).

    Where each run has one value of a measure, `"throughput.median"` or `"throughput.mean"` is
    taken across the runs. Otherwise the figure is the one printed. Runs that differ in a label
    are never pooled: that is an error.

    Examples
    --------
    >>> from rrbstats.studies import load
    >>> value(load("allocators"), "run_time.p50", allocator="jemalloc")
    29.4016
    """
    chosen = runs.where(labels)
    figure = _figure(chosen, Metric.parse(metric))
    if figure is None:
        raise unknown_choice("metric", metric, chosen.metrics())
    return figure


def _figure(runs: Results, metric: Metric) -> float | None:
    holders = [run for run in runs if metric.measure in run.measures and not run.aggregate]
    behind = holders or [run for run in runs if run.value(metric) is not None]
    if unlike := runs.having(behind).varying_labels():
        raise UsageError(
            f"the figures of {metric} differ in {listing(unlike)}, and are never pooled; "
            "select one value of each, or tabulate by it"
        )
    scalars = [each for run in holders if isinstance(each := run.measures[metric.measure], Scalar)]
    if scalars and metric.statistic not in (None, "value"):
        across = Distribution.from_samples([scalar.value for scalar in scalars])
        return across.statistic(metric.statistic)
    values = list(metric_values(runs, metric).values())
    if len(values) > 1:
        remedy = f"ask for {metric}.median or {metric}.mean" if scalars else "use summarize"
        raise UsageError(f"{len(values)} runs each have their own {metric}; {remedy}")
    return values[0] if values else None


@dataclass(frozen=True, repr=False, eq=False)
class Grid(Presentable):
    """Figures by row and column: `grid["2.6.0", "rails"]`, or `grid["2.6.0"]` with one column.

    It describes and does not test; `compare` says whether a change is more than noise.
    """

    title: str
    heading: str
    unit: str
    cells: Mapping[tuple[str, str], float]
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    relative: bool = False
    warnings: tuple[Caveat, ...] = ()

    def __getitem__(self, key: object) -> float:
        if not isinstance(key, tuple) and len(self.columns) > 1:
            raise UsageError(f"name a column too: one of {listing(self.columns, most=12)}")
        row, column = key if isinstance(key, tuple) else (key, self.columns[0])
        place = self._named("row", row), self._named("column", column)
        if place not in self.cells:
            raise UsageError(f"there is no figure for {row} and {column}")
        return self.cells[place]

    def _named(self, axis: str, name: object) -> str:
        known = self.rows if axis == "row" else self.columns
        if str(name) not in known:
            raise unknown_choice(axis, str(name), known)
        return str(name)

    def against(self, *, row: object = None, column: object = None) -> Self:
        """Give each figure's change from that in one row, or in one column, as a fraction."""
        if (row is None) == (column is None) or self.relative:
            raise UsageError("give either row or column, of a table that is not already of changes")
        by_row = column is None
        base = self._named("row", row) if by_row else self._named("column", column)
        cells = {
            (r, c): figure / reference - 1
            for (r, c), figure in self.cells.items()
            if base != (r if by_row else c)
            and (reference := self.cells.get((base, c) if by_row else (r, base)))
        }
        title = f"{self.title}, change from {base}"
        return replace(self, title=title, unit="", relative=True)._holding(cells)

    def only(self, *, rows: object = None, columns: object = None) -> Self:
        """Keep some rows or columns, each a name or a list of names, in the order given."""

        def kept(axis: str, asked: object, known: tuple[str, ...]) -> tuple[str, ...]:
            several = asked if isinstance(asked, list | tuple) else [asked]
            return known if asked is None else tuple(self._named(axis, name) for name in several)

        down, across = kept("row", rows, self.rows), kept("column", columns, self.columns)
        cells = {(r, c): x for (r, c), x in self.cells.items() if r in down and c in across}
        return replace(self, rows=down, columns=across)._holding(cells)

    def _holding(self, cells: Mapping[tuple[str, str], float]) -> Self:
        if not cells:
            raise UsageError(f"that leaves no figures of {self.title}")
        rows, columns = (set(names) for names in zip(*cells, strict=True))
        return replace(
            self,
            cells=cells,
            rows=tuple(name for name in self.rows if name in rows),
            columns=tuple(name for name in self.columns if name in columns),
        )

    def span(self) -> str:
        """Give the least and the greatest figure in words: `+32.8% to +60.4%`."""
        ends = (self._shown(end(self.cells.values())) for end in (min, max))
        return f"{' to '.join(dict.fromkeys(ends))} {self._scale()[0]}".strip()

    def _scale(self) -> tuple[str, float]:
        return display_scale(self.unit, min(filter(None, map(abs, self.cells.values())), default=0))

    def _shown(self, figure: float | None) -> str:
        if figure is None:
            return "-"
        return percent(figure) if self.relative else significant(figure / self._scale()[1], 4)

    def to_records(self) -> list[dict[str, Any]]:
        return [
            {self.heading: row} | {column: self.cells.get((row, column)) for column in self.columns}
            for row in self.rows
        ]

    def to_dict(self) -> dict[str, Any]:
        return {"schema": 1, "title": self.title, "unit": self.unit, "rows": self.to_records()}

    def to_document(self) -> Document:
        lines = tuple(
            (row or "(none)", *(self._shown(self.cells.get((row, each))) for each in self.columns))
            for row in self.rows
        )
        title = f"{self.title} ({unit})" if (unit := self._scale()[0]) else self.title
        return Document(tables=(Table(title, (self.heading, *self.columns), lines),))


def table(
    runs: Results,
    metric: str | Iterable[str],
    *,
    rows: str | Iterable[str],
    columns: str | Iterable[str] | None = None,
) -> Grid:
    """Tabulate figures, each found as `value` finds it.

    Parameters
    ----------
    metric
        One metric; or, without `columns`, several in one unit, which become the columns.
    rows, columns
        Labels. With several, a name is their values joined by commas.

    Examples
    --------
    >>> from rrbstats.studies import load
    >>> medians = table(load("allocators"), "throughput.median", rows="allocator")
    >>> medians.against(row="malloc").span()
    '+4.68% to +12.8%'
    """
    metrics = [Metric.parse(name) for name in label_names(metric)]
    if not metrics or (columns is not None and len(metrics) > 1):
        raise UsageError("give one metric with columns, or several without")
    down = {",".join(key): group for key, group in runs.group_by(rows).items()}
    across = [",".join(key) for key in runs.group_by(columns)] if columns else map(str, metrics)
    cells: dict[tuple[str, str], float] = {}
    for each in metrics:
        found = {
            (row, ",".join(key) if columns else each.name): figure
            for row, group in down.items()
            for key, part in group.group_by(columns).items()
            if (figure := _figure(part, each)) is not None
        }
        if not found:
            raise unknown_choice("metric", each.name, runs.metrics())
        cells |= found
    units = {subject_of(runs, each).unit for each in metrics}
    if len(units) > 1:
        raise UsageError(f"the metrics are in {listing(sorted(units))}; make a table for each")
    title = listing(dict.fromkeys(each.measure for each in metrics)) if metrics[1:] else metrics[0]
    by = f" by {','.join(label_names(columns))}" if columns else ""
    heading = ",".join(label_names(rows))
    grid = Grid(f"{title}{by}", heading, units.pop(), cells, tuple(down), tuple(across))
    return grid._holding(cells)
