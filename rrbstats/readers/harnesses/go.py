"""The output of `go test -bench`. Each result line (one of `-count`) is a run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rrbstats.model import InputError, Run

from ..pasted import clean_lines
from ..source import Source
from .common import failed_run, last_line_is_open
from .go_units import STANDARD_UNITS, Units

_NAME = r"Benchmark(?![a-z])\S*"
_FIGURES = r"\d+\s+(?:[-+]?[\d.]+(?:e[-+]?\d+)?|NaN|[-+]Inf)\s+[^\s\d]"
_RESULT = re.compile(rf"{_NAME}\s+{_FIGURES}")
_NAMED = re.compile(rf"({_NAME})(?:\s+|$)")
_BARE_FIGURES = re.compile(_FIGURES)
# What is left of a result that was cut short or damaged.
_BROKEN_FIGURES = re.compile(r"\d+(?:\s+[-+.\d]+)?$|.*\sns/op(?:\s|$)")
_FAILURE = re.compile(rf"--- FAIL: ({_NAME})")
_PACKAGE_END = re.compile(r"(ok|FAIL)\s+(\S+)\s+(?:[\d.]+s|\[\w+ failed\]|\(cached\))")
_SETTING = re.compile(r"([a-z][a-z0-9_-]*):(?:\s+(.*))?")
_PROCESSORS = re.compile(r"-\d+$")
_LABELS = {"goos": "os", "goarch": "arch", "pkg": "package"}
# The toolchain's messages look like settings.
_MESSAGES = {"go", "panic", "signal", "runtime", "testing", "warning", "error"}
_UNNAMED_FAILURE = "(go test)"


@dataclass
class _Entry:
    """A result, or without `figures` a failure."""

    name: str
    number: int
    settings: dict[str, str]
    figures: list[str] | None = None


class _Log:
    """Collects the results and failures from the lines that it is given in order."""

    def __init__(self) -> None:
        self.entries: list[_Entry] = []
        self.units = Units()
        self._settings: dict[str, str] = {}
        self._failures: list[_Entry] = []  # in the package that is running
        self._started = ""  # a benchmark whose result has yet to come

    def take(self, number: int, line: str) -> None:
        if named := _NAMED.match(line):
            self._started, line = named[1], line[named.end() :]
            if _BROKEN_FIGURES.match(line) and not _BARE_FIGURES.match(line):
                raise InputError(f"line {number}: the result is incomplete or damaged")
        # Whatever a benchmark prints comes between its name and its figures.
        if self._started and _BARE_FIGURES.match(line) and (named or " ns/op" in line):
            self._result(number, line.split())
        elif failure := _FAILURE.match(line):
            self._fail(number, failure[1])
        elif line.startswith(("panic: ", "fatal error: ")) and self._started:
            self._fail(number, self._started)
        elif line.startswith("Unit "):
            self.units.declare(line.split()[1:])
        elif end := _PACKAGE_END.match(line):
            self._end_package(number, end[2], passed=end[1] == "ok")
        elif not named and (setting := _SETTING.fullmatch(line)) and setting[1] not in _MESSAGES:
            changed = self._settings | {_LABELS.get(setting[1], setting[1]): setting[2]}
            self._settings = {key: value for key, value in changed.items() if value}

    def _result(self, number: int, words: list[str]) -> None:
        if words[0] == "0":  # what a benchmark that panicked leaves
            self._fail(number, self._started)
        else:
            self.entries.append(_Entry(self._started, number, self._settings, words[1:]))
        self._started = ""

    def _fail(self, number: int, name: str) -> None:
        self._started = ""
        # A benchmark is reported as failed again for each of its parents.
        if not (self._failures and self._failures[-1].name.startswith(f"{name}/")):
            self._failures.append(_Entry(name, number, self._settings))
            self.entries.append(self._failures[-1])

    def _end_package(self, number: int, package: str, *, passed: bool) -> None:
        if not passed and not self._failures:
            self._fail(number, self._started or _UNNAMED_FAILURE)
        # The header waits for the first benchmark that works, so a failure may come before it.
        for failure in self._failures:
            failure.settings = self._settings | {"package": package}
        self._failures, self._started = [], ""


def recognises(source: Source) -> bool:
    if not source.mentions("Benchmark"):
        return False
    has_header = source.mentions("goarch: ")
    return any(
        _RESULT.match(line) or _FAILURE.match(line) or (has_header and _NAMED.match(line))
        for line in (text.lstrip() for _, text in clean_lines(source))
    )


def read(source: Source) -> Iterator[Run]:
    log = _Log()
    number = 0
    for number, text in clean_lines(source):
        log.take(number, text.lstrip())
    if log.entries and log.entries[-1].number == number and last_line_is_open(source):
        _check_last_unit(log.entries)
    suffix = _processor_suffix(log.entries)
    for entry in log.entries:
        measures = {} if entry.figures is None else log.units.measures(entry.figures, entry.number)
        name = entry.name.removeprefix("Benchmark") or entry.name
        if entry.figures is None and name != _UNNAMED_FAILURE:
            name = name.removesuffix(suffix) + suffix
        facts: dict[str, Any] = {
            "labels": {**entry.settings, "benchmark": name},
            "place": f"line {entry.number}",
            "sequence": entry.number,
        }
        if measures:
            defaults = ("time",) if "time" in measures else tuple(measures)
            yield Run(measures, attempts=1, default_metrics=defaults, **facts)
        else:
            yield failed_run(**facts)


def _check_last_unit(entries: list[_Entry]) -> None:
    """A unit that lost its last letters would pass for another unit."""
    *earlier, last = entries
    if last.figures:
        unit = last.figures[-1]
        known = {each for entry in earlier for each in (entry.figures or [])[1::2]}
        known.update(STANDARD_UNITS)
        if unit not in known and any(each.startswith(unit) for each in known):
            raise InputError(f"line {last.number}: the file ends inside the unit {unit!r}")


def _processor_suffix(entries: list[_Entry]) -> str:
    """Give the `-GOMAXPROCS` that all results end in. Go leaves it off most failures' names."""
    names = {entry.name for entry in entries if entry.figures is not None}
    suffixes = {found[0] if (found := _PROCESSORS.search(name)) else "" for name in names}
    return suffixes.pop() if len(suffixes) == 1 else ""
