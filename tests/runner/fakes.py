"""Commands with made-up results, and checks on the processes that they leave."""

import json
import shlex
import socket
import sys
import time
from contextlib import suppress

import psutil
import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's child subreaper")

PYTHON = f"{shlex.quote(sys.executable)} -I -S"


def fps(base, step=3):
    """Print as OptCarrot does, with a scatter that depends only on the round."""
    return f"echo fps: {base}.$((RRBSTATS_ROUND * {step} % 10)); echo checksum: 59662"


def in_round(number, command, otherwise):
    return f"if [ $RRBSTATS_ROUND = {number} ]; then {command}; else {otherwise}; fi"


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_text())


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def server(port):
    return f"{PYTHON} -m http.server -b 127.0.0.1 -p HTTP/1.1 {port}"


def family(pids):
    """Leave a child and a daemon behind, and write their pids to a file once both are running."""
    daemon = f"{PYTHON} -c 'import os, time; os.setsid(); print(os.getpid(), flush=True); "
    daemon += "time.sleep(60)'"
    draft = f"{pids}.draft"
    return (
        f"sleep 60 & echo $! > {draft}; ({daemon} >> {draft} &); "
        f"until [ $(wc -l < {draft}) = 2 ]; do sleep 0.01; done; mv {draft} {pids}"
    )


def living(pids):
    """List those of a file's pids that still run."""
    found = []
    for pid in map(int, pids.read_text().split()):
        with suppress(psutil.NoSuchProcess):
            found += [pid] if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE else []
    return found


def wait_for(condition):
    deadline = time.monotonic() + 45
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
