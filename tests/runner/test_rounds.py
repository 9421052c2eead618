from collections import Counter
from itertools import pairwise

import pytest

import rrbstats as rrb
from rrbstats.runner import run
from rrbstats.runner.rounds import order_of
from tests.places import FIXTURES
from tests.runner.fakes import fps, in_round, manifest_of

SIDES = {"old": fps(50), "new": fps(60, 7)}


def test_it_stops_at_the_first_round_that_decides_and_compare_agrees_later(tmp_path):
    events = []
    result = run(SIDES, tmp_path, progress=events.append, threshold=0.05)
    row = result.row()
    assert (row.baseline, row.verdict, row.test) == ("old", "better", "sequential-t")
    verdicts = [e.comparison.row().verdict for e in events if not e.side and not e.ended]
    assert verdicts == ["inconclusive"] * (row.baseline_runs - 1) + ["better"]
    assert manifest_of(tmp_path)["ended"] == events[-1].ended == "decided"
    later = rrb.compare(rrb.load(tmp_path))
    assert later.to_dict() == result.to_dict()
    assert later.row().threshold == 0.05


def test_a_fixed_design_runs_every_round_in_the_order_that_it_records(tmp_path):
    log, folder = tmp_path / "log", tmp_path / "results"
    sides = {name: f"echo {name} >> {log}; {command}" for name, command in SIDES.items()}
    row = run(sides, folder, rounds=7, seed=1, baseline="new").row()
    assert (row.test, row.paired, row.baseline_runs, row.verdict) == ("t", True, 7, "worse")
    ran = log.read_text().split()
    assert ran == [entry["side"] for entry in manifest_of(folder)["runs"]]
    assert ran == [side for round in range(1, 8) for side in order_of(sides, 1, round)]
    assert set(ran[::2]) == {"old", "new"}


def test_every_order_is_equally_likely_whatever_came_before():
    orders = ["".join(order_of("abc", 5, round)) for round in range(7201)]
    counts = Counter(pairwise(orders))
    # R: qchisq(0.999, 35) is 66.6.
    assert len(counts) == 36
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 66.6


def test_a_limit_ends_an_undecided_run_and_resuming_adds_rounds(tmp_path):
    assert run(SIDES, tmp_path, budget=1e-9).row().baseline_runs == 1
    assert manifest_of(tmp_path)["ended"] == "budget"
    row = run(SIDES, tmp_path, max_rounds=3, resume=True).row()
    assert (row.baseline_runs, row.verdict) == (3, "inconclusive")
    assert manifest_of(tmp_path)["ended"] == "max-rounds"


def test_a_clearly_worse_gate_keeps_a_worse_row_open_until_it_is_clear(tmp_path):
    options = {"baseline": "new", "threshold": 0.155}
    early = run(SIDES, tmp_path, **options).row()
    assert early.verdict == "worse"
    assert early.regression_range[0] < 0.155
    result = run(SIDES, tmp_path, resume=True, fail_on="clearly-worse", **options)
    assert result.gate.failed_on == ("clearly-worse",)


def test_a_row_that_cannot_be_decided_does_not_run_to_the_limit(tmp_path):
    row = run({"a": "echo 5", "b": "echo 6"}, tmp_path).row()
    assert (row.reason, row.baseline_runs) == ("no-spread", 10)
    assert manifest_of(tmp_path)["ended"] == "undecidable"


def test_a_candidate_that_crashed_once_is_never_better_and_fails_the_gate(tmp_path):
    events = []
    sides = SIDES | {"new": in_round(2, "echo fps: 900.0; echo oops >&2; exit 3", SIDES["new"])}
    result = run(sides, tmp_path, fail_on="worse", progress=events.append)
    row = result.row()
    assert (row.verdict, row.reason, row.candidate_excluded) == ("inconclusive", "errors", 1)
    assert 60 < row.candidate_value < 61
    assert result.gate.failed_on == ("errors",)
    assert manifest_of(tmp_path)["ended"] == "undecidable"
    (report,) = (event.failure for event in events if event.failure)
    assert report[0] == "new failed in round 2: the command exited with status 3."
    assert report[-1] == "  | oops"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("kill -9 $$", "was killed by SIGKILL"),
        ("true", "printed no result"),
        ("echo 12", "printed a numbers result"),
        ("echo fps: 99.0; echo checksum: 1", "printed checksum 1"),
        ("echo fps: 99.0", "printed checksum none"),
        ("echo fps: 0.0", "reports a failure"),
        ("echo frame,fps-history", "cannot be read"),
    ],
)
def test_a_run_without_a_like_result_is_a_failure(tmp_path, fault, reason):
    run(SIDES | {"new": in_round(2, fault, SIDES["new"])}, tmp_path, rounds=2)
    (failed,) = (entry for entry in manifest_of(tmp_path)["runs"] if "failure" in entry)
    assert reason in failed["failure"]
    (lost,) = rrb.load(tmp_path).where(side="new", round=2)
    assert (lost.measures, lost.errors) == ({}, {"failed": 1})


