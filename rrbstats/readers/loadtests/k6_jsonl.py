"""k6's `--out json`."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from rrbstats.model import InputError, Run

from ..source import Source
from .forms import lesser_forms, read_once
from .json_lines import first_record_has, records
from .k6_points import DURATION, FAILED, Point, tally
from .outcome import LARGEST
from .request_log import epoch_seconds


class _Tags(msgspec.Struct):
    group: str = ""
    status: str = ""


class _Data(msgspec.Struct):
    time: str = ""
    value: float | None = None
    tags: _Tags | None = None


class _Line(msgspec.Struct):
    type: str
    metric: str
    data: _Data


def recognises(source: Source) -> bool:
    kinds = ("Metric", "Point")
    return any(first_record_has(source, "type", "data", "metric", kind) for kind in kinds)


def read(source: Source) -> list[Run]:
    return _runs(source)[:1]


def companions(source: Source) -> list[Path]:
    return lesser_forms(source, "k6-jsonl", _runs)


@read_once
def _runs(source: Source) -> list[Run]:
    return tally(_points(source))


def _points(source: Source) -> Iterator[Point]:
    for number, line in records(source, _Line, containing=(DURATION, FAILED)):
        if line.type == "Point" and line.metric in (DURATION, FAILED):
            value, tags = line.data.value, line.data.tags or _Tags()
            if value is None or not 0 <= value <= LARGEST:
                raise InputError(f"line {number}: the value is not a number of zero or more")
            end = epoch_seconds(line.data.time, number)
            yield Point(line.metric, end, value, tags.group, tags.status)
