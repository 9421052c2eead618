"""ApacheBench's `-g` file: one row per request, in whole ms, sorted by latency."""

from pathlib import Path

from rrbstats.model import Run

from ..source import Source
from .forms import lesser_forms, read_once
from .request_log import RequestLog
from .rows import find_layout, layout_of, whole

_COLUMNS = ("ttime", "seconds", "ctime", "dtime")


def recognises(source: Source) -> bool:
    return find_layout(source, *_COLUMNS) is not None


@read_once
def read(source: Source) -> list[Run]:
    layout = layout_of(source, *_COLUMNS)
    total, seconds = layout.column("ttime"), layout.column("seconds")
    log = RequestLog("ms", resolution=1)
    for line, cells in layout.rows(source):
        log.add(whole(cells[total], line))
        start = 1000 * whole(cells[seconds], line)
        log.cover(start, start)
    # Start times in whole seconds date the run, but are too coarse for a throughput.
    return [log.run(None)]


def companions(source: Source) -> list[Path]:
    return lesser_forms(source, "ab-tsv", read)
