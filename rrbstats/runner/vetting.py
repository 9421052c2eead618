"""Whether what a command printed is a result like the earlier ones."""

from collections.abc import Sequence
from pathlib import Path

from rrbstats.model import InputError, Metric, NotAResultError, Run
from rrbstats.model.text import listing
from rrbstats.readers import Source
from rrbstats.readers.reading import ReadOptions, read_source
from rrbstats.readers.runs.entries import SIDE_LABEL
from rrbstats.readers.runs.manifest import TIMED, Manifest

from .trial import RunFailedError

# Any program may print these, without meaning them as a benchmark's result.
PLAIN_FORMATS = ("numbers", "table")

_MOST_PLAIN_RUNS = 1000
_TIMED_MEASURES = {"time", "cpu", "memory"}
_TIME_INSTEAD = "To time the command and ignore its output, pass --input-format none."
_SHOWN_LINES, _SHOWN_BYTES = 10, 2000


def format_of(output: Path, manifest: Manifest, side: str) -> str:
    """Name the format that the output is read in, which must be that of the side's earlier runs.

    Two sides may be two tools, but one cannot be timed while the other prints its result.
    """
    found = TIMED if manifest.input_format == TIMED else _recognised(output, manifest)
    unlike = (
        entry
        for entry in manifest.runs
        if not entry.failure and entry.format != found
        if entry.side == side or {entry.format, found} & {TIMED, *PLAIN_FORMATS}
    )
    if first := next(unlike, None):
        now, then = ("no" if name == TIMED else f"a {name}" for name in (found, first.format))
        raise RunFailedError(
            f"the command printed {now} result, but {first.side} printed {then} result "
            f"in round {first.round}",
            detail=_TIME_INSTEAD,
        )
    return found


def _recognised(output: Path, manifest: Manifest) -> str:
    options = ReadOptions(manifest.input_format, units=manifest.units)
    try:
        runs = read_source(Source(str(output), output), options).runs
    except InputError as error:
        if isinstance(error, NotAResultError) and not manifest.input_format:
            return TIMED
        detail = f"Its output {error}. {_TIME_INSTEAD}"
        raise RunFailedError("the command's output cannot be read", detail=detail) from error
    if not any(run.measures for run in runs):
        raise RunFailedError("the command's output reports a failure")
    # Asking for `time` of a command that happens to print a number means its wall time.
    asked = {Metric.parse(name).measure for name in manifest.options.metric or ()}
    printed = {name for run in runs for name in run.measures}
    timed = "time" in asked and asked <= _TIMED_MEASURES and not asked & printed
    found = runs[0].format
    if manifest.input_format:
        return found
    if not timed and found in PLAIN_FORMATS and len(runs) > _MOST_PLAIN_RUNS:
        raise RunFailedError(
            f"the command printed {len(runs):,} figures, which may be its work and no measurement",
            detail=f"To compare them, pass --input-format {found}. {_TIME_INSTEAD}",
        )
    return TIMED if timed else found


def check_like_earlier(runs: Sequence[Run], earlier: Sequence[Run]) -> None:
    """Refuse runs that computed something else, or lack what their side printed before."""
    summed = [run for run in (*earlier, *runs) if run.label("checksum")]
    for run in runs if summed else ():
        first = summed[0]
        if run.format == "optcarrot" and run.label("checksum") != first.label("checksum"):
            raise RunFailedError(
                f"the command printed checksum {run.label('checksum') or 'none'}, but "
                f"{first.label(SIDE_LABEL)} printed {first.label('checksum')} "
                f"in round {first.round}"
            )
    side = runs[0].label(SIDE_LABEL)
    own = [run for run in earlier if run.label(SIDE_LABEL) == side and run.measures]
    expected = _figures([run for run in own if run.round == own[0].round])
    # A run with errors may lack figures for that reason, and is set aside for them.
    if not any(run.error_rate for run in runs) and (lacking := expected - _figures(runs)):
        raise RunFailedError(f"the command no longer printed {listing(sorted(lacking))}")


def _figures(runs: Sequence[Run]) -> set[str]:
    return {
        f"{run.label('benchmark')} {metric}".strip()
        for run in runs
        for metric in run.default_metrics
        if run.value(metric) is not None
    }


def last_lines(path: Path) -> list[str]:
    """Give the end of what a command wrote."""
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - _SHOWN_BYTES))
        lines = stream.read(_SHOWN_BYTES).decode(errors="replace").expandtabs().splitlines()
    return [line for line in lines if line.strip()][-_SHOWN_LINES:]
