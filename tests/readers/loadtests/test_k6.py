import json

import pytest
from pytest import approx

from rrbstats.model import InputError
from tests.readers.loadtests.samples import codes, figures, only_run, runs_in, text_of


@pytest.mark.parametrize(
    "fixture", ["k6/flaky.summary.json", "k6-jsonl/flaky.json", "k6-csv/flaky.csv"]
)
def test_every_form_gives_the_reported_figures(fixture):
    run = only_run(fixture)
    found = figures(run, "latency.mean", "latency.p50", "latency.p95", "latency.max")
    assert found == approx([0.006070297, 0.005545915, 0.01193372915, 0.015085814])
    assert run.error_rate == 0.2


def test_summary_without_p99_compares_p95():
    run = only_run("k6/flaky.summary.json")
    assert run.default_metrics == ("throughput", "latency.p50", "latency.p95")
    assert run.value("throughput") == 308.3608529976591


def test_handle_summary_layout():
    metrics = json.loads(text_of("k6/handle-summary.json"))["metrics"]
    run = only_run("k6/handle-summary.json")
    assert run.value("latency.p50") == approx(metrics["http_req_duration"]["values"]["med"] / 1000)
    assert (run.errors, run.attempts) == ({}, 40)


def test_setup_requests_are_not_samples():
    assert only_run("k6/setup.summary.json").attempts == 4
    assert only_run("k6-csv/setup.csv").attempts == 3


def test_status_that_the_script_expects_is_no_failure():
    lines = text_of("k6-csv/flaky.csv").splitlines()
    excused = (x.replace(",1.000000,", ",0,") if ",503," in x else x for x in lines)
    assert runs_in("\n".join(excused))[0].errors == {}
    assert only_run("k6-csv/flaky.csv").errors == {"status": 2}


@pytest.mark.parametrize(
    ("first", "last", "throughput", "warnings"),
    [
        ("1700000000", "1700000001", None, []),
        ("1700000000", "1700000019", 0.1, ["estimated"]),
        ("1700000000500", "1700000001500", 1, []),
        ("2023-11-14T22:13:20.5Z", "2023-11-14T22:13:21.5Z", 1, []),
    ],
)
def test_csv_throughput_needs_a_fine_enough_clock(first, last, throughput, warnings):
    rows = "".join(f"http_req_duration,{moment},1000,\n" for moment in (first, last))
    (run,) = runs_in(f"metric_name,timestamp,metric_value,extra_tags\n{rows}")
    assert (run.value("throughput"), codes(run)) == (approx(throughput), warnings)


def test_log_cut_in_another_metric_is_refused():
    with pytest.raises(InputError, match="cut short"):
        runs_in(text_of("k6-jsonl/flaky.json")[:-20])
