import pytest
from pytest import approx

from rrbstats.model import InputError
from tests.readers.loadtests.samples import codes, figures, only_run, runs_in, text_of

PLAIN = text_of("ab/plain.txt")


def test_report_gives_its_own_figures_and_settings():
    run = only_run("ab/plain.txt")
    found = figures(run, "throughput", "latency.mean", "latency.min", "latency.p50", "latency.p99")
    assert found == approx([547.27, 0.005482, 0.003, 0.005, 0.008])
    assert run.measures["latency"].resolution == 0.001
    assert (run.labels["url"], run.labels["port"]) == ("http://127.0.0.1/", "18641")
    assert (run.labels["connections"], run.labels["keep_alive"]) == ("3", "false")
    assert (run.errors, run.attempts, run.warnings) == ({}, 60, ())


def test_error_pages_of_another_length_count_once():
    assert only_run("ab/flaky.txt").errors == {"length": 6, "status": 6}


def test_varying_page_is_explained():
    run = only_run("ab/varying-page.txt")
    assert run.errors == {"length": 48}
    assert "ab -l" in run.warnings[0].message


def test_report_without_percentiles_compares_the_mean():
    run = only_run("ab/no-percentiles.txt")
    assert run.default_metrics == ("throughput", "latency.mean")
    assert figures(run, "latency.max", "latency.p50") == [0.01, None]


def test_fragment_in_a_note():
    fragment = PLAIN[PLAIN.index("Concurrency") : PLAIN.index("Transfer rate")]
    (run,) = runs_in(f"# Before\n\n```\n{fragment}```\nTotal: 3 changes\n")
    assert figures(run, "throughput", "latency.mean") == approx([547.27, 0.005482])


def test_reports_in_a_ci_log_keep_their_order_and_their_failures():
    log = PLAIN + text_of("ab/refused.txt") + text_of("ab/flaky.txt")
    stamped = (f"2024-03-01T10:00:00.1Z \x1b[32m{line}\x1b[0m\r\n" for line in log.splitlines())
    first, dead, last = runs_in("".join(stamped))
    assert (first.value("latency.p99"), first.sequence, first.place) == (0.008, 1, "line 5")
    assert (dead.measures, dead.error_rate) == ({}, 1)
    assert last.labels["url"].endswith("/flaky")


def test_two_servers_in_one_log_have_different_urls():
    urls = [run.labels["url"] for run in runs_in(PLAIN + PLAIN.replace("18641", "8080"))]
    assert urls == ["http://127.0.0.1:18641/", "http://127.0.0.1:8080/"]


def test_a_warm_up_is_told_from_the_test_by_its_size():
    longer = PLAIN.replace("requests:      60", "requests:      600").replace("0.110", "1.096")
    assert [run.labels["requests"] for run in runs_in(PLAIN + longer)] == ["60", "600"]


@pytest.mark.parametrize("end", ["second:    54", "Failed requests:        0\n", "  98%      8\n"])
def test_cut_report_is_refused(end):
    with pytest.raises(InputError, match="cut short"):
        runs_in(PLAIN[: PLAIN.index(end) + len(end)])


def test_maximum_that_lost_a_digit_is_refused():
    with pytest.raises(InputError, match="cut short"):
        runs_in(text_of("ab/no-percentiles.txt").rstrip()[:-1])


@pytest.mark.parametrize(("true", "false"), [("547.27", "5472.70"), ("66%      6", "66%     60")])
def test_impossible_figures_are_flagged(true, false):
    assert codes(runs_in(PLAIN.replace(true, false))[0]) == ["implausible"]


def test_csv_rows_are_percentiles_not_samples():
    printed = dict(line.split(",") for line in text_of("ab-csv/plain.csv").splitlines())
    run = only_run("ab-csv/plain.csv")
    assert run.value("latency.p99") == approx(float(printed["99"]) / 1000)
    assert run.value("latency.mean") is None
    with pytest.raises(InputError, match="cut short"):
        runs_in("".join(text_of("ab-csv/plain.csv").splitlines(keepends=True)[:80]))


def test_tsv_agrees_with_the_report():
    run = only_run("ab-tsv/plain.tsv")
    assert figures(run, "latency.min", "latency.p50", "latency.max") == [0.003, 0.005, 0.008]
    assert (run.attempts, run.value("throughput")) == (60, None)
