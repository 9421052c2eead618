import matplotlib
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.image import imread

import rrbstats as rrb
from rrbstats import charts
from rrbstats.charts.styles import STYLES
from tests.charts.drawn import runs_of

RUNS = runs_of([1, 2, 3], ruby="a") + runs_of([2, 3, 5], ruby="$b$")
HABITS = {"font.size": 30, "savefig.bbox": "tight", "pdf.fonttype": 3, "text.usetex": True}


@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
def test_the_same_input_gives_the_same_bytes_whatever_the_settings(ending, tmp_path, monkeypatch):
    first, second = tmp_path / f"1.{ending}", tmp_path / f"2.{ending}"
    charts.save(charts.bar(RUNS, style="paper"), first)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    with matplotlib.rc_context(HABITS):
        before = matplotlib.rcParams.copy()
        chart = charts.bar(RUNS, style="paper")
        charts.save(chart, tmp_path / "other.png")
        charts.save(chart, second)
        assert dict.__eq__(matplotlib.rcParams, before)
    assert first.read_bytes() == second.read_bytes()


def test_the_width_is_exact_and_fonts_are_embedded(tmp_path):
    chart = charts.bar(RUNS, width="3.33in")
    for ending in ("png", "svg", "pdf"):
        charts.save(chart, tmp_path / f"a.{ending}")
    assert imread(tmp_path / "a.png").shape[1] == 666
    assert 'width="239.76pt"' in (tmp_path / "a.svg").read_text(encoding="utf-8")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert b"/MediaBox [ 0 0 239.76 " in pdf
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_an_unknown_ending_writes_nothing(tmp_path):
    with pytest.raises(rrb.UsageError, match=r"\.png, \.svg or \.pdf"):
        charts.save(charts.bar(RUNS), tmp_path / "a.jpg")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["bar", "strip", "box", "cdf", "tail", "line"])
def test_given_axes_are_drawn_on_and_returned(kind):
    ax, other = Figure().subplots(2)
    assert getattr(charts, kind)(RUNS, ax=ax) is ax
    assert ax.has_data()
    assert not other.has_data()


def test_given_axes_cannot_hold_several_panels():
    with pytest.raises(rrb.UsageError, match="several panels"):
        charts.bar(RUNS, col="ruby", ax=Figure().subplots())


def test_a_notebook_shows_the_chart_once(monkeypatch):
    formatters = pytest.importorskip("IPython.core.formatters")
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda data, **_: shown.append(data))
    assert formatters.DisplayFormatter().format(charts.bar(RUNS)) == ({}, {})
    assert [data["image/png"][:4] for data in shown] == [b"\x89PNG"]


@pytest.mark.parametrize("count", [2, 5, 12])
def test_paper_tells_groups_apart_without_colour(count):
    inks = STYLES["paper"].inks(count)
    assert len({(ink.marker, ink.dashes) for ink in inks}) == count
    greys = [sum(to_rgb(ink.colour)) / 3 for ink in inks]
    assert (
        len({(ink.hatch, round(grey, 1)) for ink, grey in zip(inks, greys, strict=True)}) == count
    )
