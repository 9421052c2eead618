"""One shell command and every process that comes of it, held by a keeper."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple, Self

import psutil

from rrbstats.model import UsageError
from rrbstats.model.text import listing

from . import keeper


class Exit(NamedTuple):
    """How a command ended: its status, wall and CPU seconds, and peak memory in bytes."""

    status: int
    time: float
    cpu: float
    memory: float

    def __str__(self) -> str:
        # The shell reports a child's death by a signal as 128 and its number.
        number = -self.status if self.status < 0 else self.status - 128
        names = {each.value: each.name for each in signal.Signals}
        if self.status < 0:
            return f"was killed by {names.get(number, f'signal {number}')}"
        cause = f" ({names[number]})" if number in names else ""
        return f"exited with status {self.status}{cause}"


class Job:
    """A running command. Leaving the `with` block ends all its processes.

    Attributes
    ----------
    began
        When it was set going, by `time.monotonic`.
    exit
        How the command itself ended, once it has.
    is_empty
        Whether all its descendants are known to have ended too.
    """

    def __init__(self, command: str, files: tuple[Path, ...], variables: Mapping[str, str]) -> None:
        """`files` take standard output and standard error; one file takes both."""
        self.began = time.monotonic()
        self.exit: Exit | None = None
        self.is_empty = False
        self._unread = b""
        self._left: list[str] | None = None
        with ExitStack() as stack:
            streams = [stack.enter_context(path.open("ab")).fileno() for path in files]
            script = [sys.executable, "-I", "-S", keeper.__file__]
            arguments = (Path(psutil.__file__).parent.parent, streams[0], streams[-1])
            self._keeper = subprocess.Popen(
                [*script, *map(str, arguments)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=streams,
                env={**os.environ, **variables, keeper.COMMAND_VARIABLE: command},
                start_new_session=True,
            )
        assert self._keeper.stdin and self._keeper.stdout
        self._orders, self._reports = self._keeper.stdin, self._keeper.stdout

    def __enter__(self) -> Self:
        try:
            self.listen(None)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._orders, suppress(BrokenPipeError):
            # A forked copy of this process may hold the pipe open, so closing it is not enough.
            self._orders.write(b"\n")
        with self._reports:
            while self._take_report():
                pass
        if self._left is None and not self.is_empty:
            # The keeper died. It is not yet reaped, so no other session can have its pid.
            keeper.end_family(self._keeper.pid)
        self._keeper.wait()
        if self._left:
            raise UsageError(
                f"a command left processes that cannot be ended (pid {listing(self._left)}); "
                "end them yourself, and give --stop a command that does"
            )

    def listen(self, seconds: float | None) -> None:
        """Wait for news of the command, for at most this long."""
        if select.select([self._reports], [], [], seconds)[0] and not self._take_report():
            raise UsageError(
                "the process that watches over a command was killed; carry on with --resume"
            )

    def processes(self) -> list[psutil.Process]:
        return keeper.family_of(self._keeper.pid)

    def _take_report(self) -> bool:
        news = self._reports.read(4096)
        *lines, self._unread = (self._unread + news).split(b"\n")
        for line in lines:
            word, *figures = line.decode().split()
            if word == "began":
                self.began = float(figures[0])
            elif word == "ended":
                self.exit = Exit(int(figures[0]), *map(float, figures[1:]))
            elif word == "left":
                self._left = figures
            else:
                self.is_empty = True
        return bool(news)
