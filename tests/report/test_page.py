import re
from base64 import b64decode
from html.parser import HTMLParser

import numpy as np
import pytest

import rrbstats as rrb
from rrbstats.report import html, pictures
from tests.charts.drawn import joined, printed, runs_of, sampled

NASTY = '<img src=x>&"{{ 7*7 }}'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.text = source, [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def pictures(self):
        images = (attrs for tag, attrs in self.tags if tag == "img")
        return {each["alt"]: b64decode(each["src"].split(",")[1]).decode() for each in images}


@pytest.fixture(scope="module")
def comparison():
    samples = np.random.default_rng(4).uniform(1, 2, (2, 3, 50))
    sides = {"old": sampled(*samples[0], gc="on"), NASTY: sampled(*samples[1] / 2, gc=NASTY)}
    return rrb.compare(sides, metric="latency.p50", fail_on="worse")


@pytest.fixture(scope="module")
def page(comparison):
    return Page(html(comparison, command=f"rrbstats report '{NASTY}'"))


def test_the_page_holds_the_whole_comparison(page, comparison):
    document = comparison.to_document()
    cells = [cell for table in document.tables for row in table.rows for cell in row]
    messages = [warning.message for warning in comparison.warnings]
    for words in (document.headline, document.method, document.closing, *cells, *messages):
        assert words in page.text
    assert f"gcon{NASTY}" in page.text
    assert f"rrbstats report '{NASTY}'" in page.text
    assert len(page.pictures()) == 3


def test_labels_stay_text_and_nothing_is_fetched(page):
    assert NASTY not in page.source
    assert "script" not in {tag for tag, _ in page.tags}
    addresses = [a[key] for _, a in page.tags for key in ("src", "srcset", "href") if key in a]
    assert len(addresses) == 7
    assert all(address.startswith("data:") for address in addresses)
    assert not re.search(r"url\(|@import|https?:", page.source)


def test_a_side_keeps_its_colour_when_another_has_nothing_to_draw():
    dead = rrb.Results((rrb.Run({}, errors={"failed": 1}, attempts=1),))
    sides = {"z": runs_of([1, 2]), "dead": dead, "a": runs_of([3, 4])}
    strip = Page(html(rrb.compare(sides))).pictures()["throughput of every run"]
    colours = dict.fromkeys(re.findall("#0072b2|#e69f00|#009e73", strip))
    assert list(colours) == ["#0072b2", "#009e73"]


def test_a_large_suite_shows_its_regressions_and_says_what_is_left_out(monkeypatch):
    monkeypatch.setattr(pictures, "_MOST_CHARTS", 1)

    def suite(*factors):
        base = np.array([100, 101, 102, 103])
        return joined(*(runs_of(base * x, benchmark=f"b{n}") for n, x in enumerate(factors)))

    page = Page(html(rrb.compare(suite(1, 2, 3), suite(5, 1.5, 3.01))))
    assert list(page.pictures())[1:] == ["throughput of every run benchmark: b1"]
    assert "The 1 most telling of 3" in page.text


def test_printed_figures_are_reported_without_claiming_runs():
    sides = {name: printed("time", {"mean": mean}) for name, mean in (("a", 2.0), ("b", 1.0))}
    page = Page(html(rrb.compare(sides, metric="time")))
    assert "-50.0%" in page.text
    assert "Each run gives" not in page.text
    assert "Every run" not in page.text
