"""JMeter's CSV results (`.jtl`): one row per request. The latency is `elapsed`, in whole ms."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rrbstats.model import InputError, NotAResultError, Run

from ..source import Source
from .forms import namesakes, read_once
from .outcome import by_endpoint, failure_kind
from .request_log import RequestLog, epoch_seconds
from .rows import Layout, find_layout, layout_of, whole

# Past this many labels they are taken to hold ids, and only the total is given.
MOST_LABELS = 1000

_COLUMNS = ("elapsed", "label", "success")
_HEADER_SIGNS = ("responsecode", "threadname")
_DEFAULT_COLUMNS = (
    *("timestamp", "elapsed", "label", "responsecode", "responsemessage", "threadname"),
    *("datatype", "success", "failuremessage", "bytes", "sentbytes", "grpthreads", "allthreads"),
    *("url", "latency", "idletime", "connect"),
)
_CELL = r'(?:"(?:[^"]|"")*+"|[^,"\n]*+),'
_DEFAULT_ROW = re.compile(rf"\d{{13}},\d+,(?:{_CELL}){{4}}(?:text|bin)?,(?:true|false),")
_SORTABLE_TIME = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d[.,]\d{3}")
_TRANSACTION = re.compile(r"Number\sof\ssamples\sin\stransaction")


class _Sample(NamedTuple):
    label: str
    elapsed: int
    start: float | None
    failure: str | None
    is_transaction: bool


def recognises(source: Source) -> bool:
    return (
        any(find_layout(source, "elapsed", "label", sign) for sign in _HEADER_SIGNS)
        or find_layout(source, *_COLUMNS, "timestamp") is not None
        or _DEFAULT_ROW.match(source.head) is not None
        or _is_statistics(source)
    )


@read_once
def read(source: Source) -> list[Run]:
    if _is_statistics(source):
        raise NotAResultError("is JMeter's dashboard; give the .jtl file that it was made from")
    requests, transactions = RequestLog("ms", 1), RequestLog("ms", 1)
    by_label: dict[str, RequestLog] = {}
    for sample in _samples(source):
        # A transaction repeats its requests' time, so it stays out of the total.
        logs = [transactions if sample.is_transaction else requests]
        if len(by_label) <= MOST_LABELS:
            if sample.label not in by_label:
                by_label[sample.label] = RequestLog("ms", 1)
            logs.append(by_label[sample.label])
        for log in logs:
            log.add(sample.elapsed, sample.failure)
            if sample.start is not None:
                log.cover(sample.start, sample.start + sample.elapsed)
    # With "Generate parent sample", the transactions may be all there is.
    total = requests if requests.count else transactions
    warnings = total.pause_warnings
    labelled = by_label.items() if len(by_label) <= MOST_LABELS else ()
    endpoints = {label: log.run(log.rate(), *warnings) for label, log in labelled}
    return by_endpoint(total.run(total.rate(), *warnings), endpoints)


def companions(source: Source) -> Iterator[Path]:
    total = read(source)[0]
    for other in filter(_is_statistics, namesakes(source)):
        match other.json:
            case {"Total": {"sampleCount": total.attempts, "meanResTime": float(mean)}}:
                if math.isclose(mean / 1000, total.value("latency") or mean / 1000, rel_tol=1e-4):
                    yield Path(other.name)


def _is_statistics(source: Source) -> bool:
    head = source.head
    return head.lstrip().startswith("{") and '"sampleCount"' in head and '"meanResTime"' in head


def _samples(source: Source) -> Iterator[_Sample]:
    headless = _DEFAULT_ROW.match(source.head)
    layout = Layout(_DEFAULT_COLUMNS, ",", 0) if headless else layout_of(source, *_COLUMNS)
    elapsed, label, success = map(layout.column, _COLUMNS)
    optional = ("timestamp", "responsecode", "responsemessage", "samplecount")
    # An absent column reads the empty cell that is added to each row.
    time, code, message, batch = (
        layout.column(name) if name in layout.names else -1 for name in optional
    )
    for line, cells in layout.rows(source):
        cells.append("")
        if cells[batch].strip() not in ("", "1"):
            raise InputError(
                f"line {line}: the row sums up several requests; "
                "record with a sample sender other than Statistical"
            )
        is_transaction = _TRANSACTION.match(cells[message]) is not None
        verdict = cells[success].strip().lower()
        if verdict not in ("true", "false"):
            raise InputError(f"line {line}: success is {cells[success][:40]!r}, not true or false")
        yield _Sample(
            cells[label].strip(),
            whole(cells[elapsed], line),
            _start(cells[time].strip(), line),
            None if verdict == "true" else _failure(cells[code].strip(), cells[message]),
            is_transaction,
        )


def _start(moment: str, line: int) -> float | None:
    """Read a time stamp in ms. Its format is a setting, and only the unambiguous ones are read."""
    if len(moment) == 13 and moment.isdecimal():
        return int(moment)
    if _SORTABLE_TIME.match(moment):
        return 1000 * epoch_seconds(moment.replace("/", "-"), line)
    return None


def _failure(code: str, message: str) -> str:
    if code.isdecimal():
        return "status" if code >= "400" else "assertion"
    return failure_kind(code + message) if code.startswith("Non HTTP") else "failed"
