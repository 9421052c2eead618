"""`few-runs`, `sample-level`, `thin-tail` and `coarse`: too little to go on."""

import math
from collections.abc import Iterator

from rrbstats.model.metrics import percentile_rank
from rrbstats.model.text import counted, listing
from rrbstats.model.units import format_value

from ..verdicts import Case, clock_step, fewest_units, seen_step
from .findings import Finding, subject_name

# With fewer runs, a t test rests wholly on the runs being normal, which they cannot show.
_FEWEST_RUNS = 4
_FEWEST_IN_TAIL = 5


def check_run_count(case: Case) -> Iterator[Finding]:
    """Warn where the test could not have decided, whatever the values."""
    evidence, row = case.evidence, case.row
    if case.options.level == "sample":
        yield Finding(
            "sample-level",
            "Requests or iterations were tested as if each were a run",
            "They share their run's luck, so this finds changes that are not there: on real runs "
            "of one unchanged server, most of the time. Measure several runs, and drop --level.",
        )
        return
    if evidence.aggregate or evidence.unusable or row.test == "exact":
        return
    thin = [s.name for s in evidence.strata if any(len(each.runs) < 2 for each in s.samples)]
    if thin and len(evidence.strata) > 1:
        advice = "The other runs stand in for its spread. Measure it again."
        yield Finding("few-runs", f"A side has one run at {listing(thin, most=2)}", advice)
    count = fewest_units(evidence)
    enough = _FEWEST_RUNS
    if row.test == "signed-rank":
        enough = math.floor(math.log2(2 / case.row_alpha)) + 1
    elif row.test == "mann-whitney":
        ways = math.comb(row.baseline_runs + row.candidate_runs, count)
        enough = next(n for n in range(2, 99) if math.comb(2 * n, n) > 2 / case.row_alpha)
        enough = enough if ways <= 2 / case.row_alpha else 2
    if row.test != "t" and row.verdict != "inconclusive":
        return
    if count < enough or row.reason == "few-runs":
        what = counted(count, "pair") if row.paired else f"{counted(count, 'run')} on a side"
        advice = f"Measure {max(enough, 2 * count, 10)} or more."
        yield Finding("few-runs", f"Only {what}, too few to rely on", advice)


def check_tail(case: Case) -> Iterator[Finding]:
    """Warn where a percentile is set by a handful of requests."""
    metric = case.evidence.subject.metric
    rank = percentile_rank(metric.statistic)
    if rank is None or rank in (0, 50, 100) or case.evidence.aggregate:
        return
    needed = math.ceil(round(_FEWEST_IN_TAIL * 100 / min(rank, 100 - rank), 6))
    runs = [run for side in (0, 1) for run in case.evidence.used(side)]
    counts = {run: getattr(run.measures[metric.measure], "count", None) for run in runs}
    if thin := {run: count for run, count in counts.items() if count and count < needed}:
        detail = f"{metric} needs {needed:,} samples a run, and some have {min(thin.values()):,}"
        advice = "A few requests set the figure. Measure for longer, or use a lower percentile."
        yield Finding("thin-tail", detail, advice, tuple(thin))


def check_resolution(case: Case) -> Iterator[Finding]:
    """Warn where rounding may hide the spread or the change."""
    evidence, row = case.evidence, case.row
    if evidence.aggregate or evidence.unusable or row.test == "exact":
        return
    step, size = clock_step(evidence), abs(row.baseline_value or 0)
    # A mean of many samples resolves far less than one step.
    averaged = evidence.subject.metric.statistic in (None, "mean")
    blurs_change = step > row.threshold * size and 2 * step > abs(row.difference or 0)
    blurred = step > size / 2 if averaged else step > size / 10 or blurs_change
    if not blurred and not evidence.subject.exact and 0 < size < 10 * seen_step(evidence):
        blurred, step = True, seen_step(evidence)
    if blurred:
        value, grain = format_value(size, row.unit), format_value(step, row.unit, digits=1)
        detail = f"{row.metric} is about {value} on a clock that steps by {grain}"
        yield Finding("coarse", detail, "Use a finer clock, or time longer stretches.")
        return
    for stratum in evidence.strata:
        for side, sample in zip(evidence.sides, stratum.samples, strict=True):
            name = subject_name(side, evidence.labels, stratum.name)
            distinct = len(set(sample.values.tolist()))
            if evidence.subject.exact:
                if distinct > 1:
                    detail = f"{row.metric} was declared exact, but varies in {name}"
                    yield Finding("mixed", detail, "It is tested like any other metric.")
            elif distinct == 1 < len(sample.runs) or distinct == 2 < len(sample.runs) / 2:
                seen = "one value" if distinct == 1 else "two values"
                yield Finding(
                    "coarse",
                    f"{name} has only {seen} of {row.metric} in {len(sample.runs)} runs",
                    "Rounding may hide the real spread. Measure longer runs or keep more digits; "
                    "if the metric is deterministic, pass --exact.",
                )
