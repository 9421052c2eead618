"""What the readers of benchmark harnesses share."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from rrbstats.model import InputError, Run, Scalar, Series

from ..decoding import opens_like_json
from ..documents import amounts, flat_labels
from ..ruby.labels import ruby_labels
from ..source import Source


def opens_with_keys(source: Source, *keys: str) -> bool:
    """Say, without decoding it, whether a file starts as JSON and soon has all these keys."""
    return opens_like_json(source.head) and all(f'"{key}"' in source.head for key in keys)


def first_item(items: Any) -> Any:
    """Give the first item of a decoded value, or None if it is not a list with items."""
    return items[0] if isinstance(items, list) and items else None


def scalar(value: float, unit: str, place: str) -> Scalar:
    """Give a time, size or rate that is stated in `unit`."""
    if not 0 <= value < float("inf"):
        amounts(value, place)
    return Scalar(value).stated_in(unit)


def series(values: Any, unit: str, place: str) -> Series:
    """Give iterations that are stated in `unit`, in the order in which they ran."""
    if not len(values):
        raise InputError(f"{place} holds no values")
    return Series(amounts(values, place)).stated_in(unit)


def failed_run(**fields: Any) -> Run:
    """Give a run that left no figures."""
    return Run({}, errors={"failed": 1}, attempts=1, **fields)


def known_labels(settings: Mapping[str, Any]) -> dict[str, str]:
    """Give the settings that have a value, as labels."""
    return {name: value for name, value in flat_labels(settings).items() if value}


def described_ruby(description: Any) -> dict[str, str]:
    """Give the labels that `ruby -v` stands for."""
    if not description:
        return {}
    labels = ruby_labels({}, {"RUBY_DESCRIPTION": description})
    return {name: labels.get(name, "") for name in ("ruby", "jit", "RUBY_DESCRIPTION")}


def numbered(names: Iterable[str]) -> list[str]:
    """Tell equal names apart by their order.

    >>> numbered(["a", "b", "a"])
    ['a', 'b', 'a #2']
    """
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return distinct


def epoch_seconds(date: Any) -> float | None:
    """Read an ISO date. One without a zone is taken as UTC, to read alike on every machine."""
    try:
        moment = datetime.fromisoformat(date)
    except (TypeError, ValueError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def last_line_is_open(source: Source) -> bool:
    """Say whether the last line lacks its end, as it does in a file that was cut short."""
    last = ""
    with source.open_text() as stream:
        while chunk := stream.read(2**20):
            last = chunk[-1]
    return not last.isspace()
