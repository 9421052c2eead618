import pytest

import rrbstats
from rrbstats.model import InputError
from tests.places import FIXTURES

FOLDER = FIXTURES / "ruby-bench"


@pytest.mark.parametrize("file", ["output_001.json", "older/output_002.json"])
def test_a_process_is_one_run_without_its_warmup(file):
    runs = rrbstats.load(FOLDER / file).where(benchmark="nbody")
    assert (runs[0].design.label, runs[0].design.sides) == ("executable", ("interp", "yjit"))
    assert [run.value("time") for run in runs] == pytest.approx([0.2, 0.08])
    assert [run.value("warmup_time.first") for run in runs] == pytest.approx([0.31, 0.18])
    assert [run.label("jit") for run in runs] == ["off", "yjit"]


def test_a_benchmark_that_one_executable_lacks_failed_there():
    runs = rrbstats.load(FOLDER / "output_001.json").where(benchmark="erubi")
    assert [(run.value("memory"), run.error_rate) for run in runs] == [(30e6, 0), (None, 1)]


def test_an_older_file_alone_drops_the_default_warmup_and_says_so(loaded):
    times = [900.0] * 15 + [100.0] * 10
    (run,) = loaded({"metadata": {"ruby": "ruby 3.2.0 [x86_64-linux]"}, "ruby": {"fib": times}})
    assert run.value("time") == pytest.approx(0.1)
    assert [warning.code for warning in run.warnings] == ["estimated"]


@pytest.mark.parametrize("file", ["output_001.txt", "older/output_002.csv"])
def test_a_summary_points_to_its_json(file):
    with pytest.raises(InputError, match=r"give the \.json"):
        rrbstats.load(FOLDER / file)
