import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from rrbstats.cli import main
from tests.runner.fakes import family, fps, linux_only, living, manifest_of, wait_for

COMMAND = [sys.executable, "-m", "rrbstats"]
SLOWER = [f"main={fps(60)}", f"pr={fps(50, 7)}"]


def call(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_a_regression_fails_the_gate_and_every_report_is_written(tmp_path):
    reports = [tmp_path / name for name in ("result.json", "comment.md", "report.html")]
    flags = [word for path in reports for word in ("--report", path)]
    done = call("run", *SLOWER, "-o", tmp_path, "--fail-on", "worse", "--budget", "1h30m", *flags)
    assert done.exit_code == 1, done.stderr
    assert done.stdout.startswith("pr is worse than main.")
    assert "round 1/100" in done.stderr
    assert "every row is decided" in done.stderr
    for path in reports:
        assert "pr is worse than main" in path.read_text()
    later = call("compare", tmp_path, "--format", "json", "--fail-on", "worse")
    assert json.loads(later.stdout) == json.loads(reports[0].read_text())
    assert call("compare", tmp_path).exit_code == 0


def test_a_failure_is_shown_with_its_output_as_plain_text(tmp_path):
    done = call("run", "a=true", r"b=printf 'no \033[2Jgem' >&2; exit 1", "-o", tmp_path)
    assert (done.exit_code, done.stdout) == (2, "")
    assert r"| no \x1b[2Jgem" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ruby old.rb --n=1", "b=true"], "has no name"),
        (["a=true", "a=false"], "two sides are named"),
        ([], "two or more sides"),
        ([*SLOWER, "--budget", "soon"], "not a duration"),
        ([*SLOWER, "--report", "result.pdf"], "names no format"),
        ([*SLOWER, "--report", "absent/result.md"], "does not exist"),
        ([*SLOWER, "--report", "out/manifest.json"], "results are kept there"),
        ([*SLOWER, "--report", "out/pr/side.json"], "results are kept there"),
    ],
)
def test_a_bad_call_is_refused_before_measuring(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    done = call("run", *arguments, "-o", "out")
    assert done.exit_code == 2
    assert message in done.stderr
    assert not list(tmp_path.iterdir())


@linux_only
@pytest.mark.parametrize(
    ("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_a_run_killed_mid_round_leaves_no_process_and_resumes(tmp_path, ending, status):
    pids, log, folder = tmp_path / "pids", tmp_path / "log", tmp_path / "results"
    # The sixth run, which is the second of round 3, hangs after printing a false result.
    hang = f"echo fps: 1.0; {family(pids)}; sleep 60"
    measure = f"echo >> {log}; if [ $(wc -l < {log}) = 6 ]; then {hang}; fi; {{}}"
    arguments = ["run", *SLOWER, "-o", folder, "--rounds", "4", "--measure", measure]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as runner:
        try:
            wait_for(pids.exists)
            assert len(living(pids)) == 2
        finally:
            os.killpg(runner.pid, ending)
    assert runner.returncode == status
    if ending == signal.SIGKILL:
        wait_for(lambda: not living(pids))
    assert living(pids) == []
    kept = manifest_of(folder)["runs"]
    assert len(kept) == 5
    done = call(*arguments, "--resume", "--format", "json")
    (row,) = json.loads(done.stdout)["comparisons"]
    assert (row["baseline_runs"], row["candidate_runs"], row["verdict"]) == (4, 4, "worse")
    assert manifest_of(folder)["runs"][:5] == kept
    assert len(log.read_text()) == 9


def test_a_terminal_gets_a_live_line(tmp_path):
    ours, theirs = pty.openpty()
    arguments = [*COMMAND, "run", *SLOWER, "-o", tmp_path]
    terminal = {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
    seen = b""
    with subprocess.Popen(arguments, stderr=theirs, stdout=subprocess.DEVNULL, env=terminal):
        os.close(theirs)
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
            while more := screen.read(4096):
                seen += more
    assert b"round 2/100  0/1 decided  pr fps no interval yet  running main" in seen
    assert b"1/1 decided  pr fps -1" in seen


def test_help_does_not_import_numpy():
    check = "import sys, rrbstats.cli.run; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
