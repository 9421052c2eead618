"""Bars from zero, with intervals and values."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from matplotlib.axes import Axes

from rrbstats.analysis.options import Names
from rrbstats.model import Results

from . import legends
from .canvas import Canvas, canvas_for
from .categories import Categories
from .estimates import Level, describe_levels, levels_of, value_labels
from .grid import Cell
from .grouping import grouped
from .lettering import widest
from .options import ChartKeywords, Drawn
from .roles import subjects_for
from .scales import Ruler, cut_note, mark_cut, rulers, set_numbers
from .styles import Ink

# An interval from two runs can dwarf every bar, so it is drawn only this many bar lengths far.
_LONGEST_INTERVAL = 2


def bar(
    runs: Results,
    metric: Names | None = None,
    *,
    x: Names | None = None,
    percentiles: Iterable[float] | None = None,
    cut: bool = False,
    horizontal: bool | None = None,
    **options: Unpack[ChartKeywords],
) -> Drawn:
    """Draw a metric by one or two labels.

    A bar is the geometric mean over runs, with a t interval on the logs, or a printed figure.

    Parameters
    ----------
    runs
        Runs, printed aggregates, or both.
    metric
        One metric or several; by default, the format's first.
    x
        The labels whose values name the bars.
    percentiles
        Ranks of the measure to draw side by side.
    cut
        Start the axis near the shortest bar, not at zero, and say so on the chart.
    horizontal
        Lay the bars down; by default, only if their names need the room.
    **options
        `by`, `hue`, `col`, `order`, `title`, `style`, `width`, `ax`: see `ChartKeywords`.
    """
    grid = grouped(runs, subjects_for(runs, metric, percentiles), options, sortable=True, x=x)
    levels = levels_of(grid)
    values = {cell: level.value for cell, level in levels.items()}
    reach = _LONGEST_INTERVAL * max(map(abs, values.values()), default=0)
    ends = {c: (max(x.ends[0], -reach), min(x.ends[1], reach)) for c, x in levels.items()}
    with canvas_for(options, grid.panel_titles()) as canvas:
        places = Categories(canvas, grid, horizontal, values=values, least=1.0)
        inks, spans = grid.inks(canvas.style), []
        for ax, cells, ruler in zip(
            canvas.panels(), grid.panels(), rulers(grid, ends), strict=True
        ):
            drawn = {cell: levels[cell] for cell in cells if cell in levels}
            texts = value_labels(drawn, {cell: values[cell] for cell in drawn}, ruler.divisor)
            font, room = _label_font(canvas, places, texts)
            limits = _limits(ruler, min(0.45, room / places.length), cut=cut)
            for cell, level in drawn.items():
                low, high = (end / ruler.divisor for end in ends[cell])
                _draw(canvas, ax, places, cell, level.value / ruler.divisor, inks[cell.keys["hue"]])
                _draw_interval(canvas, ax, places, cell, level, ends[cell], ruler.divisor)
                places.write(ax, cell, high if level.value >= 0 else low, texts[cell], **font)
            places.write_absences(ax, [c for c in cells if c not in drawn], max(0, limits[0]))
            set_numbers(canvas, ax, places.along, ruler.title(), limits, length=places.length)
            places.set_names(ax)
            if limits[0] < 0:
                zero = ax.axvline if places.horizontal else ax.axhline
                zero(0, color=canvas.style.muted, linewidth=0.8)
            if limits[0] > 0:
                mark_cut(canvas, ax, places.along)
            spans.append(limits)
        shortened = any(ends[cell] != level.ends for cell, level in levels.items())
        return canvas.finish(
            describe_levels(levels.values(), grid.alpha),
            "An interval that ends in an arrow goes further." * shortened,
            cut_note(spans),
            grid=grid,
            swatch=legends.block,
        )


def _label_font(
    canvas: Canvas, places: Categories, texts: Mapping[Cell, str]
) -> tuple[dict[str, Any], float]:
    """Choose how values are written, and give the room that they take along the bars."""
    size = canvas.style.small
    level = min(size, size * 0.92 * places.pitch / (widest(texts.values(), size) or 1))
    if not places.horizontal and level >= 0.85 * size:
        return {"size": level}, 1.6 * level
    size = min(size, 0.82 * places.pitch)
    font = {"size": size, "rotation": 0 if places.horizontal else 90}
    return font, widest(texts.values(), size) + 0.8 * size


def _limits(ruler: Ruler, share: float, *, cut: bool) -> tuple[float, float]:
    """Span the bars, leaving a share of the axis for their values."""
    low, high = min(ruler.low, 0), max(ruler.high, 0)
    if cut and ruler.low > 0:
        low = max(0, ruler.low - 0.5 * (ruler.high - ruler.low or 0.1 * ruler.low))
    sides = (low < 0) + (high > 0) or 1
    room = (high - low or 1) * share / max(0.2, 1 - sides * share)
    return low - room * (low < 0), high + room * (high > 0 or low == 0)


def _draw(canvas: Canvas, ax: Axes, places: Categories, cell: Cell, value: float, ink: Ink) -> None:
    (ax.barh if places.horizontal else ax.bar)(
        places.position(cell),
        value,
        places.thickness,
        color=ink.colour,
        alpha=0.35 if cell.spoilt else None,
        hatch=ink.hatch,
        edgecolor=canvas.style.background,
        linewidth=0.5,
    )


def _draw_interval(
    canvas: Canvas,
    ax: Axes,
    places: Categories,
    cell: Cell,
    level: Level,
    ends: tuple[float, float],
    divisor: float,
) -> None:
    if level.interval is None:
        return
    position, style = places.position(cell), canvas.style
    pen: dict[str, Any] = {"color": style.text, "linewidth": 0.09 * style.font}
    pen |= {"markersize": min(0.5 * places.pitch, 0.6 * style.font)}
    cap, arrows = ("|", "<>") if places.horizontal else ("_", "v^")
    shown = [end / divisor for end in ends]
    ax.plot(*places.point([position] * 2, shown), marker=cap, gid="interval", **pen)
    for end, whole, arrow in zip(ends, level.interval, arrows, strict=True):
        if end != whole:
            ax.plot(*places.point(position, end / divisor), marker=arrow, **pen)
