import numpy as np
import pytest

import rrbstats as rrb
from tests.build import codes, holding, noise, runs
from tests.places import RECORDED


def test_samples_are_pooled_over_a_groups_runs():
    samples = [noise(n, 1, 0.5, 50 + n) for n in range(3)]
    pooled = np.concatenate(samples)
    found = rrb.summarize(holding(rrb.Series(each) for each in samples))["all"].measures["latency"]
    assert (found.count, found.mean) == (pooled.size, pytest.approx(pooled.mean()))
    assert found.stddev == pytest.approx(pooled.std(ddof=1))
    assert found.percentiles[99.9] == pytest.approx(np.percentile(pooled, 99.9))


def test_printed_percentiles_of_several_runs_are_never_pooled():
    printed = holding(rrb.Printed({"p50": each, "p99": 10 * each}) for each in (1.0, 3.0))
    measures = rrb.summarize(printed)["all"].measures
    assert set(measures["latency"].percentiles.values()) == {None}
    assert (measures["latency.p99"].over, measures["latency.p99"].mean) == ("runs", 20)


def test_one_runs_printed_figures_are_given_as_they_are():
    found = rrb.summarize(rrb.load(RECORDED / "wrk" / "jemalloc" / "1798176221.txt")).to_dict()
    latency = found["groups"][0]["measures"]["latency"]
    assert latency["mean"] == pytest.approx(0.00321)
    assert (latency["percentiles"]["99"], latency["percentiles"]["95"]) == (
        pytest.approx(0.00674),
        None,
    )


def test_benchmarks_are_never_pooled():
    summary = rrb.summarize(runs([1, 2, 3, 4], labels={"benchmark": list("xxyy")}))
    assert [group.measures["throughput"].mean for group in summary.groups] == [1.5, 3.5]


def test_pooling_folders_is_mixed():
    assert "mixed" in codes(rrb.summarize(rrb.load(RECORDED / "wrk")))
    assert "mixed" not in codes(rrb.summarize(rrb.load(RECORDED / "wrk"), by="folder"))


@pytest.mark.parametrize(("between", "advice"), [(0.2, "more runs"), (0.0, "longer runs")])
def test_a_plan_says_where_the_variance_lies(between, advice):
    levels = noise(0, 1, between, 30)
    made = holding(
        rrb.Series(noise(n, level, 0.3, 100), unit="s") for n, level in enumerate(levels)
    )
    result = rrb.plan(made, detect=0.05)
    (row,) = result.rows
    assert row.advice == advice
    assert row.runs_needed == rrb.stats.runs_needed(
        0.05, np.log([r.value("latency") for r in made]).std(ddof=1)
    )
    assert advice in str(result)
