import sys

import pytest

from rrbstats.model import InputError, UsageError
from rrbstats.readers import Source, format_names, load, registry, source

PLUG_IN = """
from rrbstats.model import Run, Scalar

def recognises(source):
    return source.mentions("laps:")

def read(source):
    yield Run({"time": Scalar(float(source.text.split()[-1]))}, default_metrics=("time",))

def companions(source):
    return [source.path.with_suffix(".csv")]
"""


@pytest.fixture
def plug_in(tmp_path_factory, monkeypatch):
    site = tmp_path_factory.mktemp("site")
    (site / "lap_reader.py").write_text(PLUG_IN)
    (info := site / "laps-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: laps\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[rrbstats.readers]\nlaps = lap_reader\n")
    monkeypatch.syspath_prepend(site)
    registry._plug_ins.cache_clear()
    yield
    registry._plug_ins.cache_clear()
    sys.modules.pop("lap_reader", None)


def test_another_package_adds_a_format_whose_companions_are_passed_over(plug_in, tmp_path):
    (tmp_path / "a.csv").write_text("time\n2.5\n")
    (tmp_path / "a.laps").write_text("laps: 2.5")
    (run,) = load(tmp_path)
    assert (run.format, run.value("time")) == ("laps", 2.5)
    assert "laps" in format_names()


def test_a_long_log_is_searched_once_and_a_long_table_never(plug_in, monkeypatch):
    monkeypatch.setattr(source, "SMALL_BYTES", 100)
    searches, search = [], Source.search
    monkeypatch.setattr(Source, "search", lambda *given: searches.append(search(*given)))
    assert registry.choose_reader(Source("", b"run,time\n" + b"1,2\n" * 100))[0] == "table"
    assert not searches
    assert registry.choose_reader(Source("", b"compiling\n" * 100 + b"laps: 1"))[0] == "laps"
    assert len(searches) == 1


def test_an_unknown_format_lists_the_known():
    with pytest.raises(UsageError, match="did you mean 'table'"):
        registry.choose_reader(Source("", b"1"), "tabel")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b'{"version": 3, "sett', "InputError"),
        (b'{"a": 1}', "NotAResultError"),
        (b'{"a": 1}\n{"a": 2}\n', "NotAResultError"),
        (b"[info] started\n", "NotAResultError"),
    ],
)
def test_only_broken_json_is_damage(content, kind):
    with pytest.raises(InputError) as caught:
        registry.choose_reader(Source("", content))
    assert caught.typename == kind
