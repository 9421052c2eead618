"""The columns that say when: `timestamp`, `round`, `run`, and `request` or `sample`."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rrbstats.model import Floats

from .cells import Column, Table
from .notation import is_missing, read_amounts, written

_DAYS = ("%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", "T%H:%M:%S")
# In seconds this is the year 5138, and in milliseconds 1973.
_LATEST_EPOCH = 1e11
# Spreadsheets count days: these are 2000 to 2050, and 1 January 1970.
_SERIAL_DAYS = (36526, 54789)
_SERIAL_EPOCH = 25569


def epoch_seconds(text: str) -> float | None:
    """Read a date whose day and month cannot be confused. With no zone it is taken as UTC."""
    moment = None
    with suppress(ValueError):
        moment = datetime.fromisoformat(re.sub(r" (UTC|GMT)$", "Z", text))
    for form in () if moment else (day + clock for day in _DAYS for clock in _CLOCKS):
        with suppress(ValueError):
            moment = datetime.strptime(text, form)
            break
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else None


def timestamps(table: Table, column: Column) -> Floats:
    """Give each row's epoch seconds, or NaN."""
    if column.numbers is None and not all(is_missing(t) or written(t) for t in column.texts):
        seconds = []
        for text in column.texts:
            moment = math.nan if is_missing(text) else epoch_seconds(text)
            if moment is None:
                complaint = "is not a clear date; write it as 2024-01-31 14:05 or as epoch seconds"
                raise table.fault(column.first_row(text), column, complaint)
            seconds.append(moment)
        return np.array(seconds)[column.codes]
    values = read_amounts(table, column).values
    if _SERIAL_DAYS[0] <= np.fmin.reduce(values) <= np.fmax.reduce(values) < _SERIAL_DAYS[1]:
        return np.round((values - _SERIAL_EPOCH) * 86400, 3)
    largest, divisor = float(np.fmax.reduce(values)), 1.0
    while largest / divisor > _LATEST_EPOCH:
        divisor *= 1000
    return values / divisor if divisor > 1 else values


def whole_numbers(table: Table, column: Column) -> Floats:
    """Give each row's whole number, or NaN."""
    values = read_amounts(table, column).values
    if (odd := (values % 1 > 0) | (values < 0) | (values > 2**53)).any():
        complaint = "is not a whole number; correct it, or rename the column to make it a label"
        raise table.fault(int(odd.argmax()), column, complaint)
    return values


def position(cell: str) -> float | None:
    """Give a cell's number, or None if it is a name and so tells no order."""
    number = written(cell)
    value = number.with_point if number and not number.unit else None
    return value if value is not None and math.isfinite(value) else None


def positions(column: Column) -> NDArray[Any]:
    """Give each row's `position`, or NaN."""
    if column.spellings is None:
        return column.cells
    return np.array(list(map(position, column.texts)), dtype=float)[column.codes]
