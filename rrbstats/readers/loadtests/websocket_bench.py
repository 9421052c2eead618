"""websocket-bench's text and JSON. Each step is a load level, labelled by its `clients`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from rrbstats.model import InputError, Printed, Run

from ..documents import shaped
from ..pasted import clean_lines
from ..source import Source
from .outcome import Amount, Count, contradictions
from .request_log import epoch_seconds

_MS = r"(\d{1,15})ms"
_STEP = re.compile(
    rf"clients: ?(\d{{1,15}}) (\d\d?|100)per-rtt: ?{_MS} min-rtt: ?{_MS} "
    rf"median-rtt: ?{_MS} max-rtt: ?{_MS}"
)
_STEP_START = re.compile(r"clients: ?\d+ \d+per|^clients:[ \d]*(?:pe?)?$")
_COMMAND = re.compile(r"websocket-bench ((?:broadcast|echo) .*)")
_MISSING = re.compile(r"Missing received broadcasts: expected (\d{1,18}), got (\d{1,18})")


class _Step(msgspec.Struct, rename="kebab"):
    clients: Count
    rank: Annotated[int, msgspec.Meta(ge=0, le=100)] = msgspec.field(name="limit_per")
    per_rtt: Amount
    min_rtt: Amount
    median_rtt: Amount
    max_rtt: Amount
    time: str = ""


class _Document(msgspec.Struct):
    steps: list[_Step]
    messages: list[str] | None = None


@dataclass
class _Invocation:
    command: str = ""
    steps: dict[str, _Step] = field(default_factory=dict)
    missing: re.Match[str] | None = None
    clients: int = -1


def recognises(source: Source) -> bool:
    return _is_json(source) or source.mentions("median-rtt:")


def read(source: Source) -> list[Run]:
    invocations = [_from_json(source)] if _is_json(source) else _from_text(source)
    made = [each for each in invocations if each.steps]
    return [
        run
        for index, each in enumerate(made, 1)
        for run in _runs(each, index if len(made) > 1 else None)
    ]


def _is_json(source: Source) -> bool:
    return source.head.lstrip().startswith("{") and '"median-rtt"' in source.head


def _from_json(source: Source) -> _Invocation:
    document = shaped(source, _Document)
    steps = {f"step {number}": step for number, step in enumerate(document.steps, 1)}
    return _Invocation(steps=steps, missing=_MISSING.search("\n".join(document.messages or [])))


def _from_text(source: Source) -> list[_Invocation]:
    invocations = [_Invocation()]
    for number, line in clean_lines(source):
        text, current = " ".join(line.split()), invocations[-1]
        if command := _COMMAND.search(text):
            invocations.append(_Invocation(command[1].strip("` ")))
        elif missing := _MISSING.search(text):
            if current.missing:
                invocations.append(_Invocation(current.command))
            invocations[-1].missing = missing
        elif found := _STEP.search(text):
            clients, rank, *times = map(int, found.groups())
            if clients <= current.clients:
                invocations.append(_Invocation(current.command))
            invocations[-1].clients = clients
            invocations[-1].steps[f"line {number}"] = _Step(
                clients, rank, times[0], times[1], times[2], times[3]
            )
        elif _STEP_START.search(text):
            raise InputError(f"line {number}: the step's figures are damaged or cut short")
    return invocations


def _runs(invocation: _Invocation, sequence: int | None) -> Iterator[Run]:
    # Lost messages are counted once, at the end, so any step may have lost them.
    expected, received = map(int, invocation.missing.groups()) if invocation.missing else (0, 0)
    command = {"command": invocation.command} if invocation.command else {}
    for place, step in invocation.steps.items():
        tail = f"p{step.rank}"
        figures = {"p0": step.min_rtt, "p50": step.median_rtt, tail: step.per_rtt}
        rtt = Printed(figures | {"p100": step.max_rtt}, resolution=1).stated_in("ms")
        yield Run(
            {"rtt": rtt},
            labels={"clients": str(step.clients), **command},
            errors={"lost": expected - received} if expected > received else {},
            attempts=expected or None,
            place=place,
            timestamp=epoch_seconds(step.time) if step.time else None,
            sequence=sequence,
            default_metrics=tuple(dict.fromkeys(("rtt.p50", f"rtt.{tail}"))),
            warnings=contradictions(rtt),
        )
