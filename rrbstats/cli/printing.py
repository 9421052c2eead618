"""Sending a result to standard output or to a file."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from rrbstats.model import Caveat, UsageError
from rrbstats.model.document import Document
from rrbstats.model.files import write_atomically
from rrbstats.model.plain import plain_text
from rrbstats.model.tabular import Presentable
from rrbstats.output import render
from rrbstats.output.text import write_in_colour

_FORMAT_BY_ENDING = {".md": "markdown", ".tex": "latex", ".csv": "csv", ".json": "json"}


def show(
    result: Presentable,
    format: str | None,
    output: Path | None,
    inputs: Iterable[Path] = (),
    *,
    default: str = "text",
) -> None:
    """Print a result, or write it to `output` unless that is one of the `inputs`."""
    format = format or _FORMAT_BY_ENDING.get(output.suffix.lower() if output else "", default)
    colour = format == "text" and output is None and _wants_colour()
    emit(write_in_colour(result) if colour else render(result, format), output, inputs)
    if format == "csv":
        warn(result.warnings)


def emit(text: str, output: Path | None, inputs: Iterable[Path] = ()) -> None:
    """Print text, or save it as UTF-8."""
    if output is not None and str(output) != "-":
        save(text.encode(errors="backslashreplace"), output, inputs)
        return
    # A terminal gets its own encoding; a pipe gets the same bytes as a file would.
    encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
    try:
        sys.stdout.buffer.write(text.encode(encoding, errors="backslashreplace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise UsageError(f"standard output cannot be written: {error.strerror}") from error


def save(content: bytes, output: Path, inputs: Iterable[Path] = ()) -> None:
    """Write a file atomically, and never over an input."""
    if os.path.isfile(output) and any(os.path.exists(p) and output.samefile(p) for p in inputs):  # noqa: PTH110, PTH113
        raise UsageError(f"{output} is one of the inputs; write to another file")
    write_atomically(output, content)


def warn(warnings: Iterable[Caveat]) -> None:
    """Print warnings on standard error, for outputs that have no place for them."""
    if text := plain_text(Document(warnings=tuple(warnings))):
        click.echo(text, err=True)


def _wants_colour() -> bool:
    refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not refused
