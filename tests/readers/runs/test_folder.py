import gzip
import json
import lzma
import shutil

import pytest

import rrbstats as rrb
from tests.places import ROOT

STORED = ROOT / "tests" / "stored" / "run-v1"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "first")


def edit(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest, sort_keys=True))


def rows(*sides):
    return [row.to_dict() for row in rrb.compare(*map(rrb.load, sides)).rows]


def test_a_folder_of_version_1_opens_for_ever():
    runs = rrb.load(STORED)
    assert (len(runs), runs.warnings) == (10, ())
    (one,) = runs.where(side="2x4", round=1)
    assert (one.label("processes"), one.label("threads"), one.value("fps")) == ("2", "4", 60.7)
    assert set(one.measures) == {"fps", "startup", "memory"}
    row = rrb.compare(runs).row()
    assert (row.baseline, row.test, row.threshold) == ("4x2", "sequential-t", 0.02)
    assert (row.candidate_runs, row.candidate_excluded, row.reason) == (4, 1, "errors")
    # R: exp(mean(log(c(60.7, 60.1, 60.8, 60.5) / c(50.3, 50.9, 50.2, 50.5)))) - 1
    assert row.change == pytest.approx(0.19911, abs=1e-4)


def test_the_sides_folders_keep_the_failures_and_the_rule(folder, monkeypatch):
    assert rows(folder / "4x2", folder / "2x4") == rows(folder)
    monkeypatch.chdir(folder / "4x2")
    assert rows(".", "../2x4") == rows("..")


@pytest.mark.parametrize("spelling", ["manifest.json", "*", "**/*", "*/*", "*/"])
def test_every_way_to_name_it_gives_each_run_once(folder, spelling):
    runs = rrb.load(f"{folder}/{spelling}")
    assert (len(runs), runs.warnings) == (10, ())


def test_reports_beside_the_manifest_are_passed_over(folder):
    (folder / "comment.md").write_text("2x4 is undecided")
    (folder / "export.csv").write_text("fps\n1\n")
    assert (len(rrb.load(folder)), rrb.load(folder).warnings) == (10, ())


def test_a_parent_of_several_pairs_rounds_only_inside_each(folder):
    second = shutil.copytree(folder, folder.with_name("second"))
    edit(second, lambda manifest: manifest.update(experiment="other"))
    (row,) = rows(folder.parent)
    assert (row["test"], row["candidate_runs"], row["candidate_excluded"]) == ("sequential-t", 8, 2)
    apart = rrb.compare(rrb.load(folder.parent), each="folder")
    assert [each.labels for each in apart.rows] == [{"folder": "first"}, {"folder": "second"}]


@pytest.mark.parametrize(("codec", "ending"), [(gzip, ".gz"), (lzma, ".xz")])
def test_files_may_be_compressed_afterwards(folder, codec, ending):
    for path in list(folder.glob("*/*")):
        path.with_name(path.name + ending).write_bytes(codec.compress(path.read_bytes()))
        path.unlink()
    assert rows(folder) == rows(folder / "4x2", folder / "2x4") == rows(STORED)


def test_a_fixed_design_that_was_cut_short_is_tested_as_if_stopped_on_its_result(folder):
    edit(folder, lambda manifest: manifest.update(rounds=5))
    assert rows(folder)[0]["test"] == "t"
    edit(folder, lambda manifest: manifest["runs"].pop())
    result = rrb.compare(rrb.load(folder))
    assert result.row().test == "sequential-t"
    assert "--resume" in str(result)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(rrbstats_manifest=2), "upgrade rrbstats"),
        (lambda m: m.update(sides=["4x2", "../2x4"]), "cannot name a side"),
        (lambda m: m.update(options={"alfa": 0.1}), "alfa"),
        (lambda m: m.update(runs=[]), "no run has finished"),
        (lambda m: m.pop("rounds"), "rounds"),
        (lambda m: m["runs"].pop(2), "does not fit"),
        (lambda m: m["runs"][0].update(time=-1), "time"),
        (lambda m: m["runs"][0].pop("format"), "neither a result nor a failure"),
    ],
)
def test_a_damaged_manifest_is_refused(folder, change, message):
    edit(folder, change)
    for path in (folder, folder / "2x4"):
        with pytest.raises(rrb.InputError, match=message):
            rrb.load(path)


@pytest.mark.parametrize("name", ["2x4/001.stdout.txt", "2x4/001.memory.json", "manifest.json"])
@pytest.mark.parametrize("harm", ["empty", "cut", "delete"])
def test_a_missing_or_damaged_file_is_named_and_never_skipped(folder, name, harm):
    path = folder / name
    path.write_bytes(path.read_bytes()[: 7 if harm == "cut" else 0])
    if harm == "delete":
        path.unlink()
    with pytest.raises(rrb.InputError, match=path.name):
        rrb.load(folder)
