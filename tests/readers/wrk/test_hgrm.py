import pytest

import rrbstats
from rrbstats.model import InputError
from rrbstats.readers.source import Source
from rrbstats.readers.wrk import hgrm
from tests.places import FIXTURES

PLAIN = (FIXTURES / "hgrm" / "plain.hgrm").read_text()
CSV = (FIXTURES / "hgrm" / "comma-separated.csv").read_text()


def read(text):
    source = Source("table", text.encode())
    assert hgrm.recognises(source)
    return list(hgrm.read(source))


@pytest.mark.parametrize(
    "text",
    [PLAIN, CSV, PLAIN.replace(".", ","), CSV.replace(",", ";").replace(".", ",")],
    ids=["plain", "csv", "decimal commas", "semicolons"],
)
def test_only_printed_percentiles_are_offered(text):
    (run,) = read(text)
    assert [run.value(metric) for metric in run.default_metrics] == [2.0, 8.9]
    assert (run.value("latency.p99"), run.attempts) == (None, 1000)


def test_the_footer_gives_the_mean_and_the_maximum():
    (run,), (bare,) = read(PLAIN), read(CSV)
    assert (run.value("latency.mean"), run.value("latency.max")) == (2.4, 20.0)
    assert bare.value("latency.mean") is None


def test_the_unit_comes_from_the_file_or_the_user():
    assert read(PLAIN)[0].measures["latency"].unit == ""
    (given,) = rrbstats.load(FIXTURES / "hgrm" / "plain.hgrm", unit="ms")
    (stated,) = read(PLAIN.replace("Value", "Value(ms)"))
    assert given.value("latency.p50") == stated.value("latency.p50") == 0.002


def test_each_table_is_a_run():
    assert [run.place for run in read(PLAIN + PLAIN)] == ["line 1", "line 12"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.partition("      20.015")[0], "line 1: the table is cut short"),
        (PLAIN.partition("0\n#[Mean")[0], "line 8: the rows must rise"),
        (PLAIN.partition("400, Std")[0], "line 9: .* cut short"),
        (PLAIN.replace("3.500", "n/a"), "line 5: .* garbled"),
        (PLAIN.replace("1000]", "2000]"), "line 10: the total count"),
    ],
    ids=range(5),
)
def test_damage_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
