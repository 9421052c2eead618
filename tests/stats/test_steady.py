import numpy as np
import pytest

from rrbstats.stats import steady_state


def series(*levels, spread=0.01, seed=0):
    means = np.concatenate([np.full(count, float(level)) for level, count in levels])
    return means * np.random.default_rng(seed).lognormal(0, spread, means.size)


@pytest.mark.parametrize(
    ("levels", "shape", "start"),
    [
        ([(1, 80)], "flat", 0),
        ([(1.03, 30), (1, 50)], "flat", 0),
        ([(3, 5), (1.5, 15), (1, 60)], "warmup", 20),
        ([(5, 1), (1, 30)], "warmup", 1),
        ([(1, 30), (1.3, 50)], "slowdown", 30),
        ([(1, 30), (2, 40), (1, 10)], "no-steady-state", None),
        ([(1, 40), (9, 1), (1, 38), (9, 1)], "flat", 0),
        ([(1, 970), (0.3, 30)], "flat", 0),
    ],
)
def test_shapes(levels, shape, start):
    found = steady_state(series(*levels))
    assert (found.shape, found.start) == (shape, start)


def test_a_rate_warms_up_by_rising():
    assert steady_state(series((1, 10), (2, 50)), higher_is_better=True).shape == "warmup"


def test_the_tolerance_is_relative():
    tiny = series((1.03e-9, 30), (1e-9, 50), spread=0.001)
    assert steady_state(tiny, tolerance=0.01).start == 30


def test_a_slow_start_is_found_among_noisy_requests():
    found = steady_state(series((1.5, 3000), (1, 27_000), spread=0.8))
    assert found.shape == "warmup"
    assert found.start == pytest.approx(3000, abs=250)


@pytest.mark.parametrize("count", [10, 50, 3000])
def test_noise_alone_is_flat(count):
    shapes = [steady_state(series((1, count), spread=0.3, seed=seed)).shape for seed in range(100)]
    assert shapes.count("flat") >= 96
