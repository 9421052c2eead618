"""Choosing and drawing the page's charts."""

import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rrbstats import charts
from rrbstats.analysis import Comparison, ComparisonRow
from rrbstats.charts.figure import to_bytes
from rrbstats.charts.forest import forest_of
from rrbstats.charts.options import Drawn
from rrbstats.model import Metric, Results, RrbstatsWarning, Sampled, UsageError

# Text in a picture cannot reflow, so each chart is drawn again for a phone.
_WIDE, _NARROW = 8.6, 3.8
_MOST_CHARTS, _MOST_FOREST_ROWS = 6, 60


@dataclass(frozen=True)
class Picture:
    """A chart as two `data:` addresses; or, if it could not be drawn, the reason."""

    description: str
    wide: str = ""
    narrow: str = ""
    problem: str = ""


@dataclass(frozen=True)
class Section:
    heading: str
    note: str
    pictures: list[Picture]


def sections(comparison: Comparison) -> list[Section]:
    """Draw the forest, a strip for each row's runs, and a CDF for each measure with samples."""
    with warnings.catch_warnings():
        # The page lists the comparison's own warnings, which cover the same runs.
        warnings.simplefilter("ignore", RrbstatsWarning)
        # Its tables show, in the browser's fonts, any name that the charts' fonts cannot.
        warnings.filterwarnings("ignore", "Glyph")
        found = [
            _forest(comparison),
            _section("Every run", list(_strips(comparison))),
            _section("Distributions", list(_cdfs(comparison))),
        ]
    return [section for section in found if section.pictures]


Plan = tuple[str, Callable[..., Drawn]]


def _section(heading: str, plans: Sequence[Plan]) -> Section:
    left_out = len(plans) > _MOST_CHARTS
    note = f"The {_MOST_CHARTS} most telling of {len(plans)}; rrbstats plot draws any other."
    return Section(heading, note * left_out, [_picture(*plan) for plan in plans[:_MOST_CHARTS]])


def _picture(description: str, draw: Callable[..., Drawn]) -> Picture:
    try:
        files = [to_bytes(draw(width=width), "svg") for width in (_WIDE, _NARROW)]
    except UsageError as error:
        return Picture(description, problem=str(error))
    wide, narrow = (f"data:image/svg+xml;base64,{b64encode(file).decode()}" for file in files)
    return Picture(description, wide, narrow)


def _most_telling(rows: Sequence[ComparisonRow], most: int) -> list[ComparisonRow]:
    """Keep the table's order if all fit. Otherwise put regressions first, then large changes."""
    if len(rows) <= most:
        return list(rows)
    urgency = {"worse": 0, "better": 1}
    return sorted(rows, key=lambda row: (urgency.get(row.verdict, 2), -abs(row.change or 0)))


def _forest(comparison: Comparison) -> Section:
    rows = comparison.rows
    own = _most_telling([row for row in rows if not row.geomean], _MOST_FOREST_ROWS)
    kept = {id(row) for row in own[:_MOST_FOREST_ROWS]}
    shown = tuple(row for row in rows if row.geomean or id(row) in kept)
    note = f"The {len(shown)} most telling of {len(rows)} rows." * (len(shown) < len(rows))
    draw = partial(forest_of, comparison, shown)
    return Section("Changes", note, [_picture("Each row's change and interval", draw)])


def _blocks(comparison: Comparison) -> Iterator[tuple[str, Metric, Results]]:
    """Give each metric of each benchmark, with every side's runs under the label `side`."""
    rows = [row for row in comparison.rows if not row.geomean]
    most = _MOST_CHARTS * (len(comparison.sides) - 1)
    sides = [runs.with_labels(side=name) for name, runs in comparison.sides.items()]
    for metric, labels in dict.fromkeys(
        (row.metric, tuple(row.labels.items())) for row in _most_telling(rows, most)
    ):
        # Without a design of its own, the sides are all that a chart can group by.
        runs = Results(
            tuple(
                replace(run, design=None)
                for side in sides
                for run in side
                if all(run.label(label) == value for label, value in labels)
            )
        ).with_directions(comparison.options.better, strict=False)
        yield ", ".join(f"{label}: {value}" for label, value in labels), Metric.parse(metric), runs


def _shared(comparison: Comparison, title: str, **more: object) -> dict[str, Any]:
    return {
        "title": title or None,
        "alpha": comparison.options.alpha,
        "error_tolerance": comparison.options.error_tolerance,
        **more,
    }


def _strips(comparison: Comparison) -> Iterator[Plan]:
    within = comparison.options.within
    places: dict[str, Any] = {"x": within, "hue": "side"} if within else {"x": "side"}
    for title, metric, runs in _blocks(comparison):
        if all(run.aggregate for run in runs):
            continue
        options = _shared(comparison, title, horizontal=True, **places)
        description = f"{metric} of every run {title}".strip()
        yield description, partial(charts.strip, runs, metric.name, **options)


def _cdfs(comparison: Comparison) -> Iterator[Plan]:
    blocks = {(title, metric.measure): runs for title, metric, runs in _blocks(comparison)}
    for (title, measure), runs in blocks.items():
        held = [run.measures[measure] for run in runs if measure in run.measures]
        sampled = any(isinstance(each, Sampled) or len(each.statistics()) > 3 for each in held)
        if sampled:
            options = _shared(comparison, title, by="side", col=comparison.options.within)
            description = f"The distribution of {measure} {title}".strip()
            yield description, partial(charts.cdf, runs, measure, **options)
