"""A small process that starts one command, times it, and ends all that it leaves behind.

It runs as a script in a session of its own, so it outlives a runner that is killed. It reports
on standard output, and clears up when standard input ends. It imports little, to start quickly.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

# Spelled out, since importing `typing` would slow every run's start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import psutil

GRACE_SECONDS = 5.0
# As an argument, the command would show in `ps`, and make `pkill -f` match its own shell.
COMMAND_VARIABLE = "RRBSTATS_COMMAND"

_SHELL = "/bin/sh"
_PR_SET_CHILD_SUBREAPER = 36
# The shell gives its pid and waits for the word, so that its own start is not timed.
_GATED = (
    "echo $$ >&3; exec 3>&-; read -r _ || exit; exec </dev/null; "
    f'eval "unset {COMMAND_VARIABLE}; ${COMMAND_VARIABLE}"'
)
# A process inherits its parent's peak memory across exec, so it must be born of a small one.
_GO_BETWEEN = f'{_SHELL} -c "$0" sh; :'
_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


def family_of(keeper: int) -> "list[psutil.Process]":
    """List a keeper's living descendants, and the orphans that are still in its session."""
    import psutil

    found = {}
    with suppress(psutil.Error):
        found = {each.pid: each for each in psutil.Process(keeper).children(recursive=True)}
    for pid in set(psutil.pids()).difference(found, [0, keeper]):
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == keeper:
                found[pid] = psutil.Process(pid)
    living = []
    for each in found.values():
        with suppress(psutil.Error):
            living += [each] if each.status() != psutil.STATUS_ZOMBIE else []
    return living


def end_family(keeper: int, is_gone: Callable[[], bool] = lambda: True) -> list[int]:
    """Ask a keeper's processes to end, then kill them. Give the pids of any that remain.

    `is_gone` confirms an empty list, which can miss a process that is just being born.
    """
    import psutil

    began = time.monotonic()
    asked: set[psutil.Process] = set()
    while (family := family_of(keeper)) or not is_gone():
        waited = time.monotonic() - began
        if waited > 2 * GRACE_SECONDS:
            return [each.pid for each in family]
        for each in family:
            # psutil refuses to signal a pid that has passed to another process.
            with suppress(psutil.Error):
                if waited > GRACE_SECONDS:
                    each.kill()
                elif each not in asked:
                    each.terminate()
        asked.update(family)
        time.sleep(0.01)
    return []


def _adopt_orphans() -> bool:
    """Have orphaned descendants, daemons among them, become this process's children."""
    if sys.platform != "linux":
        return False
    import ctypes

    arguments = map(ctypes.c_ulong, (1, 0, 0, 0))
    return bool(ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *arguments) == 0)


def _say(*words: object) -> None:
    with suppress(BrokenPipeError):
        os.write(1, f"{' '.join(map(str, words))}\n".encode())


def _spawn(stdout: int, stderr: int, *, adopting: bool) -> tuple[int, int]:
    """Start the shell as a child. Give its pid, and the pipe that sets it going."""
    (gate, opener), (listener, announcer) = os.pipe(), os.pipe()
    descriptors = (gate, stdout, stderr, announcer)
    for each in descriptors:
        os.set_inheritable(each, False)
    first = os.posix_spawn(
        _SHELL,
        ["sh", "-c", *((_GO_BETWEEN, _GATED) if adopting else (_GATED,))],
        os.environ,
        file_actions=[(os.POSIX_SPAWN_DUP2, old, new) for new, old in enumerate(descriptors)],
        setpgroup=0,
        setsigdef=(*_ENDINGS, signal.SIGPIPE, signal.SIGXFSZ),
    )
    os.close(announcer)
    pid = int(os.read(listener, 32))
    if adopting:
        os.kill(first, signal.SIGKILL)
        os.waitpid(first, 0)
    return pid, opener


def _watch(pid: int, opener: int, childless: threading.Event, adopting: bool) -> None:
    began = time.monotonic()
    os.write(opener, b"\n")
    _say("began", began)
    with suppress(ChildProcessError):
        while True:
            ended, status, usage = os.wait4(-1, 0)
            if ended == pid:
                wall, cpu = time.monotonic() - began, usage.ru_utime + usage.ru_stime
                peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
                _say("ended", os.waitstatus_to_exitcode(status), wall, cpu, peak)
                pid = 0
    if adopting:
        _say("empty")
    childless.set()


def _main(psutil_folder: str, stdout: str, stderr: str) -> None:
    sys.path.append(psutil_folder)
    for number in _ENDINGS:
        # The read below is taken up again after the handler, and then finds the end of input.
        signal.signal(number, lambda *_: os.dup2(os.open(os.devnull, os.O_RDONLY), 0))
    adopting, childless = _adopt_orphans(), threading.Event()
    shell = _spawn(int(stdout), int(stderr), adopting=adopting)
    threading.Thread(target=_watch, args=(*shell, childless, adopting), daemon=True).start()
    try:
        os.read(0, 1)
    finally:
        if not (adopting and childless.is_set()):
            _say("left", *end_family(os.getpid(), childless.is_set))


if __name__ == "__main__":
    _main(*sys.argv[1:])
