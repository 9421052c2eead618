"""The value axis: its unit, title, limits and ticks."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from rrbstats.model import Printed, Scalar, UsageError
from rrbstats.model.labels import BENCHMARK_LABELS
from rrbstats.model.units import display_scale

from .canvas import Canvas
from .grid import Cell, Grid, statistic_name
from .lettering import width_of, wrapped

Along = Literal["x", "y"]


@dataclass(frozen=True)
class Ruler:
    """One panel's value axis. Held values are divided by `divisor`, as its ends already are."""

    name: str
    unit: str
    direction: str | None
    divisor: float
    low: float
    high: float
    middle: float

    def title(self, *, log: bool = False) -> str:
        inside = ", ".join(filter(None, [self.unit * (self.unit != self.name), "log scale" * log]))
        named = f"{self.name} ({inside})" if inside else self.name
        return f"{named}, {self.direction} is better" if self.direction else named

    def wants_log(self, asked: bool | None) -> bool:
        """Choose a log axis if asked, or if a long tail would squash the rest."""
        if asked and self.low <= 0:
            raise UsageError(f"{self.name} reaches {self.low:g}, which a log axis cannot show")
        return self.low > 0 and self.high > 6 * self.middle if asked is None else asked

    def limits(self, *, log: bool = False, zero: bool = False) -> tuple[float, float]:
        if log:
            margin = max(self.high / self.low, 1.2) ** 0.05
            return self.low / margin, self.high * margin
        low, high = (min(self.low, 0), max(self.high, 0)) if zero else (self.low, self.high)
        margin = 0.06 * (high - low or abs(high) or 1)
        return max(low - margin, 0) if low >= 0 else low - margin, high + margin


def rulers(
    grid: Grid, extents: Mapping[Cell, Sequence[float]], *, whole: bool = False
) -> list[Ruler]:
    """Give each panel a ruler that spans the held values in `extents`.

    Panels of one measure share theirs, unless they are different benchmarks. `whole` says that
    the chart draws samples, not their mean.
    """
    apart = bool(set(grid.roles["col"]) & set(BENCHMARK_LABELS))
    made = []
    for cells in grid.panels():
        kinds = set(map(_kind, cells))
        peers = cells if apart else [c for c in grid.cells if _kind(c) in kinds]
        values = [float(value) for cell in peers for value in extents.get(cell, ())] or [1.0]
        subject, middle = cells[0].subject, float(np.median(np.abs(values)))
        unit, divisor = display_scale(subject.unit, max(middle, max(values) / 1e4))
        ends = (min(values) / divisor, max(values) / divisor, middle / divisor)
        made.append(Ruler(_name(cells, whole), unit, subject.direction, divisor, *ends))
    return made


def _kind(cell: Cell) -> tuple[str, str]:
    return cell.subject.metric.measure, cell.subject.unit


def _name(cells: Sequence[Cell], whole: bool) -> str:
    metrics = list(dict.fromkeys(cell.subject.metric for cell in cells))
    if len(metrics) > 1:
        return ", ".join(dict.fromkeys(metric.measure for metric in metrics))
    measure, statistic = metrics[0].measure, statistic_name(metrics[0].statistic)
    held = [run.measures[measure] for c in cells for run in c.runs if measure in run.measures]
    plain = any(
        isinstance(each, Scalar) or (isinstance(each, Printed) and "value" in each.figures)
        for each in held
    )
    return f"{measure} {statistic or ('' if whole or plain else 'mean')}".strip()


def tick_text(value: float, _position: float | None = None) -> str:
    """`12,000` and `0.25`: no offset or power of ten in a corner, where it is overlooked."""
    if value and not 1e-6 <= abs(value) < 1e12:
        return f"{value:.3g}".replace("-", "−")
    return f"{value + 0.0:,.10f}".rstrip("0").rstrip(".").replace("-", "−")


def signed_percent(value: float, _position: int | None = None) -> str:
    value = round(value, 10)
    return f"{'+' if value > 0 else ''}{tick_text(value)}%"


def axis_of(ax: Axes, along: Along) -> Axis:
    return ax.xaxis if along == "x" else ax.yaxis


def set_title(canvas: Canvas, ax: Axes, along: Along, words: str, length: float) -> None:
    """Title an axis that is about `length` points long, breaking first at the last comma."""
    size = canvas.style.font
    parts = words.rsplit(", ", 1) if width_of(words, size) > length else [words]
    if len(parts) > 1 and not parts[1].endswith("is better"):
        parts = [words]
    lines = ",\n".join(wrapped(part, length, size) for part in parts)
    axis_of(ax, along).set_label_text(lines, parse_math=False)


def set_numbers(
    canvas: Canvas,
    ax: Axes,
    along: Along,
    title: str,
    limits: tuple[float, float],
    *,
    log: bool = False,
    length: float | None = None,
    whole: bool = False,
) -> None:
    """Set up a numeric axis, with as many ticks as its length in points has room for."""
    size, axis = canvas.style.small, axis_of(ax, along)
    length = length or (canvas.plot_width if along == "x" else canvas.plot_height)
    ax.set(**{f"{along}scale": "log" if log else "linear", f"{along}lim": limits})
    sample = MaxNLocator(8).tick_values(*limits)
    each = 2.6 * size if along == "y" else 1.8 * size + max(_widths(sample, size))
    most = int(np.clip(length // each, 2, 8))
    decades = math.log10(limits[1] / limits[0]) if log else 0
    if decades > 0.8:
        steps = (1, 2, 5) if 3 * decades <= most + 1 else (1, 3) if 2 * decades <= most else (1,)
        axis.set_major_locator(LogLocator(subs=steps, numticks=99 if len(steps) > 1 else most + 2))
    else:
        bins = max(2, most - 3) if log else most
        axis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10], integer=whole))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(tick_text))
    axis.grid(True, color=canvas.style.grid)
    ax.set_axisbelow(True)
    set_title(canvas, ax, along, title, length)


def _widths(values: Iterable[float], size: float) -> list[float]:
    return [width_of(tick_text(value), size) for value in values]


def cut_note(limits: Iterable[tuple[float, float]]) -> str:
    return "The axis is cut: it does not start at zero." if any(x[0] > 0 for x in limits) else ""


def mark_cut(canvas: Canvas, ax: Axes, along: Along) -> None:
    """Draw the two strokes that mean a broken axis."""
    for step in (0.02, 0.04):
        ax.plot(
            *((step, 0) if along == "x" else (0, step)),
            marker=[(-1, -0.5), (1, 0.5)] if along == "y" else [(-0.5, -1), (0.5, 1)],
            markersize=1.1 * canvas.style.font,
            color=canvas.style.text,
            transform=ax.transAxes,
            clip_on=False,
            zorder=5,
            gid="cut",
        )
