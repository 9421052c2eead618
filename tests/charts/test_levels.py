"""The charts of one figure per group: bar, strip, bubble and line."""

import numpy as np
import pytest
from scipy import stats

import rrbstats as rrb
from rrbstats import charts
from tests.charts.drawn import failing, joined, printed, runs_of, sampled, tagged, words

OLD, NEW = [100, 120, 90, 150], [210, 190, 260]
RUNS = runs_of(NEW, ruby="2.10") + runs_of(OLD, ruby="2.9")


def heights(chart):
    return [patch.get_height() for patch in chart.axes[0].patches]


def test_bars_are_geometric_means_from_zero_in_version_order():
    chart = charts.bar(RUNS, x="ruby")
    (ax,) = chart.axes
    assert heights(chart) == pytest.approx([stats.gmean(OLD), stats.gmean(NEW)])
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["2.9", "2.10"]
    assert [text.get_text() for text in ax.texts] == ["113", "218"]
    assert ax.get_ylim()[0] == 0
    assert ax.get_ylabel() == "throughput (req/s), higher is better"


@pytest.mark.parametrize("kind", [charts.bar, charts.strip, charts.line])
def test_intervals_are_t_intervals_on_the_logs(kind):
    expected = np.exp(stats.ttest_1samp(np.log(OLD), 0).confidence_interval(0.9))
    chart = kind(RUNS, x="ruby", alpha=0.1)
    assert tagged(chart, "interval")[0].get_ydata() == pytest.approx(expected)
    assert "90% interval" in words(chart)


def test_bars_agree_with_compare_when_a_run_failed():
    runs = RUNS + failing(900, ruby="2.10")
    row = rrb.compare_by(runs, "ruby").row()
    with pytest.warns(rrb.RrbstatsWarning, match="errors.*set aside") as raised:
        chart = charts.bar(runs, x="ruby")
    assert heights(chart) == pytest.approx([row.baseline_value, row.candidate_value])
    assert "1 run with errors set aside" in words(chart)
    assert raised[0].filename == __file__


def test_a_group_of_only_failed_runs_is_marked():
    dead = rrb.Results((rrb.Run({}, {"ruby": "3.1"}, errors={"failed": 1}, attempts=1),))
    with pytest.warns(rrb.RrbstatsWarning, match="errors"):
        chart = charts.bar(RUNS + failing(900, ruby="3.0") + dead, x="ruby")
    assert [text.get_text() for text in chart.axes[0].texts][2:] == ["900†", "failed"]


@pytest.mark.parametrize("kind", [charts.strip, charts.box, charts.cdf, charts.tail, charts.line])
def test_every_kind_marks_failed_runs_as_well_as_explaining_the_mark(kind):
    with pytest.warns(rrb.RrbstatsWarning, match="errors"):
        chart = kind(RUNS + failing(900, ruby="3.0"), by="ruby")
    assert words(chart).count("†") == 2


def test_a_cut_axis_is_marked():
    chart = charts.bar(runs_of([99, 100], a="1") + runs_of([101, 102], a="2"), cut=True)
    assert chart.axes[0].get_ylim()[0] > 0
    assert tagged(chart, "cut")
    assert "does not start at zero" in words(chart)


def test_printed_percentiles_stand_side_by_side_without_intervals():
    runs = printed("run_time", {"p50": 0.03, "p90": 0.04}, ruby="a")
    runs += printed("run_time", {"p50": 0.02}, ruby="b")
    chart = charts.bar(runs, "run_time", percentiles=[50, 90], hue="ruby")
    assert heights(chart) == pytest.approx([30, 20, 40])
    assert not tagged(chart, "interval")
    assert "no data" in words(chart)
    assert "(ms)" in words(chart)


def test_aggregates_yield_to_runs_and_are_never_pooled():
    figure = printed("throughput", {"mean": 5000}, "req/s", ruby="2.9")
    assert max(heights(charts.bar(RUNS + figure, x="ruby"))) < 300
    other = printed("throughput", {"mean": 6000}, "req/s", ruby="2.9")
    with pytest.raises(rrb.UsageError, match="never pooled"):
        charts.bar(figure + other, x="ruby")


def test_a_negative_figure_of_unknown_direction():
    runs = joined(*(printed("gain", {"value": x}, "%", jit=str(x)) for x in (-8.0, 5.0)))
    chart = charts.bar(runs, "gain", order=["-8.0"])
    assert heights(chart) == [-8, 5]
    assert chart.axes[0].get_ylim()[0] < -8
    assert "better" not in words(chart)


def test_metrics_in_different_units_get_a_panel_each():
    runs = joined(RUNS, sampled([1, 2], ruby="2.9"), sampled([3, 4], ruby="2.10"))
    chart = charts.bar(runs, ["throughput", "latency.p50"], x="ruby")
    assert [patch.get_height() for patch in chart.axes[1].patches] == [1.5, 3.5]


def test_order_by_value_puts_the_best_first():
    ticks = charts.bar(RUNS, order="value").axes[0].get_xticklabels()
    assert [tick.get_text() for tick in ticks] == ["2.10", "2.9"]


def test_pooling_unlike_runs_warns_and_says_so_on_the_chart():
    runs = RUNS.with_labels(app="rack") + runs_of([5, 6], ruby="2.9", app="rails")
    with pytest.warns(rrb.RrbstatsWarning, match="mixed: app"):
        assert "differ in app" in words(charts.bar(runs, x="ruby"))


