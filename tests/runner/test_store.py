import errno
import os

import pytest

import rrbstats as rrb
from rrbstats.runner import run, store
from tests.runner.fakes import fps, manifest_of

SIDES = {"old": fps(50), "new": fps(60, 7)}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    run(SIDES, folder, rounds=2, seed=1, alpha=0.1)
    return folder


@pytest.mark.parametrize(
    ("sides", "options", "message"),
    [
        (SIDES, {"resume": False}, "holds an earlier run"),
        (SIDES | {"new": fps(61)}, {}, "changes the commands"),
        (SIDES, {"warmup": "true"}, "changes the commands"),
        (SIDES, {"baseline": "new"}, "changes the sides"),
        (SIDES, {"rounds": 3}, "changes --rounds"),
        (SIDES, {"seed": 2}, "changes --seed"),
        (SIDES, {"alpha": 0.2}, "changes --alpha"),
        (SIDES, {"threshold": {"fps": 0.2}}, "changes --threshold"),
        (SIDES, {"max_rounds": 9}, "fixes the number"),
    ],
)
def test_earlier_results_are_never_mixed_with_another_design(finished, sides, options, message):
    before = contents(finished)
    with pytest.raises(rrb.UsageError, match=message):
        run(sides, finished, **{"resume": True} | options)
    assert contents(finished) == before


def test_resuming_a_finished_run_measures_nothing(finished):
    before = contents(finished)
    assert run(SIDES, finished, resume=True, alpha=0.1).options.alpha == 0.1
    assert contents(finished) == before


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(rrb.UsageError, match="is not empty"):
        run(SIDES, tmp_path, resume=True)
    assert list(contents(tmp_path).values()) == [b"mine"]


def test_two_runners_cannot_share_a_folder(tmp_path):
    with store.locked(tmp_path), pytest.raises(rrb.UsageError, match="another rrbstats"):
        run(SIDES, tmp_path, resume=True)


def test_a_misspelt_metric_can_be_put_right(tmp_path):
    with pytest.raises(rrb.UsageError, match="did you mean 'fps'"):
        run(SIDES, tmp_path, rounds=2, metric="fsp")
    assert run(SIDES, tmp_path, resume=True, metric="fps").row().baseline_runs == 2


def test_no_secret_is_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("API_KEY", "swordfish")
    sides = {"a": "TOKEN=hunter2 true", "b": "true --header 'Bearer hunter2'"}
    run(sides, tmp_path, rounds=1, warmup="PASSWORD=hunter2 true")
    stored = b"".join(contents(tmp_path).values())
    assert b"hunter2" not in stored
    assert b"swordfish" not in stored


def test_a_full_disk_loses_no_finished_run(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill_in_round_three(progress):
        if progress.round == 3:
            monkeypatch.setattr(os, "fsync", full)

    with pytest.raises(rrb.UsageError, match="No space left"):
        run(SIDES, tmp_path, rounds=3, progress=fill_in_round_three)
    kept = manifest_of(tmp_path)["runs"]
    assert len(kept) == len(rrb.load(tmp_path)) == 4
    monkeypatch.undo()
    assert run(SIDES, tmp_path, resume=True).row().baseline_runs == 3
    assert manifest_of(tmp_path)["runs"][:4] == kept
    assert len(rrb.load(tmp_path)) == 6
