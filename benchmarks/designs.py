"""Experiments whose true change is known: real runs of one server, and simulated ones."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

import rrbstats as rrb
from rrbstats.model import Floats

RUNS = 10
SPREAD = 0.05

Experiment = tuple[rrb.Results, rrb.Results]
Rng = np.random.Generator
Design = Callable[[Rng, int, float], Iterator[Experiment]]


@cache
def real_runs(name: str = "same-config") -> tuple[rrb.Run, ...]:
    """Give the 240 consecutive runs of one unchanged server, in time order."""
    folder = Path(__file__).parent.parent / "data" / "recorded" / name
    return tuple(sorted(rrb.load(folder), key=lambda run: run.timestamp or 0))


def faster(run: rrb.Run, change: float, **fields: object) -> rrb.Run:
    """Inject a change into a real run's throughput."""
    rate = rrb.Scalar((run.value("throughput") or 0) * (1 + change), unit="req/s")
    return replace(run, measures={**run.measures, "throughput": rate}, **fields)


def real_rounds(rng: Rng, trials: int, change: float, *, paired: bool) -> Iterator[Experiment]:
    """Take consecutive runs two at a time, and toss a coin for which is the candidate."""
    runs = real_runs()
    for start in rng.integers(0, len(runs) - 2 * RUNS + 1, trials):
        tosses = rng.integers(0, 2, RUNS)
        yield _both(
            [
                faster(
                    runs[start + 2 * n + (toss ^ side)], side * change, round=n if paired else None
                )
                for n, toss in enumerate(tosses)
            ]
            for side in (0, 1)
        )


def real_blocks(
    _rng: Rng, trials: int, change: float, name: str = "same-config"
) -> Iterator[Experiment]:
    """Take every window of 20 runs: the first half is the baseline, the second the candidate."""
    runs = real_runs(name)
    windows = len(runs) - 2 * RUNS + 1
    for start in range(0, windows, max(1, windows // trials)):
        window = runs[start : start + 2 * RUNS]
        yield _both([window[:RUNS], [faster(run, change) for run in window[RUNS:]]])


def simulated(
    noise: Callable[[Rng, int], Floats],
    rng: Rng,
    trials: int,
    change: float,
    *,
    order: str = "shuffled",
    sizes: tuple[int, int] = (RUNS, RUNS),
    spreads: tuple[float, float] = (SPREAD, SPREAD),
    requests: int = 0,
) -> Iterator[Experiment]:
    """Draw one series of noise and deal it to the sides: `shuffled`, in `rounds` or in `blocks`."""
    for _ in range(trials):
        series = noise(rng, sum(sizes))
        slots = np.arange(sum(sizes))
        if order == "shuffled":
            slots = rng.permutation(slots)
        elif order == "rounds":
            slots = rng.permuted(slots.reshape(-1, 2), axis=1).T.ravel()
        yield _both(
            [
                _run(
                    rng,
                    100 * (1 + side * change) * np.exp(spreads[side] * series[slot]),
                    requests,
                    timestamp=None if order == "shuffled" else float(slot),
                    round=slot // 2 if order == "rounds" else None,
                )
                for slot in own.tolist()
            ]
            for side, own in enumerate(np.split(slots, [sizes[0]]))
        )


def _run(rng: Rng, rate: float, requests: int, **fields: object) -> rrb.Run:
    measures = {"throughput": rrb.Scalar(float(rate), unit="req/s")}
    if requests:
        times = rng.lognormal(0, 0.3, requests) / rate
        measures = {
            "throughput": rrb.Scalar(float(1 / times.mean()), unit="req/s"),
            "latency": rrb.Distribution.from_samples(times, unit="s"),
        }
    return rrb.Run(measures, **fields)


def _both(sides: object) -> Experiment:
    baseline, candidate = (rrb.Results(tuple(runs)) for runs in sides)
    return baseline, candidate


# Each kind of noise is on the scale of logarithms, with a standard deviation of about 1.
def normal(rng: Rng, count: int) -> Floats:
    return np.log(rng.normal(1, SPREAD, count)) / SPREAD


def skewed(rng: Rng, count: int) -> Floats:
    return 1 - rng.exponential(1, count)


def heavy_tailed(rng: Rng, count: int) -> Floats:
    return rng.standard_t(3, count) / np.sqrt(3)


def wandering(rng: Rng, count: int, memory: float = 0.7) -> Floats:
    series = rng.normal(size=count)
    for index in range(1, count):
        series[index] = memory * series[index - 1] + np.sqrt(1 - memory**2) * series[index]
    return series


def trending(rng: Rng, count: int) -> Floats:
    """A steady slide of two standard deviations from the first run to the last."""
    return rng.normal(size=count) + np.linspace(1, -1, count)


NO_CHANGE: dict[str, Design] = {
    "Real, shuffled rounds, paired": partial(real_rounds, paired=True),
    "Real, shuffled rounds, unpaired": partial(real_rounds, paired=False),
    "Real, one side after the other": real_blocks,
    "Real (later), one side after the other": partial(real_blocks, name="same-config-later"),
    "Normal": partial(simulated, normal),
    "Normal, in rounds": partial(simulated, normal, order="rounds"),
    "Normal, one side after the other": partial(simulated, normal, order="blocks"),
    "Skewed": partial(simulated, skewed),
    "Heavy-tailed": partial(simulated, heavy_tailed),
    "Unequal spread and size": partial(simulated, normal, sizes=(20, 6), spreads=(0.02, 0.08)),
    "Between-run variance, 1,000 requests a run": partial(simulated, normal, requests=1000),
    "Wandering, in rounds": partial(simulated, wandering, order="rounds"),
    "Wandering, one side after the other": partial(simulated, wandering, order="blocks"),
    "Trending, in rounds": partial(simulated, trending, order="rounds"),
    "Trending, one side after the other": partial(simulated, trending, order="blocks"),
}
CHANGES = (
    ("Real, shuffled rounds, paired", 0.3),
    ("Real, one side after the other", 0.3),
    ("Real, shuffled rounds, paired", 1.0),
    ("Real, one side after the other", 1.0),
    ("Real (later), one side after the other", 1.0),
    ("Normal", 0.07),
    ("Normal, one side after the other", 0.07),
    ("Wandering, one side after the other", 1.0),
    ("Trending, one side after the other", 1.0),
)
