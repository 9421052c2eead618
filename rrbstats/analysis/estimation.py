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
from rrbstats.stats.student import Estimate, Moments, paired_estimate, total, welch_estimate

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
    # Pairs that all differ alike say nothing of the noise, though the runs themselves may.
    if paired and not sequential and not difference(_columns(strata, scale, True), True).error:
        paired = all(pair.baseline.size < 2 for pair in _columns(strata, scale, True))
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
    if options.test == "mann-whitney":
        middles = (np.median([np.median(pair[side]) for pair in raw]) for side in (0, 1))
        return replace(
            effect,
            baseline_value=float(next(middles)),
            candidate_value=float(next(middles)),
            estimator="hodges-lehmann",
            test="signed-rank" if paired else "mann-whitney",
            deciding=_widened(_by_ranks(scaled, paired, options.alpha), widening),
            raw=_widened(_by_ranks(raw, paired, options.alpha), widening),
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
    parts = [
        paired_estimate(b - a, float(np.abs(a).max()))
        if paired
        else welch_estimate(Moments.of(a), Moments.of(b))
        for a, b in columns
    ]
    if len(parts) > 1 and min(side.size for pair in columns for side in pair) < 2:
        # A lone run has no spread of its own, so the spread between the strata stands in.
        return paired_estimate([part.value for part in parts], float(np.abs(columns[0][0]).max()))
    return total(parts).scaled(1 / len(parts))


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


def _by_ranks(columns: Columns, paired: bool, alpha: float) -> Outcome:
    if paired:
        baseline, candidate = _joined(columns)
        outcome = signed_rank(candidate - baseline, alpha=alpha)
    else:
        test, shift = rank_sum_test(_tallies(columns)), rank_sum_shift(_tallies(columns), alpha)
        outcome = replace(shift, statistic=test.statistic, p_value=test.p_value)
    return outcome if difference(columns, paired).error else Outcome(None, None, outcome.estimate)


def _widening(strata: Sequence[Stratum], scaled: Columns, paired: bool) -> float:
    series = []
    for stratum, (a, b) in zip(strata, scaled, strict=True):
        if stratum.interleaving != "interleaved":
            columns = [b - a] if paired else [a, b]
            series += [c for c, s in zip(columns, stratum.samples, strict=False) if s.ordered]
    return drift_widening(series)


def _widened(outcome: Outcome, factor: float) -> Outcome:
    """Stretch a rank test's interval about its estimate, and shrink its z-score to match."""
    centre, ends = outcome.estimate, outcome.interval
    if factor == 1 or outcome.p_value is None or centre is None or ends is None:
        return outcome
    return replace(
        outcome,
        p_value=2 * float(ndtr(ndtri(outcome.p_value / 2) / factor)),
        interval=(centre + (ends[0] - centre) * factor, centre + (ends[1] - centre) * factor),
    )
