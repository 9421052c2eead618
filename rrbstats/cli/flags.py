"""The flags that several commands share. Each arrives as a keyword argument."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

FORMATS = ("text", "markdown", "latex", "csv", "json")


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Apply click decorators so that --help lists them in this order."""

    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def parse_share(text: str) -> float:
    """Read `2%` or `0.02`."""
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a share; write it as 2% or 0.02") from None
    if text.strip().endswith("%"):
        return number / 100
    if number >= 1:
        raise click.BadParameter(f"{text} could be {text}% or {number:.0%}; write it with a % sign")
    return number


def _share(_context: click.Context, _flag: click.Parameter, text: str | None) -> float | None:
    return None if text is None else parse_share(text)


def _tolerance(context: click.Context, flag: click.Parameter, text: str | None) -> float | None:
    # A tolerance of 1 can only mean that every error is accepted.
    return 1.0 if text in ("1", "1.0") else _share(context, flag, text)


def _thresholds(
    _context: click.Context, _flag: click.Parameter, texts: tuple[str, ...]
) -> dict[str, float] | None:
    parts = (part.rpartition("=") for text in texts for part in text.split(","))
    return {metric.strip() or "*": parse_share(share) for metric, _, share in parts} or None


def _pairs(
    _context: click.Context, flag: click.Parameter, texts: tuple[str, ...]
) -> list[tuple[str, str]]:
    for text in texts:
        if "=" not in text.lstrip("="):
            raise click.BadParameter(f"{text!r} is not in the form {flag.metavar}")
    return [(text.partition("=")[0].strip(), text.partition("=")[2]) for text in texts]


def _ranks(_context: click.Context, _flag: click.Parameter, text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(x.strip().lstrip("p")) for x in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a list of numbers, such as 50,99,99.9") from None


def _repeated(name: str, metavar: str, words: str, **more: Any) -> Callable[[F], F]:
    return click.option(name, multiple=True, metavar=metavar, help=words, **more)


def by_flag(*aliases: str) -> Callable[[F], F]:
    words = "Group runs by a label (repeat, or use commas)."
    return click.option("--by", *aliases, "by", multiple=True, metavar="LABEL", help=words)


def percentiles_flag(words: str) -> Callable[[F], F]:
    return click.option("--percentiles", metavar="50,99", callback=_ranks, help=words)


def tolerance_flag(words: str, *aliases: str) -> Callable[[F], F]:
    words += "  [default: 0.0001]"
    return click.option(
        *aliases, "--error-tolerance", metavar="SHARE", callback=_tolerance, help=words
    )


paths_argument = click.argument(
    "paths", nargs=-1, metavar="PATH...", type=click.Path(readable=False)
)
metric_flag = _repeated("--metric", "METRIC", "Such as throughput or latency.p99 (repeat).")
better_flag = _repeated(
    "--better", "METRIC=higher|lower", "Say which way is better.", callback=_pairs
)

reading_flags = stacked(
    _repeated("--where", "LABEL=V1,V2", "Keep only runs with these values.", callback=_pairs),
    click.option("--pattern", help="Take labels from paths: '{ruby}/{threads}_*.txt'."),
    metric_flag,
    better_flag,
    _repeated("--unit", "[METRIC=]UNIT", "The unit of files that state none, such as ms."),
    click.option("--input-format", metavar="NAME", help="Read every file as this format."),
    click.option("--skip-bad", is_flag=True, help="Leave out damaged files, with a warning."),
    click.option("--drop-warmup", metavar="auto|N", help="Drop each run's first iterations."),
)

comparing_flags = stacked(
    click.option(
        "--baseline", metavar="NAME|best", help="The side to compare with; best ranks them."
    ),
    _repeated("--within", "LABEL", "Compare like with like, and average the changes."),
    _repeated("--each", "LABEL", "Give each of the label's values its own rows."),
    click.option("--pair-by", metavar="LABEL|timestamp", help="Pair runs that belong together."),
    click.option("--test", type=click.Choice(["t", "mann-whitney"]), help="[default: t]"),
    click.option(
        "--alpha", metavar="SHARE", callback=_share, help="False-alarm rate.  [default: 0.05]"
    ),
    _repeated(
        "--threshold",
        "[METRIC=]SHARE",
        "The smallest change that matters.  [default: 1%]",
        callback=_thresholds,
    ),
    click.option("--detect", metavar="SHARE", callback=_share, help="Plan runs for this change."),
    click.option("--correction", type=click.Choice(["holm", "none"]), help="[default: holm]"),
    click.option(
        "--level",
        type=click.Choice(["run", "sample"]),
        help="sample tests requests or iterations, which overstates certainty.  [default: run]",
    ),
    _repeated("--exact", "METRIC", "Declare a metric deterministic."),
    tolerance_flag("Set aside runs with more errors."),
    _repeated(
        "--fail-on",
        "CONDITION",
        "Exit with 1 on worse, clearly-worse, inconclusive or a warning's code.",
    ),
)


def output_flag(words: str = "Write to this file.", *, required: bool = False) -> Callable[[F], F]:
    kind = click.Path(dir_okay=False, readable=False, path_type=Path)
    return click.option("-o", "--output", type=kind, required=required, help=words)


def format_flag(*more: str) -> Callable[[F], F]:
    words = "[default: by the output file's ending, or text]"
    return click.option("--format", type=click.Choice([*FORMATS, *more]), help=words)


printing_flags = stacked(format_flag(), output_flag())
