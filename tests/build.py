"""Synthetic runs for tests."""

import numpy as np

from rrbstats import Results, Run, Scalar


def noise(seed, level=100.0, spread=0.01, count=10):
    return level * np.random.default_rng(seed).lognormal(0, spread, count)


def runs(values, metric="throughput", unit="req/s", labels=None, **columns):
    """Make a run of each value. A label or field given as a list or range has one entry per run."""

    def entry(given, index):
        return given[index] if isinstance(given, list | range) else given

    return Results(
        tuple(
            Run(
                {metric: Scalar(float(value), unit=unit)},
                labels={name: str(entry(each, index)) for name, each in (labels or {}).items()},
                place=f"run {index}",
                **{name: entry(each, index) for name, each in columns.items()},
            )
            for index, value in enumerate(values)
        )
    )


def holding(measures, **fields):
    """Make a run of each latency measure."""
    return Results(tuple(Run({"latency": each}, **fields) for each in measures))


def codes(result):
    return {warning.code for warning in result.warnings}


def warning(result, code):
    (found,) = (each for each in result.warnings if each.code == code)
    return found
