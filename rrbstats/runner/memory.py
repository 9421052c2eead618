"""The memory of a server's processes over time."""

import time
from contextlib import suppress

import psutil

from rrbstats.readers.runs.manifest import MemoryTrace

from .jobs import Job

_INTERVAL_SECONDS = 0.25
# Counting shared pages walks the page tables, so a large server is sampled less often.
_MOST_CPU_SHARE = 0.02


class MemorySampler:
    """Takes a sample whenever it is asked to and one is due."""

    def __init__(self, server: Job) -> None:
        self.trace = MemoryTrace([], [])
        self._server = server
        self._due = 0.0

    def sample_if_due(self) -> float:
        """Give the seconds until the next sample."""
        if time.monotonic() >= self._due:
            self.sample()
        return max(0.0, self._due - time.monotonic())

    def sample(self) -> None:
        now, spent = time.monotonic(), time.thread_time()
        if size := sum(map(_size, self._server.processes())):
            self.trace.seconds.append(round(now - self._server.began, 3))
            self.trace.bytes.append(size)
        self._due = now + max(_INTERVAL_SECONDS, (time.thread_time() - spent) / _MOST_CPU_SHARE)


def _size(process: psutil.Process) -> int:
    """Give the proportional set size, which splits a shared page among its users, or else RSS."""
    with suppress(psutil.AccessDenied, psutil.NoSuchProcess):
        if psutil.LINUX:
            return int(process.memory_full_info().pss)
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0
