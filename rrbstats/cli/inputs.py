"""From a command's arguments and reading flags to runs."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rrbstats.model import Results, UsageError
from rrbstats.readers import Loader

from .progress import LoadProgress

# A trailing wildcard, a result file's ending and a compression's.
_ENDINGS = re.compile(r"([-_.]?\*+)?(\.(txt|jsonl?|[ct]sv|log))?(\.(gz|bz2|xz))?$", re.IGNORECASE)


class Inputs:
    """Loads the paths as the flags say, reading each file once.

    Attributes
    ----------
    sets
        Each argument's runs, under the name that it was given or a short form of its path.
    files
        The files that held results, which output must not overwrite.
    """

    def __init__(self, paths: Sequence[str], flags: Mapping[str, Any], *, as_one: bool) -> None:
        if not paths:
            raise UsageError("give at least one file, folder or glob (or - for standard input)")
        arguments = [_split(path) for path in paths]
        units = {unit.rpartition("=")[0]: unit.rpartition("=")[2] for unit in flags["unit"]}
        with LoadProgress() as progress:
            loader = Loader(
                pattern=flags["pattern"],
                unit=units,
                input_format=flags["input_format"],
                skip_bad=flags["skip_bad"],
                progress=progress,
            )
            if as_one and not any(name for name, _ in arguments):
                sets = {"": loader.load(path for _, path in arguments)}
            else:
                sets = {name: loader.load(group) for name, group in _named(arguments).items()}
        if as_one and "" not in sets:
            sets = {
                "": sum((runs.with_labels(side=name) for name, runs in sets.items()), Results(()))
            }
        self.sets = _adjusted(sets, flags)
        self.files = loader.inputs

    @property
    def runs(self) -> Results:
        return sum(self.sets.values(), Results(()))


def _split(argument: str) -> tuple[str | None, str]:
    name, equals, path = argument.partition("=")
    # A glob over folders such as "ruby=2.6/*" has no name either.
    folder = next(iter(Path(argument).parts), "")
    is_path = os.path.lexists(argument) or ("=" in folder and os.path.lexists(folder))
    if equals and name and path and not is_path and not os.path.isdir(os.path.dirname(name)):  # noqa: PTH112, PTH120
        return name, path
    return None, argument


def _named(arguments: list[tuple[str | None, str]]) -> dict[str, list[str]]:
    """Name each argument. Those given the same name form one set."""
    taken = {name for name, _ in arguments if name}
    unnamed = [path for name, path in arguments if name is None]
    short = iter(_short_names(unnamed))
    groups: dict[str, list[str]] = {}
    for name, path in arguments:
        if name is None:
            name = next(short)
            while name in taken:
                name += "'"
            taken.add(name)
        groups.setdefault(name, []).append(path)
    return groups


def _short_names(paths: list[str]) -> list[str]:
    """Give the one part of each path, nearest its end, that tells it from the others."""
    parts = [Path(os.path.abspath(path)).parts for path in paths]  # noqa: PTH100
    stems = [
        "stdin" if path == "-" else _ENDINGS.sub("", each[-1])
        for path, each in zip(paths, parts, strict=True)
    ]
    options = [stems, *([each[-min(depth, len(each))] for each in parts] for depth in range(1, 8))]
    telling = (names for names in options if all(names) and len(set(names)) == len(paths))
    return next(telling, paths)


def _adjusted(sets: dict[str, Results], flags: Mapping[str, Any]) -> dict[str, Results]:
    """Apply --where, --better and --drop-warmup, whose names any one set may lack."""
    everything = sum(sets.values(), Results(()))
    conditions: dict[str, list[str]] = {}
    for label, text in flags["where"]:
        whole = text in everything.label_values(everything.resolve_label(label))
        conditions.setdefault(label, []).extend([text] if whole else text.split(","))
    kept = everything.where(conditions)
    changed = kept.with_directions(dict(flags["better"]))
    if count := flags["drop_warmup"]:
        from rrbstats.analysis import drop_warmup

        changed = drop_warmup(changed, int(count) if count.isdecimal() else count)
    now = dict(zip(kept, changed, strict=True))
    adjusted = {name: runs.having(now[r] for r in runs if r in now) for name, runs in sets.items()}
    for name, runs in adjusted.items():
        if not runs:
            raise UsageError(f"--where leaves no runs of {name}")
    return adjusted
