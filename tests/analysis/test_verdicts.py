import numpy as np
import pytest
import scipy.stats

import rrbstats as rrb
from rrbstats.model import Design
from tests.build import codes, holding, noise, runs, warning

A = noise(1)


def row(a, b, **options):
    return rrb.compare(runs(a), runs(b), **options).row()


@pytest.mark.parametrize(
    ("a", "b", "verdict", "reason"),
    [
        (A, noise(2, 110), "better", None),
        (A, noise(2, 90), "worse", None),
        (noise(1, spread=0.002), noise(2, spread=0.002), "same", None),
        (noise(1, spread=0.1), noise(2, spread=0.1), "inconclusive", "not-significant"),
        ([99.7, 100, 100.3] * 3, [100.6, 100.9, 101.2] * 3, "inconclusive", "below-threshold"),
        ([100], [200], "inconclusive", "one-run"),
        (A, [200], "inconclusive", "one-run"),
        ([100] * 5, [200] * 5, "inconclusive", "no-spread"),
    ],
)
def test_the_four_verdicts(a, b, verdict, reason):
    found = row(a, b)
    assert (found.verdict, found.reason) == (verdict, reason)


def test_a_change_is_in_the_metrics_own_direction():
    found = rrb.compare(runs(A, "time", "s"), runs(A * 0.8875, "time", "s")).row()
    assert (found.change, found.verdict) == (pytest.approx(-0.1125), "better")


def test_one_run_gives_the_change_but_no_test():
    found = row([100], [150])
    assert (found.change, found.interval, found.p_value) == (pytest.approx(0.5), None, None)


def test_with_zeros_the_difference_decides():
    a, b = [0, 1, 0, 2, 1, 0], [5, 6, 4, 7, 5, 6]
    found, theirs = row(a, b), scipy.stats.ttest_ind(b, a, equal_var=False)
    assert (found.change, found.interval, found.verdict) == (None, None, "better")
    assert found.difference_interval == pytest.approx(theirs.confidence_interval())


def test_an_unknown_direction_is_an_error_until_it_is_given():
    sides = runs(A, "score", ""), runs(A * 2, "score", "")
    with pytest.raises(rrb.UsageError, match="--better score=higher"):
        rrb.compare(*sides)
    assert rrb.compare(*sides, better={"score": "lower"}).row().verdict == "worse"


def test_different_units_are_not_compared():
    with pytest.raises(rrb.UsageError, match="--unit"):
        rrb.compare(runs(A, "time", "s"), runs(A, "time", ""))


def test_holm_can_withdraw_a_verdict():
    base = [97, 98, 99, 100, 101, 102, 103]
    sides = {"a": runs(base), "b": runs(np.add(base, 2.7)), "c": runs(np.add(base, 0.1))}
    corrected = rrb.compare(sides)
    assert corrected.row("b").p_adjusted == pytest.approx(2 * corrected.row("b").p_value)
    assert corrected.row("b").reason == "correction"
    assert "inconclusive*" in str(corrected)
    assert rrb.compare(sides, correction="none").row("b").verdict == "better"


def test_ranks_can_decide():
    b = [*noise(2, 105, count=9), 20]
    assert row(A, b).verdict == "inconclusive"
    ranked = row(A, b, test="mann-whitney")
    assert ranked.verdict == "better"
    assert ranked.change == pytest.approx(np.median(np.divide.outer(b, A)) - 1, rel=1e-4)


def test_thresholds_per_metric():
    assert row(A, noise(2, 103), threshold={"throughput": 0.1}).verdict == "same"
    with pytest.raises(rrb.UsageError, match="did you mean 'throughput'"):
        row(A, A * 2, threshold={"thruput": 0.1})


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [([4], [3], "better"), ([4, 4], [4, 4], "same"), ([0], [1], "worse"), ([0], [0], "same")],
)
def test_exact_metrics_need_no_spread(a, b, verdict):
    sides = runs(a, "allocations", ""), runs(b, "allocations", "")
    assert rrb.compare(*sides, exact="allocations").row().verdict == verdict


def test_a_metric_wrongly_declared_exact_is_tested():
    result = rrb.compare(runs([90, 100, 110]), runs([95, 104, 112]), exact="throughput")
    assert result.row().verdict == "inconclusive"
    assert "declared exact" in warning(result, "mixed").message


def test_rounds_are_paired_and_a_run_without_a_partner_is_named():
    drift = noise(3, spread=0.3)
    a, b = drift * noise(1, 1), drift * noise(2, 1.05)
    result = rrb.compare(runs(a, round=range(10)), runs(b[:9], round=range(9)))
    found = result.row()
    assert (found.paired, found.baseline_runs, found.baseline_excluded) == (True, 9, 1)
    assert found.p_value == pytest.approx(scipy.stats.ttest_rel(np.log(b[:9]), np.log(a[:9]))[1])
    assert "round 9" in warning(result, "unmatched").message


def test_pairs_that_all_differ_alike_are_decided_by_their_signs():
    a = noise(1, spread=0.8, count=8)
    found = rrb.compare(runs(a, round=range(8)), runs(a / 2, round=range(8))).row()
    assert (found.paired, found.verdict, found.p_value) == (True, "worse", pytest.approx(2 / 2**8))
    assert rrb.compare(runs(a, round=range(8)), runs(a, round=range(8))).row().reason == "no-spread"


@pytest.mark.parametrize("seed", range(8))
def test_a_widened_rank_interval_agrees_with_its_p_value(seed):
    slide = noise(seed, count=40) * np.linspace(1, 1.04, 40)
    a, b = (runs(each, sequence=range(20)) for each in (slide[:20], slide[20:]))
    found = rrb.compare(a, b, test="mann-whitney").row()
    assert (found.interval[0] > 0) == (found.p_value < 0.05)


