"""`duplicate`: the same run given twice."""

from collections.abc import Hashable, Iterator, Mapping
from pathlib import PurePath
from zlib import crc32

from rrbstats.model import Distribution, Printed, Results, Run, Scalar, Series

from .findings import Finding

# With fewer distinct figures than this, two runs can agree by chance.
_TELLING = 5


def without_repeats(groups: Mapping[str, Results]) -> tuple[dict[str, Results], list[Finding]]:
    """Keep each run once in its group, and report the runs that two groups share."""
    kept, findings = {}, []
    owners: dict[Hashable, tuple[str, Run]] = {}
    for name, runs in groups.items():
        unique = []
        own: dict[Hashable, Run] = {}
        for run, marks in _marked(runs):
            if twin := next((own[mark] for mark in marks if mark in own), None):
                detail = (
                    f"{run.name} is given twice"
                    if twin.name == run.name
                    else f"{run.name} repeats {twin.name}"
                )
                findings.append(Finding("duplicate", detail, "Each is counted once.", (run,)))
                continue
            unique.append(run)
            own |= dict.fromkeys(marks, run)
            if other := next((owners[mark] for mark in marks if mark in owners), None):
                detail = f"{run.name} in {name} is also in {other[0]}"
                advice = "Shared runs pull the sides together. Check the paths."
                findings.append(Finding("duplicate", detail, advice, (other[1], run)))
        owners = {mark: (name, run) for mark, run in own.items()} | owners
        kept[name] = runs.having(unique)
    return kept, findings


def _marked(runs: Results) -> Iterator[tuple[Run, list[Hashable]]]:
    """Give each run with the marks that only a copy of it would share."""
    files: dict[str, list[Run]] = {}
    for run in runs:
        files.setdefault(run.source, []).append(run)
    contents = {run: _content(run) for run in runs}
    whole_files: dict[Run, Hashable] = {}
    for listed in files.values():
        figures = tuple(contents[run][0] for run in listed)
        if len(set(figures)) >= _TELLING:
            key = hash(figures)
            whole_files |= {run: (key, index) for index, run in enumerate(listed)}
    exported = _exported(runs)
    for run in runs:
        content, distinct = contents[run]
        marks: list[Hashable] = [run, *([exported[run]] if run in exported else [])]
        if not run.aggregate and run.measures:
            subject = (run.label("package"), run.label("benchmark"))
            marks += [whole_files[run]] if run in whole_files else []
            marks += [(subject, content)] if distinct >= _TELLING and run.round is None else []
            if run.source and len(files[run.source]) == 1:
                marks.append(("file", run.name, content))
            # One load test saved in two layouts.
            if run.timestamp and run.attempts and (rate := run.value("throughput")):
                marks.append((subject, run.timestamp, run.attempts, rate))
        yield run, marks


def _exported(runs: Results) -> dict[Run, Hashable]:
    """Mark runs so that one in an export meets its original, whose file name it keeps."""
    formats: dict[str, set[str]] = {}
    for source, format in {(run.source, run.format) for run in runs if run.source}:
        formats.setdefault(PurePath(source).name, set()).add(format)
    repeated = {name for name, seen in formats.items() if "table" in seen and len(seen) > 1}
    marks: dict[Run, Hashable] = {}
    for run in runs if repeated else ():
        if (name := PurePath(run.source).name) in repeated and run.measures:
            values = map(run.value, run.default_metrics)
            figures = frozenset(f"{value:.7g}" for value in values if value is not None)
            marks[run] = (
                name,
                run.label("benchmark"),
                run.timestamp,
                run.round,
                run.sequence,
                figures,
            )
    return marks


def _content(run: Run) -> tuple[int, int]:
    """Digest a run's figures, and count those that would not repeat by chance."""
    parts: list[Hashable] = []
    distinct = 0
    for name, measure in run.measures.items():
        if isinstance(measure, Scalar):
            parts.append((name, measure.value))
        elif isinstance(measure, Printed):
            parts.append((name, *measure.figures.items()))
            distinct += 0 if measure.resolution else len(set(measure.figures.values()))
        elif isinstance(measure, Distribution | Series):
            counts = crc32(measure.counts.tobytes()) if isinstance(measure, Distribution) else 0
            parts.append((name, measure.statistic("mean"), crc32(measure.values.tobytes()), counts))
            distinct += len(set(measure.values[:100].tolist()))
    return hash(tuple(parts)), distinct
