"""Figures from R, wrk and the harnesses' own scripts."""

import json

import pytest

import rrbstats as rrb
from tests.places import PUBLISHED, RECORDED

EXPECTED = json.loads((RECORDED / "expected.json").read_text())


@pytest.mark.parametrize("folder", ["wrk", "wrk-dump"])
@pytest.mark.parametrize("candidate", ["jemalloc", "yjit"])
def test_recorded_runs_match_r(folder, candidate):
    sides = [rrb.load(RECORDED / folder / name) for name in ("glibc", candidate)]
    plain = rrb.compare(*sides, metric="throughput").row()
    paired = rrb.compare(*sides, metric="throughput", pair_by="timestamp").row()
    found = {
        "mann_whitney_p": plain.tests["mann-whitney"].p_value,
        "optcarrot_p": plain.tests["optcarrot"].p_value,
        "change": plain.change,
        "interval": plain.interval,
        "p_value": plain.p_value,
        "paired_interval": paired.interval,
        "paired_p_value": paired.p_value,
    }
    assert found == {k: pytest.approx(v, rel=1e-6) for k, v in EXPECTED["R"][candidate].items()}


def test_the_malloc_trim_study():
    runs = rrb.load(PUBLISHED / "malloc-trim" / "runs.csv")
    row = rrb.compare_by(runs, "variant", baseline="baseline").row("trim_full_mark")
    assert [round(100 * each, 2) for each in (row.change, *row.interval)] == [3.09, 2.47, 3.71]
    assert [f"{test.p_value:.2e}" for test in row.tests.values()] == ["5.16e-08", "2.89e-10"]
    assert row.verdict == "better"


def cohorts(runs, by):
    return json.loads(rrb.render(rrb.summarize(runs, by=by), "process"))["processed"]["cohort"]


def assert_matches(found, expected):
    assert found == {
        key: value and pytest.approx(value, rel=1e-9) for key, value in expected.items()
    }


def test_rrb_matches_process_rb():
    found = cohorts(rrb.load(RECORDED / "rrb"), "allocator,jit")
    names = {"glibc": "default,off", "jemalloc": "jemalloc,off", "yjit": "default,yjit"}
    for name, expected in EXPECTED["process.rb"]["rrb"].items():
        assert_matches(found[names[name]], expected)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_older_rrb_layouts_match_process_rb(version):
    found = cohorts(rrb.load(RECORDED / "rrb-older" / f"rails_ruby_bench_{version}.json"), None)
    assert_matches(found["all"], EXPECTED["process.rb"]["rrb-older"]["rails_ruby_bench_v2.json"])


def test_rsb_matches_process_rb():
    found = cohorts(rrb.load(RECORDED / "rsb"), "folder")
    for name, expected in EXPECTED["process.rb"]["rsb"].items():
        assert_matches(found[name], expected)
