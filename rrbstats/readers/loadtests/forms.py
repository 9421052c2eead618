"""One run that was saved in several forms, such as a log and the report made from it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, wraps
from importlib import import_module
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rrbstats.model import InputError, Run

from ..source import Source
from . import FORMATS

Read = Callable[[Source], list[Run]]

# Each tool's formats, from the one that is kept to the one that says least.
_FAMILIES = (
    ("ab", "ab-tsv", "ab-csv"),
    ("vegeta-jsonl", "vegeta-csv", "vegeta-json", "vegeta"),
    ("k6-jsonl", "k6-csv", "k6"),
)
_FORM_WORDS = re.compile(
    r"txt|text|log|out|output|[ct]sv|dat|data|(nd)?jsonl?|jtl|gz|bz2|xz|reports?|results?|raw"
    r"|summary|export|statistics|metrics|points|percentiles|gnuplot|plot|ab|vegeta|k6|jmeter"
)


def read_once(read: Read) -> Read:
    """Remember a source's runs while it lives, so that a long log is not read again."""
    known: WeakKeyDictionary[Source, list[Run]] = WeakKeyDictionary()

    @wraps(read)
    def remembering(source: Source) -> list[Run]:
        if source not in known:
            known[source] = read(source)
        return known[source]

    return remembering


@lru_cache(maxsize=2**16)
def _run_name(file_name: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+", file_name.lower())
    return tuple(word for word in words if not _FORM_WORDS.fullmatch(word))


def files_beside(source: Source, wanted: Callable[[str], bool]) -> Iterator[Source]:
    """Open the other text files of a source's folder whose names are wanted."""
    if source.path is None:
        return
    try:
        names = os.listdir(source.path.parent)  # noqa: PTH208 - Paths cost too much in big folders
    except OSError:
        return
    for name in filter(wanted, names):
        path = source.path.parent / name
        if name != source.path.name and path.is_file():
            other = Source(str(path), path)
            try:
                if other.head:
                    yield other
            except InputError:
                continue


def namesakes(source: Source) -> Iterator[Source]:
    """Open the files named like a source but for their form: `a.report.txt` for `a.csv`."""
    own = _run_name(Path(source.name).name)
    return files_beside(source, lambda name: _run_name(name) == own)


class _Fingerprint(NamedTuple):
    """What every form of a run agrees on. Percentiles are not: each form has its own rule."""

    requests: int
    figures: dict[str, float]
    step: float

    @classmethod
    def of(cls, runs: Sequence[Run]) -> "_Fingerprint":
        timed = [run for run in runs if "latency" in run.measures]
        figures = {}
        for name, pick in (("latency.min", min), ("latency.max", max)):
            if values := [value for run in timed if (value := run.value(name)) is not None]:
                figures[name] = pick(values)
        step = max((run.measures["latency"].resolution or 0 for run in timed), default=0)
        return cls(sum(run.attempts or 0 for run in runs), figures, step)

    def fits(self, other: "_Fingerprint") -> bool:
        if self.requests and other.requests and self.requests != other.requests:
            return False
        # Text reports round to three decimals of whichever unit they print.
        slack = 0.501 * max(self.step, other.step) + 1e-9
        return all(
            abs(value - other.figures[name]) <= slack + 6e-4 * value
            for name, value in self.figures.items()
            if name in other.figures
        )


def lesser_forms(source: Source, form: str, read: Read) -> list[Path]:
    """Find the namesakes of a source, in format `form`, that hold the same run and say less."""
    family = next(family for family in _FAMILIES if form in family)
    readers = {name: import_module(FORMATS[name]) for name in family}
    lesser = []
    for other in namesakes(source):
        name = next((name for name in family if readers[name].recognises(other)), form)
        if family.index(name) < family.index(form):
            # A file that claims others is itself kept, so only the best form may claim.
            return []
        if name != form:
            lesser.append((other, readers[name].read))
    return [Path(other.name) for other, theirs in lesser if _same(read(source), other, theirs)]


def _same(own: list[Run], other: Source, read: Read) -> bool:
    try:
        theirs = read(other)
    except InputError:
        return False
    # A log that was appended to holds many reports, and a file that was overwritten the last.
    candidates = [[run] for run in own] + [own]
    return len(theirs) == 1 and any(
        _Fingerprint.of(runs).fits(_Fingerprint.of(theirs)) for runs in candidates
    )
