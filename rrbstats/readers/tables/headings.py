"""What a column's header or a metric cell says: `P99 Latency (ms)` is latency, p99, in ms."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from rrbstats.model import Metric
from rrbstats.model.metrics import parse_statistic
from rrbstats.model.tidy import ERRORS_PREFIX, RESERVED_COLUMNS
from rrbstats.model.units import kind_of, parse_unit

from .notation import is_unit

_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_SYNONYMS = {"average": "mean", "minimum": "min", "maximum": "max", "sd": "stddev", "std": "stddev"}
_REWRITES = [
    (r"\b(?:std|standard)\.? dev(?:iation)?\b", "stddev"),
    (r"\b(\d+(?:\.\d+)?) ?(?:%(?:ile)?|(?:th|st|nd|rd)(?: percentile| pct)?\b)", r"p\1"),
    (r"\bp(99) ?(9+|5)\b", r"p\1.\2"),
    (r"\bp\((\d+(?:\.\d+)?)\)", r"p\1"),
    (r" ?/ ?| per ", "/"),
]
# As the last word of a name these mean something else more often: `time_b`, `latency_min`.
_UNITS_ONLY_IN_BRACKETS = {"b", "h", "min", "byte", "second", "minute", "hour"}


class Heading(NamedTuple):
    """A figure's name in parts. `measure` is empty if only a statistic or a unit is named."""

    measure: str
    statistic: str | None = None
    unit: str = ""


def plain_name(header: str) -> str:
    """Give a header in lower case, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", header).lower().split())


def reserved_name(header: str) -> str | None:
    """Say which of the columns that are never labels this is, if any."""
    name = plain_name(header)
    if name not in RESERVED_COLUMNS and (heading := parse_heading(header)).unit:
        name = heading.measure if heading.measure in ("value", "timestamp") else name
        return name if name in RESERVED_COLUMNS and not heading.statistic else None
    name = "unit" if name == "units" else name
    return name if name in RESERVED_COLUMNS else None


def statistic_named(text: str) -> str | None:
    """Give the one spelling of `Average`, `99th percentile` or `p999`."""
    name = _rewritten(plain_name(text))
    return parse_statistic(_SYNONYMS.get(name, name))


def _rewritten(name: str) -> str:
    name = name.replace("_", " ")
    for old, new in _REWRITES:
        name = re.sub(old, new, name)
    return name


@lru_cache(maxsize=2**12)
def parse_heading(header: str) -> Heading:
    """Split a header into its measure, statistic and unit."""
    name = plain_name(header)
    if name.startswith(ERRORS_PREFIX):
        return Heading(name)
    name, unit, statistic = _without_brackets(_rewritten(name))
    words = re.findall(r"[^\s,:-]+", name)
    if unit and words and is_unit(words[-1]) and parse_unit(words[-1]) == parse_unit(unit):
        words.pop()
    for _ in range(2):  # The unit and the statistic come in either order.
        if words and not unit:
            words, unit = _without_unit(words)
        if words and not statistic:
            words, statistic = _without_statistic(words)
    return Heading("_".join(words).rstrip("."), statistic, unit)


def _without_brackets(name: str) -> tuple[str, str, str | None]:
    unit, statistic, rest = "", None, []
    parts = [part.strip() for inside in _BRACKETS.findall(name) for part in inside.split(",")]
    for part in sorted(parts, key=lambda part: part == "min"):
        if unit and is_unit(part) and parse_unit(part) == parse_unit(unit):
            continue
        if not unit and (is_unit(part.removeprefix("in ")) or part == "count"):
            unit = part.removeprefix("in ")
        elif not statistic and statistic_named(part):
            statistic = statistic_named(part)
        else:
            rest.append(part)
    return " ".join([_BRACKETS.sub(" ", name), *rest]), unit, statistic


def _without_unit(words: list[str]) -> tuple[list[str], str]:
    *before, last = words
    if last in _UNITS_ONLY_IN_BRACKETS:
        return words, ""
    if before and is_unit(rate := f"{before[-1]}/{last}") and before[-1] in ("req", "reqs", "ops"):
        return before[:-1], rate
    if is_unit(last):
        stem, slash, per = last.partition("/")
        # `time/s` is a time in seconds, and `errors/s` must keep its name.
        if slash and not before and stem in ("time", "latency", "duration"):
            return [stem], per
        counted = slash and parse_unit(last).unit == f"{stem}/s" and stem not in ("req", "ops", "i")
        return (words if counted else before[:-1] if before[-1:] == ["in"] else before), last
    return words, ""


def _without_statistic(words: list[str]) -> tuple[list[str], str | None]:
    dotted = Metric.parse(words[-1])
    if dotted.statistic:
        return [*words[:-1], dotted.measure], dotted.statistic
    for index in (len(words) - 1, 0):
        statistic = statistic_named(words[index].rstrip("."))
        if statistic not in (None, "value", "first", "final"):
            return words[:index] + words[index + 1 :], statistic
    return words, None


def measure_for(unit: str, *, has_percentiles: bool = False) -> str:
    """Name the measure of a column that gives only a statistic or a unit."""
    held = parse_unit(unit).unit
    if held == "fps":
        return held
    names = {"time": "latency" if has_percentiles else "time", "rate": "throughput", "size": "size"}
    return names.get(kind_of(held) or "", "value")
