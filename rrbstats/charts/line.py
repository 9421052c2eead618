"""A metric against a numeric label."""

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Unpack

from matplotlib.axes import Axes

from rrbstats.analysis.options import Names
from rrbstats.model import Results, UsageError

from . import legends
from .canvas import Canvas, canvas_for
from .estimates import describe_levels, levels_of, overrun_note
from .grid import SPOILT, Grid, Key, name_of
from .grouping import grouped
from .lettering import widest, wrapped
from .options import ChartKeywords, Drawn
from .roles import METRIC, subjects_for
from .scales import cut_note, mark_cut, rulers, set_numbers, set_title, tick_text

# Labels whose "2.7" and "3.0" are names, not amounts.
_VERSION_WORDS = ("version", "ruby", "python", "rails", "release")


def line(
    runs: Results,
    metric: Names | None = None,
    *,
    x: Names | None = None,
    percentiles: Iterable[float] | None = None,
    log: bool = False,
    cut: bool = False,
    **options: Unpack[ChartKeywords],
) -> Drawn:
    """Draw a metric against a label such as the number of clients, with intervals over runs.

    Parameters
    ----------
    runs, metric, percentiles, cut, **options
        As in `bar`. `by` gives each group a line.
    x
        The label. Numbers are placed to scale, on a log axis if they span two decades; other
        values, such as versions, are evenly spaced.
    log
        Use a log axis for the metric.
    """
    grid = grouped(runs, subjects_for(runs, metric, percentiles), options, x=x)
    if not grid.roles["x"] or METRIC in grid.roles["x"]:
        raise UsageError("a line chart needs a label for --x, such as clients or threads")
    levels, amounts = levels_of(grid), _amounts(grid)
    places = amounts or {key: float(index) for index, key in enumerate(grid.levels["x"])}
    # An interval from two runs is left to run off the chart.
    extents = {c: [x.ends[0], min(x.ends[1], 2 * abs(x.value))] for c, x in levels.items()}
    with canvas_for(options, grid.panel_titles()) as canvas:
        spans = []
        panels = zip(canvas.panels(), grid.panels(), rulers(grid, extents), strict=True)
        for ax, cells, ruler in panels:
            for key, ink in grid.inks(canvas.style).items():
                own = [cell for cell in cells if cell.keys["hue"] == key and cell in levels]
                own.sort(key=lambda cell: places[cell.keys["x"]])
                xs = [places[cell.keys["x"]] for cell in own]
                ys = [levels[cell].value / ruler.divisor for cell in own]
                ax.plot(xs, ys, marker=ink.marker, gid="line", **ink.line)
                for cell, at, value in zip(own, xs, ys, strict=True):
                    if interval := levels[cell].interval:
                        ends = [end / ruler.divisor for end in interval]
                        ax.plot([at] * 2, ends, "_-", color=ink.colour, lw=1, gid="interval")
                    if cell.spoilt:
                        ax.annotate(SPOILT, (at, value), (3, 3), textcoords="offset points")
            limits = ruler.limits(log=ruler.wants_log(log), zero=not cut)
            set_numbers(canvas, ax, "y", ruler.title(log=log), limits, log=log)
            if not log and limits[0] > 0:
                mark_cut(canvas, ax, "y")
                spans.append(limits)
            (_set_amounts if amounts else _set_names)(canvas, ax, grid.heading("x"), places)
        caption = describe_levels(levels.values(), grid.alpha)
        return canvas.finish(
            caption,
            overrun_note(levels, extents),
            cut_note(spans),
            grid=grid,
            swatch=legends.dotted_stroke,
        )


def _amounts(grid: Grid) -> dict[Key, float] | None:
    """Read the x values as numbers, if that is what they are."""
    if any(word in grid.heading("x").lower() for word in _VERSION_WORDS):
        return None
    try:
        numbers = {key: float(" ".join(key)) for key in grid.levels["x"]}
    except ValueError:
        return None
    distinct = len(set(numbers.values())) == len(numbers) > 1
    return numbers if distinct and all(map(math.isfinite, numbers.values())) else None


def _set_amounts(canvas: Canvas, ax: Axes, heading: str, places: Mapping[Key, float]) -> None:
    numbers = sorted(places.values())
    low, high = numbers[0], numbers[-1]
    least = min((number for number in numbers if number > 0), default=high)
    size = canvas.style.small
    if low < 0 or high < 100 * least:
        margin = 0.04 * (high - low)
        whole = all(number.is_integer() for number in numbers)
        set_numbers(canvas, ax, "x", heading, (low - margin, high + margin), whole=whole)
    else:
        set_numbers(canvas, ax, "x", f"{heading} (log scale)", (least / 1.3, high * 1.3), log=True)
        if low == 0:
            ax.set_xscale("symlog", linthresh=least, linscale=0.7)
            ax.set_xlim(-0.15 * least, high * 1.3)
            ax.xaxis.set_major_formatter(tick_text)
    # Ticks at the measured values read best, if they stay apart.
    shares = (ax.transScale + ax.transLimits).transform([(number, 1) for number in numbers])[:, 0]
    gap = min(after - before for before, after in pairwise(shares)) * canvas.plot_width
    if gap > widest(map(tick_text, numbers), size) + 0.6 * size:
        ax.set_xticks(numbers)


def _set_names(canvas: Canvas, ax: Axes, heading: str, places: Mapping[Key, float]) -> None:
    size, names = canvas.style.small, [name_of(key) for key in places]
    slot = canvas.plot_width / len(names)
    turned = widest(names, size) > slot - 0.5 * size
    if turned:
        lines = max(1, int(slot // (1.4 * size)))
        length = max(12 * size, 1.25 * widest(names, size) / lines)
        names = [wrapped(name, length, size) for name in names]
        canvas.depth = max(canvas.depth, 17 * canvas.style.font + widest(names, size))
    every = math.ceil(1.2 * size / slot)
    shown = list(places.values())[::every]
    ax.set_xticks(shown, names[::every], rotation=90 * turned, parse_math=False)
    ax.set_xlim(-0.5, len(names) - 0.5)
    set_title(canvas, ax, "x", heading, canvas.plot_width)
