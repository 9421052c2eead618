"""A comparison's rows as tables."""

from collections.abc import Sequence

from rrbstats.model.document import Table
from rrbstats.model.text import percent, significant
from rrbstats.model.units import display_scale, format_value

from .ranking import is_tied
from .rows import ComparisonRow

CORRECTED, DISPUTED, TIED = "*", "^", "="

_FIGURES = ("change", "interval", "p", "U p", "carrot p", "verdict")
_NONE = "-"


def marks(row: ComparisonRow, alpha: float, *, ranked: bool) -> str:
    """Give the footnote marks that a row's verdict carries."""
    others = [test.p_value for test in row.tests.values() if test.p_value is not None]
    own = row.p_value
    disputed = own is not None and any((p < alpha) != (own < alpha) for p in others)
    found = {
        TIED: ranked and is_tied(row),
        CORRECTED: row.reason == "correction",
        DISPUTED: disputed,
    }
    return "".join(mark for mark, applies in found.items() if applies)


def comparison_tables(
    rows: Sequence[ComparisonRow], alpha: float, *, ranked: bool
) -> tuple[Table, ...]:
    """Give a table per metric: a line per side, or a line per benchmark where there are several."""
    by_benchmark = not ranked and any(row.labels for row in rows)
    groups: dict[object, list[ComparisonRow]] = {}
    for row in rows:
        scope = row.candidate if by_benchmark else tuple(row.labels.items())
        groups.setdefault((row.metric, row.unit, row.direction, scope), []).append(row)
    build = _by_benchmark if by_benchmark else _by_side
    return tuple(
        build(
            group, [_figures(row, marks(row, alpha, ranked=ranked)) for row in group]
        ).without_empty_columns()
        for group in groups.values()
    )


def _by_side(rows: list[ComparisonRow], figures: list[tuple[str, ...]]) -> Table:
    first = rows[0]
    unit, divisor = display_scale(first.unit, first.baseline_value or first.candidate_value or 0)

    def value(number: float | None) -> str:
        return _NONE if number is None else significant(number / divisor, 4)

    lines: list[tuple[str, ...]] = []
    shown = None
    for row, cells in zip(rows, figures, strict=True):
        # Pairs and strata that a candidate lacks can move the baseline's value.
        if value(row.baseline_value) != shown:
            shown = value(row.baseline_value)
            lines.append((row.baseline or "(none)", shown, *[""] * len(_FIGURES)))
        lines.append((row.candidate or "(none)", value(row.candidate_value), *cells))
    where = "".join(f", {name}={value}" for name, value in first.labels.items())
    title = f"{first.metric}{where} ({first.direction} is better)"
    return Table(title, ("", unit or "value", *_FIGURES), tuple(lines), words=("verdict",))


def _by_benchmark(rows: list[ComparisonRow], figures: list[tuple[str, ...]]) -> Table:
    first = rows[0]

    def values(row: ComparisonRow) -> list[str]:
        unit = row.unit if row.unit in ("s", "B", "B/s") else ""
        # Where there are tests to show, the line has no room for a fourth digit.
        like, digits = row.baseline_value, 4 if row.estimator == "printed" else 3
        pair = (row.baseline_value, row.candidate_value)
        return [
            _NONE if each is None else format_value(each, unit, like=like, digits=digits)
            for each in pair
        ]

    lines = tuple(
        (", ".join(value or "(none)" for value in row.labels.values()), *values(row), *cells)
        for row, cells in zip(rows, figures, strict=True)
    )
    unit = "" if first.unit in ("", "s", "B", "B/s") else f"{first.unit}, "
    title = (
        f"{first.metric} ({unit}{first.direction} is better): {first.baseline} to {first.candidate}"
    )
    return Table(title, (", ".join(first.labels), "from", "to", *_FIGURES), lines, ("verdict",))


def _figures(row: ComparisonRow, row_marks: str) -> tuple[str, ...]:
    p_values = [row.p_value, *(test.p_value for test in row.tests.values())]
    return (*describe_change(row), *map(format_p, p_values), row.verdict + row_marks)


def describe_change(row: ComparisonRow) -> tuple[str, str]:
    """Write the change and its interval: as percentages, or else as differences."""
    if row.change is not None:
        ends = row.interval and f"{percent(row.interval[0])[:-1]}..{percent(row.interval[1])}"
        return percent(row.change), ends or _NONE
    if row.difference is None:
        return _NONE, _NONE
    span = row.difference_interval
    unit, divisor = display_scale(row.unit, max(map(abs, (row.difference, *(span or ())))))

    def signed(number: float) -> str:
        return ("+" if number > 0 else "") + significant(number / divisor)

    interval = f"{signed(span[0])}..{signed(span[1])}" if span else _NONE
    return f"{signed(row.difference)} {unit}".strip(), interval


def format_p(p_value: float | None) -> str:
    if p_value is None:
        return _NONE
    if p_value < 1e-99:
        return "<1e-99"
    return f"{p_value:.3f}" if p_value >= 0.00095 else f"{p_value:.0e}".replace("e-0", "e-")
