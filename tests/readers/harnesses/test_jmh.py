import json
from statistics import fmean

import pytest

import rrbstats
from rrbstats.model import InputError
from tests.places import FIXTURES

FILE = FIXTURES / "jmh" / "modes.json"


@pytest.mark.parametrize(
    ("key", "metric", "score"),
    [
        ("mode=thrpt items=10", "throughput", 51e3),
        ("mode=avgt items=10", "time", 20e-6),
        ("mode=avgt items=100", "time", 205e-6),
        ("mode=sample items=10", "time", 21.5e-6),
    ],
)
def test_each_fork_is_a_run_of_its_mode_and_parameters(key, metric, score):
    runs = rrbstats.load(FILE).where(benchmark=f"shop.Cart.total {key}")
    assert [run.default_metrics for run in runs] == [(metric,)] * 2
    assert fmean(run.value(metric) for run in runs) == pytest.approx(score)


def test_the_gc_profilers_bytes_per_operation_are_kept():
    runs = rrbstats.load(FILE).where(mode="avgt", items=10)
    assert [run.value("allocated") for run in runs] == [96, 96]


def test_a_score_without_raw_data_is_an_aggregate(loaded):
    result = json.loads(FILE.read_text())[0]
    result["primaryMetric"]["rawData"] = []
    (run,) = loaded([result])
    assert (run.aggregate, run.value("throughput")) == (True, pytest.approx(51e3))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"scoreUnit": "ms/op"}, "no unit for mode thrpt"), ({"rawData": [["NaN"]]}, "is nan")],
)
def test_figures_that_cannot_be_read_are_refused(loaded, change, cause):
    result = json.loads(FILE.read_text())[0]
    result["primaryMetric"] |= change
    with pytest.raises(InputError, match=cause):
        loaded([result])
