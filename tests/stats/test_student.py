import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from rrbstats.stats import holm, optcarrot, paired_t, sequential_t, welch_t

samples = st.lists(st.integers(0, 50), min_size=2, max_size=20).filter(lambda x: len(set(x)) > 1)


@given(samples, samples)
def test_welch_equals_scipy(a, b):
    ours, theirs = welch_t(a, b, alpha=0.1), scipy.stats.ttest_ind(b, a, equal_var=False)
    assert (ours.statistic, ours.p_value, ours.df) == pytest.approx((*theirs, theirs.df))
    assert ours.interval == pytest.approx(theirs.confidence_interval(0.9), abs=1e-7)
    assert optcarrot(a, b).p_value == pytest.approx(theirs.pvalue)


@given(samples)
def test_paired_equals_scipy(differences):
    ours, theirs = paired_t(differences), scipy.stats.ttest_1samp(differences, 0)
    assert ours.p_value == pytest.approx(theirs.pvalue)
    assert ours.interval == pytest.approx(theirs.confidence_interval(), abs=1e-7)


@pytest.mark.parametrize(("a", "b"), [([1], [2, 3]), ([0.1] * 3, [0.7] * 7)])
def test_no_spread_gives_no_test(a, b):
    outcome = welch_t(a, b)
    assert (outcome.p_value, outcome.interval) == (None, None)


def test_holm_equals_r():
    # p.adjust(c(.01, .04, .03, .2), "holm", n = 6)
    assert holm([0.01, 0.04, 0.03, 0.2], family=6) == pytest.approx([0.06, 0.16, 0.15, 0.6])


def test_sequential_p_is_one_over_a_ratio_of_t_densities():
    # Under a standard normal effect size, t is sqrt(1 + n) times a central t.
    ratios = np.random.default_rng(1).normal(0.1, 0.1, 12)
    t, stretch = scipy.stats.ttest_1samp(ratios, 0).statistic, np.sqrt(13)
    evidence = scipy.stats.t.pdf(t, 11, scale=stretch) / scipy.stats.t.pdf(t, 11)
    assert sequential_t(ratios).p_value == pytest.approx(1 / evidence)


def test_the_sequential_interval_ends_where_p_is_alpha():
    ratios = np.random.default_rng(2).normal(0.1, 0.1, 15)
    for end in sequential_t(ratios, 0.02).interval:
        assert sequential_t(ratios - end).p_value == pytest.approx(0.02)


def test_the_sequential_interval_starts_unbounded():
    assert sequential_t([0.1, 0.11, 0.12]).interval == (-np.inf, np.inf)
