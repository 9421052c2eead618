"""Numbers as people write them: decimal commas, thousands separators, a unit alongside."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rrbstats.model import Floats
from rrbstats.model.units import kind_of, parse_unit

from .cells import Column, Table

_MISSING = {"", "-", "--", "–", "—", "na", "n/a", "null", "none"}
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity|∞)", re.IGNORECASE)
_CELL = re.compile(r"([-+]?[.,]?[0-9](?:[0-9.,' ]*[0-9.])?)([eE][-+]?[0-9]+)? ?(\D.*)?")
_SPELLING = {
    mark: re.compile(
        rf"[-+]?([0-9]*|[1-9][0-9]{{0,2}}([{other}' ][0-9]{{3}})+"
        rf"|[1-9][0-9]?([{other}][0-9]{{2}})+[{other}][0-9]{{3}})([{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}


class Written(NamedTuple):
    """A cell's number if the decimal mark is a point, and if it is a comma, with its unit."""

    with_point: float | None
    with_comma: float | None
    unit: str = ""


class Amounts(NamedTuple):
    """A column's numbers (NaN where missing), and the unit in each cell if any has one."""

    values: Floats
    units: Column | None = None


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_unit(text: str) -> bool:
    return text == "%" or kind_of(parse_unit(text).unit) is not None


@lru_cache(maxsize=2**14)
def written(cell: str) -> Written | None:
    """Read a cell both ways, or give None if it is no number."""
    if not cell.isascii():
        # Not NFKC throughout, which would turn a footnote mark into a digit.
        cell = re.sub("[\uff01-\uff5e\\s]", lambda it: unicodedata.normalize("NFKC", it[0]), cell)
        cell = cell.replace("−", "-").replace("’", "'")
    found = _CELL.fullmatch(cell) if len(cell) < 400 else None
    if not found or (found[3] and not is_unit(found[3])):
        return None
    digits, exponent, unit = found.groups("")
    point, comma = (
        float(re.sub(f"[^-0-9{mark}]", "", digits).replace(",", ".") + exponent)
        if spelling.fullmatch(digits)
        else None
        for mark, spelling in _SPELLING.items()
    )
    if exponent and point is not None and comma is not None:
        point, comma = (None, comma) if "," in digits else (point, None)
    return None if point is None and comma is None else Written(point, comma, unit)


def is_numeric(cell: str) -> bool:
    """Say whether a cell is meant as a number, finite or not."""
    return written(cell) is not None or _NOT_FINITE.fullmatch(cell) is not None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Give the decimal marks that the cells prove: `12,5` proves a comma, `1,234` nothing."""
    return _marks(map(written, cells))


def _marks(numbers: Iterable[Written | None]) -> set[str]:
    sure = (each for each in numbers if each and None in each)
    return {"," if each.with_point is None else "." for each in sure}


def read_amounts(table: Table, column: Column, beside: Iterable[Column] = ()) -> Amounts:
    """Read a column of numbers. The columns `beside` it may settle its decimal mark."""
    if (values := column.numbers) is not None:
        amounts = Amounts(values)
    else:
        numbers = [written(text) for text in column.texts]
        for text, number in zip(column.texts, numbers, strict=True):
            if number is None and not is_missing(text):
                what = "a finite number" if is_numeric(text) else "a number"
                complaint = f"is not {what}; correct it, or leave it empty"
                raise table.fault(column.first_row(text), column, complaint)
        way = ".,".index(_decimal_mark(table, column, numbers, beside))
        distinct = np.array([each[way] if each else math.nan for each in numbers], dtype=float)
        units = Column.of(column.header, (each.unit if each else "" for each in numbers))
        stated = units.take(column.codes) if any(units.texts) else None
        amounts = Amounts(distinct[column.codes], stated)
    if (infinite := np.isinf(amounts.values)).any():
        complaint = "is not a finite number; correct it, or leave it empty"
        raise table.fault(int(infinite.argmax()), column, complaint)
    return amounts


def _decimal_mark(
    table: Table, column: Column, numbers: list[Written | None], beside: Iterable[Column]
) -> str:
    cells = {text: each for text, each in zip(column.texts, numbers, strict=True) if each}
    marks = _marks(numbers)
    if len(marks) == 2:
        point, comma = (next(t for t in cells if decimal_marks([t]) == {mark}) for mark in ".,")
        complaint = f"has a decimal comma, but {point!r} has a point; use one of them throughout"
        raise table.fault(column.first_row(comma), column, complaint)
    unsure = [text for text, each in cells.items() if each.with_point != each.with_comma]
    if unsure and not marks:
        marks = decimal_marks(text for each in beside for text in each.spellings or ())
    if len(marks) == 1 or not unsure:
        return min(marks, default=".")
    cell = next((text for text in unsure if "," in text), None)
    if cell is None and not _may_group_with_points(table, list(cells.values())):
        return "."
    cell = cell or unsure[0]
    small, large = sorted(number or 0 for number in cells[cell][:2] if not isinstance(number, str))
    complaint = f"could be {large:g} or {small:g}; write it as {large:.0f} or as {small:.4f}"
    raise table.fault(column.first_row(cell), column, complaint)


def _may_group_with_points(table: Table, numbers: list[Written]) -> bool:
    # Spreadsheets write semicolons where the decimal mark is a comma. Elsewhere a point is
    # doubted only in a column like 987, 1.012.
    if table.delimiter in (",", ";"):
        return table.delimiter == ";"
    sizes = [(each.with_point, each.with_comma) for each in numbers if each.with_point]
    as_point, as_comma = np.ptp(np.log(np.abs(np.array(sizes, dtype=float))), axis=0)
    return bool(as_comma + 1 < as_point)
