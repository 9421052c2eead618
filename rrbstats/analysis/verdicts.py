"""From an effect to a verdict."""

import math
from dataclasses import dataclass
from itertools import pairwise

from rrbstats.stats import runs_needed

from .effect import NO_OUTCOME, Effect, bounded
from .evidence import Evidence
from .options import Options
from .rows import ComparisonRow, Verdict

# Why a row is inconclusive: the `reason` key, and its meaning.
REASONS = {
    "errors": "too many runs failed",
    "aggregates": "printed figures cannot be tested",
    "one-run": "one run shows no spread to judge by",
    "no-spread": "the runs do not vary (if the metric is deterministic, pass --exact)",
    "few-runs": "too few runs for this test",
    "coarse": "the clock is too coarse to show a change the size of the threshold",
    "correction": "significant alone, but not among this many rows",
    "below-threshold": "there is a change, but it may be within the threshold",
    "not-significant": "the interval holds both no change and changes that matter",
}
# More runs help only with these.
_NOISE = ("few-runs", "correction", "below-threshold", "not-significant")


@dataclass(frozen=True)
class Case:
    """A row with all that lies behind it, for the checks.

    `row_alpha` is the strictest level that the correction holds any row to.
    """

    evidence: Evidence
    effect: Effect
    row: ComparisonRow
    options: Options
    row_alpha: float


def decide(
    evidence: Evidence, effect: Effect, p_adjusted: float | None, row_alpha: float, options: Options
) -> Case:
    """Judge one effect, given its p-value after correction."""
    subject = evidence.subject
    threshold = options.threshold_for(subject.metric)
    verdict, reason = _judge(evidence, effect, p_adjusted, threshold, options.alpha)
    used = [[run for run in evidence.used(side) if not run.aggregate] for side in (0, 1)]
    given = [sum(not run.aggregate for run in runs) for runs in evidence.given]
    tested = not evidence.aggregate
    row = ComparisonRow(
        baseline=evidence.sides.baseline,
        candidate=evidence.sides.candidate,
        labels=evidence.labels,
        metric=subject.metric.name,
        unit=subject.unit,
        direction=subject.direction or "lower",
        baseline_runs=len(used[0]),
        candidate_runs=len(used[1]),
        baseline_excluded=given[0] - len(used[0]),
        candidate_excluded=given[1] - len(used[1]),
        estimator=effect.estimator if tested else "printed",
        baseline_value=effect.baseline_value,
        candidate_value=effect.candidate_value,
        change=effect.change,
        interval=effect.interval if tested else None,
        difference=effect.raw.estimate,
        difference_interval=bounded(effect.raw.interval) if tested else None,
        test=effect.test,
        paired=effect.paired,
        p_value=tested_p(evidence, effect),
        p_adjusted=p_adjusted,
        verdict=verdict,
        reason=reason,
        runs_needed=_runs_needed(effect, options.detect or threshold, row_alpha)
        if reason in _NOISE and options.level == "run"
        else None,
        tests={
            "mann-whitney": effect.mann_whitney if tested else NO_OUTCOME,
            "optcarrot": effect.optcarrot if tested else NO_OUTCOME,
        },
        threshold=threshold,
        widening=effect.widening,
    )
    return Case(evidence, effect, row, options, row_alpha)


def tested_p(evidence: Evidence, effect: Effect) -> float | None:
    """Give the p-value, unless the figures are only for show."""
    return None if evidence.unusable or evidence.aggregate else effect.deciding.p_value


def clock_step(evidence: Evidence) -> float:
    """Give the coarsest resolution that the files state for this row's measure."""
    name = evidence.subject.metric.measure
    measures = (run.measures.get(name) for side in (0, 1) for run in evidence.used(side))
    return max((each.resolution or 0.0 for each in measures if each), default=0.0)


def seen_step(evidence: Evidence) -> float:
    """Give the step between the runs' values, where they keep landing on the same few."""
    step = 0.0
    for stratum in evidence.strata:
        values = [value for sample in stratum.samples for value in sample.values.tolist()]
        distinct = sorted(set(values))
        if 1 < len(distinct) <= len(values) / 3:
            step = max(step, min(high - low for low, high in pairwise(distinct)))
    return step


def _judge(
    evidence: Evidence, effect: Effect, p_adjusted: float | None, threshold: float, alpha: float
) -> tuple[Verdict, str | None]:
    if obstacle := _obstacle(evidence, effect):
        return "inconclusive", "errors" if evidence.candidate_lost_more else obstacle
    size = abs(effect.baseline_value or 0)
    # Without a ratio, the threshold is that share of the baseline.
    margin = threshold if effect.relative else threshold * size
    shift = (effect.change if effect.relative else effect.raw.estimate) or 0.0
    ends = effect.interval if effect.relative else bounded(effect.raw.interval)
    significant = effect.test == "exact" or (p_adjusted is not None and p_adjusted < alpha)
    changed = significant and abs(shift) > margin
    if changed and shift * evidence.subject.sign < 0:
        return "worse", None
    if evidence.candidate_lost_more:
        return "inconclusive", "errors"
    if changed:
        return "better", None
    if ends is None:
        return "inconclusive", "few-runs"
    if -margin <= ends[0] and ends[1] <= margin:
        hidden = _rounding_hides(evidence, effect, threshold * size)
        return ("inconclusive", "coarse") if hidden else ("same", None)
    if significant:
        return "inconclusive", "below-threshold"
    alone = (effect.deciding.p_value or 0.0) < alpha and abs(shift) > margin
    return "inconclusive", "correction" if alone else "not-significant"


def _rounding_hides(evidence: Evidence, effect: Effect, change: float) -> bool:
    """Say whether the values move in steps too large to show a change of this size."""
    if effect.test == "exact":
        return False
    # A mean of many samples resolves far less than one step of their clock.
    step = 0.0 if evidence.subject.metric.statistic in (None, "mean") else clock_step(evidence)
    step = max(step, seen_step(evidence))
    # Rounding averages out where the runs scatter by about a step; in a median it never does.
    scatter = effect.spread * (abs(effect.baseline_value or 0) if effect.relative else 1)
    return step > max(change, 0 if effect.estimator == "hodges-lehmann" else 2 * scatter)


def _obstacle(evidence: Evidence, effect: Effect) -> str | None:
    if evidence.unusable:
        return "errors"
    if evidence.aggregate:
        return "aggregates"
    if effect.deciding.interval is not None:
        return None
    return "one-run" if fewest_units(evidence) < 2 else "no-spread"


def fewest_units(evidence: Evidence) -> int:
    """Count the smaller side's runs, or the pairs."""
    return min(
        sum(len(each.samples[side].units(each.samples[side].values)) for each in evidence.strata)
        for side in (0, 1)
    )


def _runs_needed(effect: Effect, change: float, alpha: float) -> int | None:
    spread = effect.spread
    if not effect.relative:
        size = abs(effect.baseline_value or 0)
        spread = spread * math.log1p(change) / (change * size) if size and change else 0.0
    if not spread or not change:
        return None
    return runs_needed(change, spread, alpha=alpha, paired=effect.paired)
