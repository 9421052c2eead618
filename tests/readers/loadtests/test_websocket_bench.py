import pytest
from pytest import approx

from rrbstats.model import InputError
from tests.readers.loadtests.samples import figures, runs_in, text_of

TEXT = text_of("websocket-bench/two-invocations.txt")


def test_steps_are_load_levels_and_invocations_are_repeats():
    runs = runs_in(TEXT)
    found = [(run.labels["clients"], run.sequence) for run in runs]
    assert found == [("50", 1), ("100", 1), ("50", 2), ("100", 2)]
    found = figures(runs[2], "rtt.min", "rtt.p50", "rtt.p95", "rtt.max")
    assert found == approx([0.004, 0.013, 0.023, 0.028])


def test_lost_broadcasts_count_against_their_whole_invocation():
    assert [run.error_rate for run in runs_in(TEXT)] == [0, 0, 0.01, 0.01]


def test_json_names_its_own_percentile():
    _, run = runs_in(text_of("websocket-bench/steps.json"))
    assert run.default_metrics == ("rtt.p50", "rtt.p90")
    assert (run.value("rtt.p90"), run.timestamp) == (0.04, 1_704_067_201)


def test_cut_step_is_refused():
    with pytest.raises(InputError, match="line 7"):
        runs_in(TEXT[:-4])
