import pytest

from rrbstats.model import InputError
from tests.readers.loadtests.samples import codes, figures, only_run, runs_in, text_of


def test_deadline_is_no_failure_but_an_error_status_is():
    run = only_run("oha/timed.json")
    assert (run.errors, run.attempts, run.warnings) == ({"timeout": 10, "status": 20}, 1000, ())
    assert figures(run, "throughput", "latency.mean", "latency.p99.9") == [502, 0.008, 0.031]


def test_impossible_rate_is_flagged():
    (run,) = runs_in(text_of("oha/timed.json").replace("502.0", "5020.0"))
    assert codes(run) == ["implausible"]


def test_negative_latency_is_refused():
    with pytest.raises(InputError, match="average"):
        runs_in(text_of("oha/timed.json").replace("0.008", "-0.008"))
