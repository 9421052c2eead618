import subprocess
import sys

import pytest
from click.testing import CliRunner

import rrbstats as rrb
from rrbstats.cli import main
from tests.places import PUBLISHED

PUMA = str(PUBLISHED / "puma-concurrency" / "runs.csv")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.txt").write_text("10\n11\n10.5\n10.2\n")
    (tmp_path / "new.txt").write_text("20\n21\n20.5\n22\n")
    return tmp_path


def plot(line, *more):
    return CliRunner().invoke(main, ["plot", *line.split(), *more])


def test_the_command_draws_what_the_library_does(folder):
    line = "bubble --where app=rails --x ruby --y processes,threads --style paper -o a.svg"
    result = plot(line, PUMA)
    assert (result.exit_code, result.output) == (0, "")
    runs = rrb.load(PUMA).where(app="rails")
    rrb.charts.save(
        rrb.charts.bubble(runs, x="ruby", y="processes,threads", style="paper"), "b.svg"
    )
    assert (folder / "a.svg").read_bytes() == (folder / "b.svg").read_bytes()


def test_each_path_is_a_group_in_the_order_given(folder):
    assert plot("cdf old.txt new.txt --ratio -o a.svg").exit_code == 0
    assert "Change is from old" in (folder / "a.svg").read_text(encoding="utf-8")


def test_warnings_go_to_standard_error():
    result = plot("bar --x ruby -o a.png", PUMA)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "mixed" in result.stderr


def test_forest_takes_the_gate(folder):
    assert plot("forest old.txt new.txt --fail-on worse -o a.pdf").exit_code == 1
    assert (folder / "a.pdf").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bar old.txt --metric latency -o a.png", "unknown metric"),
        ("bar old.txt -o a.gif", ".png, .svg or .pdf"),
        ("bar old.txt --log -o a.png", "--log does not apply to bar"),
        ("strip old.txt --fail-on worse -o a.png", "only to forest"),
        ("cdf old.txt --trim 0.99 -o a.png", "such as 99"),
        ("bar old.txt -o nowhere/a.png", "cannot be written"),
        ("pie old.txt -o a.png", "bubble"),
    ],
)
def test_a_bad_call_exits_with_2_and_writes_nothing(line, message, folder):
    result = plot(line)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not list(folder.glob("a.*"))


def test_help_does_not_wait_for_numpy():
    code = "import sys, rrbstats.cli.plot, rrbstats.cli.report; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
