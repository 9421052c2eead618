import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rrbstats import Distribution, InputError, Printed, Scalar, Series

pairs = st.lists(st.tuples(st.floats(0, 1e4), st.integers(0, 30)), min_size=1, max_size=30).filter(
    lambda found: sum(count for _, count in found) > 1
)


@given(pairs, st.floats(0, 100))
def test_weighted_statistics_equal_numpy_on_the_expanded_data(found, rank):
    values, counts = zip(*found, strict=True)
    counted, expanded = Distribution.from_counts(values, counts), np.repeat(values, counts)
    ranks = [0, 1, 50, 99.9, 100, rank]
    assert counted.count == expanded.size
    assert counted.mean == pytest.approx(expanded.mean())
    assert counted.variance == pytest.approx(expanded.var(ddof=1), rel=1e-9, abs=1e-12)
    assert counted.percentiles(ranks) == pytest.approx(np.percentile(expanded, ranks), abs=1e-8)


@given(st.lists(st.floats(0, 1e4), min_size=1), st.sampled_from([0, 1, 37.5, 50, 99.9, 100]))
def test_a_series_percentiles_equal_numpys(values, rank):
    found = Series(np.array(values)).statistic(f"p{rank}")
    assert found == pytest.approx(np.percentile(values, rank), abs=1e-8)


@given(st.lists(st.lists(st.integers(0, 9), min_size=1), min_size=1, max_size=5))
def test_pooling_equals_joining_the_samples(parts):
    pooled = Distribution.pooled(Distribution.from_samples(part) for part in parts)
    assert np.repeat(pooled.values, pooled.counts).tolist() == sorted(np.concatenate(parts))


def test_a_trillion_samples_are_never_expanded():
    counted = Distribution.from_counts([1, 3], [10**12, 10**12])
    assert (counted.count, counted.mean, counted.statistic("p50")) == (2 * 10**12, 2, 2)


@pytest.mark.parametrize(
    ("values", "counts"),
    [([1], [-1]), ([1], [0.5]), ([1, 2], [1]), ([np.nan], [1]), ([1e300], [1]), ([1], [0])],
)
def test_impossible_histograms_are_refused(values, counts):
    with pytest.raises(InputError):
        Distribution.from_counts(values, counts)


def test_printed_statistics_are_not_interpolated():
    printed = Printed({"p50": 2.0, "p99": 4.0})
    assert [printed.statistic(name) for name in ("p50", "p75", None)] == [2.0, None, None]


def test_a_variance_is_converted_by_the_square_of_the_factor():
    printed = Printed({"mean": 2, "variance": 4}).stated_in("ms")
    assert printed.figures == pytest.approx({"mean": 2e-3, "variance": 4e-6})


def test_one_figure_has_no_percentiles():
    assert Scalar(3).statistic("p99") is None


def test_a_series_keeps_its_order():
    series = Series(np.array([5.0, 9, 1]))
    assert [series.statistic(name) for name in ("first", "final", "p100", None)] == [5, 1, 9, 5]
