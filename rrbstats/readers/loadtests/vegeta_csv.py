"""vegeta's `encode -to csv`: one row per request, and no header."""

import re
from collections.abc import Iterator
from pathlib import Path

from rrbstats.model import InputError, Run

from ..source import Source
from .forms import lesser_forms, read_once
from .vegeta_jsonl import attack

# Start (ns), status, latency (ns), bytes out and in, error, body, attack name, sequence. The csv
# module refuses fields as long as a body can be.
_ROW = re.compile(
    r'(\d{19}),(\d{1,3}),(\d{1,18}),\d+,\d+,(?:"(?:[^"]|"")*+"|[^,"]*+),[^,]*+,.*?,\d+(?:,|$)'
)
_START = re.compile(r"\s*\d{19},\d{1,3},\d+,\d+,\d+,")


def recognises(source: Source) -> bool:
    return _START.match(source.head) is not None


@read_once
def read(source: Source) -> list[Run]:
    return [attack(_results(source))]


def companions(source: Source) -> list[Path]:
    return lesser_forms(source, "vegeta-csv", read)


def _results(source: Source) -> Iterator[tuple[float, int, int]]:
    for number, line in enumerate(source.lines(), 1):
        if row := _ROW.match(line):
            yield int(row[1]), int(row[2]), int(row[3])
        elif line.strip(", \t"):
            raise InputError(f"line {number}: is damaged or cut short: it is not a vegeta result")
