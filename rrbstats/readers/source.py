"""A file or stream, opened the same way for every reader."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

import msgspec

from rrbstats.model import InputError, NotAResultError

HEAD_CHARACTERS = 2**16

_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ\x00": lzma}


class Source:
    """A result file, decompressed and decoded on demand.

    Readers raise `InputError` with the place and the cause; the loader adds the file's name.

    Parameters
    ----------
    name
        What to call it in messages.
    origin
        Its path, or its bytes.
    """

    def __init__(self, name: str, origin: Path | bytes, *, named: bool = True) -> None:
        self.name = name
        self.named = named
        self.path = origin if isinstance(origin, Path) else None
        self._origin = origin

    @contextmanager
    def open_binary(self) -> Iterator[IO[bytes]]:
        """Stream the decompressed bytes."""
        origin = self._origin
        try:
            with origin.open("rb") if isinstance(origin, Path) else io.BytesIO(origin) as raw:
                magic = raw.read(6)
                raw.seek(0)
                codec = next((c for m, c in _COMPRESSIONS.items() if magic.startswith(m)), None)
                yield cast(IO[bytes], codec.open(raw)) if codec else raw
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"cannot be read: {error}") from error

    @cached_property
    def _encoding(self) -> str:
        with self.open_binary() as stream:
            start = stream.read(4096)
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "utf-16"
        if b"\0" in start:
            raise NotAResultError("is binary, not text")
        return "utf-8-sig"

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """Stream the text, with every kind of line end as a newline."""
        with self.open_binary() as stream:
            yield io.TextIOWrapper(stream, encoding=self._encoding, errors="replace")

    def is_larger_than(self, size: int) -> bool:
        with self.open_binary() as stream:
            return len(stream.read(size + 1)) > size

    def lines(self) -> Iterator[str]:
        """Stream the lines, without their ends. Use this for logs that may be large."""
        with self.open_text() as stream:
            for line in stream:
                yield line.rstrip("\n")

    @cached_property
    def head(self) -> str:
        """The start of the text, for recognising a format."""
        with self.open_text() as stream:
            return stream.read(HEAD_CHARACTERS)

    @cached_property
    def text(self) -> str:
        """The whole text. Raises `InputError` past the limit for files that are read whole."""
        with self.open_text() as stream:
            return stream.read()

    def mentions(self, phrase: str) -> bool:
        """Search all of a file, since a report may stand anywhere in a long log."""
        return phrase in self.text

    @cached_property
    def _decoded(self) -> tuple[Any, str | None]:
        if not self.head.lstrip().startswith(("{", "[")):
            return None, None
        try:
            return msgspec.json.decode(self.text), None
        except (msgspec.DecodeError, RecursionError) as error:
            return None, str(error)

    @property
    def json(self) -> Any:
        """The decoded document, or None if the file is not one JSON object or array."""
        return self._decoded[0]

    @property
    def json_fault(self) -> str | None:
        """Why a file that starts like JSON does not decode."""
        return self._decoded[1]
