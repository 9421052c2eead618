"""`errors`, `unmatched` and `aggregates`: runs that could not count."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rrbstats.model import Run
from rrbstats.model.text import listing, significant

from ..verdicts import Case
from .findings import Finding, described, subject_name


def describe_failures(name: str, failed: Sequence[Run], total: int) -> str:
    kinds: Counter[str] = sum((Counter(run.errors) for run in failed), Counter())
    counts = listing(f"{kind} {count:,}" for kind, count in kinds.most_common())
    worst = significant(100 * max(run.error_rate for run in failed), 2)
    share = "; ".join(filter(None, [counts, f"up to {worst}% of a run"]))
    extent = "no result" if kinds.keys() == {"failed"} else share
    return f"{name} has errors in {len(failed)} of {total} runs ({extent})"


def check_losses(case: Case) -> Iterator[Finding]:
    """Report every run that was left out, and why."""
    evidence = case.evidence
    if evidence.unusable:
        advice = "No sound runs are left to compare, so the figures are only for show."
    else:
        advice = "Those runs are set aside, since failures can look fast."
    for side, failed, given in zip(evidence.sides, evidence.failed, evidence.given, strict=True):
        if failed:
            detail = describe_failures(subject_name(side, evidence.labels), failed, len(given))
            remedy = " Mend the cause, or raise --error-tolerance if it is harmless."
            yield Finding("errors", detail, advice + remedy, failed)
    left_out = "Those are left out."
    if evidence.lacking:
        detail = f"No {case.row.metric} in {described(evidence.lacking)}"
        yield Finding("unmatched", detail, left_out, evidence.lacking)
    if evidence.unpartnered:
        detail = f"No partner for {described(evidence.unpartnered)}"
        yield Finding("unmatched", detail, left_out, evidence.unpartnered)
    if evidence.lone_strata and evidence.strata:
        names = listing((f"({name})" for name in evidence.lone_strata), most=3)
        yield Finding(
            "unmatched",
            f"Only one of {' and '.join(evidence.sides)} has sound runs at {names}",
            left_out,
        )
    if evidence.aggregate:
        advice = "They show a change, but only the runs behind them could test it."
        yield Finding("aggregates", "These are printed figures, not runs", advice)
