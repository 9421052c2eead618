"""A matrix of two labels, with a bubble in each cell."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from matplotlib.axes import Axes
from matplotlib.colors import Colormap, to_rgb
from matplotlib.patheffects import withStroke

from rrbstats.analysis.options import Names
from rrbstats.model import Results, UsageError

from .canvas import Canvas, canvas_for
from .estimates import describe_levels, levels_of, value_labels
from .grid import Cell, Grid, name_of
from .grouping import grouped
from .lettering import LEADING, most_lines, widest, widest_word, width_of, wrapped
from .options import ChartKeywords, Drawn
from .roles import only_subject
from .scales import Ruler, rulers, set_title

# In ems: the largest bubble that still looks like part of a table.
_LARGEST_PITCH = 6.0
_SMALLEST_LABEL = 4.5
# Not "the best": only `compare` can say whether the lead is more than noise.
_RINGED: dict[str | None, str] = {
    "higher": "The highest is ringed.",
    "lower": "The lowest is ringed.",
}


def bubble(
    runs: Results,
    metric: Names | None = None,
    *,
    x: Names | None = None,
    y: Names | None = None,
    **options: Unpack[ChartKeywords],
) -> Drawn:
    """Draw a metric for each combination of two labels, and ring the best.

    A bubble's area is in proportion to the geometric mean over runs, or to a printed figure.

    Parameters
    ----------
    runs, metric, **options
        As in `bar`, but with one metric and no `hue`, since colour follows the value.
    x, y
        The labels along each side, such as `"ruby"` and `"processes,threads"`.
    """
    grid = grouped(runs, [only_subject(runs, metric)], options, x=x, y=y)
    if grid.roles["hue"] or not (grid.roles["x"] and grid.roles["y"]):
        raise UsageError("a bubble chart takes labels for --x and --y, and no --hue")
    levels = levels_of(grid)
    values = {cell: level.value for cell, level in levels.items()}
    if min(values.values()) < 0:
        raise UsageError("an area cannot show a negative value; draw a bar chart")
    with canvas_for(options, grid.panel_titles()) as canvas:
        canvas.stack()
        names, pitch, rotation = _arrange(canvas, grid)
        scales = rulers(grid, {cell: [value] for cell, value in values.items()})
        for ax, cells, ruler in zip(canvas.panels(), grid.panels(), scales, strict=True):
            _draw(canvas, ax, grid, cells, values, ruler, pitch)
            ax.set_xticks(range(len(names[0])), names[0], rotation=rotation, parse_math=False)
            ax.set_yticks(range(len(names[1])), names[1], parse_math=False)
            ax.set(xlim=(-0.5, len(names[0]) - 0.5), ylim=(len(names[1]) - 0.5, -0.5))
            ax.tick_params(length=0)
            ax.spines[:].set_visible(False)
            set_title(canvas, ax, "x", grid.heading("x"), 0.6 * canvas.room)
            set_title(canvas, ax, "y", grid.heading("y"), canvas.plot_height)
            words = [
                ax.get_title("left"),
                wrapped(ruler.title(), 0.6 * canvas.room, canvas.style.font),
            ]
            ax.set_title("\n".join(filter(None, words)), loc="left", parse_math=False)
        full = len(values) == len(names[0]) * len(names[1]) * len(scales)
        caption = [
            "Area and colour grow with the value.",
            _RINGED.get(scales[0].direction, ""),
            "A dash means no data." * (not full),
            describe_levels(levels.values(), None),
        ]
        return canvas.finish(*caption, grid=grid)


def _arrange(canvas: Canvas, grid: Grid) -> tuple[tuple[list[str], list[str]], float, float]:
    """Fit the matrix: give the names on x and y, a cell's size, and the x names' rotation."""
    size, font = canvas.style.small, canvas.style.font
    rows = [wrapped(name_of(key), 0.28 * canvas.room, size) for key in grid.levels["y"]]
    columns = [name_of(key) for key in grid.levels["x"]]
    slot = (canvas.room - widest(rows, size) - 3.5 * font) / len(columns)
    upright = [wrapped(name, slot - 0.5 * size, size) for name in columns]
    turned = widest_word(columns, size) > slot - 0.5 * size or most_lines(upright) > 3
    if turned:
        lines = max(1, int(slot // (LEADING * size)))
        length = max(12 * size, 1.25 * widest(columns, size) / lines)
        upright = [wrapped(name, length, size) for name in columns]
    below = widest(upright, size) if turned else LEADING * size * most_lines(upright)
    pitch = min(slot, _LARGEST_PITCH * size)
    tall = max(pitch, (LEADING * most_lines(rows) + 0.5) * size)
    canvas.depth = tall * len(rows) + below + 6 * font
    pitch = min(pitch, (canvas.plot_height - below) / len(rows)) if canvas.is_sized else pitch
    if pitch < 2.5 * _SMALLEST_LABEL:
        raise UsageError("the bubbles do not fit; give the chart more room, or swap --x and --y")
    return (upright, rows), pitch, 90 if turned else 0


def _colours(canvas: Canvas) -> Colormap:
    import seaborn

    name = "light:#6699cc" if canvas.style.patterned else "mako" if canvas.style.dark else "crest"
    colours: Colormap = seaborn.color_palette(name, as_cmap=True)
    return colours


def _draw(
    canvas: Canvas,
    ax: Axes,
    grid: Grid,
    cells: Sequence[Cell],
    values: Mapping[Cell, float],
    ruler: Ruler,
    pitch: float,
) -> None:
    style, colours = canvas.style, _colours(canvas)
    drawn = {cell: values[cell] for cell in cells if cell in values}
    texts = value_labels(cells, drawn, ruler.divisor)
    size = min(style.small, 0.72 * pitch / (widest([texts[c] for c in drawn], 1) or 1))
    sound = [value for cell, value in drawn.items() if not cell.spoilt]
    best = (
        (min if ruler.direction == "lower" else max)(sound) if sound and ruler.direction else None
    )
    places = {cell: (grid.place(cell, "x"), grid.place(cell, "y")) for cell in cells}
    font: dict[str, Any] = {"ha": "center", "va": "center_baseline", "size": size}
    for cell, value in drawn.items():
        share = value / ruler.divisor / (ruler.high or 1)
        diameter = 0.86 * pitch * share**0.5
        colour = colours(0.3 + 0.7 * share if style.dark else 0.08 + 0.92 * share)
        alpha = 0.3 if cell.spoilt else 1
        ax.scatter(*places[cell], s=diameter**2, color=colour, alpha=alpha, lw=0, gid="bubble")
        is_best = value == best and not cell.spoilt
        if is_best:
            ring = max(diameter, width_of(texts[cell], size)) + 0.09 * pitch
            pen: dict[str, Any] = {"facecolors": "none", "edgecolors": style.worse, "gid": "best"}
            ax.scatter(*places[cell], s=ring**2, lw=0.035 * pitch, clip_on=False, **pen)
        light = not style.dark if cell.spoilt else _is_light(colour)
        text = ax.text(*places[cell], texts[cell], color="black" if light else "white", **font)
        if width_of(texts[cell], size) > 0.85 * diameter and light == style.dark:
            # The number lies partly on the page, where its colour would vanish.
            text.set_path_effects([withStroke(linewidth=0.25 * size, foreground=colour)])
    failed = {places[cell] for cell in cells if cell.spoilt}
    for column in range(len(grid.levels["x"])):
        for row in range(len(grid.levels["y"])):
            if (column, row) not in map(places.get, drawn):
                words = "failed" if (column, row) in failed else "–"
                ax.text(column, row, words, color=style.muted, **font)


def _is_light(colour: Any) -> bool:
    red, green, blue = (channel**2.2 for channel in to_rgb(colour))
    return bool(0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.24)
