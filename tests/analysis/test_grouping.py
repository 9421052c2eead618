"""Sides, strata, benchmarks and rankings."""

import numpy as np
import pytest
import scipy.stats

import rrbstats as rrb
from rrbstats.model import Design
from tests.build import codes, noise, runs, warning
from tests.places import PUBLISHED


def cells(*given, **more):
    parts = (
        runs(noise(n, level), labels=labels, **more) for n, (level, labels) in enumerate(given)
    )
    return sum(parts, rrb.Results(()))


def test_the_baseline_is_first_in_version_order_unless_named():
    data = cells((100, {"ruby": "2.10"}), (80, {"ruby": "2.9"}))
    assert rrb.compare_by(data, "ruby").row().baseline == "2.9"
    assert rrb.compare_by(data, "ruby", baseline="2.10").row().verdict == "worse"
    with pytest.raises(rrb.UsageError, match=r"choose from 2\.9, 2\.10, best"):
        rrb.compare_by(data, "ruby", baseline="3")


def test_a_file_that_holds_the_sides_names_the_baseline():
    data = cells((100, {"v": "a"}), (80, {"v": "z"}), design=Design("v", ("z", "a")))
    assert rrb.compare(data).row().baseline == "z"


def test_a_files_sides_can_be_regrouped_by_other_labels():
    grid = [(100 * p, {"side": f"{p}x{t}", "p": p, "t": t}) for p in (1, 2) for t in (1, 4)]
    data = cells(*grid, design=Design("side", ("1x1", "1x4", "2x1", "2x4")))
    assert rrb.compare_by(data, "p", within="t").row().change == pytest.approx(1, abs=0.03)
    assert "mixed" in codes(rrb.compare_by(data, "p"))
    assert [group.name for group in rrb.summarize(data, by="p,t").groups][:2] == ["1,1", "1,4"]


def test_the_headline_gives_bare_values_their_label():
    result = rrb.compare_by(cells((100, {"threads": 1}), (200, {"threads": 4})), "threads")
    assert (result.headline, result.row().candidate) == ("threads=4 is better than threads=1.", "4")


def test_one_set_alone_is_nothing_to_compare():
    with pytest.raises(rrb.UsageError, match="--by and a label that varies: ruby"):
        rrb.compare(cells((1, {"ruby": "2"}), (1, {"ruby": "3"})))


def test_two_instances_confound_a_result_until_it_is_taken_within_them():
    data = cells(
        (107, {"ruby": "2.5", "instance": "fast"}),
        (100, {"ruby": "2.5", "instance": "slow"}),
        (102, {"ruby": "2.6", "instance": "slow"}),
    )
    pooled = rrb.compare_by(data, "ruby")
    assert pooled.row().change < 0
    assert "--within instance" in warning(pooled, "confounded").message
    within = rrb.compare_by(data, "ruby", within="instance")
    assert within.row().verdict == "better"
    assert within.row().interval[0] < 0.02 < within.row().interval[1]
    assert codes(within) == {"unmatched"}
    assert "instance=fast" in warning(within, "unmatched").message


def test_strata_are_averaged_equally_with_satterthwaites_df():
    groups = [noise(n, 10.0**n, 0.05, count) for n, count in enumerate((4, 9, 20, 6))]
    a = runs(groups[0], labels={"app": "x"}) + runs(groups[2], labels={"app": "y"})
    b = runs(groups[1], labels={"app": "x"}) + runs(groups[3], labels={"app": "y"})
    logs = [np.log(each) for each in groups]
    shift = (logs[1].mean() - logs[0].mean() + logs[3].mean() - logs[2].mean()) / 2
    parts = np.array([each.var(ddof=1) / each.size / 4 for each in logs])
    df = parts.sum() ** 2 / (parts**2 / [3, 8, 19, 5]).sum()
    expected = scipy.stats.t.interval(0.95, df, shift, np.sqrt(parts.sum()))
    assert rrb.compare(a, b, within="app").row().interval == pytest.approx(np.expm1(expected))


