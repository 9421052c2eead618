"""Checks the throughput recovered from RSB files against wrk's own, on real wrk runs.

Each run loads a server that this script starts on 127.0.0.1. Its output is saved as text and
in RSB's layout, which drops the request count and the run time, and both are loaded. Takes about
three minutes, mostly asleep. Fails if a run that is badly off carries no `estimated` warning.
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import NamedTuple

import rrbstats
from rrbstats.readers.wrk.padding import TOLERANCE

DUMP_SCRIPT = Path(__file__).with_name("wrk_dump.lua")
PIPELINE = """
function init() batch = wrk.format():rep(4) end
function request() return batch end
"""
RESPONSE = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n%b\r\nok"

# Connections and threads. wrk opens only 8 of 10 connections when it has 4 threads.
LOADS = [(1, 1), (2, 2), (10, 1), (10, 4), (30, 1), (100, 2)]
LENGTHS = [1, 3]
# wrk's shortest --timeout is 1 s.
TOO_SLOW = 1.1

# How long the server takes over a request, in seconds.
BEHAVIOURS: dict[str, Callable[[random.Random], float]] = {
    "steady": lambda rng: rng.uniform(0.015, 0.025),
    "long-tail": lambda rng: min(rng.lognormvariate(-4.6, 1), 0.5),
    # Everything stops for the last 0.3 s of every 0.7 s, as in a garbage collection.
    "stalls": lambda rng: rng.uniform(0.005, 0.015) + _rest_of_pause(),
    "timeouts": lambda rng: rng.choices([0.01, 0.2, TOO_SLOW], weights=[97, 1, 2])[0],
    "reconnects": lambda rng: rng.lognormvariate(-3.5, 0.6),
    "pipelined": lambda rng: rng.lognormvariate(-5, 0.6),
}


def _rest_of_pause() -> float:
    left = 0.7 - time.monotonic() % 0.7
    return left if left < 0.3 else 0


class Outcome(NamedTuple):
    """One run's relative errors against wrk's own Requests/sec."""

    behaviour: str
    seconds: int
    count_is_exact: bool
    recovered: float
    process_rb: float
    flagged: bool


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    rng = random.Random()
    with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
        closing = False
        while not closing:
            behaviour = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode().strip("/")
            await asyncio.sleep(BEHAVIOURS[behaviour](rng))
            closing = behaviour == "reconnects"
            writer.write(RESPONSE % (b"Connection: close\r\n" if closing else b""))
            await writer.drain()
    writer.close()


async def record(folder: Path) -> None:
    async with await asyncio.start_server(serve, "127.0.0.1", 0, backlog=256) as server:
        port = server.sockets[0].getsockname()[1]
        for behaviour, (connections, threads), seconds in product(BEHAVIOURS, LOADS, LENGTHS):
            script = DUMP_SCRIPT.read_text() + (PIPELINE if behaviour == "pipelined" else "")
            with tempfile.NamedTemporaryFile("w", suffix=".lua") as lua:
                print(script, file=lua, flush=True)
                options = f"-t{threads} -c{connections} -d{seconds}s --timeout 1s --latency"
                url = f"http://127.0.0.1:{port}/{behaviour}"
                path = folder / f"{behaviour}_c{connections}_t{threads}_{seconds}s.txt"
                with path.open("w") as output:
                    command = ["wrk", *options.split(), "-s", lua.name, url]
                    wrk = await asyncio.create_subprocess_exec(*command, stdout=output)
                    if await wrk.wait():
                        sys.exit(f"wrk failed on {path.name}")
            settings = {"wrk_concurrency": threads, "wrk_connections": connections, "url": url}
            save_as_rsb(path, settings | {"benchmark_seconds": seconds})


def save_as_rsb(text_path: Path, settings: dict[str, object]) -> None:
    """Keep of wrk's output what RSB keeps."""
    dump = text_path.read_text().partition("-- Final Report")[2]
    latencies, rates = (
        [int(number) for number in re.findall(r"\d+", pairs)]
        for pairs in re.findall(r"\[(.*)\]", dump)
    )
    errors = {kind: int(count) for kind, count in re.findall(r"(\w+):(\d+)", dump)}
    benchmark = {"latencies": latencies, "req_per_sec": rates, "errors": errors}
    document = {"version": "wrk:2", "settings": settings, "requests": {"benchmark": benchmark}}
    text_path.with_suffix(".json").write_text(json.dumps(document) + "\n")


def outcome_of(path: Path) -> Outcome:
    (rsb,), (wrk,) = rrbstats.load(path), rrbstats.load(path.with_suffix(".txt"))
    own = wrk.value("throughput")

    def error(metric: str) -> float:
        figure = rsb.value(metric) or 0
        return abs(figure / own - 1) if own else figure

    return Outcome(
        behaviour=path.name.partition("_")[0],
        seconds=int(rsb.labels["benchmark_seconds"]),
        count_is_exact=rsb.attempts == wrk.attempts,
        recovered=error("throughput"),
        process_rb=error("histogram_throughput"),
        flagged=any(warning.code == "estimated" for warning in rsb.warnings),
    )


def table_row(name: str, outcomes: list[Outcome]) -> str:
    def median_and_worst(errors: list[float]) -> str:
        return f"{statistics.median(errors):.2%} / {max(errors):.2%}"

    unflagged = [each.recovered for each in outcomes if not each.flagged]
    cells = [
        name,
        len(outcomes),
        sum(each.count_is_exact for each in outcomes),
        median_and_worst([each.recovered for each in outcomes]),
        median_and_worst([each.process_rb for each in outcomes]),
        len(outcomes) - len(unflagged),
        f"{max(unflagged):.2%}" if unflagged else "none",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def report(outcomes: list[Outcome]) -> int:
    print(
        "| Server | Runs | Count exact | Recovered: median / worst | process.rb: median / worst "
        "| Flagged | Worst unflagged |\n|---|--:|--:|--:|--:|--:|--:|"
    )
    for behaviour, seconds in product(BEHAVIOURS, LENGTHS):
        if group := [each for each in outcomes if each[:2] == (behaviour, seconds)]:
            print(table_row(f"{behaviour}, {seconds} s", group))
    off = [each for each in outcomes if each.recovered > TOLERANCE]
    missed = sum(not each.flagged for each in off)
    print(f"\n{len(off)} of {len(outcomes)} runs are over {TOLERANCE:.1%} off; {missed} unflagged.")
    return 1 if missed else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="record here, or reuse what is recorded here")
    kept = parser.parse_args().keep
    with tempfile.TemporaryDirectory() as scratch:
        folder = kept or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        if not any(folder.glob("*.json")):
            try:
                asyncio.run(record(folder))
            except FileNotFoundError as error:
                sys.exit(f"{error.filename} was not found; install it (apt-get install wrk)")
        return report([outcome_of(path) for path in sorted(folder.glob("*.json"))])


if __name__ == "__main__":
    sys.exit(main())
