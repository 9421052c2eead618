"""Rows that sum up other rows, which must not be taken for runs."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rrbstats.model import Floats

from .cells import Column, Indices, Table
from .headings import reserved_name
from .notation import written
from .roles import numeric_share, role_by_name

_SUMMARY = re.compile(
    r"\W*(?:.+ (?=total|average))?(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|overall|all|average"
    r"|avg|(?:geo)?mean|median|std\.? ?dev|stdev|sd|min|minimum|max|maximum|count)\W*",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\W*((grand |sub-?)?totals?|average)\W*", re.IGNORECASE)
_SUMMARIES: list[Callable[[Floats], object]] = [np.sum, np.mean, np.median]
_MOST_SUMMARY_ROWS = 200


def without_totals(table: Table) -> Table:
    """Drop summary rows. A word alone is not enough, since a benchmark may be called `sum`."""
    naming = [column for column in table.columns if _may_name_rows(column)]
    dropped = np.zeros(len(table), dtype=bool)
    for column in naming:
        if any(map(_SUMMARY.fullmatch, column.texts)):
            named = column.where(_SUMMARY.fullmatch)
            if _is_numbering(column):
                dropped |= named
            elif np.count_nonzero(named) <= _MOST_SUMMARY_ROWS:
                for row in map(int, np.flatnonzero(named)):
                    others = [each for each in naming if each is not column]
                    follows = dropped[row - 1] and named[row:].all()
                    dropped[row] = follows or _sums_up(table, row, column, others, named | dropped)
    # A last row of sums may have no word at all.
    last = len(table) - 1
    if naming and not any(column[last] for column in naming):
        dropped[last] |= _adds_up(table, last, np.flatnonzero(~dropped[:last]))
    return table.take(~dropped) if dropped.any() and not dropped.all() else table


def _may_name_rows(column: Column) -> bool:
    if column.spellings is None or reserved_name(column.header) in ("metric", "statistic", "unit"):
        return False
    return not _is_measured(column) or numeric_share(column) == 0


def _is_measured(column: Column) -> bool:
    return reserved_name(column.header) == "value" or role_by_name(column.header) == "metric"


def _is_numbering(column: Column) -> bool:
    name = reserved_name(column.header)
    counts = name in ("request", "sample") and (numeric_share(column) or 0) >= 0.5
    return counts or name in ("run", "round", "timestamp")


def _sums_up(
    table: Table, row: int, column: Column, others: list[Column], summaries: NDArray[np.bool_]
) -> bool:
    if row < 2:
        return False
    above = np.flatnonzero(~summaries[:row])
    once_at_the_end = (
        summaries[row:].all() and np.count_nonzero(column.codes == column.codes[row]) == 1
    )
    if once_at_the_end and any(not other[row] and other[row - 1] for other in others):
        return True
    if once_at_the_end and _TOTAL.fullmatch(column[row]) and 2 * (len(column.texts) - 1) <= row:
        return True
    block = above[above > np.flatnonzero(summaries[: above.max(initial=0)]).max(initial=-1)]
    return _adds_up(table, row, above) or _adds_up(table, row, block)


def _adds_up(table: Table, row: int, rows: Indices) -> bool:
    for column in table.columns:
        if (
            reserved_name(column.header) not in (None, "value")
            or role_by_name(column.header) == "label"
        ):
            continue
        values = _rough_values(column)
        parts = values[rows][np.isfinite(values[rows])]
        if len(parts) < 2 or not np.isfinite(values[row]) or parts.min() == parts.max():
            continue
        decimals = len(f"{values[row]:.9f}".rstrip("0").partition(".")[2])
        rounding = min(0.51 * 10.0**-decimals, 0.005 * abs(values[row])) + 1e-9 * abs(values[row])
        with np.errstate(all="ignore"):
            if any(abs(summary(parts) - values[row]) <= rounding for summary in _SUMMARIES):
                return True
    return False


def _rough_values(column: Column) -> Floats:
    if column.numbers is not None:
        return column.numbers
    numbers = [each and (each.with_point or each.with_comma) for each in map(written, column.texts)]
    return np.array(numbers, dtype=float)[column.codes]
