import numpy as np
import pytest

import rrbstats as rrb
from rrbstats import charts
from rrbstats.charts.lettering import width_of, wrapped
from tests.charts.drawn import drawn_texts, joined, layout_faults, runs_of, words

LONG = "ruby 3.4.1 +YJIT with jemalloc and MALLOC_ARENA_MAX=2 on c5 "[:57]
KINDS = ("bar", "strip", "box", "bubble", "cdf", "tail", "line", "timeline", "forest")


def synthetic(count, stem):
    rng = np.random.default_rng(1)
    return rrb.Results(
        tuple(
            rrb.Run(
                {"latency": rrb.Series(rng.lognormal(-6 + group / 9, 0.3, 40), unit="s")},
                {"build": f"{stem} {group + 1}", "clients": clients},
                default_metrics=("latency.p50",),
            )
            for group in range(count)
            for clients in ("10", "20") * 2
        )
    )


def draw(kind, runs, **look):
    if kind == "forest":
        more = synthetic(1, "base")
        return charts.forest(rrb.compare_by(more + runs, "build", within="clients"), **look)
    labels = {"bubble": {"x": "clients", "y": "build"}, "line": {"x": "clients", "by": "build"}}
    if kind not in labels:
        runs = runs.where(clients=10)
    return getattr(charts, kind)(runs, **labels.get(kind, {"by": "build"}), **look)


@pytest.mark.filterwarnings("ignore::rrbstats.RrbstatsWarning")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("count", "stem", "look"),
    [
        (1, "a", {"style": "slides"}),
        (3, LONG, {"style": "dark", "title": LONG * 2}),
        (12, "ruby", {}),
        (12, LONG, {"style": "paper", "width": "3.33in"}),
    ],
    ids=["one", "three long", "twelve", "twelve long in a column"],
)
def test_text_neither_overlaps_nor_leaves_the_figure(kind, count, stem, look):
    assert layout_faults(draw(kind, synthetic(count, stem), **look)) == []


@pytest.mark.parametrize("look", [{}, {"style": "paper", "width": "3.33in"}, {"style": "slides"}])
def test_eight_by_five_bars_all_carry_their_values(look):
    runs = joined(
        *(
            runs_of([value - 1, value + 1], ruby=f"2.{minor}.0-p648", server=f"server {server}")
            for minor in range(8)
            for server in range(5)
            for value in [1001 + 10 * minor + server]
        )
    )
    chart = charts.bar(runs, x="ruby", hue="server", **look)
    assert layout_faults(chart) == []
    assert len(chart.axes[0].texts) == 40


def test_two_names_keep_apart_beside_the_empty_slots():
    runs = joined(*(runs_of([1, 2], name=f"test_tuples.py::test_sort{n}") for n in "12"))
    assert layout_faults(charts.strip(runs, style="paper", width=3.33)) == []


def test_the_layout_check_sees_faults():
    chart = charts.bar(runs_of([1, 2]))
    for x, text in ((0.5, "over"), (0.5, "under"), (0.99, "outside")):
        chart.text(x, 0.5, text)
    assert layout_faults(chart) == ["outside", ("over", "under")]


@pytest.mark.filterwarnings("ignore::rrbstats.RrbstatsWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_labels_are_drawn_as_typed(kind):
    stem = r"_$\é$<b"
    chart = draw(kind, synthetic(1, stem), title=r"$\oops$")
    own = [text for text in drawn_texts(chart) if "$" in text.get_text()]
    assert {text.get_text() for text in own} >= {f"{stem} 1", r"$\oops$"}
    assert not any(text.get_parse_math() for text in own)


def test_control_characters_are_spelt_out():
    assert r"a\x1b[0m" in words(charts.bar(runs_of([1, 2], build="a\x1b[0m"), x="build"))


@pytest.mark.parametrize("text", [LONG, "x" * 60, "a/b_c-d,e" * 7])
def test_wrapping_loses_nothing(text):
    lines = wrapped(text, 70, 10)
    assert width_of(lines, 10) <= 70
    assert "".join(lines.split()) == "".join(text.split())


def test_a_size_that_cannot_hold_the_chart_is_an_error():
    with pytest.raises(rrb.UsageError, match="--height"):
        draw("bar", synthetic(12, LONG), width=3, height=1.5)
