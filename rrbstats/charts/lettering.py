"""Measuring and wrapping text, in points, so that room is made for it before it is drawn."""

import re
from collections.abc import Iterable
from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from rrbstats.model.text import printable, significant

# The distance from one line of text to the next, in font sizes.
LEADING = 1.25


@lru_cache(maxsize=4096)
def _ems(line: str, bold: bool) -> float:
    font = FontProperties(size=1, weight="bold" if bold else "normal")
    return float(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0])


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    """Give the width of the longest line."""
    return size * max(_ems(printable(line), bold) for line in text.split("\n"))


def widest(texts: Iterable[str], size: float) -> float:
    return max((width_of(text, size) for text in texts), default=0.0)


def widest_word(texts: Iterable[str], size: float) -> float:
    """Give the width that texts can be wrapped to at their spaces and hyphens alone."""
    return widest((word for text in texts for word in re.split(r" |(?<=-)", text)), size)


def most_lines(texts: Iterable[str]) -> int:
    return max((text.count("\n") + 1 for text in texts), default=1)


def wrapped(text: str, width: float, size: float, *, bold: bool = False) -> str:
    """Break text to a width: at spaces, else after punctuation, else anywhere. None is lost."""

    def pieces(part: str, patterns: tuple[str, ...]) -> list[str]:
        if not patterns or width_of(part.rstrip(), size, bold=bold) <= width:
            return [part]
        split = re.findall(patterns[0], part)
        return [piece for each in split for piece in pieces(each, patterns[1:])]

    lines = [""]
    for piece in pieces(printable(text), (r"[^ ]+ *| +", r"[^-_/,=]*[-_/,=]|[^-_/,=]+", r".")):
        if lines[-1] and width_of((lines[-1] + piece).rstrip(), size, bold=bold) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def figures(values: Iterable[float]) -> dict[float, str]:
    """Write values with three significant figures, or four where three would hide a difference."""
    distinct = set(values)
    brief = {value: significant(value) for value in distinct}
    crowded = len(set(brief.values())) < len(distinct) and max(distinct) < 1.25 * min(distinct)
    whole = all(value == round(value) and abs(value) < 1e12 for value in distinct)
    return {
        value: f"{value:,.0f}" if whole else significant(value, 4) if crowded else brief[value]
        for value in distinct
    }
