"""`outliers`, `multimodal` and `strata-disagree`: runs that do not tell one story."""

from collections.abc import Iterator

import numpy as np

from rrbstats.model import Run
from rrbstats.model.text import listing, percent
from rrbstats.model.units import format_value
from rrbstats.stats import holm
from rrbstats.stats.shape import stray_values, two_groups

from ..estimation import estimate_runs
from ..evidence import Sample, stratify
from ..verdicts import Case
from .findings import Finding, short_name, subject_name
from .settings import mixed_labels

_OUTLIER_ALPHA = 0.03
# Where all other runs are equal, as on a coarse clock, any other value is infinitely far out.
_FAR_FROM_EQUAL_RUNS = 0.25


def check_scatter(case: Case) -> Iterator[Finding]:
    """Look in each side for separate groups and for stray runs."""
    evidence, row = case.evidence, case.row
    if case.options.level == "sample" or evidence.unusable:
        return
    strays: dict[Run, str] = {}
    for stratum in evidence.strata:
        for side, sample in zip(evidence.sides, stratum.samples, strict=True):
            name = subject_name(side, evidence.labels, stratum.name)
            groups, far = _groups(case, sample), _strays(case, sample)
            # A setting that varies explains the scatter, and has its own warning.
            if (groups or far) and mixed_labels(sample.runs):
                continue
            if groups:
                yield Finding(
                    "multimodal",
                    f"{row.metric} of {name} has {groups}",
                    "Something that is not recorded differs between those runs; "
                    "the change depends on their mix.",
                )
                continue
            for index in far:
                run, value = sample.runs[index], format_value(sample.values[index], row.unit)
                strays[run] = f"{side} {short_name(run)} ({value})"
    if strays:
        without = {*strays, *evidence.failed.baseline, *evidence.failed.candidate}
        rest = estimate_runs(stratify(evidence, case.options, without=without).strata, case.options)
        gap = format_value(rest.raw.estimate or 0, row.unit)
        change = gap if rest.change is None else percent(rest.change)
        them = "it" if len(strays) == 1 else "them"
        them += " (in pairs)" * case.effect.paired
        detail = f"{listing(strays.values(), most=2)}: without {them}, {row.name} is {change}"
        advice = "Nothing was dropped. Find the cause, or decide by --test mann-whitney."
        yield Finding("outliers", detail, advice, tuple(strays))
    else:
        yield from _check_signs(case)


def _scaled(case: Case, sample: Sample) -> np.ndarray:
    """Put values on a scale where 0.01 is about 1%."""
    if case.effect.relative:
        return np.log(sample.values)
    return sample.values / (float(np.abs(sample.values).mean()) or 1)


def _groups(case: Case, sample: Sample) -> str | None:
    scaled = _scaled(case, sample)
    split = two_groups(scaled) if len(set(scaled.tolist())) > 2 else None
    if split is None or split[1].mean() - split[0].mean() <= 2 * case.row.threshold:
        return None
    low = scaled <= split[0].max()
    return " and ".join(
        f"{part.size} runs near {format_value(float(np.median(part)), case.row.unit)}"
        for part in (sample.values[low], sample.values[~low])
    )


def _strays(case: Case, sample: Sample) -> list[int]:
    scaled = _scaled(case, sample)
    looks = 2 * len(case.evidence.strata) * case.options.alpha / case.row_alpha
    found = stray_values(scaled, alpha=_OUTLIER_ALPHA / looks)
    if not found:
        return []
    rest = np.delete(scaled, found)
    least = 2 * case.row.threshold if rest.max() > rest.min() else _FAR_FROM_EQUAL_RUNS
    return [index for index in found if abs(scaled[index] - rest.mean()) > least]


def _check_signs(case: Case) -> Iterator[Finding]:
    row = case.row
    if row.estimator != "geometric-mean" or row.change is None or len(case.evidence.strata) != 1:
        return
    baseline, candidate = (float(s.values.mean()) for s in case.evidence.strata[0].samples)
    plain = candidate / baseline - 1
    # Two changes that are both next to zero may differ in sign by chance.
    material = abs(plain - row.change) > max(row.threshold, case.effect.standard_error / 2)
    if plain * row.change < 0 and material:
        yield Finding(
            "outliers",
            f"{row.name} is {percent(row.change)} by geometric means "
            f"but {percent(plain)} by plain ones",
            "A few extreme runs set the total. Look at them with rrbstats plot strip.",
        )


def check_strata(case: Case) -> Iterator[Finding]:
    """Warn where strata change significantly in opposite directions."""
    strata = case.evidence.strata
    if len(strata) < 2 or case.evidence.aggregate:
        return
    effects = [estimate_runs([stratum], case.options) for stratum in strata]
    p_values = [1.0 if each.deciding.p_value is None else each.deciding.p_value for each in effects]
    clear = [
        (effect.deciding.estimate or 0.0, effect.change, stratum.name)
        for effect, stratum, p_value in zip(effects, strata, holm(p_values), strict=True)
        if p_value < case.options.alpha
    ]
    ends = [min(clear, key=lambda x: x[0]), max(clear, key=lambda x: x[0])] if clear else []
    if ends and ends[0][0] < 0 < ends[1][0]:
        seen = " but ".join(
            f"{percent(change) if change else 'up' if shift > 0 else 'down'} at {name}"
            for shift, change, name in ends
        )
        advice = "The average hides that. Give each its rows with --each."
        yield Finding("strata-disagree", f"{case.row.name} is {seen}", advice)
