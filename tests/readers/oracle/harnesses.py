"""How the benchmark harnesses' rows are found in loaded runs."""

from dataclasses import replace

from rrbstats.model import Distribution
from tests.readers.oracle.rows import usual_figure

COVERS = (
    *("optcarrot", "ruby-bench", "benchmark-ips", "hyperfine", "pyperf", "pytest-benchmark"),
    *("go-bench", "google-benchmark", "jmh", "criterion"),
)

EXCEPTIONS = {
    "jmh/all-modes.json|* mode=sample *|time|p99": "JMH interpolates at rank p(n+1), not p(n-1)+1",
}


def select(runs, row):
    if not row.select:
        return runs
    if row.folder == "optcarrot":
        return runs.where(version=row.select)
    if row.folder == "hyperfine":
        return runs.where(command=row.select)
    if row.folder == "ruby-bench":
        executable, benchmark = row.select.split("/")
        return runs.where(executable=executable, benchmark=benchmark)
    if row.folder == "pytest-benchmark":
        return runs.where(benchmark=f"test_demo.py::{row.select}")
    return runs.where(benchmark=row.select)


def figure(runs, row):
    if row.metric == "checksum":
        return int(runs[0].labels["checksum"])
    if row.statistic == "p5":
        return usual_figure(runs, row._replace(metric="fps_history"))
    if row.statistic == "slope":
        return runs[0].value("time_slope")
    if row.folder in ("pyperf", "jmh"):
        # These report over the values of all processes together.
        pooled = Distribution.pooled(run.measures[row.metric].distribution() for run in runs)
        runs = [replace(runs[0], measures={row.metric: pooled})]
    return usual_figure(runs, row)
