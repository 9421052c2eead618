import json

import pytest

import rrbstats
from rrbstats.model import InputError, NotAResultError
from tests.places import FIXTURES, RECORDED

REPORT = """\
Running 10s test @ http://127.0.0.1:8080/items
  2 threads and 10 connections
  Thread Stats   Avg      Stdev     Max   +/- Stdev
    Latency     5.00ms  800.00us   1.50s    90.00%
    Req/Sec     1.00k    50.00     1.20k    70.00%
  Latency Distribution
     50%  900.00us
     75%    4.00ms
     90%    6.00ms
     99%    0.92s
  20000 requests in 10.00s, 1.00MB read
Requests/sec:   1999.60
Transfer/sec:    102.40KB
"""
ERRORS = """\
  Socket errors: connect 1, read 20, write 3, timeout 40
  Non-2xx or 3xx responses: 500
Requests/sec"""
DUMP = (FIXTURES / "wrk" / "stalls_c10_t4_1s.txt").read_text()


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        (tmp_path / "saved.txt").write_text(text, encoding="utf-8")
        return list(rrbstats.load(tmp_path / "saved.txt"))

    return load_text


def figures(run):
    return {metric: run.value(metric) for metric in run.metrics()}


def codes(run):
    return [warning.code for warning in run.warnings]


def test_figures_are_read_in_their_own_units(load):
    (run,) = load(REPORT)
    times = {"mean": 5e-3, "stddev": 8e-4, "max": 1.5, "p50": 9e-4, "p75": 4e-3, "p90": 6e-3}
    expected = {f"latency.{name}": value for name, value in (times | {"p99": 0.92}).items()}
    assert figures(run) == pytest.approx({"throughput": 1999.6, **expected})
    assert (run.format, run.attempts, run.error_rate, run.warnings) == ("wrk", 20000, 0, ())
    labels = {"url": "http://127.0.0.1/items", "port": "8080", "duration": "10s"}
    assert run.labels.items() >= {**labels, "load_threads": "2", "connections": "10"}.items()


def test_m_is_minutes(load):
    (run,) = load(REPORT.replace("1.50s", "1.50m"))
    assert run.value("latency.max") == 90


def test_without_the_latency_flag_there_are_no_percentiles(load):
    lines = REPORT.splitlines(keepends=True)
    (run,) = load("".join(lines[:5] + lines[10:]))
    assert (run.value("latency.mean"), run.value("latency.p50")) == (0.005, None)


@pytest.mark.parametrize("folder", ["wrk", "wrk-dump"])
def test_recorded_runs_give_wrks_own_rate(folder):
    for side, rates in json.loads((RECORDED / "expected.json").read_text())["wrk"].items():
        runs = sorted(rrbstats.load(RECORDED / folder / side), key=lambda run: run.timestamp)
        assert [run.value("throughput") for run in runs] == rates
        assert not any(run.warnings for run in runs)


def test_late_and_bad_responses_are_already_among_the_requests(load):
    (run,) = load(REPORT.replace("Requests/sec", ERRORS))
    assert run.errors == {"connect": 1, "read": 20, "write": 3, "status": 500, "timeout": 40}
    assert (run.attempts, codes(run)) == (20024, ["timeouts"])


def test_a_run_with_no_response_has_no_latency_and_counts_as_failed(load):
    (run,) = load(
        "  Thread Stats   Avg      Stdev     Max   +/- Stdev\n"
        "    Latency     0.00us    0.00us   0.00us    -nan%\n"
        "  0 requests in 10.02s, 0.00B read\nRequests/sec:      0.00\n"
    )
    assert (figures(run), run.error_rate) == ({"throughput": 0}, 1)


def test_a_refused_connection_is_a_failed_run(load):
    refused = "unable to connect to 127.0.0.1:8080 Connection refused\n"
    assert [(run.measures, run.error_rate) for run in load(refused)] == [({}, 1)]
    assert [run.error_rate for run in load(REPORT + refused + REPORT)] == [0, 1, 0]


@pytest.mark.parametrize(
    "saved",
    [
        "".join(f"2024-03-01T10:00:00.2Z \x1b[32m{line}\x1b[0m\r\n" for line in REPORT.split("\n")),
        "".join(f"(an unforeseen prefix) {line}\n" for line in REPORT.split("\n")),
        REPORT.replace(" ", "\xa0"),
        REPORT.replace("Requests/sec:   1999.60", "**Requests/sec: 1999.60** <- good"),
        "$ wrk --latency http://127.0.0.1:8080/items    " + REPORT,
        f"With 2 threads and 10 connections:\n```\n{REPORT}```\n## Latency Distribution\n99% 1ms",
        f"Requests/sec: 1999.60\n{REPORT}Requests/sec: 1999.60\n",
        REPORT.replace("  Thread Stats", "app | Socket errors: none, cpu 50% 3ms\n  Thread Stats"),
        "compiling\n" * 10_000 + REPORT,
    ],
    ids=range(9),
)
def test_a_saved_report_reads_like_a_clean_one(load, saved):
    (run,), (clean,) = load(saved), load(REPORT)
    assert (figures(run), run.labels, run.warnings) == (figures(clean), clean.labels, ())


