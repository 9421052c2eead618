"""`rrbstats report`."""

import shlex
from typing import Any

import click

from .flags import by_flag, comparing_flags, output_flag, paths_argument, reading_flags


class _Quoting(click.Command):
    """Keeps its arguments as they were typed, for the page to quote."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = shlex.join(["rrbstats", "report", *args])
        return super().parse_args(ctx, args)


@click.command("report", cls=_Quoting)
@paths_argument
@output_flag("The page, such as report.html, or - for standard output.", required=True)
@by_flag()
@comparing_flags
@reading_flags
def command(paths: tuple[str, ...], **flags: Any) -> None:
    """Write a comparison as one self-contained HTML page.

    It takes compare's arguments. The page is written even if --fail-on fails.

    \b
    Examples:
      rrbstats report before/ after/ -o report.html
      rrbstats report results/ --by ruby --fail-on worse -o report.html
    """
    from rrbstats.model.text import printable
    from rrbstats.report import html

    from .comparing import compared, exit_on_gate
    from .printing import emit, warn

    comparison, inputs = compared(paths, flags)
    page = html(comparison, command=click.get_current_context().meta["typed"])
    emit(page, flags["output"], inputs)
    click.echo(printable(comparison.headline), err=True)
    warn(comparison.warnings)
    exit_on_gate(comparison, already_shown=False)
