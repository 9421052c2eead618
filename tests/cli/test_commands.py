import gzip
import json
import os
import pty
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rrbstats.cli import main
from tests.places import RECORDED, ROOT

WRK = RECORDED / "wrk"
SIDES = (WRK / "glibc", WRK / "yjit")
PROGRAM = [sys.executable, "-m", "rrbstats"]


def call(*arguments, **more):
    return CliRunner().invoke(main, [str(each) for each in arguments], **more)


def as_json(*arguments, **more):
    result = call(*arguments, "--format", "json", **more)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def names(*arguments):
    row = as_json("compare", *arguments)["comparisons"][0]
    return row["baseline"], row["candidate"]


def test_sides_are_named_by_what_tells_their_paths_apart(tmp_path, monkeypatch):
    assert names(*SIDES) == ("glibc", "yjit")
    assert names(f"old={SIDES[0]}", f"new={SIDES[1]}/*.txt") == ("old", "new")
    assert names(*(f"{side}/*.txt" for side in SIDES)) == ("glibc", "yjit")
    assert names(WRK / "yjit", RECORDED / "wrk-dump" / "yjit") == ("wrk", "wrk-dump")
    monkeypatch.chdir(tmp_path)
    for side in SIDES:
        shutil.copytree(side, f"jit={side.name}")
    assert names("jit=glibc", "jit=yjit") == ("jit=glibc", "jit=yjit")
    assert names("jit=glibc/*", "jit=yjit/*") == ("jit=glibc", "jit=yjit")


def test_by_where_and_pattern():
    found = names(WRK, "--pattern", "{v}/*.txt", "--by", "v", "--where", "v=yjit,jemalloc")
    assert found == ("jemalloc", "yjit")


def test_compressed_standard_input_with_a_unit(tmp_path):
    (tmp_path / "old").write_text("10\n11\n12\n")
    found = as_json(
        "compare", tmp_path / "old", "-", "--unit", "ms", input=gzip.compress(b"5\n5.5\n6")
    )
    row = found["comparisons"][0]
    assert (row["unit"], row["difference"]) == ("s", pytest.approx(-0.0055))


def test_bare_numbers_state_their_assumption(tmp_path):
    (tmp_path / "a").write_text("1\n2\n")
    assert "taken as lower is better" in call("compare", tmp_path / "a", "-", input="3\n4\n").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["compare"], "at least one"),
        (["compare", WRK / "nowhere", WRK], "nowhere: no such file"),
        (["compare", WRK], "--by and a label that varies: folder"),
        (["compare", WRK, "--by", "foldr"], "did you mean 'folder'"),
        (["compare", WRK, "--by", "url"], "nothing to compare"),
        (["compare", *SIDES, "--metric", "latency.p99.9"], "latency.p99"),
        (["compare", *SIDES, "--threshold", "5"], "5% or 500%"),
        (["compare", *SIDES, "--alpha", "nan"], "alpha must be"),
        (["compare", *SIDES, "--where", "folder"], "LABEL=V1,V2"),
        (["compare", *SIDES, "--where", "folder=yjit"], "no runs of glibc"),
        (["compare", *SIDES, "--better", "throughput=up"], "lower, higher"),
        (["compare", *SIDES, "--input-format", "wrq"], "did you mean 'wrk'"),
        (["compare", *SIDES, "--drop-warmup", "auto"], "in order"),
        (["compare", *SIDES, "-o", WRK / "nowhere" / "x"], "cannot be written"),
        (["summary", WRK, "--percentiles", "101"], "0 to 100"),
        (["summary", WRK, "--format", "process"], "--format json"),
        (["summary", RECORDED / "rrb", "-c", "env-RUBYOPT"], "pass -p"),
    ],
)
def test_a_bad_call_exits_with_2_and_one_message(arguments, words):
    result = call(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_a_failed_gate_exits_with_1():
    flags = ("--metric", "throughput", "--fail-on", "worse")
    assert call("compare", *SIDES, *flags).exit_code == 0
    failed = call("compare", *reversed(SIDES), *flags, "--format", "json")
    assert (failed.exit_code, json.loads(failed.stdout)["gate"]["passed"]) == (1, False)
    assert "Gate failed" in failed.stderr


@pytest.mark.parametrize(("raised", "status"), [(KeyError("x"), 3), (KeyboardInterrupt(), 130)])
def test_a_bug_and_ctrl_c_have_their_own_statuses(monkeypatch, raised, status):
    def broken(*_):
        raise raised

    monkeypatch.setattr("rrbstats.cli.comparing.compared", broken)
    result = call("compare", *SIDES)
    assert result.exit_code == status
    assert "Traceback" not in result.stderr


def test_output_never_replaces_an_input(tmp_path):
    (tmp_path / "a").write_text("1\n2\n")
    (tmp_path / "link").symlink_to(tmp_path / "a")
    for target in ("a", "link"):
        assert call("export", tmp_path / "a", "-o", tmp_path / target).exit_code == 2
    assert (tmp_path / "a").read_text() == "1\n2\n"


def test_output_never_replaces_a_runs_raw_file(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "stored" / "run-v1", tmp_path / "run")
    assert call("compare", folder, "-o", next(folder.glob("*/*stdout*"))).exit_code == 2


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "out").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    assert call("compare", *SIDES, "-o", tmp_path / "out").exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("folder", "by"), [("wrk", "folder"), ("rsb", "folder"), ("rrb", "jit")])
def test_an_export_compares_as_its_files_do(tmp_path, folder, by):
    assert call("export", RECORDED / folder, "-o", tmp_path / "runs.csv").exit_code == 0
    direct, exported = (
        as_json("compare", path, "--by", by) for path in (RECORDED / folder, tmp_path / "runs.csv")
    )
    assert exported["comparisons"] == direct["comparisons"]


