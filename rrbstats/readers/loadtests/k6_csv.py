"""k6's `--out csv`. Its columns differ between versions and settings."""

from collections.abc import Iterator
from pathlib import Path

from rrbstats.model import Run

from ..source import Source
from .forms import lesser_forms, read_once
from .k6_points import DURATION, FAILED, Point, tally
from .request_log import epoch_seconds
from .rows import find_layout, layout_of, whole

_COLUMNS = ("metric_name", "timestamp", "metric_value")
_EPOCH_DIGITS = 10


def recognises(source: Source) -> bool:
    # Other programs' tables have these columns too.
    return find_layout(source, *_COLUMNS, "extra_tags") is not None


def read(source: Source) -> list[Run]:
    return _runs(source)[:1]


def companions(source: Source) -> list[Path]:
    return lesser_forms(source, "k6-csv", _runs)


@read_once
def _runs(source: Source) -> list[Run]:
    return tally(_points(source))


def _points(source: Source) -> Iterator[Point]:
    layout = layout_of(source, *_COLUMNS)
    name, time, value = map(layout.column, _COLUMNS)
    tags = layout.optional("group"), layout.optional("status")
    for line, cells in layout.rows(source):
        if (metric := cells[name].strip()) in (DURATION, FAILED):
            group, status = ("" if column is None else cells[column].strip() for column in tags)
            end = _seconds(cells[time].strip(), line)
            yield Point(metric, end, layout.amount(cells[value], line), group, status)


def _seconds(moment: str, line: int) -> float:
    """Read a time in any of k6's formats: ISO 8601, or seconds to nanoseconds since 1970."""
    if not moment.isdecimal():
        return epoch_seconds(moment, line)
    return whole(moment, line) / 10.0 ** max(0, len(moment) - _EPOCH_DIGITS)
