import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from rrbstats.stats import mann_whitney, signed_rank
from rrbstats.stats.ranks import Tally, rank_sum_test

EVERY_ORDER = scipy.stats.PermutationMethod(n_resamples=np.inf)
tied = st.lists(st.integers(0, 4), min_size=2, max_size=6)


@given(st.lists(st.integers(0, 999), min_size=2, max_size=60, unique=True), st.randoms())
def test_mann_whitney_equals_scipys_exact_test(values, random):
    cut = random.randint(1, len(values) - 1)
    ours = mann_whitney(values[:cut], values[cut:])
    theirs = scipy.stats.mannwhitneyu(values[:cut], values[cut:], method="exact")
    assert (ours.statistic, ours.p_value) == pytest.approx(tuple(theirs))


@given(tied, tied)
def test_with_ties_it_equals_scipys_full_permutation_test(a, b):
    theirs = scipy.stats.mannwhitneyu(a, b, method=EVERY_ORDER)
    assert mann_whitney(a, b).p_value == pytest.approx(theirs.pvalue)


@pytest.mark.parametrize("seed", range(5))
def test_large_samples_equal_scipys_approximation(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(0, 20, 80), rng.integers(1, 22, 60)
    theirs = scipy.stats.mannwhitneyu(a, b, method="asymptotic")
    assert mann_whitney(a, b).p_value == pytest.approx(theirs.pvalue)


def test_hodges_lehmann_equals_r():
    # wilcox.test(b, a, conf.int = TRUE)
    a = [10.2, 9.8, 10.5, 10.1, 9.7, 10.9, 10.05]
    b = [10.8, 11.2, 10.4, 11.9, 10.65, 11.05, 10.33, 12.4]
    found = mann_whitney(a, b)
    assert (found.p_value, found.estimate) == pytest.approx((0.00932400932401, 0.8))
    assert found.interval == pytest.approx((0.23, 1.7))


def test_the_shift_of_samples_too_large_to_list_is_still_exact():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=700), rng.normal(0.2, size=600)
    assert mann_whitney(a, b).estimate == pytest.approx(np.median(np.subtract.outer(b, a)))


def test_three_a_side_cannot_bound_the_shift():
    assert mann_whitney([1, 2, 3], [7, 8, 9]).interval == (-np.inf, np.inf)


def test_signed_rank_equals_r():
    # wilcox.test(d, conf.int = TRUE)
    found = signed_rank([0.5, -0.2, 1.1, 0.7, 0.35, -0.05, 0.9, 1.6, 0.42])
    assert (found.statistic, found.p_value, found.estimate) == pytest.approx((42, 0.01953125, 0.56))
    assert found.interval == pytest.approx((0.15, 1.05))


@given(st.lists(st.integers(-4, 4).filter(bool), min_size=2, max_size=7))
def test_signed_rank_with_ties_equals_scipys_full_permutation_test(differences):
    theirs = scipy.stats.wilcoxon(differences, method=EVERY_ORDER)
    assert signed_rank(differences).p_value == pytest.approx(theirs.pvalue)


def test_many_signed_ranks_equal_scipys_approximation():
    differences = np.random.default_rng(3).integers(-8, 10, 300)
    theirs = scipy.stats.wilcoxon(differences, correction=True)
    assert signed_rank(differences).p_value == pytest.approx(theirs.pvalue)


def test_the_stratified_test_is_close_to_shuffling_within_strata():
    rng = np.random.default_rng(4)
    strata = [(rng.normal(level, 1, 8), rng.normal(level + 0.5, 1, 8)) for level in (0, 50, 900)]
    ranks = np.array([scipy.stats.rankdata(np.concatenate(pair)) for pair in strata])
    shuffled = rng.permuted(np.tile(ranks, (20_000, 1, 1)), axis=2)[:, :, :8].sum(axis=(1, 2))
    expected = np.mean(np.abs(shuffled - 204) >= abs(ranks[:, :8].sum() - 204))
    ours = rank_sum_test([(Tally.of(a), Tally.of(b)) for a, b in strata])
    assert ours.p_value == pytest.approx(expected, abs=0.01)
