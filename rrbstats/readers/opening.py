"""Opening a file or pipe, and reading it to an outcome: its runs, or why there are none."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rrbstats.model import InputError

from .discovery import Found
from .reading import Reading, ReadOptions, read_source
from .source import Source

STANDARD_INPUT = "-"


def read_file(found: Found, options: ReadOptions) -> Reading | InputError:
    """Read one file. An error is given, not raised, since the file may be one to skip."""
    try:
        with _opened(found) as source:
            return read_source(source, options)
    except InputError as error:
        # Afresh, since its causes would keep the file's content alive.
        return type(error)(str(error))
    except OSError as error:
        return InputError(f"cannot be read: {error.strerror or error}")


@contextmanager
def _opened(found: Found) -> Iterator[Source]:
    if found.named and str(found.path) == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped in; pipe results to rrbstats, or name a file")
        binary = getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())
        with Source.from_stream("standard input", binary) as source:
            yield source
    elif found.path.is_fifo():
        # A pipe, as from the shell's <(...), can be read only once.
        with found.path.open("rb") as pipe, Source.from_stream(str(found.path), pipe) as source:
            yield source
    else:
        yield Source(str(found.path), found.path, named=found.named)
