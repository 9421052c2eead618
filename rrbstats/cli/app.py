"""The `rrbstats` command: its subcommands and exit statuses."""

import atexit
import gc
import os
import sys
import traceback
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from rrbstats import __version__

# Each is the `command` of the module with its name, in the order that --help lists them.
_COMMANDS = ("compare", "summary", "inspect", "export", "plot", "report", "run", "notebooks")

BAD_CALL, BUG = 2, 3
# What a shell reports for death by SIGINT and SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in _COMMANDS if find_spec(f"{__package__}.{name}")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f".{cmd_name}", __package__).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # A load makes many objects and no cycles, so collections find nothing, even at exit.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        # click would end all of these with status 1, which here means that the gate failed.
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (KeyboardInterrupt, click.Abort):
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            # Python flushes standard output again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(PIPE_CLOSED)
        except Exception as error:
            ctx.exit(_report(error))


def _report(error: Exception) -> int:
    from rrbstats.model import RrbstatsError
    from rrbstats.model.text import printable

    if isinstance(error, RrbstatsError):
        click.echo(f"rrbstats: {printable(str(error))}", err=True)
        return BAD_CALL
    if os.environ.get("RRBSTATS_DEBUG"):
        traceback.print_exception(error)
    click.echo(
        f"rrbstats: this is a bug, not a fault in your call: {printable(repr(error))}. "
        "Set RRBSTATS_DEBUG=1 to see where, and please report it.",
        err=True,
    )
    return BUG


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rrbstats")
def main() -> None:
    """Is B faster than A, by how much, and can you trust that?

    \b
    Examples:
      rrbstats compare before/ after/
      rrbstats compare results/ --by ruby --baseline 2.6.0
      rrbstats inspect results/

    \b
    Exit status: 0 done, 1 the gate failed, 2 bad call or input, 3 a bug.
    Completion:  eval "$(_RRBSTATS_COMPLETE=bash_source rrbstats)"
                 (or zsh_source, fish_source)
    """
