"""Streaming logs that hold one JSON object in each line."""

import re
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from rrbstats.model import InputError

from ..source import Source

T = TypeVar("T")


def first_record_has(source: Source, *keys: str) -> bool:
    """Say whether the first line starts an object and names these keys, without decoding it."""
    line = source.head.lstrip().partition("\n")[0]
    return line.startswith("{") and all(f'"{key}"' in line for key in keys)


def records(
    source: Source, shape: type[T], containing: tuple[str, ...] = ("",)
) -> Iterator[tuple[int, T]]:
    """Decode and number the lines, passing over whole ones that have none of `containing`."""
    decode = msgspec.json.Decoder(shape).decode
    wanted = re.compile("|".join(map(re.escape, containing))).search
    for number, line in enumerate(source.lines(), 1):
        if (wanted(line) or not line.endswith("}}}")) and line.strip():
            try:
                yield number, decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(f"line {number}: is damaged or cut short: {error}") from error