def test_runs_that_share_a_pair_count_once():
    labels = {"host": ["x"] * 4 + ["y"] * 3 + ["z"] * 3}
    a, b = runs(A, labels=labels), runs(noise(2, 105), labels=labels)
    means = [
        [np.log([r.value("throughput") for r in s.where(host=h)]).mean() for h in "xyz"]
        for s in (a, b)
    ]
    found = rrb.compare(a, b, pair_by="host").row()
    assert found.p_value == pytest.approx(scipy.stats.ttest_rel(*means).pvalue)


def test_rounds_of_two_experiments_are_not_paired():
    sides = (runs(noise(n), round=range(10), design=Design("side", (), str(n))) for n in (1, 2))
    assert not rrb.compare(*sides).row().paired


def test_a_sequential_design_keeps_its_rule():
    design = Design("side", ("a", "b"), "x", sequential=True, options={"alpha": 0.01})
    a, b = (runs(v, round=range(10), design=design) for v in (A, noise(2, 110)))
    found = rrb.compare(a, b).row()
    expected = rrb.stats.sequential_t(np.log(noise(2, 110) / A), 0.01)
    assert found.test == "sequential-t"
    assert found.interval == pytest.approx(np.expm1(expected.interval))
    with pytest.raises(rrb.UsageError, match="sequential"):
        rrb.compare(a, b, test="mann-whitney")


def test_strata_of_one_sequential_round_count_once():
    def side(seed, apps):
        fields = {"round": range(10), "design": Design("side", (), "x", sequential=True)}
        return sum(
            (runs(noise(seed), labels={"app": app}, **fields) for app in apps), rrb.Results(())
        )

    twice = rrb.compare(side(1, "xy"), side(2, "xy"), within="app").row()
    assert twice.interval == pytest.approx(rrb.compare(side(1, "x"), side(2, "x")).row().interval)


def test_an_export_keeps_the_sequential_rule():
    design = Design("side", ("a", "b"), "x", sequential=True)
    a, b = (runs(noise(n), round=range(10), design=design).to_frame() for n in (1, 2))
    assert rrb.compare(rrb.load(a), rrb.load(b)).row().test == "sequential-t"


def test_sides_that_never_took_turns_cannot_be_paired_by_time():
    a, b = runs(A, timestamp=range(1, 11)), runs(A * 2, timestamp=range(11, 21))
    with pytest.raises(rrb.UsageError, match="do not form rounds"):
        rrb.compare(a, b, pair_by="timestamp")


def test_printed_aggregates_are_shown_but_not_tested():
    def printed(mean):
        return holding([rrb.Printed({"mean": mean}, count=30, unit="s")], aggregate=True)

    result = rrb.compare(printed(2), printed(1))
    assert (result.row().change, result.row().p_value) == (-0.5, None)
    assert (result.row().reason, codes(result)) == ("aggregates", {"aggregates"})
    with pytest.raises(rrb.UsageError, match="never pooled"):
        rrb.compare(printed(2) + printed(3), printed(1))
    raw = runs(A, "latency", "s")
    assert rrb.compare(raw + printed(7), runs(A / 2, "latency", "s")).row().change == pytest.approx(
        -0.5
    )


def test_the_sample_level_tests_requests_under_a_warning():
    a, b = (noise(n, level, 0.3, 500) for n, level in ((1, 1), (2, 0.9)))
    sides = (holding([rrb.Distribution.from_samples(each, unit="s")]) for each in (a, b))
    result = rrb.compare(*sides, level="sample")
    welch = scipy.stats.ttest_ind(np.log(b), np.log(a), equal_var=False)
    assert result.row().p_value == pytest.approx(welch.pvalue)
    assert result.row().tests["mann-whitney"].p_value == pytest.approx(
        scipy.stats.mannwhitneyu(a, b)[1]
    )
    assert codes(result) == {"sample-level"}
    assert "not runs" in result.headline


def test_the_sample_level_keeps_the_meaning_of_a_statistic():
    a, b = (
        holding([rrb.Distribution.from_counts(v, [900, 100], unit="s")]) for v in ([1, 11], [2, 22])
    )
    mean, median = rrb.compare(a, b, level="sample", metric="latency.mean,latency.p50").rows
    assert (mean.baseline_value, mean.estimator) == (pytest.approx(2), "mean")
    assert (median.change, median.p_value is None) == (pytest.approx(1), False)


def test_close_printed_figures_of_unlike_runs_are_not_pooled():
    one, other = (
        holding([rrb.Printed({"mean": 2})], labels={"ruby": r}, aggregate=True) for r in "23"
    )
    with pytest.raises(rrb.UsageError, match="differ in ruby"):
        rrb.compare(one + other, one)


def test_a_tables_rows_of_other_metrics_are_not_missing_runs():
    a, b = (
        runs(noise(n), format="table") + runs(noise(n + 2), "time", "s", format="table")
        for n in (1, 2)
    )
    result = rrb.compare(a, b)
    assert ([row.baseline_excluded for row in result.rows], codes(result)) == ([0, 0], set())


def test_figures_with_no_samples_have_no_sample_level():
    with pytest.raises(rrb.UsageError, match="no samples"):
        row(A, A * 2, level="sample")


@pytest.mark.parametrize(
    "options",
    [{"alpha": 5}, {"test": "z"}, {"threshold": -1}, {"fail_on": "slower"}, {"detect": 0}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(rrb.UsageError):
        row(A, A * 2, **options)
