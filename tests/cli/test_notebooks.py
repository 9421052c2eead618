import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rrbstats.cli import main
from rrbstats.cli import notebooks as module
from rrbstats.studies import names, places


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """Stand in for an installed wheel and JupyterLab, in an empty folder."""
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(places, "IN_CHECKOUT", False)
    monkeypatch.setattr(module, "find_spec", lambda name: object())
    monkeypatch.setattr(os, "execv", lambda program, call: calls.append(call))
    monkeypatch.setattr(subprocess, "run", lambda call, check: calls.append(call))
    return calls


def notebooks(*arguments):
    return CliRunner().invoke(main, ["notebooks", *arguments])


def test_list_gives_every_notebook_a_title_and_copies_nothing(launches, tmp_path):
    listed = dict(line.split(maxsplit=1) for line in notebooks("--list").stdout.splitlines())
    assert set(listed) >= {*names(), "getting-started"}
    assert "malloc_trim" in listed["malloc-trim"]
    assert not launches
    assert not list(tmp_path.iterdir())


def test_no_open_copies_and_prints_the_folder(launches, tmp_path):
    result = notebooks("--no-open")
    assert (result.exit_code, result.stdout) == (0, "rrbstats-notebooks\n")
    copies = {path.name for path in (tmp_path / "rrbstats-notebooks").iterdir()}
    assert copies == {"README.md", *(path.name for path in places.NOTEBOOKS.glob("*.ipynb"))}
    assert not launches


def test_edits_are_kept_and_deleted_files_come_back(launches, tmp_path):
    folder = tmp_path / "a folder" / "inside"
    notebooks("--no-open", "--dir", str(folder))
    (folder / "warmup.ipynb").write_text("mine")
    (folder / "cables.ipynb").unlink()
    result = notebooks("--no-open", "--dir", str(folder))
    assert (folder / "warmup.ipynb").read_text() == "mine"
    assert (folder / "cables.ipynb").is_file()
    assert "Copied 1 file " in result.stderr
    assert "Kept your warmup.ipynb;" in result.stderr


def test_a_broken_link_is_not_written_through(launches, tmp_path):
    (tmp_path / "warmup.ipynb").symlink_to(tmp_path / "elsewhere")
    assert notebooks("--no-open", "--dir", ".").exit_code == 0
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("arguments", "opened"),
    [
        ((), "getting-started.ipynb"),
        (("ruby-2.6",), "ruby-2.6.ipynb"),
        (("rtl.ipynb",), "rtl.ipynb"),
    ],
)
def test_opens_the_copy_with_this_python(launches, tmp_path, arguments, opened):
    assert notebooks(*arguments).exit_code == 0
    (call,) = launches
    assert call[0] == sys.executable
    assert f"--ServerApp.root_dir={(tmp_path / 'rrbstats-notebooks').resolve()}" in call
    assert f"--LabApp.default_url=/lab/tree/{opened}" in call


def test_a_checkout_opens_in_place(launches, monkeypatch, tmp_path):
    monkeypatch.setattr(places, "IN_CHECKOUT", True)
    notebooks("warmup")
    assert f"--ServerApp.root_dir={places.NOTEBOOKS.resolve()}" in launches[0]
    assert not list(tmp_path.iterdir())


def test_without_jupyter_it_says_what_to_install(launches, monkeypatch):
    monkeypatch.setattr(module, "find_spec", lambda name: None)
    result = notebooks()
    assert result.exit_code == 2
    assert "pip install jupyterlab" in result.stderr
    assert not launches


def test_an_unknown_study_copies_nothing(launches, tmp_path):
    result = notebooks("malloc_trim")
    assert result.exit_code == 2
    assert "did you mean 'malloc-trim'" in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_made_is_a_bad_call(launches, tmp_path):
    (tmp_path / "file").write_text("")
    result = notebooks("--dir", "file/inside")
    assert result.exit_code == 2
    assert "--dir" in result.stderr
