import gzip

import pytest

from rrbstats.model import InputError
from rrbstats.readers import Source, limits, load, source
from rrbstats.readers.tables import runs


@pytest.mark.parametrize(
    ("limit", "use", "message"),
    [
        ("MOST_STREAMED_BYTES", lambda it: list(it.lines()), "full size"),
        ("EXPANSION_CHECKED_FROM", lambda it: list(it.lines()), "expands"),
        ("MOST_LINE_CHARACTERS", lambda it: list(it.lines()), "line's length"),
        ("MOST_WHOLE_BYTES", lambda it: it.text, "for this format"),
    ],
)
def test_sizes(monkeypatch, limit, use, message):
    monkeypatch.setattr(source, "SMALL_BYTES", 100)
    packed = gzip.compress(b"x" * 10**6)
    assert use(Source("", packed))
    monkeypatch.setattr(limits, limit, 10**5)
    with pytest.raises(InputError, match=f"{message}.* past the limit"):
        use(Source("", packed))


@pytest.mark.parametrize("depth", [limits.MOST_NESTING + 1, 100_000])
def test_nesting(depth):
    assert "nested past the limit" in Source("", b'{"a":' * depth + b"1" + b"}" * depth).json_fault


def test_runs(monkeypatch, tmp_path):
    monkeypatch.setattr(runs, "MOST_RUNS", 2)
    (tmp_path / "a.csv").write_text("time\n1\n2\n3\n")
    with pytest.raises(InputError, match="add a run column"):
        load(tmp_path)
