import math

import pytest

from rrbstats import stats
from rrbstats.stats.power import split_variance
from rrbstats.stats.student import Moments


def test_power_equals_r():
    # power.t.test(delta = log(1.02), sd = .03, power = .8)$n is 37.01
    assert stats.runs_needed(0.02, 0.03) == 38
    # the same with delta = log(1.05), type = "paired", sig.level = .01 is 7.83
    assert stats.runs_needed(0.05, 0.03, alpha=0.01, paired=True) == 8
    # power.t.test(n = 10, sd = .03, power = .8)$delta
    assert math.log1p(stats.detectable_change(10, 0.03)) == pytest.approx(0.039748466864)
    # power.t.test(n = 5, sd = .03, delta = log(1.04))$power
    assert stats.power_to_detect(0.04, 0.03, 5) == pytest.approx(0.443960621363)


def test_the_variance_split_equals_rs_analysis_of_variance():
    # anova(lm(y ~ run))$"Mean Sq" is 9.705833333333 and 0.579444444444
    runs = [[1, 2, 3, 2.5], [5, 6, 4.5, 5.2], [3, 3.3, 4, 2.1]]
    split = split_variance([Moments.of(run) for run in runs])
    assert split.within == pytest.approx(0.579444444444)
    assert split.between == pytest.approx((9.705833333333 - 0.579444444444) / 4)


def test_speedup_arithmetic():
    assert stats.rate_gain(0.2) == pytest.approx(100 / 80 - 1)
    assert stats.time_cut(0.25) == pytest.approx(1 - 100 / 125)
    assert stats.compound([-0.1, -0.1]) == pytest.approx(8.1 / 10 - 1)
    assert stats.chain((10, 15), (300, 400)) == pytest.approx(1)
    assert stats.overhead(250, 1000) == pytest.approx(0.004 - 0.001)


@pytest.mark.parametrize(
    "call",
    [
        lambda: stats.rate_gain(1),
        lambda: stats.time_cut(-1),
        lambda: stats.compound([-2]),
        lambda: stats.chain((0, 1)),
        lambda: stats.overhead(0, 1),
        lambda: stats.runs_needed(0, 0.1),
    ],
)
def test_impossible_figures_are_refused(call):
    with pytest.raises(ValueError, match=r"cannot|zero"):
        call()
