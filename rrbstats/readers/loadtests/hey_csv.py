"""hey's `-o csv`: one row per response. A request that got none leaves no row."""

from rrbstats.model import Run

from ..source import Source
from .hey import RESOLUTION
from .request_log import RequestLog
from .rows import find_layout, layout_of, whole

_COLUMNS = ("response-time", "dns+dialup")


def recognises(source: Source) -> bool:
    return find_layout(source, *_COLUMNS) is not None


def read(source: Source) -> list[Run]:
    layout = layout_of(source, *_COLUMNS)
    time = layout.column("response-time")
    # Early versions have neither.
    status, offset = layout.optional("status-code"), layout.optional("offset")
    log = RequestLog("s", RESOLUTION)
    for line, cells in layout.rows(source):
        latency = layout.amount(cells[time], line)
        failed = status is not None and whole(cells[status], line) >= 400
        log.add(latency, "status" if failed else None)
        if offset is not None:
            start = layout.amount(cells[offset], line)
            log.cover(start, start + latency)
    return [log.run(log.rate())]
