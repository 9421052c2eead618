"""The streamed reader agrees with the reader of rows, faults included."""

import pytest

from rrbstats.model import InputError
from rrbstats.readers import Source, source
from rrbstats.readers.tables import chunks
from rrbstats.readers.tables.layout import find_layout

HEADER = "ruby,run,request,latency (ms),note\n"
ROWS = "".join(f'2.{9 + i % 2},{i // 100},{i},{i % 7}.25,"a, b"\n' for i in range(300))


def outcome(read, text):
    try:
        runs = read(text)
    except InputError as error:
        return str(error)
    return [(run.labels, run.place, list(run.measures["latency"].values)) for run in runs]


@pytest.mark.parametrize(
    "last",
    [
        *("", "\n,,,,\n", HEADER, "2.9,2,900,,\n", "2.9,2,900,1 s,\n", "2.9,2,900,-1,\n"),
        *(
            "2.9,2,900,nan,\n",
            "2.9,2,900,inf,\n",
            "2.9,2,900,1",
            "2.9,2,900,1,5,x\n",
            ",Total,,9,\n",
        ),
    ],
)
def test_same_outcome(read, monkeypatch, last):
    text = "A title\n" + HEADER + ROWS + last
    expected = outcome(read, text)
    monkeypatch.setattr(source, "SMALL_BYTES", 2000)
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 2000)
    assert outcome(read, text) == expected


@pytest.mark.parametrize("text", [HEADER + ROWS + "\n", "run;time\n" + "1;2,5\n" * 300])
def test_regular_tables_do_not_fall_back(text):
    table = chunks.read_in_chunks(Source("", text.encode()), find_layout(text))
    assert len(table) == 300
