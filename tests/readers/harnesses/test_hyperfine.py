import json
from statistics import fmean, stdev

import pytest

import rrbstats
from rrbstats.model import InputError
from tests.places import FIXTURES

FOLDER = FIXTURES / "hyperfine"


def export(*results):
    return {"results": [{"command": "make", "mean": 1, "times": [1, 2], **r} for r in results]}


def test_each_timing_is_a_run_and_the_commands_are_the_sides():
    runs = rrbstats.load(FOLDER / "two-commands.json")
    assert (runs[0].design.label, runs[0].design.sides) == ("command", ("sleep 0.01", "sleep 0.03"))
    for result in json.loads((FOLDER / "two-commands.json").read_text())["results"]:
        times = [run.value("time") for run in runs.where(command=result["command"])]
        assert (fmean(times), stdev(times)) == pytest.approx((result["mean"], result["stddev"]))


def test_one_command_is_neither_a_design_nor_a_benchmark_to_match():
    runs = rrbstats.load(FOLDER / "one-command.json")
    assert [(run.design, run.label("benchmark")) for run in runs] == [(None, "")] * 5


def test_commands_of_one_name_are_kept_apart_and_failures_are_counted():
    runs = rrbstats.load(FOLDER / "same-name-one-fails.json")
    assert runs[0].design.sides == ("check (status=0)", "check (status=3)")
    assert [run.error_rate for run in runs] == [0, 0, 0, 1, 1, 1]


def test_the_same_command_twice_is_two_sides(loaded):
    assert loaded(export({}, {}))[0].design.sides == ("make", "make #2")


def test_a_process_ended_by_a_signal_failed(loaded):
    assert [run.error_rate for run in loaded(export({"exit_codes": [0, None]}))] == [0, 1]


def test_memory_is_read_only_where_no_other_command_can_have_raised_it(loaded):
    result = {"memory_usage_byte": [4096, 4096]}
    assert loaded(export(result))[0].value("memory") == 4096
    assert loaded(export(result, result)).measures() == ["time"]


def test_a_time_of_zero_is_flagged(loaded):
    assert loaded(export({"times": [0]}))[0].warnings[0].code == "coarse"


@pytest.mark.parametrize(
    ("result", "cause"),
    [({"exit_codes": [0]}, "2 times but 1"), ({"times": [1, -1]}, r"times\[1\] is -1")],
)
def test_damage_is_located(loaded, result, cause):
    with pytest.raises(InputError, match=cause):
        loaded(export(result))
