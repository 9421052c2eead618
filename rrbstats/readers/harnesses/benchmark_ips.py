"""benchmark-ips, as printed or from `json!`. Each report in a process is a run."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from rrbstats.model import InputError, Printed, Run

from ..documents import amounts, has_keys, shaped
from ..pasted import clean_lines
from ..source import Source
from .common import described_ruby, failed_run, first_item, known_labels, opens_with_keys

_SUFFIXES = {"": 1, "k": 1e3, "M": 1e6, "B": 1e9, "T": 1e12, "Q": 1e15}
_FIGURE = r"(?<!\S)(?P<digits>\d{1,30}(?:\.(?P<decimals>\d{1,30}))?)(?P<suffix>[kMBTQ]?) {1,4}"
# The plus-minus sign seldom survives a change of encoding.
_RESULT = re.compile(rf"{_FIGURE}\([^\d()]{{0,8}}(?P<spread>\d{{1,9}}\.\d+)%\) i/s")
_WARMUP = re.compile(rf"{_FIGURE}i/100ms")
_AFTER_A_FIGURE = re.compile(r"\d(?:%\) i/s|[kMBTQ ] i/100ms)")
_RUBY = re.compile(r"(?:truffle|j)?ruby \d.*\]")
_COMPARISON = re.compile(r"Comparison:|.*: +[\d.]+ i/s.*|with [\d.]+% confidence")


class _Entry(msgspec.Struct):
    name: str
    ips: float
    stddev: float


@dataclass
class _Block:
    """One call of `Benchmark.ips`. `rates` has each report's line, and its rate if it finished."""

    heading: str = ""
    ruby: str = ""
    calculating: bool = False
    rates: dict[str, tuple[int, Printed | None]] = field(default_factory=dict)


def recognises(source: Source) -> bool:
    if opens_with_keys(source, "name", "ips", "stddev"):
        return source.json is None or has_keys(first_item(source.json), "name", "ips", "stddev")
    if not (source.mentions("%) i/s") or source.mentions(" i/100ms")):
        return False
    return any(_AFTER_A_FIGURE.search(text) for _, text in clean_lines(source))


def read(source: Source) -> list[Run]:
    return list(_json_runs(source) if opens_with_keys(source, "ips") else _text_runs(source))


def companions(source: Source) -> Iterator[Path]:
    """Give the printed output of the same process, saved under the same name as its JSON."""
    if source.path is None or not opens_with_keys(source, "ips"):
        return
    exact = {run.labels["benchmark"]: run.value("throughput") or 0 for run in read(source)}
    for path in map(source.path.with_suffix, (".txt", ".log", ".out")):
        try:
            printed = list(_text_runs(Source(path.name, path))) if path.is_file() else []
        except InputError:
            continue
        if len(printed) == len(exact) and all(_rounds_from(run, exact) for run in printed):
            yield path


def _rounds_from(run: Run, exact: dict[str, float]) -> bool:
    rate, name = run.measures.get("throughput"), run.labels["benchmark"]
    if rate is None or name not in exact:
        return False
    return math.isclose(rate.statistic(None) or 0, exact[name], abs_tol=rate.resolution or 0)


def _json_runs(source: Source) -> Iterator[Run]:
    for index, entry in enumerate(shaped(source, list[_Entry])):
        amounts(entry.ips, f"[{index}].ips")
        amounts(entry.stddev, f"[{index}].stddev")
        rate = Printed({"mean": entry.ips, "stddev": entry.stddev}, unit="i/s")
        yield _run(rate, {"benchmark": entry.name}, f"entry {index + 1}", None)


def _run(rate: Printed, labels: dict[str, str], place: str, sequence: int | None) -> Run:
    measures, metrics = {"throughput": rate}, ("throughput",)
    return Run(
        measures, labels, attempts=1, place=place, sequence=sequence, default_metrics=metrics
    )


def _text_runs(source: Source) -> Iterator[Run]:
    blocks = [block for block in _blocks(source) if block.rates]
    if not any(rate for block in blocks for _, rate in block.rates.values()):
        raise InputError("has no benchmark-ips result; if it was cut short, measure again")
    for number, block in enumerate(blocks, 1):
        # Calls that use the same names may be repeats or other cases: only a heading can tell.
        heading = block.heading if len(blocks) > 1 else ""
        shared = known_labels({"heading": heading}) | described_ruby(block.ruby)
        for name, (line, rate) in block.rates.items():
            labels, place = {"benchmark": name, **shared}, f"line {line}"
            yield (
                _run(rate, labels, place, number)
                if rate
                else failed_run(labels=labels, place=place)
            )


def _blocks(source: Source) -> list[_Block]:
    blocks = [_Block()]
    heading = ruby = previous = ""
    for number, text in clean_lines(source):
        line = text.strip()
        if found := _RESULT.search(line) or _WARMUP.search(line):
            # A long name has a line of its own.
            _add(blocks, line[: found.start()].strip() or previous, number, found)
            heading = ""
        elif _AFTER_A_FIGURE.search(line):
            raise InputError(f"line {number}: cannot read the rate in {line[:80]!r}")
        elif line.startswith(("Warming up --", "Calculating --")):
            calculating = line.startswith("Calculating")
            if not calculating or not _awaits_results(blocks[-1]):
                blocks.append(_Block(heading, ruby))
            blocks[-1].calculating = calculating
        elif line.startswith("Pausing here"):
            # With `hold!`, the reports that are left wait for another process.
            blocks[-1].rates = {name: each for name, each in blocks[-1].rates.items() if each[1]}
        elif _RUBY.fullmatch(line):
            ruby = line
        elif any(map(str.isalnum, line)) and not _COMPARISON.fullmatch(line[:1000]):
            heading = line
        previous = line or previous
    return blocks


def _awaits_results(block: _Block) -> bool:
    return bool(block.rates) and not any(rate for _, rate in block.rates.values())


def _add(blocks: list[_Block], name: str, number: int, found: re.Match[str]) -> None:
    if not name:
        raise InputError(f"line {number}: the report has no name")
    # With `iterations`, a report is printed several times under one header and the last counts.
    if blocks[-1].rates.get(name, (0, None))[1] and not blocks[-1].calculating:
        blocks.append(_Block())
    blocks[-1].rates[name] = (number, _rate(found) if found.re is _RESULT else None)


def _rate(found: re.Match[str]) -> Printed:
    scale = _SUFFIXES[found["suffix"]]
    mean = float(found["digits"]) * scale
    figures = {"mean": mean, "stddev": mean * float(found["spread"]) / 100}
    return Printed(figures, unit="i/s", resolution=scale / 10 ** len(found["decimals"] or ""))
