"""Tables as people save them read like the clean file, or are refused with the cause."""

import pytest

from rrbstats.model import InputError, NotAResultError
from rrbstats.readers import load
from tests.places import FIXTURES

CLEAN = "variant,time (ms)\nold,1234.5\nold,1300\nnew,987.25\n"
ROWS = CLEAN.partition("\n")[2]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Variant;TIME [ms]\r\nold;1.234,5\r\nold;1.300\r\nnew;987,25\r\n",
        "variant;time_ms\nold;1\u00a0234,5\nold;1 300\nnew;987,25\n",
        'variant, Time in ms\nold, "1,234.5"\nold, "1,300"\nnew, 987.25',
        "variant,time\nold,1.2345 s\nold,1300ms\nnew,987250 µs\n",
        "variant,time\n,ms\n" + ROWS,
        "Nightly run,\nExported,2024-01-31\n\n" + CLEAN,
        "```csv\n" + CLEAN + "```\n",
        CLEAN + "\n,\nnew,\nnew,n/a\n# the end\n",
        CLEAN + "Total,3521.75\nAverage,1173.92\nMax,1300\n",
        CLEAN + ",3521.75\n",
        CLEAN.replace("new", "variant,time (ms)\nnew"),
        CLEAN.replace("old,1300", "Old,1300"),
        ",variant,time (ms),\n0,old,1234.5,\n1,old,1300,\n2,new,987.25,\n",
        "| variant | time (ms) |\n|---|--:|\n|old|1234.5|\n|old|1300|\n|`new`|**987.25**|\n",
        "METRIC,Unit,Value,variant\nTime,ms,1234.5,old\ntime,s,1.3,old\ntime,ms,987.25,new\n",
    ],
)
def test_reads_like_the_clean_file(read, text):
    runs = read(text)
    assert [run.value("time") for run in runs] == pytest.approx([1.2345, 1.3, 0.98725])
    assert [run.label("variant") for run in runs] == ["old", "old", "new"]
    assert set(runs.labels()) == {"folder", "variant"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('v,time\na,"1,234"\nb,987\n', "line 2.*'1,234' could be 1234 or 1.234; write"),
        ("v;time\na;987\nb;1.012\n", "line 3.*could be 1012 or 1.012"),
        ("v\ttime\na\t987\nb\t1.012\n", "line 3.*could be 1012 or 1.012"),
        ("v;time\na;1,5\nb;2.5\n", "decimal comma, but '2.5' has a point"),
        (CLEAN + "new,-1\n", "line 5.*negative"),
        (CLEAN + "new,NaN\n", "line 5.*not a finite number"),
        (CLEAN + "new,1e999\n", "line 5.*not a finite number"),
        (CLEAN + "new,#DIV/0!\n", "line 5.*not a number"),
        (CLEAN + "new,12 MB\n", "line 5.*ms and MB"),
        (CLEAN + "new,12,5\n", "line 5: has 3"),
        (CLEAN + "ne", "line 5: has 1"),
        ("v,time\na,1 ms\nb,2\n", "line 3.*has no unit"),
        ("metric,unit,value\ntime,ms,1\ntime,,2\n", "line 3.*has no unit"),
        ("v,time\na,1\n,2\nb,3\n,4\n", "line 3.*fill in every row"),
        ("timestamp,time\n01/02/2024,1.5\n", "line 2.*not a clear date"),
        ("time (ms),time (s)\n1,2\n", "same metric"),
        ("request,latency\n1,5\n2,6\n1,7\n", "line 4.*add a run column"),
        ("metric,statistic,value\nt,median,1\nt,p50,2\n", "line 3.*differs"),
        ("metric,statistic,value\nt,mode,1\n", "line 2.*no statistic"),
        ("variant,metric,unit,value\n", "no rows"),
    ],
)
def test_refuses_what_is_unclear(read, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read(text)
    assert not isinstance(caught.value, NotAResultError)


def test_a_benchmark_may_be_called_sum(read):
    runs = read("benchmark,time\nsort,1.5\nmap,2.25\nsum,7\nmax,2.25\n")
    assert runs.label_values("benchmark") == ["map", "max", "sort", "sum"]


def test_labels_that_look_alike_are_alike_but_flags_keep_their_case(read):
    runs = read("v,time\ncafé,1\ncafe\u0301,2\n-O,3\n-o,4\n")
    assert sorted(runs.label_values("v")) == ["-O", "-o", "café"]


def test_a_spreadsheet_with_everything_at_once():
    runs = load(FIXTURES / "table" / "spreadsheet.csv")
    assert [run.value("throughput") for run in runs] == [1234.5, 1240, 2310.75]
    assert runs[0].value("latency.p99") == pytest.approx(0.0125)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("todo.txt", "First, warm up.\nThen, run it 10 times.\nLast, take 5, then compare.\n"),
        ("server.log", "2024-01-31 10:00:00,123 INFO time 5\n2024-01-31 10:00:01,456 INFO up\n"),
        ("plot.py", "import time\n\nsizes = [\n    1,\n    2,\n]\n"),
        ("people.csv", "name,age,height\nx,31,1.82\ny,45,1.7\n"),
        ("README.md", "# Results\n\n| v | time (ms) |\n|--|--|\n| a | 1.5 |\n"),
        ("server.pid", "4242\n"),
    ],
)
def test_other_files_in_a_folder_are_skipped(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (tmp_path / "good.csv").write_text(CLEAN)
    runs = load(tmp_path)
    assert len(runs) == 3
    assert runs.warnings[0].runs == (str(tmp_path / name),)
