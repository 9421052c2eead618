"""Reading a large set of files on several cores.

The workers are fresh interpreters that run this module. multiprocessing is not used: forking is
unsafe beside Jupyter's threads, and spawning runs the user's script again.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

from rrbstats.model import InputError

from .discovery import Found
from .opening import read_file
from .reading import Reading, ReadOptions

# A worker takes about as long to start as this many bytes take to read.
BYTES_PER_WORKER = 24 * 2**20
_MOST_WORKERS = 7
# Files are handed out a few at a time, so that a worker need not wait while the caller reads.
_BATCH = 4

Outcome = Reading | InputError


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
        self._workers: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []
        worthwhile = min(sum(sizes.values()) // BYTES_PER_WORKER, len(sizes) // (2 * _BATCH))
        self._count = min(worthwhile, _cores() - 1, _MOST_WORKERS)

    def __enter__(self) -> Self:
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        for _ in range(self._count if sys.executable and not hasattr(sys, "frozen") else 0):
            with suppress(OSError):
                pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
                worker = subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=quiet, env=environment
                )
                feeder = threading.Thread(target=self._feed, args=(worker.stdin, worker.stdout))
                self._workers.append((worker, feeder))
                feeder.start()
        return self

    def __exit__(self, *_: object) -> None:
        for worker, feeder in self._workers:
            with suppress(OSError), worker:
                worker.kill()
                feeder.join()

    def outcome(self, key: Path) -> Outcome:
        self._waiting.pop(key, None)
        return self._ready.pop(key, None) or read_file(self._files[key], self._options)

    def _feed(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        # Ends when no full batch is left, or the worker is gone.
        with suppress(KeyError, OSError, EOFError, pickle.PickleError):
            sent = self._send(requests)
            while True:
                following = self._send(requests)
                self._ready.update(zip(sent, pickle.load(replies), strict=True))
                sent = following

    def _send(self, requests: IO[bytes]) -> list[Path]:
        keys = [self._waiting.popitem()[0] for _ in range(_BATCH)]
        pickle.dump(([self._files[key] for key in keys], self._options), requests)
        requests.flush()
        return keys


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def serve() -> None:
    """Answer requests for files until standard input closes."""
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    if sys.platform == "linux":
        import fcntl

        # With the usual 64 kB, each read would wait its turn for the caller's interpreter lock.
        with suppress(OSError):
            fcntl.fcntl(replies, fcntl.F_SETPIPE_SZ, 2**20)
    with suppress(EOFError):
        while True:
            files, options = pickle.load(sys.stdin.buffer)
            outcomes = [read_file(found, options) for found in files]
            replies.write(pickle.dumps(outcomes, pickle.HIGHEST_PROTOCOL))
            replies.flush()
