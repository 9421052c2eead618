"""From a table's cells of numbers to each run's measures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rrbstats.model import Floats, InputError, Metric
from rrbstats.model.metrics import kind_named
from rrbstats.model.units import Scale, kind_of, parse_unit

from .cells import Column, Indices, Table, group_numbers, rows_by_group
from .headings import Heading, measure_for, parse_heading, statistic_named
from .notation import Amounts, read_amounts
from .roles import Roles

_SQUARED = re.compile(r"\((.+)\)(?:\^2|²)|(.+?)(?:\^2|²)")
_SIGNED = re.compile(r"delta|diff|change|saved|saving|gain|growth|offset|overhead")


@dataclass(frozen=True, eq=False)
class Figure:
    """One run's values of one metric, in the unit that they are held in."""

    measure: str
    statistic: str | None
    unit: str
    values: Floats
    rows: Indices
    column: Column
    resolution: float | None = None


def figures_by_run(
    table: Table, roles: Roles, runs: Indices, *, verbatim: bool
) -> Iterator[tuple[int, Figure]]:
    """Give every figure with its run's number. An export's metric names are kept `verbatim`."""
    sure = [column for column in roles.metrics if column not in roles.doubtful]
    headings = _headings(roles)
    for column in roles.metrics:
        try:
            amounts = read_amounts(table, column, sure)
        except InputError:
            if column in sure:
                raise
            continue
        reader = _ColumnReader(table, roles, column, headings[column], amounts, verbatim)
        yield from reader.figures(runs)


def _headings(roles: Roles) -> dict[Column, Heading]:
    headings = {column: parse_heading(column.header) for column in roles.metrics}
    # Beside `latency (max)`, `latency (min)` is not in minutes.
    maxima = {each.measure for each in headings.values() if each.statistic == "p100"}
    seen: dict[Any, Column] = {}
    for column, heading in headings.items():
        if heading.unit == "min" and not heading.statistic and heading.measure in maxima:
            heading = headings[column] = Heading(heading.measure, "p0")
        key = heading[:2] if heading.measure else heading
        if (other := seen.setdefault(key, column)) is not column:
            raise InputError(
                f"the columns {other.header!r} and {column.header!r} hold the same metric; "
                "rename one, or give each side rows of its own and a label"
            )
    return headings


