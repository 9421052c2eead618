import math

import pytest

from rrbstats import Results, UsageError, from_values
from rrbstats.studies import load, load_recorded, table, value

CELLS = {("2.9", "a"): [1, 2, 6], ("2.10", "a"): [3, 3, 3], ("2.10", "b"): [5, 6, 7]}
RUNS = sum(
    (
        from_values(values, metric="time", unit="ms", labels={"ruby": ruby, "app": app})
        for (ruby, app), values in CELLS.items()
    ),
    Results(()),
)
GRID = table(RUNS, "time.median", rows="ruby", columns="app")


def test_a_statistic_is_taken_across_runs():
    found = [value(RUNS, f"time.{each}", ruby="2.9") for each in ("median", "mean", "stddev")]
    assert found == pytest.approx([0.002, 0.003, math.sqrt(7) / 1000])


def test_runs_come_before_printed_figures():
    # The chart prints 623.
    assert value(
        load("puma-concurrency"), "throughput.median", app="rails", ruby="2.0.0-p0", processes=1
    ) == pytest.approx(623.6, abs=0.05)


@pytest.mark.parametrize(
    ("runs", "metric", "complaint"),
    [
        (RUNS.where(ruby="2.10"), "time.mean", "differ in app"),
        (RUNS.where(ruby="2.9"), "time", "ask for time.median"),
        (RUNS.where(ruby="2.9"), "tiem", "did you mean 'time'"),
        (load("allocators"), "run_time.p50", "never pooled"),
        (load("allocators").where(allocator="malloc"), "run_time.p25", "unknown metric"),
        (load_recorded("wrk").where(folder="yjit"), "latency.p50", "use summarize"),
    ],
)
def test_a_figure_is_never_guessed(runs, metric, complaint):
    with pytest.raises(UsageError, match=complaint):
        value(runs, metric)


def test_close_printed_figures_of_unlike_runs_are_not_one_figure():
    runs = load("speed-roundup").where(experiment="roundup_2019", ruby=["2.4.0", "2.4.1"])
    with pytest.raises(UsageError, match="differ in ruby"):
        value(runs, "throughput.median")


def test_a_table_is_in_version_order_with_its_gaps_left_empty():
    assert GRID.to_records() == [
        {"ruby": "2.9", "a": 0.002, "b": None},
        {"ruby": "2.10", "a": 0.003, "b": 0.006},
    ]
    assert GRID.span() == "2.000 to 6.000 ms"
    with pytest.raises(UsageError, match="no figure"):
        GRID["2.9", "b"]
    with pytest.raises(UsageError, match="name a column"):
        GRID["2.9"]


def test_changes_are_against_a_row_or_a_column():
    assert GRID.against(row="2.9").cells == pytest.approx({("2.10", "a"): 0.5})
    assert GRID.against(column="b").span() == "-50.0%"
    with pytest.raises(UsageError, match="either row or column"):
        GRID.against()


def test_only_selects_and_orders():
    assert GRID.only(rows=["2.10", "2.9"], columns="a").rows == ("2.10", "2.9")
    with pytest.raises(UsageError, match="leaves no figures"):
        GRID.only(rows="2.9", columns="b")


def test_metrics_become_columns_only_in_one_unit():
    runs = load("allocators")
    grid = table(runs, ["run_time.p0", "run_time.p50"], rows="allocator")
    assert grid["malloc", "run_time.p0"] == 28.2225
    with pytest.raises(UsageError, match="a table for each"):
        table(runs, ["run_time.p50", "throughput.median"], rows="allocator")
