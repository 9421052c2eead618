"""The figures on a line of Go benchmark output."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

from rrbstats.model import Direction, InputError, Measure, Scalar
from rrbstats.model.units import parse_unit

# Any other unit is the name of its own measure.
STANDARD_UNITS = {
    "ns/op": "time",
    "B/op": "allocated",
    "allocs/op": "allocations",
    "MB/s": "bandwidth",
}
_MEASURES = STANDARD_UNITS | {"sec/op": "time", "B/s": "bandwidth"}
_scale = lru_cache(maxsize=256)(parse_unit)


def _measure(unit: str) -> str:
    return _MEASURES.get(unit, unit)


@dataclass
class Units:
    """What a file's `Unit` lines declare. They hold for the whole file, wherever they stand."""

    directions: dict[str, Direction] = field(default_factory=dict)
    exact: set[str] = field(default_factory=set)

    def declare(self, words: list[str]) -> None:
        """Take in the words after `Unit`: a unit, then `key=value` pairs."""
        for word in words[1:]:
            if word in ("better=lower", "better=higher"):
                self.directions[_measure(words[0])] = "lower" if "lower" in word else "higher"
            elif word == "assume=exact":
                self.exact.add(_measure(words[0]))

    def measures(self, words: list[str], number: int) -> dict[str, Measure]:
        """Read the `value unit` pairs that follow the iteration count on line `number`."""
        if not words or len(words) % 2:
            raise InputError(f"line {number}: the result is incomplete")
        measures: dict[str, Measure] = {}
        for text, stated in zip(words[::2], words[1::2], strict=True):
            try:
                value = float(text)
            except ValueError:
                raise InputError(f"line {number}: {text[:80]!r} is not a number") from None
            name = _measure(stated)
            unit, factor = _scale(stated)
            if stated in _MEASURES and value < 0:
                raise InputError(f"line {number}: {text} {stated} is negative")
            # NaN and Inf come from a division by zero, and mean no data.
            if math.isfinite(value * factor):
                direction, exact = self.directions.get(name), name in self.exact
                measures[name] = Scalar(value * factor, unit=unit, direction=direction, exact=exact)
        return measures
