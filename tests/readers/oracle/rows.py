"""The figures that other tools reported, and the usual way to find each in loaded runs.

Every other module here, the test aside, describes one family of formats:

COVERS
    The folders of the collection that it answers for. A file's own path overrides its folder.
select(runs, row)
    The runs that `row.select` means, out of all those in the file.
figure(runs, row), optional
    The figure from those runs, in s, B or per second. The default is `usual_figure`.
EXCEPTIONS
    Why a row is not matched, by a glob over `Row.key`: `file|select|metric|statistic`.
    A row listed here must really not match.
"""

import csv
from decimal import Decimal
from typing import NamedTuple

from rrbstats.model import Distribution, Scalar
from rrbstats.model.metrics import parse_statistic
from rrbstats.model.units import parse_unit
from tests.places import FORMATS

MEASURES = {"rss": "memory"}
STATISTICS = {"last": "final", "value": None}
UNITLESS = ("unstated", "count", "ratio", "none")


class Row(NamedTuple):
    file: str
    select: str
    metric: str
    statistic: str
    unit: str
    value: str

    @property
    def key(self):
        return "|".join(self[:4])

    @property
    def folder(self):
        return self.file.split("/")[0]

    def matches(self, held):
        """Say whether a held value rounds to this figure, at the precision it is written with."""
        if held is None:
            return False
        written = Decimal(self.value)
        factor = 1 if self.unit in UNITLESS else parse_unit(self.unit).factor
        half_step = 0.5 * 10.0 ** written.as_tuple().exponent
        # The last digits of a double that was printed in full depend on the order of summing.
        return abs(held / factor - float(written)) <= half_step + 1e-12 * abs(float(written))


def all_rows():
    rows = []
    for table in sorted(FORMATS.glob("expected*.csv")):
        with table.open(encoding="utf-8", newline="") as stream:
            rows += [Row(**record) for record in csv.DictReader(stream)]
    return rows


def usual_figure(runs, row):
    """Take one run's own statistic, or that over several runs' figures. None if there is none."""
    if row.statistic in ("count", "ratio"):
        (run,) = runs
        return _tally(run, row)
    measures = [run.measures.get(MEASURES.get(row.metric, row.metric)) for run in runs]
    if not measures or None in measures:
        return None
    assert (measures[0].unit == "") == (row.unit == "unstated") or row.statistic == "n"
    measure = measures[0]
    if len(measures) > 1:
        measure = Distribution.from_samples([each.statistic(None) for each in measures])
    if row.statistic == "n":
        return 1 if isinstance(measure, Scalar) else measure.count
    if isinstance(measure, Scalar) and row.statistic == "median":
        return measure.value
    return measure.statistic(STATISTICS.get(row.statistic, parse_statistic(row.statistic)))


def _tally(run, row):
    if row.metric == "requests":
        return run.attempts
    if row.metric == "success":
        return 1 - run.error_rate
    if row.metric == "failed":
        return run.error_rate if row.statistic == "ratio" else sum(run.errors.values())
    kind = "status" if row.metric == "bad_status" else row.metric.removeprefix("socket_errors_")
    return run.errors.get(kind, 0)