@dataclass
class _ColumnReader:
    table: Table
    roles: Roles
    column: Column
    heading: Heading
    amounts: Amounts
    verbatim: bool

    def figures(self, runs: Indices) -> Iterator[tuple[int, Figure]]:
        values = self.amounts.values
        naming = [self.roles.reserved.get(name) for name in ("metric", "statistic", "unit")]
        keys = [each.codes for each in (*naming, self.amounts.units) if each is not None]
        kinds = group_numbers(keys, len(values))
        missing = np.isnan(values)
        described: dict[int, tuple[Heading, float]] = {}
        fractional = set(np.unique(kinds[:5000][values[:5000] % 1 > 0]).tolist())
        for rows in rows_by_group(group_numbers([runs, kinds], len(values))):
            if not len(rows := rows[~missing[rows]] if missing[rows].any() else rows):
                continue
            first = int(rows[0])
            if (kind := int(kinds[first])) not in described:
                described[kind] = self._describe(first)
            heading, factor = described[kind]
            held = self._held(rows, heading, factor)
            coarse = heading.unit == "s" and kind not in fractional and not self.verbatim
            step = factor if coarse and not (values[rows] % 1).any() else None
            yield int(runs[first]), Figure(*heading, held, rows, self.column, step)

    def _held(self, rows: Indices, heading: Heading, factor: float) -> Floats:
        with np.errstate(over="ignore"):
            held = self.amounts.values[rows] * factor
        kind = kind_of(heading.unit) if heading.unit else kind_named(heading.measure)
        if kind and held.min() < 0 and not _SIGNED.search(heading.measure):
            complaint = f"is negative, which a {kind} cannot be; correct it, or leave it empty"
            raise self.table.fault(int(rows[(held < 0).argmax()]), self.column, complaint)
        if factor > 1 and np.isinf(held).any():
            raise self.table.fault(int(rows[np.isinf(held).argmax()]), self.column, "is too large")
        return held

    def _cell(self, name: str, row: int) -> str:
        return self.roles.reserved[name][row] if name in self.roles.reserved else ""

    def _describe(self, row: int) -> tuple[Heading, float]:
        """Say what a row holds, in its held unit, with the factor that converts to that."""
        heading = self.heading
        if "metric" in self.roles.reserved:
            heading = self._named_by_row(row)
        if cell := self._cell("statistic", row):
            statistic = statistic_named(cell)
            if statistic is None or heading.statistic not in (None, statistic):
                complaint = "is no statistic of this metric; use value, mean, median, min, max, "
                raise self.table.fault(
                    row, self.roles.reserved["statistic"], complaint + "stddev, variance or p99"
                )
            heading = heading._replace(statistic=statistic)
        unit, factor = self._scale(row, heading)
        if not heading.measure:
            ranked = any(re.search(r"p\d|\d%|\dth", c.header.lower()) for c in self.roles.metrics)
            heading = heading._replace(measure=measure_for(unit, has_percentiles=ranked))
        return heading._replace(unit=unit), factor ** (2 if heading.statistic == "variance" else 1)

    def _named_by_row(self, row: int) -> Heading:
        if not (name := self._cell("metric", row)):
            raise self.table.fault(row, self.column, "has no metric; fill in the metric column")
        if self.verbatim:
            metric = Metric.parse(name)
            return Heading(metric.measure, metric.statistic)
        heading = parse_heading(name)
        return heading._replace(unit=heading.unit or self.heading.unit)

    def _scale(self, row: int, heading: Heading) -> Scale:
        in_cell = self.amounts.units[row] if self.amounts.units else ""
        stated = [heading.unit] if heading.unit else []
        if (in_row := self._cell("unit", row)) and self._takes_unit_column():
            squared = _SQUARED.fullmatch(in_row) if heading.statistic == "variance" else None
            stated.append(squared[1] or squared[2] if squared else in_row)
        scales = {parse_unit(unit) for unit in stated}
        if in_cell and len(scales) < 2 and all(parse_unit(in_cell)[0] == s.unit for s in scales):
            return parse_unit(in_cell)
        if in_cell or len(scales) > 1:
            units = " and ".join(filter(None, [*stated, in_cell]))
            raise self.table.fault(row, self.column, f"is said to be in {units}; keep one unit")
        if not scales and self.amounts.units and "metric" not in self.roles.reserved:
            raise self.table.fault(row, self.column, "has no unit, unlike other cells; add one")
        return scales.pop() if scales else Scale("", 1.0)

    def _takes_unit_column(self) -> bool:
        """A wide table's unit column is for `value`, or else for its only unitless measure."""
        if "value" in self.roles.reserved:
            return self.column is self.roles.reserved["value"]
        sure = [parse_heading(c.header) for c in self.roles.metrics if c not in self.roles.doubtful]
        if len({each.measure for each in sure if not each.unit}) > 1:
            raise InputError("has one unit column for several metrics; put units in the headers")
        alone = len(sure) == 1
        return self.column not in self.roles.doubtful and (alone or not self.heading.unit)


def joined(table: Table, first: Figure, second: Figure) -> Figure:
    """Join the values that a run has of one metric, written in two units or spellings."""
    if first.column is not second.column:
        raise table.fault(int(second.rows[0]), second.column, "repeats a metric; rename its column")
    rows = np.concatenate([first.rows, second.rows])
    order = np.argsort(rows)
    values = np.concatenate([first.values, second.values])[order]
    return replace(first, values=values, rows=rows[order], resolution=None)
