"""Runs with errors, and the gate."""

import pytest

import rrbstats as rrb
from tests.build import codes, noise, runs, warning

A = runs(noise(1))
HALF_FAILED = {"status": 500}


def failing(values, count, **more):
    errors = [HALF_FAILED] * count + [{}] * (len(values) - count)
    return runs(values, errors=errors, attempts=1000, **more)


def crashed(count, **labels):
    dead = (rrb.Run({}, labels, errors={"failed": 1}, attempts=1) for _ in range(count))
    return rrb.Results(tuple(dead))


@pytest.mark.parametrize("count", [1, 5, 10])
@pytest.mark.parametrize("level", [100, 200])
def test_a_candidate_that_fails_more_is_never_better_or_the_same(count, level):
    result = rrb.compare(A, failing(noise(2, level), count), threshold=0.1, fail_on="worse")
    assert (result.row().verdict, result.row().reason) == ("inconclusive", "errors")
    assert result.row().change == pytest.approx(level / 100 - 1, abs=0.03)
    assert f"{count} of 10 runs" in warning(result, "errors").message
    assert result.gate.failed_on == ("errors",)


@pytest.mark.parametrize(
    ("columns", "sound", "failed"),
    [
        ("requests,errors", "1000000,1", "1000,500"),
        ("error_rate", "0", "0.5"),
        ("error rate (%)", "0.005", "50"),
    ],
)
def test_a_tables_own_error_columns_count(tmp_path, columns, sound, failed):
    rows = [f"a,{x},{sound}" for x in noise(1)] + [f"b,{x},{failed}" for x in noise(2, 200)]
    (tmp_path / "t.csv").write_text("\n".join([f"v,throughput,{columns}", *rows]))
    result = rrb.compare_by(rrb.load(tmp_path / "t.csv"), "v", metric="throughput")
    assert (result.row().reason, len(warning(result, "errors").runs)) == ("errors", 10)


def test_it_can_still_be_worse():
    assert rrb.compare(A, failing(noise(2, 50), 1)).row().verdict == "worse"


def test_the_baselines_failures_are_set_aside_with_their_partners():
    baseline = failing([900, *noise(1, count=9)], 1, round=range(10))
    row = rrb.compare(baseline, runs(noise(2, 120), round=range(10))).row()
    assert (row.verdict, row.candidate_runs, row.candidate_excluded) == ("better", 9, 1)


def test_the_tolerance_can_admit_errors():
    assert rrb.compare(A, failing(noise(2, 200), 10), error_tolerance=0.6).row().verdict == "better"


def test_a_candidate_that_never_ran_has_a_row():
    result = rrb.compare(A, crashed(3), metric="throughput", fail_on="worse")
    assert (result.row().reason, result.row().candidate_value) == ("errors", None)
    assert not result.gate.passed


def benchmarks(seed, names="xy"):
    return sum(
        (runs(noise(seed + ord(n)), labels={"benchmark": n}) for n in names), rrb.Results(())
    )


def test_a_crash_that_names_no_benchmark_counts_against_all():
    result = rrb.compare(benchmarks(1), benchmarks(9) + crashed(1))
    assert [row.reason for row in result.rows] == ["errors"] * 3


def test_a_failure_that_matches_no_benchmark_fails_the_gate():
    result = rrb.compare(benchmarks(1), benchmarks(9) + crashed(1, benchmark="z"), fail_on="worse")
    assert result.gate.failed_on == ("errors",)


def test_a_gate_says_that_a_benchmark_is_missing():
    result = rrb.compare(benchmarks(1), benchmarks(9, "x"), fail_on="worse", threshold=0.05)
    assert "Not everything was compared" in result.gate.message
    assert "candidate: no y" in warning(result, "unmatched").message


@pytest.mark.parametrize(
    ("level", "threshold", "fail_on", "passed"),
    [
        (90, 0.01, "worse", False),
        (90, 0.01, "clearly-worse", False),
        (90, 0.095, "worse", False),
        (90, 0.095, "clearly-worse", True),
        (110, 0.01, "worse,inconclusive", True),
        (100, 0.001, "inconclusive", False),
    ],
)
def test_gate_conditions(level, threshold, fail_on, passed):
    result = rrb.compare(A, runs(noise(2, level)), threshold=threshold, fail_on=fail_on)
    assert result.gate.passed is passed


def test_a_gate_can_fail_on_a_warning():
    assert rrb.compare(runs([1]), runs([2]), fail_on="few-runs").gate.failed_on == ("few-runs",)


def test_a_gate_that_passes_gives_the_largest_regression_not_ruled_out():
    result = rrb.compare(runs(noise(1, spread=0.1)), runs(noise(2, spread=0.1)), fail_on="worse")
    assert result.gate.largest_regression == -result.row().interval[0] > 0.01
    assert f"{100 * result.row().interval[0]:.1f}%" in result.gate.message


def test_a_summary_keeps_every_run():
    summary = rrb.summarize(failing(noise(1), 4))
    assert (summary["all"].measures["throughput"].count, codes(summary)) == (10, {"errors"})
