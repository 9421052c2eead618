import json
from statistics import fmean

import pytest

import rrbstats
from tests.places import FIXTURES

FOLDER = FIXTURES / "google-benchmark"


def aggregate(file, name):
    rows = json.loads((FOLDER / file).read_text())["benchmarks"]
    return next(row for row in rows if row.get("aggregate_name") == name)


def report(*rows):
    times = {"real_time": 5, "cpu_time": 4, "time_unit": "ms"}
    return {"context": {}, "benchmarks": [times | row for row in rows]}


def test_repetitions_are_runs_and_aggregates_are_not():
    runs = rrbstats.load(FOLDER / "repetitions.json").where(benchmark="BM_Sum/2000/repeats:3")
    mean = aggregate("repetitions.json", "mean")
    assert len(runs) == 3
    for metric, expected in [
        ("time", mean["real_time"] * 1e-6),
        ("cpu_time", mean["cpu_time"] * 1e-6),
        ("throughput", mean["items_per_second"]),
    ]:
        assert fmean(run.value(metric) for run in runs) == pytest.approx(expected)
    assert runs.measures() == ["time", "cpu_time", "throughput", "misses"]


def test_an_error_is_a_failed_run_and_not_a_time_of_zero():
    (run,) = rrbstats.load(FOLDER / "repetitions.json").where(benchmark="BM_Open")
    assert (run.measures, run.error_rate) == ({}, 1)


def test_with_only_aggregates_the_process_is_the_run():
    (run,) = rrbstats.load(FOLDER / "aggregates-only.json")
    for name in ("mean", "median", "stddev"):
        expected = aggregate("aggregates-only.json", name)["real_time"] * 1e-6
        assert run.value(f"time.{name}") == pytest.approx(expected)
    assert (run.measures["time"].count, run.aggregate) == (3, False)


def test_older_files_mark_aggregates_by_name(loaded):
    runs = loaded(report({"name": "a"}, {"name": "a"}, {"name": "a_mean"}, {"name": "a_stddev"}))
    assert [(run.label("benchmark"), run.value("time")) for run in runs] == [("a", 0.005)] * 2


def test_a_benchmark_may_be_named_like_an_aggregate(loaded):
    (run,) = loaded(report({"name": "running_mean", "run_type": "iteration"}))
    assert run.label("benchmark") == "running_mean"


def test_one_name_registered_twice_is_two_benchmarks_and_a_skip_is_none(loaded):
    rows = [{"name": "a"}, {"name": "a", "family_index": 1}, {"name": "b", "skipped": True}]
    assert loaded(report(*rows)).label_values("benchmark") == ["a", "a #2"]
