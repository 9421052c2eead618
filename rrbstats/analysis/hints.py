"""Remarks that are no warnings: assumptions made, and ways to a sharper answer."""

from collections.abc import Sequence

from rrbstats.model.text import listing

from .evidence import Stratum
from .ordering import neighbours
from .verdicts import Case


def hints(cases: Sequence[Case]) -> tuple[str, ...]:
    """List the remarks that apply to any row."""
    found = []
    if any(
        (case.row.metric, case.row.unit, case.row.direction) == ("value", "", "lower")
        and "value" not in case.options.better
        for case in cases
    ):
        found.append(
            "Bare numbers are taken as lower is better; --better value=higher reverses that."
        )
    if ratioless := [
        c.row for c in cases if "benchmark" in c.row.labels and c.effect.estimator == "mean"
    ]:
        names = listing((row.name for row in ratioless), most=2)
        found.append(f"There is no geometric mean where a value is zero or less: {names}.")
    strata = [stratum for case in cases for stratum in case.evidence.strata]
    if strata and cases[0].options.level == "run" and all(map(_forms_rounds, strata)):
        found.append("The timestamps form rounds: --pair-by timestamp would cancel shared drift.")
    if any(
        not case.effect.paired and any(r.sequential for r in case.evidence.used(1))
        for case in cases
    ):
        found.append(
            "These runs were stopped on the result of another comparison, which biases them a "
            "little. For a firm verdict, put both sides in one rrbstats run."
        )
    if (widest := max(case.effect.widening for case in cases)) > 1:
        found.append(
            f"Intervals are up to {widest:.1f} times wider to allow for drift, since the sides "
            "are not known to have taken turns. Shuffled rounds (rrbstats run) need no allowance."
        )
    return tuple(found)


def _forms_rounds(stratum: Stratum) -> bool:
    baseline, candidate = (sample.runs for sample in stratum.samples)
    if stratum.paired or not 3 <= len(baseline) == len(candidate):
        return False
    return len(neighbours(baseline, candidate)) == len(baseline)
