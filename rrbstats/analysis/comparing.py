"""Comparing sets of runs: is B faster than A?"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Unpack

from rrbstats.model import Results, UsageError, unknown_choice
from rrbstats.stats import holm

from .checks import check_comparison
from .checks.duplicates import without_repeats
from .checks.settings import treatment
from .comparison import Comparison
from .gate import judge_gate
from .geomean import geomean_cases
from .hints import hints
from .matching import Matches, match
from .options import CompareKeywords, Options, covers
from .pairing import BY_TIMESTAMP
from .ranking import rankings
from .sides import Sides, separating_labels, sides_by, sides_given, stored_options
from .verdicts import Case, decide, tested_p


def compare(
    *sides: Results | Mapping[str, Results],
    baseline: object = None,
    **options: Unpack[CompareKeywords],
) -> Comparison:
    """Compare each candidate with the baseline, taking one value from each run.

    Parameters
    ----------
    *sides
        The baseline's runs and then each candidate's; or one mapping of names to runs; or one
        set whose file holds all the sides, such as a hyperfine export.
    baseline
        The name of another side to take as the baseline, or `"best"` to rank them.
    metric
        One or more metrics, such as `"latency.p99"`. By default, the format's own.
    better
        Which way is better, where that is not known: `{"score": "higher"}`.
    within
        Labels to compare like with like on. The strata's changes are averaged.
    each
        Labels whose values each get their own rows.
    pair_by
        A label that partners share, or `"timestamp"`. Rounds are paired without it.
    test
        `"t"` (on logarithms; the default) or `"mann-whitney"`.
    alpha
        The chance of a false alarm to accept over all rows; 0.05 by default.
    threshold
        The smallest change that matters, 0.01 by default; or a mapping of metrics to
        thresholds, with `"*"` for the rest.
    detect
        The change that `runs_needed` is worked out for; by default the threshold.
    correction
        `"holm"` (the default) or `"none"`.
    level
        `"run"` (the default), or `"sample"` to test requests or iterations, under a warning.
    exact
        Metrics that are deterministic, such as allocation counts.
    error_tolerance
        Runs with a larger share of errors are set aside; 0.0001 by default.
    fail_on
        Conditions for `Comparison.gate`: `"worse"`, `"clearly-worse"`, `"inconclusive"` or
        warning codes.

    Examples
    --------
    >>> from rrbstats import from_values
    >>> old, new = from_values([10.1, 10.3, 9.9, 10.2]), from_values([9.1, 9.0, 9.3, 9.2])
    >>> compare(old, new).row().verdict
    'better'
    """
    return _compare(sides_given(sides).with_baseline(baseline), options)


def compare_by(
    runs: Results,
    by: str | Iterable[str],
    *,
    baseline: object = None,
    **options: Unpack[CompareKeywords],
) -> Comparison:
    """Compare the groups that one or more labels split the runs into.

    Parameters
    ----------
    runs
        All the sides' runs.
    by
        The labels. With several, a side's name is its values joined by commas.
    baseline
        A side's name, or `"best"`. By default, the first in version order.
    **options
        As for `compare`.
    """
    return _compare(sides_by(runs, by).with_baseline(baseline), options)


def _compare(sides: Sides, keywords: CompareKeywords) -> Comparison:
    options = _resolved(Options.of(stored_options(sides.runs), keywords), sides)
    groups, repeats = without_repeats(sides.groups)
    groups = {
        name: runs.with_directions(options.better, strict=False) for name, runs in groups.items()
    }
    sides = replace(sides, groups=groups)
    taken = (*sides.by, *options.within, *options.each, options.pair_by or "")
    row_labels = (*separating_labels(list(groups.values()), taken), *options.each)
    matches = match(sides, row_labels, options)
    cases = _decided(matches, options)
    _check_named_metrics(cases, Options.of(keywords))
    warnings = check_comparison(cases, sides, [*repeats, *matches.unmatched])
    everything = cases if sides.rank else [*cases, *geomean_cases(cases)]
    gate = None
    if options.fail_on:
        gate = judge_gate(everything, warnings, matches.unmatched, options.fail_on)
    rows = tuple(case.row for case in everything)
    return Comparison(
        rows=rows,
        warnings=warnings,
        differences=treatment(sides),
        hints=hints(cases),
        rankings=rankings(rows) if sides.rank else (),
        gate=gate,
        sides=groups,
        options=options,
        by=sides.by,
    )


def _resolved(options: Options, sides: Sides) -> Options:
    """Check the labels and measures that the options name, and spell them as the runs do."""
    runs = sides.runs
    runs.with_directions(options.better)
    within, each = (
        tuple(map(runs.resolve_label, names)) for names in (options.within, options.each)
    )
    pair_by = options.pair_by
    if pair_by not in (None, BY_TIMESTAMP):
        pair_by = runs.resolve_label(pair_by)
    named = [*sides.by, *within, *each, *([pair_by] if pair_by else [])]
    for label in named:
        if named.count(label) > 1:
            raise UsageError(f"give {label} to only one of --by, --within, --each and --pair-by")
    return replace(options, within=within, each=each, pair_by=pair_by)


def _decided(matches: Matches, options: Options) -> list[Case]:
    p_values = [tested_p(*measured) for measured in matches.measured]
    tested = [p_value for p_value in p_values if p_value is not None]
    corrected = options.correction == "holm"
    adjusted = iter(holm(tested, family=matches.family).tolist() if corrected else tested)
    row_alpha = options.alpha / (max(1, len(tested), matches.family) if corrected else 1)
    return [
        decide(*measured, None if p_value is None else next(adjusted), row_alpha, options)
        for measured, p_value in zip(matches.measured, p_values, strict=True)
    ]


def _check_named_metrics(cases: list[Case], options: Options) -> None:
    """A misspelt name must not leave a gate quietly on the default threshold."""
    metrics = list(dict.fromkeys(case.evidence.subject.metric for case in cases))
    for flag, names in (("--threshold", options.metric_thresholds), ("--exact", options.exact)):
        for name in names:
            if not any(covers(name, metric) for metric in metrics):
                raise unknown_choice(f"{flag} metric", name, [metric.name for metric in metrics])