def test_a_side_that_never_worked_or_keeps_failing_ends_the_run(tmp_path):
    with pytest.raises(rrb.UsageError, match="new failed before it had ever succeeded"):
        run(SIDES | {"new": "false"}, tmp_path / "never")
    with pytest.raises(rrb.UsageError, match="new failed 3 times in a row"):
        run(SIDES | {"new": in_round(1, SIDES["new"], "false")}, tmp_path / "later")
    assert manifest_of(tmp_path / "later")["runs"][-1]["round"] == 4


def test_two_tools_can_be_sides_under_a_warning(tmp_path):
    reports = {"ab": "ab/plain.txt", "wrk": "wrk/stalls_c10_t4_1s.txt"}
    sides = {name: f"cat '{FIXTURES / file}'" for name, file in reports.items()}
    result = run(sides, tmp_path, rounds=2, metric="throughput")
    assert result.row().candidate_runs == 2
    assert "different tools" in str(result)


def go(name, *times):
    return "; ".join(f"echo Benchmark{name} 100 {time} ns/op" for time in times)


def test_several_runs_of_one_process_count_as_one_round(tmp_path):
    old, new = go("A", 100, 400), go("A", "1${RRBSTATS_ROUND}0", 1000)
    row = run({"old": old, "new": new}, tmp_path, rounds=3).row()
    # R: exp(t.test(log(sqrt(c(110, 120, 130) * 1000) / 200))$conf.int) - 1
    assert row.interval == pytest.approx((0.5594, 0.9192), abs=2e-3)


def test_a_benchmark_that_goes_missing_is_a_failure(tmp_path):
    both = f"{go('A', 5)}; {go('B', 7)}"
    run({"old": both, "new": in_round(2, go("A", 5), both)}, tmp_path, rounds=2)
    (failure,) = (e["failure"] for e in manifest_of(tmp_path)["runs"] if "failure" in e)
    assert "no longer printed" in failure


def test_the_commands_in_a_hyperfine_export_get_their_own_rows(tmp_path):
    command = f"cat {FIXTURES / 'hyperfine' / 'two-commands.json'}"
    rows = run({"a": command, "b": command}, tmp_path, rounds=1).rows
    assert len({row.labels["benchmark"] for row in rows if not row.geomean}) == 2


@pytest.mark.parametrize(
    ("command", "options"),
    [("echo done", {}), ("echo 42", {"input_format": "none"}), ("echo 42", {"metric": "time"})],
)
def test_other_commands_are_timed(tmp_path, command, options):
    result = run({"a": command, "b": command}, tmp_path, rounds=1, **options)
    assert result.row().metric == "time"
    assert rrb.load(tmp_path).measures() == ["time", "cpu", "memory"]


def test_a_flood_of_numbers_is_not_taken_for_measurements(tmp_path):
    with pytest.raises(rrb.UsageError, match="printed 2,000 figures"):
        run({"a": "seq 2000", "b": "seq 2000"}, tmp_path)


@pytest.mark.parametrize(
    ("sides", "options", "message"),
    [
        ({"a": "true"}, {}, "two or more sides"),
        ({"a": "true", "A": "true"}, {}, "name of its own"),
        ({"a": "true", "../b": "true"}, {}, "cannot name a side"),
        ({"a": "true", "b": ""}, {}, "b has no command"),
        (SIDES, {"measure": "true"}, "no hook has {}"),
        (SIDES, {"start": "true"}, "go together"),
        (SIDES, {"start": "true", "ready": "localhost"}, "is no address"),
        (SIDES, {"rounds": 0}, "above 0"),
        (SIDES, {"timeout": float("nan")}, "above 0"),
        (SIDES, {"rounds": 5, "budget": 60}, "fixes the number"),
        (SIDES, {"test": "mann-whitney"}, "give --rounds"),
        (SIDES, {"pair_by": "timestamp"}, "by round"),
        (SIDES, {"baseline": "odl"}, "unknown baseline"),
        (SIDES, {"fail_on": "wrose"}, "did you mean 'worse'"),
        (SIDES, {"input_format": "x"}, "unknown input format"),
        (SIDES, {"pattern": "{a}x{b}"}, "does not match"),
    ],
)
def test_a_bad_call_is_refused_before_anything_runs(tmp_path, sides, options, message):
    with pytest.raises(rrb.UsageError, match=message):
        run(sides, tmp_path, **options)
    assert not list(tmp_path.iterdir())
