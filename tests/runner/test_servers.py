import shutil
import socket

import pytest

import rrbstats as rrb
from rrbstats.runner import run
from rrbstats.runner.address import Address
from tests.runner.fakes import PYTHON, fps, free_port, linux_only, living, manifest_of, server

# Holds 100 MB, which three forked workers share.
FORKING_SERVER = """
import os, socket, sys, time
ballast = b"x" * 100_000_000
for _ in range(3):
    if not os.fork():
        time.sleep(60)
        os._exit(0)
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
time.sleep(60)
"""


@pytest.mark.skipif(not shutil.which("wrk"), reason="wrk is not installed")
def test_real_wrk_against_a_real_server(tmp_path):
    port, folder = free_port(), tmp_path / "results"
    (tmp_path / "index.html").write_text("hello")
    result = run(
        {"plain": "", "tuned": "MALLOC_ARENA_MAX=2"},
        folder,
        rounds=2,
        start=f"echo $$ >> {tmp_path}/pids; exec env {{}} {server(port)} -d {tmp_path}",
        ready=f"http://127.0.0.1:{port}/",
        warmup="echo warming {}",
        measure=f"wrk -t1 -c1 -d1s --latency http://127.0.0.1:{port}/",
        stop="echo stopping",
    )
    assert [row.metric for row in result.rows] == ["throughput", "latency.p50", "latency.p99"]
    (one,) = rrb.load(folder).where(side="tuned", round=2)
    printed = (folder / "tuned" / "002.stdout.txt").read_text().split("Requests/sec:")[1].split()[0]
    assert one.value("throughput") == float(printed)
    assert 0 < one.value("startup") <= one.measures["memory"].times[0] + 0.001
    assert one.measures["memory"].count > 1
    assert (folder / "tuned" / "002.warmup.txt").read_text() == "warming MALLOC_ARENA_MAX=2\n"
    assert (folder / "tuned" / "002.stop.txt").read_text() == "stopping\n"
    assert living(tmp_path / "pids") == []


@linux_only
def test_a_daemons_memory_counts_shared_pages_once(tmp_path):
    port, script, folder = free_port(), tmp_path / "server.py", tmp_path / "results"
    script.write_text(FORKING_SERVER)
    start = f"setsid {PYTHON} {script} {port} &"
    run({"a": "true", "b": "true"}, folder, rounds=1, start=start, ready=str(port))
    for each in rrb.load(folder):
        assert 100e6 < each.value("memory.final") < 150e6
        assert set(each.measures) == {"time", "startup", "memory"}
    assert not Address("127.0.0.1", port).is_listening()


def test_a_port_in_use_is_an_error_and_nothing_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        ready = f"127.0.0.1:{other.getsockname()[1]}"
        with pytest.raises(rrb.UsageError, match=f"{ready} is already in use"):
            run({"a": "true", "b": "true"}, tmp_path, start=f"touch {tmp_path}/x", ready=ready)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("hooks", "reason"),
    [
        ({"start": "exit 4"}, "the server exited with status 4 before it was ready"),
        ({"start": "sleep 60", "timeout": 0.1}, "the server was not ready within 0.1 s"),
        ({"warmup": "exit 5"}, "--warmup exited with status 5"),
        ({"warmup": "kill $(cat PID); while kill -0 $(cat PID); do :; done"}, "the server"),
    ],
)
def test_a_server_or_hook_that_fails_fails_the_run_and_stop_still_runs(tmp_path, hooks, reason):
    port, folder = free_port(), tmp_path / "results"
    usual = {"start": f"echo $$ > PID; exec {server(port)}", "stop": f"touch {tmp_path}/stopped"}
    hooks = {
        name: hook.replace("PID", f"{tmp_path}/pid") if isinstance(hook, str) else hook
        for name, hook in (usual | hooks).items()
    }
    with pytest.raises(rrb.UsageError, match=reason):
        run({"a": fps(1), "b": fps(2)}, folder, ready=str(port), **hooks)
    assert manifest_of(folder)["runs"][0]["failure"].startswith(reason)
    assert (tmp_path / "stopped").exists()


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("9292", Address("127.0.0.1", 9292)),
        ("tcp://localhost:9292", Address("localhost", 9292)),
        ("[::1]:9292", Address("::1", 9292)),
        ("http://localhost/up?a=1", Address("localhost", 80, "/up?a=1")),
    ],
)
def test_addresses(text, address):
    assert Address.parse(text) == address


@pytest.mark.parametrize("text", ["", "0", "99999", "a:b", "https://localhost/", "localhost:1/up"])
def test_bad_addresses(text):
    with pytest.raises(rrb.UsageError, match="is no address"):
        Address.parse(text)
