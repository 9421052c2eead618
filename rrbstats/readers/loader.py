"""Loading files, folders, globs, standard input and DataFrames."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from rrbstats.model import Caveat, InputError, NotAResultError, Results, Run, UsageError
from rrbstats.model.text import counted, listing

from .discovery import Found, find_files
from .opening import STANDARD_INPUT
from .parallel import ReadAhead
from .paths import PathPattern
from .reading import Reading, ReadOptions, with_units

if TYPE_CHECKING:
    import pandas as pd

Loadable: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"
Progress = Callable[[int, int], None]


class Loader:
    """Loads several sets with the same options, reading each file once. See `load`."""

    def __init__(
        self,
        *,
        pattern: str | None = None,
        unit: str | Mapping[str, str] | None = None,
        input_format: str | None = None,
        skip_bad: bool = False,
        progress: Progress | None = None,
    ) -> None:
        units = {"": unit} if isinstance(unit, str) else unit or {}
        self._options = ReadOptions(input_format, PathPattern(pattern) if pattern else None, units)
        self._skip_bad = skip_bad
        self._progress = progress
        self._outcomes: dict[Path, Reading | InputError] = {}

    @property
    def inputs(self) -> set[Path]:
        """The resolved paths of the files that held results, sound or damaged."""
        outcomes = self._outcomes.items()
        files = {path for path, each in outcomes if not isinstance(each, NotAResultError)}
        # The files in a claimed folder are a run's raw output.
        claimed = {p for _, each in outcomes if isinstance(each, Reading) for p in each.companions}
        return files | {file for path in claimed if path.is_dir() for file in path.rglob("*")}

    def load(self, arguments: Iterable[str]) -> Results:
        """Load the files that the arguments stand for, as one set."""
        given = list(arguments)
        files: dict[Path, Found] = {}
        for argument in given:
            piped = argument == STANDARD_INPUT
            for found in [Found(Path(argument), named=True)] if piped else find_files(argument):
                key = found.path if piped else Path(os.path.realpath(found.path))
                if found.named or key not in files:
                    files[key] = found
        runs: list[Run] = []
        skipped: list[tuple[Path, InputError]] = []
        for found, outcome in self._read_all(files):
            if isinstance(outcome, Reading):
                runs += outcome.runs
            elif self._skip_bad or (isinstance(outcome, NotAResultError) and not found.named):
                skipped.append((found.path, outcome))
            else:
                raise _named(found, outcome, among_others=len(files) > 1)
        if not runs:
            if not skipped:
                raise UsageError("nothing to load; give a file, a folder or a glob")
            path, error = skipped[0]
            cause = f"{path} {str(error).split(';')[0]}"
            raise InputError(
                f"{listing(given)}: no results found ({cause}); to see why, name a file on its own"
            )
        return Results(tuple(runs), _skip_warnings(skipped))

    def load_frame(self, frame: "pd.DataFrame") -> Results:
        from .tables.frame import read_frame

        return Results(with_units(read_frame(frame), self._options.units))

    def _read_all(self, files: dict[Path, Found]) -> list[tuple[Found, Reading | InputError]]:
        claimed: set[Path] = set()
        claimants: set[Path] = set()

        def is_wanted(key: Path) -> bool:
            # What the shell expands `*` to repeats a run as surely as a folder does.
            return not claimed or key in claimants or claimed.isdisjoint((key, *key.parents))

        # A stray file in a folder may yet be read as a table once it is named.
        unread = {
            key: found
            for key, found in files.items()
            if key not in self._outcomes
            or (isinstance(self._outcomes[key], NotAResultError) and found.named and key.is_file())
        }
        with ReadAhead(unread, self._options) as ahead:
            for done, key in enumerate(files, 1):
                if is_wanted(key):
                    if key in unread:
                        self._outcomes[key] = ahead.outcome(key)
                    outcome = self._outcomes[key]
                    if isinstance(outcome, Reading) and outcome.companions:
                        claimants.add(key)
                        claimed.update(path.resolve() for path in outcome.companions)
                if self._progress:
                    self._progress(done, len(files))
        return [(found, self._outcomes[key]) for key, found in files.items() if is_wanted(key)]


def _named(found: Found, error: InputError, *, among_others: bool) -> InputError:
    name = "standard input" if str(found.path) == STANDARD_INPUT else found.path
    remedy = "; or pass --skip-bad to leave the file out" if among_others else ""
    if ";" not in str(error):
        remedy = "; mend or replace the file" + remedy.replace(";", ",")
    return type(error)(f"{name}: {error}{remedy}")


def _skip_warnings(skipped: list[tuple[Path, InputError]]) -> tuple[Caveat, ...]:
    warnings = []
    for stray, what, advice in [
        (False, "damaged", "If those runs crashed, the rest may flatter their side."),
        (True, "not results", "To see why, name one on its own."),
    ]:
        files = [each for each in skipped if isinstance(each[1], NotAResultError) == stray]
        if files:
            causes = listing(
                (f"{path} ({str(error).split(';')[0]})" for path, error in files), most=3
            )
            message = f"{counted(len(files), 'file')} left out as {what}: {causes}. {advice}"
            warnings.append(Caveat("skipped", message, runs=tuple(str(p) for p, _ in files)))
    return tuple(warnings)


def load(
    *sources: "Loadable | Iterable[Loadable]",
    pattern: str | None = None,
    unit: str | Mapping[str, str] | None = None,
    better: Mapping[str, str] | None = None,
    input_format: str | None = None,
    skip_bad: bool = False,
) -> Results:
    """Load benchmark results. Formats are recognised by content.

    Parameters
    ----------
    *sources
        Files, folders (searched recursively), globs, `-` for standard input, DataFrames, or
        lists of these. gzip, bzip2 and xz are decompressed.
    pattern
        Takes labels from each path: `"{ruby}/{processes}x{threads}_*.txt"`.
    unit
        The unit of values whose file states none: `"ms"`, or `{"latency": "ms"}`.
    better
        Which way is better, where that is not known: `{"score": "higher"}`.
    input_format
        Read every file as this format.
    skip_bad
        Leave damaged files out with a warning instead of raising `InputError`.
    """
    loader = Loader(pattern=pattern, unit=unit, input_format=input_format, skip_bad=skip_bad)
    paths: list[str] = []
    results = Results(())
    pending: list[object] = list(sources)
    for source in pending:
        if isinstance(source, str | os.PathLike):
            paths.append(os.fspath(source))
        elif "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
            results += loader.load_frame(source)
        elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
            pending += source
        else:
            raise UsageError(f"cannot load {source!r}; for plain numbers use from_values")
    if paths:
        results = loader.load(paths) + results
    if not results:
        raise UsageError("nothing to load; give a file, a folder, a glob or a DataFrame")
    return results.with_directions(better or {})
