"""Criterion.rs's `sample.json`. One `cargo bench` is the run, and its samples are iterations."""

import filecmp
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from rrbstats.model import Caveat, InputError, Measure, Run

from ..documents import has_keys, shaped
from ..source import Source
from .common import opens_with_keys, scalar, series

_SAMPLE = "sample.json"
_BESIDE_A_SAMPLE = ("benchmark.json", "estimates.json", "tukey.json", "raw.csv")
_UNNAMED = Caveat(
    "estimated",
    "A Criterion sample has no benchmark.json beside it to name it, so all such samples are "
    "taken to be of one benchmark. Keep the folders as Criterion wrote them.",
)


class _Sample(msgspec.Struct):
    sampling_mode: str
    iters: list[Annotated[float, msgspec.Meta(ge=1, le=1e30)]]
    times: list[Annotated[float, msgspec.Meta(ge=0, le=1e30)]]  # ns for a whole batch


class _Identity(msgspec.Struct):
    full_id: str
    directory_name: str = ""


def recognises(source: Source) -> bool:
    if not opens_with_keys(source, "sampling_mode", "iters"):
        return False
    return source.json is None or has_keys(source.json, "sampling_mode", "iters")


def read(source: Source) -> Iterator[Run]:
    sample = shaped(source, _Sample)
    iters, times = np.array(sample.iters), np.array(sample.times)
    if len(iters) != len(times):
        raise InputError(f"has {len(iters)} iters but {len(times)} times")
    measures: dict[str, Measure] = {"time": series(times / iters, "ns", "times")}
    if sample.sampling_mode == "Linear":
        # What Criterion's console calls the time: a line through the origin.
        measures["time_slope"] = scalar(float(iters @ times / (iters @ iters)), "ns", "times")
    if located := _located(source):
        path, identity = located
        labels = {"benchmark": identity.full_id, "saved_baseline": _saved_name(path)}
        yield Run(measures, labels, default_metrics=("time",))
    else:
        yield Run(measures, default_metrics=("time",), warnings=(_UNNAMED,))


def companions(source: Source) -> Iterator[Path]:
    """Give the files that describe this sample, its copies, and the reports on it."""
    if not (located := _located(source)):
        return
    path, identity = located
    for copy in _copies(path):
        yield from (copy / name for name in (_SAMPLE, *_BESIDE_A_SAMPLE))
    # Reports sit at each level from the benchmark up to the root, and at GROUP/INPUT.
    levels = path.parents[1 : len(Path(identity.directory_name).parts) + 2]
    derived = [level / "report" for level in levels] + [level / "change" for level in levels[:1]]
    if len(levels) == 4:
        derived.append(levels[2] / levels[0].name / "report")
    # A benchmark may itself be called "report" or "change".
    yield from (each for each in derived if each.is_dir() and not any(each.rglob(_SAMPLE)))


def _located(source: Source) -> tuple[Path, _Identity] | None:
    """Give the sample's path and its identity, which is in a file beside it."""
    if source.path is None or source.path.name != _SAMPLE:
        return None
    path = source.path.resolve()
    beside = path.with_name("benchmark.json")
    if not beside.is_file():
        return None
    try:
        return path, shaped(Source(beside.name, beside), _Identity)
    except InputError as error:
        raise InputError(f"the benchmark.json beside it {error}") from error


def _copies(path: Path) -> list[Path]:
    """Give the folders with this very sample: each run is copied from `new` to a baseline."""
    try:
        others = sorted(path.parent.parent.glob(f"*/{_SAMPLE}"))
        return [each.parent for each in others if filecmp.cmp(each, path, shallow=False)]
    except OSError:
        return [path.parent]


def _saved_name(path: Path) -> str:
    """Name the run alike whichever of its copies is read, by `--save-baseline` if it was given."""
    names = [folder.name for folder in _copies(path)] or [path.parent.name]
    return min(names, key=lambda name: (name == "base", name == "new"))
