import bz2
import gzip
import io
import lzma
import math
import tarfile
import zipfile

import pytest

from rrbstats.model import InputError, NotAResultError
from rrbstats.readers import Source, source

TEXT = "variant,time (µs)\ncafé,1.5\n"
WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", *WIDE])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end):
    assert Source("", TEXT.replace("\n", end).encode(encoding)).text == TEXT
    assert Source("", '{"é": 1}'.encode(encoding)).json == {"é": 1}


@pytest.mark.parametrize("codec", [gzip, bz2, lzma])
def test_compression(codec):
    packed = codec.compress(TEXT.encode())
    assert list(Source("", packed).lines()) == TEXT.splitlines()
    with pytest.raises(InputError, match="cut short"):
        Source("", packed[:-5]).head  # noqa: B018


def archives():
    sheet, bundle, tape = io.BytesIO(), io.BytesIO(), io.BytesIO()
    for stream, member in ((sheet, "xl/workbook.xml"), (bundle, "a.csv")):
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(member, TEXT)
    with tarfile.open(fileobj=tape, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    return {"spreadsheet": sheet.getvalue(), "zip": bundle.getvalue(), "tar": tape.getvalue()}


@pytest.mark.parametrize("what", ["spreadsheet", "zip", "tar", "binary"])
def test_other_kinds_of_file_are_named(what):
    with pytest.raises(NotAResultError, match=what):
        Source("", archives().get(what, bytes(range(256)))).head  # noqa: B018


def test_json_keeps_big_integers_and_floats_that_are_not_finite():
    assert Source("", b"[%d]" % (2**70 + 1)).json == [2**70 + 1]
    big, nan, low = Source("", b"[%d, NaN, -Infinity]" % (2**70 + 1)).json
    assert (big, math.isnan(nan), low) == (2**70 + 1, True, -math.inf)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b'{"a": 1,\n "b": [1, 2', "line 2, column 12: it is cut short"),
        (b'{"a":\n  oops}', "line 2, column 3: expecting value"),
        (b'{"a": [{"b": 1, "b" : 2}]}', "the key 'b' comes twice, with different values"),
        (b'{"a": 1, "a": 1}', None),
        (b'{"a": 1}\n{"a": 2}\n', None),
    ],
)
def test_json_faults(content, fault):
    assert Source("", content).json_fault == fault


def test_a_large_file_is_streamed(monkeypatch):
    monkeypatch.setattr(source, "SMALL_BYTES", 16)
    monkeypatch.setattr(source, "_BLOCK", 5)
    lines = ["x" * 30, "", "the needle", "end"]
    with Source.from_stream("", io.BytesIO("\n".join(lines).encode())) as log:
        assert (log.mentions("the needle"), log.mentions("thread")) == (True, False)
        assert (list(log.lines()), log.path) == (lines, None)
