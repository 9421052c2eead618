"""Each notebook's headline, computed through the library and found in its prose.

The studies' figures were calculated apart from the library, from their own tables.
"""

import pytest

import rrbstats as rrb
from rrbstats.studies import load, load_recorded, value
from tests.studies.reading import prose, shown

MEDIAN = "run_time.p50"
MEAN_RATE = "throughput.mean"
# study, metric, the labels that the sides share, baseline, candidate, change
PRINTED_CHANGES = [
    ("mjit-preview1", MEDIAN, {}, {"ruby": "2.5.0"}, {"jit": "on"}, "+11.6%"),
    ("mjit-preview1", MEDIAN, {"ruby": "2.6.0-preview1"}, {"jit": "off"}, {"jit": "on"}, "+13.0%"),
    ("mjit-preview1", "throughput.median", {}, {"ruby": "2.5.0"}, {"jit": "on"}, "-10.5%"),
    ("random-seeds", MEAN_RATE, {"seed": 1234}, {"ruby": "2.3.4"}, {"ruby": "2.4.1"}, "+1.6%"),
    ("random-seeds", MEAN_RATE, {"seed": 3333}, {"ruby": "2.3.4"}, {"ruby": "2.4.1"}, "+2.9%"),
    ("random-seeds", MEAN_RATE, {"ruby": "2.3.4"}, {"seed": 3333}, {"seed": 5678}, "+2.0%"),
    ("rtl", MEDIAN, {"jit": "off"}, {"ruby": "2.6.0"}, {"ruby": "rtl"}, "+1.6%"),
    (
        "ruby-2.4-discourse",
        "latency.p5",
        {"warmup": 100},
        {"ruby": "2.3.4"},
        {"ruby": "2.5.0dev"},
        "-17.2%",
    ),
    ("ruby-2.5-preview", MEAN_RATE, {}, {"ruby": "2.4.1"}, {"ruby": "2.5.0-preview1"}, "+1.55%"),
    ("ruby-2.5-preview", "latency.p50", {}, {"ruby": "2.4.1"}, {"ruby": "2.5.0-preview1"}, "-3.5%"),
    ("ruby-2.5", "throughput.median", {}, {"ruby": "2.4.3"}, {"ruby": "2.5.0"}, "+5.0%"),
    ("ruby-2.5", MEDIAN, {}, {"ruby": "2.4.3"}, {"ruby": "2.5.0"}, "-4.7%"),
    ("ruby-2.6-preview3", MEDIAN, {}, {"instance": "both"}, {"ruby": "2.6.0-preview3"}, "+3.9%"),
    (
        "ruby-2.6-preview3",
        MEDIAN,
        {"instance": "second"},
        {"ruby": "2.5.0"},
        {"ruby": "2.6.0-preview3"},
        "-0.45%",
    ),
    (
        "ruby-2.6-preview3",
        MEDIAN,
        {"ruby": "2.5.0"},
        {"instance": "first"},
        {"instance": "second"},
        "+7.0%",
    ),
    (
        "ruby-2.6-rc",
        MEDIAN,
        {"experiment": "rc1", "jit": "off"},
        {"ruby": "2.5.0"},
        {"ruby": "2.6.0-rc1"},
        "+1.6%",
    ),
    (
        "ruby-2.6-rc",
        MEDIAN,
        {"experiment": "rc2", "jit": "off"},
        {"ruby": "2.5.0"},
        {"ruby": "2.6.0-rc2"},
        "-2.7%",
    ),
    (
        "ruby-2.6-rc",
        MEDIAN,
        {"ruby": "2.5.0"},
        {"experiment": "rc1"},
        {"experiment": "rc2"},
        "+6.5%",
    ),
    ("ruby-2.6", MEDIAN, {"jit": "off"}, {"ruby": "2.5.3"}, {"ruby": "2.6.0"}, "-4.3%"),
    ("ruby-2.6", MEDIAN, {"ruby": "2.6.0"}, {"jit": "off"}, {"jit": "on"}, "+63%"),
]


def check_change(name, change, expected):
    decimals = len(expected.rstrip("%").partition(".")[2])
    assert f"{change:+.{decimals}%}" == expected
    assert f" {expected[1:]}" in prose(name)


@pytest.mark.parametrize(("name", "metric", "shared", "old", "new", "expected"), PRINTED_CHANGES)
def test_changes_between_printed_figures(name, metric, shared, old, new, expected):
    runs = load(name).where(shared)
    check_change(name, value(runs, metric, **new) / value(runs, metric, **old) - 1, expected)


