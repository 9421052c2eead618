"""Which columns are metrics, and which rows make a run."""

import csv

import pytest

from rrbstats.model import Distribution, Series
from rrbstats.model.metrics import parse_statistic
from rrbstats.model.units import parse_unit
from rrbstats.readers import load
from rrbstats.readers.tables.headings import parse_heading
from tests.places import FIXTURES, PUBLISHED


@pytest.mark.parametrize(
    ("header", "parts"),
    [
        ("latency.p99.9", ("latency", "p99.9", "")),
        ("p99 latency (ms)", ("latency", "p99", "ms")),
        ("Latency p99", ("latency", "p99", "")),
        ("latency_p999_us", ("latency", "p99.9", "us")),
        ("95th percentile latency", ("latency", "p95", "")),
        ("Avg. Response Time [s]", ("response_time", "mean", "s")),
        ("latency_min", ("latency", "p0", "")),
        ("build time (min)", ("build_time", None, "min")),
        ("Requests per second", ("", None, "requests/second")),
        ("first_byte_time", ("first_byte_time", None, "")),
        ("time_to_first_byte", ("time_to_first_byte", None, "")),
        ("time_b", ("time_b", None, "")),
    ],
)
def test_headings(header, parts):
    assert parse_heading(header) == parts


def test_settings_are_labels_and_scores_are_metrics(read):
    run = read("ruby,threads,processes,seed,score\n2.10,4,1,77,310\n2.9,8,2,78,325\n")[0]
    assert list(run.measures) == ["score"]
    assert run.measures["score"].direction is None
    assert [run.label(name) for name in ("ruby", "threads", "seed")] == ["2.10", "4", "77"]


def test_an_unknown_column_of_whole_numbers_is_both(read):
    run = read("depth,ratio,time\n1,0.31,1.5\n2,0.42,2.5\n4,0.77,4.5\n")[0]
    assert (run.label("depth"), run.value("depth"), run.label("ratio")) == ("1", 1, "")
    assert run.default_metrics == ("time", "ratio")


def test_a_figure_of_each_request_does_not_split_the_run(read):
    (run,) = read("request,retries,latency\n1,0,1.5\n2,1,2.5\n3,0,1.25\n")
    assert run.value("retries.max") == 1


def test_samples_follow_their_column_not_the_rows(read):
    (run,) = read("sample,time (s)\n10,3.5\n2,2.5\n1,1.5\n")
    assert isinstance(run.measures["time"], Series)
    assert list(run.measures["time"].values) == [1.5, 2.5, 3.5]


def test_rows_of_one_run_are_its_samples_in_no_order(read):
    first, second = read("run,time\n7,1\nx,5\n7,3\n")
    assert isinstance(first.measures["time"], Distribution)
    assert (first.value("time"), first.sequence, second.sequence) == (2, 7, None)


def test_without_run_only_a_round_or_moment_joins_rows(read):
    assert len(read("metric,value\ntime,1\nmemory,2\n")) == 2
    runs = read("round,metric,value\n1,time,1\n1,memory,2\n2,time,3\n2,time,4\n")
    assert [(run.round, len(run.measures)) for run in runs] == [(1, 2), (2, 1), (2, 1)]


@pytest.mark.parametrize("cell", ["1700000000", "1700000000000", "2023-11-14T23:13:20+01:00"])
def test_timestamps(read, cell):
    assert read(f"timestamp,time\n{cell},1.5\n")[0].timestamp == 1_700_000_000


def test_requests_taken_for_runs_are_warned_of(read):
    assert read("latency\n" + "1.5\n" * 1001)[0].warnings[0].code == "implausible"


def test_runs_split_by_a_label_are_warned_of(read):
    rows = "".join(f"1,/item/{index},1.5\n" for index in range(1001))
    assert read("run,path,latency\n" + rows)[0].warnings[0].code == "implausible"


def test_a_time_column_of_dates_is_the_timestamp(read):
    (run,) = read("time,rss_mb\n1970-01-01T00:01:00Z,5\n")
    assert (run.timestamp, run.default_metrics) == (60, ("rss",))


def test_aggregates():
    chart, post = load(FIXTURES / "table" / "aggregates.csv")
    assert (chart.aggregate, chart.place, post.place) == (True, "chart", "post")
    assert chart.measures["time"].figures == pytest.approx(
        {"mean": 0.012, "variance": 4e-6, "p50": 0.011}
    )
    assert (chart.measures["time"].count, post.measures["time"].count) == (5, None)


@pytest.mark.parametrize(
    "path", sorted(PUBLISHED.glob("*/*.csv")), ids=lambda p: "/".join(p.parts[-2:])
)
def test_every_published_figure_is_read(path):
    runs = load(path)
    assert all(run.value(name) is not None for run in runs for name in run.default_metrics)
    with path.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    labels = [name for name in runs.labels() if name != "folder"]
    found = {}
    for run in runs:
        for name, measure in run.measures.items():
            figures = getattr(measure, "figures", None) or {"": run.value(name)}
            pairs = [("", v) for v in measure.values] if "request" in rows[0] else figures.items()
            for statistic, value in pairs:
                key = (*map(run.label, labels), name, statistic)
                found.setdefault(key, []).append(value)
    for row in rows:
        statistic = parse_statistic(row.get("statistic", "")) or ""
        value = float(row["value"]) * parse_unit(row["unit"]).factor
        assert value in found[(*(row[name] for name in labels), row["metric"], statistic)]
    assert sum(map(len, found.values())) <= len(rows)


def test_a_stray_full_stop_makes_no_new_metric(tmp_path):
    (tmp_path / "t.csv").write_text("metric,unit,value\nthroughput.,req/s,1\nthroughput,req/s,2\n")
    assert load(tmp_path / "t.csv").measures() == ["throughput"]
