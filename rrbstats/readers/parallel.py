"""Reading a large set of files on several cores.

The workers are fresh interpreters that run this module. multiprocessing does not start them:
forking is unsafe beside Jupyter's threads, and spawning runs the user's script again.
"""

import os
import pickle
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rrbstats.model import InputError

from .discovery import Found
from .opening import read_file
from .reading import Reading, ReadOptions

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# A worker takes about as long to start as this many bytes take to read.
BYTES_PER_WORKER = 24 * 2**20
_MOST_WORKERS = 7
# Each worker has this many files in hand, so that it need not wait while the caller reads.
_IN_HAND = 6
_BUFFER_BYTES = 2**22

Outcome = Reading | InputError


class _Worker:
    """One process, and the files that it has been asked for."""

    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
            self.line = _connection(ours.detach())
        self.asked: deque[Path] = deque()

    def end(self) -> None:
        self.line.close()
        self.process.kill()
        self.process.wait()


class ReadAhead:
    """Gives files' outcomes in order, while workers read from the far end of the list.

    A file that no worker has finished is read by the caller, so a worker that dies costs only time.
    """

    def __init__(self, files: Mapping[Path, Found], options: ReadOptions) -> None:
        self._files, self._options = files, options
        sizes = {key: key.stat().st_size for key in files if key.is_absolute() and key.is_file()}
        # /dev/stdin and its like mean something else in another process.
        self._waiting = {key: None for key in sizes if files[key].path.parts[1:2] != ("dev",)}
        self._ready: dict[Path, Outcome] = {}
        self._workers: list[_Worker] = []
        worthwhile = min(sum(sizes.values()) // BYTES_PER_WORKER, len(sizes) // (2 * _IN_HAND))
        possible = os.name == "posix" and sys.executable and not hasattr(sys, "frozen")
        self._count = min(worthwhile, _cores() - 1, _MOST_WORKERS) if possible else 0

    def __enter__(self) -> Self:
        with suppress(OSError):
            for _ in range(self._count):
                self._workers.append(_Worker())
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.end()

    def outcome(self, key: Path) -> Outcome:
        self._waiting.pop(key, None)
        self.tend()
        return self._ready.pop(key, None) or read_file(self._files[key], self._options)

    def tend(self) -> None:
        """Collect what the workers have finished, and hand them more."""
        for worker in list(self._workers):
            try:
                while worker.asked and worker.line.poll():
                    self._ready[worker.asked.popleft()] = worker.line.recv()
                while self._waiting and len(worker.asked) < _IN_HAND:
                    worker.asked.append(key := self._waiting.popitem()[0])
                    worker.line.send((self._files[key], self._options))
            except (OSError, EOFError, pickle.PickleError):
                self._workers.remove(worker)
                worker.end()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _connection(descriptor: int) -> "Connection[Any, Any]":
    # Imported here, since small loads never need it.
    from multiprocessing.connection import Connection

    return Connection(descriptor)


def serve() -> None:
    """Answer requests for files on standard input, which is a socket, until it closes."""
    line = _connection(0)
    with suppress(EOFError):
        while True:
            outcome = read_file(*line.recv())
            if isinstance(outcome, Reading):
                # Measures remember their statistics, so these too are worked out on this core.
                for run in outcome.runs:
                    for metric in run.default_metrics:
                        run.value(metric)
            line.send(outcome)
