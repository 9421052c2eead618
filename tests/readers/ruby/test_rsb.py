import numpy as np
import pytest

import rrbstats
from rrbstats.model import Distribution, InputError
from tests.places import FIXTURES, RECORDED

STALLS = "rsb/stalls_c10_t4_1s.json"
AB = "rsb/apache-bench.json"


def codes(run):
    return [warning.code for warning in run.warnings]


def both_forms(name):
    (rsb,) = rrbstats.load(FIXTURES / "rsb" / f"{name}.json")
    (wrk,) = rrbstats.load(FIXTURES / "wrk" / f"{name}.txt")
    return rsb, wrk


@pytest.mark.parametrize("folder", ["rsb", "wrk-dump"])
@pytest.mark.parametrize("side", ["glibc", "jemalloc", "yjit"])
def test_recorded_runs_match_process_rb(folder, side, process_rb):
    runs, expected = rrbstats.load(RECORDED / folder / side), process_rb["rsb"][side]
    for name, key, prefix in [("latency", "request", "latency"), ("sampled_rate", "rate", "rate")]:
        pooled = Distribution.pooled(run.measures[name] for run in runs)
        percentiles = expected[f"{key}_percentiles"]
        found = [*pooled.percentiles(list(map(float, percentiles))), pooled.mean, pooled.variance]
        wanted = [*percentiles.values(), expected[f"{prefix}_mean"], expected[f"{prefix}_variance"]]
        np.testing.assert_allclose(found, wanted, rtol=1e-9)
    throughputs = sorted(run.value("histogram_throughput") for run in runs)
    np.testing.assert_allclose(throughputs, expected["throughputs"], rtol=1e-9)
    assert all(run.errors == expected["errors_by_type"] for run in runs)


def test_recorded_throughput_is_close_to_wrks_own():
    own = {run.timestamp: run for run in rrbstats.load(RECORDED / "wrk")}
    runs = list(rrbstats.load(RECORDED / "rsb"))
    assert len(runs) == len(own)
    for run in runs:
        wrk = own[run.timestamp]
        assert (run.attempts, run.warnings) == (wrk.attempts, ())
        assert run.value("throughput") == pytest.approx(wrk.value("throughput"), rel=0.005)


@pytest.mark.parametrize(
    ("name", "warnings"), [("stalls_c10_t4_1s", []), ("timeouts_c2_t2_3s", ["timeouts"])]
)
def test_stalls_and_timeouts_do_not_bias_throughput(name, warnings):
    rsb, wrk = both_forms(name)
    assert (rsb.attempts, rsb.errors, codes(rsb)) == (wrk.attempts, wrk.errors, warnings)
    assert rsb.value("throughput") == pytest.approx(wrk.value("throughput"), rel=0.001)
    assert rsb.value("histogram_throughput") != pytest.approx(wrk.value("throughput"), rel=0.01)


def test_pipelining_defeats_the_recovery_and_is_flagged():
    rsb, wrk = both_forms("pipelined_c2_t2_1s")
    assert rsb.value("throughput") < 0.9 * wrk.value("throughput")
    assert codes(rsb) == ["estimated"]


def test_early_files_name_the_threads_concurrency(load_changed):
    early = load_changed(STALLS, {"settings.wrk_concurrency": None, "settings.concurrency": 4})
    assert early.value("throughput") == load_changed(STALLS, {}).value("throughput")
    assert not early.warnings


def test_without_the_connections_throughput_is_flagged(load_changed):
    assert codes(load_changed(STALLS, {"settings.wrk_connections": None})) == ["estimated"]


def test_a_run_with_no_response_counts_as_failed(load_changed):
    run = load_changed(
        STALLS, {"requests.benchmark.latencies": [], "requests.benchmark.req_per_sec": []}
    )
    assert (run.value("throughput"), run.value("latency.p50"), run.error_rate) == (0, None, 1)


def test_apache_bench_files_are_coarse(load_changed):
    run = load_changed(AB, {})
    assert (run.value("throughput"), run.value("latency.p50")) == (2, 0.5)
    assert (run.measures["latency"].resolution, run.timestamp) == (0.001, 1545000000)
    assert codes(run) == ["coarse"]
    assert codes(load_changed(AB, {"requests.max_starttime": 1545000100})) == []
    assert load_changed(AB, {"requests.max_starttime": 1545000005}).value("throughput") is None


@pytest.mark.parametrize(
    ("fixture", "changes", "message"),
    [
        (STALLS, {"version": "wrk:3"}, "unknown RSB version 'wrk:3'"),
        (STALLS, {"requests.benchmark.latencies": [5, 1, 6]}, "latencies has an odd length"),
        (STALLS, {"requests.benchmark.latencies": [-5, 1]}, r"latencies\[0\] is -5"),
        (STALLS, {"requests.benchmark.latencies": [5, 0.5]}, "whole numbers"),
        (STALLS, {"requests.benchmark.latencies": [1e300, 1]}, "more than wrk can measure"),
        (STALLS, {"requests.benchmark.errors.read": -1}, "errors.read"),
        (STALLS, {"requests.benchmark": {}}, "latencies"),
        (STALLS, {"settings.benchmark_seconds": 0}, "benchmark_seconds"),
        (AB, {"requests.benchmark": []}, "is empty"),
        (AB, {"requests.max_starttime": 5}, "is before"),
    ],
)
def test_damage_is_named(load_changed, fixture, changes, message):
    with pytest.raises(InputError, match=message):
        load_changed(fixture, changes)
