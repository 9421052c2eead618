import pytest
from pytest import approx

from rrbstats.model import InputError
from tests.readers.loadtests.samples import codes, figures, only_run, runs_in, text_of

PLAIN, FLAKY = text_of("hey/plain.txt"), text_of("hey/flaky.txt")


def test_report_gives_its_own_figures():
    run = only_run("hey/plain.txt")
    found = figures(run, "throughput", "latency.mean", "latency.p50", "latency.p99")
    assert found == [615.3266, 0.0046, 0.0045, 0.0079]
    assert (run.errors, run.attempts, run.warnings) == ({}, 120, ())


def test_failures_with_and_without_a_response():
    run = only_run("hey/flaky.txt")
    assert (run.errors, run.attempts) == ({"status": 6, "read": 6}, 60)


def test_placeholder_percentile_is_no_figure():
    assert "0% in 0.0000 secs" in FLAKY
    assert figures(only_run("hey/flaky.txt"), "latency.min", "latency.p99") == [0.0029, None]


def test_several_reports_and_other_output_in_a_log():
    first, second = runs_in(f"{FLAKY}[12] jobs done\n$ hey\n{PLAIN}")
    assert (first.attempts, second.attempts, second.sequence) == (60, 120, 2)


@pytest.mark.parametrize("section", ["Status code distribution", "Error distribution"])
def test_report_that_lost_its_failures_is_refused(section):
    with pytest.raises(InputError, match="cut short"):
        runs_in(FLAKY[: FLAKY.index(section)])


def test_mean_is_left_out_past_a_million_responses():
    text = PLAIN.replace("120 responses", "1000000 responses").replace("0.1950", "3250.3064")
    (run,) = runs_in(text)
    assert (run.attempts, run.value("latency.mean"), codes(run)) == (2_000_000, None, ["estimated"])


def test_csv_has_a_sample_for_each_response():
    rows = [line.split(",") for line in text_of("hey-csv/flaky.csv").splitlines()[1:]]
    run = only_run("hey-csv/flaky.csv")
    assert run.value("latency.mean") == approx(sum(float(row[0]) for row in rows) / len(rows))
    assert run.errors == {"status": sum(row[6] == "503" for row in rows)}
    span = max(float(r[7]) + float(r[0]) for r in rows) - min(float(r[7]) for r in rows)
    assert run.value("throughput") == approx(len(rows) / span)
