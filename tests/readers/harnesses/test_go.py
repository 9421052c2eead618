import csv
import re
from statistics import median

import pytest

import rrbstats
from rrbstats.model import InputError
from rrbstats.stats import mann_whitney
from tests.places import FIXTURES, FORMATS, needs_formats

FILE = FIXTURES / "go" / "two-packages.txt"
TEXT = FILE.read_text()


def times(runs, benchmark):
    return [run.value("time") for run in runs.where(benchmark=benchmark)]


def failures(runs):
    return [(run.label("package"), run.label("benchmark")) for run in runs if run.errors]


def test_each_line_is_a_run_with_all_its_units():
    runs = rrbstats.load(FILE).where(package="example.com/shop/text")
    assert times(runs, "Encode-2") == pytest.approx([132.7e-9, 97.68e-9, 104.9e-9], rel=1e-9, abs=0)
    figures = {name: runs[0].value(name) for name in runs[0].metrics()[1:]}
    assert figures == {"bandwidth": 482.11e6, "words/op": 2, "allocated": 64, "allocations": 1}
    assert (runs[0].label("os"), runs[0].label("arch")) == ("linux", "amd64")


def test_one_name_in_two_packages_is_told_apart():
    groups = rrbstats.load(FILE).where(benchmark="Encode-2").group_by("package")
    assert [len(group) for group in groups.values()] == [3, 3]


def test_results_that_the_benchmarks_own_output_split_are_rejoined():
    expected = [68.55e-9, 74.24e-9, 72.37e-9]
    assert times(rrbstats.load(FILE), "Noisy-2") == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_failure_has_the_labels_that_its_result_would_have():
    assert failures(rrbstats.load(FILE)) == [
        ("example.com/shop/text", "Pad/width=0-2"),
        ("example.com/shop/wire", "Dial-2"),
    ]


def test_a_panic_is_a_failure():
    runs = rrbstats.load(FIXTURES / "go" / "panic.txt")
    assert (len(runs), failures(runs)) == (1, [("example.com/shop/crash", "Boom-2")])


def test_a_package_that_does_not_build_is_a_failure(loaded):
    runs = loaded("BenchmarkA 10 5 ns/op\nok  \ta\t1.0s\nFAIL\tb [build failed]\n")
    assert failures(runs) == [("b", "(go test)")]


def test_unit_lines_give_directions_wherever_they_stand(loaded):
    (run,) = loaded("BenchmarkA 1 5 hits 7 misses\nUnit hits better=higher assume=exact\n")
    assert [measure.direction for measure in run.measures.values()] == ["higher", None]
    assert run.default_metrics == ("hits", "misses")


def test_settings_label_what_follows_but_the_toolchains_messages_do_not(loaded):
    result = "BenchmarkA 1 5 ns/op\n"
    runs = loaded(f"{result}go: downloading x v1\nbuild: pgo\n{result}build:\n{result}")
    assert [run.label("build") for run in runs] == ["", "pgo", ""]
    assert list(runs.varying_labels()) == ["build"]


@pytest.mark.parametrize("end", ["      97", "97.68", "97.68 n", "97.68 ns/op\t 655", "655.21 MB"])
def test_a_result_that_was_cut_short_is_refused(loaded, end):
    with pytest.raises(InputError, match="line 6: "):
        loaded(TEXT[: TEXT.index(end) + len(end)])


@needs_formats
def test_medians_and_p_values_agree_with_benchstat():
    folder = FORMATS / "go-bench" / "x-perf"
    old, new = rrbstats.load(folder / "old.txt"), rrbstats.load(folder / "new.txt")
    rows = csv.reader((folder / "csvOldNew.stdout").read_text().splitlines())
    reported = {row[0]: row for row in rows if row[-1].startswith("p=")}
    assert sorted(reported) == old.label_values("benchmark")
    for name, (_, old_median, _, new_median, _, _, test) in reported.items():
        before, after = times(old, name), times(new, name)
        expected = [float(old_median), float(new_median)]
        assert [median(before), median(after)] == pytest.approx(expected, rel=1e-9, abs=0)
        assert f"p={mann_whitney(before, after).p_value:.3f} n={len(before)}" == test


@needs_formats
def test_p_values_of_a_recorded_pair_agree_with_benchstat():
    folder = FORMATS / "go-bench"
    old, new = rrbstats.load(folder / "a.txt"), rrbstats.load(folder / "b.txt")
    time_table = (folder / "a-vs-b.benchstat").read_text("utf-8").split("geomean")[0]
    reported = dict(re.findall(r"^(\S+) .*\(p=([\d.]+)", time_table, re.MULTILINE))
    assert reported == {
        name: f"{mann_whitney(times(old, name), times(new, name)).p_value:.3f}"
        for name in old.label_values("benchmark")
    }
