"""The keyword arguments that charts share."""

import re
from collections.abc import Iterable, Mapping
from typing import TypedDict

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rrbstats.analysis.options import Names
from rrbstats.model import UsageError, unknown_choice

Drawn = Axes | Figure

DPI = 200

_PER_INCH = {"": 1.0, "in": 1.0, "cm": 2.54, "mm": 25.4, "pt": 72.0, "px": DPI}
_SMALLEST_INCHES, _LARGEST_INCHES = 1.5, 50


class LookKeywords(TypedDict, total=False):
    """How a chart looks. None means the default.

    Attributes
    ----------
    title, note
        Words above the chart, and words to add to its caption.
    style
        `blog` (the default), `paper`, `slides` or `dark`.
    width, height
        Inches, or text such as `"3.33in"`, `"8.5cm"` or `"1200px"`. The height follows the content.
    ax
        Axes to draw on, in place of a new figure.
    """

    title: str | None
    note: str | None
    style: str | None
    width: float | str | None
    height: float | str | None
    ax: Axes | None


class ChartKeywords(LookKeywords, total=False):
    """The look, and how runs are grouped.

    Attributes
    ----------
    by
        Labels to group on. They fill the chart's free places in turn: its axes, then colour.
    hue, col
        Labels whose values each get a colour, or a panel.
    order
        Values to put first, in place of version order; or `"value"` for the best first.
    alpha, error_tolerance
        As in `compare`.
    """

    by: Names | None
    hue: Names | None
    col: Names | None
    order: str | Iterable[object] | None
    alpha: float | None
    error_tolerance: float | None


def check_keywords(given: Mapping[str, object], known: Iterable[str]) -> None:
    """Refuse a misspelt keyword, as Python would."""
    if strange := sorted(set(given).difference(known)):
        raise TypeError(str(unknown_choice("option", strange[0], known)))


def inches(length: float | str, name: str) -> float:
    """Read a length. Pixels are those of a PNG file.

    >>> inches("3.33in", "width"), inches("127mm", "width")
    (3.33, 5.0)
    """
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*([a-z]*)", str(length).strip().lower())
    if not found or found[2] not in _PER_INCH:
        raise UsageError(f"{name} {length!r} is not a length; write 3.33in, 8.5cm, 240pt or 1200px")
    size = float(found[1]) / _PER_INCH[found[2]]
    if not _SMALLEST_INCHES <= size <= _LARGEST_INCHES:
        raise UsageError(
            f"{name} {length} is {size:.3g} inches; give from {_SMALLEST_INCHES}in to "
            f"{_LARGEST_INCHES}in, or name another unit (cm, mm, pt, px)"
        )
    return size
