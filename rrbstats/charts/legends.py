"""The key to a chart's colours."""

import math
from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .grid import Grid
from .lettering import widest, wrapped
from .options import Drawn
from .styles import Ink, Style

Swatch = Callable[[Ink], Artist]


def add_legend(
    host: Drawn, style: Style, grid: Grid, swatch: Swatch, room: float, **place: Any
) -> Artist:
    """Name each colour, in as many columns as `room` points can hold."""
    size, inks = style.small, grid.inks(style)
    names = [wrapped(grid.marked_name("hue", key), room - 4 * size, size) for key in inks]
    fitting = max(1, int((room + size) // (widest(names, size) + 4.2 * size)))
    columns = math.ceil(len(names) / math.ceil(len(names) / fitting))
    # matplotlib fills columns first, but people read across.
    turn = sorted(range(len(names)), key=lambda index: index % columns)
    handles = list(map(swatch, inks.values()))
    legend = host.legend(
        [handles[index] for index in turn],
        ["name"] * len(names),
        ncols=columns,
        title=wrapped(grid.heading("hue"), room, size, bold=True) or None,
        title_fontproperties={"weight": "bold", "size": size},
        alignment="left",
        **place,
    )
    # Named afterwards, because matplotlib before 3.10 drops a name that starts with "_".
    for text, index in zip(legend.get_texts(), turn, strict=True):
        text.set_text(names[index])
    return legend


def block(ink: Ink) -> Artist:
    return Patch(facecolor=ink.colour, hatch=ink.hatch, edgecolor="white", linewidth=0)


def dot(ink: Ink) -> Artist:
    return Line2D([], [], color=ink.colour, marker=ink.marker, linestyle="")


def stroke(ink: Ink) -> Artist:
    return Line2D([], [], **ink.line)


def dotted_stroke(ink: Ink) -> Artist:
    return Line2D([], [], marker=ink.marker, **ink.line)
