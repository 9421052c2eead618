import subprocess
import sys
import time

import pytest

import rrbstats as rrb
from rrbstats.readers import parallel
from tests.places import RECORDED, ROOT


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(parallel, "BYTES_PER_WORKER", 1)
    monkeypatch.setattr(parallel, "_cores", lambda: 2)


def test_workers_give_the_same_runs(eager, monkeypatch):
    read_here = []
    original = parallel.read_file

    def late(found, options):
        read_here.append(found)
        return original(found, options)

    enter = parallel.ReadAhead.__enter__

    def after_the_worker(self):
        enter(self)
        deadline = time.monotonic() + 60
        while not self._ready and time.monotonic() < deadline:
            self.tend()
            time.sleep(0.01)
        return self

    with monkeypatch.context() as patched:
        patched.setattr(parallel, "read_file", late)
        patched.setattr(parallel.ReadAhead, "__enter__", after_the_worker)
        together = rrb.load(RECORDED / "rrb", pattern="{tool}_ruby_*.json")
    monkeypatch.setattr(parallel, "_cores", lambda: 1)
    alone = rrb.load(RECORDED / "rrb", pattern="{tool}_ruby_*.json")
    assert len(read_here) < 30
    assert together.to_records() == alone.to_records()


def test_a_worker_that_dies_loses_nothing(eager, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    assert len(rrb.load(RECORDED / "rrb")) == 30


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import rrbstats, rrbstats.readers.parallel as p\n"
        "p.BYTES_PER_WORKER, p._cores = 1, lambda: 2\n"
        f"print(len(rrbstats.load({str(RECORDED / 'same-config')!r})))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=ROOT)
    assert (done.stdout, done.stderr) == ("240\n", "")
