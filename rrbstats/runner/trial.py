"""One side's turn in one round: start, wait, warm up, measure, stop."""

import math
import os
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import get_args

import msgspec

from rrbstats.model.files import write_atomically
from rrbstats.readers.runs.manifest import Entry, Part, file_of

from .address import Address
from .commands import Commands
from .jobs import Exit, Job
from .memory import MemorySampler

_READY_SECONDS = 120.0
_KNOCK_SECONDS = 0.005
_LONGEST_WAIT_SECONDS = 60.0
_OUTPUT: tuple[Part, ...] = ("stdout.txt", "stderr.txt")


class RunFailedError(Exception):
    """Why a run does not count, and which of its files show it. The reason goes in the manifest."""

    def __init__(self, reason: str, parts: tuple[Part, ...] = _OUTPUT, detail: str = "") -> None:
        super().__init__(reason)
        self.parts = parts
        self.detail = detail


class Trial:
    """Runs one side's commands once, with their output going straight to the folder."""

    def __init__(
        self, folder: Path, side: str, round: int, commands: Commands, timeout: float | None
    ) -> None:
        self.entry = Entry(round, side, timestamp=time.time())
        self._folder = folder
        self._commands = commands
        self._timeout = timeout
        self._sampler: MemorySampler | None = None

    def file(self, part: Part) -> Path:
        return file_of(self._folder, self.entry.side, self.entry.round, part)

    def carry_out(self) -> Entry:
        """Give the run's figures, or raise `RunFailedError`. No process is left either way."""
        # What an interrupted attempt wrote is no result.
        for part in get_args(Part):
            self.file(part).unlink(missing_ok=True)
        commands, startup = self._commands, None
        address = commands.address
        with ExitStack() as stack:
            if commands.start and address:
                address.require_free()
                server = stack.enter_context(self._job(commands.start, ("start.txt",)))
            try:
                if address:
                    startup = round(self._wait_until_ready(server, address), 6)
                    self._sampler = MemorySampler(server)
                self._hook("--warmup", commands.warmup, "warmup.txt")
                try:
                    ended = self._finish("the command", commands.measure, _OUTPUT)
                finally:
                    sampler, self._sampler = self._sampler, None
                if sampler and address:
                    sampler.sample()
                    self._check_alive(server, "during the run")
                    if not address.is_listening():
                        raise RunFailedError("the server stopped listening", ("start.txt",))
            except BaseException:
                self._sampler = None
                with suppress(RunFailedError):
                    self._hook("--stop", commands.stop, "stop.txt")
                raise
            self._hook("--stop", commands.stop, "stop.txt")
        with self.file("stdout.txt").open("ab") as output:
            os.fsync(output.fileno())
        if sampler and sampler.trace.bytes:
            write_atomically(self.file("memory.json"), msgspec.json.encode(sampler.trace) + b"\n")
        return msgspec.structs.replace(
            self.entry,
            time=round(ended.time, 9),
            cpu=round(ended.cpu, 6),
            memory=ended.memory,
            startup=startup,
            memory_samples=len(sampler.trace.bytes) if sampler else 0,
        )

    def _job(self, command: str, parts: tuple[Part, ...]) -> Job:
        return Job(command, tuple(map(self.file, parts)), {"RRBSTATS_ROUND": str(self.entry.round)})

    def _hook(self, name: str, command: str | None, part: Part) -> None:
        if command:
            self._finish(name, command, (part,))

    def _finish(self, name: str, command: str, parts: tuple[Part, ...]) -> Exit:
        with self._job(command, parts) as job:
            deadline = job.began + (self._timeout or math.inf)
            while job.exit is None:
                pause = self._sampler.sample_if_due() if self._sampler else _LONGEST_WAIT_SECONDS
                left = deadline - time.monotonic()
                job.listen(max(0.0, min(pause, left)))
                if job.exit is None and left <= 0:
                    raise RunFailedError(f"{name} ran past the {self._timeout:g} s timeout", parts)
            ended = job.exit
        if ended.status:
            raise RunFailedError(f"{name} {ended}", parts)
        return ended

    def _wait_until_ready(self, server: Job, address: Address) -> float:
        patience = self._timeout or _READY_SECONDS
        while (left := server.began + patience - time.monotonic()) > 0:
            if address.is_ready(left):
                return time.monotonic() - server.began
            self._check_alive(server, "before it was ready")
            time.sleep(_KNOCK_SECONDS)
        raise RunFailedError(f"the server was not ready within {patience:g} s", ("start.txt",))

    def _check_alive(self, server: Job, when: str) -> None:
        server.listen(0)
        # A command that hands over to a daemon ends well. With --stop, the daemon may be another's.
        if server.exit and (server.exit.status or (server.is_empty and not self._commands.stop)):
            raise RunFailedError(f"the server {server.exit} {when}", ("start.txt",))
