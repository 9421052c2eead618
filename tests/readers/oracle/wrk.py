"""How the rows for wrk, wrk2 and HdrHistogram files are found in loaded runs."""

from dataclasses import replace

from tests.readers.oracle.rows import usual_figure

COVERS = ("wrk2", "hgrm", "wrk-odd")

EXCEPTIONS = {}


def select(runs, row):
    if row.select:
        return [list(runs)[int(row.select.removeprefix("run=")) - 1]]
    return runs


def figure(runs, row):
    (run,) = runs
    if row.metric == "requests":
        # wrk counts the responses that it read; attempts also hold those that it never got.
        unanswered = ("connect", "read", "write", "failed")
        return run.attempts - sum(run.errors.get(kind, 0) for kind in unanswered)
    if row.folder == "hgrm" and not run.measures["latency"].unit:
        # The file states no unit. The row may, since whoever recorded it knew.
        stated = run.measures["latency"].stated_in(row.unit.replace("unstated", ""))
        run = replace(run, measures={"latency": stated})
    return usual_figure([run], row)
