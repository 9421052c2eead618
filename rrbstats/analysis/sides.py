"""Naming the sides of a comparison, and splitting their runs into blocks of rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rrbstats.model import Design, Results, Run, UsageError, unknown_choice
from rrbstats.model.labels import BENCHMARK_LABELS, label_names
from rrbstats.model.text import listing

BEST = "best"


@dataclass(frozen=True)
class Sides:
    """Named sets of runs, baseline first unless `rank` asks for the best to be found.

    `by` holds the labels that the sets were split on.
    """

    groups: Mapping[str, Results]
    by: tuple[str, ...] = ()
    rank: bool = False

    @cached_property
    def runs(self) -> Results:
        return sum(self.groups.values(), Results(()))

    def with_baseline(self, baseline: object) -> "Sides":
        if baseline is None:
            return self
        several = isinstance(baseline, tuple | list)
        name = ",".join(map(str, baseline)) if several else str(baseline)  # type: ignore[call-overload]
        if name in self.groups:
            return Sides({name: self.groups[name], **self.groups}, self.by)
        if name != BEST:
            raise unknown_choice("baseline", name, [*self.groups, BEST])
        return Sides(self.groups, self.by, rank=True)


def design_of(runs: Iterable[Run]) -> Design | None:
    """Give the first design that the runs' files state."""
    return next((run.design for run in runs if run.design), None)


def stored_options(runs: Iterable[Run]) -> dict[str, Any]:
    """Give the options that were fixed before measuring, as far as all experiments agree."""
    first, *others = [d.options for d in dict.fromkeys(run.design for run in runs) if d] or [{}]
    return {key: value for key, value in first.items() if all(o.get(key) == value for o in others)}


def sides_by(runs: Results, by: str | Iterable[str]) -> Sides:
    """Make a side of each combination of the labels' values."""
    labels = tuple(runs.resolve_label(name) for name in label_names(by))
    groups = {",".join(key): group for key, group in runs.split(labels).items()}
    if len(groups) < 2:
        raise UsageError(
            f"nothing to compare: every run has {','.join(labels)}={next(iter(groups), '')}; "
            + _advice(runs)
        )
    if len(groups) < len(runs.split(labels)):
        raise UsageError(f"commas in the values of {listing(labels)} give two sides one name")
    design = design_of(runs)
    order = design.sides if design and labels == (design.label,) else ()
    return Sides({name: groups[name] for name in order if name in groups} | groups, labels)


def sides_given(sets: Sequence[Results | Mapping[str, Results]]) -> Sides:
    """Make sides of separate sets, of a mapping of them, or of one set that holds them all."""
    if len(sets) == 1 and isinstance(sets[0], Results):
        if design := design_of(sets[0]):
            return sides_by(sets[0], design.label)
        raise UsageError(
            "nothing to compare with: give a second set of results, or " + _advice(sets[0])
        )
    named: Mapping[str, object] = (
        sets[0]
        if len(sets) == 1 and isinstance(sets[0], Mapping)
        else dict(zip(_names(sets), sets, strict=True))
    )
    groups = {str(name): each for name, each in named.items() if isinstance(each, Results) and each}
    if len(groups) < max(2, len(named)):
        raise UsageError(
            "compare takes two or more sets of runs, none empty; make them with load or from_values"
        )
    return Sides(groups)


def _names(sets: Sequence[object]) -> list[str]:
    folders = [each.label_values("folder") for each in sets if isinstance(each, Results)]
    names = [values[0] for values in folders if len(values) == 1 and values[0]]
    if len(set(names)) == len(sets):
        return names
    if len(sets) == 2:
        return ["baseline", "candidate"]
    return [f"candidate {index}" if index else "baseline" for index in range(len(sets))]


def _advice(runs: Results) -> str:
    varying = runs.varying_labels()
    if varying:
        return f"split these with --by and a label that varies: {listing(varying, most=12)}"
    return "label these with --pattern, since no label varies among them"


def separating_labels(groups: Sequence[Results], taken: Sequence[str]) -> tuple[str, ...]:
    """Name the labels whose values are different benchmarks, and so are never pooled."""
    runs = Results(tuple(run for group in groups for run in group))
    measured = [Results(tuple(run for run in group if run.measures)) for group in groups]
    wanted = [*BENCHMARK_LABELS, *(["clients"] if "rtt" in runs.measures() else [])]
    for label in dict.fromkeys(run.design.label for run in runs if run.design):
        # A file's own sides are told apart only where they recur, and nothing else does it.
        recur = set.intersection(*({run.label(label) for run in g} for g in groups if g))
        cells = (cell for group in measured for cell in group.split(taken).values())
        if recur and any(len(cell.label_values(label)) > 1 for cell in cells):
            wanted.append(label)

    def separates(label: str) -> bool:
        values = [group.label_values(label) for group in measured if group]
        always = label in ("benchmark", "clients") and all(map(any, values))
        return bool(values) and (always or any(len(each) > 1 for each in values))

    return tuple(
        label for label in dict.fromkeys(wanted) if label not in taken and separates(label)
    )


def blocks(
    groups: Mapping[str, Results], labels: Sequence[str]
) -> list[tuple[dict[str, str], dict[str, tuple[Run, ...]]]]:
    """Split every side on the labels. A run that died unlabelled counts against every block."""

    def is_nameless(run: Run) -> bool:
        return not run.measures and not all(run.label(label) for label in labels)

    split = {
        name: runs.having(run for run in runs if not is_nameless(run)).split(labels)
        for name, runs in groups.items()
    }
    nameless = {name: tuple(filter(is_nameless, runs)) for name, runs in groups.items()}
    keys = Results(tuple(part[0] for parts in split.values() for part in parts.values()))
    return [
        (
            dict(zip(labels, key, strict=True)),
            {name: (*split[name].get(key, ()), *nameless[name]) for name in groups},
        )
        for key in keys.split(labels)
    ]
