"""The checks behind the warnings. A new check is one function and one line in `_CHECKS`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rrbstats.model import Caveat, Results

from ..evidence import is_failed
from ..options import Options
from ..sides import Sides
from ..verdicts import Case
from .findings import Finding, from_readers, merge
from .losses import check_losses, describe_failures
from .scatter import check_scatter, check_strata
from .settings import check_settings, describe_mix, mixed_labels
from .sufficiency import check_resolution, check_run_count, check_tail
from .timing import check_drift, check_interleaving, check_warmup

_CHECKS = (
    check_losses,
    check_run_count,
    check_strata,
    check_interleaving,
    check_drift,
    check_warmup,
    check_scatter,
    check_resolution,
    check_tail,
)


def check_comparison(
    cases: Sequence[Case], sides: Sides, earlier: Iterable[Finding]
) -> tuple[Caveat, ...]:
    """Run every check on every row, and add what loading and matching found."""
    findings = [*earlier, *from_readers(sides.runs)]
    for case in cases:
        found = [*check_settings(case, sides), *(each for check in _CHECKS for each in check(case))]
        findings += (replace(finding, row=case.row.name) for finding in found)
    return merge(findings, sides.runs.warnings)


def check_groups(
    groups: Mapping[str, Results],
    *,
    error_tolerance: float = Options.error_tolerance,
    earlier: Iterable[Finding] = (),
) -> tuple[Caveat, ...]:
    """Check groups of runs that are each pooled into one figure, as in a summary or a chart."""
    everything = sum(groups.values(), Results(()))
    findings = [*earlier, *from_readers(everything)]
    for name, runs in groups.items():
        if failed := tuple(run for run in runs if is_failed(run, error_tolerance)):
            advice = "Those runs are included here, and failures can look fast."
            findings.append(
                Finding("errors", describe_failures(name, failed, len(runs)), advice, failed)
            )
        raw = [run for run in runs if run.measures and not run.aggregate]
        for label, values in mixed_labels(raw).items():
            detail = f"{describe_mix(label, values)} varies inside a group"
            advice = "Unlike runs are pooled. Choose one value with --where, or group by it too."
            findings.append(Finding("mixed", detail, advice, row=name))
    return merge(findings, everything.warnings)
