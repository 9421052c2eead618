"""Limits on input, far above real use, so that a wrong file is refused before memory runs out."""

import io
from typing import IO, Any

from rrbstats.model import InputError

# Per-request logs are streamed, and a few GB is real.
MOST_STREAMED_BYTES = 2**35
# Results shrink some tens of times. A large file that shrinks far more holds nothing measured.
MOST_EXPANSION = 500
EXPANSION_CHECKED_FROM = 2**27
# JSON documents and some reports are held in memory.
MOST_WHOLE_BYTES = 2**30
# JSON on one line, and wrk's histogram dump, run to many MB.
MOST_LINE_CHARACTERS = 2**28
MOST_NESTING = 100
# A row or a number that is a run costs about a kB.
MOST_RUNS = 500_000


def past_limit(what: str, limit: int, remedy: str) -> InputError:
    """Build the error for a size in bytes."""
    size = f"{limit / 2**30:g} GiB" if limit >= 2**30 else f"{limit / 2**20:g} MiB"
    return InputError(f"{what} is past the limit of {size}; {remedy}")


class Bounded(io.RawIOBase):
    """Passes on the bytes of a pipe, or of a `packed` file as it expands, up to the limits."""

    def __init__(self, stream: IO[bytes], packed: IO[bytes] | None = None) -> None:
        self._stream, self._packed = stream, packed
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._count += len(data)
        if self._count > MOST_STREAMED_BYTES:
            raise past_limit("its full size", MOST_STREAMED_BYTES, "split it into its runs")
        large = self._count > EXPANSION_CHECKED_FROM
        if large and self._packed and self._count > MOST_EXPANSION * self._packed.tell():
            raise InputError(
                f"expands past the limit of {MOST_EXPANSION} times its size; "
                "if it does hold results, decompress it first"
            )
        buffer[: len(data)] = data
        return len(data)
