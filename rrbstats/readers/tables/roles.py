"""Which of a table's columns are labels and which are metrics.

In a wide table, names decide where they can. A numeric column whose name settles nothing, and
whose cells look like a setting's, is kept as both: as a label it raises a warning if unlike runs
are pooled, and as a metric it can still be asked for.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from rrbstats.model import InputError
from rrbstats.model.labels import role_of
from rrbstats.model.metrics import kind_named, usual_direction
from rrbstats.model.tidy import ERRORS_PREFIX, LABEL_PREFIX
from rrbstats.model.units import kind_of, parse_unit

from .cells import Column, Table
from .headings import parse_heading, plain_name, reserved_name
from .notation import is_missing, is_numeric, written

_SETTING_WORDS = re.compile(
    r"(.*_)?(threads?|process(es)?|procs|workers?|connections?|clients?|concurrency|seeds?|jobs"
    r"|version|release|build|commit|sha|revision|id|limit|timeout|level|year|status|code)"
    r"|ruby|rails|python|java|jdk|go|php|variant|config|benchmark|name|side|group|label"
    r"|(think|sleep|ramp_?up|start|end)_time|target_.*|trial|rep|repeat|repetition|iter(ation)?"
)
_METRIC_WORDS = re.compile(r"(.*_)?(score|speed|speedup|accuracy|cycles|instructions)")
_ROW_NUMBERS = re.compile(r"|#|no\.?|row|index|unnamed: 0")
_DATE_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
_SAMPLED_CELLS = 1000


@dataclass
class Roles:
    """A table's columns by use. The `doubtful` ones are among both the labels and the metrics."""

    reserved: dict[str, Column] = field(default_factory=dict)
    labels: list[Column] = field(default_factory=list)
    metrics: list[Column] = field(default_factory=list)
    doubtful: list[Column] = field(default_factory=list)

    @property
    def samples(self) -> Column | None:
        """The column that marks samples inside a run."""
        return self.reserved.get("request", self.reserved.get("sample"))


def role_by_name(header: str) -> Literal["reserved", "label", "metric"] | None:
    """Say what a header alone shows its column to be."""
    if reserved_name(header):
        return "reserved"
    measure, statistic, unit = parse_heading(header)
    if plain_name(header).startswith(LABEL_PREFIX) or _SETTING_WORDS.fullmatch(measure):
        return "label"
    if statistic or measure.startswith(ERRORS_PREFIX) or _METRIC_WORDS.fullmatch(measure):
        return "metric"
    measured = kind_named(measure) or usual_direction(measure, "")
    if role_of(measure) != "setting":
        # `duration`, `cpu` and `warmup (s)` may be set or measured.
        return None if measured or unit else "label"
    held = kind_of(parse_unit(unit).unit)
    return "metric" if measured or held == "rate" or (held and not measure) else None


def assign_roles(table: Table) -> Roles:
    """Sort a table's columns by their use."""
    roles = Roles()
    others = []
    for column in table.columns:
        if name := reserved_name(column.header):
            if name in roles.reserved:
                raise InputError(f"has two {name} columns; rename or remove one")
            roles.reserved[name] = column
        elif not (_ROW_NUMBERS.fullmatch(plain_name(column.header)) and _counts_rows(column)):
            others.append(column)
    if "timestamp" not in roles.reserved and (clock := next(filter(_tells_time, others), None)):
        roles.reserved["timestamp"] = others.pop(others.index(clock))
    if "value" in roles.reserved:
        roles.metrics.append(roles.reserved["value"])
    if "metric" not in roles.reserved:
        _sort_wide(others, roles)
    elif roles.metrics:
        roles.labels = others
    else:
        raise InputError("has a metric column but no value column; name the figures' column value")
    if not roles.metrics:
        raise InputError(
            "has no column of measurements; give its header a unit, as in 'time (ms)', "
            "or use metric, unit and value columns"
        )
    return roles


def _tells_time(column: Column) -> bool:
    named = plain_name(column.header) == "time" and column.spellings is not None
    return named and all(map(_DATE_AND_TIME.match, column.texts))


def _sort_wide(columns: list[Column], roles: Roles) -> None:
    undecided = []
    for column in columns:
        role, share = role_by_name(column.header), numeric_share(column)
        if role == "metric" and share != 0:
            roles.metrics.append(column)
        elif role is None and share is not None and share >= 0.5:
            undecided.append(column)
        else:
            roles.labels.append(column)
    likeliest = None
    if undecided and not any(map(numeric_share, roles.metrics)):
        likeliest = max(reversed(undecided), key=lambda c: (_has_unit(c), not _is_whole(c)))
    for column in undecided:
        if column is likeliest or not _looks_set(column, sampled=roles.samples is not None):
            roles.metrics.append(column)
            continue
        roles.labels.append(column)
        if numeric_share(column) == 1:
            roles.metrics.append(column)
            roles.doubtful.append(column)


def numeric_share(column: Column) -> float | None:
    """Give the share of a column's filled cells that are numbers, or None if it has none."""
    if column.spellings is None:
        return None if np.isnan(column.cells).all() else 1.0
    filled = [text for text in column.texts if not is_missing(text)][:_SAMPLED_CELLS]
    return sum(map(is_numeric, filled)) / len(filled) if filled else None


def _has_unit(column: Column) -> bool:
    cells = map(written, (column.spellings or ())[:_SAMPLED_CELLS])
    return bool(parse_heading(column.header).unit) or any(each and each.unit for each in cells)


def _is_whole(column: Column) -> bool:
    if column.numbers is not None:
        return not np.nansum(column.numbers[:_SAMPLED_CELLS] % 1)
    return not any(re.search(r"[.,]\d*[1-9]", text) for text in column.texts[:_SAMPLED_CELLS])


def _looks_set(column: Column, *, sampled: bool) -> bool:
    cells = column.cells
    if sampled:
        # A label that changed from request to request would split one run into many.
        return 4 * int(np.count_nonzero(cells[1:] != cells[:-1])) < len(cells)
    repeats = 2 * len(column.texts) <= len(cells)
    unit = parse_heading(column.header).unit
    if parse_unit(unit).unit == "s" and parse_unit(unit).factor < 1:
        return False  # Whole milliseconds repeat by chance.
    return repeats or (_is_whole(column) and not unit)


def _counts_rows(column: Column) -> bool:
    """Say whether a column only numbers the rows, as pandas' index does."""
    filled = [text for text in column.texts if text]
    distinct = len(filled) == int(np.count_nonzero(column.where(bool)))
    return distinct and all(text.isdigit() for text in filled)
