import pytest

from rrbstats.model import Metric
from rrbstats.model.labels import in_version_order
from rrbstats.model.metrics import usual_direction
from rrbstats.model.text import percent, significant
from rrbstats.model.units import format_value, parse_unit


def test_version_order():
    ordered = [
        "2.0.0-p0",
        "2.0.0-p648",
        "2.6.0-preview3",
        "2.6.0-rc1",
        "2.6.0",
        "2.9",
        "2.10",
        "head",
    ]
    assert in_version_order(reversed(ordered)) == ordered


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("latency.p99.9", ("latency", "p99.9")),
        ("latency.median", ("latency", "p50")),
        ("memory.max", ("memory", "p100")),
        ("gc.count", ("gc.count", None)),
        ("latency.p101", ("latency.p101", None)),
    ],
)
def test_metric_names(name, parts):
    metric = Metric.parse(name)
    assert (metric.measure, metric.statistic) == parts


@pytest.mark.parametrize(
    ("text", "unit", "factor"),
    [("ns/op", "s", 1e-9), ("MiB", "B", 2**20), ("ops/ms", "ops/s", 1e3), ("points", "points", 1)],
)
def test_units(text, unit, factor):
    assert parse_unit(text) == (unit, pytest.approx(factor))


@pytest.mark.parametrize(
    ("name", "unit", "direction"),
    [
        ("boot", "s", "lower"),
        ("throughput", "", "higher"),
        ("score", "", None),
        ("errors", "req/s", None),
        ("time_saved", "s", None),
    ],
)
def test_a_direction_is_known_only_where_name_and_unit_agree(name, unit, direction):
    assert usual_direction(name, unit) == direction


def test_figures_for_people():
    assert [percent(x) for x in (0.03091, -0.2726, 1.04)] == ["+3.09%", "-27.3%", "+104%"]
    assert percent(-0.9997) == "-99.97%"
    assert [significant(x) for x in (9.996, 12345.6, 0.012345)] == ["10.0", "12,346", "0.0123"]
    assert format_value(0.0009999, "s") == "1.00 ms"
