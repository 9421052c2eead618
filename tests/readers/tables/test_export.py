"""An export reads back as the runs that it came from."""

import csv

import pandas as pd
import pytest

from rrbstats.model import InputError, from_values
from rrbstats.model.metrics import usual_direction
from rrbstats.readers import load
from tests.places import FIXTURES, PUBLISHED, RECORDED

# The frozen export has labels that only the real CSV writer escapes.
UNFIT = ("README.md", "export.csv")
SETS = [RECORDED / "rrb", RECORDED / "rsb" / "yjit", PUBLISHED / "malloc-trim"]
SETS += sorted(path for path in FIXTURES.glob("*/*") if path.name not in UNFIT)


def essence(run):
    return {
        "values": {name: run.value(name) for name in run.metrics() if run.value(name) is not None},
        "labels": {name: value.strip() for name, value in run.labels.items() if value},
        "kinds": {
            name: (each.unit, each.direction or usual_direction(name, each.unit))
            for name, each in run.measures.items()
        },
        "errors": ({kind: count for kind, count in run.errors.items() if count}, run.error_rate),
        "when": (run.round, run.timestamp, run.sequence, run.aggregate),
        "defaults": run.aggregate or [m for m in run.default_metrics if run.value(m) is not None],
    }


@pytest.mark.parametrize("path", SETS, ids=lambda path: "/".join(path.parts[-2:]))
def test_round_trip(path, tmp_path):
    try:
        runs = load(path)
    except InputError:
        pytest.skip("this fixture is no result on its own")
    records = runs.to_records()
    with (export := tmp_path / "export.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(records[0]))
        writer.writeheader()
        writer.writerows(records)
    for again in (load(export), load(runs.to_frame())):
        for run, copy in zip(runs, again, strict=True):
            expected, found = essence(run), essence(copy)
            assert all(copy.value(name) == value for name, value in expected.pop("values").items())
            assert expected == {key: found[key] for key in expected}


def test_the_frozen_export_still_opens():
    run, failed, aggregate = load(FIXTURES / "table" / "export.csv")
    assert run.labels == {"folder": "table", "flags": "-O2", "RUBY_VERSION": "2.10", "n": "5"}
    assert (run.source, run.sequence, run.round, run.timestamp) == ("a.json", 1, 1, 1700000000.5)
    assert run.default_metrics == ("latency.p99", "score")
    assert (run.value("latency.p99"), run.measures["score"].direction) == (0.25, "higher")
    assert (run.errors, run.attempts) == ({"timeout": 3}, 403)
    assert (failed.measures, failed.error_rate, failed.label("flags")) == ({}, 1, "'=x")
    assert (aggregate.aggregate, aggregate.value("throughput.variance")) == (True, 4)


def test_plain_values_keep_their_direction():
    assert load(from_values([1, 2]).to_frame())[1].measures["value"].direction == "lower"


def test_frames_keep_text_and_count_named_index_levels():
    frame = pd.DataFrame(
        {
            "ruby": ["2.10", "2.9", "2.9"],
            "threads": [4, None, 8],
            "timestamp": pd.to_datetime([0, 60, 120], unit="s"),
            "time": pd.to_timedelta([1500, 2000, None], unit="ms"),
        }
    )
    first, second = load(frame.set_index("ruby"))
    assert (first.labels, first.value("time")) == ({"ruby": "2.10", "threads": "4"}, 1.5)
    assert (second.label("threads"), second.timestamp) == ("", 60)


def test_a_fault_in_a_frame_names_the_row():
    with pytest.raises(InputError, match=r"DataFrame: row 1, column 'time'.*finite"):
        load(pd.DataFrame({"time": [1, float("inf")]}))
