"""Small pieces of wording shared by messages and outputs."""

import math
import re
from collections.abc import Iterable

# Control codes, line separators, and the marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that would act on a terminal or break a line."""
    return _UNPRINTABLE.sub(lambda found: ascii(found.group())[1:-1], text)


def listing(items: Iterable[str], *, most: int = 4) -> str:
    """Join items with commas, counting those past the first `most`."""
    names = list(items)
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return ", ".join(names)


def counted(count: int, noun: str) -> str:
    """`1 run`, `2 runs`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def significant(value: float, digits: int = 3) -> str:
    """Round to `digits` significant figures, keeping every digit before the point."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits - 1}e}"
    rounded = float(f"{value:.{digits - 1}e}")
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(rounded))))}f}"


def percent(change: float) -> str:
    """A relative change with its sign: `+3.09%`, `-27.3%`, `+104%`."""
    if change == 0:
        return "0%"
    size = abs(change) * 100
    if size >= 1e7:
        return f"{change * 100:+.0e}%"
    # A fall of 99.97% must not read as 100%.
    decimals = 2 if size < 9.995 or -1 < change < -0.999 else 1 if size < 99.95 else 0
    return f"{change * 100:+.{decimals}f}%"
