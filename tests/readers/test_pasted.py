import pytest

from rrbstats.readers.pasted import clean_line, clean_lines
from rrbstats.readers.source import Source

LINE = "   50%    3.00ms"


@pytest.mark.parametrize(
    "saved",
    [
        f"\x1b[1;32m{LINE}\x1b[0m\x1b[K",
        f"^[[32m{LINE}^[[0m",
        f"[32m{LINE}[0m",
        f"\x1b]0;a title\x07{LINE}",
        f"2024-03-01T10:00:00.2000137Z {LINE}",
        f"bench\tRun wrk\t2024-03-01T10:00:00.2000137Z {LINE}",
        f"2024-03-01T10:00:00.200013Z 01O {LINE}",
        f"2024-03-01T10:00:00.2+01:00 stdout F {LINE}",
        f"[2024-03-01T10:00:00.200Z] {LINE}",
        f"[10:00:00] [INFO] {LINE}",
        f"Mar  1 10:00:00 box bench[12]: {LINE}",
        f"\x1b[36mload-test_1  |\x1b[0m {LINE}",
        f"10:00:00 web.1  | {LINE}",
        f"#12 3.456 {LINE}",
        f"[pod/wrk-1/wrk] {LINE}",
        f"> > {LINE}  ",
        "\u200b" + LINE.replace(" ", "\xa0"),
    ],
)
def test_what_surrounds_a_line_is_removed(saved):
    assert clean_line(saved) == LINE


@pytest.mark.parametrize(
    "line",
    [
        "#[Mean    =  5.465, StdDeviation = 1.871]",
        "# Elapsed time   CPU (%)",
        "  0.001 [12]\t|■■■",
        "Time per request:  0.618 [ms] (mean)",
        "BenchmarkSort/n=[5ms]-2\t100\t12 ns/op",
        "Fri Mar 01 10:00:00 2024\t1709287200\t0\t3\t3\t2",
        "waited [10m] and [5min]",
    ],
)
def test_a_tools_own_line_is_kept(line):
    assert clean_line(line) == line


def test_lines_keep_their_numbers():
    source = Source("note", b"> a\r\n>\r\nb")
    assert list(clean_lines(source)) == [(1, "a"), (2, ""), (3, "b")]
