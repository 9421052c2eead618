"""From evidence to an effect, with one value per run."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from rrbstats.model import Floats, UsageError
from rrbstats.stats import Outcome, signed_rank
from rrbstats.stats.ranks import Tally, rank_sum_shift, rank_sum_test
from rrbstats.stats.sequential import sequential_test
from rrbstats.stats.serial import drift_widening
from rrbstats.stats.student import (
    Estimate,
    Moments,
    mean_estimate,
    paired_estimate,
    total,
    welch_estimate,
)

from .effect import NO_OUTCOME, Effect
from .evidence import Both, Stratum
from .options import Options

# Each stratum's values for both sides: one per run, or one per pair.
Columns = Sequence[Both[Floats]]


def estimate_runs(strata: Sequence[Stratum], options: Options, *, exact: bool = False) -> Effect:
    """Estimate the change, paired if every stratum is."""
    if not strata:
        return Effect()
    relative = all(sample.values.min() > 0 for stratum in strata for sample in stratum.samples)
    paired = all(stratum.paired for stratum in strata)
    sequential = paired and any(run.sequential for run in strata[0].samples.baseline.runs)
    if sequential and options.test != "t":
        raise UsageError(
            "these rounds were stopped on their result, so only the sequential t test is valid; "
            "drop --test"
        )
    scale = np.log if relative else np.asarray
    scaled, raw = _columns(strata, scale, paired), _columns(strata, np.asarray, paired)
    effect = _describe(strata, scaled, relative=relative, paired=paired)
    if exact and all(side.min() == side.max() for pair in raw for side in pair):
        deciding, plain = (difference(columns, False).value for columns in (scaled, raw))
        return replace(effect, test="exact", deciding=_certain(deciding), raw=_certain(plain))
    if sequential:
        deciding_test, raw_test = (
            sequential_test(difference([_by_round(strata, columns)], True), options.alpha)
            for columns in (scaled, raw)
        )
        return replace(effect, test="sequential-t", deciding=deciding_test, raw=raw_test)
    widening = _widening(strata, scaled, paired)
    if options.test == "mann-whitney" or (paired and _differ_alike(scaled)):
        middles = (np.median([np.median(pair[side]) for pair in raw]) for side in (0, 1))
        return replace(
            effect,
            baseline_value=float(next(middles)),
            candidate_value=float(next(middles)),
            estimator="hodges-lehmann",
            test="signed-rank" if paired else "mann-whitney",
            deciding=_by_ranks(scaled, paired, options.alpha, widening),
            raw=_by_ranks(raw, paired, options.alpha, widening),
            widening=widening,
        )
    on_scale, on_raw = (
        replace(found, error=found.error * widening)
        for found in (difference(scaled, paired), difference(raw, paired))
    )
    return replace(
        effect,
        deciding=on_scale.test(options.alpha),
        raw=on_raw.test(options.alpha),
        standard_error=on_scale.error,
        widening=widening,
    )


def difference(columns: Columns, paired: bool) -> Estimate:
    """Average the strata's differences equally."""
    size = float(np.abs(columns[0].baseline).max())
    if len(columns) == 1:
        ((a, b),) = columns
        return paired_estimate(b - a, size) if paired else welch_estimate(*map(Moments.of, (a, b)))
    cells = [[Moments.of(x) for x in ([b - a] if paired else [b, -a])] for a, b in columns]
    spread = [cell for stratum in cells for cell in stratum if cell.size > 1]
    if 2 * len(spread) <= sum(map(len, cells)):
        # Most cells hold a lone run, so the spread between the strata stands in for theirs.
        return paired_estimate([sum(cell.mean for cell in stratum) for stratum in cells], size)
    # A lone run is taken to scatter as widely as any other cell does.
    widest = max(spread, key=lambda cell: cell.variance)
    parts = [
        mean_estimate(cell)
        if cell.size > 1
        else Estimate(cell.mean, math.sqrt(widest.variance), widest.size - 1)
        for stratum in cells
        for cell in stratum
    ]
    return total(parts).scaled(1 / len(cells))


