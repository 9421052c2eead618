"""Locust's `_stats.csv`: one row per endpoint, and their total. Times are ms."""

from collections.abc import Iterator
from pathlib import Path

from rrbstats.model import InputError, NotAResultError, Run
from rrbstats.model.metrics import parse_statistic

from ..source import Source
from .forms import files_beside
from .outcome import by_endpoint, load_test_run, printed_times
from .rows import Layout, column_key, find_layout, layout_of, whole

_COLUMNS = ("request count", "failure count", "name", "median response time")
_EXACT = {"mean": "average response time", "p0": "min response time", "p100": "max response time"}
# The other files that `--csv` writes, by the end of their names. None is a run.
_BY_PRODUCTS = {
    "stats_history.csv": ("user count", "total request count"),
    "failures.csv": ("occurrences", "method", "name", "error"),
    "exceptions.csv": ("traceback", "count", "message", "nodes"),
}


def recognises(source: Source) -> bool:
    return find_layout(source, *_COLUMNS) is not None or _is_by_product(source)


def read(source: Source) -> list[Run]:
    if _is_by_product(source):
        raise NotAResultError("is one of Locust's side files; give the test's _stats.csv")
    layout = layout_of(source, *_COLUMNS)
    endpoints: dict[str, Run] = {}
    total = None
    for line, cells in layout.rows(source):
        row = {name: cell.strip() for name, cell in zip(layout.names, cells, strict=True)}
        name = f"{row.get('type', '')} {row['name']}".strip()
        if name in ("Aggregated", "None Aggregated") and total is None:
            total = _run(row, layout, line)
        elif name in endpoints or name == "Aggregated":
            raise InputError(f"line {line}: {name!r} comes twice; keep each run in its own file")
        elif whole(row["requestcount"], line):
            endpoints[name] = _run(row, layout, line)
    if total is None:
        raise InputError("is cut short: it has no Aggregated row")
    if sum(run.attempts or 0 for run in endpoints.values()) > (total.attempts or 0):
        raise InputError("its rows hold more requests than Aggregated; remove any that were added")
    return by_endpoint(total, endpoints)


def companions(source: Source) -> Iterator[Path]:
    prefix = Path(source.name).name.rpartition("stats.csv")[0]
    names = tuple(prefix + ending for ending in _BY_PRODUCTS)
    beside = files_beside(source, lambda name: name.startswith(names))
    return (Path(other.name) for other in beside if _is_by_product(other))


def _is_by_product(source: Source) -> bool:
    return any(find_layout(source, *columns) for columns in _BY_PRODUCTS.values())


def _run(row: dict[str, str], layout: Layout, line: int) -> Run:
    def amount(column: str) -> float | None:
        cell = row.get(column_key(column), "N/A")
        return None if cell.upper() == "N/A" else layout.amount(cell, line)

    attempts, failed = whole(row["requestcount"], line), whole(row["failurecount"], line)
    # "100%" is a rounded copy of the maximum.
    columns = {
        statistic: name
        for name in row
        if name.endswith("%") and (statistic := parse_statistic(f"p{name[:-1].replace(',', '.')}"))
    }
    figures = {statistic: amount(name) for statistic, name in (columns | _EXACT).items()}
    # Percentiles are rounded to two significant digits, and to whole ms.
    median = figures.get("p50") or 0
    step = 10 ** sum(median >= bound for bound in (100, 1000, 10_000))
    latency = printed_times(figures, "ms", count=attempts, resolution=step)
    answered = failed < attempts or bool(amount("average content size"))
    errors = {"failed": failed}
    return load_test_run(amount("requests/s"), latency, errors, attempts, answered=answered)
