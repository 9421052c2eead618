"""`rrbstats inspect`."""

from typing import Any

import click

from .flags import by_flag, paths_argument, printing_flags, reading_flags


@click.command("inspect")
@paths_argument
@by_flag()
@reading_flags
@printing_flags
def command(paths: tuple[str, ...], **flags: Any) -> None:
    """List the formats, runs, metrics and labels that vary.

    --by and --metric narrow the lists to those labels and metrics.

    \b
    Examples:
      rrbstats inspect results/
      rrbstats inspect results/ --pattern '{ruby}/{server}_*.txt'
    """
    from rrbstats.analysis import inspect

    from .inputs import Inputs
    from .printing import show

    inputs = Inputs(paths, flags, as_one=True)
    inspection = inspect(inputs.runs, by=flags["by"], metric=flags["metric"])
    show(inspection, flags["format"], flags["output"], inputs.files)
