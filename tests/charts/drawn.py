"""Synthetic runs, and ways to read back what a chart drew."""

from itertools import combinations

import numpy as np
from matplotlib.text import Text

import rrbstats as rrb


def runs_of(values, **labels):
    return rrb.from_values(values, metric="throughput", unit="req/s", labels=labels)


def joined(*sets):
    return sum(sets, rrb.Results(()))


def printed(measure, figures, unit="s", **labels):
    run = rrb.Run({measure: rrb.Printed(figures, unit=unit)}, labels, aggregate=True)
    return rrb.Results((run,))


def sampled(*runs, **labels):
    """Give runs whose latency is these samples, in seconds."""
    measures = ({"latency": rrb.Series(np.asarray(each, float), unit="s")} for each in runs)
    return rrb.Results(tuple(rrb.Run(each, labels) for each in measures))


def failing(value, **labels):
    """Give a run in which half the requests failed."""
    measures = {"throughput": rrb.Scalar(value, unit="req/s")}
    return rrb.Results((rrb.Run(measures, labels, errors={"status": 50}, attempts=100),))


def tagged(chart, gid):
    return chart.findobj(lambda artist: artist.get_gid() == gid)


def drawn_texts(figure):
    """Give the texts that a draw really puts on the page, with their boxes."""
    seen = {}
    original = Text.draw

    def record(text, renderer):
        original(text, renderer)
        if text.get_visible() and text.get_text().strip():
            seen[text] = Text.get_window_extent(text, renderer)

    Text.draw = record
    try:
        with figure.style.applied():
            figure.draw_without_rendering()
    finally:
        Text.draw = original
    return seen


def words(figure):
    return " ".join(text.get_text().replace("\n", " ") for text in drawn_texts(figure))


def layout_faults(figure):
    """List the texts that leave the figure or cover one another."""
    # A box is a little taller than its letters.
    boxes = [(text.get_text(), box.padded(-0.75)) for text, box in drawn_texts(figure).items()]
    inside = figure.bbox.contains
    faults = [text for text, box in boxes if not (inside(*box.min) and inside(*box.max))]
    return faults + [
        (a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)
    ]
