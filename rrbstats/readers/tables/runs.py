"""From a table to runs: which rows belong together, and what is known about each run."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rrbstats.model import Caveat, Floats, InputError, Run
from rrbstats.model.tidy import ATTEMPTS_METRIC, ERRORS_PREFIX, is_export, usual_defaults

from ..limits import MOST_RUNS
from .cells import Column, Indices, Table, group_numbers
from .figures import Figure, figures_by_run
from .labelling import label_columns
from .measuring import Measurer
from .moments import position, positions, timestamps, whole_numbers
from .roles import Roles, assign_roles
from .totals import without_totals

_RUNS_LIKELY_REQUESTS = 1000
_MANY_ROWS = Caveat(
    "implausible",
    f"A table's rows, over {_RUNS_LIKELY_REQUESTS:,} of them, were each taken as a run. If they "
    "are requests or iterations, the intervals are far too narrow: add a run column.",
)
_SPLIT_BY_A_LABEL = Caveat(
    "implausible",
    "A table has a label that differs on nearly every row, so each row became a run. If the "
    "rows are requests, the intervals are far too narrow: remove that column.",
)
_VARYING_N = Caveat(
    "mixed",
    "A table's n column varies, but n counts samples and is no label. If it is a setting, "
    "rename it to label.n.",
)


def runs_in(table: Table) -> list[Run]:
    """Give the runs of a long or wide table."""
    if not len(table):
        raise InputError("has a header but no rows; measure again, or leave it out")
    exported = is_export([column.header for column in table.columns])
    table = table if exported else without_totals(table)
    runs = list(_Assembly(table, assign_roles(table), exported).runs())
    if not runs:
        raise InputError("has no figures, only empty cells; fill them in, or leave it out")
    return runs


class _Assembly:
    def __init__(self, table: Table, roles: Roles, exported: bool) -> None:
        self._table, self._roles, self._exported = table, roles, exported
        self._labels, self._warnings = label_columns(table, roles.labels, verbatim=exported)
        column = roles.reserved.get
        self._rounds = whole_numbers(table, each) if (each := column("round")) else None
        self._times = timestamps(table, each) if (each := column("timestamp")) else None
        self._aggregates = each.where(bool) if (each := column("statistic")) else None
        counts = whole_numbers(table, each) if (each := column("n")) else None
        order = positions(roles.samples) if roles.samples else None
        self._measurer = Measurer(
            table, roles.samples, order, self._times, counts, column("better")
        )
        if counts is not None and not exported and self._aggregates is None:
            self._warnings += [_VARYING_N] * (len(np.unique(counts[counts > 0])) > 1)

    def runs(self) -> Iterator[Run]:
        numbers = self._run_numbers()
        figures: list[list[Figure]] = [[] for _ in range(int(numbers.max()) + 1)]
        found = figures_by_run(self._table, self._roles, numbers, verbatim=self._exported)
        firsts: dict[str, Figure] = {}
        for number, figure in found:
            first = firsts.setdefault(figure.measure, figure)
            if bool(first.unit) != bool(figure.unit) and not self._exported:
                bare = figure if first.unit else first
                complaint = f"has no unit, unlike other rows of {bare.measure}; add one"
                raise self._table.fault(int(bare.rows[0]), bare.column, complaint)
            figures[number].append(figure)
        runs = (self._run(each) for each in figures if each)
        return (run for run in runs if run.measures or run.errors)

    def _run_numbers(self) -> Indices:
        reserved, length = self._roles.reserved, len(self._table)
        keys = [column.codes for column in self._labels.values()]
        keys += [reserved[name].codes for name in ("source", "round") if name in reserved]
        aggregates = np.zeros(length, dtype=bool) if self._aggregates is None else self._aggregates
        keys.append(aggregates.view(np.uint8))
        alone = ~aggregates if self._roles.samples is None else np.zeros(length, dtype=bool)
        if "run" in reserved:
            keys.append(reserved["run"].codes)
            alone &= ~reserved["run"].where(bool)
        if alone.any():
            keys.append(self._keys_without_run(keys, alone))
        numbers = group_numbers(keys, length)
        if (count := int(numbers.max()) + 1) > MOST_RUNS:
            raise InputError(
                f"would make {count:,} runs, past the limit of {MOST_RUNS:,}; "
                "if rows are requests, add a run column that says which belong together"
            )
        # A label that is new on nearly every row splits a run into its requests.
        variety = max((len(column.texts) for column in self._labels.values()), default=0)
        if variety > max(_RUNS_LIKELY_REQUESTS, length / 2) and not alone.any():
            self._warnings += [_SPLIT_BY_A_LABEL] * (not self._exported and not aggregates.any())
        return numbers

    def _keys_without_run(self, keys: list[Indices], alone: NDArray[np.bool_]) -> Indices:
        """Each row is a run, but different metrics of one round or moment are of the same run."""
        reserved, length = self._roles.reserved, len(self._table)
        own = np.arange(1, length + 1)
        if np.count_nonzero(alone) > _RUNS_LIKELY_REQUESTS and self._rounds is None:
            alike = np.bincount(group_numbers(keys, length)[alone])
            if alike.max() > _RUNS_LIKELY_REQUESTS / 5 or self._times is not None:
                self._warnings.append(_MANY_ROWS)
        when = reserved.get("round", reserved.get("timestamp"))
        if when and "metric" in reserved:
            moments = group_numbers([*keys, when.codes], length).astype(np.int64)
            figures = group_numbers([moments, reserved["metric"].codes], length)
            unclear = (np.bincount(figures)[figures] > 1) | ~when.where(bool)
            own = np.where(np.isin(moments, moments[unclear]), own, length + 1 + moments)
        return np.where(alone, own, 0)

    def _run(self, figures: list[Figure]) -> Run:
        row = min(int(figure.rows[0]) for figure in figures)
        aggregate = self._aggregates is not None and bool(self._aggregates[row])
        errors = self._measurer.errors(figures)
        attempts = errors.pop(ATTEMPTS_METRIC.removeprefix(ERRORS_PREFIX), None)
        source = column[row] if (column := self._roles.reserved.get("source")) else ""
        place = self._table.place(row)
        if source and not self._exported:
            place = source if aggregate else f"{place} ({source})"
        number = _at(self._rounds, row)
        run = Run(
            self._measurer.measures(figures, aggregate=aggregate),
            labels={name: column[row] for name, column in self._labels.items()},
            errors={kind: count for kind, count in errors.items() if count},
            attempts=attempts,
            source=source if self._exported else "",
            place=place,
            timestamp=_at(self._times, row),
            round=None if number is None else int(number),
            sequence=position(column[row]) if (column := self._roles.reserved.get("run")) else None,
            aggregate=aggregate,
            warnings=tuple(self._warnings),
        )
        return replace(run, default_metrics=self._defaults(run, figures))

    def _defaults(self, run: Run, figures: list[Figure]) -> tuple[str, ...]:
        reserved = self._roles.reserved
        marks: Column | None = reserved.get("default_metric")
        if marks and "metric" in reserved and not run.aggregate:
            rows = sorted(int(figure.rows[0]) for figure in figures)
            named = (reserved["metric"][row] for row in rows if marks[row].lower() == "yes")
            if marked := tuple(name for name in named if run.value(name) is not None):
                return marked
        doubtful = {each.measure for each in figures if each.column in self._roles.doubtful}
        return usual_defaults({k: v for k, v in run.measures.items() if k not in doubtful})


def _at(values: Floats | None, row: int) -> float | None:
    return None if values is None or math.isnan(values[row]) else float(values[row])
