import json

import pytest

import rrbstats
from rrbstats.model import InputError
from tests.places import FIXTURES

FOLDER = FIXTURES / "pytest-benchmark"


@pytest.mark.parametrize("file", ["with-data.json", "saved.json"])
def test_a_process_is_one_run_of_each_test(file):
    runs = rrbstats.load(FOLDER / file)
    names = [run.label("benchmark") for run in runs]
    assert names == ["test_lists.py::test_sort", "test_tuples.py::test_sort"]
    for run, entry in zip(runs, json.loads((FOLDER / file).read_text())["benchmarks"], strict=True):
        assert run.measures["time"].count == 6
        assert run.value("time") == pytest.approx(entry["stats"]["mean"], rel=1e-9, abs=0)
        for name in ("median", "stddev", "min", "max"):
            assert run.value(f"time.{name}") == pytest.approx(entry["stats"][name], rel=1e-9, abs=0)


def test_missing_rounds_are_refused(loaded):
    report = json.loads((FOLDER / "with-data.json").read_text())
    report["benchmarks"][1]["stats"]["data"].pop()
    with pytest.raises(InputError, match=r"benchmarks\[1\].stats has 6 rounds but 5"):
        loaded(report)
