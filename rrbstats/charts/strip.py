"""Every run as a point, with the estimate and its interval."""

from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rrbstats.analysis.options import Names
from rrbstats.model import Results
from rrbstats.model.measures import Floats

from . import legends
from .canvas import Canvas, canvas_for
from .categories import Categories
from .estimates import Level, describe_levels, levels_of, overrun_note
from .grid import Cell
from .grouping import grouped
from .options import ChartKeywords, Drawn
from .roles import subjects_for
from .scales import rulers

# Past this many points, vector files hold them as one picture.
_MOST_VECTOR_POINTS = 1500
_GOLDEN = (5**0.5 - 1) / 2


def strip(
    runs: Results,
    metric: Names | None = None,
    *,
    x: Names | None = None,
    log: bool = False,
    horizontal: bool | None = None,
    **options: Unpack[ChartKeywords],
) -> Drawn:
    """Draw each run's value beside its group's geometric mean and t interval.

    Runs over the error tolerance are crosses, and are left out of the estimate.

    Parameters
    ----------
    runs, metric, x, horizontal, **options
        As in `bar`.
    log
        Use a log axis.
    """
    grid = grouped(runs, subjects_for(runs, metric), options, sortable=True, x=x)
    levels = levels_of(grid)
    failed = {
        cell: [v for run in cell.failed if (v := run.value(cell.subject.metric)) is not None]
        for cell in levels
    }
    extents = {cell: [*_near_ends(x), *x.values, *failed[cell]] for cell, x in levels.items()}
    count = sum(len(level.values) for level in levels.values())
    with canvas_for(options, grid.panel_titles()) as canvas:
        values = {cell: level.value for cell, level in levels.items()}
        places = Categories(canvas, grid, horizontal, values=values, least=1.6)
        role = "hue" if grid.roles["hue"] else "x"
        inks, style = grid.inks(canvas.style, role), canvas.style
        size = (style.font * (0.48 if count < 40 * len(levels) else 0.3)) ** 2
        panels = zip(canvas.panels(), grid.panels(), rulers(grid, extents), strict=True)
        for ax, cells, ruler in panels:
            for cell in filter(levels.__contains__, cells):
                ink = inks[cell.keys[role]]
                pen: dict[str, Any] = {"s": size, "rasterized": count > _MOST_VECTOR_POINTS}
                sound = _scattered(places, cell, () if cell.spoilt else levels[cell].values)
                ax.scatter(
                    *places.point(sound[0], sound[1] / ruler.divisor),
                    color=ink.colour,
                    marker=ink.marker if role == "hue" else "o",
                    alpha=0.75,
                    linewidths=0,
                    gid="runs",
                    **pen,
                )
                if failed[cell]:
                    at, lost = _scattered(places, cell, failed[cell])
                    pen |= {"color": style.worse, "marker": "x", "gid": "failed"}
                    ax.scatter(*places.point(at, lost / ruler.divisor), **pen)
                _draw_estimate(canvas, ax, places, cell, levels[cell], ruler.divisor)
            places.set_axes(ax, ruler, [c for c in cells if c not in levels], log=log)
        points = "Each point is a run" + "; × had errors" * any(failed.values()) + "."
        estimate = describe_levels(levels.values(), grid.alpha)
        marks = f"Diamond: {estimate[0].lower()}{estimate[1:]}"
        return canvas.finish(
            points * bool(count),
            marks,
            overrun_note(levels, extents),
            grid=grid,
            swatch=legends.dot,
        )


def _near_ends(level: Level) -> tuple[float, float]:
    """Give the interval, as far as it is worth squeezing the points for."""
    low, high = min(level.values, default=level.value), max(level.values, default=level.value)
    reach = 2 * (high - low)
    return max(level.ends[0], low - reach), min(level.ends[1], high + reach)


def _scattered(places: Categories, cell: Cell, values: ArrayLike) -> tuple[Floats, Floats]:
    """Spread points sideways so that neighbours in value stay apart, without any randomness."""
    ordered = np.sort(np.asarray(values, dtype=np.float64))
    shifts = (0.5 + _GOLDEN * np.arange(len(ordered))) % 1 - 0.5
    breadth = min(places.thickness, 0.5)
    return places.position(cell) + breadth * (0.5 * shifts - 0.14), ordered


def _draw_estimate(
    canvas: Canvas, ax: Axes, places: Categories, cell: Cell, level: Level, divisor: float
) -> None:
    style = canvas.style
    position = places.position(cell) + 0.3 * min(places.thickness, 0.5) * bool(level.values)
    if level.interval:
        ends = [end / divisor for end in level.interval]
        ax.plot(*places.point([position] * 2, ends), color=style.text, gid="interval")
    ax.plot(
        *places.point(position, level.value / divisor),
        marker="D",
        color=style.text,
        markerfacecolor=style.background if cell.spoilt else style.text,
        gid="estimate",
    )
    places.mark_spoilt(ax, cell, max(level.values, default=0) / divisor)