def test_unlike_runs_in_one_file_have_unlike_labels(load):
    others = [("8080", "8081"), ("items", "users"), ("10 conn", "20 conn"), ("2 thr", "1 thr")]
    commands = [f"$ wrk {flag} http://127.0.0.1\n{REPORT}" for flag in ("-s post.lua", "-R 2k")]
    runs = load("".join([REPORT, REPORT, *(REPORT.replace(*each) for each in others), *commands]))
    assert len({frozenset(run.labels.items()) for run in runs}) == len(runs) - 1 == 7
    assert runs[1].labels["url"] == "http://127.0.0.1:8080/items"
    assert (runs[1].place, runs[1].sequence) == ("line 14", 1)
    assert runs[-1].labels["target_rate"] == "2000"


def test_neither_port_nor_password_is_part_of_a_lone_target(load):
    (run,) = load(REPORT.replace("127.0.0.1:8080", "me:secret@127.0.0.1:9"))
    assert (run.labels["url"], run.labels["port"]) == ("http://127.0.0.1/items", "9")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "10.00s, 1.00MB read\nRequests/sec:   1999.60",
            "1.00ms, 1B read\nRequests/sec: 20000000.00",
            "asked for",
        ),
        ("1999.60", "2999.60", "not the request count"),
        ("0.92s", "0.00us", "pipelined"),
        ("4.00ms", "7.00ms", "contradict"),
        ("1.50s", "1.50h", "whole run"),
    ],
)
def test_figures_that_cannot_be_true_are_flagged(load, old, new, cause):
    (run,) = load(REPORT.replace(old, new))
    assert any(each.code == "implausible" and cause in each.message for each in run.warnings)
    assert 0 not in figures(run).values()


def test_a_length_rounded_to_minutes_is_plausible(load):
    text = REPORT.replace("10s test", "2m test").replace(
        "20000 requests in 10.00s", "179964 requests in 1.50m"
    )
    assert load(text)[0].warnings == ()


@pytest.mark.parametrize(
    "text", [REPORT.replace("Requests/sec", ERRORS), DUMP], ids=["report", "dump"]
)
def test_a_cut_file_is_refused_or_keeps_its_figures(load, text):
    (whole,) = load(text)
    ends = {*range(0, len(text), 53), *range(max(0, len(text) - 170), len(text))}
    for end in ends:
        try:
            (run,) = load(text[:end])
        except InputError as error:
            assert end < 30 or not isinstance(error, NotAResultError)
        else:
            assert (run.value("throughput"), run.errors) == (
                whole.value("throughput"),
                whole.errors,
            )
            assert "Latencies" not in text[:end] or figures(run) == figures(whole)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (REPORT[:200] + "\n" + REPORT, "line 1: this run is cut short"),
        (REPORT + "Requests/sec: 5.00\n", "line 14: this Requests/sec belongs to no report"),
        (REPORT.replace("Requests/sec", ERRORS.replace("500", "x")), "line 13: .* garbled"),
        (REPORT.replace("20000", "20,000"), "no 'N requests in' line"),
        (DUMP.replace("Latencies: [", "Latencies: [7, "), "odd length"),
        (DUMP.replace("Latencies: [", "Latencies: [-7,1, "), "not negative"),
        (DUMP.replace("timeout:0", "timeout:9"), "error counts differ"),
    ],
    ids=range(7),
)
def test_damage_is_named(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_a_report_may_start_on_the_last_line_of_a_dump(load):
    first, second = load(DUMP.rstrip() + DUMP)
    assert (second.labels, figures(second)) == (first.labels, figures(first))


def test_a_dump_that_lost_its_middle_is_flagged(load):
    start = DUMP.index("Latencies: [") + len("Latencies: [")
    (run,) = load(DUMP[:start] + DUMP[DUMP.index(" ", start + 2000) :])
    assert codes(run) == ["implausible"]


def test_wrk2_gives_its_corrected_latency_first():
    (run,) = rrbstats.load(FIXTURES / "wrk2" / "latency.txt")
    assert (run.format, run.default_metrics[0], run.warnings) == ("wrk2", "latency.p50", ())
    assert run.value("latency.p99") == 1.01
    assert run.value("latency_uncorrected.p99") == pytest.approx(0.0029)
    assert (run.measures["latency"].count, run.attempts, run.errors["status"]) == (990, 2002, 3)
