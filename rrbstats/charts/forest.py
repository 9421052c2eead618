"""A comparison's rows: change, interval, threshold and verdict."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from rrbstats.analysis import Comparison, ComparisonRow
from rrbstats.analysis.layout import CORRECTED, describe_change
from rrbstats.analysis.verdicts import REASONS
from rrbstats.model import UsageError

from .canvas import Canvas, canvas_for
from .grouping import pass_on
from .lettering import LEADING, most_lines, widest, wrapped
from .options import Drawn, LookKeywords, check_keywords
from .scales import set_numbers, signed_percent


def forest(comparison: Comparison, **options: Unpack[LookKeywords]) -> Drawn:
    """Draw each row of a comparison as its change and interval, beside the verdict.

    Parameters
    ----------
    comparison
        What `compare` or `compare_by` returned.
    **options
        `title`, `note`, `style`, `width`, `height` and `ax`: see `LookKeywords`.
    """
    check_keywords(options, LookKeywords.__annotations__)
    if not isinstance(comparison, Comparison):
        raise UsageError("a forest chart takes what compare or compare_by returns")
    pass_on(comparison.warnings)
    return forest_of(comparison, comparison.rows, **options)


def forest_of(
    comparison: Comparison, shown: Sequence[ComparisonRow], **options: Unpack[LookKeywords]
) -> Drawn:
    """Draw some of a comparison's rows."""
    sections: dict[str, list[ComparisonRow]] = {}
    for row in shown:
        # Where rows are named by their labels alone, the heading says whose and what they are.
        whose = f" of {row.candidate or '(none)'}" * _is_plain(row, comparison)
        by = f" by {', '.join(row.labels)}" * (bool(whose) and "benchmark" not in row.labels)
        against = f"against {row.baseline or '(none)'}{by}"
        words = f"{row.metric}{whose} {against}, {row.direction} is better"
        sections.setdefault(words, []).append(row)
    rows = [row for own in sections.values() for row in own]
    with canvas_for(options) as canvas:
        size = canvas.style.small
        names = [wrapped(_name(row, comparison), 0.27 * canvas.room, size) for row in rows]
        verdicts = _verdicts(rows, 0.42 * canvas.room, size)
        length = canvas.room - widest(names, size) - widest(verdicts, size) - 2 * size
        headings = [
            wrapped(x, 0.95 * (canvas.room - widest(names, size)), size, bold=True)
            for x in sections
        ]
        # Places count points down from the top.
        pitch = (LEADING * most_lines([*names, *verdicts]) + 0.8) * size
        places, tops, depth = [], [], 0.0
        for heading, own in zip(headings, sections.values(), strict=True):
            tops.append(depth + 0.5 * size)
            depth += (LEADING * most_lines([heading]) + 0.8) * size
            places += [depth + pitch * (index + 0.5) for index in range(len(own))]
            depth += pitch * len(own)
        canvas.depth = depth + 4.5 * canvas.style.font
        if canvas.is_sized and canvas.plot_height < 0.6 * depth and not options.get("ax"):
            raise UsageError(f"{len(rows)} rows do not fit; give the chart more --height")
        (ax,) = canvas.panels()
        limits = _limits(rows)
        for heading, top in zip(headings, tops, strict=True):
            font: dict[str, Any] = {"size": size, "weight": "bold", "va": "top"}
            text = ax.text(0, top, heading, transform=ax.get_yaxis_transform(), **font)
            text.set_in_layout(False)
        for row, place, verdict in zip(rows, places, verdicts, strict=True):
            _draw(canvas, ax, row, place, pitch, limits, verdict)
        set_numbers(canvas, ax, "x", "change", limits, length=0.85 * length)
        ax.xaxis.set_major_formatter(FuncFormatter(signed_percent))
        ax.grid(False)
        ax.set_yticks(places, names, parse_math=False)
        ax.set_ylim(depth, 0)
        ax.tick_params(axis="y", length=0)
        ax.spines[["left", "top", "right"]].set_visible(False)
        codes = ", ".join(dict.fromkeys(warning.code for warning in comparison.warnings))
        return canvas.finish(
            f"{comparison.to_document().method}.",
            "Shading marks changes too small to matter." * any(r.threshold for r in rows),
            f"{CORRECTED}\u00a0{REASONS['correction']}."
            * any(r.reason == "correction" for r in rows),
            f"Warnings: {codes}." * bool(codes),
        )


def _name(row: ComparisonRow, comparison: Comparison) -> str:
    labels = [value or "(none)" for value in row.labels.values()]
    return ", ".join(labels if _is_plain(row, comparison) else [row.candidate or "(none)", *labels])


def _is_plain(row: ComparisonRow, comparison: Comparison) -> bool:
    return bool(row.labels) and len(comparison.sides) == 2 and not comparison.rankings


def _verdicts(rows: Sequence[ComparisonRow], room: float, size: float) -> list[str]:
    """Write each row's figures as the table does, on as few lines as fit."""
    texts: list[str] = []
    for layout in ("{0}{1}  {2}", "{0}{1}\n{2}", "{0} {2}\n{3}"):
        texts = []
        for row in rows:
            change, ends = describe_change(row)
            ends = f"({ends})" if row.interval or row.difference_interval else ""
            verdict = row.verdict + CORRECTED * (row.reason == "correction")
            texts.append(layout.format(change, f" {ends}".rstrip(), verdict, ends).strip())
        if widest(texts, size) <= room:
            break
    return texts


def _limits(rows: Sequence[ComparisonRow]) -> tuple[float, float]:
    """Span every change and threshold, and the intervals unless one would dwarf the rest."""
    points = [x for row in rows for x in (row.change or 0, row.threshold, -min(row.threshold, 1))]
    ends = [end for row in rows for end in row.interval or ()]
    reach = 3 * max(*map(abs, points), float(np.median(np.abs(ends))) if ends else 0)
    points += [float(np.clip(end, -reach, reach)) for end in ends]
    margin = 0.06 * (max(points) - min(points) or 0.1)
    return 100 * (min(points) - margin), 100 * (max(points) + margin)


def _draw(
    canvas: Canvas,
    ax: Axes,
    row: ComparisonRow,
    place: float,
    pitch: float,
    limits: tuple[float, float],
    verdict: str,
) -> None:
    style, span = canvas.style, [place - pitch / 2, place + pitch / 2]
    colours = {"better": style.better, "worse": style.worse, "same": style.text}
    colour = colours.get(row.verdict, style.muted)
    band = 100 * row.threshold
    ax.fill_betweenx(span, -band, band, color=style.grid, linewidth=0, gid="threshold")
    ax.plot([0, 0], span, color=style.muted, linewidth=0.7, solid_capstyle="butt")
    if row.interval:
        ends = [100 * end for end in row.interval]
        ax.plot(ends, [place] * 2, color=colour, solid_capstyle="butt", gid="interval")
        for beyond, limit, arrow in zip(
            (ends[0] < limits[0], ends[1] > limits[1]), limits, "<>", strict=True
        ):
            if beyond:
                ax.plot(limit, place, marker=arrow, color=colour, clip_on=False)
    if row.change is not None:
        ax.plot(
            100 * row.change,
            place,
            marker="D" if row.geomean else "o",
            markersize=0.6 * style.font,
            color=colour,
            markerfacecolor=colour if row.verdict in colours else style.background,
            gid="change",
        )
    ax.annotate(
        verdict,
        (1, place),
        (0.8 * style.small, 0),
        xycoords=ax.get_yaxis_transform(),
        textcoords="offset points",
        va="center",
        size=style.small,
        color=style.text if row.verdict in colours else style.muted,
    )
