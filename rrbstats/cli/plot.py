"""`rrbstats plot`."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from .flags import (
    by_flag,
    comparing_flags,
    output_flag,
    paths_argument,
    percentiles_flag,
    reading_flags,
    stacked,
)

_LOOK = ("title", "note", "style", "width", "height")
_GROUPING = ("by", "hue", "col", "order", "alpha", "error_tolerance")
# Each kind's own flags, which are its function's keyword arguments.
_KINDS = {
    "bar": ("x", "percentiles", "cut", "horizontal"),
    "cdf": ("ratio", "baseline", "turn", "trim", "log"),
    "bubble": ("x", "y"),
    "strip": ("x", "log", "horizontal"),
    "box": ("x", "percentiles", "log", "horizontal"),
    "forest": (),
    "tail": (),
    "line": ("x", "percentiles", "log", "cut"),
    "timeline": ("log", "cut"),
}
_COMPARING = "baseline within each pair_by test threshold detect correction level exact fail_on"


def _labels(name: str, words: str) -> Any:
    return click.option(name, multiple=True, metavar="LABEL", help=words)


def _switch(name: str, words: str) -> Any:
    return click.option(name, default=None, is_flag=True, help=words)


_chart_flags = stacked(
    _labels("--x", "Along the x axis (one label, or several with commas)."),
    _labels("--y", "bubble: down the y axis."),
    _labels("--hue", "A colour for each value."),
    _labels("--col", "A panel for each value."),
    click.option(
        "--order", multiple=True, metavar="V1,V2|value", help="Put these, or the best, first."
    ),
    percentiles_flag("bar, box, line."),
    _switch("--cut", "bar, line, timeline: do not start at zero, and say so."),
    _switch("--log/--linear", "The scale of the values."),
    _switch("--horizontal/--vertical", "bar, strip, box.  [default: whichever fits]"),
    _switch("--ratio", "cdf: add the change from --baseline at each percentile."),
    _switch("--turn", "cdf: put the percentile on the x axis."),
    click.option("--trim", type=float, metavar="PERCENTILE", help="cdf: stop here, and say so."),
    click.option("--title", help="Words above the chart."),
    click.option("--note", help="Words to add to the caption."),
    click.option("--style", metavar="blog|paper|slides|dark", help="[default: blog]"),
    click.option("--width", metavar="LENGTH", help="Such as 3.33in, 8.5cm or 1200px."),
    click.option("--height", metavar="LENGTH", help="[default: as the content needs]"),
)


@click.command("plot")
@click.argument("kind", type=click.Choice(list(_KINDS)), metavar="KIND")
@paths_argument
@output_flag("The picture: .png, .svg or .pdf.", required=True)
@by_flag()
@_chart_flags
@reading_flags
@comparing_flags
def command(kind: str, paths: tuple[str, ...], **flags: Any) -> None:
    """Draw a chart.

    \b
    KIND is one of:
      bar       a metric by one or two labels, with intervals
      cdf       each group's whole distribution
      bubble    a matrix of two labels
      strip     every run as a point
      box       p10, p50 and p90
      forest    compare's rows; it takes compare's arguments and flags
      tail      p50, p90, p99, p99.9... on a log axis
      line      a metric against a numeric label
      timeline  a series over time, or runs in time order

    Without labels to group on, each PATH is a group.

    \b
    Examples:
      rrbstats plot bar results/ --x ruby --hue server -o bar.png
      rrbstats plot cdf before/ after/ --ratio -o cdf.svg
      rrbstats plot forest results/ --by ruby --style paper --width 3.33in -o changes.pdf
    """
    given = {name: value for name, value in flags.items() if value is not None and value != ()}
    _refuse_strays(kind, given)

    from rrbstats import charts
    from rrbstats.charts.figure import format_of, to_bytes

    from .comparing import compared, exit_on_gate
    from .printing import save

    format = format_of(flags["output"])
    keywords = {name: given[name] for name in _LOOK if name in given}
    if kind == "forest":
        data, inputs = compared(paths, flags)
    else:
        data, inputs = _runs(paths, flags)
        names = ("metric", *_GROUPING, *_KINDS[kind])
        keywords |= {name: given[name] for name in names if name in given}
        keywords |= {"order": _order(flags["order"])} if flags["order"] else {}
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", UserWarning)
        picture = to_bytes(getattr(charts, kind)(data, **keywords), format)
    save(picture, flags["output"], inputs)
    _print_warnings([each.message for each in raised])
    if kind == "forest":
        exit_on_gate(data, already_shown=False)


def _refuse_strays(kind: str, given: Mapping[str, Any]) -> None:
    """Refuse a flag that this kind would ignore."""
    takers = {
        other: {*_COMPARING.split(), "by", "alpha", "error_tolerance"}
        if other == "forest"
        else {*_GROUPING, *own}
        for other, own in _KINDS.items()
    }
    for name in given:
        kinds = [other for other, taken in takers.items() if name in taken]
        if kinds and kind not in kinds:
            flag = "--" + name.replace("_", "-")
            raise click.UsageError(f"{flag} does not apply to {kind}, only to {', '.join(kinds)}")


def _runs(paths: Sequence[str], flags: Mapping[str, Any]) -> tuple[Any, set[Path]]:
    from rrbstats.model import Results

    from .inputs import Inputs

    inputs = Inputs(paths, flags, as_one=any(flags[name] for name in ("by", "x", "y", "hue")))
    if len(inputs.sets) == 1:
        return inputs.runs, inputs.files
    sides = (runs.with_labels(side=name) for name, runs in inputs.sets.items())
    return sum(sides, Results(())), inputs.files


def _order(given: Sequence[str]) -> str | list[str]:
    """Split one --order at its commas. Repeated, each is a whole name, which may hold commas."""
    names = given[0].split(",") if len(given) == 1 else list(given)
    return "value" if names == ["value"] else names


def _print_warnings(raised: Sequence[Warning | str]) -> None:
    from rrbstats.model import RrbstatsWarning

    from .printing import warn

    warn(each.caveat for each in raised if isinstance(each, RrbstatsWarning))
    others = (str(each) for each in raised if not isinstance(each, RrbstatsWarning))
    for message in dict.fromkeys(
        "no installed font has some of the characters, so boxes stand for them"
        if message.startswith("Glyph")
        else message
        for message in others
    ):
        click.echo(f"rrbstats: {message}", err=True)
