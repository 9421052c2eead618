import numpy as np
import pytest

import rrbstats
from rrbstats.model import Distribution, InputError, NotAResultError
from tests.places import FIXTURES, RECORDED

V3 = "rrb/version-3.json"
SIDES = {"glibc": ("default", "off"), "jemalloc": ("jemalloc", "off"), "yjit": ("default", "yjit")}


def assert_matches(runs, expected):
    def pooled(name):
        return Distribution.pooled(run.measures[name].distribution() for run in runs)

    for name, key in [("latency", "request_percentiles"), ("run_time", "run_percentiles")]:
        found = pooled(name).percentiles([float(rank) for rank in expected[key]])
        np.testing.assert_allclose(found, list(expected[key].values()), rtol=1e-9)
    throughputs = sorted(run.value("throughput") for run in runs)
    np.testing.assert_allclose(throughputs, expected["throughputs"], rtol=1e-9)
    assert pooled("latency").count == expected["data_points"]
    assert pooled("startup").mean == pytest.approx(expected["startup_mean"], rel=1e-9)


@pytest.mark.parametrize("side", SIDES)
def test_recorded_runs_match_process_rb(side, process_rb):
    allocator, jit = SIDES[side]
    runs = rrbstats.load(RECORDED / "rrb").where(allocator=allocator, jit=jit)
    assert_matches(list(runs), process_rb["rrb"][side])


def test_older_layouts_match_process_rb(process_rb):
    for run in rrbstats.load(RECORDED / "rrb-older"):
        assert_matches([run], process_rb["rrb-older"]["rails_ruby_bench_v2.json"])


@pytest.mark.parametrize("name", ["version-3.json", "unversioned.json"])
def test_threads_are_merged_as_their_requests_completed(name):
    (run,) = rrbstats.load(FIXTURES / "rrb" / name)
    assert run.measures["latency"].values.tolist() == [0.25, 0.5, 0.125, 0.75, 1.375]
    assert run.measures["run_time"].values.tolist() == [1, 2]
    assert (run.value("throughput"), run.attempts) == (2.5, 5)


def test_the_other_measures_and_labels(load_changed):
    run = load_changed(V3, {})
    metrics = ["memory.final", "memory.max", "startup", "warmup_latency.max"]
    assert [run.value(metric) for metric in metrics] == [2.5e8, 3e8, 6, 2]
    names = ["random_seed", "instance", "env-LD_PRELOAD", "ruby", "jit"]
    expected = ["36893488147419103233", "i-0000example", "", "2.6.0", "mjit"]
    assert [run.labels[name] for name in names] == expected


@pytest.mark.parametrize("final", [None, 0])
def test_memory_that_was_not_measured_is_absent(load_changed, final):
    assert (
        "memory" not in load_changed(V3, {"memory.master_puma_process.final_rss": final}).measures
    )


@pytest.mark.parametrize("times", [[], [[], []]])
def test_a_start_up_only_run_compares_start_up(load_changed, times):
    run = load_changed(V3, {"requests.times": times})
    assert (run.default_metrics, run.value("throughput")) == (("startup",), None)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 4}, "unknown RRB version 4; .* none, 2, 3"),
        ({"version": None}, r"requests.times\[0\]\[1\] is below .* cumulative"),
        ({"requests.times": [[1], [1, -2]]}, r"requests.times\[1\]\[1\] is -2"),
        ({"requests.times": [[1, None]]}, r"requests.times\[0\]\[1\]"),
        ({"requests.times": [[0]]}, "add up to 0 s"),
        ({"requests.times": [[1e308, 1e308]]}, "too large to be a measurement"),
        ({"requests.times": [[float("nan")]]}, r"requests.times\[0\]\[0\] is nan"),
        ({"requests.times": [], "startup.times": []}, "neither"),
        ({"requests": {}}, "times"),
        ({"memory.master_puma_process.final_rss": "big"}, "master_puma_process"),
    ],
)
def test_damage_is_named(load_changed, changes, message):
    with pytest.raises(InputError, match=message) as caught:
        load_changed(V3, changes)
    assert not isinstance(caught.value, NotAResultError)


def test_process_rbs_own_output_is_no_result(tmp_path):
    path = tmp_path / "process_output.json"
    path.write_text('{"cohort_indices": ["worker_iterations"], "processed": {"cohort": {}}}')
    with pytest.raises(NotAResultError):
        rrbstats.load(path)


def test_a_record_in_a_code_fence(tmp_path):
    plain = RECORDED / "rrb-older" / "rails_ruby_bench_v2.json"
    (tmp_path / "note.md").write_text(f"```json\n{plain.read_text()}\n```\n")
    assert rrbstats.load(tmp_path / "note.md")[0].value("throughput") == rrbstats.load(plain)[
        0
    ].value("throughput")
