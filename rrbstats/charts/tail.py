"""Latency against the nines."""

import math
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes

from rrbstats.analysis.options import Names
from rrbstats.model import Results, UsageError
from rrbstats.model.measures import Floats

from . import legends
from .canvas import Canvas, canvas_for
from .curves import Curve, curves_of, describe_absences, describe_curves, draw_curve
from .grouping import grouped
from .lettering import widest
from .options import ChartKeywords, Drawn
from .roles import distributed_subject
from .scales import rulers, set_numbers
from .styles import Ink


def tail(runs: Results, metric: Names | None = None, **options: Unpack[ChartKeywords]) -> Drawn:
    """Draw each group's upper percentiles (p50, p90, p99, p99.9...) and maximum on a log axis.

    A curve ends at the last percentile that its number of samples supports.

    Parameters
    ----------
    runs, metric, **options
        As in `cdf`.
    """
    grid = grouped(runs, [distributed_subject(runs, metric)], options)
    curves = {cell: curve for cell, curve in curves_of(grid).items() if curve.ranks[-1] >= 50}
    if not any(len(_upper(curve)) for curve in curves.values()):
        raise UsageError(
            f"{grid.cells[0].subject.metric} has no percentile between p50 and max; try cdf"
        )
    deepest = max(_nines(_upper(curve)).max(initial=0) for curve in curves.values())
    end = max(deepest, 1) * 1.12 + 0.1
    extents = {cell: list(curve.values[curve.ranks >= 50]) for cell, curve in curves.items()}
    for cell, curve in curves.items():
        extents[cell] += curve.extent(_upper(curve))
    with canvas_for(options, grid.panel_titles()) as canvas:
        inks, scales = grid.inks(canvas.style), rulers(grid, extents, whole=True)
        has_max = any(curve.ranks[-1] == 100 for curve in curves.values())
        for ax, cells, ruler in zip(canvas.panels(), grid.panels(), scales, strict=True):
            for cell in filter(curves.__contains__, cells):
                _draw(ax, curves[cell], inks[cell.keys["hue"]], end, ruler.divisor)
            log = ruler.low > 0
            set_numbers(canvas, ax, "y", ruler.title(log=log), ruler.limits(log=log), log=log)
            _set_nines(canvas, ax, deepest, end if has_max else None)
        caption = [*describe_curves(curves.values()), describe_absences(grid, curves)]
        return canvas.finish(*caption, grid=grid, swatch=legends.dotted_stroke)


def _nines(ranks: Floats) -> Floats:
    """1 for p90, 2 for p99."""
    return -np.log10(1 - ranks / 100)


def _supported(count: int, step: float) -> Floats:
    """Give percentiles from the median to the last that `count` samples can show."""
    last = math.log10(max(count, 2))
    nines: Floats = np.array([math.log10(2), *np.arange(0.4, last, step), last])
    return np.asarray(100 - 100 * 10**-nines)


def _upper(curve: Curve) -> Floats:
    if curve.pool is not None:
        return _supported(curve.pool.count, 0.05)
    return curve.ranks[(curve.ranks >= 50) & (curve.ranks < 100)]


def _draw(ax: Axes, curve: Curve, ink: Ink, end: float, divisor: float) -> None:
    ranks = _upper(curve)
    marked = curve.pool is None
    draw_curve(ax, _nines(ranks), curve.at(ranks) / divisor, ink, marked=marked, gid="curve")
    if curve.ranks[-1] == 100:
        ax.plot(end, curve.values[-1] / divisor, marker=ink.marker, color=ink.colour, gid="max")
    ranks = _supported(min((part.count for part in curve.parts), default=0), 0.1)
    if (band := curve.band(ranks)) is not None:
        ax.fill_between(_nines(ranks), *(band / divisor), color=ink.colour, alpha=0.16, linewidth=0)


def _set_nines(canvas: Canvas, ax: Axes, deepest: float, end: float | None) -> None:
    depths = range(1, max(1, math.floor(deepest + 1e-6)) + 1)
    ticks = {math.log10(2): "p50"} | {
        float(depth): f"p{100 - 100 * 10**-depth:.{max(0, depth - 2)}f}" for depth in depths
    }
    ticks |= {end: "max"} if end else {}
    low, high = 0.22, (end or max(deepest, 1)) * 1.03
    size = canvas.style.small
    per_nine = canvas.plot_width / (high - low)
    kept: dict[float, str] = {}
    # From the right, so that "max" and the deepest nine win where names would touch.
    for place, name in reversed(ticks.items()):
        room = (widest([name], size) + widest(list(kept.values())[-1:], size)) / 2 + 0.6 * size
        if not kept or (min(kept) - place) * per_nine >= room:
            kept[place] = name
    ax.set_xticks(sorted(kept), [kept[place] for place in sorted(kept)])
    ax.set(xlim=(low, high), xlabel="percentile")
    ax.xaxis.grid(True, color=canvas.style.grid)
