"""Time whole rrbstats processes beside what each job cannot avoid.

usage: python benchmarks/speed.py [FOLDER [REPEATS]]

Writes simulated inputs (about 1 GB) to FOLDER unless they are there, and prints the Markdown
table of docs/performance.md. Run nothing else meanwhile.
"""

import compileall
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

HERE = Path(__file__).parent
RRBSTATS = [sys.executable, "-m", "rrbstats"]
DECODE = """
import sys, pathlib, numpy, orjson
for path in pathlib.Path(sys.argv[1]).iterdir():
    orjson.loads(path.read_bytes())
"""

Command = list[str | Path]


class Job(NamedTuple):
    """A command, and the commands whose times add up to its yardstick."""

    name: str
    command: Command
    yardstick: str
    references: list[Command]
    target: float | None


def python(code: str, *arguments: Path) -> Command:
    return [sys.executable, "-c", code, *arguments]


def write_inputs(folder: Path) -> None:
    for kind in ("rrb", "rsb"):
        for scale in ("1", "10"):
            make = [sys.executable, HERE / "make_corpus.py", kind, folder / f"{kind}{scale}", scale]
            subprocess.run(make, check=True)
    record = json.loads(min((folder / "rsb1").iterdir()).read_text())
    (folder / "few.json").write_text(json.dumps(record))
    pairs = record["requests"]["benchmark"]["latencies"]
    pairs[1::2] = [count * 5000 for count in pairs[1::2]]
    record["settings"]["benchmark_seconds"] *= 5000
    (folder / "billions.json").write_text(json.dumps(record))
    rng = np.random.default_rng(1)
    for side in ("old", "new"):
        times = np.arange(100, 1100)[:, None] * rng.lognormal(0, 0.02, (1000, 10))
        line = "BenchmarkCase{}-2\t100000\t{:.1f} ns/op\t64 B/op\t2 allocs/op\n".format
        lines = (line(case, each) for case, row in enumerate(times) for each in row)
        (folder / f"{side}.txt").write_text("".join(lines))
    with (folder / "requests.csv").open("w") as table:
        table.write("side,run,request,latency (ms)\n")
        for run in range(20):
            values = enumerate(rng.lognormal(1, 0.5, 500_000).tolist())
            table.writelines(f"{'ab'[run % 2]},{run},{n},{value:.3f}\n" for n, value in values)


def jobs(folder: Path) -> Iterator[Job]:
    for name in ("rrb1", "rsb1", "rrb10", "rsb10"):
        corpus, small = folder / name, name.endswith("1")
        floor, title = [python(DECODE, corpus)], f"{name[:3].upper()} corpus x{name[3:]}"
        compare = [*RRBSTATS, "compare", corpus, "--by", "ruby"]
        yield Job(f"`compare`, {title}", compare, "floor", floor, 3 if small else 1.5)
        if small:
            script = [sys.executable, HERE / "careful_script.py", corpus]
            yield Job(f"pandas and scipy script, {title}", script, "floor", floor, None)
            plot = [*RRBSTATS, "plot", "cdf", corpus, "--by", "ruby", "-o", folder / "cdf.png"]
            both = [*floor, python("import seaborn")]
            yield Job(f"`plot cdf`, {title}", plot, "floor + `import seaborn`", both, 1.5)
    few, billions = ([*RRBSTATS, "summary", folder / f"{n}.json"] for n in ("few", "billions"))
    yield Job("`summary`, 10 billion requests", billions, "the same, 2 million", [few], 1)
    wrk = [*RRBSTATS, "compare", HERE.parent / "data" / "recorded" / "wrk", "--by", "folder"]
    imports = "import numpy, click, scipy.special"
    yield Job("`compare`, 36 wrk files", wrk, f"`{imports}`", [python(imports)], 1.3)
    for flag in ("--help", "--version"):
        yield Job(f"`{flag}`", [*RRBSTATS, flag], "`import numpy`", [python("import numpy")], 1)
    go = [*RRBSTATS, "compare", folder / "old.txt", folder / "new.txt"]
    yield Job("`compare`, 1,000 Go benchmarks", go, "the 36 wrk files", [wrk], 3)
    table = folder / "requests.csv"
    read_csv = python("import sys, pandas; pandas.read_csv(sys.argv[1])", table)
    rows = [*RRBSTATS, "compare", table, "--by", "side"]
    yield Job("`compare`, 10 million CSV rows", rows, "`pandas.read_csv`", [read_csv], 1.5)


def seconds(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def peak_megabytes(command: Command) -> float:
    """Watch the resident memory of the process and its workers, in a run that is not timed."""
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
        except psutil.Error:
            continue
        time.sleep(0.005)
    return peak / 1e6


def main(folder: Path, repeats: int) -> None:
    if not (folder / "requests.csv").exists():
        write_inputs(folder)
    # An installed package has its bytecode, as numpy does.
    compileall.compile_dir(HERE.parent / "rrbstats", quiet=1)
    print("| Job | Seconds | MB | Against | Ratio | Target |\n|---|--:|--:|---|--:|--:|")
    for job in jobs(folder):
        memory = peak_megabytes(job.command)
        pairs = [(seconds(job.command), sum(map(seconds, job.references))) for _ in range(repeats)]
        own = statistics.median(each for each, _ in pairs)
        ratio = statistics.median(each / reference for each, reference in pairs)
        cells = (job.name, f"{own:.2f}", f"{memory:.0f}", job.yardstick, f"{ratio:.2f}")
        print(f"| {' | '.join(cells)} | {job.target or '-'} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path([*sys.argv, scratch][1]), int(sys.argv[2]) if len(sys.argv) > 2 else 7)
