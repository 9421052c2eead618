"""Percentiles, mean and variance of groups of runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rrbstats.model import Caveat, Results, UsageError, unknown_choice
from rrbstats.model.document import Document, Table
from rrbstats.model.labels import label_names
from rrbstats.model.tabular import Presentable, aligned
from rrbstats.model.text import counted, significant
from rrbstats.model.units import display_scale

from .checks import check_groups
from .checks.duplicates import without_repeats
from .options import Options
from .pooling import MeasureSummary, summarize_measures
from .sides import design_of, separating_labels
from .subjects import resolve_metric

PERCENTILES = (0, 1, 5, 10, 50, 75, 90, 95, 99, 99.9, 100)
# Text has room for these, unless others are asked for.
_SHOWN = (0, 50, 90, 99, 100)


@dataclass(frozen=True)
class Group:
    """A group's name, its labels, its runs and their pooled measures."""

    name: str
    labels: Mapping[str, str]
    runs: Results
    measures: Mapping[str, MeasureSummary]

    @property
    def run_count(self) -> int:
        return sum(not run.aggregate for run in self.runs)


@dataclass(frozen=True, repr=False, eq=False)
class Summary(Presentable):
    """Each group's measures: `summary["2.6.0"].measures["latency"].percentiles[99]`."""

    groups: tuple[Group, ...]
    warnings: tuple[Caveat, ...]
    percentiles: tuple[float, ...] = PERCENTILES

    def __getitem__(self, name: object) -> Group:
        groups = {group.name: group for group in self.groups}
        if str(name) not in groups:
            raise unknown_choice("group", str(name), groups)
        return groups[str(name)]

    def to_dict(self) -> dict[str, Any]:
        groups = [
            {
                "name": group.name,
                "labels": dict(group.labels),
                "runs": group.run_count,
                "measures": {name: each.to_dict() for name, each in group.measures.items()},
            }
            for group in self.groups
        ]
        return {"schema": 1, "groups": groups, "warnings": [w.to_dict() for w in self.warnings]}

    def to_records(self) -> list[dict[str, Any]]:
        records = []
        for group in self.groups:
            for name, measure in group.measures.items():
                figures = measure.to_dict()
                ranks = {f"p{rank}": value for rank, value in figures.pop("percentiles").items()}
                own = {"runs": group.run_count, "measure": name, **figures, **ranks}
                taken = {"group", *own}
                labels = {f"label.{k}" if k in taken else k: v for k, v in group.labels.items()}
                records.append({"group": group.name, **labels, **own})
        return aligned(records)

    def to_document(self) -> Document:
        shown = _SHOWN if self.percentiles == PERCENTILES else self.percentiles
        kinds: dict[tuple[str, str], list[tuple[str, MeasureSummary]]] = {}
        for group in self.groups:
            for name, measure in group.measures.items():
                kinds.setdefault((name, measure.unit), []).append((group.name, measure))
        runs = sum(group.run_count for group in self.groups)
        tables = (_table(*kind, lines, shown) for kind, lines in kinds.items())
        held = counted(runs, "run") if runs else "Printed figures"
        return Document(
            method=f"{held} in {counted(len(self.groups), 'group')}",
            # A measure with nothing to pool has its statistics in tables of their own.
            tables=tuple(table for table in tables if len(table.columns) > 2),
            warnings=self.warnings,
        )


def _table(
    name: str, unit: str, lines: list[tuple[str, MeasureSummary]], ranks: Sequence[float]
) -> Table:
    figures = [[each.mean, each.stddev, *(each.percentiles[r] for r in ranks)] for _, each in lines]
    typical = [next((abs(x) for x in (row[0], *row[2:]) if x), 0.0) for row in figures]
    shown, divisor = display_scale(unit, min(filter(None, typical), default=0.0))
    headings = ["mean", "stddev", *({0: "min", 100: "max"}.get(r, f"p{r:g}") for r in ranks)]  # type: ignore[call-overload]
    filled = [
        column for column in range(len(headings)) if any(r[column] is not None for r in figures)
    ]
    rows = tuple(
        (
            group or "(none)",
            "-" if each.count is None else f"{each.count:,}",
            *("-" if (x := row[c]) is None else significant(x / divisor, 4) for c in filled),
        )
        for (group, each), row in zip(lines, figures, strict=True)
    )
    over = {"samples": "samples pooled", "runs": "one value per run", "printed": "as printed"}
    how = " or ".join(dict.fromkeys(over[each.over] for _, each in lines))
    title = f"{name}{f' ({shown})' if shown else ''}, {how}"
    return Table(title, ("", "n", *(headings[column] for column in filled)), rows)


def summarize(
    runs: Results | Mapping[str, Results],
    *,
    by: str | Iterable[str] | None = None,
    metric: str | Iterable[str] | None = None,
    percentiles: Iterable[float] | None = None,
    error_tolerance: float = Options.error_tolerance,
) -> Summary:
    """Give the percentiles, mean and variance of each group's measures.

    Samples are pooled over a group's runs; a figure that each run has once is summarised across
    them. Printed statistics are never pooled: with several runs, each (`latency.p99`) is
    summarised across them. Every run is kept, and those over `error_tolerance` are warned about.

    Parameters
    ----------
    runs
        One set of runs, or several by name.
    by
        Labels to group on. Different benchmarks always get their own groups.
    metric
        The measures or metrics to summarise; by default, every measure.
    percentiles
        Ranks from 0 to 100.

    Examples
    --------
    >>> from rrbstats import from_values
    >>> summarize(from_values([1, 2, 3, 4]))["all"].measures["value"].percentiles[50]
    2.5
    """
    ranks = PERCENTILES if percentiles is None else tuple(dict.fromkeys(percentiles))
    if not all(0 <= rank <= 100 for rank in ranks):
        raise UsageError(f"percentiles must be from 0 to 100; got {', '.join(map(str, ranks))}")
    sets = {"": runs} if isinstance(runs, Results) else dict(runs)
    everything = sum(sets.values(), Results(()))
    if not everything:
        raise UsageError("there are no runs to summarise")
    wanted = [
        name if name in everything.measures() else resolve_metric(everything, name).name
        for name in label_names(metric)
    ]
    labels = [everything.resolve_label(name) for name in label_names(by)]
    if (
        not labels
        and (design := design_of(everything))
        and len(everything.label_values(design.label)) > 1
    ):
        labels = [design.label]
    labels += separating_labels(list(sets.values()), labels)
    parts: dict[str, Results] = {}
    found = {}
    for name, each in sets.items():
        for key, part in each.split(labels).items():
            title = ",".join([*([name] if name else []), *key]) if name or labels else "all"
            # Commas in values can give two groups one name.
            title += (
                "'" * sum(other.rstrip("'") == title for other in parts) if title in parts else ""
            )
            parts[title], found[title] = part, dict(zip(labels, key, strict=True))
    parts, repeats = without_repeats(parts)
    groups = tuple(
        Group(name, found[name], part, summarize_measures(part, wanted, ranks))
        for name, part in parts.items()
    )
    warnings = check_groups(parts, error_tolerance=error_tolerance, earlier=repeats)
    return Summary(groups, warnings, ranks)
