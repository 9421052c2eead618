"""The pass or fail that a CI job acts on."""

from collections.abc import Sequence
from dataclasses import dataclass

from rrbstats.model import Caveat
from rrbstats.model.text import listing, percent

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


def judge_gate(cases: Sequence[Case], warnings: Sequence[Caveat], fail_on: Sequence[str]) -> Gate:
    """Apply the conditions to every row and warning."""
    met: dict[str, list[str]] = {}
    for case in cases:
        if case.evidence.candidate_lost_more or case.evidence.unusable:
            met.setdefault("errors", []).append(case.row.name)
        for condition in fail_on:
            if _meets(case.row, condition):
                met.setdefault(condition, []).append(case.row.name)
    for warning in warnings:
        if warning.code in fail_on:
            met.setdefault(warning.code, [])
    ranges = [(case.row, case.row.regression_range) for case in cases]
    open_rows = [row.name for row, ends in ranges if ends is None]
    largest, row = max(
        ((ends[1], row) for row, ends in ranges if ends), key=lambda x: x[0], default=(0.0, None)
    )
    if met:
        causes = (f"{name} ({listing(rows)})" if rows else name for name, rows in met.items())
        message = f"Gate failed: {'; '.join(causes)}."
    elif open_rows:
        message = f"Gate passed, but no regression is ruled out for {listing(open_rows)}."
    elif row is None or largest <= 0:
        message = "Gate passed. The intervals rule out any regression."
    else:
        change = percent(-largest if row.direction == "higher" else largest)
        message = f"Gate passed. The largest regression not ruled out is {change} ({row.name})."
    return Gate(not met, tuple(met), None if open_rows else max(0.0, largest), message)


def _meets(row: ComparisonRow, condition: str) -> bool:
    if condition != "clearly-worse":
        return row.verdict == condition
    ends = row.regression_range
    return row.verdict == "worse" and ends is not None and ends[0] > row.threshold
