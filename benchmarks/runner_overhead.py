"""Measures how much `rrbstats run` adds to a command's time, beside hyperfine with no shell.

The two tools take turns, so that drift hits both. Takes about half a minute and needs a quiet
machine. Fails if the median time of any command is 5 ms or more above hyperfine's.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import rrbstats
from rrbstats.runner import run

# By path, since `true` alone would be the shell's built-in.
COMMANDS = (f"{shutil.which('true')}", "sleep 0.01", "sleep 0.1")
LIMIT_SECONDS = 0.005
ROUNDS = 5


def times_in(path: Path) -> list[float]:
    return [value for each in rrbstats.load(path) if (value := each.value("time")) is not None]


def by_hyperfine(command: str, folder: Path) -> list[float]:
    export = folder / "hyperfine.json"
    flags = ["--shell=none", f"--runs={2 * ROUNDS}", f"--export-json={export}"]
    subprocess.run(["hyperfine", *flags, command], check=True, capture_output=True)
    return times_in(export)


def by_rrbstats(command: str, folder: Path) -> tuple[list[float], float]:
    """Also give the seconds for each run that were spent outside its measured time."""
    began = time.monotonic()
    run({"a": command, "b": command}, folder / "run", rounds=ROUNDS)
    spent = time.monotonic() - began
    times = times_in(folder / "run")
    return times, (spent - sum(times)) / len(times)


def added_to(command: str, turns: int) -> float:
    ours: list[float] = []
    theirs: list[float] = []
    gaps = []
    for _ in range(turns):
        with tempfile.TemporaryDirectory() as folder:
            theirs += by_hyperfine(command, Path(folder))
            times, gap = by_rrbstats(command, Path(folder))
        ours += times
        gaps.append(gap)
    reference, measured, gap = map(statistics.median, (theirs, ours, gaps))
    figures = (reference, measured, measured - reference, gap)
    print(f"{command:16}{len(ours):6}" + "".join(f"{1000 * each:14.2f}" for each in figures))
    return measured - reference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=5, help=f"of {2 * ROUNDS} runs for each tool")
    turns = parser.parse_args().turns
    if not shutil.which("hyperfine"):
        sys.exit("hyperfine is not installed")
    columns = ("hyperfine", "rrbstats", "added", "between runs")
    print(f"{'medians, in ms':16}{'runs':>6}" + "".join(f"{each:>14}" for each in columns))
    worst = max(added_to(command, turns) for command in COMMANDS)
    if worst >= LIMIT_SECONDS:
        sys.exit(f"rrbstats added {1000 * worst:.2f} ms")


if __name__ == "__main__":
    main()
