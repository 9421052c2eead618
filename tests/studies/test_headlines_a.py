"""Each study's headline figures: computed by the library, pinned here, and stated in the prose."""

import pytest

import rrbstats as rrb
from rrbstats.stats import chain, compound, overhead, rate_gain
from rrbstats.studies import load, load_recorded, table, value
from tests.studies.reading import prose


def stated(notebook, fraction, pinned, wording):
    """Check a change against its pinned percentage, and that the prose gives it, rounded."""
    assert 100 * fraction == pytest.approx(pinned, abs=0.06)
    number = wording.split("%")[0].split()[-1]
    assert f"{abs(100 * fraction):.{len(number.partition('.')[2])}f}" == number
    assert wording in prose(notebook)


def test_malloc_trim_gains_three_percent_with_either_patch():
    runs = load("malloc-trim")
    gain = rrb.compare_by(runs, "variant", baseline="baseline")
    stated("malloc-trim", gain.row("trim_full_mark").change, 3.08, "by about 3%")
    stated("malloc-trim", gain.row("trim_every_gc").change, 3.04, "by about 3%")
    assert {row.verdict for row in gain.rows} == {"better"}
    patches = runs.where(variant=["trim_every_gc", "trim_full_mark"])
    assert rrb.compare_by(patches, "variant").row().verdict == "same"


def test_jemalloc_cuts_time_by_less_than_it_raises_the_rate():
    runs = load("allocators")
    cut = -table(runs, "run_time.p50", rows="allocator").against(row="malloc")["jemalloc"]
    row = rrb.compare_by(runs, "allocator", baseline="malloc", metric="throughput.median").row(
        "jemalloc"
    )
    stated("allocators", cut, 11.25, "11.25% cut in time")
    stated("allocators", rate_gain(cut), 12.68, "12.68% gain in rate")
    stated("allocators", row.change, 12.77, "measured 12.77%")
    assert row.p_value is None


@pytest.mark.parametrize(
    ("app", "ruby", "pinned", "wording"),
    [
        ("rails", "2.6.2", -17.0, "shrinks from 17.0%"),
        ("rails", "2.7.0-dev", -5.7, "to 5.74%"),
        ("rack", "2.6.2", -2.8, "it is 2.84%"),
        ("rack", "2.7.0-dev", -2.7, "then 2.69%"),
    ],
)
def test_jit_is_slower_everywhere(app, ruby, pinned, wording):
    runs = load("rsb-jit").where(experiment="main")
    jit = rrb.compare_by(runs, "jit", each=["app", "ruby"], metric="throughput")
    row = jit.row(app=app, ruby=ruby)
    stated("rsb-jit", row.change, pinned, wording)
    assert row.verdict == "worse"


def test_warmup_is_worth_less_in_longer_runs():
    def gains(experiment):
        runs = load("warmup").where(experiment=experiment)
        medians = table(runs, "throughput.median", rows=["discourse", "ruby"], columns="warmup")
        return medians.against(column=0).only(columns=1000).cells.values()

    stated("warmup", min(gains("2017-07")), 1.9, "add 1.9%")
    stated("warmup", max(gains("2017-07")), 5.8, "to 5.8%")
    stated("warmup", max(gains("2018-05")), 1.0, "the gain is 1.0%")
    may = load("warmup").where(experiment="2017-05", warmup=[100, 1000])
    early = rrb.compare_by(may, "warmup", each="ruby", metric="throughput")
    assert [row.labels["ruby"] for row in early.rows if row.verdict == "better"] == ["2.3.3"]


def test_the_newer_ruby_gains_more_at_some_puma_mixes():
    rails = load("puma-concurrency").where(app="rails")
    medians = table(rails, "throughput.median", rows="ruby", columns=["processes", "threads"])
    gains = medians.against(row="2.0.0-p0").only(rows="2.6.0").cells.values()
    stated("puma-concurrency", min(gains), 32.8, "gains from 33%")
    stated("puma-concurrency", max(gains), 60.4, "to 60%")


def test_rails_overhead():
    runs = load("rails-overhead")
    rack = value(runs, "throughput", server="puma", app="rack")
    for ruby, microseconds in (("2.0.0-p0", 1232), ("2.6.0", 917)):
        rails = value(runs, "throughput", server="puma", app="rails", ruby=ruby)
        assert round(overhead(rails, rack) * 1e6) == microseconds
        assert f"{microseconds} µs" in prose("rails-overhead")
    medians = table(runs.where(server="webrick", app="rails"), "throughput.median", rows="ruby")
    stated("rails-overhead", medians.against(row="2.0.0-p0")["2.6.0"], 73.7, "gains 73.7%")


