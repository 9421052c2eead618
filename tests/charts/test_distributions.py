"""The charts of whole distributions and of time: cdf, box, tail and timeline."""

from dataclasses import replace

import numpy as np
import pytest

import rrbstats as rrb
from rrbstats import charts
from rrbstats.charts.figure import to_bytes
from tests.charts.drawn import printed, runs_of, sampled, tagged, words

SAMPLES = 2 + np.random.default_rng(2).exponential(size=(4, 500))
RUNS = sampled(*SAMPLES, build="a") + sampled(*SAMPLES * 1.015, build="b")
POINTS = printed("latency", {"p0": 1, "p50": 2, "p90": 4, "p100": 8}, build="a") + printed(
    "latency", {"p50": 3, "p75": 3.5, "p90": 5}, build="b"
)


def test_cdf_draws_the_pooled_percentiles_inside_a_band_of_runs():
    chart = charts.cdf(RUNS)
    values, ranks = tagged(chart, "curve")[0].get_data()
    assert (ranks[0], ranks[-1]) == (0, 100)
    assert values == pytest.approx(np.percentile(SAMPLES, ranks))
    edge = tagged(chart, "band")[0].get_paths()[0].vertices
    expected = np.percentile(np.median(SAMPLES, axis=1), [10, 90])
    assert sorted(edge[edge[:, 1] == 50, 0]) == pytest.approx(expected)


def test_the_ratio_panel_shows_a_small_gap():
    chart = charts.cdf(RUNS, ratio=True)
    assert tagged(chart, "ratio")[0].get_xdata() == pytest.approx(1.5)
    assert chart.axes[1].get_xlim()[1] < 3
    (reverse,) = tagged(charts.cdf(RUNS, baseline="b", turn=True), "ratio")
    assert reverse.get_ydata() == pytest.approx(100 / 1.015 - 100)


def test_a_trimmed_cdf_says_so():
    chart = charts.cdf(RUNS, turn=True, trim=90)
    assert tagged(chart, "curve")[0].get_xydata()[-1] == pytest.approx(
        [90, np.percentile(SAMPLES, 90)]
    )
    assert "Trimmed at p90" in words(chart)


def test_printed_percentiles_stay_points_and_are_not_interpolated():
    chart = charts.cdf(POINTS, "latency", ratio=True)
    points = tagged(chart, "curve")[1]
    assert points.get_xydata().tolist() == [[3, 50], [3.5, 75], [5, 90]]
    assert points.get_linestyle() == "None"
    assert tagged(chart, "ratio")[0].get_xydata().tolist() == [[50, 50], [25, 90]]
    assert not tagged(chart, "band")


def test_cdf_of_one_value_per_run():
    (curve,) = tagged(charts.cdf(runs_of([30, 10, 20])), "curve")
    assert curve.get_xydata().tolist() == [[10, 0], [20, 50], [30, 100]]


@pytest.mark.parametrize("kind", [charts.cdf, charts.tail])
def test_sixty_million_requests_are_thinned_without_losing_the_tail(kind):
    rng = np.random.default_rng(3)

    def run(build):
        values = np.append(rng.lognormal(0.5, 0.5, 10_000), 900)
        counts = np.append(np.full(10_000, 500), 1)
        latency = rrb.Distribution.from_counts(values, counts, unit="s")
        return rrb.Run({"latency": latency}, {"build": build})

    chart = kind(rrb.Results(tuple(map(run, "abc" * 4))))
    assert len(to_bytes(chart, "svg")) < 300_000
    assert tagged(chart, "curve")[0].get_xydata().max() == 900


def test_boxes_span_the_percentiles():
    chart = charts.box(RUNS)
    box = chart.axes[0].patches[0]
    drawn = [box.get_y(), tagged(chart, "middle")[0].get_ydata()[0], box.get_bbox().y1]
    assert drawn == pytest.approx(np.percentile(SAMPLES, [10, 50, 90]))


def test_a_box_needs_its_percentiles_printed():
    with pytest.raises(rrb.UsageError, match="from 0, 50, 90, 100"):
        charts.box(POINTS)
    chart = charts.box(POINTS, percentiles=(0, 50, 90))
    assert [patch.get_height() for patch in chart.axes[0].patches] == [3]
    assert "no data" in words(chart)


def test_tail_counts_nines_and_stops_where_the_samples_do():
    chart = charts.tail(RUNS)
    nines, values = tagged(chart, "curve")[0].get_data()
    assert values == pytest.approx(np.percentile(SAMPLES, 100 - 100 * 10**-nines))
    assert nines[-1] == pytest.approx(np.log10(SAMPLES.size))
    assert tagged(chart, "max")[0].get_ydata() == [SAMPLES.max()]
    ticks = [tick.get_text() for tick in chart.axes[0].get_xticklabels()]
    assert ticks == ["p50", "p90", "p99", "p99.9", "max"]
    assert chart.axes[0].get_yscale() == "log"


def test_tail_of_printed_points():
    chart = charts.tail(POINTS)
    assert tagged(chart, "curve")[0].get_xydata() == pytest.approx(
        np.array([[np.log10(2), 2], [1, 4]])
    )
    assert len(tagged(chart, "max")) == 1


def test_timeline_draws_a_series_and_marks_its_warm_up():
    values = np.repeat([9.0, 2.0], [20, 80]) + SAMPLES[0, :100] / 100
    chart = charts.timeline(sampled(values))
    assert tagged(chart, "trace")[0].get_ydata() == pytest.approx(values)
    assert tagged(chart, "steady")[0].get_xdata() == [21]


def test_a_long_series_is_thinned_but_keeps_its_spike():
    values = np.full(20_000, 2.0)
    values[12_345] = 50
    chart = charts.timeline(sampled(values))
    assert len(tagged(chart, "trace")[0].get_xdata()) <= 300
    assert tagged(chart, "range")[0].get_paths()[0].vertices[:, 1].max() == 50


def test_runs_are_drawn_in_time_order_only_if_it_is_known():
    runs = runs_of([5, 6, 7])
    with pytest.raises(rrb.UsageError, match="order"):
        charts.timeline(runs)
    timed = runs.having(replace(r, timestamp=t) for r, t in zip(runs, (130, 100, 110), strict=True))
    (trace,) = tagged(charts.timeline(timed), "trace")
    assert trace.get_xydata().tolist() == [[0, 6], [10, 7], [30, 5]]
