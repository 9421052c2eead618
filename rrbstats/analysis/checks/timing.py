"""`not-interleaved`, `drift` and `warmup`: effects of when things were measured."""

from collections.abc import Iterator

import numpy as np

from rrbstats.model import Series
from rrbstats.model.labels import spoken
from rrbstats.model.text import counted
from rrbstats.stats.serial import drift_p_value

from ..verdicts import Case
from ..warmup import settles, settling_of
from .findings import Finding, subject_name

_DRIFT_ALPHA = 0.02


def check_interleaving(case: Case) -> Iterator[Finding]:
    """Warn where one side ran wholly before the other."""
    for stratum in case.evidence.strata:
        if stratum.interleaving == "separate" and all(len(s.runs) > 1 for s in stratum.samples):
            starts = [s.runs[0].timestamp or s.runs[0].round or 0 for s in stratum.samples]
            first, second = case.evidence.sides[:: 1 if starts[0] <= starts[1] else -1]
            yield Finding(
                "not-interleaved",
                f"All of {first} ran before all of {second}",
                "Any change in the machine meanwhile counts as a difference. "
                "Measure in shuffled rounds, as rrbstats run does.",
            )


def check_drift(case: Case) -> Iterator[Finding]:
    """Warn where values depend on when they were measured."""
    strata = case.evidence.strata
    samples = [sample for stratum in strata for sample in stratum.samples if sample.ordered]
    series = [np.log(s.values) if case.effect.relative else s.values for s in samples]
    # Many rows give chance many tries, so the check is corrected as the verdicts are.
    if drift_p_value(series) >= _DRIFT_ALPHA * case.row_alpha / case.options.alpha:
        return
    if any(stratum.interleaving != "interleaved" for stratum in strata):
        advice = (
            "The interval is widened for it, which helps but does not cure. "
            "Measure in shuffled rounds, as rrbstats run does."
        )
    elif case.effect.paired:
        advice = "Pairing keeps the comparison fair, but the values themselves will not repeat."
    else:
        advice = "The sides took turns, so the comparison is fair; --pair-by would sharpen it."
    name = " ".join([*spoken(case.evidence.labels), case.row.metric])
    yield Finding("drift", f"{name} trends or steps over time", advice)


def check_warmup(case: Case) -> Iterator[Finding]:
    """Warn where a third of a side's runs start slowly or never settle."""
    evidence, name = case.evidence, case.evidence.subject.metric.measure
    for index, side in enumerate(evidence.sides):
        runs = evidence.used(index)
        shapes = {
            run: settling_of(name, series).shape
            for run in runs
            if isinstance(series := run.measures[name], Series) and settles(name, series)
        }
        slow = tuple(run for run, shape in shapes.items() if shape == "warmup")
        restless = tuple(run for run, shape in shapes.items() if shape == "no-steady-state")
        if 3 * (len(slow) + len(restless)) >= max(1, len(runs)):
            counts = {"started slowly": len(slow), "never settled": len(restless)}
            seen = " and ".join(f"{count} {what}" for what, count in counts.items() if count)
            who = subject_name(side, evidence.labels)
            yield Finding(
                "warmup",
                f"{who}: {seen} in {name}, of {counted(len(runs), 'run')}",
                "Warm up for longer, or drop slow starts with --drop-warmup auto.",
                slow + restless,
            )