def test_benchmarks_are_never_pooled():
    runs = RUNS.with_labels(benchmark="a") + runs_of([5, 6], ruby="2.9", benchmark="b")
    titles = [ax.get_title("left") for ax in charts.bar(runs, x="ruby").axes]
    assert titles == ["benchmark: a", "benchmark: b"]


def test_strip_draws_every_run_and_crosses_the_failed():
    with pytest.warns(rrb.RrbstatsWarning):
        chart = charts.strip(RUNS + failing(900, ruby="2.10"))
    points = [list(each.get_offsets()[:, 1]) for each in tagged(chart, "runs")]
    assert points == [sorted(OLD), sorted(NEW)]
    assert tagged(chart, "failed")[0].get_offsets()[0, 1] == 900
    assert tagged(chart, "estimate")[1].get_ydata() == pytest.approx([stats.gmean(NEW)])


def test_bubble_areas_follow_values_and_a_failed_cell_is_never_best():
    runs = joined(
        runs_of([100], ruby="a", threads=1),
        runs_of([400], ruby="b", threads=1),
        failing(800, ruby="a", threads="2"),
    )
    with pytest.warns(rrb.RrbstatsWarning):
        chart = charts.bubble(runs, x="ruby", y="threads")
    areas = np.array([each.get_sizes()[0] for each in tagged(chart, "bubble")])
    assert areas / areas[0] == pytest.approx([1, 8, 4])
    assert tagged(chart, "best")[0].get_offsets().tolist() == [[1, 0]]
    labels = {text.get_position(): text.get_text() for text in chart.axes[0].texts}
    assert labels == {(0, 0): "100", (1, 0): "400", (0, 1): "800†", (1, 1): "–"}


def test_the_best_time_is_the_least():
    runs = sampled([2], a="1", b="1") + sampled([1], a="2", b="1")
    (ring,) = tagged(charts.bubble(runs, x="a", y="b"), "best")
    assert ring.get_offsets().tolist() == [[1, 0]]


def test_line_places_numbers_to_scale_and_versions_evenly():
    runs = joined(*(runs_of([10 * n + 1], clients=n) for n in (1000, 0, 10)))
    (line,) = tagged(charts.line(runs, x="clients"), "line")
    assert line.get_xydata().tolist() == [[0, 1], [10, 101], [1000, 10001]]
    (line,) = tagged(charts.line(RUNS, x="ruby"), "line")
    assert list(line.get_xdata()) == [0, 1]
    assert line.get_ydata()[0] == pytest.approx(stats.gmean(OLD))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: charts.bar(RUNS, "latency"), "unknown metric 'latency'.*throughput"),
        (lambda: charts.bar(RUNS, x="rubby"), "did you mean 'ruby'"),
        (lambda: charts.bar(RUNS, order=["2.8"]), "2.8"),
        (lambda: charts.bar(RUNS, style="neon"), "blog, paper"),
        (lambda: charts.bar(RUNS, width="wide"), "3.33in"),
        (lambda: charts.bar(RUNS, width=800), "800 inches"),
        (lambda: charts.bar([1, 2]), "not a list"),
        (lambda: charts.bubble(RUNS, x="ruby"), "--y"),
        (lambda: charts.line(runs_of([1, 2])), "--x"),
        (lambda: charts.strip(runs_of([0, 2]), log=True), "log axis"),
        (lambda: charts.forest(RUNS), "compare"),
    ],
)
def test_bad_calls_are_clear_errors(call, message):
    with pytest.raises(rrb.UsageError, match=message):
        call()


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="title"):
        charts.bar(RUNS, titel="x")


def test_the_mean_of_a_figure_that_each_run_has_once_is_arithmetic():
    chart = charts.bar(RUNS, "throughput.mean", x="ruby")
    assert heights(chart) == pytest.approx([np.mean(OLD), np.mean(NEW)])


def test_a_chart_that_cannot_be_ordered_by_value_says_so():
    with pytest.raises(rrb.UsageError, match="only bar, strip and box"):
        charts.line(RUNS, x="ruby", order="value")


def test_sides_that_the_axes_already_tell_apart_get_no_colours_of_their_own():
    chart = charts.bar(
        runs_of(OLD, ruby="2", side="a") + runs_of(NEW, ruby="3", side="b"), x="ruby"
    )
    assert len({patch.get_facecolor() for patch in chart.axes[0].patches}) == 1


def test_a_run_folders_baseline_comes_first_whichever_side_ran_first():
    runs = rrb.studies.load_replicated("jit", "warm-4.0")
    ticks = charts.bar(runs).axes[0].get_xticklabels()
    assert (runs[0].label("side"), [tick.get_text() for tick in ticks]) == ("yjit", ["off", "yjit"])


def test_runs_that_lack_the_metric_are_not_dropped_in_silence():
    with pytest.warns(rrb.RrbstatsWarning, match="No fps in 90 runs"):
        charts.bar(rrb.studies.load_replicated("ruby-versions"), "fps")


def test_bars_from_different_tools_are_confounded():
    with pytest.warns(rrb.RrbstatsWarning, match="different tools"):
        charts.bar(rrb.studies.load_replicated("app-servers", "tools"), "throughput")


@pytest.mark.parametrize("kind", [charts.strip, charts.line])
def test_an_interval_that_leaves_the_axis_is_mentioned(kind):
    assert "past the axis" in " ".join(words(kind(runs_of([10, 20], ruby="2"), x="ruby")).split())
    assert "past the axis" not in words(kind(RUNS, x="ruby"))
