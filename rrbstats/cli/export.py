"""`rrbstats export`."""

from typing import Any

import click

from .flags import by_flag, paths_argument, printing_flags, reading_flags


@click.command("export")
@paths_argument
@by_flag()
@reading_flags
@printing_flags
def command(paths: tuple[str, ...], **flags: Any) -> None:
    """Write tidy CSV, with one row per run and metric.

    Every command reads the CSV back. --by sorts the rows; NAME=PATH adds the label "side".

    \b
    Examples:
      rrbstats export results/ -o runs.csv
      rrbstats export old=before/ new=after/ --metric latency.p99.9
    """
    from rrbstats.analysis.export import export

    from .inputs import Inputs
    from .printing import show

    inputs = Inputs(paths, flags, as_one=True)
    table = export(inputs.runs, by=flags["by"], metric=flags["metric"])
    show(table, flags["format"], flags["output"], inputs.files, default="csv")
