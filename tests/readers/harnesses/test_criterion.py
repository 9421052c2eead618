import shutil

import pytest

import rrbstats
from tests.places import FIXTURES


@pytest.fixture
def root(tmp_path):
    """The fixture, with the other files that Criterion leaves around it."""
    root = tmp_path / "criterion"
    shutil.copytree(FIXTURES / "criterion" / "parse", root / "parse")
    reports = ["", "parse/", "parse/64/", "parse/json/", "parse/json/64/"]
    others = [f"{level}report/index.html" for level in reports]
    others += [f"parse/json/64/{name}/estimates.json" for name in ("new", "base", "change")]
    for name in others:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("{}" if name.endswith("json") else "<html></html>")
    return root


@pytest.mark.parametrize("inside", ["", "**/new", "**/base", "**/sample.json"])
def test_a_benchmark_is_one_run_however_it_is_found(root, inside):
    (run,) = runs = rrbstats.load(root / inside)
    assert not runs.warnings
    assert run.label("benchmark") == "parse/json/64"
    assert list(run.measures["time"].values * 1e9) == pytest.approx([120, 100, 100, 100])
    # R: lm(c(1200, 2000, 3000, 4000) ~ 0 + c(10, 20, 30, 40))
    assert run.value("time_slope") * 1e9 == pytest.approx(100.6667)


def test_saved_baselines_are_told_apart(root):
    folder = root / "parse/json/64"
    (folder / "base").rename(folder / "main")
    sample = folder / "new" / "sample.json"
    sample.write_text(sample.read_text().replace("1200", "1600"))
    shutil.copytree(folder / "new", folder / "patch")
    runs = rrbstats.load(root)
    assert [run.label("saved_baseline") for run in runs] == ["main", "patch"]
    assert not runs.warnings


def test_a_benchmark_called_report_is_kept(root):
    shutil.copytree(root / "parse/json/64/new", root / "report" / "new")
    (root / "report/new/benchmark.json").write_text('{"full_id": "report"}')
    assert rrbstats.load(root).label_values("benchmark") == ["parse/json/64", "report"]


def test_a_sample_on_its_own_is_flagged_as_unnamed(root, loaded):
    (run,) = loaded((root / "parse/json/64/new/sample.json").read_text())
    assert [warning.code for warning in run.warnings] == ["estimated"]
