"""From evidence to an effect, taking requests or iterations as if they were independent."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rrbstats.model import Distribution, Metric, Run, Sampled, UsageError
from rrbstats.model.metrics import percentile_rank
from rrbstats.stats.ranks import Tally, rank_sum_shift, rank_sum_test
from rrbstats.stats.student import Estimate, Moments, mean_estimate, total

from .effect import Effect
from .evidence import Both, Stratum
from .options import Options


def has_samples(runs: Sequence[Run], metric: Metric) -> bool:
    """Say whether every run that has the measure has its samples."""
    measures = [run.measures[metric.measure] for run in runs if metric.measure in run.measures]
    return bool(measures) and all(isinstance(measure, Sampled) for measure in measures)


def pooled_samples(runs: Sequence[Run], measure: str) -> Distribution:
    """Pool the samples of the runs that have some."""
    found = (run.measures.get(measure) for run in runs)
    return Distribution.pooled(each.distribution() for each in found if isinstance(each, Sampled))


def estimate_samples(strata: Sequence[Stratum], metric: Metric, options: Options) -> Effect:
    """Estimate the change in the pooled samples' mean or percentile."""
    if not strata:
        return Effect()
    rank = percentile_rank(metric.statistic)
    _check_testable(strata, metric, rank, options)
    pools = [Both(*(pooled_samples(s.runs, metric.measure) for s in t.samples)) for t in strata]
    relative = all(pool.values[0] > 0 for pair in pools for pool in pair)

    arithmetic = metric.statistic == "mean"

    def level(side: int, logged: bool, rank: float | None) -> Estimate:
        levels = [_level(pair[side], logged and not arithmetic, rank) for pair in pools]
        if logged and arithmetic:
            levels = [Estimate(math.log(m.value), m.error / m.value, m.df) for m in levels]
        return total(levels).scaled(1 / len(pools))

    def gap(logged: bool, rank: float | None) -> Estimate:
        found = total([level(1, logged, rank), level(0, logged, rank).scaled(-1)])
        lone = min(pool.count for pair in pools for pool in pair) < 2
        return Estimate(found.value) if lone else found

    def tallies(logged: bool) -> list[tuple[Tally, Tally]]:
        return [(_tally(a, logged), _tally(b, logged)) for a, b in pools]

    values = [level(side, relative, rank).value for side in (0, 1)]
    deciding = gap(relative, rank)
    effect = Effect(
        baseline_value=math.exp(values[0]) if relative else values[0],
        candidate_value=math.exp(values[1]) if relative else values[1],
        estimator="percentile"
        if rank
        else "geometric-mean"
        if relative and not arithmetic
        else "mean",
        relative=relative,
        deciding=deciding.test(options.alpha),
        raw=gap(False, rank).test(options.alpha),
        mann_whitney=rank_sum_test(tallies(False)),
        optcarrot=gap(False, None).test(),
        standard_error=deciding.error,
    )
    if options.test == "t" or not deciding.error:
        return effect
    shifts = [
        replace(rank_sum_shift(tallies(logged), options.alpha), p_value=effect.mann_whitney.p_value)
        for logged in (relative, False)
    ]
    return replace(
        effect, estimator="hodges-lehmann", test="mann-whitney", deciding=shifts[0], raw=shifts[1]
    )


def _check_testable(
    strata: Sequence[Stratum], metric: Metric, rank: float | None, options: Options
) -> None:
    if not all(has_samples(sample.runs, metric) for each in strata for sample in each.samples):
        raise UsageError(f"{metric} has no samples inside its runs; drop --level sample")
    central = metric.statistic in (None, "mean", "p50")
    if not central and (options.test != "t" or rank in (None, 0, 100)):
        raise UsageError(
            f"{metric} cannot be tested on samples with --test {options.test}; "
            f"use --metric {metric.measure}, or drop --level sample"
        )


def _tally(pool: Distribution, logged: bool) -> Tally:
    return Tally(np.log(pool.values) if logged else pool.values, pool.counts.astype(float))


def _level(pool: Distribution, logged: bool, rank: float | None) -> Estimate:
    if rank is None:
        return mean_estimate(Moments.of(*_tally(pool, logged)))
    # A percentile's standard error, from the samples two binomial errors either side of it.
    reach = 2 * math.sqrt(rank * (100 - rank) / pool.count)
    points = pool.percentiles([max(0, rank - reach), rank, min(100, rank + reach)])
    if points[0] == points[2]:
        # Those samples tie, so the rounding is all that is left of the doubt.
        at = int(np.searchsorted(pool.values, points[1]))
        points[[0, 2]] = pool.values[[max(at - 1, 0), min(at + 1, pool.values.size - 1)]]
    low, middle, high = (np.log(points) if logged else points).tolist()
    return Estimate(middle, (high - low) / 4, pool.count - 1)
