"""Helpers for the readers of JSON documents."""

import struct
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
import numpy as np

from rrbstats.model import Floats, InputError

from .source import Source

T = TypeVar("T")


def has_keys(document: Any, *keys: str) -> bool:
    """Say whether a decoded value is an object with all these keys."""
    return isinstance(document, dict) and all(key in document for key in keys)


def shaped(source: Source, shape: type[T]) -> T:
    """Give the file's document as `shape` (a msgspec type), or say where it differs."""
    if source.json is None:
        raise InputError(f"is not valid JSON: {source.json_fault or 'no object or array'}")
    try:
        return msgspec.convert(source.json, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"is damaged: {error}") from error


def as_floats(values: Any) -> Floats:
    """Give numbers as an array, which may be read-only."""
    # struct turns a flat list into an array in a third of numpy's time.
    if isinstance(values, list):
        with suppress(struct.error):
            return np.frombuffer(struct.pack(f"{len(values)}d", *values))
    return np.asarray(values, dtype=np.float64)


def amounts(values: Any, place: str) -> Floats:
    """Give times, sizes or rates as an array, refusing any that is negative or not finite."""
    try:
        array = as_floats(values)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{place} must hold numbers: {error}") from error
    bad = np.flatnonzero(~(np.isfinite(array) & (array >= 0)))
    if bad.size:
        where = f"{place}[{bad[0]}]" if array.ndim else place
        raise InputError(f"{where} is {array.flat[bad[0]]:g}; it must be finite and not negative")
    return array


def flat_labels(settings: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """Turn settings into labels: nested keys joined by `.`, null as empty text."""
    labels: dict[str, str] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            labels |= flat_labels(value, f"{prefix}{key}.")
        elif value is None or isinstance(value, str):
            labels[prefix + key] = (value or "").strip()
        else:
            labels[prefix + key] = msgspec.json.encode(value).decode()
    return labels
