"""From one run's figures to its measures and error counts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rrbstats.model import Distribution, Floats, Measure, Printed, Scalar, Series
from rrbstats.model.tidy import ERRORS_PREFIX

from .cells import Column, Table
from .figures import Figure, joined


@dataclass(frozen=True)
class Measurer:
    """Builds measures with the help of a table's other columns, each given row by row."""

    table: Table
    samples: Column | None
    order: NDArray[Any] | None
    times: Floats | None
    counts: Floats | None
    better: Column | None

    def measures(self, figures: list[Figure], *, aggregate: bool) -> dict[str, Measure]:
        by_measure: dict[str, dict[str, Figure]] = {}
        for figure in figures:
            if figure.measure.startswith(ERRORS_PREFIX):
                continue
            parts = by_measure.setdefault(figure.measure, {})
            if parts and (unit := next(iter(parts.values())).unit) != figure.unit:
                complaint = f"is not in a unit like the rest of {figure.measure} ({unit or 'none'})"
                raise self._fault(figure, 0, complaint + "; state both, or rename one metric")
            name = figure.statistic or "value"
            parts[name] = joined(self.table, parts[name], figure) if name in parts else figure
        return {name: self._measure(parts, aggregate) for name, parts in by_measure.items()}

    def errors(self, figures: list[Figure]) -> dict[str, int]:
        """Total the `errors.KIND` figures by kind."""
        totals: dict[str, int] = {}
        for figure in figures:
            if figure.measure.startswith(ERRORS_PREFIX):
                values = figure.values
                if (odd := (values < 0) | (values % 1 > 0) | (values > 2**62)).any():
                    raise self._fault(figure, int(odd.argmax()), "is not a count; correct it")
                kind = figure.measure.removeprefix(ERRORS_PREFIX)
                totals[kind] = totals.get(kind, 0) + int(values.sum())
        return totals

    def _fault(self, figure: Figure, index: int, complaint: str) -> Exception:
        return self.table.fault(int(figure.rows[index]), figure.column, complaint)

    def _measure(self, parts: dict[str, Figure], aggregate: bool) -> Measure:
        first = next(iter(parts.values()))
        steps = [each.resolution or 0 for name, each in parts.items() if name != "variance"]
        fields: dict[str, Any] = {
            "unit": first.unit,
            "direction": self._direction(int(first.rows[0])),
            "resolution": min(steps, default=0) or None,
        }
        if aggregate or parts.keys() != {"value"}:
            figures = {name: self._only_value(figure) for name, figure in parts.items()}
            return Printed(figures, self._count(list(parts.values())), **fields)
        if len(first.values) > 1 or (self.samples and self._is_sample(first)):
            return self._sampled(first, fields)
        return Scalar(float(first.values[0]), **fields)

    def _is_sample(self, figure: Figure) -> bool:
        """Say whether a figure's first row is marked as a sample."""
        assert self.samples is not None
        row = int(figure.rows[0])
        samples = self.samples
        return bool(samples[row] if samples.spellings else not np.isnan(samples.cells[row]))

    def _only_value(self, figure: Figure) -> float:
        if len(figure.values) > 1 and (other := figure.values != figure.values[0]).any():
            earlier = self.table.place(int(figure.rows[0]))
            complaint = f"differs from the same figure at {earlier}; tell them apart with a label"
            raise self._fault(figure, int(other.argmax()), complaint + " or a run column")
        return float(figure.values[0])

    def _count(self, figures: list[Figure]) -> int | None:
        if self.counts is None:
            return None
        given = [self.counts[figure.rows[0]] for figure in figures]
        return min((int(count) for count in given if count > 0), default=None)

    def _direction(self, row: int) -> str | None:
        if self.better is None or not (direction := self.better[row].lower()):
            return None
        if direction not in ("lower", "higher"):
            raise self.table.fault(row, self.better, "is no direction; write lower or higher")
        return direction

    def _sampled(self, figure: Figure, fields: dict[str, Any]) -> Measure:
        order = None if self.order is None else self.order[figure.rows]
        if order is None or np.isnan(order).any():
            return Distribution.from_samples(figure.values, **fields)
        if (order[1:] <= order[:-1]).any():
            by_order = np.argsort(order, kind="stable")
            figure = replace(figure, values=figure.values[by_order], rows=figure.rows[by_order])
            if (repeated := np.diff(order[by_order]) == 0).any():
                assert self.samples is not None
                complaint = "comes twice in one run; add a run column to tell the runs apart"
                row = int(figure.rows[repeated.argmax() + 1])
                raise self.table.fault(row, self.samples, complaint)
        times = None if self.times is None else self.times[figure.rows]
        if times is None or not (times[-1] > times[0] and (times[1:] >= times[:-1]).all()):
            return Series(figure.values, **fields)
        return Series(figure.values, times - times[0], **fields)
