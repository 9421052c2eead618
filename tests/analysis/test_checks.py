"""Each warning appears when it should, and only then."""

import numpy as np
import pytest

import rrbstats as rrb
from tests.build import codes, holding, noise, runs, warning
from tests.places import PUBLISHED, RECORDED

A, B = noise(1), noise(2, 110)


def test_clean_data_raises_nothing():
    assert rrb.compare(runs(A), runs(B)).warnings == ()


@pytest.mark.parametrize(
    ("count", "options", "warned"),
    [
        (1, {}, True),
        (3, {}, True),
        (5, {}, False),
        (4, {"test": "mann-whitney"}, False),
        (4, {"test": "mann-whitney", "alpha": 0.01}, True),
    ],
)
def test_few_runs(count, options, warned):
    result = rrb.compare(runs(A[:count]), runs(B[:count]), **options)
    assert ("few-runs" in codes(result)) is warned


@pytest.mark.parametrize("label", ["ec2 instance id", "wrk_connections"])
def test_a_machine_or_load_that_differs_is_confounded(label):
    a, b = runs(A, labels={label: 1}), runs(B, labels={label: 2})
    result = rrb.compare(a, b)
    assert label in warning(result, "confounded").message
    assert "confounded" in result.headline
    assert codes(rrb.compare_by(a + b, label)) == set()


def test_the_treatment_is_listed_and_accidents_are_ignored():
    def side(values, name):
        accidents = {
            "port": range(10),
            "repo git status": name,
            "url": [f"http://127.0.0.1:{9000 + n}/" for n in range(10)],
        }
        return runs(values, labels={"allocator": name, "env-LD_PRELOAD": f"{name}.so", **accidents})

    result = rrb.compare_by(side(A, "a") + side(B, "b"), "allocator")
    assert result.warnings == ()
    assert result.differences == {"env-LD_PRELOAD": {"a": "a.so", "b": "b.so"}}


def test_rounds_of_unlike_experiments_are_mixed_though_they_pair():
    both = rrb.studies.load_replicated("puma-concurrency").where(side=["1x1", "1x8"])
    assert "url" in warning(rrb.compare(both, metric="throughput"), "mixed").message
    assert "mixed" not in codes(rrb.compare(both, metric="throughput", each="folder"))


def test_different_tools_are_confounded():
    assert codes(rrb.compare(runs(A, format="wrk"), runs(B, format="ab"))) == {"confounded"}


def test_mixed_names_one_of_the_labels_that_vary_together():
    labels = {"RUBY_VERSION": ["2", "3"] * 5, "ruby": ["2", "3"] * 5, "trial": range(10)}
    result = rrb.compare(runs(A, labels=labels), runs(B, labels=labels))
    assert warning(result, "mixed").message.startswith("ruby (2, 3) varies inside a side. ")


def test_a_run_saved_twice_counts_once():
    twice = rrb.load(RECORDED / "wrk" / "glibc", RECORDED / "wrk-dump" / "glibc")
    result = rrb.compare(twice, rrb.load(RECORDED / "wrk" / "yjit"), metric="throughput")
    assert result.row().baseline_runs == 12
    assert len(warning(result, "duplicate").runs) == 12


