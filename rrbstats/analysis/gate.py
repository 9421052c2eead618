"""The pass or fail that a CI job acts on."""

from collections.abc import Sequence
from dataclasses import dataclass

from rrbstats.model import Caveat
from rrbstats.model.text import listing, percent
from rrbstats.model.units import format_value

from .checks.findings import Finding
from .rows import ComparisonRow
from .verdicts import Case


@dataclass(frozen=True)
class Gate:
    """Whether a comparison met none of the `fail_on` conditions.

    Attributes
    ----------
    failed_on
        The conditions that it met. Lost runs count as `errors` whether listed or not.
    largest_regression
        The most that any interval allows a metric to have worsened by; None if some row has no
        interval.
    """

    passed: bool
    failed_on: tuple[str, ...]
    largest_regression: float | None
    message: str


def judge_gate(
    cases: Sequence[Case],
    warnings: Sequence[Caveat],
    unmatched: Sequence[Finding],
    fail_on: Sequence[str],
) -> Gate:
    """Apply the conditions to every row and warning, and to what has no row."""
    broken = [each.row or "" for each in unmatched if each.code == "errors"]
    met: dict[str, list[str]] = {"errors": broken} if broken else {}
    for case in cases:
        if case.evidence.candidate_lost_more or case.evidence.unusable:
            met.setdefault("errors", []).append(case.row.name)
        for condition in fail_on:
            if _meets(case.row, condition):
                met.setdefault(condition, []).append(case.row.name)
    for warning in warnings:
        if warning.code in fail_on:
            met.setdefault(warning.code, [])
    ranges = [(ends[1], case.row) for case in cases if (ends := case.row.regression_range)]
    open_rows = [case.row.name for case in cases if case.row.regression_range is None]
    largest, row = max(ranges, key=lambda each: each[0], default=(0.0, None))
    if met:
        causes = (f"{name} ({listing(rows)})" if rows else name for name, rows in met.items())
        message = f"Gate failed: {'; '.join(causes)}."
    else:
        partial = unmatched or any(case.evidence.lone_strata for case in cases)
        message = _passed(open_rows, largest, row)
        message += ' Not everything was compared: see "unmatched".' if partial else ""
    return Gate(not met, tuple(met), None if open_rows else max(0.0, largest), message)


def _passed(open_rows: Sequence[str], largest: float, row: ComparisonRow | None) -> str:
    if open_rows:
        return f"Gate passed, but no regression is ruled out for {listing(open_rows)}."
    if row is None or largest <= 0:
        return "Gate passed. The intervals rule out any regression."
    size = percent(-largest if row.direction == "higher" else largest)
    if row.change is None and row.difference_interval:
        size = format_value(row.difference_interval[row.direction == "lower"], row.unit)
    return f"Gate passed. The largest regression not ruled out is {size} ({row.name})."


def _meets(row: ComparisonRow, condition: str) -> bool:
    if condition != "clearly-worse":
        return row.verdict == condition
    ends = row.regression_range
    return row.verdict == "worse" and ends is not None and ends[0] > row.threshold