def test_gc_or_not_has_shorter_cycles_and_fewer_stalls():
    study = load("gc-or-not")
    row = rrb.compare_by(study, "ruby", metric="cycle_time").row("2.3.4")
    assert row.verdict == "better"
    check_change("gc-or-not", row.change, "-28.9%")
    (oldest,) = study.where(source="requests.csv", ruby="2.0.0")
    assert sum(oldest.measures["latency"].values > 0.070) == 30
    assert "30 of the 200 requests" in prose("gc-or-not")


def test_hash_tables_serve_faster_and_start_slower():
    found = rrb.compare_by(load("hash-tables"), "hash_table", metric=["throughput", "startup"])
    assert [row.verdict for row in found.rows] == ["better", "worse"]
    check_change("hash-tables", found.row(metric="throughput").change, "+4.0%")
    check_change("hash-tables", found.row(metric="startup").change, "+17.4%")


def test_meltdown_cost_little_and_its_last_pair_repeats_an_earlier_study():
    study = load("meltdown")
    found = rrb.compare_by(study, "patch", baseline="pre-patch", each="ruby")
    first = [round(row.change, 3) for row in found.rows if row.candidate == "partial"]
    assert first == [-0.012, -0.011]
    assert "a little over 1%" in prose("meltdown")
    patched, earlier = study.where(patch="patched"), load("ruby-2.5-preview")
    for runs in (patched, earlier):
        assert [run.value(MEAN_RATE) for run in runs if run.value(MEAN_RATE)] == [164.47, 167.024]


def test_method_cache_is_twice_the_stated_size():
    assert value(load("method-cache"), "cache_size", cache_entries=131072) == 2.5e6
    assert "5,242,880 bytes" in shown("method-cache")
    assert "5.2 MB, twice the 2.5 MB" in prose("method-cache")


def test_rtl_is_slower_beyond_the_scatter_of_its_runs():
    runs = load("rtl").where(jit="off")
    row = rrb.compare_by(runs, "ruby", baseline="2.6.0", metric="batch_interval").row()
    # The interval is R's exp(t.test(log(rtl), log(released))$conf.int) - 1.
    assert (row.candidate, row.verdict) == ("rtl", "worse")
    for figure, expected in zip(
        (row.change, *row.interval), ("+1.6%", "+1.3%", "+1.9%"), strict=True
    ):
        check_change("rtl", figure, expected)


def test_the_ruby_of_may_2017_gains_at_every_warmup():
    runs = load("ruby-2.4-discourse").where(source="runs.csv", ruby=["2.3.4", "2.5.0dev"])
    each = rrb.compare_by(runs, "ruby", each="warmup")
    assert [round(row.change, 3) for row in each.rows] == [0.146, 0.115, 0.136]
    overall = rrb.compare_by(runs, "ruby", within="warmup").row()
    check_change("ruby-2.4-discourse", overall.change, "+13.2%")


def test_startup_chains_through_the_bridge_version():
    study = load("startup-times")
    full = study.having(run for run in study if run.place == "summary")
    legs = {"1.5.0": ("2.0.0", "2.3.4"), "1.8.0beta13": ("2.3.4", "2.4.1")}
    early, late = (
        [value(full, "startup.median", ruby=ruby, discourse=discourse) for ruby in rubies]
        for discourse, rubies in legs.items()
    )
    check_change("startup-times", rrb.stats.chain(early), "-22.3%")
    check_change("startup-times", rrb.stats.chain(early, late), "-30.5%")


def test_what_the_borrowed_spread_could_detect():
    sister = load("hash-tables").where(hash_table="open")
    (plan,) = rrb.plan(sister, metric="throughput", detect=0.02, runs_per_side=30).rows
    # R, with s = sd(log(throughput)): power.t.test(delta = log(1.02), sd = s, power = 0.8)
    assert plan.runs_needed == 22
    assert "22 runs a side" in prose("method-cache")
    assert 0.01 < plan.detectable < 0.02
    assert "less than about 2%" in prose("sleepy-gc")


def test_requests_raise_false_alarms_and_so_do_runs_that_did_not_take_turns():
    runs = load_recorded("same-config")
    sides = [(runs[at : at + 10], runs[at + 10 : at + 20]) for at in range(0, 221, 2)]

    def rows(level):
        return [rrb.compare(*pair, metric="latency.mean", level=level).row() for pair in sides]

    assert sum(row.p_value < 0.05 for row in rows("sample")) / len(sides) > 0.85
    assert "about nine times in ten" in prose("requests-are-not-runs")
    plain = sum(row.tests["optcarrot"].p_value < 0.05 for row in rows("run"))
    check_change("requests-are-not-runs", plain / len(sides), "+30%")