def test_a_copy_on_the_other_side_is_reported(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("\n".join(map(str, A)))
    assert "duplicate" in codes(rrb.compare(rrb.load(tmp_path / "a"), rrb.load(tmp_path / "b")))


def test_equal_values_are_not_duplicates():
    assert "duplicate" not in codes(rrb.compare(runs([4, 4, 5, 5]), runs([4, 5, 5, 5])))


def test_two_rows_of_one_table_are_not_duplicates():
    table = runs([4, 4], labels={"v": ["a", "b"]}, source="runs.csv")
    assert "duplicate" not in codes(rrb.compare_by(table, "v"))


def test_not_interleaved():
    result = rrb.compare(runs(A, timestamp=range(50, 60)), runs(B, timestamp=range(10)))
    assert "All of candidate ran before" in warning(result, "not-interleaved").message


def test_rounds_that_never_meet_are_not_interleaved():
    assert "not-interleaved" in codes(
        rrb.compare(runs(A, round=range(10)), runs(B, round=range(10, 20)))
    )


def test_small_whole_numbers_are_coarse():
    assert (
        "steps by 1"
        in warning(rrb.compare(runs([2, 3, 4] * 4), runs([3, 4, 5] * 4)), "coarse").message
    )


def test_drift_widens_the_interval_only_where_the_sides_did_not_take_turns():
    slide = noise(1, count=20) * np.linspace(1, 1.3, 20)
    blocks = rrb.compare(runs(slide[:10], sequence=range(10)), runs(slide[10:], sequence=range(10)))
    unordered = rrb.compare(runs(slide[:10]), runs(slide[10:]))
    turns = rrb.compare(*(runs(slide[n::2], timestamp=range(n, 20, 2)) for n in (0, 1)))
    assert np.ptp(blocks.row().interval) > 2 * np.ptp(unordered.row().interval)
    assert "widened" in warning(blocks, "drift").message
    assert "drift" not in codes(unordered)
    assert (turns.row().widening, codes(turns)) == (1, {"drift"})


def slow_starts(seed):
    start = np.r_[np.full(20, 3.0), np.ones(60)]
    return holding(rrb.Series(start * noise(seed + n, 1, 0.02, 80), unit="s") for n in range(5))


def test_warm_up_is_reported_and_can_be_dropped():
    a, b = slow_starts(0), slow_starts(10)
    assert "5 started slowly" in warning(rrb.compare(a, b), "warmup").message
    for count in ("auto", 20):
        result = rrb.compare(rrb.drop_warmup(a, count), rrb.drop_warmup(b, count))
        assert result.row().baseline_value == pytest.approx(1, abs=0.01)
        assert "warmup" not in codes(result)
    with pytest.raises(rrb.UsageError, match="only 80 samples"):
        rrb.drop_warmup(a, 80)


def test_multimodal():
    result = rrb.compare(runs(A * np.array([1, 1.3] * 5)), runs(B))
    assert "5 runs near 100 req/s and 5 runs near 131" in warning(result, "multimodal").message


def test_two_slow_runs_of_five_are_multimodal():
    assert "multimodal" in codes(rrb.compare(runs([77, 77.3, 100, 100.4, 99.8]), runs(B)))


def test_an_outlier_is_named_and_kept():
    result = rrb.compare(runs(A), runs([*B[:9], 30]))
    rest = rrb.compare(runs(A), runs(B[:9])).row().change
    assert result.row().candidate_runs == 10
    assert warning(result, "outliers").runs == ("run 9",)
    assert f"{100 * rest:+.2f}%" in warning(result, "outliers").message


def test_means_that_differ_in_sign_are_reported():
    spread = np.exp(np.linspace(-1, 1, 20))
    result = rrb.compare(runs(noise(1, count=20)), runs(93 * spread))
    assert "by plain ones" in warning(result, "outliers").message


def test_a_coarse_clock_never_gives_same():
    def side(ones):
        figures = [0.002] * (300 - ones) + [0.003] * ones
        printed = (rrb.Printed({"p50": each}, unit="s", resolution=0.001) for each in figures)
        return holding(printed)

    result = rrb.compare(side(1), side(2), metric="latency.p50")
    assert (result.row().verdict, result.row().reason) == ("inconclusive", "coarse")
    assert "steps by 1 ms" in warning(result, "coarse").message


@pytest.mark.parametrize(("test", "count"), [("mann-whitney", 9), ("t", 60)])
def test_values_that_move_in_steps_never_give_same(test, count):
    a, b = runs([400] * count + [384]), runs([384] + [400] * count)
    assert rrb.compare(a, b, test=test).row().reason == "coarse"


def test_app_server_cells_with_no_spread_are_coarse():
    data = rrb.load(PUBLISHED / "app-servers" / "runs.csv")
    cells = data.group_by("experiment,app,server,concurrency,ruby").values()
    flat = [c for c in cells if len({run.value("throughput") for run in c}) == 1 < len(c)]
    assert flat
    for cell in flat:
        assert "only one value" in warning(rrb.compare(cell, runs(A)), "coarse").message


@pytest.mark.parametrize(("metric", "warned"), [("latency.p99", False), ("latency.p99.9", True)])
def test_thin_tail(metric, warned):
    def side(seed):
        samples = (noise(seed + n, 1, 0.3, 1000) for n in range(5))
        return holding(rrb.Distribution.from_samples(each, unit="s") for each in samples)

    assert ("thin-tail" in codes(rrb.compare(side(0), side(9), metric=metric))) is warned


def test_a_readers_warning_is_given_once_for_all_its_runs():
    cut = (rrb.Caveat("timeouts", "The tail is cut off."),)
    found = warning(rrb.compare(runs(A), runs(B, warnings=cut)), "timeouts")
    assert (len(found.runs), found.message.count("The tail is cut off.")) == (10, 1)
