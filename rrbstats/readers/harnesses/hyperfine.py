"""hyperfine's `--export-json`. Each timing is a process, and so a run."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

import msgspec

from rrbstats.model import Caveat, Design, InputError, Run

from ..documents import has_keys, shaped
from ..source import Source
from .common import first_item, numbered, opens_with_keys, scalar

_ZERO_TIME = Caveat(
    "coarse",
    "hyperfine subtracted the shell's start-up time and was left with 0. Measure with -N.",
)


class _Result(msgspec.Struct):
    command: str
    times: list[float]
    exit_codes: list[int | None] | None = None  # null: ended by a signal
    memory_usage_byte: list[float] | None = None
    parameters: dict[str, str] = {}
    parameter: str | None = None  # before 1.11


class _Export(msgspec.Struct):
    results: list[_Result]


def recognises(source: Source) -> bool:
    if not opens_with_keys(source, "results", "command", "mean"):
        return False
    document = source.json
    return document is None or (
        has_keys(document, "results") and has_keys(first_item(document["results"]), "command")
    )


def read(source: Source) -> Iterator[Run]:
    results = shaped(source, _Export).results
    names = _side_names(results)
    design = Design("command", tuple(names)) if len(names) > 1 else None
    sequence = count(1)
    for position, (name, result) in enumerate(zip(names, results, strict=True)):
        place = f"results[{position}]"
        _check_lengths(result, place)
        labels = {**_parameters(result), "command": name}
        for index, seconds in enumerate(result.times):
            measures = {"time": scalar(seconds, "s", f"{place}.times[{index}]")}
            # The figure is the peak over all of hyperfine's children so far, so among several
            # commands a frugal one would be charged for a greedy one before it.
            if result.memory_usage_byte and len(results) == 1:
                peak = result.memory_usage_byte[index]
                measures["memory"] = scalar(peak, "B", f"{place}.memory_usage_byte[{index}]")
            failed = result.exit_codes is not None and result.exit_codes[index] != 0
            yield Run(
                measures,
                labels,
                errors={"failed": 1} if failed else {},
                attempts=1,
                place=f"command {position + 1} run {index + 1}",
                sequence=next(sequence),
                default_metrics=("time",),
                design=design,
                warnings=() if seconds else (_ZERO_TIME,),
            )


def _check_lengths(result: _Result, place: str) -> None:
    if not result.times:
        raise InputError(f"{place}.times is empty")
    for key in ("exit_codes", "memory_usage_byte"):
        values = getattr(result, key)
        if values is not None and len(values) != len(result.times):
            raise InputError(f"{place} has {len(result.times)} times but {len(values)} {key}")


def _parameters(result: _Result) -> dict[str, str]:
    return result.parameters if result.parameter is None else {"parameter": result.parameter}


def _side_names(results: list[_Result]) -> list[str]:
    """Commands read alike where a parameter went only into `--prepare`, or under one `-n`."""
    uses = Counter(result.command for result in results)

    def name(result: _Result) -> str:
        settings = ", ".join(f"{key}={value}" for key, value in _parameters(result).items())
        ambiguous = uses[result.command] > 1 and settings
        return f"{result.command} ({settings})" if ambiguous else result.command

    return numbered(map(name, results))
