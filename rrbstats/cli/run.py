"""`rrbstats run`."""

import re
import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .flags import better_flag, comparing_flags, format_flag, metric_flag

if TYPE_CHECKING:
    from rrbstats.analysis import Comparison

_SECONDS = {"ms": 1e-3, "s": 1, "m": 60, "min": 60, "h": 3600}
_SPAN = re.compile(r"(\d+(?:\.\d*)?|\.\d+)(ms|s|min|m|h)", re.ASCII)
_REPORT_ENDINGS = (".json", ".md", ".html", ".csv", ".tex", ".txt")
_PASSED_ON = (
    *("rounds", "max_rounds", "budget", "start", "ready", "warmup", "measure", "stop"),
    *("timeout", "seed", "resume", "pattern", "input_format", "baseline"),
)


def _duration(_context: click.Context, _flag: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    spelled = text.replace(" ", "") + ("s" if re.fullmatch(r"[\d.]+", text) else "")
    if not spelled or _SPAN.sub("", spelled):
        raise click.BadParameter(f"{text!r} is not a duration; write it as 90s, 10m or 1h30m")
    return sum(float(number) * _SECONDS[unit] for number, unit in _SPAN.findall(spelled))


def _sides(_context: click.Context, _flag: click.Parameter, texts: tuple[str, ...]) -> Any:
    sides: dict[str, str] = {}
    for text in texts:
        name, equals, words = text.partition("=")
        if not equals or " " in name:
            raise click.BadParameter(f"{text!r} has no name; write it as NAME='COMMAND'")
        if name in sides:
            raise click.BadParameter(f"two sides are named {name!r}; give each a name of its own")
        sides[name] = words
    return sides


@click.command("run")
@click.argument("sides", nargs=-1, metavar="NAME=COMMAND...", callback=_sides)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder for the results.",
)
@click.option("--rounds", type=int, metavar="N", help="Run exactly N rounds.")
@click.option("--max-rounds", type=int, metavar="N", help="Stop here if undecided.  [default: 100]")
@click.option("--budget", metavar="TIME", callback=_duration, help="Stop by then, such as 10m.")
@click.option("--start", metavar="COMMAND", help="Start a server for each run.")
@click.option("--ready", metavar="HOST:PORT|URL", help="Wait until the server answers here.")
@click.option("--warmup", metavar="COMMAND", help="Run this before each measurement.")
@click.option("--measure", metavar="COMMAND", help="Measure this; {} in hooks is the side's text.")
@click.option("--stop", metavar="COMMAND", help="Run this after each measurement.")
@click.option("--timeout", metavar="TIME", callback=_duration, help="The limit for each command.")
@click.option("--seed", type=int, metavar="N", help="Fix the shuffled order.")
@click.option("--resume", is_flag=True, help="Carry on with the runs in the folder.")
@click.option("--pattern", help="Take labels from the sides' names: '{processes}x{threads}'.")
@click.option("--input-format", metavar="NAME|none", help="The output's format; none times it.")
@click.option("--unit", multiple=True, metavar="[METRIC=]UNIT", help="The unit of bare numbers.")
@metric_flag
@better_flag
@comparing_flags
@format_flag()
@click.option(
    "--report",
    multiple=True,
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Also write the result to this .json, .md, .html, .csv, .tex or .txt file (repeat).",
)
def command(sides: dict[str, str], output: Path, **flags: Any) -> None:
    """Measure in shuffled rounds until the answer is clear.

    The first side is the baseline. What a command prints is its result if that is in a known
    format; otherwise the command is timed. `rrbstats compare` reads the folder later.

    \b
    Examples:
      rrbstats run main='ruby old.rb' pr='ruby new.rb' -o results
      rrbstats run 2='-w2' 4='-w4' -o results --start 'puma {}' \\
        --ready 127.0.0.1:9292 --measure 'wrk -L http://127.0.0.1:9292/'
    """
    from rrbstats.runner import run
    from rrbstats.runner.display import Display

    from .comparing import compare_keywords, exit_on_gate
    from .printing import show

    for path in flags["report"]:
        _check_report(path, output)
    options: dict[str, Any] = {key: flags[key] for key in _PASSED_ON}
    options |= compare_keywords(flags)
    units = dict(unit.rpartition("=")[::2] for unit in flags["unit"])
    with _ending_in_order(output), Display() as display:
        comparison = run(sides, output, unit=units, progress=display, **options)
    # The files come first, since whatever reads standard output may have gone by now.
    try:
        for path in flags["report"]:
            _write_report(comparison, path, output)
    finally:
        show(comparison, flags["format"], None)
    exit_on_gate(comparison, already_shown=flags["format"] in (None, "text"))


def _check_report(path: Path, output: Path) -> None:
    """Refuse now what would otherwise fail after all the measuring."""
    from rrbstats.readers.runs.manifest import MANIFEST_FILE

    fault = None
    target, folder = path.resolve(), output.resolve()
    if path.suffix.lower() not in _REPORT_ENDINGS:
        fault = f"its ending names no format; use {', '.join(_REPORT_ENDINGS)}"
    elif target == folder / MANIFEST_FILE or folder in target.parent.parents:
        fault = "the results are kept there; choose another name"
    elif not target.parent.is_dir() and target.parent not in (folder, *folder.parents):
        fault = "its folder does not exist; create it first"
    if fault:
        raise click.BadParameter(f"{path}: {fault}", param_hint="--report")


def _write_report(comparison: "Comparison", path: Path, output: Path) -> None:
    from .printing import emit, show

    if path.suffix.lower() != ".html":
        show(comparison, None, path)
        return
    from rrbstats.report import html

    # The real command line may hold secrets, and this one gives the same result.
    emit(html(comparison, command=shlex.join(["rrbstats", "compare", str(output)])), path)


@contextmanager
def _ending_in_order(output: Path) -> Iterator[None]:
    """Treat SIGTERM and SIGHUP like Ctrl-C, so that --stop runs and no process is left."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    # A signal that is ignored, as under nohup, stays ignored.
    numbers = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    taken = [each for each in numbers if signal.getsignal(each) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, leave)
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        click.echo(f"Interrupted. The finished runs are in {output}; add --resume.", err=True)
        raise
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
