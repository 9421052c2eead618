"""The geometric mean over several benchmarks."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rrbstats.model.labels import BENCHMARK_LABELS, TOTAL
from rrbstats.stats.student import Estimate

from .effect import Effect
from .estimation import estimate_runs
from .evidence import Both, Sample, Stratum
from .rows import GEOMEAN
from .verdicts import Case, decide, tested_p


def geomean_cases(cases: Sequence[Case]) -> list[Case]:
    """Give a row for each candidate and metric that has two or more matched benchmarks."""
    groups: dict[object, list[Case]] = {}
    for case in cases:
        if case.row.labels.get("benchmark", TOTAL) != TOTAL:
            others = [item for item in case.row.labels.items() if item[0] not in BENCHMARK_LABELS]
            groups.setdefault((case.evidence.sides, case.evidence.subject, *others), []).append(
                case
            )
    # A benchmark that has no ratio has no place in a geometric mean; one that failed spoils it.
    return [
        _combined(group)
        for group in groups.values()
        if sum(case.effect.relative for case in group) > 1
        and all(case.effect.relative or case.evidence.unusable for case in group)
    ]


def _combined(group: list[Case]) -> Case:
    parts = [case for case in group if case.effect.relative]
    first, options = parts[0], parts[0].options
    stratum = _runwise_mean(parts) if options.level == "run" else None
    if stratum:
        effect = estimate_runs([stratum], options, exact=first.evidence.subject.exact)
    else:
        effect = _cautious_mean(parts)
    # The row is held to the failures of its worst benchmark.
    worst = max(group, key=lambda c: (c.evidence.candidate_lost_more, c.evidence.unusable))
    labels = {k: v for k, v in first.row.labels.items() if k not in BENCHMARK_LABELS}
    evidence = replace(
        worst.evidence,
        labels={"benchmark": GEOMEAN, **labels},
        strata=next((c for c in parts if c.evidence.aggregate), first).evidence.strata,
        unusable=any(case.evidence.unusable for case in group),
    )
    case = decide(evidence, effect, tested_p(evidence, effect), options.alpha, options)
    counts = {
        name: pick(getattr(each.row, name) for each in group)
        for side in ("baseline", "candidate")
        for name, pick in ((f"{side}_runs", min), (f"{side}_excluded", max))
    }
    return replace(case, row=replace(case.row, geomean=True, **counts))


def _runwise_mean(parts: list[Case]) -> Stratum | None:
    """Average the benchmarks run by run, if their runs line up.

    Benchmarks measured in one process rise and fall together, so their errors do not cancel.
    """
    if any(len(case.evidence.strata) != 1 for case in parts):
        return None
    strata = [case.evidence.strata[0] for case in parts]
    samples = []
    for side in (0, 1):
        columns = [stratum.samples[side] for stratum in strata]
        if len({tuple((run.source, run.round) for run in each.runs) for each in columns}) > 1:
            return None
        values = np.exp(np.mean([np.log(each.values) for each in columns], axis=0))
        samples.append(replace(columns[0], values=values))
    return replace(strata[0], samples=Both[Sample](*samples))


def _cautious_mean(parts: list[Case]) -> Effect:
    """Average the log-ratios, taking their errors to move wholly together."""
    effects = [case.effect for case in parts]
    baseline = math.exp(np.mean([math.log(each.baseline_value or 1) for each in effects]))
    mean = Estimate(float(np.mean([each.deciding.estimate or 0.0 for each in effects])))
    if all(each.standard_error for each in effects):
        error = float(np.mean([each.standard_error for each in effects]))
        mean = Estimate(mean.value, error, min(each.deciding.df or 1.0 for each in effects))
    outcome = mean.test(parts[0].options.alpha)
    if not mean.error and all(each.deciding.interval for each in effects):
        # Tests with no standard error still give ends to average, but no p-value.
        low, high = np.mean([each.deciding.interval or (0, 0) for each in effects], axis=0).tolist()
        outcome = replace(outcome, interval=(low, high))
    candidate = baseline * math.exp(mean.value)
    return Effect(
        baseline_value=baseline,
        candidate_value=candidate,
        relative=True,
        deciding=outcome,
        raw=Estimate(candidate - baseline).test(),
        test="exact" if all(each.test == "exact" for each in effects) else "t",
    )