def test_output_left_in_the_results_folder_changes_nothing(tmp_path, monkeypatch):
    shutil.copytree(WRK, tmp_path / "results")
    monkeypatch.chdir(tmp_path / "results")
    before = as_json("compare", ".", "--by", "folder")["comparisons"]
    for command in ("compare", "summary", "inspect", "export"):
        for ending in ("csv", "json", "md", "tex", "txt"):
            assert call(command, WRK, "--by", "folder", "-o", f"{command}.{ending}").exit_code == 0
    assert as_json("compare", ".", "--by", "folder")["comparisons"] == before


def test_summary_takes_the_flags_of_process_rb():
    flags = ("-c", "RUBY_VERSION,env-RUBYOPT", "-p", "-e", "0.01", "--format", "process")
    found = json.loads(call("summary", "-i", RECORDED / "rrb" / "*.json", *flags).stdout)
    runs = {name: cohort["full_runs"] for name, cohort in found["processed"]["cohort"].items()}
    assert runs == {"3.1.2,": 20, "3.1.2,--yjit": 10}


def test_summary_has_a_group_per_path():
    assert [(g["name"], g["runs"]) for g in as_json("summary", *SIDES)["groups"]] == [
        ("glibc", 12),
        ("yjit", 12),
    ]


def test_inspect():
    found = as_json("inspect", RECORDED / "rrb")
    assert (found["formats"], found["labels"]["jit"]) == ({"rrb": 30}, {"off": 20, "yjit": 10})


def test_completion():
    asked = {
        "_RRBSTATS_COMPLETE": "bash_complete",
        "COMP_WORDS": "rrbstats compare --fail",
        "COMP_CWORD": "2",
    }
    assert "--fail-on" in call(prog_name="rrbstats", env=asked).stdout


def imported(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *PROGRAM[1:], *arguments],
        capture_output=True,
        text=True,
        cwd=ROOT,
        check=True,
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("command", ["compare", "summary"])
def test_slow_libraries_stay_unloaded(command):
    found = imported(command, WRK, "--by", "folder")
    assert "numpy" in found
    assert not found & {"pandas", "matplotlib", "scipy.stats"}


def test_help_needs_no_numpy():
    assert {"click", "numpy"} & imported("--help") == {"click"}


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*PROGRAM, "export", WRK], stdout=writer, stderr=subprocess.PIPE, cwd=ROOT
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    screen, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run(
        [*PROGRAM, "compare", *SIDES, "--metric", "throughput"],
        stdout=terminal,
        env=environment,
        cwd=ROOT,
        check=True,
    )
    assert (b"\x1b[32mbetter" in os.read(screen, 9999)) is coloured
    os.close(screen)
    os.close(terminal)
