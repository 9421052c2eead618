import pytest
from pytest import approx

from rrbstats.model import InputError
from tests.readers.loadtests.samples import figures, only_run, runs_in, text_of

FORMS = [
    "vegeta/flaky.report.txt",
    "vegeta-json/flaky.report.json",
    "vegeta-jsonl/flaky.results.json",
    "vegeta-csv/flaky.results.csv",
]


@pytest.mark.parametrize("fixture", FORMS)
def test_every_form_gives_the_reported_figures(fixture):
    run = only_run(fixture)
    found = figures(run, "throughput", "latency.mean", "latency.min", "latency.max")
    assert found == approx([41.505807, 0.005421585, 0.003696135, 0.007195822], rel=2e-4)
    assert (run.errors, run.attempts, run.warnings) == ({"failed": 2, "status": 2}, 20, ())


def test_durations_in_minutes_and_microseconds():
    text = text_of(FORMS[0]).replace("3.696ms", "850µs").replace("7.196ms\n", "1m2.5s\n")
    assert figures(runs_in(text)[0], "latency.min", "latency.max") == approx([0.00085, 62.5])


def test_csv_with_a_long_body():
    row = "{},200,2000000,0,300000,," + "QUJD" * 100_000 + ",,0,GET,http://127.0.0.1/,\n"
    (run,) = runs_in(row.format(17 * 10**17) + row.format(17 * 10**17 + 998_000_000))
    assert figures(run, "throughput", "latency.max") == approx([2, 0.002])


@pytest.mark.parametrize("fixture", FORMS[2:])
def test_log_cut_inside_a_record_is_refused(fixture):
    lines = text_of(fixture).splitlines(keepends=True)
    with pytest.raises(InputError, match=r"line 6: .*cut short"):
        runs_in("".join(lines[:5]) + lines[5][:28])


def test_report_that_lost_a_status_is_refused():
    with pytest.raises(InputError, match="cut short"):
        runs_in(text_of(FORMS[0]).partition("503:2")[0])