def test_puma_leads_with_one_client_and_loses_with_six():
    runs = load("app-servers").where(app="rails")
    alone = rrb.compare_by(
        runs.where(experiment="servers"), "server", within="ruby", baseline="best"
    )
    assert {(row.baseline, row.verdict) for row in alone.rows} == {("puma", "worse")}
    assert "coarse" in {warning.code for warning in alone.warnings}
    clients = runs.where(experiment="concurrency", concurrency=[1, 6])
    six = rrb.compare_by(clients, "concurrency", each="server", pair_by="ruby")
    stated("app-servers", six.row(server="puma").change, -15.6, "Puma loses 16%")
    stated("app-servers", six.row(server="thin").change, 6.1, "Thin gains 6%")


def test_the_roundup_chains_to_72_percent():
    runs = load("speed-roundup")
    old = table(runs.where(discourse="1.5"), "throughput.median", rows="ruby")
    new = table(runs.where(experiment="roundup_2019"), "throughput.median", rows="ruby")
    total = chain((old["2.0.0"], old["2.3.4"]), (new["2.3.4"], new["2.6.0"]))
    stated("speed-roundup", total, 71.8, "chained gain is 71.8%")
    stated("speed-roundup", new["2.3.4"] / old["2.3.4"] - 1, -16.8, "a fall of 16.8%")


def test_optcarrot():
    fps = table(load("optcarrot"), "fps", rows="implementation", columns="mode")
    stated("optcarrot", fps.against(row="ruby-2.0.0")["ruby-2.4.0", "default"], 31.7, "brought 32%")
    stated("optcarrot", fps.against(column="default")["mruby-1.2.0"], -89.6, "to 90%")


def test_cables_saves_memory():
    post = load("cables").where(experiment="post_2019")
    memory = table(post, "memory", rows="variant").against(row="baseline")
    stated("cables", memory["arena_max_2"], -27.8, "falls by 28%")
    stated("cables", memory["malloc_trim"], -22.2, "22% with `malloc_trim`")


def test_one_run_overstated_what_six_confirm():
    ends = {"app": "rails", "ruby": ["2.5.3", "2.6.0"]}
    once = rrb.compare_by(load("rails-vs-rack").where(ends), "ruby").row()
    repeats = load("app-servers").where(ends, experiment="servers", server="webrick")
    again = rrb.compare_by(repeats, "ruby").row()
    stated("rails-vs-rack", once.change, 12.6, "instead of 13%")
    stated("rails-vs-rack", again.change, 6.2, "by 6%")
    assert (once.verdict, again.verdict) == ("inconclusive", "better")


def test_hello_world_medians_repeat_on_linux():
    linux = load("rails-hello-world").where(machine="linux")
    again = table(linux, "latency.p50", rows="ruby", columns="experiment").against(
        column="linux_10k_a"
    )
    stated("rails-hello-world", max(map(abs, again.cells.values())), 1.7, "more than 1.7%")


def test_speedups_compound():
    stated("speedup-math", compound([-0.1] * 10), -65.1, "remove 65.1%")
    inputs = table(load("speedup-math").where(example="characters"), "output", rows="term")
    gains = inputs.against(row="before")
    total = compound([gains["caffeine only"], gains["sugar only"], gains["sugar only"]])
    assert inputs["before"] * (1 + total) == pytest.approx(7.26)
    assert "the output is 7.26" in prose("speedup-math")


def test_the_mac_leads_by_more_on_ruby_than_on_the_yardstick():
    runs = load("mac-vs-linux")
    x265 = table(runs.where(benchmark="x265_1080p"), "fps", rows="machine").against(row="linux")
    stated("mac-vs-linux", x265["mac"], 12.9, "to 12.9%")
    mac = value(runs, "fps.min", benchmark="optcarrot", machine="mac")
    linux = value(runs, "fps", benchmark="optcarrot", machine="linux")
    stated("mac-vs-linux", mac / linux - 1, 30.0, "leads by 30%")


def test_getting_started():
    result = rrb.compare_by(
        load_recorded("wrk"), "folder", baseline="glibc", metric="throughput", pair_by="timestamp"
    )
    stated("getting-started", result.row("yjit").change, 36.7, "by about 37%")
    assert (result.row("yjit").verdict, result.row("jemalloc").verdict) == (
        "better",
        "inconclusive",
    )