def _differ_alike(columns: Columns) -> bool:
    """Say whether pairs that vary all differ by the same amount, which leaves t undefined."""
    gap = difference(columns, True)
    return bool(gap.value and not gap.error and difference(columns, False).error)


def _columns(
    strata: Sequence[Stratum], scale: Callable[[Floats], Floats], paired: bool
) -> list[Both[Floats]]:
    return [
        Both(*(s.units(scale(s.values)) if paired else scale(s.values) for s in stratum.samples))
        for stratum in strata
    ]


def _joined(columns: Columns) -> Both[Floats]:
    return Both(*(np.concatenate([pair[side] for pair in columns]) for side in (0, 1)))


def _by_round(strata: Sequence[Stratum], columns: Columns) -> Both[Floats]:
    """Average the strata in each round, since one shuffle dealt them all."""
    if len(strata) == 1:
        return columns[0]
    samples = [stratum.samples.baseline for stratum in strata]
    rounds = [s.units(np.array([run.round or 0 for run in s.runs], dtype=float)) for s in samples]
    _, slots = np.unique(np.concatenate(rounds), return_inverse=True)
    return Both(*(np.bincount(slots, side) / np.bincount(slots) for side in _joined(columns)))


def _certain(value: float) -> Outcome:
    return Outcome(None, None, value, (value, value))


def _describe(
    strata: Sequence[Stratum], scaled: Columns, *, relative: bool, paired: bool
) -> Effect:
    """Give the sides' values, the spread, and the two tests that are always shown."""
    centres = [sum(Moments.of(pair[side]).mean for pair in scaled) / len(scaled) for side in (0, 1)]
    scatters = [b - a for a, b in scaled] if paired else [side for pair in scaled for side in pair]
    variances = [Moments.of(each).variance for each in scatters if each.size > 1]
    runs = _columns(strata, np.asarray, False)
    several = _has_replicates(runs)
    return Effect(
        baseline_value=math.exp(centres[0]) if relative else centres[0],
        candidate_value=math.exp(centres[1]) if relative else centres[1],
        estimator="geometric-mean" if relative else "mean",
        relative=relative,
        paired=paired,
        spread=math.sqrt(sum(variances) / len(variances)) if variances else 0.0,
        mann_whitney=rank_sum_test(_tallies(runs)) if several else NO_OUTCOME,
        optcarrot=difference(runs, False).test(),
    )


def _has_replicates(columns: Columns) -> bool:
    return min(sum(pair[side].size for pair in columns) for side in (0, 1)) > 1


def _tallies(columns: Columns) -> list[tuple[Tally, Tally]]:
    return [(Tally.of(a), Tally.of(b)) for a, b in columns]


def _by_ranks(columns: Columns, paired: bool, alpha: float, widening: float) -> Outcome:
    """Test by ranks. Widening divides the z-score, and the interval is found to match."""
    strict = 2 * float(ndtr(ndtri(alpha / 2) * widening))
    if paired:
        baseline, candidate = _joined(columns)
        outcome = signed_rank(candidate - baseline, alpha=strict)
    else:
        test, shift = rank_sum_test(_tallies(columns)), rank_sum_shift(_tallies(columns), strict)
        outcome = replace(shift, statistic=test.statistic, p_value=test.p_value)
    if not difference(columns, paired).error and not (paired and _differ_alike(columns)):
        return Outcome(None, None, outcome.estimate)
    return replace(outcome, p_value=2 * float(ndtr(ndtri((outcome.p_value or 0) / 2) / widening)))


def _widening(strata: Sequence[Stratum], scaled: Columns, paired: bool) -> float:
    series = []
    for stratum, (a, b) in zip(strata, scaled, strict=True):
        if stratum.interleaving != "interleaved":
            columns = [b - a] if paired else [a, b]
            series += [c for c, s in zip(columns, stratum.samples, strict=False) if s.ordered]
    return drift_widening(series)
