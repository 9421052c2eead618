from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rrbstats
from rrbstats.model import Distribution
from rrbstats.readers.wrk.padding import Load, recover
from tests.places import RECORDED


def padded(latencies, interval):
    """Pad sample by sample, the slow way."""
    histogram = Counter(latencies)
    for latency in latencies:
        histogram.update(range(latency - interval, interval, -interval))
    return Distribution.from_counts(list(histogram), list(histogram.values()))


@given(st.integers(0, 2**32), st.integers(1, 100), st.integers(0, 100_000), st.integers(0, 9))
def test_simulated_padding_is_undone(seed, connections, overrun, timeouts):
    run_time = 3_000_000 + overrun
    shares = np.random.default_rng(seed).lognormal(0, 1, 40 * connections + 300)
    latencies = (shares / shares.sum() * run_time * connections).astype(int).tolist()
    requests = len(latencies) + timeouts
    histogram = padded(latencies, run_time // (requests // connections))
    found = recover(histogram, None, timeouts, Load(3, connections, 1))
    assert (found.requests, found.trusted) == (requests, True)
    assert found.seconds == pytest.approx(run_time / 1e6, abs=0.001)


def test_ten_billion_requests_are_not_expanded():
    # 10,000 s on 1,000 connections makes the interval 1,000 us.
    real, slow = 10**10, 10**8
    histogram = Distribution.from_counts([975, 1500, 2500, 3500], [real - slow, slow, slow, slow])
    assert recover(histogram, None, 0, Load(10_000, 1000, 1)) == (real, 10_000, True)


@pytest.mark.parametrize(("ticks", "seconds"), [(10, 1.0), (11, 1.1)])
def test_without_padding_the_ticks_give_the_run_time(ticks, seconds):
    histogram = Distribution.from_counts([1000], [100 * ticks])
    rates = Distribution.from_counts([1000], [ticks])
    assert recover(histogram, rates, 0, Load(1, 1, 1)) == (100 * ticks, seconds, True)


def test_a_short_run_that_stalled_and_left_no_padding_is_doubted():
    histogram, rates = Distribution.from_counts([300_000], [3]), Distribution.from_counts([3], [3])
    assert not recover(histogram, rates, 0, Load(1, 1, 1)).trusted


def test_a_count_that_the_sampled_rates_rule_out_is_doubted():
    histogram, rates = (
        Distribution.from_counts([1000], [9000]),
        Distribution.from_counts([4000], [100]),
    )
    assert not recover(histogram, rates, 0, Load(10, 1, 1)).trusted


def test_recorded_one_second_runs_give_wrks_own_count():
    for run in list(rrbstats.load(RECORDED / "same-config"))[::4]:
        latency = run.measures["latency"]
        histogram = Distribution.from_counts(latency.values * 1e6, latency.counts)
        found = recover(histogram, run.measures["sampled_rate"], 0, Load(1, 2, 1))
        assert (found.requests, found.trusted) == (run.attempts, True)
        assert found.requests / found.seconds == pytest.approx(run.value("throughput"), rel=0.005)
