import pytest

import rrbstats as rrb
from tests.build import runs

RUBIES = runs(
    [1, 2, 3, 4], labels={"ruby": ["2.10", "2.9", "2.10", "2.1"], "threads": [1, 1, 4, 4]}
)


def test_where_takes_keywords_mappings_and_lists():
    assert [run.value("throughput") for run in RUBIES.where(ruby="2.10")] == [1, 3]
    assert len(RUBIES.where({"Ruby": ["2.9", "2.1"]}, threads=4)) == 1


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"rubby": "2.9"}, "did you mean 'ruby'"),
        ({"ruby": "3"}, "choose from 2.1, 2.9, 2.10"),
        ({"ruby": "2.9", "threads": 4}, "no run has ruby=2.9 and threads=4"),
    ],
)
def test_a_selection_of_nothing_is_an_error(conditions, message):
    with pytest.raises(rrb.UsageError, match=message):
        RUBIES.where(conditions)


def test_printed_figures_are_selected_by_their_file_or_what_they_cite():
    study = rrb.studies.load("startup-times")
    cited = study.where(source=["post", "summary"])
    assert cited.runs == study.where(source="summaries.csv").runs != study.where(source="post").runs


def test_groups_come_in_version_order():
    assert list(RUBIES.group_by("ruby")) == [("2.1",), ("2.9",), ("2.10",)]


def test_the_frame_has_a_row_per_run_and_metric():
    frame = RUBIES.to_frame()
    assert frame["value"].tolist() == [1, 2, 3, 4]
    assert frame["ruby"].tolist() == ["2.10", "2.9", "2.10", "2.1"]


def test_from_values_converts_units():
    assert rrb.from_values(iter([250]), metric="time", unit="ms")[0].value("time") == 0.25


@pytest.mark.parametrize("values", [[], [[1, 2]], ["x"], [float("nan")], [-1], 5])
def test_from_values_refuses_what_is_no_list_of_times(values):
    with pytest.raises(rrb.InputError):
        rrb.from_values(values, unit="s")
