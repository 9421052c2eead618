import numpy as np
from pytest import approx

from rrbstats.readers.loadtests import request_log
from rrbstats.readers.loadtests.request_log import RequestLog


def counted(samples):
    log = RequestLog("s")
    for sample in samples:
        log.add(sample)
    return log.run(None).measures["latency"]


def test_batches_add_up_to_the_exact_distribution():
    samples = np.random.default_rng(1).lognormal(size=20_000).round(3)
    values, counts = np.unique(samples, return_counts=True)
    latency = counted(samples)
    assert np.array_equal(latency.values, values)
    assert np.array_equal(latency.counts, counts)


def test_too_many_distinct_values_are_rounded_and_all_still_count(monkeypatch):
    monkeypatch.setattr(request_log, "EXACT_VALUES", 1000)
    samples = np.append(np.random.default_rng(2).uniform(0.0100, 0.0101, 20_000), 0)
    latency = counted(samples)
    assert len(latency.values) <= 102
    assert latency.count == len(samples)
    ranks = [0, 50, 99, 100]
    assert latency.percentiles(ranks) == approx(np.percentile(samples, ranks), rel=5e-5)
