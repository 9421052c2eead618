"""A series over time, or runs in the order in which they were made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes

from rrbstats.analysis.options import Names
from rrbstats.analysis.ordering import in_time_order
from rrbstats.analysis.subjects import default_metrics
from rrbstats.analysis.warmup import settles, settling_of
from rrbstats.model import Results, Run, Series, UsageError
from rrbstats.model.measures import Floats
from rrbstats.model.text import counted

from . import legends
from .canvas import canvas_for
from .curves import describe_absences
from .grid import Cell, Grid
from .grouping import grouped
from .options import ChartKeywords, Drawn
from .roles import check_runs, only_subject
from .scales import cut_note, mark_cut, rulers, set_numbers
from .styles import Ink

# The points that a chart may hold, and that one line may.
_BUDGET, _MOST_STEPS, _FEWEST_STEPS = 2700, 300, 20
_MOST_SETTLED = 12


@dataclass(frozen=True)
class _Trace:
    """One line. `steady` is the x at which its warm-up ends."""

    x: Floats
    y: Floats
    steady: float | None = None


Traces = dict[Cell, list[_Trace]]


def timeline(
    runs: Results,
    metric: Names | None = None,
    *,
    log: bool | None = None,
    cut: bool = False,
    **options: Unpack[ChartKeywords],
) -> Drawn:
    """Draw samples or runs in time order, to show warm-up, drift and leaks.

    Parameters
    ----------
    runs, cut, **options
        As in `bar`. `by` gives each group a colour.
    metric
        A measure that is a series (`memory`, `time`), for a line per run; or any other metric
        (`throughput`, `memory.max`), for a point per run.
    log
        Use a log axis for the values; by default, only if they have a long tail.
    """
    check_runs(runs)
    subject = only_subject(runs, metric or _default_series(runs))
    grid = grouped(runs, [subject], options)
    held = [run.measures[subject.metric.measure] for cell in grid.cells for run in _raw(cell)]
    within = not subject.metric.statistic and bool(held)
    within = within and all(isinstance(each, Series) for each in held)
    traces, heading = _series(grid) if within else _runs(grid)
    lines = [trace for own in traces.values() for trace in own]
    steps = int(np.clip(_BUDGET // len(lines), _FEWEST_STEPS, _MOST_STEPS))
    extents = {
        cell: [float(v) for t in own for v in (t.y.min(), *[np.median(t.y)] * 2, t.y.max())]
        for cell, own in traces.items()
    }
    start, end = min(t.x.min() for t in lines), max(t.x.max() for t in lines)
    with canvas_for(options, grid.panel_titles()) as canvas:
        inks, scales, spans = grid.inks(canvas.style), rulers(grid, extents, whole=within), []
        for ax, cells, ruler in zip(canvas.panels(), grid.panels(), scales, strict=True):
            for cell in filter(traces.__contains__, cells):
                ink = inks[cell.keys["hue"]]
                _draw(ax, traces[cell], ink, ruler.divisor, steps, marked=not within)
            for artist in (*ax.lines, *ax.collections):
                # With this many runs, vector files hold the lines as one picture.
                artist.set_rasterized(len(lines) * steps > _BUDGET)
            logged = ruler.wants_log(log)
            limits = ruler.limits(log=logged, zero=not cut)
            set_numbers(canvas, ax, "y", ruler.title(log=logged), limits, log=logged)
            margin = 0.02 * (end - start) or 1
            whole = "(" not in heading
            set_numbers(canvas, ax, "x", heading, (start - margin, end + margin), whole=whole)
            if not logged and limits[0] > 0:
                mark_cut(canvas, ax, "y")
                spans.append(limits)
        caption = [
            f"A line for each of {counted(len(lines), 'run')}."
            if within
            else "Each point is a run.",
            f"Lines are medians in {steps} steps; shading spans the least to the greatest value."
            * any(len(trace.x) > steps for trace in lines),
            "A ring marks the end of warm-up." * any(t.steady is not None for t in lines),
            describe_absences(grid, traces),
            cut_note(spans),
        ]
        swatch = legends.stroke if within else legends.dotted_stroke
        return canvas.finish(*caption, grid=grid, swatch=swatch)


def _default_series(runs: Results) -> str | None:
    names = [metric.measure for metric in default_metrics(runs)]
    return next(
        (x for x in names if any(isinstance(r.measures.get(x), Series) for r in runs)), None
    )


def _raw(cell: Cell) -> list[Run]:
    metric = cell.subject.metric
    return [run for run in cell.runs if not run.aggregate and run.value(metric) is not None]


def _clock(seconds: float) -> tuple[str, float]:
    return ("h", 3600) if seconds > 3 * 3600 else ("min", 60) if seconds > 300 else ("s", 1)


def _series(grid: Grid) -> tuple[Traces, str]:
    name = grid.cells[0].subject.metric.measure
    held = {
        cell: [each for run in runs if isinstance(each := run.measures[name], Series)]
        for cell in grid.cells
        if (runs := _raw(cell))
    }
    everything = [each for own in held.values() for each in own]
    ends = [each.times.max() for each in everything if each.times is not None]
    timed = len(ends) == len(everything)
    unit, divisor = _clock(max(ends, default=0))

    def trace(series: Series) -> _Trace:
        x = np.arange(1.0, series.count + 1)
        x = series.times / divisor if timed and series.times is not None else x
        state = (
            len(everything) <= _MOST_SETTLED and settles(name, series) and settling_of(name, series)
        )
        steady = x[state.start] if state and state.shape == "warmup" and state.start else None
        order = np.argsort(x, kind="stable")
        return _Trace(x[order], series.values[order], steady)

    traces = {cell: [trace(each) for each in own] for cell, own in held.items()}
    return traces, f"time into the run ({unit})" if timed else "sample number"


def _runs(grid: Grid) -> tuple[Traces, str]:
    own = {cell: in_time_order(runs) for cell in grid.cells if (runs := _raw(cell))}
    ordered = {cell: runs for cell, runs in own.items() if runs}
    if not own or len(ordered) < len(own):
        raise UsageError(
            "the files do not say in what order the runs were made; a timeline needs timestamps, "
            "a run or round column, or a series inside each run"
        )
    places, heading = _places(ordered)
    metric = grid.cells[0].subject.metric
    return {
        cell: [
            _Trace(np.array([places[r] for r in runs]), np.array([r.value(metric) for r in runs]))
        ]
        for cell, runs in ordered.items()
    }, heading


def _places(groups: Mapping[Cell, Sequence[Run]]) -> tuple[dict[Run, float], str]:
    everything = [run for runs in groups.values() for run in runs]
    stamps = {run: run.timestamp for run in everything if run.timestamp is not None}
    if len(stamps) == len(everything) and len(set(stamps.values())) > 1:
        first = min(stamps.values())
        unit, divisor = _clock(max(stamps.values()) - first)
        places = {run: (stamp - first) / divisor for run, stamp in stamps.items()}
        return places, f"time since the first run ({unit})"
    if all(run.round is not None for run in everything):
        return {run: run.round or 0 for run in everything}, "round"
    numbers = {run: float(n) for runs in groups.values() for n, run in enumerate(runs, 1)}
    return numbers, "run, in order within its group" if len(groups) > 1 else "run, in order"


def _draw(
    ax: Axes, traces: Sequence[_Trace], ink: Ink, divisor: float, steps: int, *, marked: bool
) -> None:
    for trace in traces:
        x, y = trace.x, trace.y / divisor
        thinned = len(x) > steps
        if thinned:
            starts = np.linspace(0, len(x), steps, endpoint=False).astype(int)
            edges = np.append(x[starts], x[-1])
            low, high = (each.reduceat(y, starts) for each in (np.minimum, np.maximum))
            alpha = max(0.03, 0.25 / len(traces))
            spans = np.append(low, low[-1]), np.append(high, high[-1])
            ax.fill_between(edges, *spans, color=ink.colour, alpha=alpha, linewidth=0, gid="range")
            x = (edges[:-1] + edges[1:]) / 2
            y = np.array([np.median(part) for part in np.split(y, starts[1:])])
        marker = ink.marker if (marked and not thinned) or len(x) == 1 else ""
        alpha = 1 if len(traces) == 1 else 0.7
        ax.plot(
            x, y, marker=marker, markersize=4, linewidth=1, alpha=alpha, gid="trace", **ink.line
        )
        if trace.steady is not None:
            level = np.interp(trace.steady, x, y)
            ax.plot(trace.steady, level, "o", color=ink.colour, mfc="none", ms=9, gid="steady")
