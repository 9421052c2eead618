"""Decoding JSON: quickly where it is regular, and with a precise fault where it is not."""

import json
import re
from typing import Any, NamedTuple

import msgspec
import numpy as np

from .limits import MOST_NESTING

_OPENS = re.compile(r"\s*(```\w*\s+)?[{\[]")
_FENCED = re.compile(r"\A\s*```\w*(?=\s)|```\s*\Z")
_TOO_DEEP = f"it is nested past the limit of {MOST_NESTING} levels"


class Decoded(NamedTuple):
    """A document, or why there is none. Neither, for a file that is not one JSON document."""

    document: Any = None
    fault: str | None = None


class _RepeatedKeyError(ValueError):
    pass


def opens_like_json(head: str) -> bool:
    return _OPENS.match(head) is not None


def settled_by_start(head: str) -> Decoded | None:
    """Judge a large file by its start, so that a long log is not read whole to no purpose."""
    try:
        json.loads(_FENCED.sub("", head))
    except json.JSONDecodeError as error:
        if error.pos < len(head) - 100 and not error.msg.startswith("Unterminated"):
            return _failed(error)
    except (ValueError, RecursionError):
        return decode_text(head)
    return None


def decode_quickly(content: bytes) -> Decoded | None:
    """Decode strict UTF-8 JSON, or give None: `decode_text` then copes, or names the fault."""
    try:
        document = msgspec.json.decode(content)
        # The decoder keeps the last of a repeated key, which only the count gives away.
        return Decoded(document) if _keys_in(document) == _keys_written(content) else None
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None


def decode_text(text: str) -> Decoded:
    """Decode JSON that may hold NaN or Infinity, or stand in a code fence."""
    try:
        document = json.loads(_FENCED.sub("", text), object_pairs_hook=_object)
        _keys_in(document)
    except json.JSONDecodeError as error:
        return _failed(error)
    except RecursionError:
        return Decoded(fault=_TOO_DEEP)
    except _RepeatedKeyError as error:
        return Decoded(fault=str(error))
    except ValueError:
        return Decoded(fault="it holds a number with thousands of digits")
    return Decoded(document)


def _failed(error: json.JSONDecodeError) -> Decoded:
    cause = error.msg.removesuffix(" at").lower()
    if error.msg == "Extra data":
        one_line = "\n" not in error.doc[: error.pos].strip()
        if one_line and error.colno == 1 and error.doc[error.pos] in "{[":
            return Decoded()  # JSON Lines
        cause = "trailing characters"
    elif error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        cause = "it is cut short"
    return Decoded(fault=f"line {error.lineno}, column {error.colno}: {cause}")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        for key, value in pairs:
            if value is not members[key] and value != members[key]:
                raise _RepeatedKeyError(f"the key {key!r} comes twice, with different values")
    return members


def _keys_in(document: Any) -> int:
    """Count keys level by level. Lists that start with a plain value are too long to search."""
    keys, level = 0, [document]
    for _ in range(MOST_NESTING):
        inner: list[Any] = []
        for each in level:
            if type(each) is dict:
                keys += len(each)
                inner += each.values()
            elif each and type(each[0]) in (dict, list):
                inner += each
        if not (level := [each for each in inner if type(each) in (dict, list)]):
            return keys
    raise RecursionError


def _keys_written(content: bytes) -> int:
    """Count the colons that follow a key's closing quote, directly or after one space."""
    codes = np.frombuffer(content, dtype=np.uint8)
    ends = np.flatnonzero(codes == ord(":")) - 1
    ends -= codes[ends] == ord(" ")
    return int(np.count_nonzero((codes[ends] == ord('"')) & (codes[ends - 1] != ord("\\"))))
