"""Loading the shipped data sets by name."""

import os
from dataclasses import replace
from pathlib import Path

from rrbstats import readers
from rrbstats.model import Results, UsageError

from .places import PUBLISHED, REPLICATED, folder_in, recorded_path


def load(name: str) -> Results:
    """Load a published study's figures: its runs, and its aggregates beside them.

    Aggregates are shown and plotted but never tested, and they yield to runs. Read
    `about(name).notes` first: some rows are derived, doubtful or from a related experiment.

    Examples
    --------
    >>> load("malloc-trim").label_values("variant")
    ['baseline', 'trim_every_gc', 'trim_full_mark']
    """
    folder = folder_in(PUBLISHED, name, "study")
    tables = sorted(folder.glob("*.csv"))
    if not tables:
        raise UsageError(
            f"no figures of the study {name!r} survive; about({name!r}) gives its design and claims"
        )
    return _portable(readers.load(tables), folder)


def load_recorded(name: str, *, pattern: str | None = None) -> Results:
    """Load a recorded example, such as `"same-config"` or `"wrk"`.

    `pattern` takes labels from the paths, as in `rrbstats.load`.
    """
    folder = recorded_path(name)
    return _portable(readers.load(folder, pattern=pattern), folder)


def load_replicated(name: str, part: str | None = None) -> Results:
    """Load the runs of a study that was measured again, or one `part` of them."""
    folder = folder_in(REPLICATED, name, "replication") / "runs"
    if part is not None:
        folder = folder_in(folder, part, "part")
    return _portable(readers.load(folder), folder)


def _portable(runs: Results, folder: Path) -> Results:
    """Name each run from inside its set, so that output does not depend on where that lies."""
    prefix = f"{folder}{os.sep}"
    return runs.having(
        replace(run, source=run.source.removeprefix(prefix).replace(os.sep, "/")) for run in runs
    )
