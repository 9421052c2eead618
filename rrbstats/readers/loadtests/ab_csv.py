"""ApacheBench's `-e` file: one row per percentile, not per request."""

from rrbstats.model import InputError, Run

from ..source import Source
from .outcome import load_test_run, printed_times
from .rows import find_layout, layout_of, refuse_cut_end, whole

_COLUMNS = ("percentage served", "time in ms")


def recognises(source: Source) -> bool:
    return find_layout(source, *_COLUMNS) is not None


def read(source: Source) -> list[Run]:
    layout = layout_of(source, *_COLUMNS)
    rank, time = map(layout.column, _COLUMNS)
    figures: dict[str, float] = {}
    for line, cells in layout.rows(source):
        if whole(cells[rank], line) != len(figures) or len(figures) > 100:
            raise InputError(f"line {line}: the percentages must run from 0 to 100 in order")
        figures[f"p{len(figures)}"] = layout.amount(cells[time], line)
        # ab prints three decimals, so a figure that has them is whole.
        if len(figures) >= 100 and cells[time][-4:-3] not in (".", ","):
            refuse_cut_end(source, line)
    # Older versions stop at 99%.
    if len(figures) < 100:
        raise InputError(f"is cut short: it has {len(figures)} of the 101 percentiles")
    return [load_test_run(None, printed_times(figures, "ms"), {}, None)]
