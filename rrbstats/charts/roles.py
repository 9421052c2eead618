"""Which metrics a chart shows, and which labels go along its axes, into colours and into panels."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from rrbstats.analysis.checks.settings import mixed_labels
from rrbstats.analysis.options import Names
from rrbstats.analysis.sides import design_of, separating_labels
from rrbstats.analysis.subjects import Subject, default_metrics, resolve_metric, subject_of
from rrbstats.model import Metric, Results, UsageError, unknown_choice
from rrbstats.model.labels import label_names
from rrbstats.model.metrics import percentile_name

# Stands among a role's labels where the groups are the metrics themselves.
METRIC = "metric"

Roles = dict[str, tuple[str, ...]]


def subjects_for(
    runs: Results, metric: Names | None, percentiles: Iterable[float] | None = None
) -> list[Subject]:
    """Resolve the metrics to draw, or a measure's percentiles; by default, the first default."""
    check_runs(runs)
    names = label_names(metric) or [default_metrics(runs)[0].name]
    if percentiles is not None:
        chosen = names if metric else [distributed_subject(runs, None).metric.measure]
        measures = dict.fromkeys(Metric.parse(name).measure for name in chosen)
        ranks = checked_ranks(percentiles)
        names = [f"{measure}.{percentile_name(rank)}" for measure in measures for rank in ranks]
    return [subject_of(runs, resolve_metric(runs, name)) for name in names]


def only_subject(runs: Results, metric: Names | None) -> Subject:
    """Resolve the metric of a chart that can show only one."""
    first, *others = subjects_for(runs, metric)
    if others:
        raise UsageError("this chart shows one metric; draw a chart for each")
    return first


def distributed_subject(runs: Results, metric: Names | None) -> Subject:
    """Resolve a measure whose distribution is wanted. It need not have a mean."""
    check_runs(runs)
    if not metric:
        offered = [*default_metrics(runs), *map(Metric.parse, runs.metrics())]
        spread = (
            each.measure
            for each in offered
            for run in runs
            if each.measure in run.measures and len(run.measures[each.measure].statistics()) > 2
        )
        metric = next(spread, offered[0].measure)
    names = label_names(metric)
    spelled = {name.casefold(): name for name in runs.measures()}
    if len(names) == 1 and (measure := spelled.get(names[0].casefold())):
        return subject_of(runs, Metric(measure, measure))
    return only_subject(runs, metric)


def checked_ranks(percentiles: Iterable[float]) -> list[float]:
    ranks = list(dict.fromkeys(percentiles))
    if not ranks or not all(isinstance(rank, int | float) and 0 <= rank <= 100 for rank in ranks):
        raise UsageError(f"percentiles must be numbers from 0 to 100; got {ranks}")
    return ranks


def check_runs(runs: object) -> None:
    if not isinstance(runs, Results):
        raise UsageError(f"charts take runs, not a {type(runs).__name__}; make them with load")
    if not runs.measures():
        raise UsageError("there is nothing to draw: " + ("every run failed" if runs else "no runs"))


def assign_roles(
    runs: Results,
    measured: Results,
    subjects: Sequence[Subject],
    given: Mapping[str, Names | None],
    by: Names | None,
) -> Roles:
    """Give each role its labels. `given` lists the chart's roles in the order that `by` fills."""

    def resolved(names: Names | None) -> tuple[str, ...]:
        return tuple(runs.resolve_label(name) for name in label_names(names))

    roles = {role: resolved(names) for role, names in given.items()}
    places = [role for role in roles if role != "col"]
    wanted = resolved(by)
    if not wanted and not any(roles[role] for role in places):
        wanted = _obvious_labels(measured, taken=roles["col"])
    groups = measured.split([*wanted, *chain(*roles.values())]).values()
    if any(len(group.label_values("side")) > 1 for group in groups):
        wanted += ("side",)
    units = {(each.unit, each.direction) for each in subjects}
    if len(subjects) > 1:
        free = [role for role in places if not roles[role]]
        roomy = len(units) == 1 and len(free) > bool(wanted)
        roles[free[0] if roomy else "col"] += (METRIC,)
    for label in wanted:
        if label not in chain(*roles.values()):
            last = next((role for role in reversed(places) if METRIC not in roles[role]), "col")
            roles[next((role for role in places if not roles[role]), last)] += (label,)
    for label in separating_labels([measured], list(chain(*roles.values()))):
        if len(measured.label_values(label)) > 1:
            roles["col"] += (label,)
    return roles


def _obvious_labels(runs: Results, taken: Sequence[str]) -> tuple[str, ...]:
    """Group as the files suggest, where the call does not say."""
    design = design_of(runs)
    for label in (*([design.label] if design else []), "side", "folder"):
        if label not in taken and len(runs.label_values(label)) > 1:
            return (label,)
    raw = [run for run in runs if run.measures and not run.aggregate]
    varying = tuple(label for label in mixed_labels(raw or runs) if label not in taken)
    return varying if len(varying) <= 2 else ()


def placing(order: str | Iterable[object], known: Iterable[str]) -> list[str]:
    """Check the names in an `order`, and give them as text."""
    names = [order] if isinstance(order, str) else [str(each) for each in order]
    choices = list(dict.fromkeys(known))
    for name in names:
        if name not in choices:
            raise unknown_choice("value to order by", name, choices)
    return names