def test_strata_of_one_run_act_as_pairs():
    labels, a, b = {"app": list("vwxyz")}, [1, 10, 100, 5, 7], [1.2, 11, 115, 6.1, 8]
    found = rrb.compare(runs(a, labels=labels), runs(b, labels=labels), within="app").row()
    assert found.p_value == pytest.approx(scipy.stats.ttest_rel(np.log(b), np.log(a)).pvalue)


def test_one_lone_run_does_not_cost_the_other_strata_their_spread():
    a = cells((100, {"app": "x"}), (100, {"app": "y"}))
    result = rrb.compare(
        a, cells((80, {"app": "x"})) + runs([50], labels={"app": "y"}), within="app"
    )
    assert result.row().verdict == "worse"
    assert "app=y" in warning(result, "few-runs").message


def test_strata_that_disagree_are_reported_and_each_shows_them():
    a = cells((100, {"app": "x"}), (100, {"app": "y"}))
    b = cells((120, {"app": "x"}), (90, {"app": "y"}))
    assert "at app=y" in warning(rrb.compare(a, b, within="app"), "strata-disagree").message
    rows = rrb.compare(a, b, each="app").rows
    assert [(row.labels, row.verdict) for row in rows] == [
        ({"app": "x"}, "better"),
        ({"app": "y"}, "worse"),
    ]


def test_the_puma_study_is_mixed_by_ruby_and_clear_within_its_settings():
    data = rrb.load(PUBLISHED / "puma-concurrency" / "runs.csv")
    assert "mixed" in codes(rrb.compare_by(data, "ruby"))
    within = rrb.compare_by(data, "ruby", within="app,processes,threads")
    assert (within.row("2.6.0").baseline, within.row("2.6.0").verdict) == ("2.0.0-p0", "better")
    assert "mixed" not in codes(within)


def test_benchmarks_get_rows_and_a_geometric_mean_outside_the_correction():
    a = cells((1, {"benchmark": "x"}), (100, {"benchmark": "y"}))
    b = cells((2, {"benchmark": "x"}), (800, {"benchmark": "y"}))
    x, y, mean = rrb.compare(a, b).rows
    assert (x.change, y.change, mean.change) == pytest.approx((1, 7, 3))
    assert (mean.geomean, mean.p_adjusted) == (True, mean.p_value)


@pytest.mark.parametrize("counts", [(10, 10, 10, 10), (10, 9, 8, 10)])
def test_benchmarks_that_share_their_luck_add_no_certainty(counts):
    def side(seed):
        parts = (
            runs(noise(seed, 100, 0.1, n), labels={"benchmark": i}) for i, n in enumerate(counts)
        )
        return sum(parts, rrb.Results(()))

    first, *_, mean = rrb.compare(side(1), side(2)).rows
    assert np.ptp(mean.interval) > 0.9 * np.ptp(first.interval)


def test_sides_with_no_benchmark_in_common_are_an_error():
    with pytest.raises(rrb.UsageError, match="--by benchmark"):
        rrb.compare(cells((1, {"benchmark": "x"})), cells((1, {"benchmark": "y"})))


def test_the_best_is_found_and_its_ties_are_marked():
    result = rrb.compare_by(
        cells((80, {"v": "a"}), (100, {"v": "b"}), (100.4, {"v": "c"})), "v", baseline="best"
    )
    places = result.rankings[0].sides
    assert {place.name for place in places if place.tied_with_best} == {"b", "c"}
    assert places[-1].name == "a"
    assert result.row("a").p_adjusted == pytest.approx(3 * result.row("a").p_value)
    assert "cannot be told apart" in result.headline


def test_a_side_that_fails_cannot_be_the_best():
    broken = runs(noise(5, 500), errors={"status": 5}, attempts=10)
    result = rrb.compare(
        {"fast": broken, "a": runs(noise(1)), "b": runs(noise(2, 120))}, baseline="best"
    )
    assert [place.name for place in result.rankings[0].sides] == ["b", "a", "fast"]
    assert result.headline == "b is best."
