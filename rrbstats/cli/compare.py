"""`rrbstats compare`."""

from typing import Any

import click

from .flags import by_flag, comparing_flags, paths_argument, printing_flags, reading_flags


@click.command("compare")
@paths_argument
@by_flag()
@comparing_flags
@reading_flags
@printing_flags
def command(paths: tuple[str, ...], **flags: Any) -> None:
    """Say whether each candidate is better than the baseline.

    The first PATH is the baseline. Each is a file, a folder, a quoted glob, or - for standard
    input; NAME=PATH names a side. One PATH is enough with --by, or where it holds every side.

    \b
    Examples:
      rrbstats compare before/ after/
      rrbstats compare old='a-*.txt' new='b-*.txt' --metric latency.p99
      rrbstats compare results/ --by ruby --within instance
      rrbstats compare hyperfine.json --threshold 2% --fail-on worse
    """
    from .comparing import compared, exit_on_gate
    from .printing import show

    comparison, inputs = compared(paths, flags)
    show(comparison, flags["format"], flags["output"], inputs)
    exit_on_gate(
        comparison, already_shown=not flags["output"] and flags["format"] in (None, "text")
    )
