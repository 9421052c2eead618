"""The key to a chart's colours."""

from collections.abc import Callable

from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .canvas import Canvas
from .grid import Grid
from .options import Drawn
from .styles import Ink


def finish(canvas: Canvas, grid: Grid, swatch: Callable[[Ink], Artist], *caption: str) -> Drawn:
    """Finish a chart with a swatch for each colour, and the grid's notes after the caption."""
    inks = grid.inks(canvas.style) if grid.roles["hue"] else {}
    entries: dict[str, Artist] = {}
    for key, ink in inks.items():
        name = grid.marked_name("hue", key)
        entries[name + "'" * (name in entries)] = swatch(ink)
    return canvas.finish([*caption, *grid.notes], entries, grid.heading("hue"))


def block(ink: Ink) -> Artist:
    return Patch(facecolor=ink.colour, hatch=ink.hatch, edgecolor="white", linewidth=0)


def dot(ink: Ink) -> Artist:
    return Line2D([], [], color=ink.colour, marker=ink.marker, linestyle="")


def stroke(ink: Ink) -> Artist:
    return Line2D([], [], **ink.line)


def dotted_stroke(ink: Ink) -> Artist:
    return Line2D([], [], marker=ink.marker, **ink.line)
