"""Running the whole decision procedure on many experiments, and counting the outcomes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

import rrbstats as rrb
from benchmarks.designs import RUNS, Experiment, faster, real_runs
from rrbstats.model import LOAD_TEST_METRICS, Design

ALPHA = 0.05
MOST_ROUNDS = 100
# Pooling is slow, and its rate is far from any limit.
MOST_POOLED = 200


@dataclass(frozen=True)
class Rates:
    """Shares of the experiments. `per_run` and `pooled` are the alternatives' significant ones."""

    verdicts: float
    right: float
    covered: float
    warned: float
    per_run: float
    pooled: float | None


def error_rates(experiments: Iterable[Experiment], change: float, *, pooled: bool = True) -> Rates:
    outcomes, pooled_alarms = [], []
    for baseline, candidate in experiments:
        result = rrb.compare(baseline, candidate, metric="throughput")
        row = result.row()
        low, high = row.interval
        outcomes.append(
            (
                row.verdict in ("better", "worse"),
                row.verdict == "better",
                low <= change <= high,
                bool(result.warnings),
                row.tests["mann-whitney"].p_value < ALPHA,
            )
        )
        has_requests = isinstance(baseline[0].measures.get("latency"), rrb.Distribution)
        if pooled and has_requests and len(pooled_alarms) < MOST_POOLED:
            requests = rrb.compare(baseline, candidate, metric="latency", level="sample").row()
            pooled_alarms.append(requests.tests["mann-whitney"].p_value < ALPHA)
    return Rates(*np.mean(outcomes, axis=0), np.mean(pooled_alarms) if pooled_alarms else None)


def planned_power(seed: int, trials: int, spread: float, detect: float) -> float:
    """Run a pilot with no change, then as many runs as it asks for, with the change."""
    rng = np.random.default_rng(seed)

    def sides(count: int, change: float) -> list[rrb.Results]:
        draws = (rng.lognormal(np.log1p(shift), spread, count) for shift in (0, change))
        return [rrb.from_values(values) for values in draws]

    found = []
    while len(found) < trials // 2:
        if needed := rrb.compare(*sides(RUNS, 0), detect=detect).row().runs_needed:
            found.append(rrb.compare(*sides(needed, detect)).row().verdict == "worse")
    return float(np.mean(found))


def sequential_trials(
    seed: int, trials: int, candidates: int, metrics: int, change: float
) -> list[int]:
    """Give the first round at which any row was better or worse in each trial, or 0 for never.

    That is stricter than the runner, which stops only when every row is decided. The real runs
    are dealt in shuffled rounds from a random start, and wrap around at the end.
    """
    rng, runs, sides = np.random.default_rng(seed), real_runs(), candidates + 1
    names = LOAD_TEST_METRICS[:metrics]
    logs = np.log([[run.value(name) for name in names] for run in runs])
    design = Design("side", tuple(map(str, range(sides))), "trial", sequential=True)

    def is_decided(slots: np.ndarray) -> bool:
        ratios = logs[slots[:, 1:]] - logs[slots[:, :1]] + np.log1p(change)
        columns = ratios.reshape(len(slots), -1).T
        # No verdict is possible before Holm's first step is passed, and this test of it is cheap.
        if min(rrb.stats.sequential_t(each).p_value or 1 for each in columns) >= ALPHA / len(
            columns
        ):
            return False
        groups = {
            str(side): rrb.Results(
                tuple(
                    faster(runs[slot], bool(side) * change, round=n, design=design, timestamp=None)
                    for n, slot in enumerate(slots[:, side].tolist())
                )
            )
            for side in range(sides)
        }
        rows = rrb.compare(groups, metric=names).rows
        return any(row.verdict in ("better", "worse") for row in rows)

    stops = []
    for start in rng.integers(0, len(runs), trials):
        slots = (start + np.arange(MOST_ROUNDS * sides).reshape(-1, sides)) % len(runs)
        slots = rng.permuted(slots, axis=1)
        stops.append(next((n for n in range(2, MOST_ROUNDS + 1) if is_decided(slots[:n])), 0))
    return stops
