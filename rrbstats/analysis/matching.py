"""Working out the rows of a comparison: which sides meet, on which metrics, in which blocks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rrbstats.model import Metric, Results, Run, UsageError
from rrbstats.model.labels import spoken
from rrbstats.model.text import listing

from .checks.findings import Finding, subject_name
from .checks.losses import describe_failures
from .effect import Effect
from .estimation import estimate_runs
from .evidence import Both, Evidence, gather, is_failed
from .options import Options
from .sample_level import estimate_samples, has_samples
from .sides import Sides, blocks
from .subjects import Subject, default_metrics, resolve_metric, subject_of

Measured = tuple[Evidence, Effect]
Block = Mapping[str, tuple[Run, ...]]


@dataclass
class Matches:
    """The rows' evidence and effects, and what had nothing to be compared with.

    `family` counts the comparisons that were open to choose from, when the best was chosen.
    """

    measured: list[Measured] = field(default_factory=list)
    unmatched: list[Finding] = field(default_factory=list)
    family: int = 0

    def note_failures(self, labels: Mapping[str, str], candidates: Block, options: Options) -> None:
        """Report failed runs that match nothing on the baseline, such as a build that broke."""
        for name, runs in candidates.items():
            if failed := tuple(run for run in runs if is_failed(run, options.error_tolerance)):
                who = subject_name(name, labels)
                detail = describe_failures(who, failed, len(runs))
                advice = "The baseline has no result to match."
                self.unmatched.append(Finding("errors", detail, advice, failed, who))


def match(sides: Sides, row_labels: Sequence[str], options: Options) -> Matches:
    """Measure every candidate against the baseline, wherever both have runs."""
    asked = _asked_metrics(sides, options)
    matches = Matches()
    for labels, block in blocks(sides.groups, row_labels):
        runs = [run for side in block.values() for run in side]
        if not sides.rank and not any(run.measures for run in next(iter(block.values()))):
            matches.note_failures(labels, dict(list(block.items())[1:]), options)
        for metric in _metrics_in(runs, asked, options):
            present = {
                name: side for name, side in block.items() if _takes_part(side, metric, options)
            }
            meeting = len(present) > 1 and (sides.rank or next(iter(block)) in present)
            if absent := [name for name in block if name not in present]:
                whole = not any(block[name] for name in absent)
                what = " ".join([*spoken(labels), *([] if whole else [metric.name])])
                matches.unmatched.append(_unmatched(f"{listing(absent)}: no {what}"))
            if meeting:
                subject = _directed_subject(runs, metric, options)
                meet = _against_best if sides.rank else _against_first
                for evidence, effect in meet(subject, labels, present, options):
                    if evidence.strata or evidence.unusable:
                        matches.measured.append((evidence, effect))
                    else:
                        detail = (
                            f"{listing(evidence.sides)}: no {listing(options.within)} in common"
                        )
                        matches.unmatched.append(_unmatched(detail))
                matches.family += len(present) * (len(present) - 1) // 2 if sides.rank else 0
    if not matches.measured:
        raise UsageError(_nothing_matched(sides, row_labels, options))
    return matches


def measure(evidence: Evidence, options: Options) -> Effect:
    """Estimate the change at the level that the options ask for."""
    metric = evidence.subject.metric
    if options.level == "sample":
        return estimate_samples(evidence.strata, metric, options)
    return estimate_runs(evidence.strata, options, exact=evidence.subject.exact)


def _asked_metrics(sides: Sides, options: Options) -> list[Metric]:
    """Resolve the metrics that the user named, which every side that ran must have."""
    asked: dict[object, Metric] = {}
    for name in options.metric:
        for owner, runs in sides.groups.items():
            if not all(is_failed(run, options.error_tolerance) for run in runs):
                resolve_metric(runs, name, owner=owner)
        metric = resolve_metric(sides.runs, name)
        asked.setdefault((metric.measure, metric.statistic), metric)
    return list(asked.values())


def _metrics_in(runs: Sequence[Run], asked: list[Metric], options: Options) -> list[Metric]:
    if asked:
        return [metric for metric in asked if any(run.value(metric) is not None for run in runs)]
    # Printed aggregates yield to raw runs here too.
    metrics = default_metrics(run for run in runs if not run.aggregate) or default_metrics(runs)
    if options.level == "sample":
        usual = [metric for metric in metrics if has_samples(runs, metric)]
        measures = dict.fromkeys(metric.measure for metric in usual)
        return [Metric(name, name) for name in measures] or metrics
    return metrics


def _takes_part(runs: Sequence[Run], metric: Metric, options: Options) -> bool:
    """A side takes part if it has the metric, or lacks it only because all its runs failed."""
    if any(run.value(metric) is not None for run in runs):
        return True
    return bool(runs) and all(is_failed(run, options.error_tolerance) for run in runs)


def _directed_subject(runs: Sequence[Run], metric: Metric, options: Options) -> Subject:
    subject = subject_of(runs, metric)
    if subject.direction is None:
        raise UsageError(
            f"which way {metric} is better is not known; pass --better {metric.measure}=higher or "
            f"--better {metric.measure}=lower, or choose other metrics with --metric"
        )
    return replace(subject, exact=subject.exact or options.is_exact(metric))


def _against_first(
    subject: Subject, labels: Mapping[str, str], block: Block, options: Options
) -> Iterator[Measured]:
    baseline, *candidates = block
    for name in candidates:
        runs = Both(block[baseline], block[name])
        evidence = gather(subject, labels, Both(baseline, name), runs, options)
        yield evidence, measure(evidence, options)


def _against_best(
    subject: Subject, labels: Mapping[str, str], block: Block, options: Options
) -> list[Measured]:
    def lost(name: str) -> float:
        return sum(is_failed(run, options.error_tolerance) for run in block[name]) / len(
            block[name]
        )

    def gain(measured: Measured) -> float:
        return subject.sign * (measured[1].deciding.estimate or 0.0)

    # A side that failed more often than another cannot be the best, however fast it is.
    best, *rivals = (name for name in block if lost(name) == min(map(lost, block)))
    for rival in rivals:
        duel = {best: block[best], rival: block[rival]}
        if gain(next(_against_first(subject, labels, duel, options))) > 0:
            best = rival
    rows = _against_first(subject, labels, {best: block[best], **block}, options)
    return sorted(rows, key=lambda row: (row[0].candidate_lost_more, -gain(row)))


def _unmatched(detail: str) -> Finding:
    advice = "That was not compared. If it failed, the rest may flatter that side."
    return Finding("unmatched", detail, advice)


def _nothing_matched(sides: Sides, row_labels: Sequence[str], options: Options) -> str:
    if not sides.runs.measures():
        return "nothing to compare: every run failed"
    first, *others = sides.groups.values()
    rest = sum(others, Results(()))
    for label in (*row_labels, *options.within):
        if not set(first.label_values(label)) & set(rest.label_values(label)):
            found = "; ".join(
                f"{name} has {listing(runs.label_values(label)) or 'none'}"
                for name, runs in sides.groups.items()
            )
            return (
                f"nothing to compare: the sides have no {label} in common ({found}); "
                f"to compare one {label} with another, use --by {label}"
            )
    found = "; ".join(
        f"{name} has {listing(runs.metrics(), most=6) or 'none'}"
        for name, runs in sides.groups.items()
    )
    return f"nothing to compare: no default metric is on both sides ({found}); pass --metric"
