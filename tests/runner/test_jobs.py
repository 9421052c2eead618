import subprocess

import psutil
import pytest

from rrbstats import UsageError
from rrbstats.runner import keeper
from rrbstats.runner.commands import Commands
from rrbstats.runner.jobs import Job
from rrbstats.runner.trial import RunFailedError, Trial
from tests.runner.fakes import PYTHON, family, linux_only, living, wait_for


def finished(command, tmp_path):
    with Job(command, (tmp_path / "output",), {}) as job:
        while job.exit is None:
            job.listen(None)
    return job.exit


@linux_only
def test_peak_memory_is_the_commands_own(tmp_path):
    # Even the smallest Python holds more than 5 MB, and a shell less.
    assert finished("true", tmp_path).memory < 5e6
    assert 100e6 < finished(f"{PYTHON} -c 'b\"x\" * 100_000_000'", tmp_path).memory < 130e6


def test_wall_and_cpu_time_cover_the_shells_children(tmp_path):
    spin = "import time\nwhile time.process_time() < 0.05: pass"
    ended = finished(f"{PYTHON} -c '{spin}'; sleep 0.05", tmp_path)
    assert ended.cpu >= 0.05
    assert ended.time >= 0.1


def test_a_command_runs_as_it_would_in_a_plain_shell(tmp_path):
    command = """# a comment
        cat; echo "$# '$RRBSTATS_COMMAND'" é; yes | head -1; sh -c 'kill -INT $$; echo deaf'; exit 7
    """
    assert finished(command, tmp_path).status == 7
    assert (tmp_path / "output").read_text() == "0 '' é\ny\n"
    assert finished("echo 'unclosed", tmp_path).status == 2


@linux_only
def test_children_and_daemons_end_with_the_command_and_no_other_process_does(tmp_path):
    with subprocess.Popen(["sleep", "60"]) as bystander:
        try:
            assert finished(family(tmp_path / "pids"), tmp_path).status == 0
            assert living(tmp_path / "pids") == []
            finished("kill 0", tmp_path)
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_a_process_that_ignores_sigterm_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(keeper, "GRACE_SECONDS", 1)
    pids = tmp_path / "pids"
    command = f"trap '' TERM; sleep 60 & echo $! > {pids}; wait"
    with subprocess.Popen(["sh", "-c", command], start_new_session=True) as leader:
        wait_for(lambda: pids.exists() and living(pids))
        assert keeper.end_family(leader.pid) == []
    assert living(pids) == []


def test_the_command_ends_even_if_its_keeper_is_killed(tmp_path):
    pids = tmp_path / "pids"
    command = f"echo $$ > {pids}; sleep 60"
    with pytest.raises(UsageError, match="was killed"), Job(command, (tmp_path / "o",), {}) as job:
        wait_for(lambda: pids.exists() and living(pids))
        psutil.Process(job._keeper.pid).kill()
        job.listen(None)
    assert living(pids) == []


def test_a_command_that_hangs_is_ended_and_has_no_time(tmp_path):
    (tmp_path / "a").mkdir()
    with pytest.raises(RunFailedError, match=r"ran past the 0\.05 s timeout"):
        Trial(tmp_path, "a", 1, Commands("sleep 60"), timeout=0.05).carry_out()
