import pytest

import rrbstats as rrb
from rrbstats import charts
from tests.charts.drawn import runs_of, tagged, words

SIDES = {
    "base": runs_of([100, 101, 99, 100.5, 99.5]),
    "fast": runs_of([110, 111, 109, 112, 110.5]),
    "noisy": runs_of([90, 110, 100, 95, 105]),
}


def test_forest_agrees_with_the_table():
    comparison = rrb.compare(SIDES, threshold=0.02)
    chart = charts.forest(comparison)
    marks = zip(tagged(chart, "change"), tagged(chart, "interval"), strict=True)
    for row, (point, line) in zip(comparison.rows, marks, strict=True):
        assert point.get_xdata() == pytest.approx([100 * row.change])
        assert line.get_xdata() == pytest.approx([100 * end for end in row.interval])
    band = tagged(chart, "threshold")[0].get_paths()[0].vertices[:, 0]
    assert (band.min(), band.max()) == (-2, 2)
    for _, _, change, interval, *_, verdict in comparison.to_document().tables[0].rows[1:]:
        assert f"{change} ({interval})  {verdict}" in words(chart)


def test_one_run_a_side_has_no_interval_and_passes_the_warning_on():
    with pytest.warns(rrb.RrbstatsWarning, match="few-runs"):
        chart = charts.forest(rrb.compare(runs_of([100]), runs_of([150])))
    assert not tagged(chart, "interval")
    assert "+50.0%  inconclusive" in words(chart)
    assert "few-runs" in words(chart)
