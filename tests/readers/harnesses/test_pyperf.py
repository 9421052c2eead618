from statistics import fmean

import pytest

import rrbstats
from tests.places import FIXTURES


def test_each_worker_is_a_run_and_calibration_is_not():
    runs = rrbstats.load(FIXTURES / "pyperf" / "sort.json")
    counts = [(run.measures["time"].count, run.measures["warmup_time"].count) for run in runs]
    assert counts == [(3, 1)] * 3
    # pyperf.Benchmark.load("sort.json").mean()
    assert fmean(run.value("time") for run in runs) == pytest.approx(2.02485101999075e-06)
    assert runs.label_values("benchmark") == ["sort"]
    assert not runs.varying_labels()
    assert runs[0].timestamp < runs[1].timestamp


def test_bytes_are_memory():
    runs = rrbstats.load(FIXTURES / "pyperf" / "memory.json")
    assert (runs.measures(), runs[0].default_metrics) == (["memory"], ("memory",))
    assert fmean(run.value("memory") for run in runs) == 214579  # pyperf's mean


def test_a_commands_memory_is_not_the_workers(loaded):
    metadata = {"command": "ls", "mem_max_rss": 900, "command_max_rss": 200}
    benchmark = {"metadata": {"name": "ls"}, "runs": [{"values": [1], "metadata": metadata}]}
    (run,) = loaded({"version": "1.0", "metadata": {"name": "suite"}, "benchmarks": [benchmark]})
    assert (run.value("memory"), run.label("benchmark")) == (200, "ls")


def test_older_files_have_samples_and_warmups_that_are_not_per_loop(loaded):
    process = {"samples": [1, 3], "warmups": [[100, 200]]}
    benchmark = {"common_metadata": {"name": "old"}, "runs": [process]}
    (run,) = loaded({"version": 5, "benchmarks": [benchmark]})
    assert (run.value("time"), list(run.measures)) == (2, ["time"])
