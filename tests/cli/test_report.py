import pytest
from click.testing import CliRunner

from rrbstats.cli import main

OLD = "10\n11\n10.5\n10.2\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.txt").write_text(OLD)
    (tmp_path / "new.txt").write_text("20\n21\n20.5\n22\n")
    return tmp_path


def report(*more):
    return CliRunner().invoke(main, ["report", "old.txt", "new.txt", *more])


def test_a_failed_gate_still_writes_the_page_with_its_command(folder):
    assert report("--fail-on", "worse", "-o", "r.html").exit_code == 1
    page = (folder / "r.html").read_text(encoding="utf-8")
    assert "<h1>new is worse than old." in page
    assert "rrbstats report old.txt new.txt --fail-on worse -o r.html" in page


def test_standard_output_gets_only_the_page():
    result = report("-o", "-")
    assert result.exit_code == 0
    assert result.stdout.startswith("<!doctype html>")
    assert result.stdout.endswith("</html>\n")


def test_an_input_is_never_overwritten(folder):
    result = report("-o", "old.txt")
    assert result.exit_code == 2
    assert "one of the inputs" in result.stderr
    assert (folder / "old.txt").read_text() == OLD
