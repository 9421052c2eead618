"""A file or stream, opened the same way for every reader."""

import io
import lzma
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self

from rrbstats.model import InputError

from . import decoding, limits
from .encodings import UTF8, compression_of, encoding_of, error_handler

HEAD_CHARACTERS = 2**16
# A file up to this size is read once and kept. A larger one is streamed.
SMALL_BYTES = 2**22

_BLOCK = 2**20


class Source:
    """A result file, decompressed and decoded on demand.

    Readers raise `InputError` with the place and the cause; the loader adds the file's name.

    Parameters
    ----------
    name
        What to call it in messages.
    origin
        Its path, or its bytes.
    named
        False for a file that was only found in a folder, and so may well be no result.
    """

    def __init__(self, name: str, origin: Path | bytes, *, named: bool = True) -> None:
        self.name = name
        self.path = origin if isinstance(origin, Path) else None
        self.named = named
        self._origin = origin
        self._mentioned: dict[str, bool] = {}
        self._postponed: list[str] | None = None

    @classmethod
    @contextmanager
    def from_stream(cls, name: str, stream: IO[bytes]) -> Iterator[Self]:
        """Hold what can be read only once, such as a pipe: in a temporary file if it is large."""
        start = stream.read(SMALL_BYTES)
        if len(start) < SMALL_BYTES:
            yield cls(name, start)
            return
        with tempfile.TemporaryDirectory(prefix="rrbstats-") as folder:
            with (copy := Path(folder, "input")).open("wb") as file:
                file.write(start)
                shutil.copyfileobj(limits.Bounded(stream), file, _BLOCK)
            source = cls(name, copy)
            source.path = None
            yield source

    @contextmanager
    def _open_origin(self) -> Iterator[IO[bytes]]:
        origin, codec = self._origin, None
        try:
            with origin.open("rb") if isinstance(origin, Path) else io.BytesIO(origin) as raw:
                codec = compression_of(raw.read(6))
                raw.seek(0)
                yield io.BufferedReader(limits.Bounded(codec.open(raw), raw)) if codec else raw
        except EOFError as error:
            raise InputError("is compressed and cut short; copy or measure it again") from error
        except (OSError, lzma.LZMAError, zlib.error) as error:
            what = "is compressed and damaged" if codec else "cannot be read"
            raise InputError(f"{what}: {getattr(error, 'strerror', None) or error}") from error

    @cached_property
    def _start(self) -> bytes:
        with self._open_origin() as stream:
            return stream.read(SMALL_BYTES + 1)

    @property
    def is_large(self) -> bool:
        """Whether the file is past the size that is kept in memory."""
        return len(self._start) > SMALL_BYTES

    @contextmanager
    def open_binary(self) -> Iterator[IO[bytes]]:
        """Stream the decompressed bytes."""
        with self._open_origin() if self.is_large else io.BytesIO(self._start) as stream:
            yield stream

    @cached_property
    def _encoding(self) -> str:
        return encoding_of(self._start[:4096])

    def _as_text(self, stream: IO[bytes]) -> IO[str]:
        return io.TextIOWrapper(stream, self._encoding, error_handler(self._encoding))

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """Stream the text, with every kind of line end as a newline."""
        with self.open_binary() as stream:
            yield self._as_text(stream)

    def _blocks(self) -> Iterator[str]:
        unbroken = 0
        with self.open_text() as stream:
            while block := stream.read(_BLOCK):
                unbroken = 0 if "\n" in block else unbroken + len(block)
                if unbroken > (limit := limits.MOST_LINE_CHARACTERS):
                    raise limits.past_limit("a line's length", limit, "check the line ends")
                yield block

    def lines(self) -> Iterator[str]:
        """Stream the lines, without their ends. Use this for logs that may be large."""
        begun: list[str] = []
        for block in self._blocks():
            *whole, rest = block.split("\n")
            if whole:
                whole[0] = "".join([*begun, whole[0]])
                begun = []
                yield from whole
            begun.append(rest)
        if last := "".join(begun):
            yield last

    @cached_property
    def head(self) -> str:
        """The start of the text, for recognising a format."""
        return self._as_text(io.BytesIO(self._start)).read(HEAD_CHARACTERS)

    def _whole(self) -> bytes:
        if not self.is_large:
            return self._start
        limit = limits.MOST_WHOLE_BYTES
        stored = self._origin.stat().st_size if isinstance(self._origin, Path) else 0
        with self.open_binary() as stream:
            if stored > limit or len(content := stream.read(limit + 1)) > limit:
                raise limits.past_limit("its size, for this format,", limit, "split it up")
        return content

    @cached_property
    def text(self) -> str:
        """The whole text. Raises `InputError` past the limit for files that are read whole."""
        return self._as_text(io.BytesIO(self._whole())).read()

    def mentions(self, phrase: str) -> bool:
        """Search all of a file, since a report may stand anywhere in a long log."""
        if not self.is_large:
            return phrase in self.text
        if phrase not in self._mentioned and phrase not in self.head:
            if self._postponed is not None:
                self._postponed.append(phrase)
                return False
            self.search(phrase)
        return self._mentioned.get(phrase, True)

    @contextmanager
    def postponing(self) -> Iterator[list[str]]:
        """Collect, and answer False to, each `mentions` that would have to read a large file."""
        self._postponed = []
        try:
            yield self._postponed
        finally:
            self._postponed = None

    def search(self, *phrases: str) -> None:
        """Settle `mentions` for many phrases in one pass."""
        absent, overlap, tail = set(phrases), max(map(len, phrases)), ""
        for block in self._blocks():
            text = tail + block
            if not (absent := {phrase for phrase in absent if phrase not in text}):
                break
            tail = text[-overlap:]
        self._mentioned |= {phrase: phrase not in absent for phrase in phrases}

    @cached_property
    def _decoded(self) -> decoding.Decoded:
        if not decoding.opens_like_json(self.head):
            return decoding.Decoded()
        if self.is_large and (settled := decoding.settled_by_start(self.head)):
            return settled
        quick = decoding.decode_quickly(self._whole()) if self._encoding == UTF8 else None
        return quick or decoding.decode_text(self.text)

    @property
    def json(self) -> Any:
        """The decoded document, or None if the file is not one JSON object or array."""
        return self._decoded.document

    @property
    def json_fault(self) -> str | None:
        """Why a file that starts like JSON does not decode. JSON Lines has no fault."""
        return self._decoded.fault
