"""Whole distributions, and how they differ at each percentile."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from rrbstats.analysis.options import Names
from rrbstats.model import Results, UsageError, unknown_choice
from rrbstats.model.measures import Floats

from . import legends
from .canvas import Canvas, canvas_for
from .curves import Curve, curves_of, describe_absences, describe_curves, draw_curve, rank_grid
from .grid import Cell, Grid, Key, name_of
from .grouping import grouped
from .options import ChartKeywords, Drawn
from .roles import distributed_subject
from .scales import Along, axis_of, rulers, set_numbers, signed_percent

# Beyond these, the ratio of two sampled curves is mostly noise, and would flatten the rest.
_RATIO_RANKS = np.arange(1.0, 100)


def cdf(
    runs: Results,
    metric: Names | None = None,
    *,
    ratio: bool = False,
    baseline: object = None,
    turn: bool = False,
    trim: float | None = None,
    log: bool | None = None,
    **options: Unpack[ChartKeywords],
) -> Drawn:
    """Draw each group's cumulative distribution.

    Parameters
    ----------
    runs, **options
        As in `bar`. `by` gives each group a curve.
    metric
        A measure such as `latency`, for its pooled samples or its printed percentiles; or a
        metric such as `throughput` or `latency.p99`, for its distribution over runs.
    ratio, baseline
        Add a panel of the change from the baseline (by default, the first group) at each
        percentile that both have.
    turn
        Put the percentile on the x axis.
    trim
        Stop at this percentile, and say so on the chart.
    log
        Use a log axis for the values; by default, only if they have a long tail.
    """
    if trim is not None and not 1 < trim <= 100:
        raise UsageError(f"trim must be a percentile above 1 and up to 100, such as 99; got {trim}")
    top = trim or 100
    grid = grouped(runs, [distributed_subject(runs, metric)], options)
    curves = curves_of(grid)
    ranks = {cell: _up_to(curve, curve.ranks, top) for cell, curve in curves.items()}
    extents = {cell: curve.extent(ranks[cell]) for cell, curve in curves.items()}
    if not any(extents.values()):
        raise UsageError(f"no printed percentile is as low as {top:g}; trim less")
    base = _baseline(grid, baseline) if ratio or baseline is not None else None
    along: Along = "y" if turn else "x"
    across: Along = "x" if turn else "y"
    with canvas_for(options, grid.panel_titles()) as canvas:
        if base is not None:
            canvas.stack()
        length = canvas.plot_height if turn else canvas.plot_width
        length *= 1 if base is None else 0.8 if turn else 0.62
        canvas.depth *= 1.4 if turn and base is not None else 1
        panels = canvas.panels(None if base is None else "below" if turn else "right")
        scales = rulers(grid, extents, whole=True)
        for ax, cells, ruler in zip(panels, grid.panels(), scales, strict=True):
            for cell in filter(curves.__contains__, cells):
                _draw(canvas, ax, grid, cell, curves[cell], top, ruler.divisor, turn=turn)
            logged = ruler.wants_log(log)
            limits, title = ruler.limits(log=logged), ruler.title(log=logged)
            set_numbers(canvas, ax, along, title, limits, log=logged, length=length)
            set_numbers(canvas, ax, across, "percentile", (-0.02 * top, 1.02 * top))
        caption = [*describe_curves(curves.values()), describe_absences(grid, curves)]
        if base is not None:
            for ax, cells in zip(canvas.companions, grid.panels(), strict=True):
                drawn = {cell: curves[cell] for cell in cells if cell in curves}
                _draw_ratios(canvas, ax, grid, drawn, base, top, along)
            for ax in panels if turn else ():
                ax.set_xlabel("")
                ax.tick_params(labelbottom=False)
            caption.append(f"Change is from {name_of(base)}, at each percentile; it is not a test.")
        caption.append(f"Trimmed at p{top:g}: larger values are not shown." * (top < 100))
        marked = any(curve.marked for curve in curves.values())
        swatch = legends.dotted_stroke if marked else legends.stroke
        return canvas.finish(*caption, grid=grid, swatch=swatch)


def _up_to(curve: Curve, ranks: Floats, top: float) -> Floats:
    return ranks[ranks <= top] if curve.marked else np.append(ranks[ranks < top], top)


def _baseline(grid: Grid, given: object) -> Key:
    keys = {",".join(key): key for key in grid.levels["hue"]}
    if len(keys) < 2:
        raise UsageError("a ratio needs two groups or more; name a label that varies with --by")
    if given is None:
        return grid.levels["hue"][0]
    name = ",".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
    if name not in keys:
        raise unknown_choice("baseline", name, keys)
    return keys[name]


def _draw(
    canvas: Canvas,
    ax: Axes,
    grid: Grid,
    cell: Cell,
    curve: Curve,
    top: float,
    divisor: float,
    *,
    turn: bool,
) -> None:
    ink, ranks = grid.inks(canvas.style)[cell.keys["hue"]], _up_to(curve, curve.ranks, top)
    values = curve.at(ranks) / divisor
    x, y = (ranks, values) if turn else (values, ranks)
    draw_curve(ax, x, y, ink, marked=curve.marked, gid="curve")
    coarse = _up_to(curve, rank_grid(1000, 2), top)
    if (band := curve.band(coarse)) is not None:
        fill = ax.fill_between if turn else ax.fill_betweenx
        fill(coarse, *(band / divisor), color=ink.colour, alpha=0.16, linewidth=0, gid="band")


def _changes(base: Curve, curve: Curve, top: float) -> tuple[Floats, Floats]:
    """Give the percentiles that both curves have, and the change at each in percent."""
    printed = [each.ranks for each in (curve, base) if each.pool is None]
    ranks = printed[0] if printed else _RATIO_RANKS
    before, after = base.at(ranks), curve.at(ranks)
    kept = (ranks <= top) & (before > 0) & ~np.isnan(after)
    return ranks[kept], 100 * (after[kept] / before[kept] - 1)


def _draw_ratios(
    canvas: Canvas,
    ax: Axes,
    grid: Grid,
    curves: Mapping[Cell, Curve],
    base: Key,
    top: float,
    along: Along,
) -> None:
    inks, turn = grid.inks(canvas.style), along == "y"
    first = next((curve for cell, curve in curves.items() if cell.keys["hue"] == base), None)
    seen: list[float] = []
    for cell, curve in curves.items():
        if first is not None and curve is not first:
            ranks, changes = _changes(first, curve, top)
            x, y = (ranks, changes) if turn else (changes, ranks)
            marked = curve.pool is None or first.pool is None
            draw_curve(ax, x, y, inks[cell.keys["hue"]], marked=marked, gid="ratio")
            seen += list(changes)
    if not seen:
        words: dict[str, Any] = {"ha": "center", "size": canvas.style.small}
        ax.text(0.5, 0.7, "no shared\npercentiles", transform=ax.transAxes, **words)
    (ax.axhline if turn else ax.axvline)(0, linewidth=1, **inks[base].line)
    length = 0.4 * canvas.plot_height if turn else 0.3 * canvas.plot_width
    set_numbers(canvas, ax, along, "change", _around_zero(seen), length=length)
    axis_of(ax, along).set_major_formatter(FuncFormatter(signed_percent))
    axis_of(ax, "x" if turn else "y").grid(True)
    if turn:
        ax.set_xlabel("percentile")
    else:
        ax.tick_params(labelleft=False)


def _around_zero(changes: Sequence[float]) -> tuple[float, float]:
    low, high = min([0, *changes]), max([0, *changes])
    margin = 0.1 * (high - low or 10)
    return low - margin, high + margin
