"""Measure how often rrbstats is wrong, beside two common alternatives.

usage: python benchmarks/calibration.py [TRIALS]

Prints the Markdown tables of docs/statistics.md. Everything is seeded. The real runs are
data/recorded/same-config, where any difference is false; the rest is simulated.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks import designs
from benchmarks.trials import error_rates, planned_power, sequential_trials

SEED = 20


def print_table(title: str, columns: list[str], rows: list[list[str]]) -> None:
    print(f"\n### {title}\n")
    for cells in (columns, ["---", *["--:"] * (len(columns) - 1)], *rows):
        print(f"| {' | '.join(cells)} |", flush=True)


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def false_alarms(trials: int) -> None:
    rows = []
    for name, design in designs.NO_CHANGE.items():
        rates = error_rates(design(np.random.default_rng(SEED), trials, 0.0), 0.0)
        figures = (rates.verdicts, rates.per_run, rates.pooled, rates.covered, rates.warned)
        rows.append([name, *map(share, figures)])
    columns = ["rrbstats", "Mann-Whitney per run", "Pooled requests", "Interval covers", "Warns"]
    print_table("False verdicts", ["No true change", *columns], rows)


def power(trials: int) -> None:
    rows = []
    for name, change in designs.CHANGES:
        made = designs.NO_CHANGE[name](np.random.default_rng(SEED), trials // 2, change)
        rates = error_rates(made, change, pooled=False)
        rows.append([name, f"{change:+.0%}", share(rates.right), share(rates.per_run)])
    print_table("Changes found", ["Design", "Injected", "rrbstats", "Mann-Whitney per run"], rows)


def planning(trials: int) -> None:
    rows = [
        [f"{spread:.0%}", f"{detect:.0%}", share(planned_power(SEED, trials, spread, detect))]
        for spread, detect in ((0.02, 0.02), (0.05, 0.03), (0.10, 0.05))
    ]
    print_table("Power delivered by `runs_needed`", ["Spread", "`--detect`", "Found"], rows)


def sequential(trials: int) -> None:
    rows = []
    for candidates, metrics, change in ((1, 1, 0.0), (3, 3, 0.0), (1, 1, 0.15)):
        rounds = sequential_trials(SEED, trials // 2, candidates, metrics, change)
        stopped = [each for each in rounds if each]
        median = f"{np.median(stopped):.0f}" if change else "-"
        found = share(Counter(map(bool, rounds))[True] / len(rounds))
        rows.append([f"{candidates} x {metrics}", f"{change:+.0%}", found, median])
    columns = ["Candidates x metrics", "Injected", "Called better or worse", "Median rounds"]
    print_table("Sequential stopping on the real runs, up to 100 rounds", columns, rows)


if __name__ == "__main__":
    for table in (false_alarms, power, planning, sequential):
        table(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
