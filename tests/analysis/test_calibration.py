"""A quick version of benchmarks/calibration.py. The limits allow for its fewer trials."""

import numpy as np
import pytest

from benchmarks.designs import NO_CHANGE
from benchmarks.trials import error_rates, planned_power, sequential_trials


def rates(name, trials, change=0.0, pooled=False):
    return error_rates(
        NO_CHANGE[name](np.random.default_rng(1), trials, change), change, pooled=pooled
    )


@pytest.mark.parametrize(
    "name", ["Real, shuffled rounds, paired", "Normal", "Unequal spread and size"]
)
def test_false_verdicts_and_coverage(name):
    found = rates(name, 400)
    assert found.verdicts <= 0.075
    assert 0.925 <= found.covered <= 0.975


def test_clean_data_seldom_warns():
    assert rates("Normal", 400).warned <= 0.10


def test_drift_is_partly_allowed_for():
    found = rates("Real, one side after the other", 400)
    assert found.verdicts <= 0.14 < found.per_run


def test_pooled_requests_cry_wolf():
    assert rates("Real, shuffled rounds, paired", 20, pooled=True).pooled > 0.7


def test_a_twofold_change_is_found_despite_drift():
    assert rates("Wandering, one side after the other", 50, 1.0).right == 1
    assert rates("Real, one side after the other", 400, 1.0).right > 0.9


def test_runs_needed_delivers_its_power():
    assert 0.72 <= planned_power(1, 600, 0.02, 0.02) <= 0.88


def test_sequential_stopping():
    assert np.mean(np.array(sequential_trials(1, 100, 1, 1, 0.0)) > 0) <= 0.06
    stops = sequential_trials(1, 50, 1, 1, 0.15)
    assert min(stops) > 0
    assert np.median(stops) <= 40


@pytest.mark.parametrize("name", NO_CHANGE)
def test_every_design_finds_a_tenfold_change(name):
    assert rates(name, 2, 9.0, pooled=True).right == 1
