"""Units: times are held in s, rates per second and sizes in B, and scaled for people."""

import re
from typing import Literal, NamedTuple

from .text import significant

Kind = Literal["time", "size", "rate"]


class Scale(NamedTuple):
    """A unit's name and a factor; `parse_unit` and `display_scale` say which way it applies."""

    unit: str
    factor: float


def _spellings(groups: dict[str, float]) -> dict[str, float]:
    return {name: factor for names, factor in groups.items() for name in names.split()}


# No bare "m": it is minutes to wrk, and millions or metres to others.
_SECONDS = _spellings(
    {
        "ps picosecond picoseconds": 1e-12,
        "ns nsec nsecs nanos nanosecond nanoseconds": 1e-9,
        "us µs μs usec usecs µsec μsec micros microsecond microseconds": 1e-6,
        "ms msec msecs millis millisecond milliseconds": 1e-3,
        "s sec secs second seconds": 1,
        "min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
    }
)
_BYTES = _spellings(
    {"b byte bytes": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12}
    | {"kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40}
)
_COUNTED = {
    **dict.fromkeys(["r", "req", "reqs", "request", "requests"], "req/s"),
    **dict.fromkeys(["op", "ops", "operations"], "ops/s"),
    **dict.fromkeys(["i", "it", "iter", "iters", "iterations"], "i/s"),
    **dict.fromkeys(["frame", "frames"], "fps"),
}
_RATES = {"rps": "req/s", "qps": "req/s", "ips": "i/s", "fps": "fps"}
_DISPLAY = {
    "s": [("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0)],
    "B": [("B", 1.0), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9), ("TB", 1e12)],
    "B/s": [("B/s", 1.0), ("kB/s", 1e3), ("MB/s", 1e6), ("GB/s", 1e9)],
}


def parse_unit(text: str) -> Scale:
    """Give the unit that values are held in, and the factor that converts them to it.

    Units that are not times, sizes or rates are kept as written, with a factor of 1.

    >>> parse_unit("ms"), parse_unit("Requests per minute").unit
    (Scale(unit='s', factor=0.001), 'req/s')
    """
    written = text.strip()
    name = re.sub(r"\s*/\s*|\s+per\s+", "/", written.lower())
    name = re.sub(r"/(op|iter|iteration|call|req|request)$", "", name)
    if name in _SECONDS:
        return Scale("s", _SECONDS[name])
    if name in _BYTES:
        return Scale("B", _BYTES[name])
    if name in _RATES:
        return Scale(_RATES[name], 1.0)
    what, slash, per = name.rpartition("/")
    if slash and per in _SECONDS and what not in _SECONDS:
        if what in _BYTES:
            return Scale("B/s", _BYTES[what] / _SECONDS[per])
        return Scale(_COUNTED.get(what, f"{what}/s"), 1 / _SECONDS[per])
    return Scale(written, 1.0)


def kind_of(unit: str) -> Kind | None:
    """Say what a held unit measures."""
    if unit == "s":
        return "time"
    if unit == "B":
        return "size"
    return "rate" if unit == "fps" or unit.endswith("/s") else None


def display_scale(unit: str, magnitude: float) -> Scale:
    """Give the unit to show values of about `magnitude` in, and the factor to divide them by."""
    steps = _DISPLAY.get(unit)
    if steps is None or magnitude == 0:
        return Scale(unit, 1.0)
    fitting = [step for step in steps if abs(magnitude) >= 0.9995 * step[1]]
    return Scale(*(fitting[-1] if fitting else steps[0]))


def format_value(value: float, unit: str, *, like: float | None = None, digits: int = 3) -> str:
    """Write a held value for people, in the unit that suits `like` (by default, itself).

    >>> format_value(0.00321, "s")
    '3.21 ms'
    """
    shown, divisor = display_scale(unit, value if like is None else like)
    return f"{significant(value / divisor, digits)} {shown}".strip()
