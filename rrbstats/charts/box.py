"""Percentile ranges as boxes."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes

from rrbstats.analysis.options import Names
from rrbstats.model import Results, UsageError
from rrbstats.model.measures import Floats
from rrbstats.model.metrics import percentile_name
from rrbstats.model.text import listing

from . import legends
from .canvas import Canvas, canvas_for
from .categories import Categories
from .curves import curves_of, describe_curves
from .grid import Cell, statistic_name
from .grouping import grouped
from .options import ChartKeywords, Drawn
from .roles import checked_ranks, distributed_subject
from .scales import rulers
from .styles import Ink


def box(
    runs: Results,
    metric: Names | None = None,
    *,
    x: Names | None = None,
    percentiles: Iterable[float] = (10, 50, 90),
    log: bool = False,
    horizontal: bool | None = None,
    **options: Unpack[ChartKeywords],
) -> Drawn:
    """Draw each group's range between two percentiles, with a line at a third.

    Parameters
    ----------
    runs, x, horizontal, **options
        As in `bar`.
    metric
        As in `cdf`.
    percentiles
        Three ranks, or five to add whiskers. Printed percentiles are never interpolated.
    log
        Use a log axis.
    """
    ranks = sorted(checked_ranks(percentiles))
    if len(ranks) not in (3, 5):
        raise UsageError(f"a box takes 3 percentiles, or 5 with whiskers; got {len(ranks)}")
    grid = grouped(runs, [distributed_subject(runs, metric)], options, sortable=True, x=x)
    curves = curves_of(grid)
    found = {cell: curve.at(ranks) for cell, curve in curves.items()}
    boxes = {cell: values for cell, values in found.items() if not np.isnan(values).any()}
    if not boxes:
        offered = listing((f"{rank:g}" for rank in next(iter(curves.values())).ranks), most=30)
        raise UsageError(
            f"{grid.cells[0].subject.metric} lacks some of the percentiles "
            f"{', '.join(f'{rank:g}' for rank in ranks)}; choose --percentiles from {offered}"
        )
    with canvas_for(options, grid.panel_titles()) as canvas:
        middles = {cell: float(values[len(ranks) // 2]) for cell, values in boxes.items()}
        places = Categories(canvas, grid, horizontal, values=middles, least=1.0)
        role = "hue" if grid.roles["hue"] else "x"
        inks = grid.inks(canvas.style, role)
        scales = rulers(grid, {cell: list(values) for cell, values in boxes.items()}, whole=True)
        for ax, cells, ruler in zip(canvas.panels(), grid.panels(), scales, strict=True):
            for cell in filter(boxes.__contains__, cells):
                _draw(canvas, ax, places, cell, boxes[cell] / ruler.divisor, inks[cell.keys[role]])
            places.set_axes(ax, ruler, [c for c in cells if c not in boxes], log=log)
        sources = describe_curves([curves[cell] for cell in boxes], lines=False)
        return canvas.finish(_describe(ranks), *sources, grid=grid, swatch=legends.block)


def _describe(ranks: list[float]) -> str:
    names = [statistic_name(percentile_name(rank)) for rank in ranks]
    low, middle, high = names[1:4] if len(names) == 5 else names
    whiskers = f"; whiskers reach {names[0]} and {names[-1]}" * (len(names) == 5)
    return f"Boxes span {low} to {high}, with a line at {middle}{whiskers}."


def _draw(
    canvas: Canvas, ax: Axes, places: Categories, cell: Cell, values: Floats, ink: Ink
) -> None:
    style, position = canvas.style, places.position(cell)
    low, middle, high = values[1:4] if len(values) == 5 else values
    breadth = min(0.85 * places.thickness, 0.5)
    (ax.barh if places.horizontal else ax.bar)(
        position,
        high - low,
        breadth,
        low,
        facecolor=(ink.colour, 0.15 if cell.spoilt else 0.6),
        edgecolor=ink.colour,
        hatch=ink.hatch if canvas.style.patterned and cell.keys["hue"] else "",
    )
    pen: dict[str, Any] = {"color": style.text, "solid_capstyle": "butt"}
    sides = [position - breadth / 2, position + breadth / 2]
    ax.plot(*places.point(sides, [middle] * 2), gid="middle", **pen)
    places.mark_spoilt(ax, cell, values[-1])
    for ends in (values[:2], values[3:]) if len(values) == 5 else ():
        ax.plot(*places.point([position] * 2, ends), color=ink.colour, gid="whisker")
