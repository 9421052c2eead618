"""From a manifest's entries, and the output stored for them, to runs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from rrbstats.model import Caveat, Design, InputError, Measure, Run, Scalar, Series, UsageError

from ..documents import shaped
from ..paths import PathPattern
from ..reading import ReadOptions, read_source
from ..source import Source
from .manifest import TIMED, Entry, Manifest, MemoryTrace, file_of, stored

SIDE_LABEL = "side"

_UNFINISHED = Caveat(
    "few-runs",
    "The run stopped short of its fixed number of rounds. Finish it with `rrbstats run --resume`.",
)


def runs_of(folder: Path, manifest: Manifest, entry: Entry) -> list[Run]:
    """Give the runs of one entry: one, or as many as its output holds."""
    output = file_of(folder, entry.side, entry.round, "stdout.txt")
    server = {} if entry.failure else _server_measures(folder, entry)
    if entry.failure:
        warning = Caveat("errors", f"A run failed: {entry.failure}. Its output is in its folder.")
        runs = [Run({}, errors={"failed": 1}, attempts=1, format="run", warnings=(warning,))]
    elif entry.format == TIMED:
        runs = [Run(_timings(entry), attempts=1, format="run", default_metrics=("time",))]
    else:
        with _naming(stored(output)) as source:
            options = ReadOptions(entry.format, units=manifest.units)
            runs = [_as_benchmark(run) for run in read_source(source, options).runs]
    labels = {**side_labels(manifest.pattern, entry.side), SIDE_LABEL: entry.side}
    return [
        replace(
            run,
            measures=_joined(run, server),
            labels={k: v for k, v in run.labels.items() if k != "folder"} | labels,
            source=run.source or str(output),
            timestamp=entry.timestamp,
            round=entry.round,
            default_metrics=run.default_metrics or tuple(run.measures),
        )
        for run in runs
    ]


def with_design(runs: Iterable[Run], manifest: Manifest) -> list[Run]:
    """Give the runs the design that the manifest now states."""
    options = msgspec.to_builtins(manifest.options)
    if manifest.metrics:
        options["metric"] = manifest.metrics
    unfinished = manifest.rounds is not None and manifest.whole_rounds < manifest.rounds
    # Whoever cut a fixed design short may have done so on seeing its result.
    sequential = manifest.rounds is None or (unfinished and manifest.options.test in (None, "t"))
    design = Design(SIDE_LABEL, manifest.sides, manifest.experiment, sequential, options)
    added = (_UNFINISHED,) if unfinished else ()
    return [replace(run, design=design, warnings=run.warnings + added) for run in runs]


def side_labels(pattern: str | None, side: str) -> dict[str, str]:
    """Take labels from a side's name: `{processes}x{threads}`."""
    try:
        return PathPattern(pattern).labels(Path("/", side)) if pattern else {}
    except InputError as error:
        raise UsageError(f"the side {side} {error}; rename it, or change the pattern") from error


@contextmanager
def _naming(source: Source) -> Iterator[Source]:
    try:
        yield source
    except InputError as error:
        # Never NotAResultError, which would have the whole folder passed over as a stray file.
        raise InputError(f"{source.name}: {error}") from error


def _as_benchmark(run: Run) -> Run:
    """What one output holds as sides are benchmarks here, and must not be averaged together."""
    if run.design is None:
        return run
    name = " ".join(filter(None, (run.label("benchmark"), run.label(run.design.label))))
    labels = {label: value for label, value in run.labels.items() if label != run.design.label}
    return replace(run, labels=labels | {"benchmark": name})


def _joined(run: Run, server: dict[str, Measure]) -> dict[str, Measure]:
    """The output's own figures come first, and a run that it reports as failed gains none."""
    added = {name: each for name, each in server.items() if name not in run.measures}
    return {**run.measures, **added} if run.measures else {}


def _timings(entry: Entry) -> dict[str, Measure]:
    figures = {"time": (entry.time, "s")}
    # Beside a server, the client's own costs would be taken for the server's.
    if entry.startup is None:
        figures |= {"cpu": (entry.cpu, "s"), "memory": (entry.memory, "B")}
    return {
        name: Scalar(value, unit=unit)
        for name, (value, unit) in figures.items()
        if value is not None
    }


def _server_measures(folder: Path, entry: Entry) -> dict[str, Measure]:
    measures: dict[str, Measure] = {}
    if entry.startup is not None:
        measures["startup"] = Scalar(entry.startup, unit="s")
    if entry.memory_samples:
        with _naming(stored(file_of(folder, entry.side, entry.round, "memory.json"))) as source:
            trace = shaped(source, MemoryTrace)
            measures["memory"] = Series(np.array(trace.bytes), np.array(trace.seconds), unit="B")
    return measures
